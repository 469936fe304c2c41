"""Labels and memberships out, in the place in the world that their image has."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._raster import Raster, gdal
from .image import WHOLE, Image, Window
from .paths import AnyPath, FileError, check_extension, extension, replacing

_OUTSIDE, _GDAL_NODATA = 255, 42113


def check_image_output(path: AnyPath, image: Image | Raster, labels: bool) -> None:
    """Refuse a format that would lose something of a result for `image`."""
    allowed = [".nii.gz", ".nii"] if image.nifti_header is not None else [".tif", ".tiff"]
    if labels and image.nifti_header is None and not image.place and len(image.shape) == 2:
        allowed.append(".png")
    check_extension(path, "this image's " + ("labels" if labels else "bands"), *allowed)


def write_image(path: AnyPath, values: NDArray[Any], image: Image) -> None:
    """Labels, with −1 outside the mask; or bands of floats on the last axis, with NaN there."""
    if extension(path) == ".png" and values.max() >= _OUTSIDE:
        problem = "a PNG holds up to {most} classes."
        raise FileError(path, "too_large", problem, "Write .tif.", most=_OUTSIDE)
    if values.dtype.kind != "f":
        values = values.astype(np.int16 if values.max() < 2**15 else np.int32)
    if image.place:
        with raster_writer(path, image, values) as write:
            write(values, WHOLE)
        return
    writers = {".png": _write_png, ".tif": _write_tiff, ".tiff": _write_tiff}
    with replacing(path) as draft:
        writers.get(extension(path), _write_nifti)(draft, values, image)


@contextmanager
def raster_writer(
    path: AnyPath, image: Image | Raster, like: NDArray[Any]
) -> Iterator[Callable[[NDArray[Any], Window], None]]:
    """A function that writes windows of a GeoTIFF, whose type and bands are those of `like`."""
    (height, width), is_float = image.shape, like.dtype.kind == "f"
    settings: Any = {"height": height, "width": width, "count": np.atleast_3d(like).shape[-1]}
    # Memberships hardly shrink, and take long to.
    settings |= (
        {"nodata": np.nan} if is_float else {"nodata": -1, "compress": "deflate", "zlevel": 1}
    )
    settings |= {"tiled": image.block[1] < width, "bigtiff": "if_safer", **image.place}
    with replacing(path) as draft, gdal(), warnings.catch_warnings():
        import rasterio

        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with rasterio.open(draft, "w", "GTiff", dtype=like.dtype, **settings) as file:

            def write(values: NDArray[Any], window: Window) -> None:
                spans = window[0].indices(height)[:2], window[1].indices(width)[:2]
                planes = np.moveaxis(np.atleast_3d(values), -1, 0)
                file.write(planes.astype(like.dtype, copy=False), window=spans)

            yield write


def _write_png(draft: Path, labels: NDArray[Any], image: Image) -> None:
    from PIL.Image import fromarray

    picture = fromarray(np.where(labels < 0, _OUTSIDE, labels).astype(np.uint8))
    greys = np.zeros(256, np.uint8)
    greys[: labels.max() + 1] = np.linspace(0, 255, labels.max() + 1).round()
    picture.putpalette(greys.repeat(3).tobytes())
    picture.save(draft, transparency=_OUTSIDE)


def _write_tiff(draft: Path, values: NDArray[Any], image: Image) -> None:
    import tifffile

    axes = "ZYX"[-len(image.shape) :]
    has_bands = values.ndim > len(axes) and values.shape[-1] > 1
    steps = image.spacing
    nodata = "nan" if values.dtype.kind == "f" else "-1"
    tifffile.imwrite(
        draft,
        values if has_bands else values.reshape(image.shape),
        photometric="minisblack",
        planarconfig="contig" if has_bands else None,
        compression=None if values.dtype.kind == "f" else "zlib",
        metadata={"axes": axes + "S" * has_bands} | ({"spacing": steps[0]} if steps else {}),
        resolution=(1 / steps[-1], 1 / steps[-2]) if steps else None,
        # Which is how ImageJ, and this command, find the voxel size. It has no bands of floats.
        imagej=bool(steps) and values.dtype == np.int16,
        extratags=[(_GDAL_NODATA, "s", 0, nodata, True)],
    )


def _write_nifti(draft: Path, values: NDArray[Any], image: Image) -> None:
    import nibabel

    source = image.nifti_header
    if values.ndim > len(image.shape) == 2:
        values = values[:, :, None]  # The first three axes are space.
    # A new header, since the scan's scaling, display range and timing are not the result's.
    header = type(source)()
    header.set_data_dtype(values.dtype)
    header.set_data_shape(values.shape)
    for name in header:
        if name.startswith(("qform", "sform", "quatern", "qoffset", "srow")):
            header[name] = source[name]
    header["pixdim"][:4] = source["pixdim"][:4]
    header["xyzt_units"] = source["xyzt_units"] & 7
    kind: Any = nibabel.Nifti2Image if type(source) is nibabel.Nifti2Header else nibabel.Nifti1Image
    kind(values, None, header).to_filename(draft)
