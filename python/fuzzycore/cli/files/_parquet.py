"""Parquet, through polars, with what pandas recorded in it."""

import io
import json

import numpy as np
import polars as pl

from .paths import MAX_CELLS, FileError, check_expansion, check_size, unpacking
from .table import Table

# pandas counts periods from 1970, as numpy does.
_UNITS = {"Y-DEC": "Y", "A-DEC": "Y", "M": "M", "D": "D", "h": "h", "min": "m", "s": "s"}


def read_parquet(source: str, data: bytes) -> Table:
    with unpacking(source, "a Parquet file"):
        scan = pl.scan_parquet(io.BytesIO(data))
        count = scan.select(pl.len()).collect().item() * len(scan.collect_schema())
        check_size(source, count, MAX_CELLS, "cells")
        check_expansion(source, 2 * count, len(data))  # As text: a digit and a comma per cell.
        cells = scan.collect()
        pandas = json.loads(pl.read_parquet_metadata(io.BytesIO(data)).get("pandas", "{}"))
        facts = {column["field_name"]: column for column in pandas.get("columns", ())}
        index = [name for name in pandas.get("index_columns", ()) if name in cells.columns]
    columns, titles = [], []
    for column in sorted(cells, key=lambda column: column.name not in index):
        fact = facts.get(column.name, {})
        titles.append(fact.get("name") or "" if column.name in index else column.name)
        column = column.ext.storage()
        if (kind := str(fact.get("numpy_type"))).startswith("period["):
            column = _periods(source, column, kind[7:-1])
        columns.append(column)
    rows = pl.int_range(1, cells.height + 1, eager=True)
    table = Table(source, list(map(str, titles)), pl.DataFrame(columns), rows)
    table.index = table.names[: len(index)]
    for name, column in zip(table.names, columns, strict=True):
        if facts.get(column.name, {}).get("pandas_type") == "categorical":
            table.declared[name] = "nominal"
    return table


def _periods(source: str, counts: pl.Series, unit: str) -> pl.Series:
    if unit.startswith("Q"):
        return (1970 + counts // 4).cast(pl.String) + "Q" + (counts % 4 + 1).cast(pl.String)
    if unit not in _UNITS:
        raise FileError(
            source,
            "wrong_type",
            "{column!r} has periods of {value}. Save them as dates or text.",
            column=counts.name,
            value=unit,
        )
    times = counts.fill_null(0).to_numpy().astype(f"datetime64[{_UNITS[unit]}]")
    return pl.Series(counts.name, np.datetime_as_string(times)).set(counts.is_null(), None)
