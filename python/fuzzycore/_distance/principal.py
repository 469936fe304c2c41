"""The principal components of a table."""

from typing import Any

import numpy as np

from .._utils.checks import is_sparse
from .._utils.types import Doubles, Floats

# Up to this size, all eigenvectors cost less than the iteration for a few.
_EXACT = 64
_SPARE_AXES, _STEPS = 6, 3
# More than the topics that a search for clusters tells apart.
_SPARSE_AXES = 64


def principal_axes(deviations: Doubles) -> tuple[Doubles, Doubles]:
    """All the axes as rows, in any order, and the sum of squares along each."""
    if len(deviations) >= deviations.shape[1]:
        squares, axes = np.linalg.eigh(deviations.T @ deviations)
        return axes.T, np.maximum(squares, 0)
    _, lengths, axes = np.linalg.svd(deviations, full_matrices=False)
    return axes, lengths**2


def principal_scores(deviations: Any, count: int) -> Floats:
    """Each row's place along the first `count` principal axes, or fewer if there are no more.

    `deviations` are rows less their mean, as an array or a linear operator. A large table
    gets subspace iteration (Halko, Martinsson and Tropp, 2011) from a fixed start.
    """
    rows, columns = deviations.shape
    if min(rows, columns) > max(_EXACT, count):
        size = (columns, count + _SPARE_AXES)
        basis = np.random.default_rng(0).standard_normal(size).astype(deviations.dtype)
        for _ in range(_STEPS):
            basis = deviations.T @ (deviations @ basis)
            squares, turn = _eigen(basis.T.astype(np.float64) @ basis)
            basis = basis @ (turn / np.sqrt(squares)).astype(basis.dtype)
        deviations = deviations @ basis
    elif rows < columns:
        squares, vectors = _eigen(deviations @ deviations.T)
        return (vectors * np.sqrt(squares))[:, :count]
    return deviations @ _eigen(deviations.T @ deviations)[1][:, :count]


def as_dense_points(rows: Any) -> Any:
    """Dense rows as they are. Of sparse ones, the leading components, taken from the origin."""
    if not is_sparse(rows):
        return rows
    unit = float(abs(rows).max())
    if not unit:
        return np.zeros((rows.shape[0], 1))
    return principal_scores(rows.astype(np.float64) / unit, _SPARSE_AXES) * unit


def _eigen(products: Any) -> tuple[Doubles, Doubles]:
    """The eigenvalues above rounding, from the greatest, and their eigenvectors as columns."""
    if not isinstance(products, np.ndarray):
        products = products @ np.eye(products.shape[0], dtype=products.dtype)
    values, vectors = np.linalg.eigh(products)
    kept = np.flatnonzero(values > 8 * np.finfo(values.dtype).eps * values.max(initial=0))[::-1]
    return values[kept], vectors[:, kept]
