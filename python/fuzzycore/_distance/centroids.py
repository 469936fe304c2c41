"""Weighted means of rows and distances to them, in the rows' coordinates."""

import numpy as np

from .. import _core
from .._data.ranges import check_resolution
from .._data.rows import AffineTransform, Rows
from .._data.scaling import observed_extent
from .._data.sparse import SparseTable
from .._utils.checks import refuse_infinity
from .._utils.operands import binary_scale, quotient
from .._utils.types import Doubles, Flags, Floats
from .pairwise import Pairs


def rescaled_rows(table: Floats | SparseTable) -> Rows:
    """The rows of a table without infinity, in float64 coordinates whose squares stay in range.

    A row is `transform.shift + transform.unit * embed()`.
    """
    if isinstance(table, SparseTable):
        rows, (shift, reach), partial = Rows.of(table), table.extent(), False
    else:
        rows = Rows.of(table.astype(np.float64, copy=False))
        shift, reach, partial = observed_extent(rows, None)
        check_resolution(rows, reach)
    unit = max(binary_scale(reach.max()), float(np.finfo(np.float64).tiny))
    return rows.within(AffineTransform(shift, np.full(len(shift), 1 / unit), unit, partial=partial))


def weighted_sums(rows: Rows, weights: Doubles) -> Doubles:
    """For each line of `weights`, each column's weighted sum and, below those, its total weight."""
    sums, observed = weights @ rows.embed(missing=0), rows.observed()
    if observed is None:
        return np.stack([sums, np.broadcast_to(weights.sum(axis=1, keepdims=True), sums.shape)])
    return np.stack([sums, weights @ observed])


def means_of(sums: Doubles, otherwise: Doubles | float) -> Doubles:
    """The means that `weighted_sums` add up to, and `otherwise` where nothing was summed."""
    return quotient(sums[0], sums[1], otherwise)


def weighted_mean(rows: Rows, weights: Doubles) -> Doubles:
    return means_of(weighted_sums(rows, np.ascontiguousarray(weights)[None]), 0.0)[0]


def squares_to(rows: Rows, centers: Doubles) -> Doubles:
    """Squared distances, one line per centre. With missing values they are Hathaway and Bezdek's
    partial distances: over the observed columns, scaled up to all."""
    if rows.is_sparse:
        return rows.sparse_coordinates.squares_to(centers)
    values, observed = rows.embed(missing=0), rows.observed()
    if observed is None:
        return squares_between(centers, values)
    gaps = ((values - center) * observed for center in centers)
    squares = np.array([np.einsum("ij,ij->i", gap, gap) for gap in gaps])
    return squares * (values.shape[1] / observed.sum(axis=1))


def squares_between(one: Doubles, other: Doubles) -> Doubles:
    pairs = Pairs(Rows.of(one), Rows.of(other), "sqeuclidean", (1, 1), 1)
    return np.asarray(pairs.matrix(), np.float64)


def rows_with_values(table: Floats | SparseTable) -> Flags:
    """The rows in which not every value is missing. Refuses infinity."""
    if isinstance(table, SparseTable) or _core.ranges(Rows.of(table), None) is not None:
        return np.ones(len(table), bool)
    refuse_infinity(table, "X")
    return np.asarray(~np.isnan(table).all(axis=1))
