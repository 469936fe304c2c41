"""Metrics, each as the affine transform after which it is the Euclidean distance."""

from typing import Any

import numpy as np

from .._data.ranges import check_resolution, check_row_scaling, finite_ranges
from .._data.rows import AffineTransform, Data, Rows, scaling_transform
from .._data.sampling import spaced_values
from .._data.scaling import Standardizer, range_transform
from .._data.statistics import column_statistics, gather, scatter
from .._data.tables import weighted
from .._utils.checks import as_floats, check_choice
from .._utils.messages import InputError
from .._utils.require import require
from .._utils.types import Doubles
from .principal import principal_axes

METRICS = ("euclidean", "diagonal", "mahalanobis", "correlation", "cosine")
FITTED_METRICS = ("diagonal", "mahalanobis")
# Finding the axes takes the cube of their count.
_MOST_AXES = 4096


def metric_transform(
    rows: Data,
    metric: Any,
    partial: bool,
    advice: str,
    n_jobs: int | None,
    inliers: Rows | None = None,
) -> AffineTransform:
    """The transform after which `metric`, fitted to `rows`, is the Euclidean distance.

    With `partial`, NaN is a missing value. Otherwise its refusal ends with `advice`.
    Variances are those of the `inliers`, if given.
    """
    named = isinstance(metric, str) and bool(check_choice(metric, "metric", METRICS))
    if isinstance(rows, Rows) and rows.is_sparse:
        return _sparse_transform(rows, metric if named else "a matrix")
    if partial:
        if not named or metric in ("mahalanobis", "cosine"):
            raise InputError(
                "conflict",
                "{@missing:'partial'} needs a metric that takes the columns one by one: "
                "'euclidean', 'diagonal' or 'correlation'.",
                "Or impute the missing values.",
                argument="metric",
            )
        rows = rows.within(rows.transform._replace(partial=True))
    shift, reach = _extent(rows, advice, n_jobs)
    if not named or metric in ("euclidean", *FITTED_METRICS):
        check_resolution(rows, reach)
    if not named:
        return _matrix_transform(metric, shift, reach, rows.dtype)
    if metric == "euclidean":
        transform = scaling_transform(shift, reach, rows.dtype)
    elif metric == "correlation":
        check_row_scaling(rows, "standard")
        transform = AffineTransform.identity(len(shift), "standard")
    elif metric == "cosine":
        transform = AffineTransform.identity(len(shift), "unit")
    else:
        typical = (inliers or rows).within(rows.transform)
        transform = _standardizing_transform(typical, shift, reach, metric == "mahalanobis", n_jobs)
    return transform._replace(partial=True) if partial else transform


def _sparse_transform(rows: Rows, metric: str) -> AffineTransform:
    rule, remedy = "be 'euclidean' or 'cosine' for a sparse matrix", "Or use X.toarray()."
    require(metric in ("euclidean", "cosine"), "metric", rule, metric, remedy, "unsupported")
    if metric == "cosine":
        return AffineTransform.identity(rows.shape[1], "unit")
    shift, reach = rows.values.extent()
    return scaling_transform(shift, reach, rows.dtype)


def with_directions(rows: Data) -> Data:
    """`rows`, with no weight on those that are all zeros, such as empty texts. By cosine they are
    equally far from every centre, and a start must not be drawn from them."""
    if isinstance(rows, Rows) and rows.is_sparse:
        directed = rows.sparse_coordinates.squares > 0
    else:
        directed = rows.values.any(axis=1)
    if directed.all():
        return rows
    weights = directed * (1.0 if rows.weights is None else rows.weights.reshape(-1))
    if not weights.any():
        raise InputError(
            "constant_row",
            "Every row of {argument} is all zeros, so none has an angle with another.",
            argument="X",
        )
    return weighted(rows, weights)


def whitening_transform(rows: Data, n_jobs: int | None) -> AffineTransform:
    """Rows, after their own scaling, with unit covariance; and a unit that keeps volumes."""
    columns, row_scaling = rows.shape[1], rows.transform.row_scaling
    rows = rows.within(AffineTransform.identity(columns, row_scaling))
    standard = np.zeros(columns), np.full(columns, np.sqrt(columns))
    shift, reach = standard if row_scaling else _extent(rows, "", n_jobs)
    transform = _standardizing_transform(rows, shift, reach, True, n_jobs)._replace(
        row_scaling=row_scaling
    )
    if transform.inverse is None:
        return transform
    stretch = np.log(np.linalg.norm(transform.inverse, axis=0)).mean()
    unit = np.exp(stretch - np.log(transform.scale[transform.inverse.any(axis=1)]).mean())
    return transform._replace(unit=float(unit))


def _extent(rows: Data, advice: str, n_jobs: int | None) -> tuple[Doubles, Doubles]:
    """A point to measure from, and how far each column reaches from it."""
    low, high = finite_ranges(rows, n_jobs, advice)
    # Of each range, the point nearest zero: taking it off removes an offset and loses no digit,
    # whereas an outlier can drag the mean far enough to round the other rows together.
    shift = np.minimum(np.maximum(low, 0.0), high)
    if rows.transform.partial:
        if (empty := np.flatnonzero(low > high)).size:
            problem = "Column {column} of {argument} has every value missing."
            raise InputError(
                "empty", problem, "Drop that column.", argument="X", column=int(empty[0])
            )
        # Seeds and samples take a missing value for the shift, so make that a typical one.
        values = np.sort(np.vstack([shift.astype(rows.dtype), spaced_values(rows, 1024)]), axis=0)
        middles = np.count_nonzero(~np.isnan(values), axis=0) // 2
        typical = values[middles, np.arange(len(shift))].astype(np.float64)
        shift = np.where(high / 2 - low / 2 < np.finfo(rows.dtype).max / 4, typical, shift)
    return shift, np.maximum(high - shift, shift - low)


def _matrix_transform(metric: Any, shift: Doubles, reach: Doubles, dtype: Any) -> AffineTransform:
    columns = len(shift)
    matrix = as_floats([] if callable(metric) else metric, "metric").astype(np.float64)
    rule = "be one of {names}, or a positive definite matrix of shape {shape}"
    shape, names = (columns, columns), ", ".join(map(repr, METRICS))
    require(
        matrix.shape == shape, "metric", rule, metric, kind="wrong_shape", shape=shape, names=names
    )
    problem = "{argument} must be a finite, symmetric and positive definite matrix."
    refusal = InputError("wrong_matrix", problem, argument="metric")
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
    transform = scaling_transform(shift, reach, dtype, factors)
    return transform._replace(matrix=root, inverse=np.linalg.inv(root))


def _standardizing_transform(
    rows: Data, shift: Doubles, reach: Doubles, decorrelate: bool, n_jobs: int | None
) -> AffineTransform:
    """Unit variances and, if asked, no correlation, on the directions that vary."""
    dtype, by_range = rows.dtype, range_transform(rows.transform, shift, reach, rows)
    weight, mean, variance, _ = statistics = column_statistics(rows.within(by_range), n_jobs)
    center, deviation, varies = Standardizer.of(statistics, by_range, rows)
    if not varies.any():
        return scaling_transform(shift, reach, dtype)
    # Where the rows span less than all directions, centres are restored through their mean.
    origin = center.astype(dtype).astype(np.float64) if decorrelate else shift
    transform = scaling_transform(origin, reach, dtype, 1 / deviation)
    if not decorrelate:
        # The least scale silences a constant column, in new rows too.
        return transform._replace(scale=np.where(varies, transform.scale, np.finfo(dtype).tiny))

    lengths = np.where(varies, np.sqrt(variance * weight), np.inf)
    variances, axes = _correlation_axes(rows.within(by_range), mean, lengths, n_jobs)
    kept = variances > variances.max() * max(4 * np.finfo(dtype).eps, 1e-14)  # Above rounding.
    axes, deviations = axes[:, kept] * varies[:, None], np.sqrt(variances[kept])
    whitening = np.ascontiguousarray((axes / deviations).T)
    return transform._replace(matrix=whitening, inverse=axes * deviations)


def _correlation_axes(
    rows: Data, mean: Doubles, lengths: Doubles, n_jobs: int | None
) -> tuple[Doubles, Doubles]:
    """The eigenvalues of the columns' correlation matrix, and its eigenvectors as columns."""
    count, columns = rows.shape
    if min(count, columns) > _MOST_AXES:
        raise InputError(
            "too_large",
            "{@metric:'mahalanobis'} takes at most {most:,} rows or {most:,} columns, and "
            "{argument} has shape {value}.",
            "Reduce it by PCA, or use {@metric:'diagonal'}.",
            argument="X",
            value=(count, columns),
            most=_MOST_AXES,
        )
    if count >= columns:
        return np.linalg.eigh(scatter(rows, mean, n_jobs) / lengths / lengths[:, None])
    rows = gather(rows)
    scores = (rows.embed(n_jobs) - mean) / lengths * np.sqrt(rows.relative_weights())[:, None]
    axes, variances = principal_axes(scores)
    return variances, axes.T
