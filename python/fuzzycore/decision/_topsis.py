"""TOPSIS: closeness to the best ideal, and distance from the worst."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._utils.checks import check_choice
from .._utils.messages import InputError
from .._utils.types import Doubles
from ._cells import show
from ._criteria import read_bounds
from ._method import DISTANCES, IDEALS, NORMALIZATIONS, Method, Separations, relative_closeness
from ._problem import Problem, read_problem
from ._ranking import Ranking

# The first of each is the default.
_CHOICES = {"ideal": IDEALS, "normalization": NORMALIZATIONS, "distance": DISTANCES}
_CHEN = {"ideal": "unit", "normalization": "ratio", "distance": "sum", "bounds": None}
# Guijarro's formulas are Chen's.
_PRESETS = {"chen2000": _CHEN, "guijarro": _CHEN}


def topsis(
    matrix: Any,
    weights: Any = None,
    *,
    benefit: Any = None,
    preset: str | None = None,
    ideal: str | None = None,
    normalization: str | None = None,
    distance: str | None = None,
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
    bounds: Any = None,
) -> "TOPSISRanking":
    """Rank alternatives by fuzzy TOPSIS (Hwang and Yoon, 1981; Chen, 2000).

    Ratings are normalised and weighted. An alternative's closeness is d- / (d+ + d-), where d+
    is its distance to the best ideal and d- that to the worst.

    Parameters
    ----------
    matrix : array, nested lists or data frame of shape (n_alternatives, n_criteria)
        A cell is a number, an interval, a triangle, a trapezoid, a term, or text such as
        "(3, 5, 7)". An array may hold the vertices on a third axis, and a frame in columns such
        as price_l, price_m and price_u. A frame's index, or its column "alternative", names the
        alternatives. Its rows named "weight" and "direction" give the next two defaults.
    weights : n_criteria such cells, or `Weights`, default=ones
        Not negative, in any unit. Like `benefit` and `bounds`, it may be a dict or a Series,
        matched to a frame's columns by name.
    benefit : n_criteria directions, default=all benefits
        True, 1, "max", "+" or "benefit" if more is better. False, -1, 0, "min", "-" or "cost" if
        less is. A dict may name the costs alone.
    preset : {"chen2000", "guijarro"}, optional
        The options of those sources, which are the same: ideal="unit", normalization="ratio".
    ideal : {"componentwise", "extreme", "unit"}, default="componentwise"
        The ideals of a criterion are its greatest and least weighted ratings, vertex by vertex;
        or its two outermost vertices; or 1 and 0.
    normalization : {"linear", "ratio", "minmax", "vector"}, default="linear"
        "linear" takes x / max, and for a cost 1 less that. "ratio" takes min / x for a cost.
        "minmax" maps the criterion's range onto [0, 1]. "vector" divides by its Euclidean norm.
    distance : {"sum", "euclidean"}, default="sum"
        How the criteria's distances add up.
    scale, weight_scale : dict of term to fuzzy number, default=Chen's
        Case is ignored. Ratings run from "very poor" to "very good", or from "very low" to
        "very high", over 0 to 10. Weights take the latter words, over 0 to 1.
    bounds : (low, high), or one such pair for each criterion, optional
        Fixed ends to normalise between, in place of `normalization`. No alternative's closeness
        then depends on the others.

    Returns
    -------
    TOPSISRanking

    Examples
    --------
    >>> topsis([["good", 900], ["fair", 500], [(6, 7, 9), 650]], benefit=[True, False])
    rank  alternative  closeness
       1  2               0.6261
       2  1               0.5459
       3  0               0.4541
    TOPSIS (componentwise ideal, linear normalization, sum distance); a higher closeness is better.
    Cost criteria: 1.
    """
    given = {"ideal": ideal, "normalization": normalization, "distance": distance, "bounds": bounds}
    if preset is not None:
        given = _with_preset(given, preset)
    ideal, normalization, distance = (
        choices[0] if given[name] is None else check_choice(given[name], name, choices)
        for name, choices in _CHOICES.items()
    )
    problem = read_problem(matrix, weights, benefit, scale, weight_scale)
    steps = Method(
        problem.costs, ideal, normalization, distance, read_bounds(bounds, problem.table)
    )
    if normalization == "ratio" and bounds is None:
        _check_costs_not_negative(problem)
    scaling = f"{normalization} normalization" if bounds is None else "fixed bounds"
    variant = f"{preset}: " * bool(preset) + f"{ideal} ideal, {scaling}, {distance} distance"
    separations = steps.separate(problem.ratings, problem.weights, False)
    return TOPSISRanking(problem, variant, steps, separations)


@dataclass(frozen=True, eq=False, repr=False)
class TOPSISRanking(Ranking):
    """A `Ranking` by closeness, whose steps are arrays too.

    v is 4 if any rating or weight is a trapezoid, else 3.

    Attributes
    ----------
    closeness : array of shape (n_alternatives,)
        The score, from 0 to 1; higher is better.
    distance_to_best, distance_to_worst : arrays of shape (n_alternatives,)
    normalized, weighted : arrays of shape (n_alternatives, n_criteria, v)
        The ratings after the first step and after the second.
    best, worst : arrays of shape (n_criteria, v)
        The two ideals.
    """

    _method: Method
    _separations: Separations

    method, score_name = "TOPSIS", "closeness"

    @cached_property
    def score(self) -> Doubles:
        return relative_closeness(*self._totals())

    @property
    def closeness(self) -> Doubles:
        return self.score

    @cached_property
    def distance_to_best(self) -> Doubles:
        return self._method.total(self._separations.to_best) * self._separations.unit

    @cached_property
    def distance_to_worst(self) -> Doubles:
        return self._method.total(self._separations.to_worst) * self._separations.unit

    @cached_property
    def normalized(self) -> Doubles:
        return self._widened(self._normalized.transpose(2, 0, 1))

    @property
    def weighted(self) -> Doubles:
        return self.normalized * self.weights

    @property
    def weights(self) -> Doubles:
        return self._in_given_unit(self._separations.weights)

    @property
    def best(self) -> Doubles:
        return self._in_given_unit(self._separations.best)

    @property
    def worst(self) -> Doubles:
        return self._in_given_unit(self._separations.worst)

    def rescore(self, factors: Doubles) -> Doubles:
        if self._method.ideal != "unit":
            # The other ideals scale with a criterion's weight, and so its distances do.
            return relative_closeness(*self._totals(factors))
        method, normalized, weights = self._method, self._normalized, self._problem.weights
        if len(factors) < 32:  # Too short for numpy's inner loops.
            rows = [method.closeness(normalized, weights * f[:, None, None]) for f in factors]
            return np.array(rows)
        drawn = weights[..., None] * factors.T[:, None, None]
        return method.closeness(normalized[..., None], drawn).T

    @cached_property
    def _normalized(self) -> Doubles:
        return self._method.normalized(self._problem.ratings)

    def _totals(self, factors: Doubles | None = None) -> list[Doubles]:
        sides = self._separations.to_best, self._separations.to_worst
        return [self._method.total(side, factors) for side in sides]

    def _in_given_unit(self, numbers: Doubles) -> Doubles:
        return self._widened(numbers[..., 0] * self._separations.unit)

    def _figures(self) -> dict[str, Doubles]:
        names = ("closeness", "distance_to_best", "distance_to_worst")
        return {name: getattr(self, name) for name in names}

    def _steps(self) -> dict[str, Any]:
        problem, separations = self._problem, self._separations
        return {
            "normalized": problem.by_cell(self._normalized),
            "weighted": problem.by_cell(self.weighted.transpose(1, 2, 0)),
            "ideals": problem.by_criterion({"best": self.best.T, "worst": self.worst.T}),
            "distances to best": problem.by_cell(separations.to_best * separations.unit),
            "distances to worst": problem.by_cell(separations.to_worst * separations.unit),
        }


def _with_preset(given: dict[str, Any], preset: str) -> dict[str, Any]:
    options = _PRESETS[check_choice(preset, "preset", _PRESETS)]
    for name, value in given.items():
        if value is not None and (name == "bounds" or value != options[name]):
            problem = "{@preset} sets {argument} itself."
            raise InputError("conflict", problem, "Leave out one of them.", argument=name)
    return options


def _check_costs_not_negative(problem: Problem) -> None:
    table = problem.table
    lower = table.vertices[:, 0]
    if (negative := problem.costs & (lower.min(axis=1) < 0)).any():
        criterion = int(negative.argmax())
        row = int(lower[criterion].argmin())
        error = InputError(
            "negative_cost",
            "{value} is a negative cost, which {@normalization:'ratio'} cannot take.",
            "Use {@normalization:'linear'}.",
            value=show(table.vertices[criterion, :, row].tolist()),
        )
        raise table.locate(error, criterion, row)
