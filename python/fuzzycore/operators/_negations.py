"""Strong negations."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_degrees, check_choice, check_number
from .._utils.require import require, require_type
from .._utils.types import Floats


class Negation(ABC):
    """A fuzzy "not": it falls from N(0) = 1 to N(1) = 0, and N(N(x)) = x.

    Examples
    --------
    >>> standard_negation([0.0, 0.25])
    array([1.  , 0.75])
    """

    def __call__(self, degrees: ArrayLike) -> Floats:
        """Negate each degree."""
        return self._negate(as_degrees(degrees, "degrees"))[()]

    @abstractmethod
    def _negate(self, degrees: Floats) -> Floats: ...


@dataclass(frozen=True, repr=False)
class _Standard(Negation):
    """The negation 1 − x.

    Examples
    --------
    >>> standard_negation([0.1, 1.0])
    array([0.9, 0. ])
    """

    def _negate(self, degrees: Floats) -> Floats:
        return 1 - degrees

    def __repr__(self) -> str:
        return "standard_negation"


@dataclass(frozen=True)
class SugenoYager(Negation):
    """The negation ((1 − x^w) / (1 + lam x^w))^(1/w).

    Parameters
    ----------
    lam : float
        Above −1. With w = 1, these are Sugeno's negations.
    w : float
        Above 0. With lam = 0, these are Yager's negations.

    Examples
    --------
    >>> SugenoYager(lam=2)([0.25, 0.5])
    array([0.5 , 0.25])
    >>> SugenoYager(w=2)([0.6, 0.8])
    array([0.8, 0.6])
    """

    lam: float = 0.0
    w: float = 1.0

    def __post_init__(self) -> None:
        for name, bound in (("lam", -1), ("w", 0)):
            value = check_number(getattr(self, name), name)
            remedy = "lam=0 with w=1 is the standard negation."
            require(value > bound, name, "be greater than {bound}", value, remedy, bound=bound)
            object.__setattr__(self, name, value)

    @np.errstate(divide="ignore", over="ignore")
    def _negate(self, degrees: Floats) -> Floats:
        x = degrees.astype(np.float64, copy=False)
        if self.w == 1:
            result = (1 - x) / ((1 - x) + (1 + self.lam) * x)
        else:
            # N^−w = 1 + (1 + lam) x^w / (1 − x^w), in logarithms so that no w or lam overflows.
            log_power = self.w * np.log(x)
            log_odds = math.log1p(self.lam) + log_power - np.log(-np.expm1(log_power))
            result = np.exp(-np.logaddexp(0, log_odds) / self.w)
        return result.astype(degrees.dtype, copy=False)


standard_negation: Negation = _Standard()


def as_negation(negation: Negation | str) -> Negation:
    """The negation that an argument stands for.

    Parameters
    ----------
    negation : Negation or "standard"

    Examples
    --------
    >>> as_negation("standard")
    standard_negation
    """
    if isinstance(negation, Negation):
        return negation
    require_type(isinstance(negation, str), "negation", "be 'standard' or a SugenoYager", negation)
    check_choice(negation, "negation", ["standard"])
    return standard_negation
