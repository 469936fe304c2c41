"""The validity indices that need only the memberships."""

import numpy as np
from numpy.typing import ArrayLike

from .._data.partition import Partition, require_rows, rounding_slack
from .._utils.messages import InputError


def partition_coefficient(U: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The mean over rows of the summed squared memberships (Bezdek, 1974).

    Parameters
    ----------
    U : array of shape (n_samples, n_clusters)
        Rows sum to 1, or to less if there is a noise class, whose rows are left out.
    sample_weight : array of shape (n_samples,), optional

    Returns
    -------
    float
        From 1 / n_clusters to 1, or lower with a noise class; higher is crisper.

    Examples
    --------
    >>> partition_coefficient([[1.0, 0.0], [0.5, 0.5]])
    0.75
    """
    return _shares(U, sample_weight).mean_product(lambda u: u)


def modified_partition_coefficient(
    U: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """1 − c / (c − 1) × (1 − PC): the partition coefficient, on one scale for any c (Davé, 1996).

    Parameters
    ----------
    U, sample_weight
        As in `partition_coefficient`, with at least two classes.

    Returns
    -------
    float
        From 0 to 1, or lower with a noise class; higher is crisper.

    Examples
    --------
    >>> modified_partition_coefficient([[1.0, 0.0], [0.5, 0.5]])
    0.5
    """
    partition = _shares(U, sample_weight)
    partition.require_classes("modified_partition_coefficient")
    classes = partition.n_clusters
    return 1 - classes / (classes - 1) * (1 - partition.mean_product(lambda u: u))


def partition_entropy(U: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """The mean over rows of −Σ u ln u, with 0 ln 0 = 0 (Bezdek, 1975).

    Parameters
    ----------
    U, sample_weight
        As in `partition_coefficient`.

    Returns
    -------
    float
        From 0 to ln n_clusters, or a little more with a noise class; lower is crisper.

    Examples
    --------
    >>> round(partition_entropy([[1.0, 0.0], [0.5, 0.5]]), 4)
    0.3466
    """
    least = np.finfo(np.float64).tiny
    return abs(_shares(U, sample_weight).mean_product(lambda u: np.log(np.maximum(u, least))))


def _shares(U: ArrayLike, sample_weight: ArrayLike | None) -> Partition:
    """The rows that count, of memberships that share out at most 1."""
    partition = Partition.of(U, sample_weight)
    least, greatest = partition.row_sum_range()
    if greatest > 1 + rounding_slack(partition.n_clusters):
        sums = partition.row_sums()
        raise InputError(
            "wrong_sum",
            "Row {row} of U sums to {value:.4g}; this index needs memberships that sum to 1, or to "
            "less with a noise class.",
            "If U is transposed, pass U.T. " * (len(sums) < partition.n_clusters)
            + "Divide typicalities by their row sums, or judge them with partition_quality.",
            argument="U",
            row=int(sums.argmax()),
            value=sums.max(),
        )
    if least >= partition.safe_sum:
        return partition
    return partition.only(require_rows(partition.counted(partition.row_sums())))
