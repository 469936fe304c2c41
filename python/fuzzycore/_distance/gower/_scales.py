"""What the similarity needs to know of each column: its range and its mean distance."""

from typing import NamedTuple, Self

import numpy as np

from ..._data.mixed import FEW_VALUES
from ..._utils.batches import batches
from ..._utils.types import Doubles, Flags, Floats, Indices

_SORTED_AT_ONCE = 2**20
# A far outlier lies this many times the width of the middle 80% of the distinct values beyond
# them. For normal values that is 14 standard deviations from the mean.
_OUTLIER_WIDTHS = 5


class Scales(NamedTuple):
    """Each column's statistics. `low` and `span` are of its values times its `unit`."""

    nominal: Flags
    # A power of two, so that no range overflows and no value is rounded.
    unit: Doubles
    low: Doubles
    # The gap that counts as a distance of 1. It is 1 for a nominal or a constant column.
    span: Doubles
    varying: Flags
    # Nominal, and no value occurs twice.
    identifier: Flags
    # Zero for a constant column.
    mean_distance: Doubles
    # Far outliers are left out of `low` and `span`.
    trimmed: Flags

    @classmethod
    def of(cls, values: Floats, nominal: Flags, *, final: bool = False) -> Self:
        """With `final`, no other rows will come, so complete columns need no mean distance."""
        parts = [
            cls._of_sorted(_sorted_lines(values, part), nominal[part], final)
            for part in batches(values.shape[1], len(values), _SORTED_AT_ONCE)
        ]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def _of_sorted(cls, lines: Doubles, nominal: Flags, final: bool) -> Self:
        counts = np.full(len(lines), lines.shape[1])
        incomplete = np.isnan(lines[:, -1])
        counts[incomplete] -= np.count_nonzero(np.isnan(lines[incomplete]), axis=1)
        low, high = lines[:, 0].copy(), lines[np.arange(len(lines)), counts - 1]
        varying = high > low
        identifier = nominal & (counts > FEW_VALUES) & (high + 1 == counts)

        numeric, trimmed = varying & ~nominal, np.zeros(len(lines), bool)
        if (numeric & (counts > FEW_VALUES)).any():
            floor, ceiling = _outlier_thresholds(lines, counts)
            trimmed = numeric & (counts > FEW_VALUES) & ((low < floor) | (high > ceiling))
            for f in np.flatnonzero(trimmed):
                low[f], high[f] = lines[f, (floor[f] <= lines[f]) & (lines[f] <= ceiling[f])][
                    [0, -1]
                ]
        exponents = np.frexp(np.where(numeric, np.maximum(-low, high), 0.5))[1]
        unit = np.ldexp(1.0, -np.maximum(exponents, -1000))
        low = np.where(numeric, low * unit, 0)
        span = np.where(numeric, high * unit - low, 1)

        scales = cls(nominal, unit, low, span, varying, identifier, np.zeros(len(lines)), trimmed)
        if (wanted := np.flatnonzero(varying & incomplete if final else varying)).size:
            sums = scales._sum_sorted(lines[wanted], wanted)
            scales.mean_distance[wanted] = sums / counts[wanted] / counts[wanted]
        return scales

    @property
    def informative(self) -> Flags:
        """The columns in which some pairs of rows are nearer than others."""
        return self.varying & ~self.identifier

    def shares(self, column: Floats, f: int) -> Doubles:
        """Numbers as shares of their range. A trimmed column's stay between -1 and 2."""
        with np.errstate(over="ignore"):
            shares = (column.astype(np.float64) * self.unit[f] - self.low[f]) / self.span[f]
        # Far beyond any range, and yet the square is finite.
        shares.clip(-1e100, 1e100, out=shares)
        if self.trimmed[f]:
            beyond = shares - shares.clip(0, 1)
            shares = shares.clip(0, 1) + beyond / (1 + np.abs(beyond))
        return shares

    def sum_distances(self, values: Floats, columns: Indices) -> Doubles:
        """For each of `columns`, the distances of its observed values, over all ordered pairs."""
        sums = np.empty(len(columns))
        for part in batches(len(columns), len(values), _SORTED_AT_ONCE):
            sums[part] = self._sum_sorted(_sorted_lines(values, columns[part]), columns[part])
        return sums

    def _sum_sorted(self, lines: Doubles, columns: Indices) -> Doubles:
        """As `sum_distances`, from a sorted copy of each column, which it overwrites."""
        nominal, span = self.nominal[columns], self.span[columns]
        with np.errstate(over="ignore"):
            lines *= self.unit[columns, None]
        lines.clip(-1e200, 1e200, out=lines)
        counts = lines.shape[1] - np.count_nonzero(np.isnan(lines), axis=1)
        gaps, below = np.fmax(lines[:, 1:] - lines[:, :-1], 0), np.arange(1.0, lines.shape[1])
        capped = {
            f: _sum_capped(gaps[f, : max(counts[f] - 1, 0)] / span[f])
            for f in np.flatnonzero(self.trimmed[columns])
        }
        # Each value above a gap differs by it from each value below. In a nominal column it
        # differs by 1 from each value of the run that the gap ends.
        runs = gaps[nominal] > 0
        gaps *= below
        if runs.size:
            gaps[nominal] = np.diff(np.maximum.accumulate(runs * below, axis=1), prepend=0)
        gaps *= counts[:, None] - below
        sums = gaps.sum(axis=1) / span
        sums[list(capped)] = list(capped.values())
        return 2 * sums


def _sorted_lines(values: Floats, columns: slice | Indices) -> Doubles:
    lines = np.array(values.T[columns], np.float64, order="C")
    lines.sort()
    return lines


def _outlier_thresholds(lines: Doubles, counts: Indices) -> tuple[Doubles, Doubles]:
    """Distinct values count once, so that no code such as -9999 hides by being frequent."""
    rises = lines[:, 1:] > lines[:, :-1]
    distinct, each = np.count_nonzero(rises, axis=1) + 1, np.arange(len(lines))
    tail = np.minimum(-(-distinct // 10), (distinct - 1) // 2)
    places = np.array([tail, distinct - 1 - tail])
    for f in np.flatnonzero(distinct < counts):
        places[:, f] = np.flatnonzero(np.append(True, rises[f]))[places[:, f]]
    lower, upper = lines[each, places]
    with np.errstate(over="ignore"):
        # Of three values the middle one is left, and its nearer neighbour gives the width.
        nearer = np.minimum(lower - lines[:, 0], lines[each, counts - 1] - upper)
        reach = _OUTLIER_WIDTHS * np.where(upper > lower, upper - lower, nearer)
        return lower - reach, upper + reach


def _sum_capped(gaps: Doubles) -> float:
    """The sum of min(1, distance) over the pairs of values that have these gaps between them."""
    values = np.append(0, np.minimum(gaps, 1).cumsum())
    totals, places = np.append(0, values.cumsum()), np.arange(len(values))
    far = np.searchsorted(values, values - 1)
    return float((far + (places - far) * values - (totals[:-1] - totals[far])).sum())
