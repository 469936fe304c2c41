"""Takagi-Sugeno rules from data: c-means for the conditions, ridge regression for the rest."""

from typing import Any, NamedTuple

import numpy as np

from .._utils.batches import batches
from .._utils.deferred import holding_warnings
from .._utils.types import Doubles
from ..cluster import FuzzyCMeans

# With this slope a bell's tails fall slowly enough that some rule fires for any row.
BELL_SLOPE = 2
# Half the width of a Gaussian at half its height, in standard deviations.
_HALF_WIDTH = np.sqrt(2 * np.log(2))
_LEAST_DEVIATION = 0.1
# Only this many columns, the most important, have slopes that differ between rules.
_MOST_LOCAL = 20
# Constants and shared slopes are penalised less: their columns are multiplied by this.
_FAVOR = 2.0
_PENALTIES = np.logspace(-2, 3, 11)
_BATCH = 4096


class Conditions(NamedTuple):
    """Bells on the first columns of a standardised table, with one row per rule."""

    centers: Doubles
    widths: Doubles

    def design(self, Z: Doubles) -> Doubles:
        """The columns of the regression: each rule's own, and then the shared ones."""
        distances = (Z[:, None, : self.centers.shape[1]] - self.centers) / self.widths
        shares = (1 / (1 + (distances**2) ** BELL_SLOPE)).prod(axis=2)
        shares /= shares.sum(axis=1, keepdims=True)
        local = np.column_stack([Z[:, :_MOST_LOCAL], np.full(len(Z), _FAVOR)])
        return np.hstack([(shares[:, :, None] * local[:, None]).reshape(len(Z), -1), _FAVOR * Z])


class Candidate(NamedTuple):
    error: float
    conditions: Conditions
    penalty: float
    # Each row's targets as predicted from all the other rows.
    held_out: Doubles


def cluster_conditions(Z: Doubles, targets: Doubles, n_rules: int, **options: Any) -> Conditions:
    """One rule per cluster of the rows and their targets."""
    points = np.hstack([Z, targets])
    count = min(n_rules, len(np.unique(points, axis=0)))
    with holding_warnings():  # The clusters only divide the space, so they need not be real ones.
        weights = FuzzyCMeans(count, m=2, n_init=1, **options).fit(points).memberships_
    weights = weights / weights.sum(axis=0)
    centers = weights.T @ Z
    variances = np.maximum(weights.T @ Z**2 - centers**2, _LEAST_DEVIATION**2)
    return Conditions(centers, _HALF_WIDTH * np.sqrt(variances))


def cross_validate(conditions: Conditions, Z: Doubles, targets: Doubles) -> Candidate:
    """The penalty with the least leave-one-out error, which ridge regression gives exactly."""
    design = conditions.design(Z)
    variances, axes = np.linalg.eigh(design.T @ design)
    rotated = design @ axes
    squares, moments, candidates = rotated**2, rotated.T @ targets, []
    for penalty in _PENALTIES:
        shrink = 1 / (variances + penalty)
        residuals = targets - rotated @ (shrink[:, None] * moments)
        residuals /= (1 - squares @ shrink)[:, None]
        candidates.append(Candidate((residuals**2).sum(), conditions, penalty, targets - residuals))
    return min(candidates, key=lambda candidate: candidate.error)


def fit_consequents(best: Candidate, Z: Doubles, targets: Doubles) -> tuple[Doubles, Doubles]:
    """Slopes of shape (n_rules, n_columns, n_targets), and constants without the middle axis."""
    gram: Any = 0
    moments: Any = 0
    for rows in batches(len(Z), 1, _BATCH):
        design = best.conditions.design(Z[rows])
        gram += design.T @ design
        moments += design.T @ targets[rows]
    solution = np.linalg.solve(gram + best.penalty * np.eye(len(gram)), moments)
    own, shared = np.split(solution, [-Z.shape[1]])
    own = own.reshape(len(best.conditions.centers), -1, targets.shape[1])
    slopes = np.repeat(_FAVOR * shared[None], len(own), axis=0)
    slopes[:, :_MOST_LOCAL] += own[:, :-1]
    return slopes, _FAVOR * own[:, -1]
