"""Array helpers that all kinds of operator share."""

import math
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .checks import as_degrees
from .messages import InputError
from .types import Floats


def as_operands(
    a: ArrayLike, b: ArrayLike, *more: ArrayLike, broadcast: bool = True
) -> list[Floats]:
    """Checked degrees of one float type. Without `broadcast`, only single numbers may stretch."""
    given = (a, b, *more)
    names = ("a", "b", *(f"more[{index}]" for index in range(len(more))))
    operands = list(map(as_degrees, given, names))
    shapes = [operand.shape for operand in operands]
    if len(set(shapes) - {()}) > 1 and not (broadcast and _can_broadcast(shapes)):
        found = ", ".join(map("{} has shape {}".format, names, shapes))
        raise InputError(
            "wrong_shape",
            "The shapes do not match: {found}.",
            "Give degrees over the same elements.",
            found=found,
        )
    # As in numpy, a plain Python number does not widen a float32 array.
    widths = {
        operand.itemsize
        for value, operand in zip(given, operands, strict=True)
        if type(value) not in (bool, int, float)
    }
    dtype = np.float32 if widths == {4} else np.float64
    return [operand.astype(dtype, copy=False) for operand in operands]


def _can_broadcast(shapes: list[tuple[int, ...]]) -> bool:
    """Whether each axis, counted from the last, has one length other than 1."""
    axes = zip_longest(*map(reversed, shapes), fillvalue=1)
    return all(len(set(lengths) - {1}) <= 1 for lengths in axes)


def binary_scale(value: float) -> float:
    """The power of two that takes a positive `value` into [1, 2). Dividing by it does not round."""
    return math.ldexp(0.5, math.frexp(value)[1])


def quotient(top: Any, bottom: Any, otherwise: Any = 0.0) -> NDArray[Any]:
    """`top / bottom`, and `otherwise` where `bottom`, which has the result's shape, is 0."""
    return np.divide(top, bottom, out=np.full_like(bottom, otherwise), where=bottom > 0)
