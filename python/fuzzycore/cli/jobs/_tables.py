"""From a command's options to its tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..commands.shared import Reading
from ..files.features import Columns, features_like
from ..files.reader import read_table
from ..files.table import Table, loose
from ..files.writer import check_table_output
from ..report import Report, listed

# The options for reading that a saved model keeps.
KEPT_OPTIONS = "header_row", "separator", "decimal", "missing", "encoding"


def read(path: str, options: Reading, report: Report) -> Table:
    if output := vars(options)["output"]:
        check_table_output(output)
    table = read_table(path, options)
    report.notes += table.notes
    table.notes = report.notes  # More arise as its columns are used.
    return table


def notes_for_apply(table: Table, columns: Columns, options: Reading) -> dict[str, Any]:
    numbers = (name for name, known in columns.items() if known is None and name in table.cells)
    return {
        "columns": columns,
        "units": {name: unit for name in numbers if (unit := table.unit(name))},
        "reading": {name: x for name in KEPT_OPTIONS if (x := getattr(options, name)) is not None},
    }


def rows_like(table: Table, known: Columns, report: Report) -> pl.DataFrame:
    """The columns that a model knows. Notes name the categories that it does not."""
    rows = features_like(table, known)
    for column in rows.select(pl.col(pl.String)):
        new = column.filter(~column.is_in(known[column.name] or [])).unique(maintain_order=True)
        if names := listed(new.to_list(), 5):
            report.notes.append(f"{table.source}: {column.name} has new values: {names}.")
    return rows


def split_names(typed: Sequence[str] | None, known: Sequence[str]) -> list[str]:
    """The names in a repeated option. Commas part them, unless a known name has the comma."""
    whole = set(map(loose, known))
    parts = ([text] if loose(text) in whole else text.split(",") for text in typed or ())
    return [name.strip() for names in parts for name in names if name.strip()]


def find_all(table: Table, *options: Sequence[str] | None) -> list[set[str]]:
    """The columns that each of several options names."""
    return [set(map(table.find, split_names(typed, table.names))) for typed in options]


def describe_columns(used: Sequence[str], left_out: dict[str, str]) -> list[str]:
    return [f"Used: {listed(used)}.", *describe_left_out(left_out)]


def describe_left_out(left_out: dict[str, str]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"Left out ({reason}): {listed(names)}." for reason, names in by_reason.items()]


def placeable(
    table: Table, frame: pl.DataFrame, gaps_rule: str | None, profiles: bool, verb: str
) -> tuple[NDArray[np.bool_], list[str]]:
    """Which rows a clusterer can take, and notes that name the others.

    `gaps_rule` says why rows must be whole, if they must. `profiles` are compared by their shape.
    """
    gaps = frame.select(pl.sum_horizontal(pl.all().is_null())).to_series()
    reasons = {"for having no values": gaps == frame.width}
    if gaps_rule:
        reasons[gaps_rule] = gaps > 0
    if profiles:
        reasons["as a flat profile has no shape"] = frame.min_horizontal() == frame.max_horizontal()
    placed, notes = np.ones(len(frame), bool), []
    for reason, rows in reasons.items():
        if (dropped := rows.fill_null(False).to_numpy() & placed).any():
            notes.append(
                f"Not {verb}, {reason}: {name_rows(table.rows.filter(dropped).to_list())}."
            )
            placed &= ~dropped
    return placed, notes


def by_row(values: Any, placed: NDArray[np.bool_]) -> pl.Series:
    """With an empty cell for each row that was not clustered."""
    column = pl.Series(values)
    return (
        column if placed.all() else column.clear(len(placed)).scatter(placed.nonzero()[0], column)
    )


def class_columns(classes: list[str], scores: NDArray[Any]) -> dict[str, Any]:
    columns = {f"score_{name}": column for name, column in zip(classes, scores.T, strict=True)}
    return {"predicted": pl.Series(classes).gather(scores.argmax(axis=1)), **columns}


def name_rows(numbers: list[Any]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {listed(numbers, 10)}" if numbers else "no row"
