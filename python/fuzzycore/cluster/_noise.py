"""Choosing the distance of the noise class, by quantiles that outliers cannot move."""

from typing import NamedTuple

import numpy as np

from .._core import cmeans
from .._space import Doubles, Rows
from ._engine import Iteration, Model, Outputs, Rule, descend_roughly, rough_centers, seed_starts

_MOST_ROUNDS = 8


class Screening(NamedTuple):
    distance: float
    # The rows, with no weight on those beyond that distance from every cluster.
    inliers: Rows


def screen(rows: Rows, iteration: Iteration, given: Model | None, seed: int) -> Screening:
    """Fit and fence by turns, so that no fit is free to give the outliers a centre."""
    clusters, n_jobs = iteration.n_clusters, iteration.n_jobs
    # With every row equally far, k-means++ draws by weight alone.
    model = given or seed_starts(rows, clusters, 1, 1e-12 * _extent(rows), seed, n_jobs)[0]

    def refit(distance: float) -> Model:
        if given:
            return descend_roughly(rows, iteration, distance, [given])
        return rough_centers(rows, iteration, distance, seed)

    # Close in on the densest rows: from afar, a clump of outliers looks as good as a cluster.
    reach = np.inf
    for _ in range(_MOST_ROUNDS):
        nearest = _distances(rows, Rule(2.0), model, n_jobs).min(axis=1)
        previous, reach = reach, 2 * _quartile_and_median(nearest, rows.relative_weights())[1]
        if not 0 < reach < 0.9 * previous:
            break
        model = refit(reach)
    # Then open out, so that a loose cluster wins a centre, and with it a wider fence.
    screening = fence_clusters(rows, Rule(2.0), model, n_jobs)
    for _ in range(_MOST_ROUNDS):
        reach = screening.distance
        screening = fence_clusters(rows, Rule(2.0), refit(reach), n_jobs)
        if screening.distance < 1.1 * reach:
            break
    return screening


def fence_clusters(rows: Rows, rule: Rule, model: Model, n_jobs: int | None) -> Screening:
    """The fence of the widest cluster that holds a fair part of the rows."""
    distances, weights = _distances(rows, rule, model, n_jobs), rows.relative_weights()
    nearest, labels = distances.min(axis=1), distances.argmin(axis=1)
    sizes = np.bincount(labels, weights)
    fair = np.flatnonzero(sizes >= sizes.mean() / 4)
    # Many outliers near one cluster shift even its median, so measure without the far ones.
    distance = 3 * _fence(nearest, weights) or np.inf
    for _ in range(2):
        members = [(labels == label) & (nearest <= distance) & (weights > 0) for label in fair]
        distance = max(
            (_fence(nearest[some], weights[some]) for some in members if some.any()),
            default=distance,
        )
    # Where most rows lie on their centre, the gaps between centres are the only scale there is.
    gaps = np.linalg.norm(model.centers - model.centers[0], axis=1)
    least_gap = float(gaps[gaps > 0].min()) if gaps.any() else _extent(rows)
    if distance <= 1e-6 * least_gap * np.sqrt(np.finfo(rows.dtype).eps):
        distance = least_gap / 2
    outliers = (nearest > distance) & (weights > 0)
    if outliers.any():
        rows = Rows(rows.values, rows.space, np.where(outliers, 0.0, weights))
    return Screening(distance, rows)


def _fence(distances: Doubles, weights: Doubles) -> float:
    """Over four deviations out for a Gaussian of any shape, from the nearer half alone."""
    quartile, median = _quartile_and_median(distances, weights)
    return max(3 * median, median + 10 * (median - quartile))


def _quartile_and_median(distances: Doubles, weights: Doubles) -> list[float]:
    order = np.argsort(distances)
    cumulative = np.cumsum(weights[order])
    return distances[order[np.searchsorted(cumulative, cumulative[-1] / [4, 2])]].tolist()


def _distances(rows: Rows, rule: Rule, model: Model, n_jobs: int | None) -> Doubles:
    distances = np.empty((len(rows.values), len(model.centers)), rows.dtype)
    cmeans.assign(rows, rule, model, Outputs(distances=distances), n_jobs)
    return distances.astype(np.float64, copy=False)


def _extent(rows: Rows) -> float:
    """A length of the order of the table's, and never zero."""
    return float(np.nanmax(np.abs(rows.embed()))) or 1.0
