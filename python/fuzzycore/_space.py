"""Rows as the kernels take them, and the change of coordinates that makes a metric Euclidean."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._checks import (
    Floats,
    allocate,
    describe_entry,
    first_place,
    readable_in_place,
)

Doubles = NDArray[np.float64]

# Data are scaled to reach 2**24, not 1: squares then fit float32 both for the finest
# differences beside a huge outlier and for new rows far outside the range.
_REACH_EXPONENT = 24


class Space(NamedTuple):
    """z = matrix @ ((x - shift) * scale), x being the row after its own scaling.

    Kernels apply it tile by tile. A distance between z's, times `unit`, is the metric's.
    """

    shift: Doubles
    scale: Doubles
    unit: float = 1.0
    matrix: Doubles | None = None
    inverse: Doubles | None = None
    row_scaling: str | None = None

    @classmethod
    def identity(cls, columns: int, row_scaling: str | None = None) -> Self:
        return cls(np.zeros(columns), np.ones(columns), row_scaling=row_scaling)

    def place(self, points: Floats) -> "Rows":
        """Points, such as centres, that have had any scaling of rows already."""
        return Rows(points, self._replace(row_scaling=None) if self.row_scaling else self)

    def restore(self, coordinates: Doubles) -> Doubles:
        """The points that `place` maps to `coordinates`."""
        if self.inverse is not None:
            coordinates = coordinates @ self.inverse.T
        return self.shift + coordinates / self.scale


class Rows(NamedTuple):
    values: Floats
    space: Space
    weights: Doubles | None = None
    weight_unit: float = 1.0

    @classmethod
    def of(cls, values: Floats, weights: Doubles | None = None) -> Self:
        """The rows in their own coordinates."""
        unit = 1.0 if weights is None else float(weights.max())
        return cls(readable_in_place(values), Space.identity(values.shape[1]), weights, unit)

    def within(self, space: Space) -> "Rows":
        return Rows(self.values, space, self.weights, self.weight_unit)

    def relative_weights(self) -> Doubles:
        """The weights as the kernels take them."""
        if self.weights is None:
            return np.broadcast_to(1.0, len(self.values))
        return self.weights / self.weight_unit

    def embed(self, n_jobs: int | None = 1) -> Doubles:
        """Every row's coordinates, rounded as the kernels round them."""
        matrix = self.space.matrix
        shape = self.values.shape if matrix is None else (len(self.values), len(matrix))
        coordinates = allocate(shape, self.values.dtype)
        _core.embed(self, coordinates, n_jobs)
        return coordinates.astype(np.float64, copy=False)

    def sample(self, size: int, certain: list[int], seed: int, n_jobs: int | None) -> "Rows":
        """About `size` rows, weighted to stand in for all; every row if there are not many more."""
        if len(self.values) <= 2 * size:
            return self
        drawn, weights = _core.draw_sample(self, size, certain, seed, n_jobs)
        return Rows.of(self.values[drawn], weights).within(self.space)


def finite_ranges(rows: Rows, n_jobs: int | None) -> tuple[Doubles, Doubles]:
    """Each column's least and greatest value. Refuses NaN and infinity."""
    ranges = _core.ranges(rows, n_jobs)
    if ranges is None:
        row, column = place = first_place(~np.isfinite(rows.values))
        raise ValueError(
            f"{describe_entry('X', place, rows.values[place])} (row {row}, column {column}); "
            "values must be finite, and not masked. Drop or impute such rows first."
        )
    return ranges


def check_row_scaling(rows: Rows, row_scaling: str | None) -> None:
    """Refuse a row that has weight but no direction to compare."""
    if row_scaling is None:
        return
    values, standard = rows.values, row_scaling == "standard"
    level = values[:, :1] if standard else np.zeros((len(values), 1))
    suspects = np.flatnonzero(values[:, -1] == level[:, 0])
    flat = suspects[(values[suspects] == level[suspects]).all(axis=1)]
    flat = flat[rows.relative_weights()[flat] > 0]
    if flat.size:
        raise ValueError(
            f"Row {flat[0]} of X is flat: every value is {level[flat[0], 0]}, so it has no "
            f"{'correlation' if standard else 'angle'} with other rows. "
            "Drop it, or use another metric."
        )


def check_resolution(rows: Rows, reach: Doubles) -> None:
    """Refuse a value so far out that, scaled to fit, the other rows' differences would vanish."""
    values, farthest = rows.values, float(reach.max())
    ratio = 1e23 if values.dtype == np.float32 else 1e150
    if farthest < math.sqrt(ratio):
        return
    weighted = np.flatnonzero(rows.relative_weights())
    halves = np.unique(values[weighted[:: 1 + len(weighted) // 2048]] / 2, axis=0)
    gaps = np.sort(np.abs(np.diff(halves, axis=0)).max(axis=1))
    if gaps.size and float(gaps[(gaps.size - 1) // 2]) < farthest / ratio:
        column = int(reach.argmax())
        place = int(weighted[np.abs(values[weighted, column]).argmax()]), column
        raise ValueError(
            f"{describe_entry('X', place, values[place])}, too far from the other rows for "
            f"{values.dtype} to tell them apart. If it stands for no data, drop such rows."
        )


def scaled_space(
    shift: Doubles, reach: Doubles, dtype: Any, factors: Doubles | None = None
) -> Space:
    """Columns times `factors`, and times a power of two that keeps their squares in range."""
    room = np.finfo(dtype).maxexp - 2
    if factors is None:
        exponent = min(_REACH_EXPONENT - math.frexp(reach.max())[1], room)
        return Space(shift, np.full(len(shift), 2.0**exponent), 2.0**-exponent)
    orders = np.frexp(factors)[1]
    exponent = int(
        min(_REACH_EXPONENT - (np.frexp(reach)[1] + orders).max(), room - max(orders.max(), 0))
    )
    scale = np.ldexp(factors, exponent).astype(dtype).astype(np.float64)
    return Space(shift, np.maximum(scale, np.finfo(dtype).tiny), 2.0**-exponent)
