"""Each row's silhouette in the hardened partition."""

from typing import NamedTuple, Self

import numpy as np

from .. import _core
from .._checks import allocate
from .._space import Doubles, Rows
from ._partition import Partition
from ._points import Points


class Silhouettes(NamedTuple):
    widths: Doubles
    partition: Partition

    @classmethod
    def of(cls, points: Points, partition: Partition, n_jobs: int | None) -> Self | None:
        """None if every row hardens to one class."""
        present, labels = np.unique(partition.memberships.argmax(axis=1), return_inverse=True)
        if len(present) < 2:
            return None
        weights, own = np.ascontiguousarray(partition.weights), (np.arange(len(labels)), labels)
        sums, totals = _class_sums(points, weights, labels.astype(np.uintp), len(present), n_jobs)
        # A row is not its own neighbour, but its other copies are.
        peers = totals[own] - np.minimum(weights, 1 / partition.weight_unit)
        with np.errstate(divide="ignore", invalid="ignore"):
            inside = np.where(peers > 0, sums[own] / peers, np.nan)
            sums /= totals
            sums[own] = np.nan
            outside = np.fmin.reduce(sums, axis=1)
            widths = (outside - inside) / np.maximum(inside, outside)
        # A row with nothing to compare, in its class or outside it, counts as 0.
        return cls(np.nan_to_num(widths), partition)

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
    points: Points, weights: Doubles, labels: np.ndarray, count: int, n_jobs: int | None
) -> tuple[Doubles, Doubles]:
    """For each row and class, the weighted sum of distances, and the weight that was summed."""
    rows, sums = Rows.of(points.with_holes()), allocate((len(labels), count), np.float64)
    rows = rows._replace(weights=weights)
    _core.validity.distance_sums(rows, rows, "euclidean", labels, count, sums, n_jobs)
    return sums, np.broadcast_to(np.bincount(labels.astype(np.intp), weights), sums.shape)
