"""Weights by the analytic hierarchy process, from pairwise comparisons."""

import warnings
from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .._utils.checks import as_array, first_place, is_frame
from .._utils.messages import InputError
from .._utils.require import require, require_at_most
from .._utils.types import Doubles
from ._aggregate import by_expert, naming, positions, read_expert_weights
from ._cells import COMPARISON_SCALE, Scale, read_scale, show
from ._comparisons import THRESHOLD, Comparisons
from ._criteria import EXPERT
from ._frames import Layout, Names, read_frame
from ._table import as_list, check_vertices, read_cells, widen
from ._weights import JudgedWeights

# How far a judgement times its mirror may be from 1. That lets 0.13 stand for 1/8.
_ROUNDING = 0.05
_GREATEST, _MOST_CRITERIA = 1e6, 500


def ahp(
    comparisons: Any, *, expert_weights: Any = None, scale: Mapping[str, Any] | None = None
) -> JudgedWeights:
    """Criteria weights from pairwise comparisons (Saaty, 1980; fuzzy: Buckley, 1985).

    Numbers give Saaty's eigenvector. Fuzzy numbers and words give Buckley's fuzzy geometric mean.
    A consistency ratio above 0.1 gives a `DataWarning` that names the judgement to revisit.

    Parameters
    ----------
    comparisons : square array, nested lists or data frame; or a list or dict of them by expert
        A cell says how many times its row's criterion outweighs its column's, usually from 1/9
        to 9. It is a number, a fuzzy number, a term, or text such as "1/3" or "1/strong". Of two
        mirrored cells, one may be blank. Several experts are pooled by the geometric mean.
    expert_weights : one number per expert, default=ones
    scale : dict of term to fuzzy number, optional
        The default terms are "equal", "moderate", "strong", "very strong" and "extreme".

    Returns
    -------
    JudgedWeights

    Examples
    --------
    >>> ahp([[1, 2, 6], [None, 1, 3], [None, None, 1]]).weights.round(6).tolist()
    [0.6, 0.3, 0.1]
    """
    terms = read_scale(scale, "scale", COMPARISON_SCALE)
    ratios: dict[Hashable, float] = {}
    if _holds_experts(comparisons):
        pooled, ratios = _pool(comparisons, expert_weights, terms)
    else:
        if expert_weights is not None:
            read_expert_weights(expert_weights, range(1))
        pooled = _read_matrix(comparisons, terms)
        if warning := pooled.warning():
            warnings.warn(warning, stacklevel=2)
    method, figures = "AHP", {}
    if pooled.is_fuzzy:
        method, figures["geometric_mean"] = "fuzzy AHP", pooled.means
    return JudgedWeights(
        pooled.weights, pooled.criteria, method, pooled.layout, figures, THRESHOLD, ratios, pooled
    )


def _pool(
    comparisons: Any, expert_weights: Any, scale: Scale
) -> tuple[Comparisons, dict[Hashable, float]]:
    """The experts' geometric mean and, if they are several, their consistency ratios."""
    experts, given = by_expert(comparisons, "comparisons")
    shares, matrices = read_expert_weights(expert_weights, experts), []
    for expert, matrix in zip(experts, given, strict=True):
        with naming(expert):
            matrices.append(_read_matrix(matrix, scale))
    first = next((matrix for matrix in matrices if matrix.layout), matrices[0])
    width = max(len(matrix.values) for matrix in matrices)
    logs, ratios = np.zeros((width, *first.values.shape[1:])), {}
    for expert, matrix, share in zip(experts, matrices, shares / shares.sum(), strict=True):
        with naming(expert):
            order = positions(matrix.criteria, first.criteria, "criterion")
        own = Comparisons(matrix.values[:, order][:, :, order], first.criteria, None)
        logs += share * np.log(widen(own.values, width, axis=0))
        ratios[expert] = own.ratio
        if share and (warning := own.warning()):
            warnings.warn(warning.within(EXPERT, expert=repr(expert)), stacklevel=3)
    pooled = Comparisons(np.exp(logs), first.criteria, first.layout)
    return pooled, ratios if len(ratios) > 1 else {}


def _holds_experts(given: Any) -> bool:
    """Three matrices of 3 × 3 look like one of triangles, whose diagonal holds only ones."""
    if type(given) is np.ndarray and given.ndim < 4 and given.shape[1:2] != given.shape[2:]:
        return False
    if isinstance(given, Mapping):
        return True
    try:
        if is_frame(given) or is_frame(given[0]):
            return not is_frame(given)
        if not isinstance(given[0][0], list | tuple | np.ndarray) or len(given[0][0]) != len(
            given[0]
        ):
            return False
        diagonal = (part for at, row in enumerate(given) for part in row[at])
        return len(given) != len(given[0]) or not all(np.all(part == 1) for part in diagonal)
    except (TypeError, LookupError):
        return False  # The reader says what is wrong.


def _read_matrix(matrix: Any, scale: Scale) -> Comparisons:
    if not scale.numerals and (values := _reciprocal_numbers(matrix)) is not None:
        return Comparisons(values, range(values.shape[1]), None)
    rows, criteria, layout = _read_rows(matrix)
    count = len(rows)
    require_at_most(count, _MOST_CRITERIA, "comparisons", "criteria")
    lengths = sorted(set(map(len, rows)))
    rule = "be square, with {count} cells per row"
    require(
        lengths == [count] == [len(criteria)],
        "comparisons",
        rule,
        lengths,
        kind="wrong_shape",
        count=count,
    )

    def locate(error: InputError, *place: int) -> InputError:
        row, column = (criteria[at] for at in divmod(place[-1], count))
        return error.within("{row!r} against {column!r}: ", row=row, column=column)

    cells = read_cells([cell for row in rows for cell in row], scale, locate)[0]
    check_vertices(cells[None], locate, blanks=True)
    values = cells.reshape(-1, count, count)
    diagonal = np.eye(count, dtype=bool)
    np.copyto(values, 1, where=diagonal & np.isnan(values))
    mirror = values[::-1].swapaxes(1, 2)
    faults = {
        "{value} is not from 1e-6 to 1e6. Write 1/3 for a third as important, or leave the cell "
        "blank if its mirror is filled.": (values < 1 / _GREATEST) | (values > _GREATEST),
        "{value} must be 1, as a criterion equals itself.": diagonal & (values != 1),
        "The cell and its mirror are both blank.": np.isnan(values) & np.isnan(mirror),
        "The comparisons are not reciprocal: this is {value}, so its mirror should be {expected}, "
        "but it is {mirror}. Correct one of them.": abs(values * mirror - 1) > _ROUNDING,
    }
    for problem, wrong in faults.items():
        if wrong.any():
            row, column = first_place(wrong.any(axis=0))
            cell = values[:, row, column]
            with np.errstate(divide="ignore"):
                shown = {
                    "value": cell,
                    "expected": 1 / cell[::-1],
                    "mirror": values[:, column, row],
                }
            fields: Any = {name: show(x.round(3).tolist()) for name, x in shown.items()}
            raise locate(InputError("invalid_judgement", problem, **fields), row * count + column)
    # The greater of two mirrored cells is the judgement, and the lesser is its rounded inverse.
    logs, opposite = np.log(values), np.log(mirror)
    logs = np.where((logs > opposite) | np.isnan(opposite), logs, -opposite) * (logs != opposite)
    return Comparisons(np.exp(np.sort(logs, axis=0)), criteria, layout)


def _reciprocal_numbers(matrix: Any) -> Doubles | None:
    """The vertices of a matrix that is complete and reciprocal, so that no cell needs reading."""
    if type(matrix) is list:
        with suppress(ValueError):  # Cells of several kinds are ragged.
            matrix = as_array(matrix, "comparisons")
    if type(matrix) is not np.ndarray or matrix.dtype != np.float64 or not matrix.size:
        return None
    count = matrix.shape[0] if matrix.ndim > 1 else 0
    if matrix.shape[1:] not in ((count,), (count, 3), (count, 4)) or count > _MOST_CRITERIA:
        return None
    values = matrix.reshape(count, count, -1).transpose(2, 0, 1).copy()
    # On a small array, argmin and argmax take a fraction of the time of min and max.
    if (
        not 1 / _GREATEST
        <= values.item(values.argmin())
        <= values.item(values.argmax())
        <= _GREATEST
    ):
        return None
    errors = abs(values * values[::-1].swapaxes(1, 2) - 1)
    if len(values) > 1 and (
        np.count_nonzero(values[:-1] > values[1:]) or set(values[0].diagonal().tolist()) != {1}
    ):
        return None
    return values if errors.item(errors.argmax()) < 1e-14 else None


def _read_rows(matrix: Any) -> tuple[list[list[Any]], Names, Layout | None]:
    """The rows in the order of the columns, and the columns' names."""
    if not is_frame(matrix):
        rule = "The comparisons must be a square table"
        rows = [as_list(row, rule) for row in as_list(matrix, rule)]
        return rows, range(len(rows)), None
    frame = read_frame(matrix)
    columns, labels, criteria = frame.columns(), frame.labels, frame.criteria
    if columns and len(columns) == len(columns[0]) + 1:  # The names are in the first column.
        labels, criteria = tuple(columns.pop(0)), criteria[1:]
    rows = list(map(list, zip(*columns, strict=True)))
    if labels and labels != tuple(range(len(rows))) and len(rows) == len(criteria):
        rows = [rows[at] for at in np.arange(len(rows))[positions(labels, criteria, "criterion")]]
    return rows, criteria, frame.layout
