"""The one way in for images: pictures, rasters and scans, alone or as bands of one scene."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..._utils.extras import needs_extra
from ..._utils.types import Flags
from ._pictures import read_picture
from ._raster import LARGE_VALUES, Raster
from ._scans import oriented_like, read_dicom, read_nifti
from ._tiff import open_tiff
from .image import MAX_VALUES, WHOLE, Image, ImageOptions, Window, decoding
from .paths import AnyPath, FileError, check_size, extension, read_bytes, unpacking

_GDAL_DRIVERS = {".jp2": "JP2OpenJPEG", ".img": "HFA"}


class Scene:
    """Files on one grid as the bands of one image, and perhaps a mask for it."""

    def __init__(
        self, paths: Sequence[AnyPath], options: ImageOptions, mask: AnyPath | None = None
    ) -> None:
        self.first = first = _open(Path(paths[0]), options)
        self.parts = [first, *(_aligned(_open(Path(path), options), first) for path in paths[1:])]
        self.shape, self.bands = first.shape, sum(part.bands for part in self.parts)
        self.mask = None if mask is None else open_overlay(mask, first)

    @property
    def is_large(self) -> bool:
        """Whether it should be read a window at a time."""
        return isinstance(self.first, Raster) and math.prod(self.shape) * self.bands > LARGE_VALUES

    def read(self, window: Window = WHOLE) -> Image:
        if window == WHOLE:
            check_size(self.first.path, math.prod(self.shape) * self.bands, MAX_VALUES, "values")
        image, *others = (part.read(window) for part in self.parts)
        if others:
            planes = [np.moveaxis(part.values, -1, 0) for part in (image, *others)]
            image.values = np.moveaxis(np.concatenate(planes), 0, -1)
        for part in others:
            image.narrow(part.mask)
        if self.mask is not None:
            image.narrow(_inside(self.mask.read(window)))
            if window == WHOLE and image.mask is not None and not image.mask.any():
                problem = "the mask leaves nothing. It must be non-zero inside."
                raise FileError(self.mask.path, "empty_mask", problem)
        return image


def open_overlay(path: AnyPath, image: Image | Raster) -> Image | Raster:
    """The stored numbers of a mask or of labels, which must lie on the grid of `image`."""
    options = ImageOptions(
        None if len(image.shape) == 3 else "auto", overlays=math.prod(image.shape)
    )
    return _aligned(_open(Path(path), options), image)


def _inside(drawn: Image) -> Flags:
    """Where a mask is not zero, clear or nodata."""
    is_jpeg = drawn.path.is_file() and read_bytes(drawn.path, 2) == b"\xff\xd8"
    values = drawn.values > 127 if is_jpeg else drawn.values  # JPEG leaves specks round each edge.
    inside: Flags = ((values != 0) & ~np.isnan(values)).any(axis=-1)
    if drawn.mask is None:
        return inside
    # A shape painted in black on a clear ground is a mask by its alpha alone.
    is_painted = extension(drawn.path) == ".png" and not (drawn.mask & inside).any()
    return drawn.mask if is_painted else drawn.mask & inside


@needs_extra("image")
def _open(path: Path, options: ImageOptions) -> Image | Raster:
    start, suffix = b"" if path.is_dir() else read_bytes(path, 132), extension(path)
    image: Image | Raster
    if suffix in (".nii", ".nii.gz"):
        with decoding(path, "a NIfTI scan", "nibabel.global"):
            image = read_nifti(path, options)
    elif path.is_dir() or start[128:] == b"DICM":
        with unpacking(path, "a DICOM series that pydicom can decode"):
            image = read_dicom(path, options)
    elif start[:4] in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
        with decoding(path, "a TIFF image", "tifffile"):
            image = open_tiff(path, options)
    elif start.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        with decoding(path, "a PNG or JPEG image", "imagecodecs"):
            image = read_picture(path, options, is_png=start.startswith(b"\x89"))
    elif suffix in _GDAL_DRIVERS:
        with unpacking(path, "a JPEG 2000 or Erdas raster"):
            image = Raster(path, options, _GDAL_DRIVERS[suffix])
    else:
        problem = "it is not a PNG, JPEG, TIFF, JPEG 2000, NIfTI or DICOM image."
        raise FileError(path, "wrong_format", problem)
    if len(image.shape) not in (2, 3) or 0 in image.shape:
        remedy = "Give one picture or one volume."
        raise FileError(path, "wrong_shape", "its shape is {value}.", remedy, value=image.shape)
    if (dtype := image.read((slice(1), slice(1))).values.dtype).kind not in "biuf":
        raise FileError(
            path, "not_numeric", "its values are {value}, not real numbers.", value=dtype
        )
    return image


def _aligned(other: Image | Raster, image: Image | Raster) -> Image | Raster:
    """`other`, after checking that its pixels lie where those of `image` do, if both say where."""
    same = True
    if isinstance(other, Image) and None not in (other.nifti_header, image.nifti_header):
        other = oriented_like(other, image.nifti_header)
        headers: Any = other.nifti_header, image.nifti_header
        same = np.allclose(headers[0].get_best_affine(), headers[1].get_best_affine(), atol=1e-2)
    elif "transform" in other.place and "transform" in image.place:
        # In pixels, at the corners.
        own, wanted = (np.reshape(tuple(one.place["transform"]), (3, 3)) for one in (other, image))
        corners = np.array([[0, image.shape[1], 0], [0, 0, image.shape[0]], [1, 1, 1]])
        same = np.allclose(np.linalg.solve(wanted, own @ corners), corners, rtol=0, atol=0.1)
        systems = other.place.get("crs"), image.place.get("crs")
        same = same and (None in systems or systems[0] == systems[1])
    if other.shape != image.shape or not same:
        problem = "its shape is {value}, not {wanted}."
        if other.shape == image.shape:
            problem = "its affine or coordinates put it in another place."
        fields = {"value": other.shape, "wanted": image.shape, "image": image.path}
        remedy = "Resample it to the grid of {image}."
        raise FileError(other.path, "other_grid", problem, remedy, **fields)
    return other
