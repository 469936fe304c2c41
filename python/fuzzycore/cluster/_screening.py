"""How a fit applies the outlier screening of `selection`. No other part of a fit asks for it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._data.rows import AffineTransform, Data, Rows
from .._distance.metric import (
    FITTED_METRICS,
    metric_transform,
    whitening_transform,
    with_directions,
)
from .._utils.types import Doubles, Floats
from ..selection import outlier_threshold, screen_outliers
from ._arguments import Plan
from ._engine import CRISP, Descent, Model, Rule, assign
from ._problem import Problem
from ._search import descend_all
from ._starts import crisp_fit


def pose(given: Data, plan: Plan) -> Problem:
    """The problem in the plan's metric. An outlier swells its column's variance, and so silences
    the column, so variances are those of the inliers. A given noise distance keeps its metric."""
    problem = screened(Problem(_in_metric(given, plan), plan))
    fitted = isinstance(plan.metric, str) and plan.metric in FITTED_METRICS
    if not (fitted and problem.has_outliers) or isinstance(plan.noise, float):
        return problem
    refitted = screened(Problem(_in_metric(given, plan, problem.inliers), plan, problem))
    return refitted if refitted.has_outliers else problem


def _in_metric(given: Data, plan: Plan, inliers: Rows | None = None) -> Data:
    advice, n_jobs = plan.missing_advice, plan.iteration.n_jobs
    rows = given.within(metric_transform(given, plan.metric, plan.partial, advice, n_jobs, inliers))
    return with_directions(rows) if rows.transform.spherical else rows


def screened(problem: Problem) -> Problem:
    """`problem` with its outliers, if they must be kept from its starts or set its noise distance.
    Those of an earlier problem stay outliers."""
    plan, earlier = problem.plan, problem.earlier
    if plan.noise == "auto" or (not problem.given and (plan.noise or plan.robust)):
        rows = earlier.inliers.within(problem.rows.transform) if earlier else problem.sample
        found = screen_outliers(rows, _CrispFits(problem))
        if earlier and earlier.has_outliers:
            found = found._replace(has_outliers=True)
        problem.screening = found if plan.noise or found.has_outliers else None
    return problem


def whitening(problem: Problem) -> AffineTransform:
    """To unit covariance. Outliers stretch some axes, and can make others look like rounding."""
    white, screening = whitening_transform(problem.rows, problem.n_jobs), problem.screening
    if not screening and white.dimensions < problem.rows.shape[1]:
        screening = screen_outliers(problem.sample, _CrispFits(problem))
    if screening and screening.has_outliers:
        robust = whitening_transform(screening.inliers, problem.n_jobs)
        if robust.dimensions + problem.has_outliers > white.dimensions:
            return robust
    return white


def start_among_inliers(
    problem: Problem, rule: Rule, starts: list[Model], best: Callable[..., Descent]
) -> tuple[Rule, list[Model]]:
    """The noise distance and the start for clusters that have distances of their own. With the
    outliers in sight, the best start would be a needle aimed at some of them."""
    if problem.plan.noise != "auto" and not problem.has_outliers:
        return rule, starts
    model = best(problem.inliers, rule._replace(noise=None), starts, problem.iteration).model
    if problem.plan.noise == "auto":
        found = assign(problem.inliers, rule, model, "distances", problem.n_jobs)
        rule = rule._replace(noise=outlier_threshold(problem.inliers, model.centers, found))
    return rule, starts if problem.given else [model]


def descend_unswayed(problem: Problem, rule: Rule, start: Model, radius: float) -> Descent:
    """The descent with no noise class but the user's. Memberships do not fade with distance, so
    outliers can carry a centre off. If they move one by over `radius`, they are left out."""
    published = rule if problem.plan.noise else rule._replace(noise=None)
    descent = descend_all(problem, published, [start])
    moves = np.linalg.norm(descent.model.centers - start.centers, axis=1)
    if published.noise != rule.noise and moves.max() > radius:
        return descend_all(problem, rule, [start])._replace(rule=published)
    return descent


class _CrispFits(NamedTuple):
    """The `selection.RoughClusterer` of one problem."""

    problem: Problem

    def fit(self, rows: Rows, noise: float | None) -> Doubles:
        return crisp_fit(self.problem, rows, noise).centers

    def distances(self, rows: Rows, centers: Doubles) -> Floats:
        return assign(rows, CRISP, Model(centers), "distances", self.problem.n_jobs)
