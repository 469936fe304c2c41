"""C-means' metrics, each as the space in which it is the Euclidean distance."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._checks import as_floats, check_choice
from .._space import (
    Doubles,
    Rows,
    Space,
    check_resolution,
    check_row_scaling,
    finite_ranges,
    scaled_space,
)

METRICS = ("euclidean", "diagonal", "mahalanobis", "correlation")
# Finding the axes takes the cube of their count.
_MOST_AXES = 4096


def metric_space(rows: Rows, metric: Any, n_jobs: int | None) -> Space:
    """The space in which `metric`, fitted to `rows`, is the Euclidean distance."""
    low, high = finite_ranges(rows, n_jobs)
    dtype = rows.values.dtype
    # Of each range, the point nearest zero: taking it off removes an offset and loses no digit,
    # whereas an outlier can drag the mean far enough to round the other rows together.
    shift = np.minimum(np.maximum(low, 0.0), high)
    reach = np.maximum(high - shift, shift - low)
    if not isinstance(metric, str) or metric == "euclidean":
        check_resolution(rows, reach)
    if not isinstance(metric, str):
        return _matrix_space(metric, shift, reach, dtype)
    check_choice(metric, "metric", METRICS)
    if metric == "euclidean":
        return scaled_space(shift, reach, dtype)
    if metric == "correlation":
        check_row_scaling(rows, "standard")
        return Space.identity(len(shift), "standard")
    return _standardized_space(rows, shift, reach, metric == "mahalanobis", n_jobs)


def _matrix_space(metric: Any, shift: Doubles, reach: Doubles, dtype: Any) -> Space:
    columns = len(shift)
    matrix = as_floats([] if callable(metric) else metric, "metric").astype(np.float64)
    if matrix.shape != (columns, columns):
        raise ValueError(
            f"metric must be one of {', '.join(map(repr, METRICS))}, or a positive definite "
            f"matrix of shape {(columns, columns)}; got {metric!r:.80}."
        )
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

    variances, axes = _principal_axes(rows.within(by_range), mean, variance, varies, n_jobs)
    kept = above_rounding(variances, dtype)
    axes, deviations = axes[:, kept] * varies[:, None], np.sqrt(variances[kept])
    whitening = np.ascontiguousarray((axes / deviations).T)
    return space._replace(matrix=whitening, inverse=axes * deviations)


def _principal_axes(
    rows: Rows, mean: Doubles, variance: Doubles, varies: NDArray[np.bool_], n_jobs: int | None
) -> tuple[Doubles, Doubles]:
    """The eigenvalues of the columns' correlation matrix, and its eigenvectors as columns."""
    count, columns = rows.values.shape
    if min(count, columns) > _MOST_AXES:
        raise ValueError(
            f"metric='mahalanobis' takes at most {_MOST_AXES:,} rows or {_MOST_AXES:,} columns, "
            f"and X has shape {(count, columns)}. Reduce it by PCA, or use metric='diagonal'."
        )
    weights = rows.relative_weights()
    lengths = np.where(varies, np.sqrt(variance * weights.sum()), np.inf)
    if count >= columns:
        return np.linalg.eigh(_core.scatter(rows, mean, False, n_jobs) / lengths / lengths[:, None])
    scores = (rows.embed(n_jobs) - mean) / lengths * np.sqrt(weights)[:, None]
    _, singular_values, axes = np.linalg.svd(scores, full_matrices=False)
    return singular_values**2, axes.T


def above_rounding(eigenvalues: Doubles, dtype: Any) -> NDArray[np.bool_]:
    """Which eigenvalues of a scatter matrix, summed from `dtype` values, are not just rounding."""
    return eigenvalues > eigenvalues.max() * max(4 * np.finfo(dtype).eps, 1e-14)
