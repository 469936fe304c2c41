"""Linguistic variables: a range of numbers, and named terms on it."""

import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import sets
from .._utils.checks import check_number
from .._utils.messages import InputError, MalformedError
from .._utils.require import require, require_distinct
from .._utils.types import Floats
from ._names import check_count, check_name, unknown

# A function's name, and then its parameters.
Term = tuple[Any, ...]

# Each membership function of `sets`, and which of its parameters are points on the axis.
POINTS = {
    "triangular": slice(None),
    "trapezoidal": slice(None),
    "piecewise_linear": slice(None, None, 2),
    "s_shaped": slice(None),
    "z_shaped": slice(None),
    "pi_shaped": slice(None),
    "gaussian": slice(1),
    "two_sided_gaussian": slice(None, None, 2),
    "bell": slice(1),
    "sigmoid": slice(1),
    "sigmoid_difference": slice(None, None, 2),
    "sigmoid_product": slice(None, None, 2),
}
SUGENO = ("constant", "linear")
MOST_RULES = 100_000
_MOST_PARAMETERS = 2_000
# Differences, squares and reciprocals of parameters then stay finite.
_LARGEST_EXPONENT = 150


@dataclass(frozen=True)
class Variable:
    """An input or an output of a rule system: a linguistic variable.

    Parameters
    ----------
    name : str
    range : (float, float)
        The least and the greatest value. A Mamdani output is defuzzified over this range.
    terms : dict
        Each term's name, and a tuple: the name of a membership function in `fuzzycore.sets`,
        and then its parameters. For "piecewise_linear" these are x₁, degree₁, x₂, degree₂ and so
        on. The terms of a Takagi-Sugeno output are numbers, or ``("linear", a₁, ..., aₙ, b)``
        with one slope per input. An input that only such terms use needs no terms.
    default : float, default=NaN
        An output's value for a row that fires no rule.
    clip : bool, default=False
        Replace a value outside the range by the nearest end of the range.

    Examples
    --------
    >>> food = Variable("food", (0, 10), {"bad": ("trapezoidal", 0, 0, 1, 3)})
    >>> food.membership("bad", [0.5, 2, 4])
    array([1. , 0.5, 0. ])
    """

    name: str
    range: tuple[float, float]
    terms: Mapping[str, Any]
    _: KW_ONLY
    default: float = math.nan
    clip: bool = False

    def __post_init__(self) -> None:
        check_name(self.name, "variable")
        rule, remedy = "map names to membership functions", "For even terms, use Variable.uniform."
        require(
            isinstance(self.terms, Mapping), "terms", rule, self.terms, remedy, variable=self.name
        )
        check_count(len(self.terms), MOST_RULES, "terms", least=0, variable=self.name)
        # One NaN object, so that equal variables compare equal.
        is_nan = self.default != self.default
        vars(self).update(
            terms={name: _as_term(term, name, self.name) for name, term in self.terms.items()},
            default=math.nan if is_nan else check_number(self.default, "default"),
        )
        # A Takagi-Sugeno output does not use its range, and files may give it as [0 0].
        vars(self)["range"] = _as_range(self.range, self.name, may_be_point=self.is_sugeno)

    @classmethod
    def uniform(
        cls, name: str, low: float, high: float, terms: Sequence[str], **options: Any
    ) -> Self:
        """Triangles with evenly spaced peaks from `low` to `high`, whose degrees sum to 1.

        The first and the last term keep the degree 1 beyond the range. `options` are `default`
        and `clip`.

        Examples
        --------
        >>> Variable.uniform("tip", 0, 30, ["low", "fair", "high"]).terms["fair"]
        ('triangular', 0.0, 15.0, 30.0)
        """
        if isinstance(terms, str) or not np.iterable(terms) or len(terms := list(terms)) < 2:
            raise InputError("wrong_type", "terms must be a list of at least two names.")
        require_distinct([check_name(term, "term") for term in terms], "Term")
        peaks = np.linspace(*_as_range((low, high), name), len(terms)).tolist()
        shapes = [("triangular", *peaks[at : at + 3]) for at in range(len(terms) - 2)]
        first = ("trapezoidal", -math.inf, -math.inf, *peaks[:2])
        last = ("trapezoidal", *peaks[-2:], math.inf, math.inf)
        return cls(
            name, (low, high), dict(zip(terms, [first, *shapes, last], strict=True)), **options
        )

    @property
    def is_sugeno(self) -> bool:
        """Whether the terms are the constants or linear functions of a Takagi-Sugeno output."""
        return next(iter(self.terms.values()), "?")[0] in SUGENO

    def membership(self, term: str, x: ArrayLike) -> Floats:
        """The degree to which each of the points `x` belongs to a term."""
        if term not in self.terms:
            raise unknown(term, f"a term of {self.name!r}", self.terms)
        require(self.terms[term][0] not in SUGENO, "term", "be a fuzzy set", term)
        return _membership(self.terms[term], np.clip(x, *self.range) if self.clip else x)

    def grid(self, count: int) -> Floats:
        """`count` evenly spaced points of the range, and the corners and centres of the terms."""
        marks = [x for name, *values in self.terms.values() for x in values[POINTS[name]]]
        return np.union1d(np.linspace(*self.range, count), np.clip(marks, *self.range))


def _membership(term: Term, x: ArrayLike) -> Floats:
    name, *parameters = term
    if name == "piecewise_linear":
        return sets.piecewise_linear(x, parameters[::2], parameters[1::2])
    return getattr(sets, name)(x, *parameters)


def _as_range(given: Any, variable: str, may_be_point: bool = False) -> tuple[float, float]:
    ends = list(given) if np.iterable(given) else []
    low, high = map(float, ends) if len(ends) == 2 and all(map(_is_moderate, ends)) else (1, 0)
    rule = "be two finite numbers, the lower first"
    is_range = low < high or (may_be_point and low == high)
    require(is_range, f"The range of {variable!r}", rule, given, variable=variable)
    return low, high


def _is_moderate(value: Any) -> bool:
    size: Any = abs(value) if isinstance(value, numbers.Real) else math.nan
    return size == 0 or abs(math.log10(size)) < _LARGEST_EXPONENT


def _as_term(given: Any, name: str, variable: str) -> Term:
    try:
        check_name(name, "term")
        term = ("constant", given) if isinstance(given, numbers.Real) else given
        if not (isinstance(term, tuple | list) and term and isinstance(term[0], str)):
            raise MalformedError("a term is a tuple such as ('triangular', 0, 5, 10).")
        kind, *values = term
        if kind not in POINTS and kind not in SUGENO:
            raise unknown(kind, "a membership function", [*POINTS, *SUGENO])
        check_count(len(values), 1 if kind == "constant" else _MOST_PARAMETERS, "parameters")
        for value in values:
            if not (_is_moderate(value) or (kind == "trapezoidal" and abs(value) == math.inf)):
                raise MalformedError(f"{value!r:.40} is not 0 or a number of size 1e-150 to 1e150.")
        term = (kind, *map(float, values))
        if kind in POINTS:
            _membership(term, 0.0)
    except (TypeError, ValueError) as error:
        raise InputError(
            "bad_term",
            "Term {term!r:.80} of {variable!r} cannot be used: {reason}",
            term=name,
            variable=variable,
            reason=str(error),
        ) from None
    return term
