"""Rows under a metric, in the form that the k-d tree takes them."""

from typing import Any, NamedTuple, Self

import numpy as np

from .. import _core
from .._data.inputs import as_table
from .._data.mixed import Encoder
from .._data.ranges import check_row_scaling, finite_ranges
from .._data.rows import AffineTransform, Rows
from .._utils.require import require_at_most
from .._utils.types import Doubles, Floats, Indices
from .gower import GOWER, GowerSimilarity, Rules, check_pairs, learn_gower
from .pairwise import Pairs

# With more columns than this, a search may have to measure nearly every pair of rows.
_FEW_COLUMNS = 8
_MOST_ROWS = 100_000_000
# Fitted rows lie within 2**25. New rows are held within this, so their distances fit float32.
_FARTHEST = 1e30


class Coordinates(NamedTuple):
    """A table with one line per column, and how to measure between its rows."""

    lines: Doubles
    rules: Rules
    norm: str

    def order(self, n_jobs: int | None) -> Indices:
        """The order of the rows in a k-d tree, in which searches are fast."""
        return _core.similarity.arrange(self.lines, self.rules, n_jobs)[0].view(np.intp)

    def only(self, rows: Indices) -> "Coordinates":
        return self._replace(lines=self.lines.take(rows, axis=1))


class RowMetric(NamedTuple):
    """A metric that has learned the scale of a table."""

    encoder: Encoder | None
    measure: GowerSimilarity | AffineTransform
    norm: str = "manhattan"
    # As in `Pairs`.
    units: tuple[float, float] = 1.0, 1.0

    @classmethod
    def learn(
        cls, X: Any, metric: str, nominal: Any, feature_weights: Any, n_jobs: int | None
    ) -> tuple[Self, Floats]:
        """The metric, and X as numbers. "auto" is "euclidean" if that can measure X."""
        encoder, values = (
            Encoder.learn(X, nominal) if metric in ("auto", *GOWER) else (None, as_table(X))
        )
        require_at_most(len(values), _MOST_ROWS, "X", "rows", "Take a sample of the rows.")
        if values.shape[1] > _FEW_COLUMNS:
            check_pairs(len(values), "Reduce the columns to 8, or take a sample of the rows.")
        if encoder and (
            metric in GOWER
            or feature_weights is not None
            or encoder.nominal.any()
            or encoder.orders
            or encoder.times
            or np.isnan(values).any()
        ):
            return cls(encoder, learn_gower(encoder, values, feature_weights)), values
        # In float32, rounding would reorder distances that are nearly tied.
        rows = Rows.of(values.astype(np.float64, copy=False))
        pairs = Pairs.of(rows, rows, "euclidean" if encoder else metric, n_jobs)
        return cls(None, pairs.x.transform, pairs.distance, pairs.units), values

    def read(self, X: Any, n_jobs: int | None) -> Floats:
        """New rows as numbers, checked as `learn` checks them."""
        if self.encoder:
            return self.encoder.encode(X)
        rows = Rows.of(as_table(X))
        finite_ranges(rows, n_jobs)
        if isinstance(self.measure, AffineTransform) and self.measure.row_scaling:
            check_row_scaling(rows, self.measure.row_scaling)
        return rows.values

    def place(self, *tables: Floats) -> list[Coordinates]:
        """The tables, under rules that are right for all of them."""
        if isinstance(self.measure, GowerSimilarity):
            placed = [self.measure.place(table) for table in tables]
            rules = self.measure.rules(*placed)
            return [Coordinates(table.values.T, rules, self.norm) for table in placed]
        rules = Rules(*np.outer([1, np.inf, np.nan], np.ones(self.measure.dimensions)))
        rows = (Rows.of(table.astype(np.float64, copy=False)) for table in tables)
        lines = (np.ascontiguousarray(table.within(self.measure).embed().T) for table in rows)
        return [Coordinates(x.clip(-_FARTHEST, _FARTHEST, out=x), rules, self.norm) for x in lines]

    def own_distances(self, values: Floats) -> Doubles | None:
        """Each row's distance to itself, which its missing values cause; None if none can be."""
        if not isinstance(gower := self.measure, GowerSimilarity):
            return None
        return np.isnan(values[:, gower.columns]) @ (gower.weights * gower.mean_distance)

    def in_units(self, distances: Doubles) -> Doubles:
        if self.encoder:
            return np.minimum(distances, 1)
        with np.errstate(over="ignore"):
            return distances * self.units[0] * self.units[1]
