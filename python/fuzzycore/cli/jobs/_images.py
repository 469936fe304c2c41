"""From a command's options to its image, and from its classes to files and a table."""

import math
from typing import Any

import numpy as np

from ..._utils.text import figures
from .._progress import doing
from ..commands.images import ImageReading, Imaging
from ..files.image import Image, ImageOptions
from ..files.image_writer import check_image_output, write_image
from ..files.images import Scene
from ..files.paths import extension
from ..report import Report, counted, listed
from . import _lists

# Each option, and what it writes of a result.
_OUTPUTS = {"output": "labels", "memberships": "memberships", "field_output": "bias_field"}
_MOST_BANDS_SHOWN = 8


def reading_notes(options: ImageReading) -> dict[str, Any]:
    """How the files are read, as a saved model keeps it."""
    typed = (options.channel_axis or "auto").lower()
    if typed not in ("auto", "none") and not typed.removeprefix("-").isdecimal():
        raise _lists.wrong_option("--channel-axis", typed, "must be a number or 'none'")
    axis = None if typed == "none" else typed if typed == "auto" else int(typed)
    return {"channel_axis": axis, "own_nodata": options.nodata is None}


def nodata(options: ImageReading) -> float | list[float] | None:
    typed = None if (options.nodata or "none").lower() == "none" else options.nodata
    values = _lists.numbers(typed, "--nodata")
    return values[0] if values and len(values) == 1 else values


def open_scene(paths: list[str], notes: dict[str, Any], options: Imaging, report: Report) -> Scene:
    """The image, after checking that the outputs suit it."""
    doing(f"Reading {listed(paths, 3)}")
    axis, own_nodata = notes.get("channel_axis", "auto"), notes.get("own_nodata", True)
    scene = Scene(paths, ImageOptions(axis, options.series, own_nodata), options.mask)
    report.notes += (note for part in scene.parts for note in part.notes)
    for option in _OUTPUTS:
        if path := vars(options).get(option):
            check_image_output(path, scene.first, labels=option == "output")
    return scene


def goes_by_windows(scene: Scene, has_field: bool, output: str | None) -> bool:
    return scene.is_large and not has_field and extension(output or "") != ".png"


def write(result: Any, image: Image, options: Imaging) -> None:
    for option, part in _OUTPUTS.items():
        if path := vars(options).get(option):
            write_image(path, getattr(result, part), image)


def describe(result: Any, scene: Scene, how: str, apart: bool, report: Report) -> None:
    """Say `how` the classes were found, and list them. Outliers may have been set `apart`."""
    sizes, unit = result.sizes, "pixel" if len(scene.shape) == 2 else "voxel"
    outside = math.prod(scene.shape) - sizes.sum()
    report.say(
        f"{listed([part.path for part in scene.parts], 3)}: {' x '.join(map(str, scene.shape))} "
        f"{unit}s of {counted(scene.bands, 'band')} in {counted(len(sizes), 'class', 'classes')}, "
        f"{how}.",
        f"Left out{' or set apart' * apart}: {counted(outside, unit)}." if outside else "",
    )
    report.data |= {"shape": scene.shape, "sizes": sizes, "unclassified": outside}
    if hasattr(result, "centers"):
        classes, centers = np.arange(len(sizes)), result.centers.T[:_MOST_BANDS_SHOWN]
        report.data["centers"] = result.centers
    else:
        classes, centers = result.classes, []
        report.data["classes"] = classes
    titles = ["centre"] if len(centers) == 1 else [f"band {at + 1}" for at in range(len(centers))]
    rows = (
        [label, f"{size:,}", f"{size / max(sizes.sum(), 1):.1%}", *center]
        for label, size, *center in zip(classes, sizes, *map(figures, centers), strict=True)
    )
    report.table(["class", f"{unit}s", "share", *titles], rows, len(sizes), ">")
