"""Fuzzy implications."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import check_choice
from .._utils.operands import as_operands, quotient
from .._utils.types import Floats

_FORMULAS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "lukasiewicz": lambda a, b: np.minimum((1 - a) + b, 1),
    "kleene_dienes": lambda a, b: np.maximum(1 - a, b),
    "reichenbach": lambda a, b: (1 - a) + a * b,
    "godel": lambda a, b: np.maximum(b, a <= b),
    "goguen": lambda a, b: quotient(b, np.maximum(a, b), otherwise=1),
}


@dataclass(frozen=True, repr=False)
class Implicator:
    """The degree of "if a then b". It falls with a, rises with b, and is classical on 0 and 1.

    - `lukasiewicz_implicator` is min(1, 1 − a + b).
    - `kleene_dienes` is max(1 − a, b).
    - `reichenbach` is 1 − a + ab.
    - `godel` is 1 if a ≤ b, else b.
    - `goguen` is 1 if a ≤ b, else b / a.

    Examples
    --------
    >>> reichenbach([0, 0, 1, 1], [0, 1, 0, 1])
    array([1., 1., 0., 1.])
    >>> godel([0.2, 0.8], 0.4), goguen([0.2, 0.8], 0.4)
    (array([1. , 0.4]), array([1. , 0.5]))
    """

    name: str

    def __post_init__(self) -> None:
        check_choice(self.name, "implicator", _FORMULAS)

    def __call__(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The degree to which `a` implies `b`, entry by entry, broadcasting as numpy does."""
        return self._imply(*as_operands(a, b))[()]

    def _imply(self, a: Floats, b: Floats) -> Floats:
        return _FORMULAS[self.name](a, b)

    def __repr__(self) -> str:
        return "lukasiewicz_implicator" if self.name == "lukasiewicz" else self.name


lukasiewicz_implicator = Implicator("lukasiewicz")
kleene_dienes = Implicator("kleene_dienes")
reichenbach = Implicator("reichenbach")
godel = Implicator("godel")
goguen = Implicator("goguen")


def as_implicator(implicator: Implicator | str) -> Implicator:
    """The implicator that an argument stands for.

    Parameters
    ----------
    implicator : Implicator or str
        The names are "lukasiewicz", "kleene_dienes", "reichenbach", "godel" and "goguen".

    Examples
    --------
    >>> as_implicator("lukasiewicz")
    lukasiewicz_implicator
    """
    return implicator if isinstance(implicator, Implicator) else Implicator(implicator)
