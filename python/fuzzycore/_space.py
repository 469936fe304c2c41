"""Rows as the kernels take them, and the change of coordinates that makes a metric Euclidean."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._checks import (
    Floats,
    allocate,
    as_floats,
    check_choice,
    describe_entry,
    first_place,
    readable_in_place,
)

Doubles = NDArray[np.float64]

METRICS = ("euclidean", "diagonal", "mahalanobis", "correlation")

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


def check_row_scaling(values: Floats, row_scaling: str | None) -> None:
    """Refuse a row that has no direction to compare."""
    if row_scaling is None:
        return
    standard = row_scaling == "standard"
    level = values[:, :1] if standard else np.zeros((len(values), 1))
    suspects = np.flatnonzero(values[:, -1] == level[:, 0])
    flat = suspects[(values[suspects] == level[suspects]).all(axis=1)]
    if flat.size:
        raise ValueError(
            f"Row {flat[0]} of X is flat: every value is {level[flat[0], 0]}, so it has no "
            f"{'correlation' if standard else 'angle'} with other rows. "
            "Drop it, or use another metric."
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


def metric_space(rows: Rows, metric: Any, n_jobs: int | None) -> Space:
    """The space in which `metric`, fitted to `rows`, is the Euclidean distance."""
    low, high = finite_ranges(rows, n_jobs)
    dtype = rows.values.dtype
    # Of each range, the point nearest zero: taking it off removes an offset and loses no digit,
    # whereas an outlier can drag the mean far enough to round the other rows together.
    shift = np.minimum(np.maximum(low, 0.0), high)
    reach = np.maximum(high - shift, shift - low)
    if not isinstance(metric, str):
        return _matrix_space(metric, shift, reach, dtype)
    check_choice(metric, "metric", METRICS)
    if metric == "euclidean":
        return scaled_space(shift, reach, dtype)
    if metric == "correlation":
        check_row_scaling(rows.values, "standard")
        return Space.identity(len(shift), "standard")
    return _standardized_space(rows, shift, reach, metric == "mahalanobis", n_jobs)


def _matrix_space(metric: Any, shift: Doubles, reach: Doubles, dtype: Any) -> Space:
    columns = len(shift)
    if callable(metric) or np.shape(metric) != (columns, columns):
        raise ValueError(
            f"metric must be one of {', '.join(map(repr, METRICS))}, or a positive definite "
            f"matrix of shape {(columns, columns)}; got {metric!r:.80}."
        )
    matrix = as_floats(metric, "metric").astype(np.float64)
    refusal = ValueError("metric must be a finite, symmetric and positive definite matrix.")
    if not (np.isfinite(matrix).all() and (matrix.diagonal() > 0).all()):
        raise refusal
    factors = np.sqrt(matrix.diagonal())
    balanced = matrix / factors / factors[:, None]
    if not np.allclose(balanced, balanced.T, atol=1e-6):
        raise refusal
    try:
        root = np.ascontiguousarray(np.linalg.cholesky((balanced + balanced.T) / 2).T)
    except np.linalg.LinAlgError:
        raise refusal from None
    space = scaled_space(shift, reach, dtype, factors)
    return space._replace(matrix=root, inverse=np.linalg.inv(root))


def _standardized_space(
    rows: Rows, shift: Doubles, reach: Doubles, decorrelate: bool, n_jobs: int | None
) -> Space:
    """Unit variances and, if asked, no correlation, on the directions that vary."""
    dtype = rows.values.dtype
    precision = np.finfo(dtype)
    by_range = Space(shift, np.ldexp(1.0, np.minimum(-np.frexp(reach)[1], precision.maxexp - 2)))
    mean, variance = _core.moments(rows.within(by_range), n_jobs)
    deviation = np.sqrt(variance) / by_range.scale
    varies = deviation > precision.tiny
    if not varies.any():
        return scaled_space(shift, reach, dtype)
    # Where the rows span less than all directions, centres are restored through their mean.
    origin = by_range.restore(mean).astype(dtype).astype(np.float64) if decorrelate else shift
    deviation = np.where(varies, deviation, 1.0)
    space = scaled_space(origin, reach, dtype, 1 / deviation)
    if not decorrelate:
        # The least scale silences a constant column, in new rows too.
        return space._replace(scale=np.where(varies, space.scale, precision.tiny))

    scatter = _core.scatter(rows.within(by_range), mean, False, n_jobs)
    lengths = np.where(varies, np.sqrt(scatter.diagonal()), np.inf)
    variances, axes = np.linalg.eigh(scatter / lengths / lengths[:, None])
    kept = above_rounding(variances, dtype)
    axes, deviations = axes[:, kept] * varies[:, None], np.sqrt(variances[kept])
    whitening = np.ascontiguousarray((axes / deviations).T)
    return space._replace(matrix=whitening, inverse=axes * deviations)


def above_rounding(eigenvalues: Doubles, dtype: Any) -> NDArray[np.bool_]:
    """Which eigenvalues of a scatter matrix, summed from `dtype` values, are not just rounding."""
    return eigenvalues > eigenvalues.max() * max(4 * np.finfo(dtype).eps, 1e-14)
