"""The t-norms of Hamacher, Yager and Frank.

The textbook formulas overflow or cancel towards the ends of the parameter's range. Those here
are rearranged to do neither.
"""

import math
import numbers
from abc import abstractmethod
from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from .._utils.checks import check_number
from .._utils.operands import quotient
from .._utils.require import require
from .._utils.types import Floats
from ._norms import TNorm, drastic, lukasiewicz, minimum, ordered, product


class _Family(TNorm):
    """T-norms with one parameter, from 0 to infinity inclusive."""

    _limits: ClassVar[dict[float, TNorm]]
    _limit: TNorm | None

    def __post_init__(self) -> None:
        name = fields(self)[0].name
        given = getattr(self, name)
        infinite = isinstance(given, numbers.Real) and given == math.inf
        value = math.inf if infinite else check_number(given, name)
        require(value >= 0, name, "lie from 0 to infinity, both included", value)
        vars(self).update({name: value, "_limit": self._limits.get(value)})

    @abstractmethod
    def _and(self, low: Floats, high: Floats) -> Floats: ...

    @abstractmethod
    def _or(self, low: Floats, high: Floats) -> Floats: ...

    def _pair(self, a: Floats, b: Floats) -> Floats:
        if self._limit is not None:
            return self._limit._pair(a, b)
        low, high = _ordered_doubles(a, b)
        return np.clip(self._and(low, high), 0, low).astype(a.dtype, copy=False)

    def _conorm_pair(self, a: Floats, b: Floats) -> Floats:
        if self._limit is not None:
            return self._limit._conorm_pair(a, b)
        low, high = _ordered_doubles(a, b)
        return np.clip(self._or(low, high), high, 1).astype(a.dtype, copy=False)


def _ordered_doubles(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    # The parameter may lie outside the range of float32.
    return ordered(a.astype(np.float64, copy=False), b.astype(np.float64, copy=False))


@dataclass(frozen=True)
class Hamacher(_Family):
    """The t-norm ab / (gamma + (1 − gamma)(a + b − ab)), with T(0, 0) = 0.

    Parameters
    ----------
    gamma : float
        From 0 to infinity. 0 gives the Hamacher product, 1 `product`, 2 `einstein` and
        infinity `drastic`.

    Examples
    --------
    >>> Hamacher(0)([0.0, 0.5], [0.0, 0.25])
    array([0. , 0.2])
    """

    gamma: float
    _limits: ClassVar[dict[float, TNorm]] = {1: product, math.inf: drastic}

    def _and(self, low: Floats, high: Floats) -> Floats:
        return low * quotient(high, high + (1 - high) * (low + self.gamma * (1 - low)))

    def _or(self, low: Floats, high: Floats) -> Floats:
        gain = low * ((1 - high) + self.gamma * high)
        return high + (1 - high) * quotient(gain, gain + (1 - low))


@dataclass(frozen=True)
class Yager(_Family):
    """The t-norm max(0, 1 − ((1 − a)^p + (1 − b)^p)^(1/p)).

    Parameters
    ----------
    p : float
        From 0 to infinity. 0 gives `drastic`, 1 `lukasiewicz` and infinity `minimum`.

    Examples
    --------
    >>> Yager(2)([0.7, 0.1], [0.6, 0.2])
    array([0.5, 0. ])
    """

    p: float
    _limits: ClassVar[dict[float, TNorm]] = {0: drastic, 1: lukasiewicz, math.inf: minimum}

    def _and(self, low: Floats, high: Floats) -> Floats:
        return low - self._excess(1 - high, 1 - low)

    def _or(self, low: Floats, high: Floats) -> Floats:
        return high + self._excess(low, high)

    @np.errstate(over="ignore")
    def _excess(self, small: Floats, large: Floats) -> Floats:
        """How far the p-norm of two numbers exceeds the larger. May be infinite."""
        growth = np.expm1(np.log1p(quotient(small, large) ** self.p) / (2 * self.p))
        # e^2x − 1 in two factors, as it can overflow alone where `large` is tiny.
        return large * growth * (growth + 2)


@dataclass(frozen=True)
class Frank(_Family):
    """The t-norm log_s(1 + (s^a − 1)(s^b − 1) / (s − 1)), for which T + S = a + b.

    Parameters
    ----------
    s : float
        From 0 to infinity. 0 gives `minimum`, 1 `product` and infinity `lukasiewicz`.

    Examples
    --------
    >>> Frank(9)([0.5, 1.0], 0.5).round(4)
    array([0.1845, 0.5   ])
    """

    s: float
    _limits: ClassVar[dict[float, TNorm]] = {0: minimum, 1: product, math.inf: lukasiewicz}

    def _and(self, low: Floats, high: Floats) -> Floats:
        rate = math.log(self.s)
        scaled = np.expm1(rate * low) / math.expm1(rate)
        term = scaled * np.expm1(rate * high)
        result = np.log1p(np.maximum(term, -0.5)) / rate
        if self.s < 0.5:
            # 1 + term cancels as term nears −1. There, take s^low out of the logarithm.
            rest = -scaled * np.exp(rate * (high - low)) * np.expm1(rate * (1 - high))
            result = np.where(term < -0.5, low + np.log1p(rest) / rate, result)
        return np.where(high == 1, low, result)

    def _or(self, low: Floats, high: Floats) -> Floats:
        return high + (low - self._and(low, high))
