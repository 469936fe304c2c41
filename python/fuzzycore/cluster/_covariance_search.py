"""The search for clusters that have a covariance, which c-means' starts alone would trap."""

from functools import partial

import numpy as np

from .._data.rows import AffineTransform, Data, Rows
from .._data.statistics import distinct_rows
from .._distance.centroids import rescaled_rows
from .._distance.likelihood import likelihood_gain
from .._utils.types import Doubles, Integers
from ._engine import CRISP, Descent, Iteration, Model, Rule, Shape, assign, descend, seed_starts
from ._problem import Problem
from ._screening import start_among_inliers, whitening
from ._search import descend_all
from ._starts import crisp_fit, random_starts

# Local starts cut the rows into this many cells per cluster, and take one cell for each.
_CELLS = 4
_LOCAL_WORK = 8 * 16**2
# The variance of the blur, in squared steps between a column's values. Rounding has 1/12, but
# with that much, two exactly parallel lines would lose to a cut across them.
_BLUR = 1 / 32
_FLAT = 0.35


def covariance_starts(problem: Problem, shape: Shape) -> list[Model]:
    """The crisp clusters in the metric and in unit covariance, and eight local starts. A pass costs
    the square of the columns, and in many columns a cell shows no direction, so they get fewer."""
    if problem.given:
        return [problem.given]
    count = problem.plan.n_init or 2 + min(8, _LOCAL_WORK // problem.rows.shape[1] ** 2)
    if problem.plan.init == "random":
        return random_starts(problem, count)
    own, earlier = problem.rows.transform, problem.earlier or problem
    guides = [own, whitening(problem)] if shape.variety else [earlier.rows.transform, own]
    starts = [_guided_start(problem, shape, transform) for transform in guides[:count]]
    if count > len(starts):
        starts += _local_starts(problem, shape, count - len(starts))
    return starts


def search_covariances(problem: Problem, shape: Shape, starts: list[Model]) -> Descent:
    size = problem.rows.transform.dimensions
    problem.iteration = problem.iteration._replace(
        # A start can rest for many passes while its axes turn, so race only where passes are dear.
        race=problem.is_automatic and len(starts) < 6,
        least_prior=0.0 if shape.variety else 2 * (size + 1) / problem.statistics.rows,
    )
    best = descend if shape.variety else partial(_descend_blurred, problem)
    rule, starts = start_among_inliers(problem, problem.rule._replace(distance=shape), starts, best)
    return descend_all(problem, rule, starts, None if problem.given else problem.sample, best)


def likelihood(problem: Problem, descent: Descent) -> float:
    """The `likelihood_gain` of the clusters, on the sample."""
    rows, weights = problem.inliers, problem.inliers.relative_weights()
    labels = assign(rows, descent.rule._replace(noise=None), descent.model, "labels", 1)
    counts = weights * weights.sum() / (weights @ weights)
    return likelihood_gain(rescaled_rows(rows.embed()), labels, counts, problem.n_clusters)


def _descend_blurred(
    problem: Problem, rows: Data, rule: Rule, starts: list[Model], iteration: Iteration
) -> Descent:
    """A cluster that flattens onto one value of a rounded or 0/1 column lowers J without end.
    If the best does that, judge every start as though those values were a little blurred."""
    best = descend(rows, rule, starts, iteration)
    if len(starts) == 1:
        return best
    blur = _blur(problem.sample)
    if (_log_volumes(best.model, blur) - _log_volumes(best.model, 0)).max() < _FLAT:
        return best

    def cost(descent: Descent) -> tuple[bool, float]:
        priors = np.maximum(descent.model.unpack()[0], 1e-300)
        costs = _log_volumes(descent.model, blur) - np.log(priors)
        return priors.min() < iteration.least_prior, round(float(priors @ costs), 6)

    return min((descend(rows, rule, [start], iteration) for start in starts), key=cost)


def _blur(rows: Rows) -> Doubles:
    """The blur's covariance, in the rows' coordinates."""
    transform = rows.transform
    gaps = np.diff(np.sort(rows.values.astype(np.float64) / 2, axis=0), axis=0)
    steps = 2 * np.min(gaps, axis=0, where=gaps > 0, initial=np.inf) * transform.scale
    steps[np.isinf(steps) | bool(transform.row_scaling)] = 0
    spans = np.diag(steps) if transform.matrix is None else transform.matrix * steps
    return _BLUR * spans @ spans.T


def _log_volumes(model: Model, blur: Doubles | float) -> Doubles:
    return np.linalg.slogdet(model.covariances() + blur)[1] / 2


def _guided_start(problem: Problem, shape: Shape, transform: AffineTransform) -> Model:
    rows = problem.inliers.within(transform)
    crisp = crisp_fit(problem, rows)
    points = transform.restore(crisp.centers, rows.dtype)
    centers = problem.rows.transform.place(points, rows.dtype).embed()
    if shape.variety:
        return Model(centers)
    labels = assign(rows, CRISP, crisp, "labels", problem.n_jobs)
    return _with_pooled_covariance(problem.inliers, centers, labels)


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


def _local_starts(problem: Problem, shape: Shape, count: int) -> list[Model]:
    """Small cells lie along the clusters, even where those are long and close. Too few rows for
    the cells' covariances give round starts."""
    rows, clusters, seed, n_jobs = problem.inliers, problem.n_clusters, problem.seed, problem.n_jobs
    least = 2 * rows.transform.dimensions + 2
    cells = len(distinct_rows(rows, _CELLS * clusters * least)) // least
    if cells < 2 * clusters:
        return seed_starts(rows, clusters, count, None, seed, n_jobs)
    centers = seed_starts(rows, cells, 1, None, seed, n_jobs, repaired=0)
    rule = CRISP._replace(distance=shape._replace(condition=1e4, volumes=None, variety=(0, 0.0)))
    once = problem.iteration._replace(n_clusters=cells, max_iter=1, verbose=False)
    model, generator = descend(rows, rule, centers, once).model, np.random.default_rng(seed)
    return [_spread_cells(model, clusters, generator) for _ in range(count)]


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
