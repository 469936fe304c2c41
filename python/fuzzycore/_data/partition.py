"""Checked memberships and their weights."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._utils.batches import CACHED, batches
from .._utils.blas import serial_blas
from .._utils.checks import as_floats, within_range
from .._utils.messages import InputError
from .._utils.require import require_shape
from .._utils.types import Doubles, Flags, Floats
from .inputs import as_weights
from .rows import Rows


class Partition(NamedTuple):
    memberships: Floats
    # At most 1, so that their sums stay in range. Times `weight_unit`, they count rows.
    weights: Doubles
    weight_unit: float

    @classmethod
    def of(cls, U: Any, sample_weight: Any, n_samples: int | None = None) -> Self:
        """`n_samples` is the length of the X that goes with `U`, if one does."""
        memberships = as_floats(U, "U")
        _check_shape(memberships, n_samples)
        memberships = within_range(memberships, "U", 1.0, "memberships must lie in [0, 1]", None)
        weights = as_weights(sample_weight, len(memberships))
        if weights is None:
            return cls(memberships, np.broadcast_to(1.0, len(memberships)), 1.0)
        unit = float(weights.max())
        return cls(memberships, weights / unit, unit)

    @property
    def n_clusters(self) -> int:
        return int(self.memberships.shape[1])

    @property
    def is_weighted(self) -> bool:
        return self.weights.strides != (0,)

    def only(self, rows: NDArray[Any]) -> "Partition":
        """The rows that a mask names."""
        if rows.all():
            return self
        return Partition(self.memberships[rows], self.weights[rows], self.weight_unit)

    def row_sums(self) -> Floats:
        return self.memberships @ np.ones(self.n_clusters, self.memberships.dtype)

    def row_sum_range(self) -> tuple[float, float]:
        return _core.row_sum_range(Rows.of(self.memberships))

    @property
    def safe_sum(self) -> float:
        """A row with this sum, or more, cannot be in the noise class."""
        return 1 - 0.5 / self.n_clusters

    def counted(self, row_sums: Floats) -> Flags:
        """The rows that have weight, and are not in the noise class, whose membership is 1 minus
        the sum of the others."""
        counted = self.weights > 0 if self.is_weighted else np.ones(len(row_sums), bool)
        suspects = np.flatnonzero(row_sums < self.safe_sum)
        counted[suspects] &= self.memberships[suspects].max(axis=1) >= 1 - row_sums[suspects]
        return counted

    def blocks(self) -> Iterator[tuple[slice, Doubles, Doubles]]:
        """Rows that fit the cache: their place, a transposed copy of them, and weights."""
        size = min(self.n_clusters, CACHED // 256)
        for rows in batches(len(self.memberships), size, CACHED):
            lines = np.array(self.memberships[rows].T, np.float64, order="C")
            yield rows, lines, np.ascontiguousarray(self.weights[rows])

    @serial_blas()
    def mean_product(self, factor: Callable[[Floats], Floats]) -> float:
        """The mean over rows of Σ u × factor(u)."""
        sums = []
        for rows in batches(len(self.memberships), self.n_clusters, 4 * CACHED):
            block = np.asarray(self.memberships[rows], np.float64)
            weighted = block * self.weights[rows, None] if self.is_weighted else block
            sums.append(weighted.ravel() @ factor(block).ravel())
        total = self.weights.sum() if self.is_weighted else len(self.weights)
        return math.fsum(sums) / float(total)

    def require_classes(self, index: str) -> None:
        rule, shape = "have at least 2 columns, as {index} compares classes", self.memberships.shape
        require_shape(self.n_clusters > 1, "U", rule, shape, index=index)


def require_rows(counted: Flags) -> Flags:
    if not counted.any():
        raise InputError(
            "empty",
            "No row is left to judge: each has no weight, has no value in {@X}, or belongs mostly "
            "to the noise class.",
            argument="U",
        )
    return counted


def rounding_slack(terms: int) -> float:
    """How far from 1 a sum of memberships may be, if they were rounded for print."""
    return min(0.005 * terms, 0.05) + 1e-6


def _check_shape(memberships: Floats, n_samples: int | None) -> None:
    shape = memberships.shape
    rule = "have shape (n_samples, n_clusters), with at least one of each"
    remedy = "Pass a model's memberships_, or np.eye(n_clusters)[labels] for labels."
    require_shape(memberships.ndim == 2 and memberships.size, "U", rule, shape, remedy)
    rows, columns = shape
    if rows != n_samples == columns or (rows < columns and _columns_are_shares(memberships)):
        raise InputError(
            "transposed",
            "{argument} of shape {shape} looks transposed: it must be (n_samples, n_clusters).",
            "Pass U.T.",
            argument="U",
            shape=shape,
        )
    rule = "have one row of memberships for each of the {rows:,} rows of {@X}"
    require_shape(n_samples in (None, rows), "U", rule, shape, rows=n_samples)


@np.errstate(all="ignore")
def _columns_are_shares(memberships: Floats) -> bool:
    """Whether each column, rather than each row, shares out one sample."""
    if _sum_to_one(memberships.T):
        return not _sum_to_one(memberships)
    # With a noise class they sum to less. So may typicalities, but not while every row holds more
    # than two whole classes.
    within_one = memberships.sum(axis=0).max() <= 1 + rounding_slack(len(memberships))
    return bool(len(memberships) > 1 and within_one and memberships.sum(axis=1).min() > 2)


def _sum_to_one(rows: Floats) -> bool:
    return bool((np.abs(rows.sum(axis=1) - 1) <= rounding_slack(rows.shape[1])).all())
