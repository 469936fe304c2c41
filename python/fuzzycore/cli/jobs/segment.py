"""`fuzzycore segment`."""

import warnings
from typing import Any

import numpy as np

from ...cluster import Selection
from ...image import Segmentation, segment
from .._progress import doing
from ..commands import Segment
from ..files.image_writer import check_image_output, write_labels, write_memberships
from ..files.images import ChannelAxis, Image, read_image, read_mask
from ..files.paths import check_outputs
from ..report import Report, counted, figures
from . import _fitting
from ._plots import check_plot, save_plot

_MOST_BANDS_SHOWN = 8


def run(options: Segment) -> Report:
    report, inputs = Report(), [options.image, options.mask]
    check_outputs([options.output, options.memberships, options.plot], inputs)
    check_plot(options.plot)
    doing(f"Reading {options.image}")
    image = read_image(options.image, _channel_axis(options.channel_axis))
    for path, holds_memberships in (options.output, False), (options.memberships, True):
        if path is not None:
            check_image_output(path, image, holds_memberships)
    if options.nodata is None and image.nodata is not None:
        report.notes.append(f"Left out the file's own nodata value, {image.nodata:g}.")
    reading = {
        "mask": image.mask if options.mask is None else read_mask(options.mask, image),
        "nodata": image.nodata if options.nodata is None else _nodata(options.nodata),
        "channel_axis": image.channel_axis,
        "spatial": options.spatial,
        "spacing": image.spacing,
    }
    doing("Segmenting")
    result = _segment(image.values, options.clusters, options, reading)
    selection = result.selection
    if options.clusters is not None:
        doing("Looking for clusters")
        selection = _search(image, result, options, reading)

    _describe(report, image, result, options)
    _fitting.judge(options, selection, result.quality, report)
    save_plot(options.plot, report, inputs, lambda plot: plot.class_map(result))
    for path, write, values in (
        (options.output, write_labels, result.labels),
        (options.memberships, write_memberships, result.memberships),
    ):
        if path is not None:
            doing(f"Writing {path}")
            write(path, values, image, inputs=inputs)
            report.wrote(path)
    return report


def _segment(values: Any, count: int | None, options: Segment, reading: Any) -> Segmentation:
    search: Any = {} if count else {"candidates": _fitting.candidates(options)}
    model = _fitting.estimator(options)
    return segment(
        values, count, estimator=model, standardize=options.standardize, **reading, **search
    )


def _search(image: Image, result: Segmentation, options: Segment, reading: Any) -> Selection | None:
    """Whether the pixels have clusters at all, which a fit of a given count does not tell."""
    values = image.values
    if not options.spatial:  # Then pixels need no neighbours, and a sample will do.
        inside = _fitting.sample(np.flatnonzero(~np.isnan(result.memberships[..., 0])), options)
        values = values[np.unravel_index(inside, image.shape)].reshape(1, len(inside), -1)
        reading = {"channel_axis": -1}
    with warnings.catch_warnings(action="ignore"):  # They are about classes that nobody sees.
        return _segment(values, None, options, reading).selection


def _describe(report: Report, image: Image, result: Segmentation, options: Segment) -> None:
    unit = "pixel" if len(image.shape) == 2 else "voxel"
    sizes, bands = result.sizes, result.centers.shape[1]
    outside = result.labels.size - sizes.sum()
    report.say(
        f"{options.image}: {' x '.join(map(str, image.shape))} {unit}s of {counted(bands, 'band')} "
        f"in {counted(len(sizes), 'class', 'classes')}, "
        f"{_fitting.describe_fit(options, result.model, report)}.",
        f"Left out{' or noise' * options.noise}: {counted(outside, unit)}." if outside else "",
    )
    centers = [figures(band) for band in result.centers.T[:_MOST_BANDS_SHOWN]]
    titles = ["centre"] if bands == 1 else [f"band {at + 1}" for at in range(len(centers))]
    rows = (
        [label, f"{size:,}", f"{size / max(sizes.sum(), 1):.1%}", *center]
        for label, (size, *center) in enumerate(zip(sizes, *centers, strict=True))
    )
    report.table(["class", f"{unit}s", "share", *titles], rows, len(sizes), ">")
    report.data |= {
        "shape": image.shape,
        "sizes": sizes,
        "centers": result.centers,
        "unclassified": outside,
    }


def _channel_axis(typed: str | None) -> ChannelAxis:
    if typed is None:
        return "auto"
    try:
        return None if typed.lower() == "none" else int(typed)
    except ValueError:
        raise ValueError(f"--channel-axis must be a number or 'none', got {typed!r}.") from None


def _nodata(typed: str) -> float | list[float] | None:
    if typed.lower() == "none":
        return None
    try:
        values = [float(part) for part in typed.split(",")]
    except ValueError:
        raise ValueError(
            f"--nodata must be a number, one for each band, or 'none'; got {typed!r}."
        ) from None
    return values if len(values) > 1 else values[0]
