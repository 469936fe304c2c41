"""Each row's silhouette in the hardened partition."""

from typing import NamedTuple, Self

import numpy as np

from .. import _core
from .._data.partition import Partition
from .._data.rows import Rows
from .._data.sparse import SparseTable
from .._utils.batches import batches
from .._utils.checks import allocate
from .._utils.indices import edges_of
from .._utils.types import Doubles, Integers

# Up to this many columns the roots take longer than the differences.
_NARROW = 6


class Silhouettes(NamedTuple):
    # Each row's mean distance to its own class, and to the nearest other.
    inside: Doubles
    outside: Doubles
    partition: Partition

    @classmethod
    def of(cls, points: Rows, partition: Partition, n_jobs: int | None) -> Self | None:
        """None if every row hardens to one class."""
        labels = partition.memberships.argmax(axis=1)
        sizes, order = np.bincount(labels), labels.argsort(kind="stable")
        sizes, weights = sizes[sizes > 0], partition.weights[order]
        if len(sizes) < 2:
            return None
        sums, totals = _class_sums(points.only(order), weights, sizes, n_jobs)
        own = np.repeat(np.arange(len(sizes)), sizes), np.arange(len(order))
        # A row is not its own neighbour, but its other copies are.
        peers = totals[own] - np.minimum(weights, 1 / partition.weight_unit)
        inside, outside = np.empty((2, len(order)))
        with np.errstate(divide="ignore", invalid="ignore"):
            inside[order] = np.where(peers > 0, sums[own] / peers, np.nan)
            sums /= totals
        sums[own] = np.nan
        outside[order] = np.fmin.reduce(sums)
        return cls(inside, outside, partition)

    @property
    def widths(self) -> Doubles:
        """A row with nothing to compare, in its class or outside it, has 0."""
        with np.errstate(invalid="ignore"):
            return np.nan_to_num(
                (self.outside - self.inside) / np.maximum(self.inside, self.outside)
            )

    def mean(self, alpha: float = 0.0) -> float:
        """With each row weighted by the lead of its greatest membership, to the power `alpha`."""
        weights = self.partition.weights
        if alpha:
            top = np.partition(self.partition.memberships, -2, axis=1)[:, -2:].astype(np.float64)
            leads = top[:, 1] - top[:, 0]
            if not leads.any():
                return 0.0
            weights = weights * (leads / leads.max()) ** alpha
        return float(np.average(self.widths, weights=weights))


def _class_sums(
    points: Rows, weights: Doubles, sizes: Integers, n_jobs: int | None
) -> tuple[Doubles, Doubles]:
    """For each class and row, the weighted sum of distances, and the weight that was summed."""
    values, bounds = points.embed(), edges_of(sizes)
    shape, columns = (len(sizes), points.shape[0]), values.shape[1]

    def sums(measure: str) -> Doubles:
        out = allocate(shape, np.float64)
        _core.validity.class_sums(values, weights, bounds, measure, out, n_jobs)
        return out

    totals = np.broadcast_to(np.add.reduceat(weights, bounds[:-1])[:, None], shape)
    if points.is_sparse:
        return _sparse_class_sums(points.sparse_coordinates, weights, bounds), totals
    if (observed := points.observed()) is None:
        return sums("direct" if columns <= _NARROW else "expanded"), totals
    all_comparable = 2 * observed.sum(axis=1).min() > columns
    return sums("partial"), totals if all_comparable else sums("comparable")


def _sparse_class_sums(table: SparseTable, weights: Doubles, bounds: list[int]) -> Doubles:
    sums, columns = allocate((len(bounds) - 1, len(table)), np.float64), table.matrix.T.tocsr()
    for rows in batches(len(table), len(table)):
        squares = (-2 * table.matrix[rows] @ columns).toarray()
        sizes = table.squares[rows, None] + table.squares
        squares += sizes
        # The root would magnify the rounding between equal rows.
        squares[squares < 1e-14 * sizes] = 0
        sums[:, rows] = np.add.reduceat(np.sqrt(squares) * weights, bounds[:-1], axis=1).T
    return sums
