"""`fuzzycore segment`."""

import warnings
from typing import Any

import numpy as np

from ...cluster import Selection
from ...image import Segmentation, segment
from .._progress import doing
from ..commands.images import Segment
from ..files.image import Image
from ..report import Report
from . import _fitting, _images, _windows
from .outputs import save_model, save_plot


def run(options: Segment, report: Report) -> None:
    notes, nodata = _images.reading_notes(options), _images.nodata(options)
    scene = _images.open_scene(options.images, notes, options, report)
    has_field = options.bias_field or bool(options.field_output)
    in_windows = _images.goes_by_windows(scene, has_field, options.output)
    image = _windows.sample(scene, options.spatial, options.seed) if in_windows else scene.read()
    reading = {
        "mask": image.mask,
        "nodata": nodata,
        "channel_axis": -1,
        "spatial": options.spatial,
        "spacing": image.spacing,
    }
    doing("Segmenting")
    result = _segment(image.values, options.clusters, options, reading | {"bias_field": has_field})
    if result.bias_field is not None and np.ptp(result.bias_field) == 0:
        report.notes.append("The intensity is even enough, so the bias field is 1 everywhere.")
    selection = result.selection
    if options.clusters is not None:
        doing("Looking for clusters")
        selection = _search(image, result, options, reading)

    quality, share = result.quality, result.crisp_share
    if in_windows:
        report.notes.append(f"Fitted to a sample of {result.sizes.sum():,} pixels.")
        result = _windows.apply(result, scene, options)
    else:
        _images.write(result, image, options)
    if options.save:
        save_model(options.save, result, notes)
    if result.n_outliers:
        report.notes.append(result.describe_outliers())
    how = _fitting.describe_fit(options.method, result.model, result.model.n_clusters, report)
    _images.describe(result, scene, how, bool(options.noise or result.n_outliers), report)
    _fitting.judge(options, selection, quality, share, report)
    save_plot(options.plot, lambda plot: plot.class_map(result))


def _segment(values: Any, count: int | None, options: Segment, reading: Any) -> Segmentation:
    search: Any = {} if count else {"candidates": _fitting.candidates(options)}
    model = _fitting.estimator(options, options.method)
    settings = {"standardize": options.standardize, "outliers": not options.keep_outliers}
    return segment(values, count, estimator=model, **settings, **reading, **search)


def _search(image: Image, result: Segmentation, options: Segment, reading: Any) -> Selection | None:
    """Whether the pixels have clusters at all, which a fit of a given count does not tell."""
    values = image.values
    if result.bias_field is not None:
        inside = ~np.isnan(result.memberships[..., 0])
        values, reading = values / result.bias_field, reading | {"mask": inside, "nodata": None}
    if not options.spatial:  # Then pixels need no neighbours, and a sample will do.
        drawn = _fitting.sample(np.flatnonzero(~np.isnan(result.memberships[..., 0])), options)
        values = values[np.unravel_index(drawn, image.shape)].reshape(1, len(drawn), -1)
        reading = {"channel_axis": -1}
    with warnings.catch_warnings(action="ignore"):  # They are about classes that nobody sees.
        return _segment(values, None, options, reading).selection
