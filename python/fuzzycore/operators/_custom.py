"""A user's function as an operator."""

import functools
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from .._utils.checks import as_floats
from .._utils.messages import InputError
from .._utils.require import require_one_per, require_type
from .._utils.types import Floats
from ._base import Operator

_ROUNDING_STEPS = 8


@dataclass(frozen=True, repr=False)
class Custom(Operator):
    """An operator made of your own function, whose results are checked to be degrees.

    Parameters
    ----------
    function : callable
        Takes two degrees and returns one. More operands are folded from the left.
    variadic : bool
        Pass all operands in one call instead, as ``function(*degrees)``.
    vectorized : bool
        Pass whole arrays, which is far quicker than one number at a time.

    Examples
    --------
    >>> geometric = Custom(lambda a, b: (a * b) ** 0.5, vectorized=True)
    >>> geometric([0.25, 0.04], 1.0)
    array([0.5, 0.2])
    """

    function: Callable[..., Any]
    _: KW_ONLY
    variadic: bool = False
    vectorized: bool = False

    def __post_init__(self) -> None:
        require_type(callable(self.function), "function", "be callable", self.function)

    def _reduce(self, stack: Floats) -> Floats:
        # The copy keeps a function that works in place away from the caller's array.
        columns = stack.reshape(len(stack), -1).copy()
        result = self._call(*columns) if self.variadic else functools.reduce(self._call, columns)
        return result.reshape(stack.shape[1:])

    def _call(self, *columns: Floats) -> Floats:
        returned = self.function(*columns) if self.vectorized else [*map(self.function, *columns)]
        values = as_floats(returned, name := f"the result of {self._name}")
        like = columns[0]
        require_one_per("point", values, name, len(like))
        slack = _ROUNDING_STEPS * np.finfo(like.dtype).eps
        if (wrong := ~((values >= -slack) & (values <= 1 + slack))).any():
            raise InputError(
                "out_of_range",
                "{name}({point}) is {value!s}; an operator must return degrees in [0, 1].",
                "Clip the result, or handle that case separately.",
                value=values[wrong.argmax()],
                name=self._name,
                point=", ".join(str(column[wrong.argmax()]) for column in columns),
            )
        return np.clip(values, 0, 1).astype(like.dtype, copy=False)

    @property
    def _name(self) -> str:
        return getattr(self.function, "__name__", repr(self.function))

    def __repr__(self) -> str:
        flags = (f", {flag}=True" for flag in ("variadic", "vectorized") if getattr(self, flag))
        return f"Custom({self._name}{''.join(flags)})"
