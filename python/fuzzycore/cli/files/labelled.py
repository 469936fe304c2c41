"""A square matrix whose first column names the rows."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from .paths import FileError
from .table import Table, loose


def matrix(table: Table, empty: float | None = None) -> tuple[list[str], NDArray[np.float64]]:
    """The labels and values of a square matrix, with its columns put in the order of its rows.

    Labels may be above it, beside it, both or neither. `empty` stands in for empty cells, which
    are otherwise an error.
    """
    names = list(table.names)
    if len(names) > len(table) and table.kind(names[-1]) == "nominal" != table.kind(names[0]):
        names.insert(0, names.pop())  # The labels stand on the right.
    first = names[0]
    named = table.kind(first) == "nominal" or table.unit(first)
    if named or (len(names) == len(table) + 1 and table.header_row):
        labels = row_names(table, names.pop(0))
        given = pl.Series(labels)
        if (wrong := (given == "") | ~given.is_first_distinct()).any():
            raise unnamed_row(table, first, wrong.arg_true()[0])
    else:
        labels = names if table.header_row else [str(at + 1) for at in range(len(names))]
    if len(names) != len(table):
        problem = "a relation is square, and this has {rows} rows and {value} columns of values."
        remedy = "An edge list has three columns: two of ids, and a score."
        fields = {"rows": len(table), "value": len(names)}
        raise FileError(table.source, "wrong_shape", problem, remedy, **fields)
    if table.header_row:
        # Exact names first: "a" and "A" may both be labels.
        columns = {loose(name): name for name in names} | {name: name for name in names}
        names = [columns.get(label) or columns.get(loose(label), "") for label in labels]
        if len(set(names) - {""}) < len(names):
            at = next(at for at, name in enumerate(names) if not name or name in names[:at])
            raise table.error(first, at, "unknown_name", "has no column of its own name.")
    values = pl.DataFrame([table.numbers(name) for name in names]).to_numpy(writable=True)
    if (gaps := np.isnan(values)).any():
        if empty is None:
            row, column = np.argwhere(gaps)[0]
            advice = "Write 0 for no relation, or give --symmetric for half a matrix."
            raise table.error(names[column], int(row), "missing_value", "needs a number.", advice)
        values[gaps] = empty
    return labels, values


def row_names(table: Table, name: str) -> list[str]:
    return [" ".join(label.split()) for label in table.labels(name)]


def unnamed_row(table: Table, name: str, position: int) -> FileError:
    remedy = "Each needs a name of its own."
    return table.error(name, position, "unnamed_row", "cannot name this row.", remedy)
