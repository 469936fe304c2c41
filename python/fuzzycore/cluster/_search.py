"""From rows to centres: the starts, the descent, and the fuzzifier that gives real clusters."""

import math
from typing import NamedTuple

import numpy as np

from .. import _core
from .._estimator import progress_bar
from .._space import Doubles, Rows
from ._fuzzifier import automatic_fuzzifiers, count_merged

_AUTOMATIC_STARTS = 10


class Iteration(NamedTuple):
    n_clusters: int
    max_iter: int
    tol: float
    stop: str
    accelerate: bool
    n_jobs: int | None
    verbose: bool


class Descent(NamedTuple):
    centers: Doubles
    m: float
    passes: int
    converged: bool
    merged: int


class Search:
    """One fit's search. Centres are in the coordinates of the rows' space."""

    def __init__(self, rows: Rows, iteration: Iteration, seed: int) -> None:
        self.rows, self.iteration, self.seed = rows, iteration, seed
        self.mean, variance = _core.moments(rows, iteration.n_jobs)
        self.spread = math.sqrt(variance.sum())
        self.distinct = _core.distinct_rows(rows, iteration.n_clusters)

    def run(self, m: float | None, init: str | Doubles, n_init: int | None) -> Descent:
        """The best descent, at the first fuzzifier that does not collapse. None means automatic."""
        clusters, n_jobs = self.iteration.n_clusters, self.iteration.n_jobs
        ladder = [m] if m else automatic_fuzzifiers(self.rows, self.mean, self.seed, n_jobs)
        if len(self.distinct) < clusters:
            ladder = ladder[:1]
        sample, starts, count = self.rows, init, n_init or _AUTOMATIC_STARTS
        if isinstance(init, str):
            sample = self.rows.sample(max(8192, 64 * clusters), self.distinct, self.seed, n_jobs)
            if init == "k-means++":
                starts = _core.seed_centers(sample, clusters, count, self.seed, n_jobs)

        for m in ladder:
            centers = self._random_starts(sample, m, count) if isinstance(starts, str) else starts
            if n_init is None and sample is not self.rows:
                trial = self._descend(sample, centers, m)
                if trial.merged and m != ladder[-1]:
                    continue
                centers = trial.centers
            best = self._descend(self.rows, centers, m)
            if not best.merged:
                break
        return best

    def _descend(self, rows: Rows, starts: Doubles, m: float) -> Descent:
        iteration = self.iteration
        title = f"m={m:.3g}, {len(rows.values):,} rows"
        with progress_bar(iteration.verbose, title, iteration.max_iter) as progress:
            centers, radii, passes, converged = _core.descend(
                rows, starts, m, self.spread, iteration, progress
            )
        merged = count_merged(centers, radii, self.spread, iteration.n_jobs)
        return Descent(centers, m, passes, converged, merged)

    def _random_starts(self, sample: Rows, m: float, count: int) -> Doubles:
        """The centres that random memberships give."""
        generator = np.random.default_rng(self.seed)
        points = sample.embed(self.iteration.n_jobs)
        weights = np.ones(len(points)) if sample.weights is None else sample.weights
        points, weights = points[weights > 0], weights[weights > 0] / sample.weight_unit
        starts = []
        for _ in range(count):
            memberships = 1 - generator.random((self.iteration.n_clusters, len(points)))
            memberships /= memberships.sum(axis=0)
            pulls = weights * (memberships / memberships.max(axis=1, keepdims=True)) ** m
            starts.append(pulls @ points / pulls.sum(axis=1, keepdims=True))
        return np.concatenate(starts)
