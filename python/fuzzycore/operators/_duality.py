"""Duals under a negation, De Morgan triples, and del Amo's rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._utils.messages import InputError
from .._utils.types import Floats
from ._base import Operator
from ._names import OperatorLike, as_operator
from ._negations import Negation, as_negation, standard_negation
from ._norms import TConorm, TNorm, drastic, minimum


@dataclass(frozen=True, repr=False)
class _Dual(Operator):
    operator: Operator
    negation: Negation

    def _combine(self, operands: Sequence[Floats]) -> Floats:
        negate = self._negate
        return negate(self.operator._combine(list(map(negate, operands)))).astype(operands[0].dtype)

    def _reduce(self, stack: Floats) -> Floats:
        return self._negate(self.operator._reduce(self._negate(stack))).astype(stack.dtype)

    def _negate(self, degrees: Floats) -> Floats:
        # The negation of a small degree is so near 1 that float32 would lose it.
        return self.negation._negate(degrees.astype(np.float64, copy=False))

    def _empty_result(self) -> float:
        return float(self.negation(self.operator._empty_result()))

    def __repr__(self) -> str:
        return f"dual({self.operator!r}, {self.negation!r})"


def dual(operator: OperatorLike, negation: Negation | str = "standard") -> Operator:
    """The dual N(A(N(x_1), ..., N(x_n))) of an operator A under a negation N.

    Parameters
    ----------
    operator : Operator, str or callable
        See `as_operator`.
    negation : Negation or "standard"

    Returns
    -------
    Operator
        An "or" for an "and", and the reverse. Its own dual under N is A.

    Examples
    --------
    >>> from fuzzycore.operators import SugenoYager
    >>> dual("product")
    probabilistic_sum
    >>> dual("product", SugenoYager(w=2))([0.0, 0.6], 0.6).round(4)
    array([0.6   , 0.7684])
    """
    operator, negation = as_operator(operator), as_negation(negation)
    if isinstance(operator, _Dual) and operator.negation == negation:
        return operator.operator
    if isinstance(operator, TNorm | TConorm):
        t_norm = operator if isinstance(operator, TNorm) else operator.t_norm
        # The greatest and the least t-norm have the same dual under every strong negation.
        if negation == standard_negation or t_norm in (minimum, drastic):
            return t_norm.conorm if operator is t_norm else t_norm
    return _Dual(operator, negation)


@dataclass(frozen=True, init=False)
class DeMorganTriple:
    """An "and", an "or" and a "not" that obey De Morgan's laws.

    Parameters
    ----------
    conjunction : Operator, str or callable
        The "and": a t-norm or any other operator. See `as_operator`.
    negation : Negation or "standard"

    Attributes
    ----------
    disjunction : Operator
        The dual of the conjunction under the negation.

    Examples
    --------
    >>> DeMorganTriple()
    DeMorganTriple(conjunction=minimum, disjunction=maximum, negation=standard_negation)
    >>> DeMorganTriple("product").disjunction.reduce([[0.5, 0.5, 0.2]])
    array([0.8])
    """

    conjunction: Operator
    disjunction: Operator
    negation: Negation

    def __init__(
        self, conjunction: OperatorLike = "minimum", negation: Negation | str = "standard"
    ) -> None:
        conjunction = as_operator(conjunction, "conjunction")
        if _is_conjunction(conjunction) is False:
            problem, remedy = "{argument} is {value!r}, a disjunction.", "Pass {opposite!r}."
            fields: dict[str, Any] = {"value": conjunction, "opposite": _opposite(conjunction)}
            raise InputError("wrong_operator", problem, remedy, argument="conjunction", **fields)
        disjunction, negation = dual(conjunction, negation), as_negation(negation)
        vars(self).update(conjunction=conjunction, disjunction=disjunction, negation=negation)


@dataclass(frozen=True, repr=False)
class _DelAmo(Operator):
    """The conjunction 3P / (1 + 2P), where P is the product of all operands.

    It is not associative and 1 is not neutral, so it is no t-norm. Its dual is
    (1 − Q) / (1 + 2Q), where Q is the product of all 1 − x.

    Examples
    --------
    >>> del_amo.conjunction.reduce([[0.5, 0.5, 0.5]])
    array([0.3])
    >>> del_amo.disjunction.reduce([[0.5, 0.5, 0.5]])
    array([0.7])
    """

    def _reduce(self, stack: Floats) -> Floats:
        joint = stack.prod(axis=0)
        return np.minimum(3 * joint / (1 + 2 * joint), 1)

    def _empty_result(self) -> float:
        return 1.0

    def __repr__(self) -> str:
        return "del_amo.conjunction"


def _is_conjunction(operator: Operator) -> bool | None:
    """True for an "and", False for an "or", None for an average or a user's function."""
    if isinstance(operator, _Dual):
        inner = _is_conjunction(operator.operator)
        return None if inner is None else not inner
    return False if isinstance(operator, TConorm) else isinstance(operator, TNorm | _DelAmo) or None


def _opposite(operator: Operator) -> Operator:
    return operator.operator if isinstance(operator, _Dual) else dual(operator)


def in_role(operator: OperatorLike | DeMorganTriple, *, conjunction: bool) -> Operator:
    """The conjunction or the disjunction of the dual pair that `operator` belongs to.

    An operator that is neither, such as an average, is returned unchanged.

    Examples
    --------
    >>> in_role("product", conjunction=False)
    probabilistic_sum
    """
    if isinstance(operator, DeMorganTriple) or (
        isinstance(operator, str) and operator == "del_amo"
    ):
        triple = as_triple(operator)
        return triple.conjunction if conjunction else triple.disjunction
    rule = as_operator(operator)
    return _opposite(rule) if _is_conjunction(rule) is (not conjunction) else rule


del_amo = DeMorganTriple(_DelAmo())


def as_triple(triple: DeMorganTriple | OperatorLike | None) -> DeMorganTriple:
    """The De Morgan triple that an argument stands for.

    Parameters
    ----------
    triple : DeMorganTriple, Operator, str, callable or None
        A triple; "del_amo"; a conjunction, which gets the standard negation; or None for
        minimum, maximum and the standard negation.

    Examples
    --------
    >>> as_triple("lukasiewicz").disjunction
    bounded_sum
    """
    if isinstance(triple, DeMorganTriple):
        return triple
    if isinstance(triple, str) and triple == "del_amo":
        return del_amo
    return DeMorganTriple(minimum if triple is None else as_operator(triple, "triple"))
