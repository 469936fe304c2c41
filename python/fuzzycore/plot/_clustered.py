"""A table with its memberships, checked."""

from typing import Any, NamedTuple, Self

import numpy as np

from .._data.inputs import as_table
from .._data.partition import Partition
from .._utils.checks import (
    as_array,
    as_floats,
    refuse_entries,
    refuse_infinity,
)
from .._utils.indices import rows_by_label
from .._utils.require import require, require_one_per, require_shape
from .._utils.types import Doubles, Flags, Floats, Indices, Integers
from ._labels import as_names, frame_columns

NOISE = -1


class Clustered(NamedTuple):
    values: Floats
    memberships: Floats
    labels: Integers
    centers: Doubles | None
    feature_names: list[Any] | None

    @classmethod
    def of(cls, X: Any, U: Any, labels: Any, centers: Any, feature_names: Any) -> Self:
        values = as_floats(X, "X")
        values = as_table(values[:, None] if values.ndim == 1 else values)
        refuse_infinity(values, "X")
        partition, columns = Partition.of(U, None, len(values)), values.shape[1]
        if centers is not None:
            centers = as_floats(centers, "centers").astype(np.float64)
            shape, rule = (
                (partition.n_clusters, columns),
                "have shape (n_clusters, n_features), which is {own}",
            )
            require_shape(centers.shape == shape, "centers", rule, centers.shape, own=shape)
        names = (
            frame_columns(X)
            if feature_names is None
            else as_names(feature_names, columns, "feature_names", "columns")
        )
        return cls(values, partition.memberships, _as_labels(labels, partition), centers, names)

    def members(self) -> dict[int, Indices]:
        """The rows of noise, and then of each cluster."""
        return dict(enumerate(rows_by_label(self.labels + 1, self.memberships.shape[1] + 1), NOISE))


def not_noise(labels: Integers) -> Flags:
    """The rows that set a plot's scale: those that are not noise, or all if every row is noise."""
    kept = labels != NOISE
    return kept if kept.any() else ~kept


def column_means(values: Floats, weights: Floats) -> Doubles:
    """Weighted column means that ignore NaN. A column with no values gives NaN."""
    known, weights = ~np.isnan(values), weights.astype(np.float64)
    with np.errstate(invalid="ignore"):
        return weights @ np.where(known, values, 0) / (weights @ known)


def _as_labels(labels: Any, partition: Partition) -> Integers:
    rows, count = partition.memberships.shape
    if labels is None:
        return partition.memberships.argmax(axis=1)
    given = as_array(labels, "labels")
    require_one_per("row", given, "labels", rows)
    require(given.dtype.kind in "iu", "labels", "hold whole numbers", given.dtype)
    rule = "a label is a column of U, from 0 to {last}, or -1 for noise"
    refuse_entries((given < NOISE) | (given >= count), given, "labels", rule, last=count - 1)
    return given.astype(np.intp, copy=False)
