"""Rows as the kernels take them, and the change of coordinates that makes a metric Euclidean."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._utils.checks import allocate, readable_in_place
from .._utils.types import Doubles, Flags, Floats
from .sparse import SparseArrays, SparseTable

if TYPE_CHECKING:
    from .blocks import Blocks

Data: TypeAlias = "Rows | Blocks"
Result = TypeVar("Result")

# Data are scaled to reach 2**24, not 1: squares then fit float32 both for the finest
# differences beside a huge outlier and for new rows far outside the range.
_REACH_EXPONENT = 24


class AffineTransform(NamedTuple):
    """z = matrix @ ((x - shift) * scale), x being the row after its own scaling.

    Kernels apply it tile by tile. A distance between z's, times `unit`, is the metric's.
    """

    shift: Doubles
    scale: Doubles
    unit: float = 1.0
    matrix: Doubles | None = None
    inverse: Doubles | None = None
    row_scaling: str | None = None
    # Whether NaN is a missing value. There is then no matrix.
    partial: bool = False

    @classmethod
    def identity(cls, columns: int, row_scaling: str | None = None) -> Self:
        return cls(np.zeros(columns), np.ones(columns), row_scaling=row_scaling)

    @property
    def dimensions(self) -> int:
        return len(self.shift if self.matrix is None else self.matrix)

    @property
    def spherical(self) -> bool:
        """Whether rows have length one, and so centres must too."""
        return self.row_scaling == "unit"

    def place(self, points: Floats, dtype: Any) -> "Rows":
        """Whole points, such as centres, that have had any scaling of rows already. In the rows'
        own `dtype`, a row on one is at distance exactly 0."""
        plain = self.row_scaling is None and not self.partial
        transform = self if plain else self._replace(row_scaling=None, partial=False)
        return Rows(np.array(points, dtype, order="C"), transform)

    def restore(self, coordinates: Doubles, dtype: Any) -> Doubles:
        """The points that `place` maps to `coordinates`."""
        if self.inverse is not None:
            coordinates = coordinates @ self.inverse.T
        # Rounding can take a mean of the greatest floats past them.
        greatest = np.finfo(dtype).max
        with np.errstate(over="ignore"):
            points = self.shift + coordinates / self.scale
        return np.maximum(np.minimum(points, greatest), -greatest)


class Rows(NamedTuple):
    # Floats, or a `SparseTable`.
    values: Any
    transform: AffineTransform
    weights: Doubles | None = None
    weight_unit: float = 1.0
    # For a block, the number of its first row in the whole table.
    first: int = 0

    @classmethod
    def of(cls, values: Floats | SparseTable, weights: Doubles | None = None) -> Self:
        """The rows in their own coordinates."""
        unit = 1.0 if weights is None else float(weights.max())
        return cls(_readable(values), AffineTransform.identity(values.shape[1]), weights, unit)

    @property
    def is_sparse(self) -> bool:
        return isinstance(self.values, SparseTable)

    @property
    def sparse_coordinates(self) -> SparseTable:
        table: SparseTable = self.values
        return table.within(self.transform)

    @property
    def sparse(self) -> SparseArrays | None:
        """What a kernel reads in place of the values, if those are sparse."""
        if not self.is_sparse:
            return None
        return self.sparse_coordinates.arrays(self.relative_weights(), self.transform.spherical)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.values.dtype

    def within(self, transform: AffineTransform) -> "Rows":
        return Rows(self.values, transform, self.weights, self.weight_unit, self.first)

    def only(self, rows: NDArray[Any] | slice) -> "Rows":
        """The rows that a mask, a list of places or a slice picks."""
        weights = None if self.weights is None else self.weights[rows]
        return Rows(_readable(self.values[rows]), self.transform, weights, self.weight_unit)

    def observed(self) -> Flags | None:
        """Which values are not missing; None if none can be."""
        return ~np.isnan(self.values) if self.transform.partial else None

    def reduce(
        self,
        task: Callable[["Rows", int | None], Result],
        merge: Callable[[Result, Result], Result],
        n_jobs: int | None,
    ) -> Result:
        """`task` of the rows. Were they `Blocks`, `merge` would join its results."""
        return task(self, n_jobs)

    def total_weight(self) -> float:
        """The sum of the relative weights."""
        return len(self.values) if self.weights is None else float(self.relative_weights().sum())

    def relative_weights(self) -> Doubles:
        """The weights as the kernels take them."""
        if self.weights is None:
            return np.broadcast_to(1.0, len(self.values))
        return self.weights / self.weight_unit

    def embed(self, n_jobs: int | None = 1, missing: float | None = None) -> Doubles:
        """Every row's coordinates, rounded as the kernels round them. A missing value stays NaN,
        unless `missing` is given. Sparse rows give a scipy matrix."""
        if self.is_sparse:
            return self.sparse_coordinates.matrix
        coordinates = allocate((len(self.values), self.transform.dimensions), self.values.dtype)
        _core.embed(self, coordinates, n_jobs)
        if missing is not None and self.transform.partial:
            coordinates[np.isnan(coordinates)] = missing
        return coordinates.astype(np.float64, copy=False)


def _readable(values: Floats | SparseTable) -> Floats | SparseTable:
    return values if isinstance(values, SparseTable) else readable_in_place(values)


def scaling_transform(
    shift: Doubles, reach: Doubles, dtype: Any, factors: Doubles | None = None
) -> AffineTransform:
    """Columns times `factors`, and times a power of two that keeps their squares in range."""
    room = np.finfo(dtype).maxexp - 2
    if factors is None:
        exponent = min(_REACH_EXPONENT - math.frexp(reach.max())[1], room)
        return AffineTransform(shift, np.full(len(shift), 2.0**exponent), 2.0**-exponent)
    orders = np.frexp(factors)[1]
    exponent = int(
        min(_REACH_EXPONENT - (np.frexp(reach)[1] + orders).max(), room - max(orders.max(), 0))
    )
    scale = np.ldexp(factors, exponent).astype(dtype).astype(np.float64)
    return AffineTransform(shift, np.maximum(scale, np.finfo(dtype).tiny), 2.0**-exponent)
