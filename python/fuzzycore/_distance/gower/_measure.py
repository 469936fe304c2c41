"""The similarity under given statistics and weights, and the kernels that compute it."""

from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from ... import _core
from ..._data.rows import Rows
from ..._utils.checks import allocate
from ..._utils.types import Doubles, Flags, Floats, Indices
from ._scales import Scales

# Kernels take a value this far beyond all others as missing: a NaN would not survive loading.
_FARTHEST = 1e200
_MISSING = 1e240


class Rules(NamedTuple):
    """How kernels compare each column. `Column::new` in rust/src/similarity explains the fields."""

    factors: Doubles
    caps: Doubles
    missing_gaps: Doubles


class Placed(NamedTuple):
    """The columns that count, in their units, with their extremes and whether any is missing."""

    values: Doubles
    low: Doubles
    high: Doubles
    incomplete: Flags

    def part(self, rows: slice | Indices) -> "Placed":
        return self._replace(values=self.values[rows])


class GowerSimilarity(NamedTuple):
    """The columns that count, and their units, weights, spans and mean distances."""

    columns: Indices
    unit: Doubles
    weights: Doubles
    span: Doubles
    mean_distance: Doubles

    @classmethod
    def of(cls, scales: Scales, weights: Doubles, ranges: Doubles | None = None) -> Self:
        """`ranges` replace the observed ones, except where they are NaN."""
        weights = weights * scales.varying
        # Kernels need a column, even if it has no weight.
        columns = np.flatnonzero(weights) if weights.any() else np.zeros(1, np.intp)
        span = scales.span
        if ranges is not None:
            with np.errstate(over="ignore"):
                given = np.clip(ranges * scales.unit, 1 / _FARTHEST, _FARTHEST)
            span = np.where(np.isnan(given) | scales.nominal, span, given)
        parts = scales.unit, weights, span, scales.mean_distance
        return cls(columns, *(part[columns] for part in parts))

    def place(self, values: Floats) -> Placed:
        """A copy of encoded rows, as kernels take them."""
        placed = np.asfortranarray(values[:, self.columns], np.float64)
        with np.errstate(over="ignore"):
            placed *= self.unit
        low, high = np.fmin.reduce(placed), np.fmax.reduce(placed)
        if (np.maximum(-low, high) > _FARTHEST).any():
            low, high, placed = (part.clip(-_FARTHEST, _FARTHEST) for part in (low, high, placed))
        missing = np.isnan(placed)
        if (incomplete := np.logical_or.reduce(missing)).any():
            np.copyto(placed, _MISSING, where=missing)
        return Placed(placed, low, high, incomplete)

    def rules(self, *tables: Placed) -> Rules:
        """The cheapest rules that are right for every pair of rows of `tables`."""
        _, lows, highs, incomplete = zip(*tables, strict=True)
        capped = reduce(np.fmax, highs) - reduce(np.fmin, lows) > self.span
        return Rules(
            self.weights / self.span,
            np.where(capped, self.span, np.inf),
            np.where(reduce(np.logical_or, incomplete), self.mean_distance * self.span, np.nan),
        )

    def matrix(self, x: Placed, y: Placed, n_jobs: int | None) -> Doubles:
        """The similarity of each row of `x` to each row of `y`, as rows of two tables."""
        out = allocate((len(x.values), len(y.values)), np.float64)
        _core.similarity.matrix(Rows.of(x.values), Rows.of(y.values), self.rules(x, y), out, n_jobs)
        return out
