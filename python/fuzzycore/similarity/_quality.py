"""How well the similarity of rows agrees with the similarity of their targets."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._data.mixed import Encoder, read_target
from .._distance.gower import (
    GowerSimilarity,
    Rules,
    Scales,
    Target,
    as_feature_weights,
    as_reach,
    check_pairs,
)
from .._utils.checks import check_choice, check_n_jobs, check_positive
from .._utils.types import Doubles, Floats, Indices


def similarity_quality(
    X: Any,
    y: ArrayLike,
    weights: Any = None,
    *,
    kind: str = "fuzzy",
    total: float = 1.0,
    threshold: float = 0.8,
    target_threshold: float = 0.8,
    nominal: Any = None,
    target: str = "auto",
    n_jobs: int | None = None,
) -> float:
    """How far similar rows have similar targets, and others do not (after Coello, 2015).

    With R the similarity of rows and S that of targets, the fuzzy quality is 1 less the mean of
    |R - S| over all ordered pairs. The crisp one is the mean over rows of 2|A ∩ B| / (|A| + |B|),
    where A holds the rows whose R reaches `threshold`, and B those whose S reaches
    `target_threshold`, or that share the row's class.

    Parameters
    ----------
    X : array or data frame of shape (n_samples, n_features)
    y : array of shape (n_samples,)
    weights : array of shape (n_features,), mapping by column name, or None, default=None
    kind : {"fuzzy", "crisp"}, default="fuzzy"
    total : float, default=1
        The weights are scaled to this sum, and R = max(0, 1 − Σ weight × distance). Pass their own
        sum to take them as they are, as the search of `FeatureWeights("fuzzy")` does.
    threshold, target_threshold : float, default=0.8
        Degrees of similarity, for the crisp quality.
    nominal : column names or indices, default=None
        Columns of numbers to treat as categories.
    target : {"auto", "class", "numeric"}, default="auto"
        "auto" takes floats as numbers, integers too if over 20 are distinct, and all else as
        classes.
    n_jobs : int or None, default=None

    Returns
    -------
    float
        In [0, 1]; higher is better.

    Examples
    --------
    >>> X, y = [["a", "u"], ["a", "v"], ["b", "u"], ["b", "v"]], [0, 0, 1, 1]
    >>> similarity_quality(X, y, [1, 0]), similarity_quality(X, y, [0, 1])
    (1.0, 0.5)
    """
    crisp = check_choice(kind, "kind", ("fuzzy", "crisp")) == "crisp"
    total, n_jobs = check_positive(total, "total"), check_n_jobs(n_jobs)
    encoder, values = Encoder.learn(X, nominal)
    goal = Target.read(read_target(y, len(values)), target)
    reaches = as_reaches(threshold, target_threshold, goal)
    shares = as_feature_weights(weights, encoder)
    scales = Scales.of(values, encoder.nominal, final=True)
    if goal.has_classes and not crisp and total == 1:
        quality = float((shares * class_merits(values, scales, goal)).sum())
    else:
        check_pairs(len(values))
        table, rules = with_target(GowerSimilarity.of(scales, shares), values, goal)
        factors = np.full(table.shape[1] - 1, total)
        (quality,) = _core.similarity.qualities(
            table, rules, reaches if crisp else None, factors, n_jobs
        )
    return min(max(quality, 0.0), 1.0)


def as_reaches(threshold: Any, target_threshold: Any, target: Target) -> tuple[float, float]:
    """The distances up to which rows, and targets, are near."""
    reach = as_reach(threshold, "threshold")
    target_reach = as_reach(target_threshold, "target_threshold")
    return reach, 0.0 if target.has_classes else target_reach


def with_target(
    gower: GowerSimilarity,
    values: Floats,
    target: Target,
    rows: slice | Indices = slice(None),
) -> tuple[Doubles, Rules]:
    """`rows` as the kernels of weights take them: one table that ends with the target."""
    left, right = gower.place(values[rows]), target.gower.place(target.values[rows])
    rules = zip(gower.rules(left), target.gower.rules(right), strict=True)
    table = np.asfortranarray(np.hstack([left.values, right.values]))
    return table, Rules(*map(np.concatenate, rules))


def class_merits(values: Floats, scales: Scales, target: Target) -> Doubles:
    """The fuzzy quality of each column alone. For classes, the quality is their weighted mean."""
    columns = np.flatnonzero(scales.varying)

    def summed_distances(rows: Floats) -> Doubles:
        seen = len(rows) - np.count_nonzero(np.isnan(rows), axis=0).astype(np.float64)
        sums = scales.mean_distance * (len(rows) * (len(rows) - 1) - seen * (seen - 1))
        sums[columns] += scales.sum_distances(rows, columns)
        return sums

    classes = target.members()
    within = sum(summed_distances(values[rows]) for rows in classes if len(rows) > 1)
    alike = sum(len(rows) ** 2 for rows in classes)
    return (alike + summed_distances(values) - 2 * within) / len(values) ** 2
