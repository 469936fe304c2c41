"""Frames as people lay them out: long, stacked by expert, turned, or with rows of settings."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, Literal

import numpy as np

from .._utils.messages import InputError, located
from .._utils.require import require_distinct
from ._cells import EXPERTS_HINT, is_blank, is_cost, read_directions
from ._frames import Frame, Layout

Setting = Literal["weights", "directions", "unknown"]

_SETTINGS: dict[Setting, str] = {
    "weights": "weight, weights, weighting, weightage, importance, wj, w j, peso, pesos, poids, "
    "gewicht, gewichtung, waga, wagi, bobot, вес, 权重",
    "directions": "direction, directions, type, types, impact, impacts, objective, goal, sense, "
    "orientation, optimization, optimisation, benefit, beneficial, benefit cost, cost benefit, "
    "max min, min max, minmax, tipo, richtung, тип",
    "unknown": "priority, significance, cost, minimize, minimise, minimum, maximum, unit, units, "
    "threshold, thresholds, indifference, preference, veto",
}
_SETTING_OF = {name: kind for kind, names in _SETTINGS.items() for name in names.split(", ")}
_SETTING_WORDS = {"weight", "weights", "importance", "direction", "threshold"}
_FILLER = re.compile(r"(?<=.)\(.*\)|\b(criteri(a|on|as)|relative|normali[sz]ed|of|the|or)\b|[\W_]")
# Rows of settings under unusual names are looked for this near to the top and the bottom.
_EDGE = 3

_EXPERT = ("expert", "experts", "decision maker", "dm", "rater", "judge", "evaluator", "respondent")
_CRITERION = ("criterion", "criteria", "attribute")
_VERTEX_NAMES = [
    names.split()
    for names in (
        *("l m u", "l m h", "l m r", "l m1 m2 u", "l u", "lower upper", "min mode max"),
        *("lower middle upper", "lower mid upper", "low mid high", "low middle high"),
        "min likely max",
    )
]
_VERTEX_COLUMN = re.compile(r"(?:(.*?)[\s_.:(\[-]+)?([a-z]+[12]?)[)\]]?", re.IGNORECASE)


def setting_of(label: object) -> Setting | None:
    """What a row of this name holds in place of an alternative's ratings, if anything.

    Examples
    --------
    >>> setting_of("Criteria weights (%)"), setting_of("type"), setting_of("Acme")
    ('weights', 'directions', None)
    """
    if not isinstance(label, str):
        return None
    words = _FILLER.sub(" ", label.casefold()).split()
    return _SETTING_OF.get(" ".join(words), "unknown" if _SETTING_WORDS & {*words} else None)


def role_of(title: object) -> Literal["expert", "criterion"] | None:
    """What a column of this title names in a long table, if anything.

    Examples
    --------
    >>> role_of("Decision_maker"), role_of("price")
    ('expert', None)
    """
    name = _plain(title)
    return "expert" if name in _EXPERT else "criterion" if name in _CRITERION else None


def split_experts(frame: Frame) -> dict[Hashable, Frame]:
    """Each expert's rows, if a column names the experts. Otherwise nothing."""
    at = _find(frame, _EXPERT)
    if at is None or not frame.labels or len(set(frame.labels)) == len(frame.labels):
        return {}
    columns, rows_of = frame.columns(), defaultdict(list)
    for row, expert in enumerate(columns.pop(at)):
        rows_of[expert].append(row)
    frame = frame._replace(
        cells=columns, criteria=(*frame.criteria[:at], *frame.criteria[at + 1 :])
    )
    return {expert: _take(frame, rows) for expert, rows in rows_of.items()}


def tidy(frame: Frame) -> tuple[Frame, list[Any] | None, Any]:
    """One row per alternative and one column per criterion; the weights; and the cost flags."""
    if len(experts := split_experts(frame)) > 1:
        problem = "The table holds the ratings of {value} experts."
        raise InputError("wrong_shape", problem, EXPERTS_HINT, value=len(experts))
    frame = _join_vertices(next(iter(experts.values()), frame))
    if not frame.labels or not frame.criteria:
        return frame, None, None
    frame = _upright(_widen_long(frame))
    rows = _setting_rows(frame)
    if not rows:
        return frame, None, None
    columns, labels = frame.columns(), frame.labels or ()
    cells = {kind: [column[row] for column in columns] for kind, row in rows.items()}
    costs = None
    if "directions" in cells:
        with located("Row {row!r}: ", row=labels[rows["directions"]]):
            costs = read_directions(cells["directions"], frame.criteria)
    kept = [row for row in range(len(labels)) if row not in rows.values()]
    return _take(frame, kept), cells.get("weights"), costs


def _find(frame: Frame, names: tuple[str, ...]) -> int | None:
    return next((at for at, title in enumerate(frame.criteria) if _plain(title) in names), None)


def _plain(title: object) -> str:
    return str(title).casefold().replace("_", " ")


def _take(frame: Frame, rows: list[int]) -> Frame:
    labels = tuple((frame.labels or ())[row] for row in rows)
    cells = [[column[row] for row in rows] for column in frame.columns()]
    return Frame(cells, labels, frame.criteria, Layout(frame.layout.library))


def _join_vertices(frame: Frame) -> Frame:
    """price_l, price_m and price_u as one criterion, and likewise under a header of two rows."""
    groups: dict[Hashable, dict[str, int]] = defaultdict(dict)
    long = _find(frame, _CRITERION) is not None
    for at, name in enumerate(frame.criteria):
        if isinstance(name, tuple) and len(name) == 2:
            groups[name[0]][str(name[1]).casefold()] = at
        elif isinstance(name, str) and (match := _VERTEX_COLUMN.fullmatch(name)) and match[1]:
            groups[match[1]][match[2].casefold()] = at
        elif long and not role_of(name):  # A long table has bare l, m and u.
            groups["rating"][str(name).casefold()] = at
    joined = {
        stem: [parts[name] for name in names]
        for stem, parts in groups.items()
        for names in _VERTEX_NAMES
        if len(parts) > 1 and parts.keys() - _SETTING_OF.keys() == set(names)
    }
    if not joined:
        return frame
    columns = frame.columns()
    named: dict[int, tuple[Hashable, list[Any]]] = dict(
        enumerate(zip(frame.criteria, columns, strict=True))
    )
    for stem, places in joined.items():
        for at in places:
            del named[at]
        named[min(places)] = stem, list(map(_joined, *(columns[at] for at in places)))
    criteria, cells = zip(*(named[at] for at in sorted(named)), strict=True)
    require_distinct(criteria, "criterion")
    return Frame(list(cells), frame.labels, criteria, frame.layout._replace(columns=None))


def _joined(*parts: Any) -> Any:
    """A weight, a direction or a word may stand once for all of a criterion's columns."""
    filled = [part for part in parts if not is_blank(part)]
    if len(filled) <= 1 or all(part == parts[0] for part in parts):
        return filled[0] if filled else None
    with suppress(TypeError, ValueError):
        return tuple(map(float, parts))
    return parts


def _widen_long(frame: Frame) -> Frame:
    """From one row per alternative and criterion, with columns for any weights and directions."""
    at = _find(frame, _CRITERION)
    if at is None or not frame.labels or len(set(frame.labels)) == len(frame.labels):
        return frame
    columns = dict(zip(frame.criteria, frame.columns(), strict=True))
    criteria = columns.pop(frame.criteria[at])
    settings = {name: columns.pop(name) for name in list(columns) if setting_of(name)}
    if len(columns) != 1:
        problem = "A long table needs one column of ratings; got {value!r:.200}."
        raise InputError("wrong_shape", problem, value=list(columns))
    cells: dict[tuple[Hashable, Hashable], Any] = {}
    for key, cell in zip(zip(frame.labels, criteria, strict=True), *columns.values(), strict=True):
        if key in cells:
            problem = "Alternative {row!r} is rated twice on criterion {column!r}."
            raise InputError("repeated_name", problem, row=key[0], column=key[1])
        cells[key] = cell
    for name, column in settings.items():
        for criterion, cell in zip(criteria, column, strict=True):
            if not is_blank(cell) and cells.setdefault((name, criterion), cell) != cell:
                problem = "Criterion {column!r} has two different values of {row!r}."
                raise InputError("repeated_name", problem, row=name, column=criterion)
    labels, names = (tuple(dict.fromkeys(keys)) for keys in zip(*cells, strict=True))
    wide = [[cells.get((label, name)) for label in labels] for name in names]
    return Frame(wide, labels, names, Layout(frame.layout.library))


def _upright(frame: Frame) -> Frame:
    """A column of directions shows that the criteria are in the rows."""
    at = _find(frame, ("type", "direction"))
    cells = [] if at is None else frame.columns()[at]
    # Ones and zeros alone may be ratings.
    if all(str(cell).casefold() in ("0", "1", "0.0", "1.0", "true", "false") for cell in cells):
        return frame
    if any(is_cost(cell) is None for cell in cells):
        return frame
    rows = list(map(list, zip(*frame.columns(), strict=True)))
    return Frame(rows, frame.criteria, frame.labels or (), Layout(frame.layout.library))


def _setting_rows(frame: Frame) -> dict[Setting, int]:
    labels = frame.labels or ()
    edges = {*range(len(labels))[:_EDGE], *range(len(labels))[-_EDGE:]}
    if not any(isinstance(labels[row], str) for row in edges):
        return {}
    named = {row for row, label in enumerate(labels) if str(label).lower() in _SETTING_OF}
    kinds = {row: setting_of(labels[row]) for row in sorted(edges | named)}
    rows: dict[Setting, int] = {}
    for row, kind in kinds.items():
        cells = frame.row(row)
        # Words such as "max" cannot be ratings. Dashes alone may stand for blanks.
        if all(map(_is_direction_word, cells)) and not set(cells) <= set("-−–"):
            kind = "directions"
        if (
            kind == "unknown"
            or kind in rows
            or (not kind and _resembles_settings(frame, row, kinds))
        ):
            raise InputError(
                "unknown_setting",
                "Row {row!r} looks like settings, not like an alternative.",
                "Keep one row named 'weight' and one named 'direction', and remove other "
                "settings. If it is an alternative, "
                + ("rename it." if kind else "write one rating as a triangle, such as (1, 1, 1)."),
                row=labels[row],
            )
        if kind:
            rows[kind] = row
    return rows


def _resembles_settings(frame: Frame, row: int, kinds: dict[int, Setting | None]) -> bool:
    """Whether a row holds 1 and -1, 1 and 0, or shares of 1, unlike all the other rows."""
    own = np.array([_number(cell) for cell in frame.row(row)])
    if set(own.tolist()) == {1, -1}:
        least = 0
    elif set(own.tolist()) == {1, 0}:
        least = 2
    elif (own > 0).all() and (own < 1).all() and abs(own.sum() - 1) < 0.011:
        least = 1
    else:
        return False
    others = [at for at in range(len(frame.labels or ())) if at != row and not kinds.get(at)]
    cells = np.array([[_number(cell) for cell in frame.row(at)] for at in others])
    return len(others) > 1 and not (cells < least).any()


def _is_direction_word(cell: Any) -> bool:
    return isinstance(cell, str) and math.isnan(_number(cell)) and is_cost(cell) is not None


def _number(cell: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        return float(cell)
    return math.nan
