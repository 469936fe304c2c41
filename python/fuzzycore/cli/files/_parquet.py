"""Parquet, through polars, with what pandas recorded in it."""

import io

import polars as pl
import polars.selectors as cs

from ._numbers import find_mark
from .paths import MAX_CELLS, FileError, check_expansion, check_size, unpacking
from .table import Table

# pandas counts periods from 1970.
_PERIODS = {"Y-DEC": "y", "Q-DEC": "q", "M": "mo", "D": "d", "h": "h", "min": "m", "s": "s"}


def read_parquet(source: str, data: bytes, mark: str | None) -> Table:
    from pyarrow.parquet import read_metadata  # polars does not tell the sizes.

    with unpacking(source, "a Parquet file"):
        footer = read_metadata(io.BytesIO(data))
        groups = [footer.row_group(at) for at in range(footer.num_row_groups)]
        count = sum(x.column(at).num_values for x in groups for at in range(x.num_columns))
        check_size(source, count, MAX_CELLS, "cells")
        # As text, a value takes a digit and a comma at least.
        check_expansion(source, max(2 * count, sum(x.total_byte_size for x in groups)), len(data))
        # Equal texts share their memory until they are used.
        cells, coded = pl.read_parquet(data), (cs.categorical() | cs.enum()).cat.len_bytes()
        size = cells.select(cs.string(), cs.binary(), cs.nested()).estimated_size()
        size += cells.select(coded.cast(pl.Int64).sum()).to_numpy().sum()
        check_expansion(source, int(size), len(data))
        pandas = footer.schema.to_arrow_schema().pandas_metadata or {}
        facts = {column["field_name"]: column for column in pandas.get("columns", ())}
        index = [name for name in pandas.get("index_columns", ()) if name in cells.columns]
    columns, titles = [], []
    for column in sorted(cells, key=lambda column: column.name not in index):
        fact = facts.get(column.name, {})
        titles.append(str(fact.get("name") or "") if column.name in index else column.name)
        column = column.ext.storage()
        if (kind := str(fact.get("numpy_type"))).startswith("period["):
            if kind[7:-1] not in _PERIODS:
                problem = "{column!r} is a {value}. Save it as dates or text."
                raise FileError(source, "wrong_type", problem, column=column.name, value=kind)
            start = pl.datetime(1970, 1, 1) if kind[7:-1].islower() else pl.date(1970, 1, 1)
            steps = pl.lit(column).cast(pl.String) + _PERIODS[kind[7:-1]]
            column = pl.select(start.dt.offset_by(steps).alias(column.name)).to_series()
        columns.append(column)
    rows = pl.int_range(1, cells.height + 1, eager=True)
    table = Table(source, titles, pl.DataFrame(columns), rows)
    table.decimal_mark = mark or find_mark(cells.select(cs.string()).get_columns(), True)
    table.index = table.names[: len(index)]
    for name, column in zip(table.names, columns, strict=True):
        if facts.get(column.name, {}).get("pandas_type") == "categorical":
            table.declared[name] = "nominal"
    return table
