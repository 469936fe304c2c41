"""From starts to clusters: descents on a sample, and then on all rows."""

from collections.abc import Callable
from copy import copy

import numpy as np

from .._core import cmeans
from .._data.rows import AffineTransform, Rows
from .._data.statistics import column_statistics
from .._utils.types import Doubles
from ._engine import Descent, Model, Rule, assign, descend
from ._problem import Problem
from ._starts import draw_starts, start_rows

# A copy may have as many bytes as the memberships, or this many values.
_SMALL_COPY = 1 << 21


def search(problem: Problem, rule: Rule) -> Descent:
    """The best round clusters."""
    rows = problem.rows
    if span := problem.span:
        near = search(_in_single_precision(problem, span.rows, span.rows), rule)
        memberships = assign(span.rows, rule, near.model, "memberships", problem.n_jobs)
        return _finish(problem, near._replace(model=span.restore(memberships**rule.m)))
    # With many clusters, a float32 copy halves the time of a pass.
    (count, columns), clusters = rows.shape, problem.n_clusters
    repays = clusters >= 16 and count * columns <= max(2 * count * clusters, _SMALL_COPY)
    if problem.is_automatic and repays and rows.dtype == np.float64 and not rows.is_sparse:
        narrow = sample = _narrowed(problem.sample, problem.n_jobs)
        if isinstance(rows, Rows) and rows is not problem.sample:
            narrow = _narrowed(rows, problem.n_jobs)
        near = search(_in_single_precision(problem, narrow, sample), rule)
        # It has served if most clusters are far wider than the rounding of the coordinates.
        if np.median(near.radii) > 1e-4 * np.abs(near.model.centers).max():
            return _finish(problem, near)
    if problem.given:
        return descend_all(problem, rule, [problem.given])
    some = start_rows(problem)
    return descend_all(problem, rule, draw_starts(problem, some), some)


def descend_all(
    problem: Problem,
    rule: Rule,
    starts: list[Model],
    some: Rows | None = None,
    best: Callable[..., Descent] = descend,
) -> Descent:
    """The `best` descent over all rows. Automatic starts first compete on `some` of them."""
    iteration = problem.iteration
    if some is not None and some is not problem.rows and not problem.plan.n_init:
        starts = [best(some, rule, starts, iteration._replace(tol=10 * iteration.tol)).model]
    descent = best(problem.rows, rule, starts, iteration)
    # A collapse matters only to warnings, which tol=0 silences.
    return descent._replace(merged=_count_merged(problem, descent)) if iteration.tol else descent


def _count_merged(problem: Problem, descent: Descent) -> int:
    model, centers, radii = descent.model, descent.model.centers, descent.radii
    if model.axes is not None:  # Lines that cross at their centres are still apart.
        spans = model.covariances().reshape(len(centers), -1) / (2 * radii[:, None])
        centers = np.hstack([centers, spans])
    return cmeans.count_near(centers, merging_gaps(radii, problem.iteration.spread))


def merging_gaps(radii: Doubles, spread: float) -> Doubles:
    """Two centres have all but merged if their gap is within this for both. It is measured against
    the spread of all rows and the radii, so tight clusters beside a far one do not count."""
    return np.minimum(0.05 * spread, 0.1 * radii)


def _finish(problem: Problem, near: Descent) -> Descent:
    """Go on from a descent that was made in cheaper coordinates."""
    most = problem.iteration.max_iter
    problem.iteration = problem.iteration._replace(max_iter=max(1, most - near.passes))
    last = descend_all(problem, near.rule, [near.model])
    return last._replace(passes=min(near.passes + last.passes, most))


def _in_single_precision(problem: Problem, rows: Rows, sample: Rows) -> Problem:
    """With these float32 rows in place of its own. For a Dask array, they are its sample."""
    other = copy(problem)
    other.rows, other.sample, other.span = rows, sample, None
    other.statistics = column_statistics(sample, problem.n_jobs)
    other.iteration = problem.iteration._replace(epsilon=float(np.finfo(np.float32).eps))
    return other


def _narrowed(rows: Rows, n_jobs: int | None) -> Rows:
    identity = AffineTransform.identity(rows.transform.dimensions)
    transform = identity._replace(partial=rows.transform.partial)
    return rows._replace(values=rows.embed(n_jobs).astype(np.float32), transform=transform)
