"""From rows to centres: the starts, the descent, and the fuzzifier that gives real clusters."""

import math
from typing import NamedTuple

import numpy as np

from .. import _core
from .._estimator import progress_bar
from .._space import Doubles, Rows
from ._fuzzifier import count_merged, direction_spectrum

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
    # The share of the variance that is left within the clusters.
    unexplained: float
    noise: bool = False


class Search:
    """One fit's search. Centres are in the coordinates of the rows' space."""

    def __init__(
        self, rows: Rows, iteration: Iteration, init: str | Doubles, n_init: int | None, seed: int
    ) -> None:
        clusters, n_jobs = iteration.n_clusters, iteration.n_jobs
        self.rows, self.iteration, self.init = rows, iteration, init
        self.mean, self.variance = _core.moments(rows, n_jobs)
        self.spread = math.sqrt(self.variance.sum())
        self.distinct = _core.distinct_rows(rows, clusters)
        # From given centres the result does not depend on random_state.
        self.seed = seed if isinstance(init, str) else 0
        self.sample, self.starts, self.count = rows, init, n_init or _AUTOMATIC_STARTS
        if isinstance(init, str):
            self.sample = rows.sample(max(8192, 64 * clusters), self.distinct, seed, n_jobs)
            if init == "k-means++":
                self.starts = _core.seed_centers(self.sample, clusters, self.count, seed, n_jobs)
        self.rehearse = n_init is None and self.sample is not rows

    def automatic(self) -> Descent:
        """The best descent at an m that neither collapses real clusters nor invents any."""
        clusters = self.iteration.n_clusters
        if len(self.distinct) < clusters:
            return self.at(2.0)
        spectrum = direction_spectrum(
            self.rows, self.mean, self.variance, self.seed, self.iteration.n_jobs
        )
        *higher, floor = spectrum.fuzzifiers()
        for m in higher:
            best = self.at(m, abandon_collapse=True)
            if best.merged <= self.count_twins():
                return best
        # With few rows a cluster, noise holds centres apart even at the floor: climb again.
        best = self.at(floor)
        while spectrum.suggests_noise(clusters, best.unexplained):
            if best.merged == clusters - 1 or best.m == 2:
                return best._replace(noise=True)
            best = self.at(min(2.0, 2 * best.m - 1))
        return best

    def count_twins(self) -> int:
        """How many given centres repeat an earlier one. No m can part those."""
        init = self.init
        return 0 if isinstance(init, str) else len(init) - len({row.tobytes() for row in init})

    def at(self, m: float, abandon_collapse: bool = False) -> Descent:
        """The best descent at `m`."""
        starts = self._random_starts(m) if isinstance(self.starts, str) else self.starts
        if self.rehearse:
            rehearsal = self._descend(self.sample, starts, m)
            if rehearsal.merged and abandon_collapse:
                return rehearsal
            starts = rehearsal.centers
        return self._descend(self.rows, starts, m)

    def _descend(self, rows: Rows, starts: Doubles, m: float) -> Descent:
        iteration = self.iteration
        title = f"m={m:.3g}, {len(rows.values):,} rows"
        with progress_bar(iteration.verbose, title, iteration.max_iter) as progress:
            centers, radii, variance, passes, converged = _core.descend(
                rows, starts, m, self.spread, iteration, progress
            )
        merged = count_merged(centers, radii, self.spread, iteration.n_jobs)
        unexplained = variance / self.spread**2 if self.spread else 0.0
        return Descent(centers, m, passes, converged, merged, unexplained)

    def _random_starts(self, m: float) -> Doubles:
        """The centres that random memberships give."""
        sample, generator = self.sample, np.random.default_rng(self.seed)
        points = sample.embed(self.iteration.n_jobs)
        weights = sample.relative_weights()
        points, weights = points[weights > 0], weights[weights > 0]
        starts = []
        for _ in range(self.count):
            memberships = 1 - generator.random((self.iteration.n_clusters, len(points)))
            memberships /= memberships.sum(axis=0)
            pulls = weights * (memberships / memberships.max(axis=1, keepdims=True)) ** m
            starts.append(pulls @ points / pulls.sum(axis=1, keepdims=True))
        return np.concatenate(starts)
