"""T-norms and conorms, and the five pairs that have no parameter."""

import functools
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._utils.require import require_type
from .._utils.types import Floats
from ._base import Operator


class _Associative(Operator):
    """An operator that is symmetric and associative, so that pairs may be taken in any order."""

    @abstractmethod
    def _pair(self, a: Floats, b: Floats) -> Floats: ...

    def _combine(self, operands: Sequence[Floats]) -> Floats:
        return functools.reduce(self._pair, operands)

    def _reduce(self, stack: Floats) -> Floats:
        # Halving needs few array operations on a long axis, and keeps rounding errors small.
        while half := len(stack) // 2:
            folded = self._pair(stack[:half], stack[half : 2 * half])
            if len(stack) % 2:
                folded[:1] = self._pair(folded[:1], stack[-1:])
            stack = folded
        return stack[0]


@dataclass(frozen=True, repr=False)
class TNorm(_Associative):
    """A fuzzy "and": symmetric, associative and monotone, with T(a, 1) = a.

    - `minimum`, the greatest, is min(a, b). Its conorm is `maximum`.
    - `product` is ab. Its conorm is `probabilistic_sum`, a + b − ab.
    - `lukasiewicz` is max(0, a + b − 1). Its conorm is `bounded_sum`, min(1, a + b).
    - `drastic`, the least, is min(a, b) if either is 1, else 0. Its conorm is `drastic_sum`,
      max(a, b) if either is 0, else 1.
    - `einstein` is ab / (1 + (1 − a)(1 − b)). Its conorm is `einstein_sum`, (a + b) / (1 + ab).

    Examples
    --------
    >>> lukasiewicz([0.2, 0.9], 0.5)
    array([0. , 0.4])
    >>> lukasiewicz.conorm
    bounded_sum
    """

    @property
    def conorm(self) -> "TConorm":
        """The matching "or", S(a, b) = 1 − T(1 − a, 1 − b)."""
        return TConorm(self)

    @abstractmethod
    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        """The conorm by a formula of its own: going through 1 − a would lose small degrees."""

    def _empty_result(self) -> float:
        return 1.0


@dataclass(frozen=True, repr=False)
class TConorm(_Associative):
    """A fuzzy "or": symmetric, associative and monotone, with S(a, 0) = a.

    Attributes
    ----------
    t_norm : TNorm
        The t-norm T for which S(a, b) = 1 − T(1 − a, 1 − b).

    Examples
    --------
    >>> probabilistic_sum([0.0, 0.5], 0.5)
    array([0.5 , 0.75])
    >>> probabilistic_sum.t_norm
    product
    """

    t_norm: TNorm

    def __post_init__(self) -> None:
        is_t_norm = isinstance(self.t_norm, TNorm)
        require_type(is_t_norm, "t_norm", "be a TNorm", self.t_norm, "Use dual() for others.")

    def _pair(self, a: Floats, b: Floats) -> Floats:
        return self.t_norm._conorm_pair(a, b)

    def _empty_result(self) -> float:
        return 0.0

    def __repr__(self) -> str:
        return (
            _PAIRS[name].conorm_name if (name := repr(self.t_norm)) in _PAIRS else f"{name}.conorm"
        )


def ordered(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The lower and the higher degree. A formula in these is symmetric to the last bit."""
    return np.minimum(a, b), np.maximum(a, b)


_Formula = Callable[[Floats, Floats], Floats]


class _Pair(NamedTuple):
    t_norm: _Formula
    conorm_name: str
    conorm: _Formula


def _of_ordered(formula: _Formula) -> _Formula:
    return lambda a, b: formula(*ordered(a, b))


_PAIRS = {
    "minimum": _Pair(np.minimum, "maximum", np.maximum),
    "product": _Pair(
        np.multiply, "probabilistic_sum", _of_ordered(lambda low, high: high + low * (1 - high))
    ),
    "lukasiewicz": _Pair(
        # high − 1 is exact whenever the result is positive, so this rounds once.
        _of_ordered(lambda low, high: np.maximum((high - 1) + low, 0)),
        "bounded_sum",
        lambda a, b: np.minimum(a + b, 1),
    ),
    "drastic": _Pair(
        _of_ordered(lambda low, high: low * (high == 1)),
        "drastic_sum",
        _of_ordered(lambda low, high: np.maximum(high, low > 0)),
    ),
    "einstein": _Pair(
        lambda a, b: a * b / (1 + (1 - a) * (1 - b)),
        "einstein_sum",
        # Rounding can take the quotient just below an operand.
        lambda a, b: np.clip((a + b) / (1 + a * b), np.maximum(a, b), 1),
    ),
}


@dataclass(frozen=True, repr=False)
class _Named(TNorm):
    __doc__ = TNorm.__doc__

    name: str

    def _pair(self, a: Floats, b: Floats) -> Floats:
        return _PAIRS[self.name].t_norm(a, b)

    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        return _PAIRS[self.name].conorm(a, b)

    def __repr__(self) -> str:
        return self.name


minimum: TNorm = _Named("minimum")
product: TNorm = _Named("product")
lukasiewicz: TNorm = _Named("lukasiewicz")
drastic: TNorm = _Named("drastic")
einstein: TNorm = _Named("einstein")

maximum = minimum.conorm
probabilistic_sum = product.conorm
bounded_sum = lukasiewicz.conorm
drastic_sum = drastic.conorm
einstein_sum = einstein.conorm
