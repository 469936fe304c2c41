"""The rows that are clustered in an image's place, and the way back from them to its pixels."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._utils.checks import allocate
from .._utils.types import Doubles, Floats
from ._pixels import Pixels
from ._statistics import BandStatistics
from ._window import blended

# Counting takes a bit for each value that the bands' ranges allow.
_MOST_VALUES = 2**26
# Blended values are rounded as finely as gives no more than this many, or else to whole numbers.
_MOST_BLENDED_VALUES = 2**16


class Painting(NamedTuple):
    memberships: NDArray[np.float32]
    labels: NDArray[np.int32]
    sizes: NDArray[np.int64]


class Palette(NamedTuple):
    """Distinct values with their counts, or else a row for each pixel that counts."""

    rows: Floats
    counts: Doubles | None
    # Each pixel's row, or −1.
    codes: NDArray[np.int32]
    # The reach of the neighbours' vote, if the image is noisy enough for one.
    vote: list[int] | None

    @classmethod
    def of(
        cls, pixels: Pixels, statistics: BandStatistics, reach: list[int] | None, n_jobs: int | None
    ) -> Self:
        noisy = False
        if reach and statistics.pixels:
            pixels, noisy = blended(pixels, statistics, reach, n_jobs)
        vote = reach if noisy else None
        codes = allocate((len(pixels.values),), np.int32)
        if (step := _grid_step(statistics, fine=reach is not None)) is not None:
            low, levels = statistics.ends[0], _levels(statistics, step)
            distinct, counts = _core.image.count_distinct(pixels, low, levels, step, codes, n_jobs)
            return cls(distinct.astype(pixels.precision, copy=False), counts, codes, vote)
        rows = allocate((statistics.pixels, pixels.bands), pixels.precision)
        _core.image.pack(pixels, rows, codes, n_jobs)
        return cls(rows, None, codes, vote)

    def in_image_order(self, pixels: Pixels) -> Self:
        """With rows in an order that owes nothing to the memory's, as a fit's starts follow it."""
        if self.counts is not None or list(pixels.axes) == sorted(pixels.axes):
            return self
        codes = pixels.in_image_order(self.codes.reshape(pixels.shape)).ravel()
        order = codes if len(codes) == len(self.rows) else codes[codes >= 0]
        # The last place is for the code −1.
        places = np.full(len(order) + 1, -1, np.int32)
        places[order] = np.arange(len(order), dtype=np.int32)
        return self._replace(rows=self.rows[order], codes=places[self.codes])

    def at_least(self, size: int) -> "Palette":
        """With rows of no weight added, if there are fewer than `size`."""
        if (lacking := size - len(self.rows)) <= 0:
            return self
        counts = np.ones(len(self.rows)) if self.counts is None else self.counts
        rows = np.pad(self.rows, ((0, lacking), (0, 0)), "edge")
        return self._replace(rows=rows, counts=np.pad(counts, (0, lacking)))

    def paint(
        self, degrees: Floats, order: list[int], noise: bool, pixels: Pixels, n_jobs: int | None
    ) -> Painting:
        """The rows' `degrees` at their pixels. Class k is the column `order[k]`."""
        out = allocate((*pixels.shape, len(order)), np.float32), allocate(pixels.shape, np.int32)
        degrees = np.ascontiguousarray(degrees)
        sizes = _core.image.paint(degrees, order, noise, self.codes, self.vote, out, n_jobs)
        memberships, labels = map(pixels.in_image_order, out)
        return Painting(memberships, labels, np.array(sizes))


def _grid_step(statistics: BandStatistics, fine: bool) -> float | None:
    """The step between the values to be counted, or None if they cannot be."""
    if not (statistics.pixels and statistics.whole and np.abs(statistics.ends).max() < 2**24):
        return None
    step = 1.0
    while fine and 1 < math.prod(_levels(statistics, step / 2)) <= _MOST_BLENDED_VALUES:
        step /= 2
    return step if math.prod(_levels(statistics, step)) <= _MOST_VALUES else None


def _levels(statistics: BandStatistics, step: float) -> list[int]:
    return [int((high - low) / step) + 1 for low, high in statistics.ends.T.tolist()]
