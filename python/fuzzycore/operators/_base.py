"""What every operator on several degrees can do: combine arrays, and reduce one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .._utils.batches import CACHED, batches
from .._utils.checks import as_degrees, check_integer
from .._utils.messages import InputError
from .._utils.operands import as_operands
from .._utils.require import require
from .._utils.types import Floats

# numpy is slow along a short axis, so those are reduced in transposed blocks that fit the cache.
_SHORT_AXIS = 128


class Operator(ABC):
    """An aggregation operator: a t-norm, a conorm, an average or a dual.

    Call it on two or more arrays, or `reduce` one array along an axis. The result is float32
    if the arrays are, and float64 otherwise.

    Examples
    --------
    >>> from fuzzycore.operators import product
    >>> product([0.5, 1.0], 0.4)
    array([0.2, 0.4])
    >>> product.reduce([[0.5, 0.5, 0.4], [1.0, 1.0, 0.3]])
    array([0.1, 0.3])
    """

    def __call__(self, a: ArrayLike, b: ArrayLike, *more: ArrayLike) -> Floats:
        """Combine arrays of degrees entry by entry, broadcasting as numpy does."""
        return self._combine(as_operands(a, b, *more))[()]

    def reduce(self, degrees: ArrayLike, axis: int | None = -1) -> Floats:
        """Combine the degrees along an axis.

        Parameters
        ----------
        degrees : array
            Values in [0, 1].
        axis : int or None
            The axis to remove, by default the last. None combines all entries.

        Returns
        -------
        array
            The shape of `degrees` without `axis`. An axis of length 0 gives 1 under a t-norm
            and 0 under a conorm.
        """
        stack = _axis_first(as_degrees(degrees, "degrees"), axis)
        count, shape = len(stack), stack.shape[1:]
        if count == 0:
            return np.full(shape, self._empty_result(), stack.dtype)[()]
        if count > _SHORT_AXIS or stack.size == 0:
            return np.array(self._reduce(stack))[()]
        columns = stack.reshape(count, -1)
        result = np.empty(columns.shape[1], stack.dtype)
        for block in batches(len(result), count, CACHED):
            result[block] = self._reduce(np.ascontiguousarray(columns[:, block]))
        return result.reshape(shape)[()]

    def _combine(self, operands: Sequence[Floats]) -> Floats:
        return self._reduce(np.stack(np.broadcast_arrays(*operands)))

    @abstractmethod
    def _reduce(self, stack: Floats) -> Floats:
        """Combine checked degrees along the first axis, which is not empty."""

    def _empty_result(self) -> float:
        problem = "{argument} is empty along the axis, and {value!r} needs at least one."
        raise InputError("empty", problem, argument="degrees", value=self)


def _axis_first(degrees: Floats, axis: int | None) -> Floats:
    if axis is None:
        return degrees.reshape(-1)
    is_axis = -degrees.ndim <= check_integer(axis, "axis", -64) < degrees.ndim
    rule = "be an axis of the shape {shape} of degrees, or None for all entries"
    require(is_axis, "axis", rule, axis, shape=degrees.shape)
    return np.moveaxis(degrees, axis, 0)
