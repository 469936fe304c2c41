"""Why a user should not take a fit at face value."""

from typing import Any

import numpy as np

from .._utils.blas import serial_blas
from .._utils.types import Doubles, Floats
from ..exceptions import FitWarning
from ..selection import sample_outliers
from ._covariance_search import likelihood
from ._engine import Descent, Possibilistic, Rule, assign
from ._problem import Problem
from ._search import merging_gaps


def diagnose_covariances(problem: Problem, descent: Descent) -> FitWarning | None:
    """Clusters with a covariance fit noise so well that they never collapse on it."""
    clusters = problem.n_clusters
    if clusters == 1 or len(problem.statistics.mean) <= 4 or likelihood(problem, descent) > 0:
        return None
    return FitWarning(
        "no_better_than_one",
        "The {value} clusters fit no better than one, given how many parameters their covariances "
        "have: the data show no more structure than noise, or have too few points for their "
        "dimensions.",
        "Try {@FuzzyCMeans}, or fewer dimensions.",
        argument="n_clusters",
        value=clusters,
    )


def not_converged(max_iter: int) -> FitWarning:
    return FitWarning(
        "not_converged",
        "The fit did not converge in {value} passes.",
        "Raise {@max_iter}.",
        argument="max_iter",
        value=max_iter,
    )


def _too_few_distinct(distinct: int, clusters: int) -> FitWarning:
    return FitWarning(
        "too_few_distinct_rows",
        "The data have only {distinct} distinct point(s), fewer than {argument:{value}}, so "
        "some clusters coincide or are empty.",
        "Ask for fewer.",
        argument="n_clusters",
        value=clusters,
        distinct=distinct,
    )


def diagnose(problem: Problem, descent: Descent) -> FitWarning | None:
    iteration, clusters = problem.iteration, problem.n_clusters
    if len(problem.distinct) < clusters:
        return _too_few_distinct(len(problem.distinct), clusters)
    if iteration.tol == 0:
        # The user chose the passes, and centres that are close may be about to separate.
        return None
    if not descent.converged:
        return not_converged(iteration.max_iter)
    if not descent.merged:
        return _serves_outliers(problem, descent)
    if problem.given and len(np.unique(problem.given.centers, axis=0)) < clusters:
        return FitWarning(
            "repeated_start",
            "init repeats a centre, and equal centres never separate.",
            "Give distinct ones.",
            argument="init",
        )
    # Covariances do not depend on the metric.
    metric = problem.plan.metric if descent.model.axes is None else None
    whitened = isinstance(metric, str) and metric == "mahalanobis"
    return _collapse(descent.rule, clusters, descent.merged, problem.plan.m is None, whitened)


@serial_blas()
def diagnose_dissimilarities(
    fit: Any, distinct: int, distances: Floats, shares: Doubles
) -> FitWarning | None:
    """`shares` are the membership weights. They and `distances` have one line per cluster."""
    if distinct < len(shares):
        return _too_few_distinct(distinct, len(shares))
    if not fit.converged_:
        return not_converged(fit.n_iter_)
    # By Huygens' theorem, a cluster's rows are farther from another centre by the squared gap.
    means = shares @ distances.T / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
    gaps, radii = np.sqrt(np.abs(means.T - means.diagonal())), np.sqrt(np.abs(means.diagonal()))
    near = merging_gaps(radii, np.sqrt(abs(means.mean())))
    if merged := int(np.tril(gaps <= np.minimum(near, near[:, None]), -1).any(axis=1).sum()):
        return _collapse(Rule.plain(fit.m_), len(shares), merged, fit.m == "auto", False)
    return None


def _serves_outliers(problem: Problem, descent: Descent) -> FitWarning | None:
    # Only a small cluster can lie two spreads from the mean, so most fits need no closer look.
    offsets = np.linalg.norm(descent.model.centers - problem.statistics.mean, axis=1)
    if problem.noise is not None or not (offsets > 2 * problem.iteration.spread).any():
        return None
    rows, clusters = problem.sample, problem.n_clusters
    outliers, weights = sample_outliers(rows), rows.relative_weights()
    labels = assign(rows, descent.rule, descent.model, "labels", problem.n_jobs)
    far, near = (
        np.bincount(labels[part], weights[part], clusters) for part in (outliers, ~outliers)
    )
    if not len(found := np.flatnonzero(far > near)):
        return None
    return FitWarning(
        "outlier_cluster",
        "The centre of cluster {value} serves only a few {@rows} that lie far from all others.",
        "If they are errors, use {@noise:'auto'} to set them apart.",
        argument="X",
        value=int(found[0]),
    )


def _collapse(rule: Rule, clusters: int, merged: int, auto: bool, whitened: bool) -> FitWarning:
    facts = {"clusters": clusters, "left": clusters - merged}
    if isinstance(rule.membership, Possibilistic):
        kind = "coincident_clusters"
        problem = (
            "The {clusters} centres collapsed into {left}: possibilistic clusters do not repel one "
            "another, and these found the same dense region."
        )
        remedy = "Lower gamma_scale, or use PossibilisticFuzzyCMeans with a larger a."
    elif rule.m == 1:
        kind = "coincident_clusters"
        problem = "The {clusters} centres collapsed into {left}: the memberships are too soft."
        remedy = "Ask for fewer clusters, or for crisper memberships."
    elif not auto:
        kind = "fuzzifier_too_high"
        problem = (
            "The {clusters} centres collapsed into {left} at m={value:.4g}: that m is too high for "
            "these data, as is common with many features."
        )
        remedy = "Use {@m:'auto'}, a lower {@m}, or fewer clusters."
    else:
        kind = "no_structure"
        problem = (
            "The {clusters} centres collapsed into {left} at m={value:.4g}: beyond that, the data "
            "show no more structure than noise."
        )
        remedy = (
            "metric='mahalanobis' can hide clusters, as it gives all directions the same variance."
            if whitened
            else "A lower {@m} forces a partition."
        )
    return FitWarning(kind, problem, remedy, argument="m", value=rule.m, **facts)
