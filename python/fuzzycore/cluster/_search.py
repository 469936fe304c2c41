"""From rows to clusters: the starts and the descent."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._data.rows import AffineTransform, Data, Rows
from .._data.statistics import ColumnStatistics, column_statistics, distinct_rows, sample
from .._distance.pairwise import Pairs
from .._utils.types import Doubles
from ..selection import Screening, fuzzifier_for, screen_outliers
from ._arguments import Plan, place_start
from ._engine import Iteration, Model, Outcome, Rule, descend, sample_size, seed_starts
from ._principal_start import principal_start
from ._starts import QuickFits, in_single_precision, random_starts, resolves, start_sample_size

_MOST_STARTS = 10
# A descent whose passes take this many operations takes less time than checking the arguments.
_NEGLIGIBLE_WORK = 400_000


class Descent(NamedTuple):
    model: Model
    rule: Rule
    passes: int
    converged: bool
    merged: int


class Search:
    """One fit's search, for round clusters. Lengths are in the coordinates of the rows."""

    def __init__(
        self, rows: Data, plan: Plan, earlier: "Search | None" = None, *, robust: bool = False
    ) -> None:
        """The sample and the outliers of an `earlier` search, in another metric, carry over.
        A `robust` search has an automatic noise class if there are outliers, whatever the plan."""
        clusters, n_jobs = plan.iteration.n_clusters, plan.iteration.n_jobs
        self.rows, self.plan, self.statistics = rows, plan, column_statistics(rows, n_jobs)
        self.spread = math.sqrt(self.statistics.variance.sum())
        epsilon = float(np.finfo(rows.dtype).eps)
        self.iteration = plan.iteration._replace(
            spread=self.spread, epsilon=epsilon, race=plan.n_init is None and plan.iteration.tol > 0
        )
        self.distinct = distinct_rows(rows, clusters)
        self.given = None if isinstance(plan.init, str) else place_start(plan.init, clusters, rows)
        # From given centres the result does not depend on random_state.
        self.seed = 0 if self.given else plan.seed
        self.count = plan.n_init or self.count_starts()
        self._earlier, self.robust = earlier, robust
        self._seeds: list[Model] = []

        sampled = not self.given or plan.noise == "auto"
        if sampled and self.sample.shape == rows.shape:
            self.rows = self.sample
        # A float32 copy halves the time of a pass, and is small beside many memberships.
        self.single = (
            self.iteration.race
            and not self.given
            and rows.dtype == np.float64
            and not rows.is_sparse
            and clusters >= max(16, rows.shape[1] / 2)
        )
        self.screening = self._screen() if robust or (sampled and plan.noise) else None
        if robust and not self.has_outliers:
            self.screening = None

    @property
    def has_outliers(self) -> bool:
        return self.screening is not None and self.screening.has_outliers

    @cached_property
    def sample(self) -> Rows:
        """Rows that stand in for all."""
        if self._earlier:
            return self._earlier.sample.within(self.rows.transform)
        size, n_jobs = sample_size(self.iteration.n_clusters), self.iteration.n_jobs
        return sample(self.rows, size, self.seed, n_jobs, self.distinct, self.statistics)

    @cached_property
    def start_rows(self) -> Rows:
        """The part of the sample that starts are tried on."""
        rows, size, iteration = self.sample, self.count_start_rows(), self.iteration
        if self.plan.n_init or rows.shape[0] < 2 * size:
            return rows
        distinct, known = (
            (self.distinct, self.statistics)
            if rows is self.rows
            else (distinct_rows(rows, iteration.n_clusters), None)
        )
        return sample(rows, size, self.seed + 1, iteration.n_jobs, distinct, known)

    @property
    def inliers(self) -> Rows:
        """The sample, with no weight on the outliers."""
        return self.screening.inliers if self.screening else self.sample

    @property
    def noise(self) -> float | None:
        """The distance of the noise class."""
        if isinstance(self.plan.noise, float):
            return self.plan.noise / self.rows.transform.unit
        return self.screening.distance if self.screening else None

    def _screen(self) -> Screening:
        earlier = self._earlier
        rows = earlier.inliers.within(self.rows.transform) if earlier else self.sample
        found = screen_outliers(rows, QuickFits(self.iteration, self.seed, self.given))
        return found._replace(has_outliers=True) if earlier and earlier.has_outliers else found

    def among_inliers(self) -> tuple[Data, ColumnStatistics]:
        """All rows or, if there are outliers, a sample of the others; and their statistics."""
        if self.has_outliers:
            return self.inliers, column_statistics(self.inliers, self.iteration.n_jobs)
        return self.rows, self.statistics

    def best(self) -> Descent:
        """The best descent at the given m, or at the one that `selection` chooses."""
        return self.at(self.plan.m or fuzzifier_for(self.inliers, self.iteration.n_clusters))

    def count_repeated_starts(self) -> int:
        """How many given centres repeat an earlier one. No m can separate those."""
        if not self.given:
            return 0
        centers = self.given.centers
        return len(centers) - len({row.tobytes() for row in centers})

    def at(self, m: float) -> Descent:
        """The best descent at `m`. Our own starts first come near it where passes are cheap: on
        few rows, and in single precision."""
        (rule, starts), passes = self.begin(m), 0
        for rows, tol in self.stages():
            cheap = self._cheapen(rows)
            iteration = self.iteration._replace(tol=tol, epsilon=float(np.finfo(cheap.dtype).eps))
            outcome = self.descend_best(cheap, rule, starts, iteration)
            if cheap is not rows and not resolves(outcome, iteration.epsilon):
                self.single, self._seeds = False, []
                return self.at(m)
            starts, passes = [outcome.model], outcome.passes * (rows is self.rows)
        iteration = self.iteration._replace(max_iter=max(1, self.iteration.max_iter - passes))
        descent = self.descend(self.rows, rule, starts, iteration)
        return descent._replace(passes=min(descent.passes + passes, self.iteration.max_iter))

    def stages(self) -> Iterator[tuple[Rows, float]]:
        """The rows of each descent before the last, and its tolerance."""
        if self.plan.n_init is None and not self.given:
            if self.start_rows is not self.rows:
                yield self.start_rows, 10 * self.iteration.tol
            if self.single and isinstance(self.rows, Rows):
                yield self.rows, self.iteration.tol

    def _cheapen(self, rows: Rows) -> Rows:
        return in_single_precision(rows, self.iteration.n_jobs) if self.single else rows

    def begin(self, m: float) -> tuple[Rule, list[Model]]:
        rule = Rule.plain(m, self.noise, self.rows.transform.spherical)
        rule = self.plan.make_rule(rule, self)
        return rule, [self.given] if self.given else self.starts(m)

    def count_start_rows(self) -> int:
        if self.rows.is_sparse:  # A row shows little of its cluster.
            return sample_size(self.iteration.n_clusters)
        return start_sample_size(self.rows.shape[0], self.iteration.n_clusters)

    def count_starts(self) -> int:
        """Beside the repaired start, as many as add little to the time of the fit: on a small
        table, or on a sample that is a small part of the rows. Few clusters need few."""
        (rows, columns), clusters = self.rows.shape, self.iteration.n_clusters
        spare = _NEGLIGIBLE_WORK / (clusters * (columns + 8)) + rows / 64
        return min(_MOST_STARTS, clusters, 1 + int(spare / min(rows, self.count_start_rows())))

    def starts(self, m: float) -> list[Model]:
        if self.plan.init == "random":
            return random_starts(self.inliers, self.plan, self.count, m)
        if not self._seeds:
            self._seeds = self.draw_seeds()
        return self._seeds

    def draw_seeds(self) -> list[Model]:
        farthest = None
        if screening := self.screening:
            if not isinstance(self.plan.noise, float):
                return [Model(screening.centers)]
            farthest = max(self.noise or 0, screening.distance)
        clusters, n_jobs = self.iteration.n_clusters, self.iteration.n_jobs
        repaired = self.plan.n_init or 1
        rows = self._cheapen(self.start_rows)
        alone = self.count == 1 and farthest is None
        if alone and (start := principal_start(rows, clusters, self.seed, n_jobs)):
            return [start]
        return seed_starts(rows, clusters, self.count, farthest, self.seed, n_jobs, repaired)

    def descend_best(
        self, rows: Data, rule: Rule, starts: list[Model], iteration: Iteration
    ) -> Outcome:
        return descend(rows, rule, starts, iteration)

    def descend(
        self, rows: Data, rule: Rule, starts: list[Model], iteration: Iteration | None = None
    ) -> Descent:
        iteration = iteration or self.iteration
        model, radii, _, passes, converged = self.descend_best(rows, rule, starts, iteration)
        # A collapse matters only to warnings, which tol=0 silences.
        merged = count_merged(model, radii, self.spread, iteration.n_jobs) if iteration.tol else 0
        return Descent(model, rule, passes, converged, merged)


def count_merged(model: Model, radii: Doubles, spread: float, n_jobs: int | None) -> int:
    """How many centres have all but merged with an earlier one.

    Near is measured against the spread of all rows, and against the radii of the two clusters
    as their memberships give them, so tight clusters beside a far one do not count. Nor do lines
    that cross at their centres.
    """
    centers = model.centers
    if model.axes is not None:
        spans = model.covariances().reshape(len(centers), -1) / (2 * radii[:, None])
        centers = np.hstack([centers, spans])
    points = Rows(centers, AffineTransform.identity(centers.shape[1]))
    gaps = Pairs(points, points, "euclidean", (1, 1), n_jobs).matrix()
    near = np.minimum(0.05 * spread, 0.1 * radii)
    merged = gaps <= np.minimum(near, near[:, None])
    return int(np.count_nonzero(merged.argmax(axis=1) < np.arange(len(centers))))
