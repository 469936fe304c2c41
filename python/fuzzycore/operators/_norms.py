"""T-norms and conorms, and the five pairs that have no parameter."""

import functools
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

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

    Examples
    --------
    >>> isinstance(lukasiewicz, TNorm)
    True
    >>> lukasiewicz.conorm
    bounded_sum
    """

    _name: ClassVar[str]
    _conorm_name: ClassVar[str] = ""

    @property
    def conorm(self) -> "TConorm":
        """The matching "or", S(a, b) = 1 − T(1 − a, 1 − b)."""
        return TConorm(self)

    @abstractmethod
    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        """The conorm by a formula of its own: going through 1 − a would lose small degrees."""

    def _empty_result(self) -> float:
        return 1.0

    def __repr__(self) -> str:
        return self._name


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
        return self.t_norm._conorm_name or f"{self.t_norm!r}.conorm"


def ordered(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """The lower and the higher degree. A formula in these is symmetric to the last bit."""
    return np.minimum(a, b), np.maximum(a, b)


class _Minimum(TNorm):
    """The greatest t-norm, min(a, b). Its conorm is `maximum`.

    Examples
    --------
    >>> minimum([0.2, 0.9], 0.5)
    array([0.2, 0.5])
    """

    _name, _conorm_name = "minimum", "maximum"

    def _pair(self, a: Floats, b: Floats) -> Floats:
        return np.minimum(a, b)

    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        return np.maximum(a, b)


class _Product(TNorm):
    """The t-norm ab. Its conorm is `probabilistic_sum`, a + b − ab.

    Examples
    --------
    >>> product([0.2, 0.9], 0.5)
    array([0.1 , 0.45])
    """

    _name, _conorm_name = "product", "probabilistic_sum"

    def _pair(self, a: Floats, b: Floats) -> Floats:
        return a * b

    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        low, high = ordered(a, b)
        return high + low * (1 - high)


class _Lukasiewicz(TNorm):
    """The t-norm max(0, a + b − 1). Its conorm is `bounded_sum`, min(1, a + b).

    Examples
    --------
    >>> lukasiewicz([0.2, 0.9], 0.5)
    array([0. , 0.4])
    """

    _name, _conorm_name = "lukasiewicz", "bounded_sum"

    def _pair(self, a: Floats, b: Floats) -> Floats:
        low, high = ordered(a, b)
        # high − 1 is exact whenever the result is positive, so this rounds once.
        return np.maximum((high - 1) + low, 0)

    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        return np.minimum(a + b, 1)


class _Drastic(TNorm):
    """The least t-norm: min(a, b) if either is 1, else 0.

    Its conorm is `drastic_sum`: max(a, b) if either is 0, else 1.

    Examples
    --------
    >>> drastic([0.9, 1.0], 0.5)
    array([0. , 0.5])
    """

    _name, _conorm_name = "drastic", "drastic_sum"

    def _pair(self, a: Floats, b: Floats) -> Floats:
        low, high = ordered(a, b)
        return low * (high == 1)

    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        low, high = ordered(a, b)
        return np.maximum(high, low > 0)


class _Einstein(TNorm):
    """The t-norm ab / (1 + (1 − a)(1 − b)). Its conorm is `einstein_sum`, (a + b) / (1 + ab).

    Examples
    --------
    >>> einstein([0.5, 1.0], 0.5)
    array([0.2, 0.5])
    """

    _name, _conorm_name = "einstein", "einstein_sum"

    def _pair(self, a: Floats, b: Floats) -> Floats:
        return a * b / (1 + (1 - a) * (1 - b))

    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        # Rounding can take the quotient just below an operand.
        return np.clip((a + b) / (1 + a * b), np.maximum(a, b), 1)


minimum: TNorm = _Minimum()
product: TNorm = _Product()
lukasiewicz: TNorm = _Lukasiewicz()
drastic: TNorm = _Drastic()
einstein: TNorm = _Einstein()

maximum = minimum.conorm
probabilistic_sum = product.conorm
bounded_sum = lukasiewicz.conorm
drastic_sum = drastic.conorm
einstein_sum = einstein.conorm
