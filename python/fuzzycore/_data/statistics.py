"""Summaries of rows, the same however the rows are cut into blocks."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._utils.operands import quotient
from .._utils.types import Doubles
from .rows import Data, Rows

# So many rows stand in for a large table.
SAMPLE_ROWS = 8192

Columns = tuple[NDArray[Any], ...]


class ColumnStatistics(NamedTuple):
    """Each coordinate's relative weight, mean and variance, and the count of rows with weight."""

    weight: Doubles
    mean: Doubles
    variance: Doubles
    rows: int


def column_statistics(data: Data, n_jobs: int | None) -> ColumnStatistics:
    (weight, mean, squares), count = data.reduce(_moments, _merge_moments, n_jobs)
    return ColumnStatistics(weight, mean, quotient(squares, weight), count)


def _moments(rows: Rows, n_jobs: int | None) -> tuple[Doubles, int]:
    count = len(rows.values) if rows.weights is None else np.count_nonzero(rows.weights)
    if rows.is_sparse:
        return rows.sparse_coordinates.moments(rows.relative_weights()), int(count)
    return _core.moments(rows, n_jobs), int(count)


def _merge_moments(one: tuple[Doubles, int], other: tuple[Doubles, int]) -> tuple[Doubles, int]:
    (weight, mean, squares), (more, other_mean, other_squares) = one[0], other[0]
    share, gap = more / np.maximum(weight + more, 1e-300), other_mean - mean
    squares = squares + other_squares + gap * gap * weight * share
    return np.array([weight + more, mean + gap * share, squares]), one[1] + other[1]


def scatter(data: Data, mean: Doubles, n_jobs: int | None) -> Doubles:
    """Σ w (z − mean)(z − mean)ᵀ."""
    return data.reduce(lambda rows, n_jobs: _core.scatter(rows, mean, n_jobs), operator.add, n_jobs)


def distinct_rows(data: Data, most: int) -> list[int]:
    """The first rows with weight that differ from one another, `most` at the most."""
    if isinstance(data, Rows):
        return _core.distinct_rows(comparable(data), most)
    transform = data.transform

    def first_of(rows: Rows, places: NDArray[Any]) -> Columns:
        found = _core.distinct_rows(rows, most) if len(places) else []
        return places[found], rows.values[found]

    def merge(one: Columns, other: Columns) -> Columns:
        places, values = join_columns(one, other)
        return first_of(Rows(values, transform), places)

    places, _ = data.reduce(
        lambda rows, _: first_of(rows, np.arange(len(rows.values)) + rows.first), merge, 1
    )
    return places.tolist()


def comparable(rows: Rows) -> Rows:
    """Dense rows that are equal where these are."""
    if not rows.is_sparse:
        return rows
    return Rows.of(rows.sparse_coordinates.fingerprints(), rows.weights)


def gather(data: Data) -> Rows:
    """All the rows, in memory."""
    if isinstance(data, Rows):
        return data
    values, weights = data.reduce(
        lambda rows, _: (rows.values, rows.relative_weights()), join_columns, 1
    )
    given = None if data.weights is None else np.asarray(weights * data.weight_unit, np.float64)
    return Rows(np.ascontiguousarray(values), data.transform, given, data.weight_unit)


def join_columns(one: Columns, other: Columns) -> Columns:
    return tuple(np.concatenate(pair) for pair in zip(one, other, strict=True))
