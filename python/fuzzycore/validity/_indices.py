"""The validity indices that compare memberships with the rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._data.inputs import as_dense_or_sparse
from .._data.partition import Partition, require_rows
from .._data.relations import axis_labels, check_label_order
from .._data.rows import Rows
from .._distance.centroids import rescaled_rows, rows_with_values
from .._distance.scatter import Scatter
from .._distance.silhouette import Silhouettes
from .._utils.checks import (
    as_floats,
    check_n_jobs,
    check_not_negative,
    check_number,
    refuse_entries,
)
from .._utils.messages import InputError
from .._utils.require import require, require_shape


def xie_beni(
    X: Any,
    U: ArrayLike,
    centers: ArrayLike | None = None,
    m: float = 2,
    *,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Σ u**m D over n times the least squared gap between centres (Xie and Beni, 1991).

    D is the squared Euclidean distance from a row to a centre.

    Parameters
    ----------
    X : array, data frame or sparse matrix of shape (n_samples, n_features)
        NaN is a missing value: distances are then over the observed columns, scaled up to all.
    U : array of shape (n_samples, n_clusters)
        Rows of the noise class are left out.
    centers : array of shape (n_clusters, n_features), optional
        By default, the means of the rows weighted by u**m.
    m : float, default=2
        At least 1. Pass the model's ``m_``.
    sample_weight : array of shape (n_samples,), optional

    Returns
    -------
    float
        From 0; lower is better. Infinite if two centres coincide.

    Examples
    --------
    >>> xie_beni([[0], [2], [10], [12]], [[1, 0], [1, 0], [0, 1], [0, 1]])
    0.01
    """
    return _scatter(X, U, centers, m, sample_weight, "xie_beni").xie_beni()


def fukuyama_sugeno(
    X: Any,
    U: ArrayLike,
    centers: ArrayLike | None = None,
    m: float = 2,
    *,
    sample_weight: ArrayLike | None = None,
) -> float:
    """Σ u**m (D − ‖centre − mean of the rows‖²) (Fukuyama and Sugeno, 1989).

    Parameters
    ----------
    X, U, centers, m, sample_weight
        As in `xie_beni`.

    Returns
    -------
    float
        In the squared units of X, and growing with the rows; lower is better.

    Examples
    --------
    >>> fukuyama_sugeno([[0], [2], [10], [12]], [[1, 0], [1, 0], [0, 1], [0, 1]])
    -96.0
    """
    return _scatter(X, U, centers, m, sample_weight).fukuyama_sugeno()


def kwon(
    X: Any,
    U: ArrayLike,
    centers: ArrayLike | None = None,
    *,
    sample_weight: ArrayLike | None = None,
) -> float:
    """(Σ u² D + the mean of ‖centre − mean of the rows‖²) over the least squared gap (Kwon, 1998).

    Parameters
    ----------
    X, U, centers, sample_weight
        As in `xie_beni`, with m = 2.

    Returns
    -------
    float
        From 0, and growing with the rows; lower is better. Infinite if two centres coincide.

    Examples
    --------
    >>> kwon([[0], [2], [10], [12]], [[1, 0], [1, 0], [0, 1], [0, 1]])
    0.29
    """
    return _scatter(X, U, centers, 2, sample_weight, "kwon").kwon()


def silhouette(
    X: Any, U: ArrayLike, *, sample_weight: ArrayLike | None = None, n_jobs: int | None = None
) -> float:
    """The mean of (b − a) / max(a, b), each row in its likeliest class (Rousseeuw, 1987).

    a is a row's mean Euclidean distance to the rest of its class, and b that to the nearest other
    class. A row alone in its class counts as 0. Exact, in O(n²) time and O(n c) memory.

    Parameters
    ----------
    X, U, sample_weight
        As in `xie_beni`. Two rows with no observed column in common are not compared.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Returns
    -------
    float
        From −1 to 1; higher is better.

    Examples
    --------
    >>> round(silhouette([[0], [2], [10], [12]], [[1, 0], [1, 0], [0, 1], [0, 1]]), 4)
    0.798
    """
    return fuzzy_silhouette(X, U, 0, sample_weight=sample_weight, n_jobs=n_jobs)


def fuzzy_silhouette(
    X: Any,
    U: ArrayLike,
    alpha: float = 1,
    *,
    sample_weight: ArrayLike | None = None,
    n_jobs: int | None = None,
) -> float:
    """The silhouette, in which rows between classes count less (Campello and Hruschka, 2006).

    Parameters
    ----------
    X, U, sample_weight, n_jobs
        As in `silhouette`.
    alpha : float, default=1
        A row weighs (its greatest membership − its second)**alpha. 0 gives `silhouette`.

    Returns
    -------
    float
        From −1 to 1; higher is better.

    Examples
    --------
    >>> U = [[1, 0], [0.6, 0.4], [0.4, 0.6], [0, 1]]
    >>> round(fuzzy_silhouette([[0], [2], [10], [12]], U), 4)
    0.8114
    """
    alpha, n_jobs = check_not_negative(alpha, "alpha"), check_n_jobs(n_jobs)
    silhouettes = Silhouettes.of(*_located(X, U, sample_weight), n_jobs)
    if silhouettes is None:
        problem = "A silhouette compares classes, but every row of U is mostly in the same one."
        raise InputError("too_few_classes", problem, argument="U")
    return silhouettes.mean(alpha)


def _located(X: Any, U: ArrayLike, sample_weight: ArrayLike | None) -> tuple[Rows, Partition]:
    """The rows that count."""
    table = as_dense_or_sparse(X)
    partition = Partition.of(U, sample_weight, len(table))
    counted = require_rows(partition.counted(partition.row_sums()) & rows_with_values(table))
    return rescaled_rows(table if counted.all() else table[counted]), partition.only(counted)


def _scatter(
    X: Any, U: ArrayLike, centers: Any, m: float, sample_weight: Any, comparing: str | None = None
) -> Scatter:
    """`comparing` names the index, if it needs two classes."""
    points, partition = _located(X, U, sample_weight)
    if comparing:
        partition.require_classes(comparing)
    require((m := check_number(m, "m")) >= 1, "m", "be at least 1", m)
    if centers is None:
        return Scatter.of(points, partition, m)
    given, shape = as_floats(centers, "centers"), (partition.n_clusters, points.shape[1])
    rule = "have one row per class, shape {expected}"
    require_shape(given.shape == shape, "centers", rule, given.shape, expected=shape)
    if (of_rows := axis_labels(X)) and (of_centers := axis_labels(centers)):
        check_label_order(of_rows[-1], of_centers[-1], "The columns of X and of centers")
    refuse_entries(~np.isfinite(given), given, "centers", "they must be finite")
    return Scatter.of(
        points, partition, m, (given - points.transform.shift) / points.transform.unit
    )
