"""Why a user should not take a fit at face value."""

import numpy as np

from ..exceptions import FitWarning
from ..selection import sample_outliers
from ._covariance_search import CovarianceSearch
from ._engine import Possibilistic, label
from ._search import Descent, Search


def diagnose_covariances(search: CovarianceSearch, descent: Descent) -> FitWarning | None:
    """Clusters with a covariance fit noise so well that they never collapse on it."""
    clusters = search.iteration.n_clusters
    if clusters == 1 or len(search.statistics.mean) <= 4 or search.likelihood(descent) > 0:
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
        "Fuzzy c-means did not converge in {value} passes.",
        "Raise {@max_iter} or {@tol}.",
        argument="max_iter",
        value=max_iter,
    )


def too_few_distinct(distinct: int, clusters: int) -> FitWarning:
    return FitWarning(
        "too_few_distinct_rows",
        "The data have only {distinct} distinct point(s), fewer than {argument:{value}}, so "
        "some clusters coincide or are empty.",
        "Ask for fewer.",
        argument="n_clusters",
        value=clusters,
        distinct=distinct,
    )


def diagnose(search: Search, descent: Descent, metric: object) -> FitWarning | None:
    iteration, clusters = search.iteration, search.iteration.n_clusters
    if len(search.distinct) < clusters:
        return too_few_distinct(len(search.distinct), clusters)
    if iteration.tol == 0:
        # The user chose the passes, and centres that are close may be about to separate.
        return None
    if not descent.converged:
        return not_converged(iteration.max_iter)
    if not descent.merged:
        return _serves_outliers(search, descent)
    if search.count_repeated_starts():
        return FitWarning(
            "repeated_start",
            "init repeats a centre, and equal centres never separate.",
            "Give distinct ones.",
            argument="init",
        )
    return _collapse(search, descent, isinstance(metric, str) and metric == "mahalanobis")


def _serves_outliers(search: Search, descent: Descent) -> FitWarning | None:
    # Only a small cluster can lie two spreads from the mean, so most fits need no closer look.
    offsets = np.linalg.norm(descent.model.centers - search.statistics.mean, axis=1)
    if search.noise is not None or not (offsets > 2 * search.spread).any():
        return None
    rows, clusters = search.sample, search.iteration.n_clusters
    outliers, weights = sample_outliers(rows), rows.relative_weights()
    labels = label(rows, descent.rule, descent.model, search.iteration.n_jobs)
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


def _collapse(search: Search, descent: Descent, whitened: bool) -> FitWarning:
    clusters = search.iteration.n_clusters
    facts = {"clusters": clusters, "left": clusters - descent.merged}
    if isinstance(descent.rule.membership, Possibilistic):
        kind = "coincident_clusters"
        problem = (
            "The {clusters} centres collapsed into {left}: possibilistic clusters do not repel one "
            "another, and these found the same dense region."
        )
        remedy = "Lower gamma_scale, or use PossibilisticFuzzyCMeans with a larger a."
    elif descent.rule.m == 1:
        kind = "coincident_clusters"
        problem = "The {clusters} centres collapsed into {left}: the memberships are too soft."
        remedy = "Ask for fewer clusters, or for crisper memberships."
    elif search.plan.m is not None:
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
    return FitWarning(kind, problem, remedy, argument="m", value=descent.rule.m, **facts)
