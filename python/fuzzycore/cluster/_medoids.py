"""Fuzzy clustering around representative rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import relational
from .._utils.types import Doubles, Floats, Integers
from ._dissimilarity_base import DissimilarityClusterer, Task, memberships_of

# A medoid may move to any of this many rows near it, within this many dissimilarities at once.
_NEIGHBOURS, _ROOM = 64, 2**24
# Enough to tell neighbouring candidates apart.
_JUDGING_ROWS = 16_384


@dataclass(eq=False, repr=False, kw_only=True)
class FuzzyCMedoids(DissimilarityClusterer):
    """Fuzzy c-medoids (Krishnapuram and others, 2001): each cluster is one of the rows.

    Minimises J, the sum over rows and clusters of weight × membership**m × the dissimilarity from
    the medoid. It tries every swap of a medoid within a sample of 512 rows or more, and then
    moves each medoid among its neighbours in all rows. Time and memory are linear in the rows.

    The parameters are those of `RelationalFuzzyCMeans`, but for `tol` and `verbose`.

    Attributes
    ----------
    medoid_indices_ : array of shape (n_clusters,)
        The rows of X that are the medoids.
    memberships_ : array of shape (n_samples, n_clusters)
    labels_ : array of shape (n_samples,)
    objective_, n_iter_, converged_, m_
        As in `FuzzyCMeans`.

    Examples
    --------
    >>> X = [[0], [1], [3], [10], [12], [13]]
    >>> FuzzyCMedoids(2, random_state=0).fit(X).medoid_indices_.tolist()
    [1, 4]
    """

    def _search(self, task: Task, count: int) -> tuple[Floats, float, dict[str, Any]]:
        starts, everyone = self._starts(task, count), np.arange(len(task.values))
        medoids, passes = starts.rows[starts.medoids[0]], 1
        converged = len(starts.rows) == np.count_nonzero(task.weights)
        rows, weights = task.sample(_JUDGING_ROWS)
        while not converged and passes < self.max_iter:
            before, medoids, passes = medoids, _move(task, medoids, rows, weights), passes + 1
            converged = np.array_equal(before, medoids)
        medoids = np.sort(medoids)
        distances = task.among(medoids, everyone)
        costs = memberships_of(distances, task.m).astype(np.float64) ** task.m * distances.T
        fitted = {
            "medoid_indices_": medoids,
            "_rows": None if task.measure.metric == "precomputed" else task.values[medoids],
            "n_iter_": passes,
            "converged_": converged,
        }
        return distances, float(task.weights @ costs.sum(axis=1)), fitted

    def _distances(self, values: Floats) -> Floats:
        if self._rows is None:
            return values[:, self.medoid_indices_].T
        return self._measure.between(values, self._rows, self.n_jobs).T


def _move(task: Task, medoids: Integers, rows: Integers, weights: Doubles) -> Integers:
    """Each medoid swapped for the best of its neighbours among `rows`."""
    count = int(np.clip(_ROOM // (len(medoids) * len(rows)), 4, _NEIGHBOURS))
    nearest = np.argpartition(task.among(medoids, rows), count)[:, :count]
    candidates = np.column_stack([medoids, rows[np.sort(nearest)]]).ravel()
    lines = task.among(candidates, rows)
    # Float32 tells neighbours apart, in a third of the time.
    unit, single = float(lines[:: count + 1].max()) or 1.0, np.empty(lines.shape, np.float32)
    np.divide(lines, unit, out=single, casting="same_kind")
    shares = (weights / weights.sum()).astype(np.float32)
    found = relational.move_medoids(single, shares, len(medoids), task.m, task.n_jobs)
    moved = candidates[found]
    return moved if len(set(moved)) == len(moved) else medoids
