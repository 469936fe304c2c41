"""The search for clusters that have a covariance, which c-means' starts alone would trap."""

from collections.abc import Callable
from copy import copy
from typing import Any, Self

import numpy as np

from .._data.rows import AffineTransform, Data, Rows
from .._data.statistics import distinct_rows
from .._distance.centroids import rescaled_rows
from .._distance.likelihood import likelihood_gain
from .._utils.types import Doubles, Integers
from ..selection import outlier_threshold
from ._arguments import Plan
from ._engine import (
    Iteration,
    Model,
    Outcome,
    Rule,
    Shape,
    descend,
    label,
    rough_centers,
    sample_size,
    seed_starts,
)
from ._search import Descent, Search
from ._starts import distances

# Local starts cut the rows into this many cells a cluster, and take one cell for each.
_CELLS = 4
_LOCAL_WORK = 8 * 16**2
# The variance of the blur, in squared steps between a column's values. Rounding has 1/12, but
# with that much, two exactly parallel lines would lose to a cut across them.
_BLUR = 1 / 32
_FLAT = 0.35


class CovarianceSearch(Search):
    """`guides` are transforms whose c-means fits serve as the first starts."""

    def __init__(
        self,
        rows: Data,
        plan: Plan,
        earlier: Search | None,
        kind: Callable[[float, float], Shape],
        guides: list[AffineTransform],
    ) -> None:
        super().__init__(rows, plan, earlier)
        self.single = False  # Covariances need the digits.
        self.guides, self.size = guides, len(self.statistics.mean)
        # Sums of products are good to about the rounding times the greatest variance.
        condition = 1e6 if rows.dtype == np.float32 else 1e10
        variance = self.among_inliers()[1].variance.sum() or 1.0
        self.shape = kind(condition, float(variance) / condition**2)
        # A start can rest for many passes while its axes turn, so race only where passes are dear.
        self.iteration = self.iteration._replace(race=self.iteration.race and self.count < 6)
        if not self.shape.variety:
            least_prior = 2 * (self.size + 1) / self.statistics.rows
            self.iteration = self.iteration._replace(least_prior=least_prior)

    def count_start_rows(self) -> int:
        """All of the sample, as a covariance needs many rows."""
        return sample_size(self.iteration.n_clusters)

    def count_starts(self) -> int:
        """Beside the two guided starts, eight local ones. A pass costs the square of the columns,
        and in many columns a cell has too few rows to show a direction, so they get fewer."""
        return 2 + min(8, _LOCAL_WORK // self.rows.shape[1] ** 2)

    def with_shape(self, **fields: Any) -> Self:
        """The same search, starts included, for clusters of another shape."""
        other = copy(self)
        other.shape = self.shape._replace(**fields)
        return other

    def begin(self, m: float) -> tuple[Rule, list[Model]]:
        rule, starts = super().begin(m)
        rule = rule._replace(distance=self.shape)
        if self.plan.noise == "auto" or self.has_outliers:
            # With the outliers in sight, the best start would be a needle aimed at some of them.
            model = self.descend(self.inliers, rule._replace(noise=None), starts).model
            starts = starts if self.given else [model]
            if self.plan.noise == "auto":
                found = distances(self.inliers, rule, model, self.iteration.n_jobs)
                rule = rule._replace(noise=outlier_threshold(self.inliers, model.centers, found))
        return rule, starts

    def descend_best(
        self, rows: Data, rule: Rule, starts: list[Model], iteration: Iteration
    ) -> Outcome:
        """A cluster that flattens onto one value of a rounded or 0/1 column lowers J without end.
        If the best does that, judge every start as though those values were a little blurred."""
        best = descend(rows, rule, starts, iteration)
        if len(starts) == 1 or self.shape.variety:
            return best
        blur = _blur(self.sample)
        if (_log_volumes(best.model, blur) - _log_volumes(best.model, 0)).max() < _FLAT:
            return best

        def cost(descent: Outcome) -> tuple[bool, float]:
            priors = np.maximum(descent.model.unpack()[0], 1e-300)
            costs = _log_volumes(descent.model, blur) - np.log(priors)
            return priors.min() < self.iteration.least_prior, round(float(priors @ costs), 6)

        return min((descend(rows, rule, [start], iteration) for start in starts), key=cost)

    def likelihood(self, descent: Descent) -> float:
        """The `likelihood_gain` of the clusters, on the sample."""
        rows, weights = self.inliers, self.inliers.relative_weights()
        labels = label(rows, descent.rule._replace(noise=None), descent.model, 1)
        counts = weights * weights.sum() / (weights @ weights)
        return likelihood_gain(
            rescaled_rows(rows.embed()), labels, counts, self.iteration.n_clusters
        )

    def draw_seeds(self) -> list[Model]:
        guided = [self._guided_start(transform) for transform in self.guides[: self.count]]
        local = self._local_starts(self.count - len(guided))
        return guided + local + self._round_starts(self.count - len(guided + local))

    def _guided_start(self, transform: AffineTransform) -> Model:
        rows = self.inliers.within(transform)
        iteration = self.iteration._replace(spread=np.inf, least_prior=0.0)
        rough = rough_centers(rows, iteration, None, self.seed)
        points = transform.restore(rough.centers, rows.dtype)
        centers = self.rows.transform.place(points, rows.dtype).embed()
        if self.shape.variety:
            return Model(centers)
        labels = label(rows, Rule.plain(1.05), rough, iteration.n_jobs)
        return _with_pooled_covariance(self.inliers, centers, labels)

    def _round_starts(self, count: int) -> list[Model]:
        clusters, n_jobs = self.iteration.n_clusters, self.iteration.n_jobs
        return seed_starts(self.inliers, clusters, count, None, self.seed, n_jobs) if count else []

    def _local_starts(self, count: int) -> list[Model]:
        """Small cells lie along the clusters, even where those are long and close."""
        clusters = self.iteration.n_clusters
        enough = len(distinct_rows(self.inliers, _CELLS * clusters * (2 * self.size + 2)))
        cells = enough // (2 * self.size + 2)
        if not count or cells < 2 * clusters:
            return []
        model = _cut_cells(self.inliers, self, cells)
        generator = np.random.default_rng(self.seed)
        return [_spread_cells(model, clusters, generator) for _ in range(count)]


def _with_pooled_covariance(rows: Rows, centers: Doubles, labels: Integers) -> Model:
    """The covariance within clusters. That of all rows would shrink the gaps between them to
    one column's noise, so that many columns would wash the partition out in the first pass."""
    weights = rows.relative_weights() / rows.total_weight()
    gaps = (rows.embed() - centers[labels])[weights > 0] * np.sqrt(weights[weights > 0, None])
    variances, directions = np.linalg.eigh(gaps.T @ gaps)
    if not variances[-1] > 0:
        return Model(centers)
    variances = np.maximum(variances, 1e-6 * variances[-1])
    axes = np.r_[1 / len(centers), variances[::-1], directions.T[::-1].ravel()]
    return Model(centers, np.tile(axes, (len(centers), 1)))


def _blur(rows: Rows) -> Doubles:
    """The blur's covariance, in the rows' coordinates."""
    transform, gaps = (
        rows.transform,
        np.diff(np.sort(rows.values.astype(np.float64) / 2, axis=0), axis=0),
    )
    steps = 2 * np.min(gaps, axis=0, where=gaps > 0, initial=np.inf) * transform.scale
    steps[np.isinf(steps) | bool(transform.row_scaling)] = 0
    spans = np.diag(steps) if transform.matrix is None else transform.matrix * steps
    return _BLUR * spans @ spans.T


def _log_volumes(model: Model, blur: Doubles | float) -> Doubles:
    return np.linalg.slogdet(model.covariances() + blur)[1] / 2


def _cut_cells(rows: Rows, search: CovarianceSearch, cells: int) -> Model:
    """Nearly k-means, and each cell's covariance."""
    iteration = search.iteration._replace(n_clusters=cells, least_prior=0.0, verbose=False)
    [centers] = seed_starts(rows, cells, 1, None, search.seed, iteration.n_jobs, repaired=0)
    shape = search.shape._replace(condition=1e4, volumes=None, variety=(0, 0.0))
    rule = Rule.plain(1.05)._replace(distance=shape)
    return descend(rows, rule, [centers], iteration._replace(max_iter=1)).model


def _spread_cells(cells: Model, count: int, generator: np.random.Generator) -> Model:
    """As k-means++ does, by each chosen cell's own norm: one in line with it is seldom taken."""
    priors, variances, directions = cells.unpack()
    chosen: list[int] = []
    costs: Doubles = np.full(len(priors), np.inf)
    for _ in range(count):
        chances = np.maximum(priors * costs if chosen else priors, np.finfo(float).tiny)
        chances[chosen] = 0
        chosen.append(cell := generator.choice(len(priors), p=chances / chances.sum()))
        gaps = (cells.centers - cells.centers[cell]) @ directions[cell].T
        volume = np.exp(np.log(variances[cell]).mean())
        costs = np.minimum(costs, np.square(gaps) @ (volume / variances[cell]))
    return cells.pick(np.array(chosen))
