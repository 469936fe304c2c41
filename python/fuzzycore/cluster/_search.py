"""From starts to clusters: descents on a sample, and then on all rows."""

from collections.abc import Callable
from copy import copy

import numpy as np

from .._data.rows import AffineTransform, Rows
from .._distance.pairwise import Pairs
from .._utils.types import Doubles, Floats
from ._engine import Descent, Model, Rule, descend
from ._problem import Problem
from ._starts import draw_starts, start_rows


def search(problem: Problem, rule: Rule) -> Descent:
    """The best round clusters."""
    rows, automatic = problem.rows, problem.iteration.race and not problem.given
    # A float32 copy halves the time of a pass, and is small beside many memberships.
    many = problem.n_clusters >= max(16, rows.shape[1] / 2)
    if automatic and many and rows.dtype == np.float64 and not rows.is_sparse:
        near = search(_in_single_precision(problem), rule)
        # It has served if most clusters are far wider than the rounding of the coordinates.
        if np.median(near.radii) > 1e-4 * np.abs(near.model.centers).max():
            most = problem.iteration.max_iter
            problem.iteration = problem.iteration._replace(max_iter=max(1, most - near.passes))
            last = descend_all(problem, rule, [near.model])
            return last._replace(passes=min(near.passes + last.passes, most))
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
    points = Rows.of(centers)
    gaps = Pairs(points, points, "euclidean", (1, 1), problem.n_jobs).matrix()
    return count_merged(gaps, radii, problem.iteration.spread)


def count_merged(gaps: Floats, radii: Doubles, spread: float) -> int:
    """How many centres have all but merged with an earlier one. Near is measured against the spread
    of all rows and against both radii, so tight clusters beside a far one do not count."""
    near = np.minimum(0.05 * spread, 0.1 * radii)
    merged = gaps <= np.minimum(near, near[:, None])
    return int(np.count_nonzero(merged.argmax(axis=1) < np.arange(len(gaps))))


def _in_single_precision(problem: Problem) -> Problem:
    """With float32 coordinates for its rows or, if those are not in memory, for its sample."""

    def narrow(rows: Rows) -> Rows:
        identity = AffineTransform.identity(rows.transform.dimensions)
        transform = identity._replace(partial=rows.transform.partial)
        values = rows.embed(problem.n_jobs).astype(np.float32)
        return rows._replace(values=values, transform=transform)

    other, rows = copy(problem), problem.rows
    other.rows = other.sample = narrow(problem.sample)
    if isinstance(rows, Rows) and rows is not problem.sample:
        other.rows = narrow(rows)
    other.iteration = problem.iteration._replace(epsilon=float(np.finfo(np.float32).eps))
    return other
