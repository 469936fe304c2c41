"""The range of each band, and whether an extreme value seems to stand for no data."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._utils.checks import first_place
from .._utils.messages import DataWarning, InputError
from .._utils.types import Doubles
from ._pixels import Pixels

# A class is one value when that value has this share of its pixels.
_FLAT_SHARE = 0.9
NODATA_REMEDY = "If that is padding or background, use {@nodata:{literal}} or a {@mask}."


class BandStatistics(NamedTuple):
    """Of the pixels that count. Arrays have a row for the low end, one for the high end, and a
    column per band."""

    pixels: int
    whole: bool
    ends: Doubles
    counts: Doubles
    # The nearest other values.
    inner: Doubles

    @classmethod
    def of(cls, pixels: Pixels, n_jobs: int | None) -> Self:
        count, whole, found = _core.image.band_statistics(pixels, n_jobs)
        statistics = cls(count, whole, *found.reshape(-1, 2, 3).T)
        if count and np.isinf(statistics.ends).any():
            _refuse_infinity(pixels, statistics.ends[np.isinf(statistics.ends)][0])
        return statistics

    def far_value(self) -> DataWarning | None:
        """A warning of an extreme value that lies apart, in enough pixels to matter."""
        # Halved, as the extremes of float64 are a common fill.
        ends, inner = self.ends / 2, self.inner / 2
        with np.errstate(all="ignore"):
            rest = np.array([ends[1] - inner[0], inner[1] - ends[0]])
            gap = np.where(rest > 0, np.abs(ends - inner) / rest, 0)
            sways = self.counts * gap**2 > 0.01 * self.pixels
        # In a drawing or a quantised picture all values lie apart, at the other end too.
        coarse = (gap[::-1] > 0.02) & (self.counts[::-1] > 0.001 * self.pixels)
        far = sways & (gap > np.where(coarse, 10, 0.25))
        if not far.any():
            return None
        place = first_place(far)
        value = self.ends[place]
        return DataWarning(
            "extreme_value",
            "{count:,.0f} pixel(s) have the extreme value {literal}, far from the next, {nearest}.",
            NODATA_REMEDY,
            argument="image",
            value=value,
            literal=literal(value),
            nearest=literal(self.inner[place]),
            count=self.counts[place],
        )

    def flat_class(
        self, pixels: Pixels, labels: NDArray[np.int32], sizes: NDArray[np.int64]
    ) -> DataWarning | None:
        """A warning of a class that is one extreme value, unless the other end is one too."""
        classes = [0, len(sizes) - 1]
        enough = _FLAT_SHARE * np.maximum(sizes[classes], 1)
        flat = self.counts.min(axis=1) >= enough
        flat &= (self.ends == self.ends[:, :1]).all(axis=1)
        if flat.sum() != 1:
            return None
        end = int(flat.argmax())
        # The value's pixels may be noise, or in another class.
        found = (pixels.values == self.ends[end, 0]).all(axis=1).reshape(pixels.shape)
        count = np.count_nonzero(pixels.in_image_order(found) & (labels == classes[end]))
        if count < enough[end]:
            return None
        value = self.ends[end, 0]
        return DataWarning(
            "constant_class",
            "{share:.0%} of class {label} has the extreme value {literal}, "
            "which may be a nodata value.",
            NODATA_REMEDY,
            argument="image",
            value=value,
            literal=literal(value),
            label=classes[end],
            share=count / sizes[classes[end]],
        )


def literal(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _refuse_infinity(pixels: Pixels, value: float) -> None:
    found = (pixels.values == value).any(axis=1) & pixels.usable()
    raise InputError(
        "infinite_pixel",
        "Pixel {place} of the image is {value}; values must be finite.",
        "To leave such pixels out, make them NaN or pass a mask.",
        argument="image",
        place=pixels.first(found),
        value=value,
    )
