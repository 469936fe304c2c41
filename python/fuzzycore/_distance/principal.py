"""The principal components of a table."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import Deviations
from .._utils.blas import serial_blas
from .._utils.checks import is_sparse
from .._utils.types import Doubles, Floats

# Up to this size, all eigenvectors cost less than the iteration for a few.
_EXACT = 64
# Three steps bring the leading variances within a few percent.
_SPARE_AXES, _STEPS = 6, 3
# More than the topics that a search for clusters tells apart.
_SPARSE_AXES = 64
_Product = Callable[[Any], Any]


def principal_axes(deviations: Doubles) -> tuple[Doubles, Doubles]:
    """All the axes as rows, in any order, and the sum of squares along each."""
    if len(deviations) >= deviations.shape[1]:
        squares, axes = np.linalg.eigh(deviations.T @ deviations)
        return axes.T, np.maximum(squares, 0)
    _, lengths, axes = np.linalg.svd(deviations, full_matrices=False)
    return axes, lengths**2


def principal_scores(deviations: Any, count: int) -> Floats:
    """Each row's place along the first `count` principal axes, or fewer if there are no more.

    `deviations` are rows less their mean, as an array or a linear operator.
    """
    rows, columns = deviations.shape
    if min(rows, columns) > max(_EXACT, count):
        size = (columns, count + _SPARE_AXES)
        basis = np.random.default_rng(0).standard_normal(size).astype(deviations.dtype)
        products = (lambda shares: (deviations.T @ shares).T), (lambda axes: deviations @ axes.T)
        deviations = _iterate(deviations @ basis, *products)
    elif rows < columns:
        squares, vectors = _eigen(deviations @ deviations.T)
        return (vectors * np.sqrt(squares))[:, :count]
    return deviations @ _eigen(deviations.T @ deviations)[1][:, :count]


def leading_scores(deviations: Deviations, count: int) -> Floats:
    """Each row's place, in float32, along at most `count` orthogonal axes that nearly span the
    leading principal ones."""
    rows, columns = deviations.shape
    if count == columns:
        return deviations.scores(np.eye(count)).astype(np.float32)
    start = np.random.default_rng(0).random((rows, count)) - 0.5
    with serial_blas():
        return _iterate(start, deviations.sums, deviations.scores).astype(np.float32)


def as_dense_points(rows: Any) -> Any:
    """Dense rows as they are. Of sparse ones, the leading components, taken from the origin."""
    if not is_sparse(rows):
        return rows
    unit = float(abs(rows).max())
    if not unit:
        return np.zeros((rows.shape[0], 1))
    return principal_scores(rows.astype(np.float64) / unit, _SPARSE_AXES) * unit


def _iterate(scores: Any, combine: _Product, project: _Product) -> Any:
    """Subspace iteration (Halko, Martinsson and Tropp, 2011), which drops the axes that are lost to
    rounding. `combine` sums the rows into axes, and `project` gives the rows' scores on those."""
    for _ in range(_STEPS):
        axes = combine(scores)
        precise = axes.astype(np.float64, copy=False)
        squares, turn = _eigen(precise @ precise.T)
        if not len(squares):
            return scores[:, :0]
        scores = project((turn / np.sqrt(squares)).T.astype(axes.dtype) @ axes)
    return scores


def _eigen(products: Any) -> tuple[Doubles, Doubles]:
    """The eigenvalues above rounding, from the greatest, and their eigenvectors as columns."""
    if not isinstance(products, np.ndarray):
        products = products @ np.eye(products.shape[0], dtype=products.dtype)
    values, vectors = np.linalg.eigh(products)
    kept = np.flatnonzero(values > 8 * np.finfo(values.dtype).eps * values.max(initial=0))[::-1]
    return values[kept], vectors[:, kept]
