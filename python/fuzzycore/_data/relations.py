"""Relations as users give them, checked and put in the form that the kernels take."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._utils.batches import batches
from .._utils.checks import (
    DEGREE_RULE,
    allocate,
    as_array,
    as_degrees,
    as_floats,
    entry_fields,
    first_outside,
    first_place,
    readable_in_place,
    within_range,
    without_rounding,
)
from .._utils.messages import InputError
from .._utils.require import require, require_at_most, require_shape, require_type
from .._utils.types import Flags, Floats
from .sparse import canonical, stored_entry_error, with_entries

# Each kind of composition, with the greatest value that it takes.
KINDS = {"max-min": 1.0, "min-max": math.inf, "max-product": 1.0, "max-lukasiewicz": 1.0}
_RULES = {"min-max": "distances must not be negative or NaN"}


def row_blocks(count: int) -> Iterator[slice]:
    """numpy works on blocks of rows, to keep its temporaries small and Ctrl-C prompt."""
    return batches(count, 1, 256)


def as_relation(relation: Any, name: str) -> tuple[Floats, bool]:
    """`relation` as floats, and whether it was boolean. Its values are not looked at."""
    array = as_array(relation, name)
    crisp = array.dtype == bool
    values = as_floats(array.astype(np.float32) if crisp else array, name)
    require_shape(values.size, name, "not be empty", values.shape)
    return values, crisp


def as_square(relation: Any, name: str) -> tuple[Floats, bool]:
    """As `as_relation`, for a relation of a set with itself."""
    values, crisp = as_relation(relation, name)
    check_square(values.shape, name)
    check_labels(relation, relation, f"The columns and rows of {name}")
    return values, crisp


def as_square_degrees(relation: Any, name: str) -> Floats:
    degrees = as_degrees(relation, name)
    check_square(degrees.shape, name)
    return degrees


def check_labels(first: Any, second: Any, what: str) -> None:
    """The columns of `first` must not be the rows of `second` in another order."""
    if (columns := axis_labels(first)) and (rows := axis_labels(second)):
        check_label_order(columns[-1], rows[0], what)


def axis_labels(table: Any) -> list[Any]:
    """The labels along each axis of a pandas series or frame. Anything else has none."""
    return table.axes if hasattr(type(table), "reindex") and hasattr(table, "axes") else []


def check_label_order(one: Iterable[Any], other: Iterable[Any], what: str) -> None:
    """Entries pair up by position, so refuse labels that show another order was meant."""
    first, second = list(one), list(other)
    if first != second and set(first) == set(second):
        raise InputError(
            "label_order",
            "{what} have the same labels in another order.",
            "Use reindex first.",
            what=what,
        )


def first_pair(square: Floats, test: Callable[[Floats, Floats], Flags]) -> tuple[int, int] | None:
    """The first (i, j) off the diagonal for which `test` holds of entries (i, j) and (j, i)."""
    for rows in row_blocks(len(square)):
        found = test(square[rows], square[:, rows].T)
        np.fill_diagonal(found[:, rows], False)
        if found.any():
            i, j = first_place(found)
            return rows.start + i, j
    return None


def checked_values(values: Floats, name: str, kind: str, n_jobs: int | None) -> Floats:
    return within_range(values, name, KINDS[kind], _RULES.get(kind, DEGREE_RULE), n_jobs)


def check_square(shape: tuple[int, ...], name: str) -> int:
    rule = "be a square matrix, with one row and one column per node"
    remedy = "For rows of (id1, id2, score), see fuzzycore.relations.from_edges."
    is_square = len(shape) == 2 and shape[0] == shape[1] > 0
    require_shape(is_square, name, rule, shape, remedy * (shape[1:] == (3,)))
    return shape[0]


def asymmetric(matrix: Any, name: str, place: tuple[int, int], remedy: str) -> InputError:
    problem = (
        "{argument} must be symmetric, but {entry} is {value} and "
        "{argument}[{column}, {row}] is {mirror}."
    )
    fields = entry_fields(name, place, matrix[place])
    return InputError("asymmetric", problem, remedy, mirror=matrix[place[::-1]], **fields)


def by_rows(square: Floats) -> tuple[Floats, bool]:
    """The square in C order, and whether it was transposed to get there without a copy."""
    square = readable_in_place(square)
    return (square, False) if square.flags.c_contiguous else (square.T, True)


def rounding(dtype: Any) -> float:
    """What arithmetic may leave between two degrees that are meant to be equal."""
    return 1e-6 if dtype == np.float32 else 1e-12


class SparseRows(NamedTuple):
    starts: NDArray[np.uintp]
    columns: NDArray[np.uint32]
    degrees: NDArray[np.float64]


def as_sparse(
    relation: Any, name: str, kind: str = "max-min", *, square: bool = True
) -> tuple[Any, SparseRows]:
    """A checked scipy relation as canonical CSR, and the arrays of that for a kernel."""
    if square:
        require_at_most(check_square(relation.shape, name), 2**32 - 1, name, "nodes")
    matrix = canonical(relation.tocsr())
    degrees = as_floats(matrix.data, name)
    if first_outside(degrees, KINDS[kind], 1):
        matrix = with_entries(matrix, degrees := without_rounding(degrees, KINDS[kind]))
        if invalid := first_outside(degrees, KINDS[kind], 1):
            raise stored_entry_error(matrix, invalid[0], name, _RULES.get(kind, DEGREE_RULE))
    starts, columns = matrix.indptr.astype(np.uintp), matrix.indices.astype(np.uint32)
    return matrix, SparseRows(starts, columns, np.require(degrees, np.float64, ["C", "A"]))


def as_dense(relation: Any, name: str, kind: str) -> NDArray[Any]:
    """A sparse relation as an array. A distance that is not stored is infinite."""
    stored = as_sparse(relation, name, kind)[0].tocoo()
    distances = kind == "min-max"
    dense = allocate(
        stored.shape, np.result_type(stored.dtype, np.float32) if distances else stored.dtype
    )
    dense.fill(np.inf if distances else 0)
    dense[stored.row, stored.col] = stored.data
    return dense


def as_nodes(nodes: Any, name: str, count: int) -> NDArray[np.uintp]:
    """Node numbers of any shape. Negative ones count from the end, as in numpy."""
    indices = np.asarray(nodes)
    if not indices.size:
        return indices.astype(np.uintp)
    is_whole = indices.dtype.kind in "iu" and not np.ma.is_masked(nodes)
    require_type(is_whole, name, "hold whole node numbers", nodes)
    lowest, highest = int(indices.min()), int(indices.max())
    for node in highest, lowest:
        require(-count <= node < count, name, "hold nodes from 0 to {last}", node, last=count - 1)
    return (indices.astype(np.intp) % count if lowest < 0 else indices).astype(np.uintp)
