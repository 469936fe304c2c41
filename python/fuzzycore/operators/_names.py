"""Conversion of names and functions to operators."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from .._utils.checks import check_choice
from .._utils.messages import InputError
from .._utils.require import require_type
from ._base import Operator
from ._custom import Custom
from ._implicators import Implicator
from ._negations import Negation
from ._norms import drastic, einstein, lukasiewicz, minimum, product

OperatorLike = Operator | str | Callable[..., Any]
"""The type of an argument that `as_operator` accepts."""

_BY_NAME: dict[str, Operator] = {
    repr(operator): operator
    for t_norm in (minimum, product, lukasiewicz, drastic, einstein)
    for operator in (t_norm, t_norm.conorm)
}
_NEED_PARAMETERS = {
    "hamacher": "Hamacher(gamma)",
    "yager": "Yager(p)",
    "frank": "Frank(s)",
    "owa": "OWA(weights)",
    "weightedaverage": "WeightedAverage(weights)",
}


def as_operator(operator: OperatorLike, name: str = "operator") -> Operator:
    """The operator that an argument stands for.

    Parameters
    ----------
    operator : Operator, str or callable
        An operator; the name of a t-norm or conorm that has no parameter; or a function of two
        degrees, which becomes a `Custom`.
    name : str
        What error messages call the argument.

    Examples
    --------
    >>> as_operator("bounded_sum")([0.2, 0.7], 0.5)
    array([0.7, 1. ])
    >>> as_operator(max)
    Custom(max)
    """
    if isinstance(operator, Operator):
        return operator
    label = operator.__name__ if isinstance(operator, type) else operator
    if isinstance(label, str):
        if usage := _NEED_PARAMETERS.get(label.lower()):
            problem, remedy = "{argument} {value!r} needs a parameter.", "Pass {usage} instead."
            raise InputError(
                "wrong_operator", problem, remedy, argument=name, value=label, usage=usage
            )
        return _BY_NAME[check_choice(label, name, _BY_NAME)]
    is_function = callable(operator) and not isinstance(operator, Negation | Implicator)
    require_type(
        is_function, name, "be an operator, its name or a function of two degrees", operator
    )
    return Custom(cast(Any, operator), vectorized=isinstance(operator, np.ufunc))
