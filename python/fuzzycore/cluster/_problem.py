"""The rows of one fit, and what is known of them before the search for clusters."""

import math
from functools import cached_property

import numpy as np

from .._data.rows import Data, Rows
from .._data.sampling import sample
from .._data.statistics import column_statistics, distinct_rows
from ..selection import Screening, fuzzifier_for
from ._arguments import Plan, place_start
from ._engine import Rule, sample_size
from ._reduced import Reduced, in_span


class Problem:
    """Lengths are in the coordinates of the rows."""

    # Set by `pose`, for a fit with a noise class.
    screening: Screening | None = None

    def __init__(self, rows: Data, plan: Plan, earlier: "Problem | None" = None) -> None:
        """`earlier` is the same problem in other coordinates."""
        self.rows, self.plan, self.earlier = rows, plan, earlier
        self.n_clusters, self.n_jobs = plan.iteration.n_clusters, plan.iteration.n_jobs
        self.statistics = column_statistics(rows, self.n_jobs)
        self.iteration = plan.iteration._replace(
            spread=math.sqrt(self.statistics.variance.sum()),
            epsilon=float(np.finfo(rows.dtype).eps),
        )
        self.distinct = distinct_rows(rows, self.n_clusters)
        init = plan.init
        self.given = None if isinstance(init, str) else place_start(init, self.n_clusters, rows)
        # From given centres the result does not depend on random_state.
        self.seed = 0 if self.given else plan.seed
        if not self.given and self.sample.shape == rows.shape:
            self.rows = self.sample

    @cached_property
    def sample(self) -> Rows:
        """Rows that stand in for all."""
        size = sample_size(self.n_clusters)
        return sample(self.rows, size, self.seed, self.n_jobs, self.distinct, self.statistics)

    @property
    def inliers(self) -> Rows:
        """The sample, with no weight on the outliers."""
        return self.screening.inliers if self.screening else self.sample

    @property
    def has_outliers(self) -> bool:
        return self.screening is not None and self.screening.has_outliers

    @cached_property
    def span(self) -> Reduced | None:
        """Few rows of many columns, in the space that they span. Finding it takes the square of the
        rows, which many clusters or very many columns repay."""
        rows, count, size = self.rows, self.rows.shape[0], self.rows.transform.dimensions
        few = count < min(size, 512, max(16 * self.n_clusters, size / 12))
        if not (few and self.is_automatic and isinstance(rows, Rows)) or self.screening:
            return None
        if rows.is_sparse or rows.transform.partial or rows.transform.spherical:
            return None
        return in_span(rows, self.statistics.mean, self.n_jobs)

    @cached_property
    def m(self) -> float:
        if self.plan.m:
            return self.plan.m
        if self.span:
            columns = int(np.count_nonzero(self.statistics.variance))
            return fuzzifier_for(self.span.rows, self.n_clusters, self.n_jobs, columns)
        return fuzzifier_for(self.inliers, self.n_clusters, self.n_jobs)

    @property
    def is_automatic(self) -> bool:
        """Whether the way to the clusters is ours to choose."""
        return self.plan.n_init is None and self.iteration.tol > 0 and not self.given

    @property
    def noise(self) -> float | None:
        """The distance of the noise class."""
        if isinstance(self.plan.noise, float):
            return self.plan.noise / self.rows.transform.unit
        return self.screening.distance if self.screening else None

    @property
    def rule(self) -> Rule:
        """That of plain fuzzy c-means, in which a variant replaces a part."""
        return Rule.plain(self.m, self.noise, self.rows.transform.spherical)
