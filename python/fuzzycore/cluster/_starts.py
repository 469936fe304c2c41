"""Where a descent starts."""

import numpy as np

from .._data.rows import Rows
from .._data.statistics import distinct_rows, sample
from .._distance.principal import principal_scores
from ._engine import CRISP, Model, assign, descend, seed_starts
from ._problem import Problem

_MOST_STARTS = 10
# A descent whose passes take this many operations takes less time than checking the arguments.
_NEGLIGIBLE_WORK = 400_000


def start_rows(problem: Problem) -> Rows:
    """The part of the sample that starts are tried on. At most an eighth of the rows, as the search
    for a start makes some twenty passes over them; but enough for every cluster."""
    rows, count, clusters = problem.sample, problem.rows.shape[0], problem.n_clusters
    ample = min(count // 8, 8192, max(256 * clusters, count // 64))
    size = max(ample, min(1024, 128 * clusters), 48 * clusters)
    # A sparse row shows little of its cluster.
    if problem.plan.n_init or rows.is_sparse or rows.shape[0] < 2 * size:
        return rows
    return sample(rows, size, problem.seed + 1, problem.n_jobs, distinct_rows(rows, clusters))


def draw_starts(problem: Problem, rows: Rows) -> list[Model]:
    """The starts that `init` and `n_init` ask for, found on `rows`."""
    plan, clusters, farthest = problem.plan, problem.n_clusters, None
    # Beside the repaired start, as many as add little to the time of the fit: on a small table,
    # or on a sample that is a small part of the rows. Few clusters need few.
    spare = _NEGLIGIBLE_WORK / (clusters * (rows.shape[1] + 8)) + problem.rows.shape[0] / 64
    count = plan.n_init or min(_MOST_STARTS, clusters, 1 + int(spare / rows.shape[0]))
    if plan.init == "random":
        return random_starts(problem, count)
    if screening := problem.screening:
        if not isinstance(plan.noise, float):
            return [Model(screening.centers)]
        farthest = max(problem.noise or 0, screening.distance)
    elif count == 1 and (start := _principal_start(problem, rows)):
        return [start]
    repaired = plan.n_init or 1
    return seed_starts(rows, clusters, count, farthest, problem.seed, problem.n_jobs, repaired)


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


def _principal_start(problem: Problem, rows: Rows) -> Model | None:
    """The start of a wide table, found on its first principal axes. The centres span no more axes
    than there are clusters, so the other axes only add noise and time."""
    clusters, weights = problem.n_clusters, rows.relative_weights()
    # The search for two or three clusters is shorter than that for the axes.
    wide = clusters > 3 and rows.transform.dimensions >= 8 * (clusters + 12)
    if not (wide and weights.all()) or rows.is_sparse or rows.transform.partial:
        return None
    values, roots = rows.embed(problem.n_jobs), np.sqrt(weights)[:, None]
    mean = weights @ values / weights.sum()
    values -= mean
    scores = principal_scores(np.multiply(values, roots, dtype=np.float32), clusters)
    lengths = np.linalg.norm(scores, axis=0)
    if len(lengths) < clusters or not lengths[-1] > 3e-3 * lengths[0]:
        return None  # Beside a far outlier, the other axes are lost to rounding.
    points = Rows.of((scores / roots).astype(np.float32), rows.weights)
    labels = assign(points, CRISP, crisp_fit(problem, points), "labels", problem.n_jobs)
    members = weights * (labels == np.arange(clusters)[:, None])
    sizes = members.sum(axis=1, keepdims=True)
    return Model(mean + members @ values / sizes) if sizes.all() else None
