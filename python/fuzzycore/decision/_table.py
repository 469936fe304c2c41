"""A table of ratings, from whatever form it comes in to one array."""

from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._utils.batches import CACHED, batches
from .._utils.checks import as_array, first_place, is_frame
from .._utils.indices import number_items
from .._utils.messages import InputError
from .._utils.require import require_shape
from .._utils.types import Doubles
from ._cells import EXPERTS_HINT, LARGEST, Scale, Vertices, check_cell, read_cell
from ._frames import LABEL_COLUMN, Layout, Names, is_pandas, read_frame
from ._sheets import tidy
from ._verdicts import Verdict, noted_verdicts

# Which vertex stands for each of a wider number's.
_WIDER = {(1, 3): [0, 0, 0], (1, 4): [0, 0, 0, 0], (3, 4): [0, 1, 1, 2]}


# The centroid of a triangle. A trapezoid's two middle vertices count as one, so that a triangle
# has the same value when it is written as a trapezoid.
CENTROID = {1: np.ones(1), 3: np.full(3, 1 / 3), 4: np.array([2, 1, 1, 2]) / 6}

# Adds to an error the place of its cell, given the positions of the criterion and the row.
Locate = Callable[[InputError, int, int], InputError]


class RatingTable(NamedTuple):
    """`vertices` is a new array of shape (criteria, 1 or 3 or 4, alternatives).

    Names that the input does not have are ranges. `verdicts` has each criterion's first.
    `weights` and `costs` come from a frame's rows of settings.
    """

    vertices: Doubles
    labels: Names
    criteria: Names
    layout: Layout | None
    verdicts: dict[int, Verdict]
    weights: list[Any] | None
    costs: list[bool] | None

    def locate(self, error: InputError, criterion: int, row: int) -> InputError:
        return in_cell(error, self.labels[row], self.criteria[criterion])


def in_cell(error: InputError, label: object, criterion: object) -> InputError:
    return error.within("alternative {row!r}, criterion {column!r}: ", row=label, column=criterion)


def read_table(matrix: Any, scale: Scale, blanks: bool = False) -> RatingTable:
    """Check every cell of `matrix`. With `blanks`, empty cells pass, as NaN."""
    labels = criteria = layout = weights = costs = None
    if is_plain_array(matrix, 2):
        cells = matrix
    elif is_frame(matrix):
        (cells, labels, criteria, layout), weights, costs = tidy(read_frame(matrix))
    else:
        cells = _unlabelled(matrix)
    if isinstance(cells, np.ndarray):
        shape = cells.shape[:2]
    else:
        shape = (len(cells[0]) if cells else 0, len(cells))
    if 0 in shape:
        raise InputError("empty", "The matrix is empty; it needs an alternative and a criterion.")
    rows, columns = labels or range(shape[0]), criteria or range(shape[1])

    def locate(error: InputError, criterion: int, row: int) -> InputError:
        return in_cell(error, rows[row], columns[criterion])

    verdicts: dict[int, Verdict] = {}
    if isinstance(cells, np.ndarray) and cells.ndim == 2 and scale.numerals:
        cells = cells.T.tolist()
    if isinstance(cells, np.ndarray):
        vertices = _by_criterion(cells)
    else:
        vertices, found = _read_columns(cells, scale, locate, layout is not None)
        verdicts = {at: Verdict(str(cells[at][row]), rows[row]) for at, row in found.items()}
    check_vertices(vertices, locate, blanks)
    verdicts |= noted_verdicts(matrix, columns, vertices)
    return RatingTable(vertices, rows, columns, layout, verdicts, weights, costs)


def is_plain_array(values: Any, axes: int) -> bool:
    """Whether `values` are floats in so many `axes`, perhaps with one more of 3 or 4 vertices."""
    is_floats = type(values) is np.ndarray and values.dtype.kind == "f"
    return is_floats and values.ndim >= axes and values.shape[axes:] in ((), (3,), (4,))


def read_cells(
    cells: list[Any], scale: Scale, locate: Callable[[InputError, int], InputError]
) -> tuple[Doubles, int | None]:
    """Unchecked vertices of shape (1 or 3 or 4, cells), and the position of the first verdict."""
    if not scale.numerals and (numbers := _plain_numbers(cells)) is not None:
        return numbers, None
    try:
        distinct, codes = number_items(cells)
    except TypeError:  # Lists and arrays have no hash.
        distinct, codes = cells, np.arange(len(cells))
    meanings: list[Vertices] = []
    verdict = None
    for code, cell in enumerate(distinct):
        try:
            meanings.append(read_cell(cell, scale))
        except InputError as error:
            raise locate(error, int(np.argmax(codes == code))) from None
        if verdict is None and scale.is_verdict(cell):
            verdict = int(np.argmax(codes == code))
    width = max(map(len, meanings))
    wide = (m if len(m) == width else [m[at] for at in _WIDER[len(m), width]] for m in meanings)
    table = np.fromiter(chain.from_iterable(wide), np.float64).reshape(-1, width)
    return table.T.take(codes, axis=1), verdict


def check_vertices(vertices: Doubles, locate: Locate, blanks: bool) -> None:
    lower, upper = vertices[:, 0], vertices[:, -1]
    is_ordered = vertices.shape[1] == 1 or (vertices[:, :-1] <= vertices[:, 1:]).all()
    if is_ordered and lower.min() >= -LARGEST and upper.max() <= LARGEST:
        return
    ordered = vertices[:, :-1] <= vertices[:, 1:]
    valid = (lower >= -LARGEST) & (upper <= LARGEST) & ordered.all(axis=1)
    if blanks:
        valid |= np.isnan(vertices).all(axis=1)
    if not valid.all():
        row, criterion = first_place(~valid.T)
        cell = vertices[criterion, :, row].tolist()
        if len(cell) == 4 and cell[1] == cell[2]:
            del cell[1]  # A triangle among trapezoids.
        try:
            check_cell(tuple(cell))
        except InputError as error:
            raise locate(error, criterion, row) from None


def widen(vertices: Doubles, width: int, axis: int = 1) -> Doubles:
    """The same fuzzy numbers with `width` vertices each."""
    narrow = vertices.shape[axis]
    return vertices if narrow == width else vertices.take(_WIDER[narrow, width], axis)


def centroid(numbers: Doubles) -> Doubles:
    """Defuzzify along the last axis but one."""
    return numbers[..., 0, :] if numbers.shape[-2] == 1 else CENTROID[numbers.shape[-2]] @ numbers


def match_widths(ratings: Doubles, weights: Doubles) -> tuple[Doubles, Doubles]:
    """Triangles become trapezoids beside trapezoids. Crisp numbers broadcast as they are."""
    if {ratings.shape[1], weights.shape[1]} == {3, 4}:
        return widen(ratings, 4), widen(weights, 4)
    return ratings, weights


def as_list(values: Any, rule: str, **fields: Any) -> list[Any]:
    """The items of an ordered collection. `rule` is a template that says what is expected."""
    if isinstance(values, np.ndarray) and values.ndim and values.dtype.kind not in "mM":
        return values.tolist()
    if hasattr(values, "to_pylist") and not is_frame(values):  # Arrow wraps each item otherwise.
        return values.to_pylist()
    unordered = (str, bytes, Mapping, Set, np.ndarray)
    if isinstance(values, unordered) or is_frame(values) or not isinstance(values, Iterable):
        raise InputError("wrong_shape", rule + "; got {value!r:.80}.", value=values, **fields)
    return list(values)


def _unlabelled(matrix: Any) -> NDArray[Any] | list[list[Any]]:
    """An array of numbers, or else the columns of cells."""
    rule = "The matrix must have one row per alternative and one column per criterion"
    if isinstance(matrix, tuple) and len(matrix) == 2 and _is_pooled(*matrix):
        remedy = "Write topsis(*aggregate(...))."
        raise InputError("wrong_shape", rule + "; got a matrix and its weights.", remedy)
    if isinstance(matrix, list | tuple) and any(map(is_frame, matrix[:1])):
        raise InputError("wrong_shape", rule + "; got a list of frames.", EXPERTS_HINT)
    if isinstance(matrix, list | tuple) and any(map(is_pandas, matrix[:1])):
        remedy = "Align them with pandas.DataFrame first."
        raise InputError("wrong_shape", rule + "; got a list of Series.", remedy)
    values = None
    with suppress(ValueError):  # Cells of several kinds are ragged.
        values = as_array(matrix, "matrix")
    if values is not None and values.dtype.kind in "biuf":
        is_table = not values.size or values.ndim == 2 or values.shape[2:] in ((2,), (3,), (4,))
        shapes = "have one row per alternative, in shape (n, k) or (n, k, 2 to 4)"
        require_shape(is_table, "matrix", shapes, values.shape, EXPERTS_HINT * (values.ndim > 2))
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        if values.shape[2:] == (2,):
            values = values.repeat(2, axis=2)
        return np.asarray(values) if values.size else []
    rows = [as_list(row, rule) for row in as_list(matrix, rule)]
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            problem = "alternative {row} has {value} ratings, but the first has {count}."
            raise InputError("wrong_shape", problem, row=index, value=len(row), count=len(rows[0]))
    return [list(column) for column in zip(*rows, strict=True)]


def _is_pooled(matrix: Any, weights: Any) -> bool:
    whole = is_frame(matrix) or getattr(matrix, "ndim", 0) == 3
    return whole and (
        isinstance(weights, dict | None) or (isinstance(weights, np.ndarray) and weights.ndim == 2)
    )


def _by_criterion(values: NDArray[Any]) -> Doubles:
    values = values if values.ndim == 3 else values[..., None]
    if values.size <= CACHED:
        return np.array(values.transpose(1, 2, 0), np.float64, order="C")
    vertices = np.empty((*values.shape[1:], len(values)))
    # Transposing is several times faster within the cache.
    for rows in batches(len(values), min(values[0].size, CACHED // 64), CACHED):
        vertices[..., rows] = values[rows].transpose(1, 2, 0)
    return vertices


def _read_columns(
    columns: list[list[Any]], scale: Scale, locate: Locate, in_frame: bool
) -> tuple[Doubles, dict[int, int]]:
    """The vertices, and by criterion the row of the first verdict."""

    def locate_in(criterion: int, error: InputError, row: int) -> InputError:
        if in_frame and criterion == 0 and error.kind == "unknown_term":
            remedy = (
                "If that column names the alternatives, call it {label!r}. Otherwise use a number, "
                "a triangle such as (3, 5, 7), or one of: {terms}."
            )
            fields = {"value": error.value, "label": LABEL_COLUMN, **error.details}
            error = InputError(error.kind, "Unknown term {value!r:.80}.", remedy, **fields)
        return locate(error, criterion, row)

    parts, verdicts = [], {}
    for criterion, cells in enumerate(columns):
        part, verdict = read_cells(cells, scale, partial(locate_in, criterion))
        parts.append(part)
        if verdict is not None:
            verdicts[criterion] = verdict
    width = max(map(len, parts))
    return np.array([widen(part, width, axis=0) for part in parts]), verdicts


def _plain_numbers(cells: list[Any]) -> Doubles | None:
    """The vertices, if the cells are all numbers, all triangles or all trapezoids."""
    if isinstance(cells[0], str):
        return None
    try:
        values = as_array(cells, "cells")
    except ValueError:
        return None
    plain = type(values) is np.ndarray and values.dtype.kind in "biuf"
    if plain and values.shape[1:] in ((), (3,), (4,)):
        return values.reshape(len(cells), -1).T.astype(np.float64)
    return None
