"""Matrices of dissimilarities or similarities that the user computed."""

import math
from typing import Any

import numpy as np

from .. import _core
from .._utils.checks import allocate, as_floats, entry_error, first_outside, is_sparse
from .._utils.messages import DataWarning, InputError
from .._utils.types import Floats
from .inputs import as_table, check_table_shape
from .relations import (
    as_relation,
    as_sparse,
    as_square,
    asymmetric,
    by_rows,
    check_labels,
    check_square,
    checked_values,
    first_pair,
)

# Of the greatest dissimilarity: what float32, or a formula such as 1 - cosine, leaves behind.
_ROUNDING = 1e-6


PRECOMPUTED = "precomputed", "precomputed_similarity", "precomputed_distance"


def holds_distances(X: Any, metric: str, *, plain: bool) -> bool:
    """Whether `metric` says that X holds distances. `plain` is the answer for "precomputed",
    which is refused if the diagonal suggests otherwise."""
    if metric != "precomputed":
        return metric == "precomputed_distance"
    matrix = X.tocsr() if is_sparse(X) else as_floats(X, "X")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        return plain
    values = matrix.data if is_sparse(X) else matrix
    is_hollow = not np.any(abs(matrix.diagonal()) > 1e-6)
    # A graph of zeros and ones says only which rows are joined.
    if is_hollow != plain and (plain or np.any((values != 0) & (values != 1))):
        raise InputError(
            "wrong_matrix",
            "With metric='precomputed', X must hold {expected}, but its diagonal is {found}.",
            "Say which it holds: metric='precomputed_distance' or 'precomputed_similarity'.",
            argument="X",
            expected="distances" if plain else "similarities",
            found="not zero" if plain else "zero, as that of distances is",
        )
    return plain


def as_distances(X: Any, distances: bool, *, square: bool) -> Any:
    """X checked, dense or CSR, with 1 - s for each similarity s and zero on a square's diagonal."""
    kind = "min-max" if distances else "max-min"
    if not is_sparse(X):
        values = (as_square if square else as_relation)(X, "X")[0]
        check_table_shape(values.shape)
        values = checked_values(values, "X", kind, 1)
        values = values if distances else 1 - values
        if square and values.diagonal().any():
            values = np.where(np.eye(len(values), dtype=bool), 0, values)
        return values
    from scipy.sparse import csr_array

    stored = as_sparse(X, "X", kind, square=square)[0].tocoo()
    kept = (distances | (stored.data > 0)) & ((stored.row != stored.col) | (not square))
    values, own = stored.data[kept].astype(np.float64), np.arange(X.shape[0] * square)
    values = np.concatenate([values if distances else 1 - values, np.zeros(len(own))])
    ends = np.concatenate([stored.row[kept], own]), np.concatenate([stored.col[kept], own])
    return csr_array((values, ends), X.shape)


def as_dissimilarities(X: Any, n_jobs: int | None, similarities: bool = False) -> Floats:
    """A square or condensed matrix, checked, as a square in C order."""
    values = as_distances(_as_matrix(X), False, square=True) if similarities else _as_matrix(X)
    if values.shape[0] != values.shape[1]:
        as_dissimilarity_rows(values, n_jobs)  # NaN is named first, as scikit-learn does.
    check_square(values.shape, "X")
    check_labels(X, X, "The columns and rows of X")
    square, slack = by_rows(values)[0], _slack(values)
    if not _core.is_symmetric(square, float(np.finfo(square.dtype).max), slack, n_jobs):
        square = by_rows(as_dissimilarity_rows(values, n_jobs))[0]
        if pair := first_pair(values, lambda one, mirror: abs(one - mirror) > slack):
            raise asymmetric(values, "X", pair, "Use (X + X.T) / 2, for example.")
    if square.diagonal().max() > slack:
        at = int(square.diagonal().argmax())
        rule = "a row's dissimilarity from itself must be 0"
        remedy = "If these are similarities, use metric='precomputed_similarity'."
        raise entry_error("X", (at, at), square[at, at], rule, remedy, "wrong_matrix")
    return square


def as_dissimilarity_rows(X: Any, n_jobs: int | None, similarities: bool = False) -> Floats:
    """Dissimilarities from other rows: finite, and below zero by rounding at most."""
    values = as_distances(_as_matrix(X), False, square=False) if similarities else _as_matrix(X)
    top = float(np.finfo(values.dtype).max)
    if first_outside(values, top, n_jobs):
        values = np.where((-_slack(values) <= values) & (values < 0), 0, values)
        if place := first_outside(values, top, n_jobs):
            error = entry_error(
                "X", place, values[place], "dissimilarities must be finite, and 0 or more"
            )
            raise error.within("Negative values in data: ") if values[place] < 0 else error
    return values


def mistaken_for_table(values: Any) -> DataWarning | None:
    """A warning if a table is square and symmetric, with a zero diagonal."""
    if type(values) is not np.ndarray or not 3 < values.shape[0] == values.shape[1]:
        return None
    slack, top = _slack(values), float(np.finfo(values.dtype).max)
    hollow = slack > 0 and np.abs(values.diagonal()).max() <= slack
    if not (hollow and _core.is_symmetric(np.abs(by_rows(values)[0]), top, slack, 1)):
        return None
    problem = "{@X} looks like a matrix of distances, but its {@rows} were taken as measurements."
    remedy = "To cluster distances, use {@RelationalFuzzyCMeans} with {@metric:'precomputed'}."
    return DataWarning("distance_matrix", problem, remedy, argument="X")


def _slack(values: Floats) -> float:
    # By the triangle inequality, any one row reaches half of the greatest distance.
    return _ROUNDING * float(np.max(values[0], where=np.isfinite(values[0]), initial=0))


def _as_matrix(X: Any) -> Floats:
    """A table that is not empty. scipy's condensed form becomes its square."""
    values = as_floats(X, "X")
    size = (1 + math.isqrt(1 + 8 * values.size)) // 2
    if values.ndim != 1 or size * (size - 1) != 2 * values.size or size < 2:
        return as_table(values)
    from scipy.spatial.distance import squareform

    allocate((size, size), values.dtype)  # Refuses what cannot fit.
    return squareform(values, checks=False)
