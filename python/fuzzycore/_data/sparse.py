"""Sparse tables, which stand where the values of dense `Rows` do and are never made dense."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._utils.batches import CACHED, batches
from .._utils.checks import as_floats, entry_error
from .._utils.messages import InputError
from .._utils.types import Doubles, Flags, Floats, Indices

if TYPE_CHECKING:
    from .rows import AffineTransform

# Squared lengths within this factor of 1 have neither overflowed nor lost digits.
_SAFE = 1e250


class Missing(NamedTuple):
    # One row of groups per row.
    observed: Flags
    # What scales each row's squared distance up to all groups.
    stretch: Doubles


class SparseArrays(NamedTuple):
    """What the kernel reads: see `rust/src/cmeans/sparse/rows.rs`."""

    starts: NDArray[np.uintp]
    columns: NDArray[np.uint32]
    values: Doubles
    squares: Doubles
    weights: Doubles
    bounds: list[int]
    missing: Missing | None
    spherical: bool


@dataclass(eq=False)
class SparseTable:
    """Its columns come in groups, each observed or missing as a whole, such as the indicators of
    one categorical column. A missing group has no entries."""

    # A `scipy.sparse.csr_array` of finite float64, with no cell stored twice.
    matrix: Any
    # The first column of each group, and last the count of columns.
    bounds: list[int]
    missing: Missing | None = None
    _transformed: "tuple[AffineTransform, SparseTable] | None" = field(default=None, repr=False)

    dtype = np.dtype(np.float64)

    @classmethod
    def of(cls, X: Any) -> Self:
        """From a scipy matrix of any format and type, which is not changed."""
        from scipy.sparse import csr_array

        matrix = csr_array(X)
        matrix = with_entries(matrix, as_floats(matrix.data, "X").astype(np.float64, copy=False))
        matrix = canonical(matrix)
        if not (finite := np.isfinite(matrix.data)).all():
            rule, remedy = "a sparse matrix must be finite", "Drop or impute such rows first."
            raise stored_entry_error(matrix, int(finite.argmin()), "X", rule, remedy, "not_finite")
        return cls(matrix, [0, matrix.shape[1]])

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> "SparseTable":
        missing = self.missing and Missing(*(part[rows] for part in self.missing))
        return SparseTable(self.matrix[rows], self.bounds, missing)

    @property
    def groups(self) -> Indices:
        """That of each column."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    @property
    def observed(self) -> Flags:
        """One row of groups per row."""
        shape = len(self), len(self.bounds) - 1
        return self.missing.observed if self.missing else np.broadcast_to(True, shape)

    @cached_property
    def squares(self) -> Doubles:
        """Each row's squared length."""
        with np.errstate(over="ignore"):
            return self._over_rows(np.add, np.square, self.matrix.data)

    def extent(self) -> tuple[Doubles, Doubles]:
        """The point of the rows' range nearest zero, and a bound on how far they reach from it.

        Only a column without zeros has an offset, so taking that off adds no entries.
        """
        matrix, shift = self.matrix, np.zeros(self.shape[1])
        some = matrix[:: 1 + len(self) // 64]
        if len(full := np.flatnonzero(np.bincount(some.indices) == some.shape[0])):
            parts = batches(len(self), 1 + matrix.nnz // len(self) + len(full), 32 * CACHED)
            blocks = (matrix[rows][:, full].toarray() for rows in parts)
            ends = np.vstack([[block.min(axis=0), block.max(axis=0)] for block in blocks])
            shift[full] = np.clip(0.0, ends.min(axis=0), ends.max(axis=0))
        reach = max(matrix.data.max(initial=0), -matrix.data.min(initial=0))
        return shift, np.full(len(shift), reach)

    def within(self, transform: "AffineTransform") -> "SparseTable":
        """The rows' coordinates: at unit length, or shifted and with one scale for all columns."""
        if self._transformed is None or self._transformed[0] is not transform:
            matrix = self._directions() if transform.row_scaling else self._moved(transform)
            self._transformed = transform, SparseTable(matrix, self.bounds, self.missing)
        return self._transformed[1]

    def _moved(self, transform: "AffineTransform") -> Any:
        matrix, kind = self.matrix, type(self.matrix)
        if transform.shift.any():
            matrix = matrix - kind(np.ones((len(self), 1))) @ kind(transform.shift[None])
        with np.errstate(over="ignore"):
            return with_entries(matrix, matrix.data * transform.scale[0])

    def _directions(self) -> Any:
        values, squares, sizes = self.matrix.data, self.squares, np.diff(self.matrix.indptr)
        if (((squares < 1 / _SAFE) | (squares > _SAFE)) & (sizes > 0)).any():
            largest = self._over_rows(np.maximum, np.abs, values)
            values = values / np.repeat(np.where(largest > 0, largest, 1), sizes)
            squares = self._over_rows(np.add, np.square, values)
        lengths = np.repeat(np.sqrt(np.where(squares > 0, squares, 1)), sizes)
        return with_entries(self.matrix, np.divide(values, lengths, out=lengths))

    def _over_rows(self, operation: np.ufunc, term: np.ufunc, entries: Doubles) -> Doubles:
        """Each row's `operation` over the `term` of its entries."""
        result = np.zeros(len(self))
        for rows in batches(len(self), 1 + len(entries) // len(self), 4 * CACHED):
            starts = self.matrix.indptr[rows.start : rows.stop + 1]
            filled, terms = np.diff(starts) > 0, term(entries[starts[0] : starts[-1]])
            result[rows][filled] = operation.reduceat(terms, starts[:-1][filled] - starts[0])
        return result

    def arrays(self, weights: Doubles, spherical: bool) -> SparseArrays:
        matrix = self.matrix
        columns = np.ascontiguousarray(matrix.indices, np.int32).view(np.uint32)
        parts = (
            matrix.indptr.astype(np.uintp),
            columns,
            np.ascontiguousarray(matrix.data),
            self.squares,
        )
        return SparseArrays(
            *parts, np.ascontiguousarray(weights), self.bounds, self.missing, spherical
        )

    def means(self, weights: Doubles) -> tuple[Doubles, Doubles]:
        """Each column's weight and mean, over the rows that have it."""
        totals = (weights @ self.observed)[self.groups]
        return totals, weights @ self.matrix / np.maximum(totals, 1e-300)

    def moments(self, weights: Doubles) -> Doubles:
        """Each column's weight, mean, and sum of squared deviations."""
        totals, mean = self.means(weights)
        squares = weights @ with_entries(self.matrix, np.square(self.matrix.data))
        return np.array([totals, mean, np.maximum(squares - totals * mean**2, 0)])

    def squares_to(self, centers: Doubles) -> Doubles:
        """Squared distances over the observed groups, one line per centre."""
        own = np.add.reduceat(np.square(centers), self.bounds[:-1], axis=1) @ self.observed.T
        return np.maximum(self.squares + own - 2 * (self.matrix @ centers.T).T, 0)

    def fingerprints(self) -> Doubles:
        """One column, in which equal rows are equal and others almost never are."""
        sums = self.matrix @ np.sin(np.arange(1.0, self.shape[1] + 1) ** 2)
        if self.missing:
            patterns = np.cos(np.arange(1, len(self.bounds)))
            sums += np.einsum("ij,j->i", self.observed, patterns) * (np.abs(sums).max() or 1)
        return np.asarray(sums[:, None])


def with_entries(matrix: Any, values: Floats) -> Any:
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)


def canonical(matrix: Any) -> Any:
    """A CSR matrix in which no cell is stored twice. The one given is not changed."""
    if not matrix.has_canonical_format:
        # Unsorted columns are harmless, but only sorting shows whether a cell is stored twice.
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


def stored_entry_error(matrix: Any, entry: int, name: str, *wording: str) -> InputError:
    """The `entry_error` of a CSR matrix's `data[entry]`."""
    place = int(matrix.indptr.searchsorted(entry, "right")) - 1, int(matrix.indices[entry])
    return entry_error(name, place, matrix.data[entry], *wording)
