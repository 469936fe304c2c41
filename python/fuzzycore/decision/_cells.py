"""One cell of a decision table: a number, an interval, a triangle, a trapezoid or a term."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .._data.mixed import is_missing
from .._utils.messages import InputError, located
from .._utils.require import require, require_type
from .._utils.text import printable

Vertices = tuple[float, ...]

# Leaves room for the differences and sums of ratings.
LARGEST = 1e300
EXPERTS_HINT = "If one axis holds experts, combine them with {@aggregate} first."

_THOUSANDS = re.compile(r"[+-]?\d{1,3}(,\d{3})+(\.\d*)?")

_RANGE = re.compile(r"(\d+(?:\.\d+)?) ?[-–] ?(\d+(?:\.\d+)?)")
_NUMERAL = re.compile(r"[+-]?\d+(\.\d+)?")
_GOOD, _POOR = {"good", "excellent", "best"}, {"poor", "bad", "worst"}
_BENEFIT = "max maximize maximise maximum + benefit beneficial profit more higher true 1 ↑"
_COST = "min minimize minimise minimum - − – cost nonbeneficial less lower false 0 -1 −1 ↓"
_IS_COST = dict.fromkeys(_BENEFIT.split(), False) | dict.fromkeys(_COST.split(), True)


class Scale(NamedTuple):
    """Terms by their `_key`. `verdicts` are those that say how good a thing is, not how much.

    `numerals` are the numbers that terms spell, as on a scale from "1" to "9". With
    `fractions`, text such as "1/3" or "30%" is a number too.
    """

    terms: Mapping[str, Vertices]
    verdicts: frozenset[str]
    listing: str
    numerals: frozenset[float] = frozenset()
    fractions: bool = False

    def is_verdict(self, cell: object) -> bool:
        return isinstance(cell, str) and _key(cell) in self.verdicts


def fuzzy_number(cell: Any, scale: Mapping[str, Any] | None = None) -> Vertices:
    """The vertices that one cell of a decision table stands for.

    Parameters
    ----------
    cell : number, interval, triangle, trapezoid, term, or text such as "(3, 5, 7)"
    scale : dict of term to fuzzy number, default=Chen's ratings from 0 to 10

    Returns
    -------
    tuple of 1, 3 or 4 floats

    Examples
    --------
    >>> fuzzy_number("good")
    (7.0, 9.0, 10.0)
    """
    return check_cell(read_cell(cell, read_scale(scale, "scale", RATING_SCALE)))


def read_scale(scale: Any, name: str, default: Scale) -> Scale:
    if scale is None:
        return default
    require_type(hasattr(scale, "items"), name, "map terms to fuzzy numbers", scale)
    terms: dict[str, Vertices] = {}
    for term, cell in scale.items():
        require_type(isinstance(term, str), name, "have terms that are text", term)
        with located("{argument}[{term!r}]: ", argument=name, term=term):
            vertices = check_cell(read_cell(cell, default))
        if terms.setdefault(_key(term), vertices) != vertices:
            problem = "{argument} gives {value!r} two meanings; terms ignore case."
            raise InputError("repeated_name", problem, argument=name, value=term)
    require(terms, name, "have terms", scale, kind="empty")
    # A scale on which good lies below poor was made for costs.
    good, poor = ([term for term in terms if words & {*term.split()}] for words in (_GOOD, _POOR))
    for_costs = good and poor and max(terms[good[0]]) < max(terms[poor[0]])
    listing = ", ".join(printable(term) for term, _ in scale.items())
    numerals = frozenset(float(term) for term in terms if _NUMERAL.fullmatch(term))
    return Scale(
        terms, frozenset([] if for_costs else good + poor), listing, numerals, default.fractions
    )


def read_cell(cell: Any, scale: Scale) -> Vertices:
    """One, three or four vertices, in the order given. A blank is one NaN."""
    if isinstance(cell, str):
        return _read_text(str(cell), scale)
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    if not isinstance(cell, tuple | list):
        if (number := _read_number(cell)) in scale.numerals:
            raise InputError(
                "ambiguous_rating",
                "{value} is a number, and also a term of the scale.",
                "Make it text to mean the term, or write ({value}, {value}, {value}) to mean the "
                "number.",
                value=cell,
            )
        return (number,)
    if len(cell) not in (2, 3, 4):
        raise _wrong_length(cell, len(cell), EXPERTS_HINT)
    if any(isinstance(part, str | tuple | list | np.ndarray) for part in cell):
        problem = "The vertices of {value!r:.80} must be numbers."
        raise InputError("invalid_rating", problem, EXPERTS_HINT, value=cell)
    return _from_interval(tuple(map(_read_number, cell)))


def _from_interval(values: Vertices) -> Vertices:
    return (values[0], values[0], values[1], values[1]) if len(values) == 2 else values


def is_blank(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    return not isinstance(cell, tuple | list | np.ndarray) and is_missing(cell)


def is_cost(cell: Any) -> bool | None:
    """None if `cell` is not a direction. A fuzzy number is one if all its vertices are."""
    if isinstance(cell, tuple | list | np.ndarray):
        flags = set(map(is_cost, np.ravel(np.array(cell, object))))
        return flags.pop() if len(flags) == 1 else None
    word = re.sub(r"(?<=[a-z])[-_ ]|\.0$|^\+(?=1)", "", str(cell).strip().casefold())
    return _IS_COST.get(word)


def read_directions(cells: Sequence[Any], criteria: Sequence[Any]) -> list[bool]:
    """Which criteria are costs."""
    flags = list(map(is_cost, cells))
    numbers = [str(cell).removesuffix(".0") for cell in cells]
    if "0" in numbers and "-1" in numbers:  # Then 0 may mean "leave it out".
        flags[numbers.index("0")] = None
    if None in flags:
        raise InputError(
            "invalid_direction",
            "The direction of criterion {column!r} is {value!r:.80}.",
            "Use 'max' or 'min', 'benefit' or 'cost', + or -, True or False, 1 or -1, or else 1 "
            "or 0.",
            column=criteria[flags.index(None)],
            value=cells[flags.index(None)],
        )
    return list(map(bool, flags))


def check_cell(vertices: Vertices) -> Vertices:
    """`vertices`, if they are those of a fuzzy number."""
    if all(map(math.isnan, vertices)):
        raise InputError("blank_rating", "The cell is blank or NaN.")
    if not all(abs(vertex) <= LARGEST for vertex in vertices):
        problem = "{value} must be finite, and within ±{largest:g}."
        raise InputError("rating_out_of_range", problem, value=show(vertices), largest=LARGEST)
    if list(vertices) != sorted(vertices):
        if len(vertices) == 4 and vertices[::2] == vertices[1::2]:
            problem = "The interval {value} must have its lower end first."
            raise InputError("invalid_rating", problem, value=show(vertices[::2]))
        middle = "middle" if len(vertices) == 3 else "first middle <= second middle"
        problem = "{value} must satisfy lower <= {middle} <= upper."
        raise InputError("invalid_rating", problem, value=show(vertices), middle=middle)
    return vertices


def show(vertices: Vertices) -> str:
    texts = [repr(vertex).removesuffix(".0") for vertex in vertices]
    return texts[0] if len(set(texts)) == 1 else f"({', '.join(texts)})"


def _read_number(value: Any) -> float:
    if isinstance(value, float | int | Real | Decimal | np.bool_):
        try:
            return float(value)
        except OverflowError:
            return math.inf
    if is_missing(value):
        return math.nan
    problem = "{value!r:.80} is not a number, a triangle, a trapezoid or a term."
    raise InputError("invalid_rating", problem, value=value)


def _wrong_length(cell: object, count: int, remedy: str = "") -> InputError:
    problem = "{value!r:.80} has {count} values; an interval has 2, a triangle 3, a trapezoid 4."
    return InputError("invalid_rating", problem, remedy, value=cell, count=count)


def _read_text(text: str, scale: Scale) -> Vertices:
    if (term := scale.terms.get(_key(text))) is not None:
        return term
    bare = text.strip()
    if not bare:
        return (math.nan,)
    if _THOUSANDS.fullmatch(bare):
        remedy = "Drop its commas, or put a triangle in brackets."
        raise InputError("ambiguous_rating", "{value!r} is ambiguous.", remedy, value=text)
    if scale.fractions and bare.startswith("1/") and "," not in bare and ";" not in bare:
        return tuple(1 / x if x else math.inf for x in _read_text(bare[2:], scale)[::-1])
    if bracketed := bare[0] + bare[-1] in ("()", "[]"):
        bare = bare[1:-1]
    ends = _RANGE.fullmatch(bare)
    parts = ends.groups() if ends else bare.split(";" if ";" in bare else ",")
    try:
        vertices = tuple(map(_fraction if scale.fractions else float, parts))
    except (ValueError, ZeroDivisionError):
        raise InputError(
            "unknown_term",
            "Unknown term {value!r:.80}.",
            "Use a number, a triangle such as (3, 5, 7), or one of: {terms}.",
            value=text,
            terms=scale.listing,
        ) from None
    if len(vertices) == 2 and "," in bare and not bracketed:
        remedy = "Write a decimal point, or put an interval in brackets."
        raise InputError("ambiguous_rating", "{value!r} is ambiguous.", remedy, value=text)
    if len(vertices) > 4:
        raise _wrong_length(text, len(vertices))
    return _from_interval(vertices)


def _fraction(text: str) -> float:
    if text.endswith("%"):
        return float(text[:-1]) / 100
    top, slash, bottom = text.partition("/")
    return float(top) / (float(bottom) if slash else 1)


def _key(term: str) -> str:
    spaced = re.sub(r"(?<=\w)[-_](?=\w)", " ", term) if "-" in term or "_" in term else term
    return " ".join(spaced.casefold().split())


def _chen_scale(top: int, amounts: list[str], verdicts: list[str]) -> Scale:
    """Chen's (2000) seven triangles from 0 to `top`, by name and by initials."""
    steps = [(0, 0, 1), (0, 1, 3), (1, 3, 5), (3, 5, 7), (5, 7, 9), (7, 9, 10), (9, 10, 10)]
    initials = {name: "".join(word[0] for word in name.split()) for name in verdicts + amounts}
    terms = {
        term: tuple(vertex * top / 10 for vertex in steps[place % len(steps)])
        for place, names in enumerate(initials.items())
        for term in names
    }
    listing = ", ".join(f"{name} ({short.upper()})" for name, short in initials.items())
    return Scale(terms, frozenset([*verdicts, *map(initials.__getitem__, verdicts)]), listing)


_AMOUNTS = ["very low", "low", "medium low", "medium", "medium high", "high", "very high"]
_VERDICTS = ["very poor", "poor", "medium poor", "fair", "medium good", "good", "very good"]

RATING_SCALE = _chen_scale(10, _AMOUNTS, _VERDICTS)
WEIGHT_SCALE = _chen_scale(1, _AMOUNTS, [])._replace(fractions=True)

# Saaty's names for 1, 3, 5, 7 and 9.
_INTENSITIES: dict[str, Vertices] = {
    "equal": (1, 1, 1),
    "moderate": (2, 3, 4),
    "strong": (4, 5, 6),
    "very strong": (6, 7, 8),
    "extreme": (9, 9, 9),
}
COMPARISON_SCALE = Scale(_INTENSITIES, frozenset(), ", ".join(_INTENSITIES), fractions=True)
