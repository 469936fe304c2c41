"""Arguments with one item per criterion: weights, directions and bounds."""

import functools
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .._utils.checks import first_place, is_frame
from .._utils.messages import InputError
from .._utils.require import require, require_distinct
from .._utils.types import Doubles, Flags
from ._cells import EXPERTS_HINT, LARGEST, Scale, read_directions, show
from ._frames import Names, is_pandas
from ._table import RatingTable, as_list, check_vertices, in_cell, is_plain_array, read_cells
from ._weights import Weights

# The place of an error in one expert's table.
EXPERT = "{@expert} {expert}, "


def is_named(values: object, names: Names) -> bool:
    """Whether `values` are matched to `names` by their keys, and not by position."""
    if isinstance(values, Weights):
        return not isinstance(values.criteria, range) and not isinstance(names, range)
    return isinstance(values, Mapping) or (is_pandas(values) and not isinstance(names, range))


def one_each(
    values: Any, names: Names, argument: str, kind: str = "criterion", partial: bool = False
) -> list[Any]:
    """`values` in the order of `names`. If `partial`, omitted names get None."""
    rule = "{argument} must have one item for each {noun}, {count} in all"
    fields: dict[str, Any] = {"argument": argument, "noun": kind, "count": len(names)}
    if isinstance(values, Weights):
        named = dict(zip(values.criteria, values.weights.tolist(), strict=True))
        values = named if is_named(values, names) else values.weights
    if is_frame(values):
        raise InputError("wrong_shape", rule + "; got a frame.", EXPERTS_HINT, **fields)
    if not is_named(values, names):
        items = as_list(values, rule, **fields)
        if len(items) != len(names):
            raise InputError("wrong_shape", rule + "; got {value}.", value=len(items), **fields)
        return items
    require_distinct(list(values.keys()), f"In {argument}, {kind}")
    given, known = dict(values.items()), set(names)
    for name in given:
        if name not in known:
            raise InputError(
                "unknown_name",
                "{argument} names an unknown {noun}, {value!r}.",
                "The names are {names:.500}.",
                value=name,
                names=", ".join(map(repr, names)),
                **fields,
            )
    if not partial and len(given) < len(names):
        omitted = next(name for name in names if name not in given)
        problem = "{argument} has nothing for {noun} {value!r}."
        raise InputError("missing_name", problem, value=omitted, **fields)
    return [given.get(name) for name in names]


def read_importance(
    weights: Any, names: Names, scale: Scale, kind: str = "criterion", blanks: bool = False
) -> Doubles:
    """Weights of shape (names, 1 or 3 or 4). With `blanks`, empty cells pass, as NaN."""
    locate = functools.partial(in_weight, names, kind)
    if is_plain_array(weights, 1) and len(weights) == len(names) and not scale.numerals:
        vertices = weights.reshape(len(names), -1).astype(np.float64)
    else:
        vertices = read_cells(one_each(weights, names, "weights", kind), scale, locate)[0].T
    check_vertices(vertices[..., None], locate, blanks)
    if np.count_nonzero(negative := vertices[:, 0] < 0):
        index = int(negative.argmax())
        value = show(vertices[index].tolist())
        error = InputError("negative_weight", "{value} must not be negative.", value=value)
        raise locate(error, index)
    return vertices


def in_weight(names: Names, kind: str, error: InputError, index: int, _: int = 0) -> InputError:
    return error.within("weight of {noun} {column!r}: ", noun=kind, column=names[index])


def read_weights(weights: Any, names: Names, scale: Scale, kind: str = "criterion") -> Doubles:
    """Weights that are not all zero, as one expert's may be. None means ones."""
    if weights is None:
        return np.ones((len(names), 1))
    vertices = read_importance(weights, names, scale, kind)
    if not np.count_nonzero(vertices):
        problem = "The weights are all zero; at least one {noun} must count."
        raise InputError("zero_weights", problem, argument="weights", noun=kind)
    return vertices


def read_costs(benefit: Any, table: RatingTable) -> Flags:
    """Which criteria are costs. Those that `benefit` does not name follow the table's own row."""
    costs = table.costs or [False] * len(table.criteria)
    if type(benefit) is np.ndarray and benefit.dtype == bool and benefit.shape == (len(costs),):
        costs = (~benefit).tolist()
    elif benefit is not None:
        given = one_each(benefit, table.criteria, "benefit", partial=True)
        if is_named(benefit, table.criteria):
            given = [not cost if x is None else x for x, cost in zip(given, costs, strict=True)]
        plain = set(map(type, given)) == {bool}
        costs = [not x for x in given] if plain else read_directions(given, table.criteria)
    for index, verdict in sorted(table.verdicts.items()):
        if costs[index]:
            error = InputError(
                "verdict_as_cost",
                "{value!r} says how good a thing is, but the criterion is a cost, so a "
                "'very good' price would count as the most expensive.",
                "Say how much, from 'very low' to 'very high', or make the criterion a benefit.",
                value=verdict.word,
            )
            error = in_cell(error, verdict.row, table.criteria[index])
            raise error if verdict.expert is None else error.within(EXPERT, expert=verdict.expert)
    return np.array(costs)


def read_bounds(bounds: Any, table: RatingTable) -> Doubles | None:
    """Bounds of shape (criteria, 2), after checking that the ratings lie within them."""
    if bounds is None:
        return None
    if not isinstance(bounds, Mapping):
        items = as_list(bounds, "{@bounds} must be a (low, high) pair, or one per criterion")
        if all(map(np.isscalar, items)):
            bounds = [items] * len(table.criteria)
    pairs = one_each(bounds, table.criteria, "bounds")
    limits = np.array([_read_pair(*named) for named in zip(table.criteria, pairs, strict=True)])
    vertices = table.vertices
    outside = (vertices[:, 0] < limits[:, :1]) | (vertices[:, -1] > limits[:, 1:])
    if outside.any():
        row, criterion = first_place(outside.T)
        error = InputError(
            "outside_bounds",
            "{value} lies outside the bounds {bounds}.",
            value=show(vertices[criterion, :, row].tolist()),
            bounds=show(limits[criterion].tolist()),
        )
        raise table.locate(error, criterion, row)
    return limits


def _read_pair(criterion: object, pair: Any) -> tuple[float, float]:
    low = high = 0.0
    with suppress(TypeError, ValueError, OverflowError):
        low, high = map(float, as_list(pair, "a pair"))
    rule = "be a finite pair (low, high) with low < high for criterion {column!r}"
    require(-LARGEST <= low < high <= LARGEST, "bounds", rule, pair, column=criterion)
    return low, high
