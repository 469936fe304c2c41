"""Telling a matrix of distances from a table, and reading it."""

import numpy as np
import polars as pl

from ...._data.dissimilarities import as_dissimilarities
from ...._utils.types import Doubles, Floats
from ....exceptions import InputError
from ...files.labelled import matrix
from ...files.paths import FileError
from ...files.table import Table, loose

# A smaller table can look like a matrix by chance.
_FEWEST_ROWS = 4
_IF_NOT = "If it is a table of measurements, give --input table."


def is_matrix(table: Table) -> bool:
    """Whether the table is square, and compares its rows with each other: they are named like its
    columns, or it is symmetric, or its diagonal alone is zero."""
    size = len(table)
    if size < _FEWEST_ROWS or len(table.names) - size not in (0, 1):
        return False
    if _rows_name_columns(table):
        return True
    if any(table.kind(name) == "nominal" for name in table.names[-size:]):
        return False
    values = _completed(_by_position(table))
    hollow = not values.diagonal().any() and np.count_nonzero(values > 0) > 0.8 * size * (size - 1)
    return bool(hollow or np.allclose(values, values.T, equal_nan=True))


def read_distances(table: Table) -> tuple[list[str], Floats]:
    """The items' names, and their checked distances. Half of the matrix is enough."""
    size = len(table)
    if len(table.names) - size not in (0, 1):
        problem = "a distance matrix is square, and this has {rows:,} rows and {value:,} columns."
        raise FileError(table.source, "wrong_shape", problem, rows=size, value=len(table.names))
    if _rows_name_columns(table):
        names, values = matrix(table, np.nan)
    else:  # R, for one, writes the column of the row 1 as X1.
        for name in table.names[-size:]:
            table.numbers(name)
        numbered = table.names if table.header_row else [str(at + 1) for at in range(size)]
        names = table.labels(table.names[0]).to_list() if len(table.names) > size else numbered
        values = _by_position(table)
        if table.header_row and names[:-1] == table.names[2:]:
            # As R prints half a matrix: without the first row and the last column.
            names = [table.names[1], *names]
            values = np.pad(values, ((1, 0), (0, 1)), constant_values=np.nan)
    values = _completed(values)
    try:
        return names, as_dissimilarities(values, None)
    except InputError as error:
        row, column = error.row, error.column
        value = "missing" if np.isnan(error.value) else f"{error.value:g}"
        rule = {
            "asymmetric": ", but {mirrored:g} the other way.",
            "wrong_matrix": ", not 0. If these are similarities, subtract them from 1.",
        }.get(error.kind, ". It must be a number, 0 or more.")
        problem = "the distance from {row!r} to {column!r} is {value}" + rule
        fields = {"row": names[row], "column": names[column], "mirrored": values[column, row]}
        raise FileError(table.source, error.kind, problem, _IF_NOT, value=value, **fields) from None


def _rows_name_columns(table: Table) -> bool:
    sides = (table.names[0], table.names[1:]), (table.names[-1], table.names[:-1])
    return table.header_row > 0 and any(
        sorted(map(loose, table.labels(side))) == sorted(map(loose, others))
        for side, others in sides
    )


def _by_position(table: Table) -> Doubles:
    columns = [table.parse(name) for name in table.names[-len(table) :]]
    return pl.DataFrame(columns).to_numpy(writable=True)


def _completed(values: Doubles) -> Doubles:
    """With an empty diagonal as zeros, and an empty or zero triangle mirrored from the other."""
    np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    given, lower = np.nan_to_num(values) != 0, np.tri(len(values), dtype=bool)
    for kept in lower, lower.T:
        if not (given & ~kept).any():
            return np.where(kept, values, values.T)
    return values
