"""The merges of single linkage, as plain arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._utils.checks import check_degree, is_sparse
from .._utils.messages import InputError
from .._utils.types import Doubles, Integers
from .relations import (
    KINDS,
    as_sparse,
    as_square,
    asymmetric,
    by_rows,
    checked_values,
    first_pair,
    rounding,
)

Indices = NDArray[np.uintp]


class Dendrogram(NamedTuple):
    """The n - 1 merges, strongest first. rust/src/relation/dendrogram.rs describes the fields."""

    strengths: Doubles
    merges: Indices
    order: Indices
    joins: Indices
    forest: Indices

    def labels(self, merges: int) -> Integers:
        """The classes after so many merges, numbered in the order of their first nodes."""
        starts = np.flatnonzero(np.concatenate([[True], self.joins >= merges]))
        numbers = np.empty(len(starts), np.intp)
        numbers[np.minimum.reduceat(self.order, starts).argsort()] = np.arange(len(starts))
        labels = np.empty(len(self.order), np.intp)
        labels[self.order] = numbers.repeat(np.diff(starts, append=len(labels)))
        return labels

    def cut_at_degree(self, level: Any, dtype: Any) -> Integers:
        """The classes of the nodes that are joined at a degree of `level` or more."""
        level = check_degree(level, "level")
        # In the relation's own floats, so that 0.7 cuts a float32 relation as `R >= 0.7` does.
        floats: Any = np.float32 if dtype == np.float32 else np.float64
        strengths = self.strengths.astype(floats)
        joined = (strengths >= level) & ((strengths > 0) | (level == 0))
        return self.labels(int(np.count_nonzero(joined)))


def linkage_matrix(merges: Indices, distances: Doubles) -> Doubles:
    """scipy's linkage matrix, from a dendrogram's merges and one distance per merge."""
    one, other, sizes = merges.reshape(-1, 3).T
    return np.column_stack([one, other, distances, sizes])


def link_relation(
    relation: Any, name: str, n_jobs: int | None, *, distances: bool = False
) -> tuple[Any, Dendrogram]:
    """A symmetric relation as a checked matrix, dense or sparse, and its dendrogram. The strengths
    of distances are their negatives, and a sparse matrix of them may hold a pair one way only."""
    kind = "min-max" if distances else "max-min"
    if is_sparse(relation):
        matrix, sparse = as_sparse(relation, name, kind)
        if not distances and (
            pair := _core.sparse_asymmetry(sparse, rounding(matrix.dtype), n_jobs)
        ):
            raise _asymmetric(matrix, name, pair)
        return matrix, Dendrogram(*_core.sparse_dendrogram(sparse, distances, n_jobs))
    matrix, _ = as_square(relation, name)
    tolerance = rounding(matrix.dtype)
    if not _core.is_symmetric(by_rows(matrix)[0], KINDS[kind], tolerance, n_jobs):
        matrix = checked_values(matrix, name, kind, n_jobs)
        if distances:
            tolerance *= float(matrix.max(initial=1, where=matrix < np.inf))
        if pair := first_pair(matrix, lambda arcs, mirror: arcs > mirror + tolerance):
            raise _asymmetric(matrix, name, (min(pair), max(pair)))
    return matrix, Dendrogram(*_core.dense_dendrogram(by_rows(matrix)[0], distances))


def _asymmetric(matrix: Any, name: str, place: tuple[int, int]) -> InputError:
    greater = (
        "{argument}.maximum({argument}.T)"
        if is_sparse(matrix)
        else "np.maximum({argument}, {argument}.T)"
    )
    return asymmetric(matrix, name, place, "Use " + greater + " to keep the greater of each pair.")
