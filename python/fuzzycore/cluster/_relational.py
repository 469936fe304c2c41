"""Fuzzy clustering of a whole matrix of dissimilarities."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import relational
from .._utils.checks import check_not_negative
from .._utils.messages import InputError
from .._utils.progress import progress_bar
from .._utils.types import Doubles, Floats
from ._dissimilarity_base import DissimilarityClusterer, Task

# Their matrix takes 12.8 GB.
_MOST_ROWS = 40_000


@dataclass(eq=False, repr=False, kw_only=True)
class RelationalFuzzyCMeans(DissimilarityClusterer):
    """Fuzzy clustering from dissimilarities alone: FANNY (Kaufman and Rousseeuw, 1990), which is
    also NEFRC (Davé and Sen, 2002).

    Minimises J, the sum over clusters of Σ w[i] w[j] d[i, j] / (2 Σ w[j]), where w is the weight
    times membership**m. The dissimilarities need not be Euclidean. With squared Euclidean ones
    it is fuzzy c-means.

    Parameters
    ----------
    n_clusters : int, default=8
        At most 200.
    m : float or "auto", default="auto"
        The fuzzifier, above 1; R's ``memb.exp``. "auto" follows `estimate_fuzzifier`, and is at
        most 4/3 unless the metric is a squared distance.
    metric : str, default="euclidean"
        "precomputed" or "precomputed_distance" takes dissimilarities, square or condensed, and
        "precomputed_similarity" degrees in [0, 1]. "gower" or "similarity" takes categories and
        missing values. "rbf" gives kernel c-means, with gamma one over the total variance.
        Any name that scipy's `cdist` knows works too, such as "braycurtis". A named metric
        makes the whole matrix, so it takes at most 40,000 rows.
    feature_weights, nominal
        For "gower", as `weights` and `nominal` in `pairwise_similarity`.
    n_init : int or "auto", default="auto"
        How many starts are tried on a sample of the rows. "auto" is 4.
    max_iter : int, default=300
    tol : float, default=1e-4
        Stop when no membership changes by this much.
    random_state, n_jobs, verbose
        As in `FuzzyCMeans`.

    Attributes
    ----------
    memberships_ : array of shape (n_samples, n_clusters)
    labels_ : array of shape (n_samples,)
    objective_, n_iter_, converged_, m_
        As in `FuzzyCMeans`.

    Examples
    --------
    >>> D = [[0, 1, 9, 9], [1, 0, 9, 9], [9, 9, 0, 2], [9, 9, 2, 0]]
    >>> model = RelationalFuzzyCMeans(2, metric="precomputed", random_state=0).fit(D)
    >>> model.labels_.tolist()
    [0, 0, 1, 1]
    >>> model.predict([[8, 9, 1, 2]]).tolist()
    [1]
    """

    tol: float = 1e-4
    verbose: bool = False

    def _search(self, task: Task, count: int) -> tuple[Floats, float, dict[str, Any]]:
        settings, n_jobs = (
            (task.m, int(self.max_iter), check_not_negative(self.tol, "tol")),
            task.n_jobs,
        )
        precomputed, everyone = task.measure.metric == "precomputed", np.arange(len(task.values))
        if not precomputed and len(everyone) > _MOST_ROWS:
            problem = "{@RelationalFuzzyCMeans} takes at most {most:,} rows; {@X} has {value:,}."
            remedy, fields = "Use {@FuzzyCMedoids}.", {"value": len(everyone), "most": _MOST_ROWS}
            raise InputError("too_large", problem, remedy, argument="X", **fields)
        matrix = task.values if precomputed else task.among(everyone, everyone)

        def descend(square: Floats, weights: Floats, distances: Floats, progress: Any) -> Any:
            relational.to_memberships(start := np.array(distances, square.dtype), task.m)
            weights = weights.astype(square.dtype)
            return relational.descend(square, weights, start, settings, n_jobs, progress)

        rows, weights, square, medoids = self._starts(task, count)
        tried = (descend(square, weights, square[start], None) for start in medoids)
        shares, offsets, *_ = min(tried, key=lambda descent: descent[3])
        distances = _distances(shares.reshape(-1, len(rows)), np.array(offsets), matrix[rows])
        with progress_bar(bool(self.verbose), f"m={task.m:.3g}", self.max_iter) as progress:
            shares, offsets, distances, cost, passes, converged = descend(
                matrix, task.weights, distances, progress
            )
        fitted = {
            "_rows": None if precomputed else task.values.copy(),
            "_shares": shares.reshape(-1, len(matrix)),
            "_offsets": np.array(offsets),
            "n_iter_": passes,
            "converged_": converged or not self.tol,
        }
        return distances.reshape(-1, len(matrix)), cost, fitted

    def _distances(self, values: Floats) -> Floats:
        if self._rows is not None:
            values = self._measure.between(values, self._rows, self.n_jobs)
        return _distances(self._shares, self._offsets, values.T)

    def _reference_size(self) -> int:
        return self._shares.shape[1]


def _distances(shares: Floats, offsets: Doubles, dissimilarities: Floats) -> Floats:
    distances = shares @ dissimilarities
    return distances - offsets[:, None].astype(distances.dtype)
