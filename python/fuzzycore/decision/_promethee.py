"""PROMETHEE II: how strongly each alternative is preferred to the others, pair by pair."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._utils.batches import CACHED, batches
from .._utils.checks import check_choice, check_number
from .._utils.messages import InputError
from .._utils.require import require, require_at_most
from .._utils.types import Doubles
from ._criteria import one_each
from ._frames import Names
from ._method import TIE
from ._problem import contributions, read_problem
from ._ranking import Ranking
from ._table import centroid

# The six preference functions, and the thresholds that each needs.
_THRESHOLDS = {
    "usual": "",
    "u-shape": "q",
    "v-shape": "p",
    "linear": "qp",
    "level": "qp",
    "gaussian": "s",
}
# Limits on the alternatives. For a few, comparing every pair is faster than sorting.
_MOST_GAUSSIAN, _MOST_TABULATED, _MOST_PAIRED = 5000, 200, 40


def promethee(
    matrix: Any,
    weights: Any = None,
    *,
    benefit: Any = None,
    preference: Any = None,
    q: Any = None,
    p: Any = None,
    s: Any = None,
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
) -> Ranking:
    """Rank alternatives by PROMETHEE II (Brans, Vincke and Mareschal, 1986).

    A preference function turns the difference of two ratings into a preference from 0 to 1. The
    score is the net flow: the mean preference over the other alternatives, less theirs over this
    one. It runs from -1 to 1; higher is better.

    Parameters
    ----------
    matrix, weights, benefit, scale, weight_scale
        As for `topsis`.
    preference : {"usual", "u-shape", "v-shape", "linear", "level", "gaussian"}, optional
        By default, the first of these that takes exactly the thresholds given. With none, that
        is "usual": any difference is a full preference. "gaussian" takes 5,000 alternatives.
    q, p, s : float, optional
        In the criterion's units: the indifference threshold, the preference threshold, and the
        standard deviation of "gaussian". Like `preference`, each may be one value for all
        criteria, a list, or a dict that names some of them.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> promethee([[0], [1], [4]], p=2).score.tolist()
    [-0.75, -0.25, 1.0]
    """
    problem = read_problem(matrix, weights, benefit, scale, weight_scale)
    ratings, criteria = problem.as_benefits(), problem.table.criteria
    given = {"preference": preference, "q": q, "p": p, "s": s}
    columns = [_per_criterion(value, criteria, name) for name, value in given.items()]
    is_shared = all(value is None or np.isscalar(value) for value in given.values())
    read = list(map(_read_function, criteria[:1] if is_shared else criteria, *columns))
    names, shapes = zip(*(read * len(criteria) if is_shared else read), strict=True)
    sizes = abs(ratings).max(axis=(1, 2)).tolist()
    functions = tuple(
        _Function._make((*own, TIE * size)) for own, size in zip(shapes, sizes, strict=True)
    )
    if "gaussian" in names:
        things, remedy = (
            "alternatives for the gaussian preference",
            "Use {@preference:'linear'}, which has no limit.",
        )
        require_at_most(ratings.shape[2], _MOST_GAUSSIAN, "matrix", things, remedy)
    return PROMETHEERanking(
        problem, f"{', '.join(dict.fromkeys(names))} preference", names, functions, ratings
    )


class _Function(NamedTuple):
    """0 up to `q` and 1 beyond `p`. Differences within `rounding` of a threshold equal it.

    For `of`, the numbers may be arrays that hold those of several criteria.
    """

    shape: str
    q: Any
    p: Any
    s: Any
    rounding: Any

    def of(self, differences: Doubles) -> Doubles:
        if self.shape == "bell":
            return -np.expm1(-0.5 * (differences.clip(0, 40 * self.s) / self.s) ** 2)
        if self.shape == "steps":
            beyond = differences - self.rounding
            return np.add(beyond > self.q, beyond > self.p, dtype=float) / 2
        return (differences.clip(self.q, self.p) - self.q) / (self.p - self.q)

    def totals(self, own: Doubles, others: Doubles) -> Doubles:
        """For each of `own`, its summed preference over `others`. Both are sorted."""
        if self.shape == "bell":
            blocks = batches(len(own), len(others), CACHED)
            return np.concatenate([self.of(own[at, None] - others).sum(axis=1) for at in blocks])
        # The function is piecewise linear, so counts and running sums replace the n² pairs.
        if self.shape == "steps":
            counts = [others.searchsorted(own - (t + self.rounding)) for t in {self.q, self.p}]
            return (counts[0] + counts[-1]) / 2
        own, others = own - others[len(others) // 2], others - others[len(others) // 2]
        some, full = others.searchsorted(own - self.q), others.searchsorted(own - self.p)
        sums = np.concatenate([[0], others.cumsum()])
        rise = (some - full) * (own - self.q) - (sums[some] - sums[full])
        return full + np.clip(rise / (self.p - self.q), 0, some - full)


@dataclass(frozen=True, eq=False, repr=False)
class PROMETHEERanking(Ranking):
    _names: tuple[str, ...]
    _functions: tuple[_Function, ...]
    _ratings: Doubles

    method, score_name = "PROMETHEE II", "net_flow"

    def rescore(self, factors: Doubles) -> Doubles:
        leaving, entering = self._flows
        return factors @ (leaving - entering) / (factors @ centroid(self._problem.shares))

    @cached_property
    def _flows(self) -> tuple[Doubles, Doubles]:
        """Each criterion's part in the positive and in the negative flows."""
        count = len(self.labels)
        shares = self._problem.shares / max(count - 1, 1)
        if count <= _MOST_PAIRED:
            pairs = self._pairs()
            totals = pairs.sum(axis=3), pairs.sum(axis=2)
        else:
            totals = self._totals_by_sorting()
        leaving, entering = (contributions(total, shares) for total in totals)
        return leaving, entering

    def _pairs(self) -> Doubles:
        """The preference of each alternative over each other: (criteria, vertices, n, n)."""
        # A fuzzy difference pairs each vertex with the other number's opposite one.
        pairs = self._ratings[..., None] - self._ratings[:, ::-1, None]
        for shape in {function.shape for function in self._functions}:
            own = [at for at, function in enumerate(self._functions) if function.shape == shape]
            numbers = np.array([self._functions[at][1:] for at in own]).T[..., None, None, None]
            pairs[own] = _Function(shape, *numbers).of(pairs[own])
        return pairs * (1 - np.eye(len(self.labels)))

    def _totals_by_sorting(self) -> tuple[Doubles, Doubles]:
        """The sums of `_pairs` along each of its last two axes, without making it."""
        totals = np.empty((2, *self._ratings.shape))
        orders = self._ratings.argsort(axis=2)
        ordered = np.take_along_axis(self._ratings, orders, axis=2)
        for at, function in enumerate(self._functions):
            for vertex, (order, own) in enumerate(zip(orders[at], ordered[at], strict=True)):
                others = ordered[at, -1 - vertex]
                totals[0, at, vertex, order] = function.totals(own, others)
                totals[1, at, -1 - vertex, order[::-1]] = function.totals(-own[::-1], -others[::-1])
            # That compared each alternative with itself too.
            totals[:, at] -= function.of(self._ratings[at] - self._ratings[at, ::-1])
        return totals[0], totals[1]

    def _figures(self) -> dict[str, Doubles]:
        leaving, entering = (flows.sum(axis=0) for flows in self._flows)
        return {"net_flow": self.score, "positive_flow": leaving, "negative_flow": entering}

    def _steps(self) -> dict[str, Any]:
        problem, settings = self._problem, {"preference": list[Any](self._names)}
        for key in "qps":
            settings[key] = [
                getattr(function, key) if key in _THRESHOLDS[name] else np.nan
                for name, function in zip(self._names, self._functions, strict=True)
            ]
        steps = {
            "preference functions": problem.by_criterion(settings),
            "weighted net flows": problem.by_cell(np.subtract(*self._flows)),
        }
        if (count := len(self.labels)) <= _MOST_TABULATED:
            pairs = self._pairs().reshape(*self._ratings.shape[:2], -1)
            index = contributions(pairs, problem.shares).sum(axis=0).reshape(count, count)
            over = (f"over {label}" for label in self.labels)
            steps["preferences"] = problem.by_alternative(dict(zip(over, index.T, strict=True)))
        return steps


def _per_criterion(value: Any, criteria: Names, argument: str) -> list[Any]:
    if value is None or np.isscalar(value):
        return [value] * len(criteria)
    return one_each(value, criteria, argument, partial=True)


def _read_function(
    criterion: object, name: Any, *thresholds: Any
) -> tuple[str, tuple[str, float, float, float]]:
    """The function's name, and the fields of `_Function` but for the rounding."""
    given = {
        key: check_number(value, key)
        for key, value in zip("qps", thresholds, strict=True)
        if value is not None and value == value
    }
    if name is None:
        name = next((name for name, keys in _THRESHOLDS.items() if keys == "".join(given)), None)
    if name is None:
        problem = "Criterion {column!r} has {@s}, and also {@q} or {@p}. Give {@preference}."
        raise InputError("invalid_threshold", problem, column=criterion)
    needed = _THRESHOLDS[check_choice(name, "preference", _THRESHOLDS)]
    for key in needed:
        is_valid = given.get(key, -1) > 0 or (key != "s" and given.get(key) == 0)
        rule = "be positive for the {shape} preference of criterion {column!r}"
        require(is_valid, key, rule, given.get(key), shape=name, column=criterion)
    q = given["q"] if "q" in needed else 0.0
    p = given["p"] if "p" in needed else q
    require(
        p >= q, "p", "be at least {@q}, {q}, for criterion {column!r}", p, q=q, column=criterion
    )
    shape = "bell" if name == "gaussian" else "steps" if name == "level" or p == q else "ramp"
    return name, (shape, q, p, given.get("s", 0.0))
