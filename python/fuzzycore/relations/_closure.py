"""Composition and transitive closure."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._data.relations import (
    KINDS,
    as_dense,
    as_relation,
    as_square,
    by_rows,
    check_labels,
    checked_values,
)
from .._utils.checks import allocate, check_choice, check_n_jobs, is_sparse, readable_in_place
from .._utils.require import require_shape
from .._utils.types import Floats


def compose(R: Any, S: Any, *, kind: str = "max-min", n_jobs: int | None = None) -> NDArray[Any]:
    """The composition of two relations: entry (i, j) is the best of R[i, k] with S[k, j] over k.

    Parameters
    ----------
    R : array of shape (n, p) or (p,)
    S : array of shape (p, q) or (p,)
        Degrees in [0, 1]; for "min-max", any distances, with infinity for no arc.
    kind : {"max-min", "min-max", "max-product", "max-lukasiewicz"}, default="max-min"
        How to choose among the k, and how to combine the two steps.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Returns
    -------
    array of the shape of ``R @ S``
        Boolean if both are, float32 if neither is wider, and otherwise float64.

    Examples
    --------
    >>> compose([0.2, 1.0], [[0.9, 0.1], [0.5, 0.7]]).tolist()
    [0.5, 0.7]
    """
    kind, n_jobs = check_choice(kind, "kind", KINDS), check_n_jobs(n_jobs)
    (left, crisp), (right, right_crisp) = as_relation(R, "R"), as_relation(S, "S")
    chains = {left.ndim, right.ndim} <= {1, 2} and left.shape[-1] == right.shape[0]
    rule = "be a matrix or a vector with one row for each column of R, whose shape is {left}"
    require_shape(chains, "S", rule, right.shape, left=left.shape)
    check_labels(R, S, "The columns of R and the rows of S")
    out = allocate(left.shape[:-1] + right.shape[1:], np.result_type(left, right))
    left = checked_values(left, "R", kind, n_jobs)
    right = checked_values(right, "S", kind, n_jobs)
    if right.ndim == 1:
        # The kernel's lanes run along the result's rows, so make the result one row.
        left, right = right, left.T if left.ndim == 2 else left[:, None]
    fill_composition(np.atleast_2d(left), right, kind, out, n_jobs)
    return (out.astype(bool) if crisp and right_crisp else out)[()]


def fill_composition(
    left: Floats, right: Floats, kind: str, out: Floats, n_jobs: int | None
) -> None:
    left, right = (readable_in_place(side.astype(out.dtype, copy=False)) for side in (left, right))
    _core.compose(left, right, kind, out.reshape(len(left), -1), n_jobs)


def closure(R: Any, *, kind: str = "max-min", n_jobs: int | None = None) -> NDArray[Any]:
    """The transitive closure R ∪ R² ∪ R³ ∪ …: the strength of the best path between each pair.

    No reflexivity is added: the diagonal is the strongest cycle through each node.

    Parameters
    ----------
    R : array or scipy sparse matrix of shape (n, n)
        Degrees in [0, 1]; for "min-max", any distances, with infinity for no arc.
    kind : {"max-min", "min-max", "max-product", "max-lukasiewicz"}, default="max-min"
        As in `compose`. On distances, "min-max" gives the subdominant ultrametric.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Returns
    -------
    array of shape (n, n)
        Boolean or float32 if R is, and otherwise float64.

    Examples
    --------
    >>> closure([[0, 0.7], [0.3, 0]]).tolist()
    [[0.3, 0.7], [0.3, 0.3]]
    """
    top, n_jobs = KINDS[check_choice(kind, "kind", KINDS)], check_n_jobs(n_jobs)
    values, crisp = as_square(as_dense(R, "R", kind) if is_sparse(R) else R, "R")
    out = allocate(values.shape, values.dtype)
    square, transposed = by_rows(values)
    # A symmetric relation has its range checked in the same reading.
    symmetric = _core.is_symmetric(square, top, 0.0, n_jobs)
    if not symmetric and (checked := checked_values(values, "R", kind, n_jobs)) is not values:
        return closure(checked, kind=kind, n_jobs=n_jobs)
    _core.closure(square, kind, symmetric, out, n_jobs)
    closed = out.T if transposed else out
    return closed.astype(bool) if crisp else closed
