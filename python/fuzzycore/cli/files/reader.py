"""The one way in for tables."""

import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path

from ..._utils.text import printable
from .._progress import doing
from ..commands.shared import Reading
from ._arff import read_arff
from ._delimited import decode, read_delimited
from ._layout import Grid, drop_summaries, find_table
from ._parquet import read_parquet
from ._workbook import read_workbook
from .paths import MAX_BYTES, AnyPath, FileError, check_expansion, check_size, read_bytes, unpacking
from .table import Table


def read_table(path: AnyPath, options: Reading | None = None) -> Table:
    """The table in a file. Of several sheets, the first that holds one."""
    return read_sheets(path, options, every=False)[0]


def read_sheets(path: AnyPath, options: Reading | None = None, every: bool = True) -> list[Table]:
    """A table for each visible sheet that holds one. Other formats have a single table."""
    source, options = str(path), options or Reading()
    doing(f"Reading {path}")
    if Path(path).is_file():
        check_size(path, Path(path).stat().st_size, MAX_BYTES, "bytes")
    data = read_bytes(path, MAX_BYTES)
    stored = len(data)
    if data.startswith(b"\x1f\x8b"):
        with unpacking(path, "a gzip file"), gzip.open(io.BytesIO(data)) as file:
            while file.read(2**22):
                check_expansion(path, file.tell(), stored)
            data = gzip.decompress(data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        grids = _with_tables(source, read_workbook(source, data, options.sheet), options, every)
        tables = [find_table(grid, options.header_row) for grid in grids]
    elif data.startswith(b"PAR1\x15"):
        tables = [read_parquet(source, data)]
    else:
        text, notes = decode(source, data, options.encoding)
        del data
        if source.lower().endswith(".arff") or re.match(r"(?i)(?:\s|%.*+)*+@relation\s", text):
            tables = [read_arff(source, text)]
        else:
            grid = read_delimited(source, text, options.separator, stored)
            tables = [find_table(grid, options.header_row)]
        tables[0].notes[:0] = notes
    for table in tables:
        table.mark = table.mark or options.decimal
        if options.missing is not None:
            table.missing = [word.strip() for one in options.missing for word in one.split(",")]
        drop_summaries(table)
        table.notes = [printable(f"{table.source}: {note}") for note in table.notes]
    return tables


def _with_tables(source: str, grids: Iterator[Grid], options: Reading, every: bool) -> list[Grid]:
    tables, narrow = [], []
    for grid in grids:
        counts = [column.count() for column in grid.cells]
        # A cover or a sheet of notes has one column, or one row.
        if sum(count > 1 for count in counts) > 1:
            tables.append(grid)
            if not every:
                break
        elif any(counts):
            narrow.append(grid)
    chosen = tables or sorted(narrow, key=lambda grid: -grid.cells.height)[:1]
    if not chosen:
        raise FileError(source, "no_rows", "it has no rows of data.")
    if every and tables:
        chosen[0].notes += [f"Skipped {grid.source}, which holds no table." for grid in narrow]
    elif options.sheet is None and chosen[0].source != source:
        chosen[0].notes.append("This is one of several sheets. Give --sheet for another.")
    return chosen
