"""The fuzzifier m: soft memberships, without the collapse of all centres onto the mean."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._data.rows import Rows
from .._data.sampling import sample
from .._data.statistics import SAMPLE_ROWS, column_statistics, comparable, scatter
from .._data.tables import as_data, as_values
from .._distance.metric import metric_transform
from .._distance.principal import leading_scores, principal_scores
from .._utils.blas import serial_blas
from .._utils.checks import check_integer
from .._utils.types import Floats
from ._sample import ROWS_PER_CLUSTER, SPREAD_ROWS

# Averaged over this many axes, one or two that separate far groups do not hide the others.
_LEADING_AXES = 4
# So many are sought, as spare axes make the leading ones converge.
_AXES = 3 * _LEADING_AXES
# Among few rows, each holds its own centre near, which keeps clusters of noise apart. So much more
# m, times the rows, undoes that. It fades quickly as the first axis stands out from noise.
_OWN_PULL = 6
# Of the shares of variance, which are found in float32.
_ROUNDING = 1e-6


def estimate_fuzzifier(
    X: Any,
    n_clusters: int,
    *,
    metric: str | ArrayLike = "euclidean",
    sample_weight: ArrayLike | None = None,
) -> float:
    """The fuzzifier that ``m="auto"`` takes: 2 for a few columns, and less for many.

    It is a formula in the eigenvalues of the rows' directions from their mean, so it changes
    smoothly with the data and with `n_clusters`. Above 10,000 rows it uses a sample.

    Parameters
    ----------
    X : array, data frame, sparse matrix or Dask array of shape (n_samples, n_features)
        NaN is a missing value.
    n_clusters : int
    metric, sample_weight
        As in `FuzzyCMeans`.

    Returns
    -------
    float
        Above 1, and at most 2.

    Examples
    --------
    >>> from sklearn.datasets import load_digits, load_iris
    >>> estimate_fuzzifier(load_iris().data, 3)
    2.0
    >>> round(estimate_fuzzifier(load_digits().data, 10), 2)
    1.13
    """
    n_clusters, data = (
        check_integer(n_clusters, "n_clusters", 1),
        as_data(as_values(X), sample_weight),
    )
    partial = not data.is_sparse and bool(np.isnan(data.values).any())
    data = data.within(metric_transform(data, metric, partial, "", None))
    return fuzzifier_for(sample(data, SAMPLE_ROWS, 0, None), n_clusters)


def fuzzifier_for(
    rows: Rows, n_clusters: int, n_jobs: int | None = None, columns: int | None = None
) -> float:
    """`estimate_fuzzifier` of checked rows, in the coordinates of their metric. If those were
    rotated into fewer, `columns` is how many varied before."""
    if rows.transform.dimensions <= _LEADING_AXES:  # So few columns do not collapse below m = 2.
        return 2.0
    most = max(SPREAD_ROWS, ROWS_PER_CLUSTER * n_clusters)
    picks, weights, (size, drawn) = _core.thin_rows(comparable(rows), most)
    values = rows.values if len(picks) == len(rows.values) else rows.values[picks]
    some = Rows(values, rows.transform, weights, weights.sum())
    scores, observed, varying = _sparse_scores(some) if rows.is_sparse else _scores(some, n_jobs)
    if scores.shape[1] <= _LEADING_AXES:
        return 2.0
    products = scatter(Rows.of(scores), np.zeros(scores.shape[1]), n_jobs)
    shares = np.linalg.eigvalsh(products)[::-1].tolist()
    if not shares[_LEADING_AXES] > _ROUNDING:
        return 2.0
    noise, of_drawn = (((columns or varying) ** -0.5 + count**-0.5) ** 2 for count in (size, drawn))
    left, dimensions = 1.0, 0.0
    for axis, share in enumerate(shares[:_LEADING_AXES]):
        # Fewer rows make every axis look longer, by what they add to noise's.
        shares[axis] *= 1 - (of_drawn - noise) * left / max(share, of_drawn * left)
        # How many axes like it the variance that is left would fill; fewer with missing values.
        dimensions += observed * left / shares[axis] / _LEADING_AXES
        left -= share
    softness = max(
        _collapse_limit(dimensions) / math.sqrt(n_clusters),
        floor := _collapse_limit(observed / noise),
        (floor + _OWN_PULL / size) * min(1, noise / shares[0]) ** 4,
    )
    return 1 + min(1.0, softness)


def _collapse_limit(dimensions: float) -> float:
    """Above this m - 1, the mean attracts every centre (Yu, Cheng and Huang, 2004)."""
    return 2 / (dimensions - 2) if dimensions > 2 else math.inf


@serial_blas()
def _sparse_scores(rows: Rows) -> tuple[Floats, float, int]:
    """As `_scores`. The directions are not sparse, so they stay a linear operator."""
    from scipy.sparse import csr_array, diags_array
    from scipy.sparse.linalg import aslinearoperator

    table, weights = rows.sparse_coordinates, rows.relative_weights()
    _, mean, variation = table.moments(weights)
    squares = table.squares_to(mean[None])[0]
    weights = weights * (squares > 1e-12 * table.squares)
    lengths = np.sqrt(weights / np.maximum(squares * weights.sum(), 1e-300))
    means = csr_array((mean, np.arange(len(mean)), table.bounds))
    own, typical = diags_array(lengths) @ table.matrix, lengths[:, None] * table.observed
    directions = aslinearoperator(own) - aslinearoperator(typical) @ aslinearoperator(means)
    scores = principal_scores(directions.T, _LEADING_AXES + 1)
    return scores, float(np.mean(weights @ table.observed)), int(np.count_nonzero(variation))


def _scores(rows: Rows, n_jobs: int | None) -> tuple[Floats, float, int]:
    """Each row's direction from the mean, as long as the root of its share of the weight, along
    the leading axes; the share of the values that are observed; and how many columns vary."""
    weight, mean, variance, _ = column_statistics(rows, n_jobs)
    axes = _AXES if len(mean) > 2 * _AXES else len(mean)  # Of few columns, all cost no more.
    scores = leading_scores(_core.Deviations(rows, mean, True, n_jobs), axes)
    return scores, float(weight.mean()), int(np.count_nonzero(variance))
