"""TIFF pictures and microscopy stacks, through tifffile."""

import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ...image import band_axis
from ._pictures import ORIENTATION
from ._raster import LARGE_VALUES, Raster
from .image import Image, ImageOptions, check_values, choose_series, is_alpha, shades, upright
from .paths import FileError

# Pixel scale, tie points, transformation, geokeys, GDAL's metadata and nodata, and RPCs.
_GDAL_TAGS = 33550, 33922, 34264, 34735, 42112, 42113, 50844
_FEW_PLANES = 16
_MICROMETRES = {"pm": 1e-6, "Å": 1e-4, "nm": 1e-3, "µm": 1.0, "mm": 1e3, "cm": 1e4, "m": 1e6}


def open_tiff(path: Path, options: ImageOptions) -> Image | Raster:
    import tifffile

    with tifffile.TiffFile(path) as file:
        pages = [page for page in file.pages if not page.aspage().subfiletype & 5]
        first: Any = file.pages.first
        beside = path.with_suffix(".tfw"), path.with_name(f"{path.name}.aux.xml")
        is_placed = any(code in first.tags for code in _GDAL_TAGS) or any(map(Path.exists, beside))
        is_stored = first.photometric.name in ("MINISBLACK", "RGB")
        is_large = (
            first.size > LARGE_VALUES and is_stored and first.tags.valueof(ORIENTATION, 1) == 1
        )
        is_plain = len(pages) == 1 and not (file.is_ome or file.is_imagej or first.imagedepth > 1)
        if is_plain and (is_placed or is_large):
            return Raster(path, options, "GTiff")
        # GDAL appends overviews, which tifffile's own note of the shape does not expect.
        shaped = None if len(pages) == len(file.pages) or len(pages) > 1 else False
    with tifffile.TiffFile(path, is_shaped=shaped) as file:
        return _read(path, file, options)


def _read(path: Path, file: Any, options: ImageOptions) -> Image:
    masks = [one for one in file.series if one.keyframe.is_mask]
    every = [one for one in file.series if not one.keyframe.subfiletype & 5] or file.series
    # Slices that were saved one at a time are each a series.
    is_stack = not file.is_ome and all(one.shape == every[0].shape for one in every)
    names = [f"{one.name or ''} {one.shape}".strip() for one in every]
    chosen = 0 if is_stack and not options.series else choose_series(path, names, options.series)
    stack = every if is_stack and not options.series else [every[chosen]]
    series, page = stack[0], stack[0].keyframe
    if file.is_ome and any(plane is None for plane in series.pages):
        remedy = "Put all files of the set beside it."
        raise FileError(path, "missing_slices", "some of its planes are missing.", remedy)
    parts = {plane.parent for plane in series.pages} if series.is_multifile else [file]
    count = max(series.size * len(stack), math.prod(page.chunks)) + sum(one.size for one in masks)
    check_values(path, count, options, sum(part.filehandle.size for part in parts))
    values, axes = series.asarray(), series.axes
    if len(stack) > 1:
        values, axes = np.stack([values, *(one.asarray() for one in stack[1:])]), "Q" + axes
    image = Image(path, _bands_last(path, values, axes, options.channel_axis))
    for mask in masks:
        image.narrow(mask.asarray() != 0 if mask.shape == image.shape else None)
    if options.nodata and (nodata := page.tags.valueof(42113)):
        image.narrow((image.values != float(nodata)).all(axis=-1))
    _apply_colours(image, page, options.overlays > 0 or file.is_imagej)
    image.spacing = _spacing(file, page, chosen, len(image.shape))
    return upright(image, page.tags.valueof(ORIENTATION, 1) if len(image.shape) == 2 else 1)


def _spacing(file: Any, page: Any, series: int, ndim: int) -> tuple[float, ...] | None:
    if file.is_ome:
        given = ElementTree.fromstring(file.ome_metadata).findall(".//{*}Pixels")[series].attrib
        names = [f"PhysicalSize{axis}" for axis in "ZYX"[-ndim:]]
        units = [_MICROMETRES.get(given.get(f"{name}Unit", "µm"), 1.0) for name in names]
        # In the unit of X. Slices of unknown thickness are taken to be as thick as a pixel is wide.
        width = float(given.get(names[-1], 0))
        sizes = [
            float(given[n]) * u / units[-1] if n in given else width
            for n, u in zip(names, units, strict=True)
        ]
    elif {"unit", "spacing"} & set(notes := file.imagej_metadata or {}):
        # ImageJ leaves a spacing of 1 out.
        sizes = [abs(notes.get("spacing", 1)), *(1 / dots for dots in page.resolution[::-1])]
    else:
        return None
    return tuple(sizes[-ndim:]) if all(0 < size < np.inf for size in sizes) else None


def _bands_last(path: Path, values: NDArray[Any], axes: str, given: object) -> NDArray[Any]:
    """`axes` has tifffile's letters: samples, channels, wavelengths and lifetimes are bands, and
    Q and I are not known."""
    spare = tuple(at for at, axis in enumerate(axes) if values.shape[at] == 1 and axis not in "YX")
    axes = "".join(axis for at, axis in enumerate(axes) if at not in spare)
    values = values.squeeze(spare)
    bands = [at for at, axis in enumerate(axes) if axis in "SCEH"]
    if isinstance(given, int):
        if not -values.ndim <= given < values.ndim:
            problem = "its shape is {shape}, with no --channel-axis {value}."
            raise FileError(path, "wrong_shape", problem, shape=values.shape, value=given)
        bands = [given]
    elif given == "auto" and not bands and axes[0] in "QI":
        few = min(values.shape) <= _FEW_PLANES
        axis = np.argmin(values.shape) if few else band_axis(values) if values.ndim == 3 else None
        if axis is not None:
            problem = "its shape is {shape}, and it does not say whether that is bands or slices."
            remedy = "Give --channel-axis {axis} for bands, or --channel-axis none for a volume."
            raise FileError(path, "ambiguous_axes", problem, remedy, shape=values.shape, axis=axis)
    values = np.moveaxis(values, bands, range(-len(bands), 0))
    return values.reshape(*values.shape[: values.ndim - len(bands)], -1)


def _apply_colours(image: Image, page: Any, keep_numbers: bool) -> None:
    """Turn alpha into a mask, and stored numbers into the shades that they stand for."""
    values, extras, kind = image.values, page.extrasamples, page.photometric.name
    alpha = [at - len(extras) for at, extra in enumerate(extras) if extra in (1, 2)]
    if alpha and image.bands == page.samplesperpixel and is_alpha(values[..., alpha[0]]):
        image.narrow(values[..., alpha[0]] > 0)
        values = np.delete(values, alpha, axis=-1)
    white = 2**page.bitspersample - 1
    if kind == "SEPARATED" and values.shape[-1] == 4 and values.dtype.kind == "u":
        light = (white - values[..., :3]) * (1 - values[..., 3:].astype(np.float32) / white)
        values = light.round().astype(values.dtype)
    elif kind == "PALETTE" and not keep_numbers:
        palette = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
        indices = values[..., 0].astype(np.uint16)
        values = shades(palette.astype(np.uint8), np.bincount(indices.ravel()).nonzero())[indices]
    # tifffile marks a boolean array as white for 0, so one bit per pixel is always taken as stored.
    elif kind == "MINISWHITE" and values.dtype.kind == "u" and not keep_numbers:
        values = white - values
    image.values = values
