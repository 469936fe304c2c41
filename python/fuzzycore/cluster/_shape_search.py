"""The search for clusters that have a covariance, which c-means' starts alone would trap."""

from collections.abc import Callable

import numpy as np

from .._space import Data, Doubles, Rows, Space
from .._summary import distinct_rows
from ._arguments import Plan
from ._engine import Model, Rule, Shape, descend, rough_centers, seed_starts
from ._noise import fence_clusters
from ._search import Search

# Local starts cut the rows into this many cells a cluster, and take one cell for each.
_CELLS = 4


class ShapeSearch(Search):
    """`guides` are spaces whose c-means fits serve as the first starts."""

    def __init__(
        self,
        rows: Data,
        plan: Plan,
        earlier: Search | None,
        kind: Callable[[float, float], Shape],
        guides: list[Space],
    ) -> None:
        super().__init__(rows, plan, earlier)
        self.guides, self.size = guides, len(self.survey.mean)
        # Sums of products are good to about the rounding times the greatest variance.
        condition = 1e6 if rows.dtype == np.float32 else 1e10
        self.shape = kind(condition, ((self.spread or 1.0) / condition) ** 2)
        if not self.shape.variety:
            least_prior = 2 * (self.size + 1) / self.survey.rows
            self.iteration = self.iteration._replace(least_prior=least_prior)

    def begin(self, m: float) -> tuple[Rule, list[Model]]:
        rule, starts = super().begin(m)
        rule = rule._replace(shape=self.shape)
        if self.plan.noise == "auto" or self.has_outliers:
            # With the outliers in sight, the best start would be a needle aimed at some of them.
            model = self.descend(self.inliers, rule._replace(noise=None), starts).model
            starts = starts if self.given else [model]
            if self.plan.noise == "auto":
                fence = fence_clusters(self.sample, rule, model, self.iteration.n_jobs)
                rule = rule._replace(noise=fence.distance)
        return rule, starts

    def starts(self, m: float) -> list[Model]:
        if self.plan.init == "k-means++" and not self._seeds:
            guided = [self._guided_start(space) for space in self.guides[: self.count]]
            local = self._local_starts(self.count - len(guided))
            self._seeds = guided + local + self._round_starts(self.count - len(guided + local))
        return super().starts(m)

    def _guided_start(self, space: Space) -> Model:
        rows = self.inliers.within(space)
        iteration = self.iteration._replace(spread=np.inf, least_prior=0.0)
        centers = space.restore(rough_centers(rows, iteration, None, self.seed).centers)
        return Model(self.rows.space.place(centers, self.rows.dtype).embed())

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


def _cut_cells(rows: Rows, search: ShapeSearch, cells: int) -> Model:
    """Nearly k-means, and each cell's covariance."""
    iteration = search.iteration._replace(n_clusters=cells, least_prior=0.0, verbose=False)
    centers = rough_centers(rows, iteration, None, search.seed)
    shape = search.shape._replace(condition=1e4, volumes=None, variety=(0, 0.0))
    return descend(rows, Rule(1.05, None, shape), [centers], iteration._replace(max_iter=1)).model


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
