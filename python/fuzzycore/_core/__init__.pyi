"""The Rust kernels. rust/src/bindings says what each takes and returns."""

from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from .._data.relations import SparseRows
from .._data.rows import Rows
from .._distance.kdtree import Coordinates
from . import cmeans, decision, density, image, inference, relational, schemes, similarity, validity

_Doubles: TypeAlias = NDArray[np.float64]
_Floats: TypeAlias = NDArray[np.floating[Any]]
_Indices: TypeAlias = NDArray[np.uintp]
_Dendrogram: TypeAlias = tuple[_Doubles, _Indices, _Indices, _Indices, _Indices]
_Jobs: TypeAlias = int | None

__all__ = [
    "Deviations",
    "__version__",
    "all_within",
    "closure",
    "cmeans",
    "compose",
    "decision",
    "dense_dendrogram",
    "dense_path",
    "density",
    "distance_matrix",
    "distinct_rows",
    "draw_sample",
    "embed",
    "fill_closure",
    "image",
    "inference",
    "is_symmetric",
    "meeting_steps",
    "moments",
    "ranges",
    "relational",
    "row_sum_range",
    "scatter",
    "schemes",
    "simd_lanes",
    "similarity",
    "sparse_asymmetry",
    "sparse_dendrogram",
    "sparse_path",
    "table_dendrogram",
    "thin_rows",
    "validity",
]

__version__: str

def simd_lanes() -> int: ...

@final
class Deviations:
    def __new__(cls, rows: Rows, mean: _Doubles, directions: bool, n_jobs: _Jobs) -> Self: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    def scores(self, axes: _Doubles) -> _Doubles: ...
    def span(self) -> _Floats | None: ...
    def sums(self, shares: _Doubles) -> _Doubles: ...

# Tables
def row_sum_range(rows: Rows) -> tuple[float, float]: ...
def all_within(values: _Floats, top: float, n_jobs: _Jobs) -> bool: ...
def ranges(rows: Rows, n_jobs: _Jobs) -> tuple[_Doubles, _Doubles] | None: ...
def moments(rows: Rows, n_jobs: _Jobs) -> _Doubles: ...
def scatter(rows: Rows, mean: _Doubles, n_jobs: _Jobs) -> _Doubles: ...
def embed(rows: Rows, out: _Floats, n_jobs: _Jobs) -> None: ...
def distinct_rows(rows: Rows, most: int) -> list[int]: ...
def thin_rows(rows: Rows, most: float) -> tuple[_Indices, _Doubles, tuple[float, float]]: ...
def draw_sample(
    rows: Rows,
    first: int,
    rates: tuple[float, float, float],
    center: _Doubles,
    certain: list[int],
    seed: int,
    n_jobs: _Jobs,
) -> tuple[_Indices, _Doubles]: ...

# Pairs of rows
def distance_matrix(
    x: Rows, y: Rows, distance: str, units: tuple[float, float], out: _Floats, n_jobs: _Jobs
) -> None: ...

# Relations
def compose(left: _Floats, right: _Floats, kind: str, out: _Floats, n_jobs: _Jobs) -> None: ...
def is_symmetric(relation: _Floats, top: float, tolerance: float, n_jobs: _Jobs) -> bool: ...
def closure(relation: _Floats, kind: str, symmetric: bool, out: _Floats, n_jobs: _Jobs) -> None: ...
def dense_path(relation: _Floats, ends: tuple[int, int]) -> tuple[float, list[int]]: ...
def sparse_path(relation: SparseRows, ends: tuple[int, int]) -> tuple[float, list[int]]: ...
def sparse_asymmetry(
    relation: SparseRows, tolerance: float, n_jobs: _Jobs
) -> tuple[int, int] | None: ...

# Trees
def dense_dendrogram(relation: _Floats, distances: bool) -> _Dendrogram: ...
def sparse_dendrogram(relation: SparseRows, distances: bool, n_jobs: _Jobs) -> _Dendrogram: ...
def table_dendrogram(table: Coordinates, n_jobs: _Jobs) -> _Dendrogram: ...
def meeting_steps(
    forest: _Indices, one: _Indices, other: _Indices, out: NDArray[np.intp], n_jobs: _Jobs
) -> None: ...
def fill_closure(
    order: _Indices, joins: _Doubles, diagonal: _Doubles, out: _Floats, n_jobs: _Jobs
) -> None: ...
