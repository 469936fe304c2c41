"""Weights by the linear best-worst method."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._utils.checks import check_number
from .._utils.messages import InputError
from .._utils.require import require
from .._utils.types import Doubles
from ._criteria import one_each
from ._frames import Names, is_pandas
from ._table import as_list
from ._weights import Consistency, JudgedWeights, Judgement, inconsistency

# Liang, Brunelli and Rezaei (2020), table 3. Rows: best against worst, 2 to 9. Columns: 3 to 9
# criteria.
_THRESHOLDS = [
    [0.0] * 7,
    [0.1667] * 7,
    [0.1121, 0.1529, 0.1898, 0.2206, 0.2527, 0.2577, 0.2683],
    [0.1354, 0.1994, 0.2306, 0.2546, 0.2716, 0.2844, 0.2960],
    [0.1330, 0.1990, 0.2643, 0.3044, 0.3144, 0.3221, 0.3262],
    [0.1294, 0.2457, 0.2819, 0.3029, 0.3144, 0.3251, 0.3403],
    [0.1309, 0.2521, 0.2958, 0.3154, 0.3408, 0.3620, 0.3657],
    [0.1359, 0.2681, 0.3062, 0.3337, 0.3517, 0.3620, 0.3662],
]
_GREATEST = 1000


def bwm(best_to_others: Any, others_to_worst: Any) -> JudgedWeights:
    """Weights by the linear best-worst method (Rezaei, 2016).

    The consistency ratio and its threshold are the input-based ones of Liang, Brunelli and Rezaei
    (2020). A ratio above the threshold gives a `DataWarning` that names the judgement to revisit.

    Parameters
    ----------
    best_to_others : n_criteria numbers, or a dict or Series of them by criterion
        How many times the most important criterion outweighs each, usually from 1 to 9.
    others_to_worst : the same
        How many times each criterion outweighs the least important one.

    Returns
    -------
    JudgedWeights

    Examples
    --------
    >>> bwm([1, 2, 6], [6, 3, 1]).weights.round(6).tolist()
    [0.6, 0.3, 0.1]
    """
    criteria: Names
    named = [x for x in (best_to_others, others_to_worst) if isinstance(x, Mapping) or is_pandas(x)]
    if named:
        criteria = tuple(named[0].keys())
    else:
        best_to_others = as_list(best_to_others, "{@best_to_others} must list the criteria")
        criteria = range(len(best_to_others))
    above = _read_vector(best_to_others, criteria, "best_to_others")
    below = _read_vector(others_to_worst, criteria, "others_to_worst")
    best, worst = np.lexsort((-below, above))[0], np.lexsort((-above, below))[0]
    if (extreme := above[worst]) != below[best]:
        raise InputError(
            "not_reciprocal",
            "{row!r} against {column!r} is {value:g} in {@best_to_others}, but {other:g} in "
            "{@others_to_worst}.",
            "Both compare the best criterion with the worst, so give the same number.",
            row=criteria[best],
            column=criteria[worst],
            value=extreme,
            other=below[best],
        )
    weights = _solve(above, below, best, worst)
    ratios = abs(above * below - extreme) / (extreme**2 - extreme or 1)
    threshold = _THRESHOLDS[np.clip(round(extreme), 2, 9) - 2][np.clip(len(above), 3, 9) - 3]
    at, judgement = int(ratios.argmax()), None
    if (ratio := float(ratios[at])) > 1e-9:
        judgement = Judgement(
            criteria[best], criteria[at], float(above[at]), float(extreme / below[at])
        )
        if ratio > threshold:
            warnings.warn(inconsistency(ratio, threshold, judgement), stacklevel=2)
    figures = {"best_to_others": above, "others_to_worst": below}
    consistency = Consistency(ratio if judgement else 0.0, judgement, {})
    method = "the best-worst method"
    return JudgedWeights(weights, criteria, method, None, figures, threshold, {}, consistency)


def _read_vector(values: Any, criteria: Names, argument: str) -> Doubles:
    items = [check_number(item, argument) for item in one_each(values, criteria, argument)]
    is_valid = min(items, default=0) == 1 and max(items) <= _GREATEST
    rule = "hold numbers from 1 to {most:,}, with 1 where a criterion meets itself"
    require(is_valid, argument, rule, items, kind="invalid_judgement", most=_GREATEST)
    return np.array(items)


def _solve(above: Doubles, below: Doubles, best: int, worst: int) -> Doubles:
    """Minimise the greatest of |w_best - above * w| and |w - below * w_worst|."""
    from scipy.optimize import linprog

    # Criteria that were judged alike share one unknown, so their order cannot matter.
    pairs, group, counts = np.unique(
        np.column_stack([above, below]), axis=0, return_inverse=True, return_counts=True
    )
    group, unit = group.ravel(), np.eye(len(pairs))
    gaps = np.vstack(
        [unit[group[best]] - pairs[:, :1] * unit, unit - pairs[:, 1:] * unit[group[worst]]]
    )
    limits = np.column_stack([np.vstack([gaps, -gaps]), np.full(2 * len(gaps), -1)])
    cost = [0] * len(pairs) + [1]
    return linprog(cost, limits, np.zeros(len(limits)), [[*counts, 0]], [1]).x[group]
