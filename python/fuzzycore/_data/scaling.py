"""Standardising columns to mean 0 and variance 1, at any magnitude and with missing values."""

from typing import NamedTuple, Self

import numpy as np

from .. import _core
from .._utils.types import Doubles, Flags, Floats
from .ranges import check_resolution
from .rows import AffineTransform, Data, Rows
from .statistics import ColumnStatistics, column_statistics


class Standardizer(NamedTuple):
    """Each column's mean and standard deviation, over the values that are not missing."""

    mean: Doubles
    # 1 where a column does not vary.
    deviation: Doubles
    varies: Flags

    @classmethod
    def learn(cls, values: Floats, weights: Doubles | None = None, n_jobs: int | None = 1) -> Self:
        """From a table that holds no infinity."""
        if not values.size:
            columns = values.shape[1]
            return cls(np.zeros(columns), np.ones(columns), np.zeros(columns, bool))
        rows = Rows.of(values, weights)
        shift, reach, partial = observed_extent(rows, n_jobs)
        by_range = range_transform(rows.transform._replace(partial=partial), shift, reach, rows)
        return cls.of(column_statistics(rows.within(by_range), n_jobs), by_range, rows)

    @classmethod
    def of(cls, statistics: ColumnStatistics, by_range: AffineTransform, rows: Data) -> Self:
        """From the statistics of `rows` in the coordinates of their `range_transform`."""
        precision = np.finfo(rows.dtype)
        deviation = np.sqrt(statistics.variance) / by_range.scale
        # Standardised rows are rounded, so one of their columns is never quite constant.
        varies = deviation > (16 * precision.eps if by_range.row_scaling else precision.tiny)
        mean = by_range.restore(statistics.mean, rows.dtype)
        return cls(mean, np.where(varies, deviation, 1.0), varies)

    def apply(self, values: Floats, out: Doubles | None = None) -> Doubles:
        """Standardised values. Missing ones stay NaN."""
        centered = np.subtract(values, self.mean, out=out)
        return np.divide(centered, self.deviation, out=centered)

    def restore(self, standardized: Floats) -> Doubles:
        """Standardised values in their own units again."""
        return self.mean + standardized * np.where(self.varies, self.deviation, 0)

    def _is_consistent(self) -> bool:
        return self.mean.shape == self.deviation.shape == self.varies.shape


def observed_extent(rows: Rows, n_jobs: int | None) -> tuple[Doubles, Doubles, bool]:
    """Of rows without infinity: the point of their range nearest zero, how far each column reaches
    from it, and whether any value is missing."""
    ranges = _core.ranges(rows, n_jobs)
    low, high = ranges or (
        np.nan_to_num(end.reduce(rows.values, dtype=float)) for end in (np.fmin, np.fmax)
    )
    shift = np.clip(0.0, low, high)
    return shift, np.maximum(high - shift, shift - low), ranges is None


def refuse_fill_values(values: Floats, weights: Doubles | None) -> None:
    """Refuse a value such as -3.4e38 in a row that has weight. NaN is a missing value."""
    rows = Rows.of(values, weights)
    check_resolution(rows, observed_extent(rows, None)[1])


def range_transform(
    transform: AffineTransform, shift: Doubles, reach: Doubles, rows: Data
) -> AffineTransform:
    """Each column brought within [-1, 1], where its squares neither overflow nor vanish."""
    exponents = np.minimum(-np.frexp(reach)[1], np.finfo(rows.dtype).maxexp - 2)
    return transform._replace(shift=shift, scale=np.ldexp(1.0, exponents))
