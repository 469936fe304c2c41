"""Weighted and ordered weighted averages."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._data.inputs import check_weights
from .._utils.checks import as_floats
from .._utils.messages import InputError
from .._utils.operands import binary_scale
from .._utils.require import require_shape
from .._utils.types import Floats
from ._base import Operator


@dataclass(frozen=True, init=False)
class _Average(Operator):
    weights: tuple[float, ...]

    def __init__(self, weights: ArrayLike) -> None:
        values = as_floats(weights, "weights").astype(np.float64)
        require_shape(
            values.ndim == 1, "weights", "be a list with one weight per degree", values.shape
        )
        check_weights(values, "weights")
        object.__setattr__(self, "weights", tuple(values.tolist()))

    def _reduce(self, stack: Floats) -> Floats:
        if len(stack) != len(self.weights):
            problem = "{name} has {count} weights but got {value} degrees to combine."
            remedy = "Give one weight per degree, and check the axis."
            name, count = type(self).__name__, len(self.weights)
            raise InputError(
                "wrong_shape", problem, remedy, name=name, count=count, value=len(stack)
            )
        # The sum of the weights as given could overflow.
        shares = np.array(self.weights) / binary_scale(max(self.weights))
        mean = np.einsum("i,i...->...", shares, stack) / shares.sum()
        # Rounding must not take a mean outside its operands.
        return np.clip(mean, stack.min(axis=0), stack.max(axis=0)).astype(stack.dtype, copy=False)


class WeightedAverage(_Average):
    """The mean Σ w_i x_i / Σ w_i, in which each weight belongs to an operand.

    Parameters
    ----------
    weights : array of shape (n_operands,)
        At least 0 and not all 0. Only their proportions count.

    Examples
    --------
    >>> WeightedAverage([3, 1]).reduce([[0.2, 1.0], [1.0, 0.2]])
    array([0.4, 0.8])
    """


class OWA(_Average):
    """Yager's ordered weighted average, in which each weight belongs to a rank.

    Parameters
    ----------
    weights : array of shape (n_operands,)
        The first weighs the greatest degree and the last the least. At least 0 and not all 0;
        only their proportions count.

    Examples
    --------
    >>> OWA([3, 1]).reduce([[0.2, 1.0], [1.0, 0.2]])
    array([0.8, 0.8])
    """

    def _reduce(self, stack: Floats) -> Floats:
        return super()._reduce(np.sort(stack, axis=0)[::-1])
