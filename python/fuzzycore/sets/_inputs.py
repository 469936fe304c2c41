"""Checks of the arguments that several functions on sets share."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_floats, entry_fields, first_place, refuse_entries
from .._utils.messages import InputError
from .._utils.operands import as_operands
from .._utils.require import require, require_shape
from .._utils.types import Floats


def as_points(values: ArrayLike, name: str) -> Floats:
    """`values` as finite floats: points of a universe."""
    points = as_floats(values, name)
    rule, remedy = "points must be finite and unmasked", "Drop or fill such entries."
    refuse_entries(~np.isfinite(points), points, name, rule, remedy, kind="not_finite")
    return points


def as_universe(universe: ArrayLike, shape: tuple[int, ...]) -> Floats:
    points = as_floats(universe, "universe").astype(np.float64, copy=False)
    rule = "be 1-D, with one point per degree in the last axis of {own}"
    require_shape(
        points.ndim == 1 and points.shape == shape[-1:], "universe", rule, points.shape, own=shape
    )
    rises, ends = points[1:] >= points[:-1], points[[0, -1]].tolist()
    # Points that rise between two finite ends are all finite.
    if not (rises.all() and math.isfinite(ends[1] - ends[0])):
        as_points(points, "universe")
        remedy = "Put universe and degrees in ascending order, with numpy.argsort(universe)."
        refuse_entries(
            np.append(False, ~rises), points, "universe", "the point before is greater", remedy
        )
        require(False, "universe", "have a width that fits float64", ends, "Scale it down.")
    return points


def as_sets(a: ArrayLike, b: ArrayLike) -> list[Floats]:
    """Checked sets of one shape and float type. A single number stands for a constant set."""
    sets = as_operands(a, b, broadcast=False)
    # Compare the shapes first: broadcasting takes longer than combining two small sets.
    return sets if len({each.shape for each in sets}) == 1 else list(np.broadcast_arrays(*sets))


def check_heights(heights: Floats) -> Floats:
    """The heights of sets that are not empty."""
    if not heights.all():
        problem, remedy = (
            "{entry} has no entry above 0: the set is empty.",
            "Test height(degrees) > 0 first.",
        )
        raise InputError(
            "empty_set", problem, remedy, **entry_fields("degrees", first_place(heights == 0), 0)
        )
    return heights
