"""The one way in for tables."""

import gzip
import io
import re
from pathlib import Path

from .._progress import doing
from ..commands.shared import Reading
from ._arff import read_arff
from ._delimited import decode, read_delimited
from ._layout import without_summaries
from ._parquet import read_parquet
from ._workbook import read_workbook
from .paths import MAX_BYTES, AnyPath, check_expansion, check_size, read_bytes, unpacking
from .table import Table


def read_table(path: AnyPath, options: Reading | None = None) -> Table:
    """The table in a file. Of several sheets, the first that holds one."""
    return read_sheets(path, options or Reading(), every=False)[0]


def read_sheets(path: AnyPath, options: Reading, every: bool = True) -> list[Table]:
    """A table for each visible sheet that holds one. Other formats have a single table."""
    doing(f"Reading {path}")
    if Path(path).is_file():
        check_size(path, Path(path).stat().st_size, MAX_BYTES, "bytes")
    source, data = str(path), read_bytes(path, MAX_BYTES)
    stored = len(data)
    if data.startswith(b"\x1f\x8b"):
        with unpacking(path, "a gzip file"), gzip.open(io.BytesIO(data)) as file:
            while file.read(2**22):
                check_expansion(path, file.tell(), stored)
            data = gzip.decompress(data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        tables = read_workbook(source, data, options, every)
    elif data.startswith(b"PAR1\x15"):
        tables = [read_parquet(source, data, options.decimal)]
    else:
        text, notes = decode(source, data, options.encoding)
        del data
        if source.lower().endswith(".arff") or re.match(r"(?i)(?:\s|%.*+)*+@relation\s", text):
            tables = [read_arff(source, text)]
        else:
            tables = [read_delimited(source, text, options, stored)]
        tables[0].note(*notes)
    if options.missing is not None:
        for table in tables:
            table.missing = [word.strip() for word in ",".join(options.missing).split(",")]
    return list(map(without_summaries, tables))
