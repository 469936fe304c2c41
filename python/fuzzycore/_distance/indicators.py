"""Mixed tables as points: standardised numbers, and one scaled indicator per category."""

from typing import NamedTuple, Self

import numpy as np

from .._data.mixed import Encoder
from .._data.scaling import Standardizer
from .._data.sparse import Missing, SparseTable
from .._utils.batches import CACHED, batches
from .._utils.indices import edges_of
from .._utils.types import Doubles, Flags, Floats

# Dividing an indicator by the root of its share puts a rare category very far from all others, and
# gives a column of k categories the variance of k - 1 numbers. No category counts as rarer than
# this, which bounds both.
_LEAST_SHARE = 0.1


class Indicators(NamedTuple):
    """The coordinates of factor analysis of mixed data (Pagès, 2004)."""

    nominal: Flags
    standardizer: Standardizer
    # Each column's first coordinate, and last the count of coordinates.
    bounds: list[int]
    # What each coordinate is multiplied by; 0 for a category that no row with weight has.
    factors: Doubles
    # Those of the columns that vary, and 0 for the others.
    feature_weights: Doubles

    @classmethod
    def learn(
        cls, encoder: Encoder, values: Floats, weights: Doubles | None, feature_weights: Doubles
    ) -> Self:
        """From the encoded table. A feature weight multiplies the column's squared distances."""
        standardizer = Standardizer.learn(values.astype(np.float64, copy=False), weights)
        factors = []
        counts = np.ones(len(values)) if weights is None else weights / weights.max()
        for column, labels in zip(values.T, encoder.categories, strict=True):
            if labels is None:
                factors.append(np.ones(1))
                continue
            seen = ~np.isnan(column)
            totals = np.bincount(column[seen].astype(np.intp), counts[seen], max(len(labels), 1))
            shares = totals / (totals.sum() or 1)
            factors.append((totals > 0) / np.sqrt(np.maximum(shares, _LEAST_SHARE)))
        bounds = edges_of([len(one) for one in factors])
        feature_weights = feature_weights * standardizer.varies
        return cls(encoder.nominal, standardizer, bounds, np.concatenate(factors), feature_weights)

    def table(self, values: Floats) -> SparseTable:
        """The coordinates of encoded rows. A category that was not seen is a missing value."""
        from scipy.sparse import csr_array

        starts, sizes = np.array(self.bounds[:-1]), np.diff(self.bounds)
        observed = ~np.isnan(values) & (~self.nominal | (values < sizes))
        entries, columns = np.empty(values.shape), np.empty(values.shape, np.int32)
        for rows in batches(len(values), values.shape[1], CACHED):
            columns[rows] = starts + np.where(observed[rows] & self.nominal, values[rows], 0)
            factors = self.factors[columns[rows]]
            observed[rows] &= factors > 0
            numbers = np.where(self.nominal, 1, self.standardizer.apply(values[rows]))
            entries[rows] = numbers * factors * np.sqrt(self.feature_weights)
        stored = observed & (self.feature_weights > 0)
        ends = np.concatenate([[0], np.count_nonzero(stored, axis=1).cumsum()])
        # One after the other, so that only one is held twice.
        entries = entries[stored]
        matrix = csr_array((entries, columns[stored], ends), (len(values), self.bounds[-1]))
        if observed.all():
            return SparseTable(matrix, self.bounds)
        present, total = observed @ self.feature_weights, self.feature_weights.sum()
        stretch = np.divide(total, present, out=np.ones(len(values)), where=present > 0)
        return SparseTable(matrix, self.bounds, Missing(np.ascontiguousarray(observed), stretch))
