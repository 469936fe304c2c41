"""An array as the image kernels take it: which axis holds the bands, and which pixels count."""

import math
import os
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._utils.checks import as_array, as_floats, check_integer, first_place
from .._utils.messages import InputError
from .._utils.require import require, require_at_most, require_shape, require_type
from ._bands import band_axis

# An axis no longer than this may hold bands.
_MOST_GUESSED_BANDS = 16
_MOST_PIXELS = 2**31 - 1
_KERNEL_TYPES = (np.uint8, np.int16, np.uint16, np.int32, np.float32, np.float64)


class Pixels(NamedTuple):
    """Pixels in the order of their memory, so that any transpose of an image is read in place."""

    # One row per pixel and one column per band, in C or Fortran order.
    values: NDArray[Any]
    # The image's axes but that of the bands, slowest first, and their lengths in that order.
    axes: tuple[int, ...]
    shape: tuple[int, ...]
    mask: NDArray[np.uint8] | None = None
    # Empty, or a value for each band.
    nodata: tuple[float, ...] = ()
    nodata_in_all: bool = False

    @classmethod
    def of(cls, image: NDArray[Any], channel_axis: int | None, mask: Any, nodata: Any) -> Self:
        """`image` comes from `as_image`, and `channel_axis` from `find_channel_axis`."""
        image = image[..., None] if channel_axis is None else np.moveaxis(image, channel_axis, -1)
        *shape, bands = image.shape
        remedy = "Segment a part or every few pixels of it, and predict the rest in tiles."
        require_at_most(math.prod(shape), _MOST_PIXELS, "image", "pixels", remedy)
        inside = _inside(image, mask)
        values = np.asarray(image)
        # The stride of an axis of length 1 means nothing, and kernels want the last axis long.
        strides = [
            abs(step) if side > 1 else math.inf
            for step, side in zip(values.strides, shape, strict=False)
        ]
        axes = tuple(sorted(range(len(shape)), key=strides.__getitem__, reverse=True))
        # In 8-bit colour every level is in use, so one band at 0 or 255 is no sign of a gap.
        in_all = np.ndim(nodata) > 0 or values.dtype == np.uint8
        return cls(
            _as_table(values.transpose(*axes, -1)),
            axes,
            tuple(shape[axis] for axis in axes),
            None if inside is None else inside.transpose(axes).ravel().view(np.uint8),
            _nodata_values(nodata, bands, values.dtype),
            in_all,
        )

    @property
    def bands(self) -> int:
        return int(self.values.shape[1])

    @property
    def precision(self) -> np.dtype[Any]:
        """The narrowest float that holds every value."""
        return np.promote_types(self.values.dtype, np.float32)

    def usable(self) -> NDArray[np.bool_]:
        """For each row of `values`, whether the pixel counts."""
        usable = np.ones(len(self.values), bool) if self.mask is None else self.mask != 0
        if self.values.dtype.kind == "f":
            usable &= ~np.isnan(self.values).any(axis=1)
        if self.nodata:
            usable &= ~(np.all if self.nodata_in_all else np.any)(self.values == self.nodata, 1)
        return usable

    def in_image_order(self, array: NDArray[Any]) -> NDArray[Any]:
        """A view of `array`, whose first axes have `shape`, with them in the image's order."""
        return np.moveaxis(array, range(len(self.axes)), self.axes)

    def first(self, found: NDArray[np.bool_]) -> tuple[int, ...]:
        """The place in the image of the first pixel found, from a flag for each row of `values`."""
        return first_place(self.in_image_order(found.reshape(self.shape)))


def as_image(image: Any) -> NDArray[Any]:
    remedy = "If that is a file, load it first, with imageio or nibabel for example."
    is_path = isinstance(image, str | bytes | os.PathLike)
    require_type(not is_path, "image", "be an array of numbers", image, remedy)
    rule, mode = "hold colours, not indices into a palette", getattr(image, "mode", None)
    require_type(mode not in ("P", "PA"), "image", rule, image, "Pass image.convert('RGB').")
    array = as_array(image, "image")
    if array.dtype.kind not in "biuf":
        array = as_floats(array, "image")
    rule = "have 2 or 3 axes, and perhaps one of bands, none of them empty"
    require_shape(2 <= array.ndim <= 4 and array.size, "image", rule, array.shape)
    return array


def find_channel_axis(image: NDArray[Any], channel_axis: Any) -> int | None:
    shape, ndim = image.shape, image.ndim
    if isinstance(channel_axis, str):
        rule = "be an axis, None or 'auto'"
        require(channel_axis == "auto", "channel_axis", rule, channel_axis, kind="unknown_choice")
        return _guess_channel_axis(image)
    if channel_axis is not None:
        channel_axis = check_integer(channel_axis, "channel_axis", -ndim, ndim - 1)
    if (left := ndim - (channel_axis is not None)) not in (2, 3):
        raise InputError(
            "wrong_shape",
            "With {@channel_axis:{value}}, an image of shape {shape} is {left}-D, and must be "
            "2-D or 3-D.",
            "Name the axis of its bands." if left > 3 else "Pass None if it is grey.",
            argument="channel_axis",
            value=channel_axis,
            shape=shape,
            left=left,
        )
    return channel_axis


def _guess_channel_axis(image: NDArray[Any]) -> int | None:
    shape = image.shape
    if len(shape) == 3 and shape[-1] == 3:
        return -1
    likely, second = sorted(range(len(shape)), key=lambda axis: (shape[axis], -axis))[:2]
    if len(shape) == 2:
        return None
    if len(shape) == 3 and min(shape) > _MOST_GUESSED_BANDS:
        if (found := band_axis(image)) is None:
            return None
        likely = found

    def reading(axis: int | None) -> str:
        sides = [str(side) for index, side in enumerate(shape) if index != axis]
        kind = "picture" if len(sides) == 2 else "volume"
        bands = "of one band" if axis is None else f"of {shape[axis]} band(s)"
        return f"a {'×'.join(sides)} {kind} {bands}"

    other = None if len(shape) == 3 else second
    alpha = " If the last band is alpha, pass image[..., :3] and mask=image[..., 3] > 0."
    raise InputError(
        "ambiguous_axes",
        "An image of shape {shape} could be {first} ({@channel_axis:{axis}}) or "
        "{second} ({@channel_axis:{other}}).",
        "Pass {argument} to say which." + alpha * (shape[2:] == (4,)),
        argument="channel_axis",
        shape=shape,
        axis=likely,
        other=other,
        first=reading(likely),
        second=reading(other),
    )


def _as_table(image: NDArray[Any]) -> NDArray[Any]:
    """An image whose last axis holds the bands, copied only if a kernel could not read it."""
    dtype = next((kind for kind in _KERNEL_TYPES if np.can_cast(image.dtype, kind)), np.float64)
    bands, planes = image.shape[-1], np.moveaxis(image, -1, 0)
    if planes.flags.c_contiguous:
        return np.require(planes, dtype, ["C", "A"]).reshape(bands, -1).T
    return np.require(image, dtype, ["C", "A"]).reshape(-1, bands)


def _inside(image: NDArray[Any], mask: Any) -> NDArray[np.bool_] | None:
    """Where `mask` is true and no band of `image` is masked."""
    inside: Any = None
    if mask is not None:
        inside = np.ma.filled(as_array(mask, "mask"), 0)
        require_type(inside.dtype.kind in "biuf", "mask", "be true or 1 inside", inside.dtype)
        rule, wanted = "have one entry per pixel, shape {wanted}", image.shape[:-1]
        require_shape(inside.shape == wanted, "mask", rule, inside.shape, wanted=wanted)
        if inside.dtype != bool:
            inside = (inside > 0) | (inside < 0)  # NaN is outside.
    if np.ma.is_masked(image):
        unmasked = ~np.ma.getmaskarray(image).any(axis=-1)
        inside = unmasked if inside is None else inside & unmasked
    return inside


def _nodata_values(nodata: Any, bands: int, dtype: np.dtype[Any]) -> tuple[float, ...]:
    if nodata is None:
        return ()
    values = np.asarray(nodata)
    rule = "be a number, or one for each band"
    require_type(values.dtype.kind in "biuf", "nodata", rule, nodata)
    fits, rule = values.shape in ((), (bands,)), "be a number, or one for each of the {n} band(s)"
    remedy = "To leave out several values, pass mask=~np.isin(image, values)."
    require(fits, "nodata", rule, nodata, remedy, "nodata_shape", n=bands)
    if dtype.kind == "f":
        # −3.4028235e38 or 0.1 must be rounded as the image's own values were.
        with np.errstate(over="ignore"):
            values = values.astype(dtype)
    return tuple(np.broadcast_to(values.astype(np.float64), bands).tolist())
