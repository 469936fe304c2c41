"""Weights that come from the ratings alone: a criterion counts as far as it tells them apart."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._utils.checks import first_place
from .._utils.messages import InputError
from .._utils.types import Doubles
from ._method import TIE
from ._problem import Problem, quotient, read_problem
from ._table import centroid
from ._weights import Weights


def entropy_weights(matrix: Any, *, scale: Mapping[str, Any] | None = None) -> Weights:
    """Weights in proportion to 1 less the Shannon entropy of each criterion's ratings.

    Parameters
    ----------
    matrix, scale
        As for `topsis`. Fuzzy ratings count as their centroids, which must not be negative.

    Returns
    -------
    Weights

    Examples
    --------
    >>> entropy_weights([[1, 5], [9, 5]]).weights.tolist()
    [1.0, 0.0]
    """
    problem = read_problem(matrix, None, None, scale)
    values = centroid(problem.ratings)
    if (values < 0).any():
        place = first_place(values < 0)
        error = InputError(
            "negative_rating",
            "{value} is negative, and entropy needs ratings of at least 0.",
            "Use {@critic_weights}, which takes any rating.",
            value=values[place],
        )
        raise problem.table.locate(error, *place)
    # 1 - entropy is the divergence from equal shares, which is exactly 0 for equal ratings.
    relative = quotient(values, values.mean(axis=1, keepdims=True))
    divergence = (relative * np.log(relative + (relative == 0))).mean(axis=1)
    divergence[divergence < 1e-14] = 0
    divergence /= np.log(max(values.shape[1], 2))
    return _in_proportion(divergence, problem, "entropy", {"entropy": 1 - divergence})


def critic_weights(
    matrix: Any, *, benefit: Any = None, scale: Mapping[str, Any] | None = None
) -> Weights:
    """Weights by CRITIC (Diakoulaki, Mavrotas and Papayannakis, 1995).

    A criterion counts more if its ratings vary widely, and if it conflicts with the others.

    Parameters
    ----------
    matrix, benefit, scale
        As for `topsis`. Fuzzy ratings count as their centroids.

    Returns
    -------
    Weights

    Examples
    --------
    >>> critic_weights([[1, 2, 9], [2, 4, 1]]).weights.tolist()
    [0.25, 0.25, 0.5]
    """
    problem = read_problem(matrix, None, benefit, scale)
    values = centroid(problem.as_benefits())
    low, high = values.min(axis=1, keepdims=True), values.max(axis=1, keepdims=True)
    values = quotient(values - low, high - low, TIE * abs(high))
    values -= values.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(values, axis=1)
    units = quotient(values, lengths[:, None])
    # The sum of 1 - r over the criteria that vary. A constant one has no correlation.
    conflict = np.where(lengths > 0, np.count_nonzero(lengths) - units @ units.sum(axis=0), 0)
    deviation = lengths / np.sqrt(values.shape[1])
    information = deviation * (conflict if conflict.max() > 1e-9 else 1)
    figures = {"standard_deviation": deviation, "conflict": conflict}
    return _in_proportion(information, problem, "CRITIC", figures)


def _in_proportion(sizes: Doubles, problem: Problem, method: str, figures: Any) -> Weights:
    """Equal weights, if no criterion tells the alternatives apart."""
    weights = sizes / sizes.sum() if sizes.any() else np.full(len(sizes), 1 / len(sizes))
    return Weights(weights, problem.table.criteria, method, problem.table.layout, figures)
