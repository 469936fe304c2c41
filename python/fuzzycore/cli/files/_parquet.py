"""Parquet, through polars, with what pandas recorded in it."""

import io
import json

import polars as pl
import polars.selectors as cs

from ._numbers import find_mark
from .paths import MAX_CELLS, FileError, check_expansion, check_size, unpacking
from .table import Table, as_text


def read_parquet(source: str, data: bytes, mark: str | None) -> Table:
    from pyarrow.parquet import read_metadata  # polars does not tell the unpacked sizes.

    with unpacking(source, "a Parquet file"):
        pandas = json.loads(pl.read_parquet_metadata(data).get("pandas", "{}"))
        facts = {column["field_name"]: column for column in pandas.get("columns", ())}
        footer = read_metadata(io.BytesIO(data))
        groups = [footer.row_group(at) for at in range(footer.num_row_groups)]
        count = sum(x.column(at).num_values for x in groups for at in range(x.num_columns))
        check_size(source, count, MAX_CELLS, "cells")
        # As text, a value takes a digit and a comma at least.
        check_expansion(source, max(2 * count, sum(x.total_byte_size for x in groups)), len(data))
        # Equal texts share their memory until they are used.
        cells, coded = pl.read_parquet(data), (cs.categorical() | cs.enum()).cat.len_bytes()
        size = cells.select(cs.string(), cs.binary()).estimated_size()
        size += 3 * cells.select(cs.nested()).estimated_size()  # Lists are used as text.
        size += cells.select(coded.cast(pl.Int64).sum()).to_numpy().sum()
        check_expansion(source, int(size), len(data))
    index = [name for name in pandas.get("index_columns", ()) if name in cells.columns]
    columns, titles = [], []
    for column in sorted(cells, key=lambda column: column.name not in index):
        fact = facts.get(column.name, {})
        if str(fact.get("numpy_type")).startswith("period"):
            problem = "{column!r} holds periods. Save it as dates or text."
            raise FileError(source, "wrong_type", problem, column=column.name)
        is_nominal, column = fact.get("pandas_type") == "categorical", column.ext.storage()
        columns.append(as_text(column).cast(pl.Categorical) if is_nominal else column)
        titles.append(str(fact.get("name") or "") if column.name in index else column.name)
    rows = pl.int_range(1, cells.height + 1, eager=True)
    mark = mark or find_mark(source, cells)
    return Table(source, titles, pl.DataFrame(columns), rows, decimal_mark=mark, n_index=len(index))
