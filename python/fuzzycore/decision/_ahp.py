"""Weights by the analytic hierarchy process, from pairwise comparisons."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .._utils.checks import first_place, is_frame
from .._utils.messages import InputError
from .._utils.require import require_at_most, require_shape
from .._utils.types import Doubles
from ._aggregate import by_expert, naming, positions, read_expert_weights
from ._cells import COMPARISON_SCALE, Scale, read_scale, show
from ._criteria import EXPERT
from ._frames import Layout, Names, read_frame
from ._problem import centroid
from ._table import as_list, check_vertices, read_cells, widen
from ._weights import JudgedWeights, Judgement, inconsistency

# Saaty's (1980) mean consistency index of random matrices of 3 to 15 criteria.
_RANDOM_INDEX = [0.58, 0.9, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.48, 1.56, 1.57, 1.59]
_THRESHOLD = 0.1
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
    several = _holds_experts(comparisons)
    experts, given = by_expert(comparisons if several else [comparisons], "comparisons")
    shares = read_expert_weights(expert_weights, experts)
    matrices = []
    for expert, matrix in zip(experts, given, strict=True):
        with naming(expert, several):
            matrices.append(_read_matrix(matrix, terms))
    _, criteria, layout = next((m for m in matrices if m.layout), matrices[0])
    width = max(len(matrix.logs) for matrix in matrices)
    pooled, ratios = np.zeros((width, len(criteria), len(criteria))), {}
    for expert, matrix, share in zip(experts, matrices, shares / shares.sum(), strict=True):
        with naming(expert, several):
            order = positions(matrix.criteria, criteria, "criterion")
        logs = widen(matrix.logs, width, axis=0)[:, order][:, :, order]
        pooled += share * logs
        _, ratios[expert], judgement = _assess(logs, criteria)
        if share and judgement and ratios[expert] > _THRESHOLD:
            warning = inconsistency(ratios[expert], _THRESHOLD, judgement)
            warnings.warn(
                warning.within(EXPERT, expert=repr(expert)) if several else warning, stacklevel=2
            )

    weights, ratio, judgement = _assess(pooled, criteria)
    crisp, method, figures = weights, "AHP", {}
    if (pooled[0] < pooled[-1]).any():
        means = np.exp(pooled.mean(axis=2))
        weights = (means / means.sum(axis=1)[::-1, None]).T
        crisp = centroid(weights.T) / centroid(weights.T).sum()
        method, figures = "fuzzy AHP", {"geometric_mean": means}
    return JudgedWeights(
        *(weights, crisp, criteria, method, layout, figures),
        *(ratio, _THRESHOLD, judgement, ratios if len(ratios) > 1 else {}),
        dict(zip(criteria, np.exp(pooled).round(12).transpose(2, 0, 1), strict=True)),
    )


class _Matrix(NamedTuple):
    """`logs` of the judgements has the shape (vertices, criteria, criteria)."""

    logs: Doubles
    criteria: Names
    layout: Layout | None


def _holds_experts(given: Any) -> bool:
    """Three matrices of 3 × 3 look like one of triangles, whose diagonal holds only ones."""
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


def _read_matrix(matrix: Any, scale: Scale) -> _Matrix:
    rows, criteria, layout = _read_rows(matrix)
    count = len(rows)
    require_at_most(count, _MOST_CRITERIA, "comparisons", "criteria")
    shape = count, *sorted(set(map(len, rows)))
    require_shape(shape == (len(criteria),) * 2, "comparisons", "be square", shape)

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
    return _Matrix(np.sort(logs, axis=0), criteria, layout)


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


def _assess(logs: Doubles, criteria: Names) -> tuple[Doubles, float, Judgement | None]:
    """The eigenvector, consistency ratio and least consistent judgement of the middle values."""
    middle, count = (logs[(len(logs) - 1) // 2] + logs[len(logs) // 2]) / 2, len(criteria)
    roots, vectors = np.linalg.eig(np.exp(middle))
    principal: Doubles = abs(vectors[:, roots.real.argmax()])
    principal /= principal.sum()
    means = middle.mean(axis=1)
    excess = middle - (means[:, None] - means)
    if count < 3 or excess.max() < 1e-9:
        return principal, 0.0, None
    # Beyond Saaty's table, the line that Alonso and Lamata (2006) fitted.
    random = _RANDOM_INDEX[count - 3] if count <= 15 else (1.7699 * count - 4.3513) / (count - 1)
    ratio = max(roots.real.max() - count, 0) / (count - 1) / random
    # Of equally inconsistent judgements, as any three criteria have, the strongest.
    row, column = divmod(np.lexsort((middle.ravel(), abs(excess).round(9).ravel()))[-1], count)
    # The geometric mean of the paths through each third criterion.
    implied = middle[row, column] - excess[row, column] * count / (count - 2)
    given, implied = np.exp([middle[row, column], implied]).round(9).tolist()
    return principal, float(ratio), Judgement(criteria[row], criteria[column], given, implied)
