"""Where a descent starts."""

import numpy as np

from .._data.rows import Rows
from .._data.sampling import sample
from .._data.statistics import column_statistics, distinct_rows
from ._engine import CRISP, Model, assign, descend, seed_starts
from ._problem import Problem
from ._reduced import Reduced, on_principal_axes

_MOST_STARTS = 10
# The operations that one pass of all starts together may take: about a millisecond's worth.
_START_WORK = 8_000_000


def start_rows(problem: Problem) -> Rows:
    """The part of the sample that starts are tried on: an eighth of the rows, as the search for a
    start makes a dozen passes over them, but enough for every cluster."""
    rows, clusters = problem.sample, problem.n_clusters
    size = max(problem.rows.shape[0] // 8, min(1024, 128 * clusters), 32 * clusters)
    # A sparse row shows little of its cluster.
    if problem.plan.n_init or rows.is_sparse or rows.shape[0] < 2 * size:
        return rows
    distinct, known = problem.distinct, problem.statistics
    if rows is not problem.rows:
        distinct, known = distinct_rows(rows, clusters), column_statistics(rows, problem.n_jobs)
    return sample(rows, size, problem.seed + 1, problem.n_jobs, distinct, known)


def draw_starts(problem: Problem, rows: Rows) -> list[Model]:
    """The starts that `init` and `n_init` ask for, found on `rows`."""
    plan, clusters, farthest = problem.plan, problem.n_clusters, None
    affordable = 1 + _START_WORK // (rows.shape[0] * clusters * (rows.shape[1] + 8))
    # With few rows per cluster, the best of many starts is one that fits chance.
    count = plan.n_init or min(_MOST_STARTS, affordable, 1 + rows.shape[0] // (20 * clusters))
    if plan.init == "random":
        return random_starts(problem, count)
    if screening := problem.screening:
        if not isinstance(plan.noise, float):
            return [Model(screening.centers)]
        farthest = max(problem.noise or 0, screening.distance)
    options = clusters, count, farthest, problem.seed, problem.n_jobs, plan.n_init or 1
    if farthest or not (reduced := _for_starts(problem, rows)):
        return seed_starts(rows, *options)
    starts = seed_starts(reduced.rows, *options)
    labels = (assign(reduced.rows, CRISP, start, "labels", problem.n_jobs) for start in starts)
    return [reduced.restore(one[:, None] == np.arange(clusters)) for one in labels]


def crisp_fit(problem: Problem, rows: Rows, noise: float | None = None) -> Model:
    """Quick and nearly hard clusters."""
    if not problem.given:
        return seed_starts(rows, problem.n_clusters, 1, noise, problem.seed, problem.n_jobs)[0]
    brief = problem.iteration._replace(max_iter=15, tol=1e-2, stop="centers", verbose=False)
    return descend(rows, CRISP._replace(noise=noise), [problem.given], brief).model


def random_starts(problem: Problem, count: int) -> list[Model]:
    """The centres that random memberships give."""
    generator, weights = np.random.default_rng(problem.seed), problem.inliers.relative_weights()
    rows, weights = problem.inliers.only(weights > 0), weights[weights > 0]
    points, observed = rows.embed(problem.n_jobs, missing=0), rows.observed()
    starts = []
    for _ in range(count):
        memberships = 1 - generator.random((problem.n_clusters, len(weights)))
        memberships /= memberships.sum(axis=0)
        shares = weights * (memberships / memberships.max(axis=1, keepdims=True)) ** problem.m
        masses = shares.sum(axis=1, keepdims=True) if observed is None else shares @ observed
        means = shares @ points / np.maximum(masses, np.finfo(float).tiny)
        starts.append(Model(np.ascontiguousarray(means)))
    return starts


def _for_starts(problem: Problem, rows: Rows) -> Reduced | None:
    """Wide rows along their first principal axes. The centres span fewer axes than there are
    clusters, so the other axes only add noise and time."""
    axes = problem.n_clusters + 4
    if rows.transform.dimensions < max(64, 1.5 * axes) or rows.is_sparse or rows.transform.partial:
        return None
    return on_principal_axes(rows, problem.statistics.mean, axes, problem.n_jobs)
