"""xlsx, xls and ods workbooks, through calamine."""

import io
from collections.abc import Iterable
from typing import Any

import polars as pl

from ..commands.shared import Reading
from ._layout import find_table
from ._numbers import find_mark
from ._sheet_facts import SheetFacts, sheet_facts
from .paths import FileError, unpacking
from .table import Table, find_name

_EXPECTED = "an xlsx, xls or ods workbook without a password"


def read_workbook(source: str, data: bytes, options: Reading, every: bool) -> list[Table]:
    """The tables of `every` visible sheet, or the first. A cover has one row or one column."""
    import python_calamine as calamine

    with unpacking(source, _EXPECTED):
        facts = sheet_facts(source, data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [one for one in book.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [one.name for one in sheets if one.visible == calamine.SheetVisibleEnum.Visible]
    if options.sheet is not None:
        names = [find_name(source, options.sheet, [one.name for one in sheets], "sheet")]
    found: dict[str, list[Any]] = {}
    covers: dict[str, list[Any]] = {}
    for name in names:
        with unpacking(source, _EXPECTED):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        filled = sum(len(one) - one.count(None) > 1 for one in zip(*rows, strict=True))
        (found if filled > 1 else covers)[name] = rows
        if found and not every:
            break
    found = found or dict(sorted(covers.items(), key=lambda sheet: -len(sheet[1]))[:1])
    if not any(found.values()):
        raise FileError(source, "no_rows", "it has no rows of data.")
    place = "{}, sheet {!r}" if len(sheets) > 1 else "{}"
    tables = [_table(place.format(source, x), x, found[x], facts[x], options) for x in found]
    if others := [repr(name) for name in names if name not in found and covers.get(name, True)]:
        tables[0].note(f"Other sheets were not used: {', '.join(others)}. See --sheet.")
    return tables


def _table(place: str, name: str, rows: list[Any], facts: SheetFacts, options: Reading) -> Table:
    if facts.uncalculated:
        problem = "row {row} has a formula with no result."
        remedy = "Open the file in a spreadsheet, recalculate it and save it."
        raise FileError(place, "uncalculated", problem, remedy, row=facts.uncalculated[0])
    unmerged = _as_text(zip(*rows, strict=True))
    for top, left, bottom, right in facts.merged:
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = rows[top][left : left + 1] * len(row[left : right + 1])
    cells = _as_text(zip(*rows, strict=True)) if facts.merged else unmerged
    table = find_table(place, cells, options.header_row, unmerged=unmerged, values=rows)
    typed = [cell for column in table.stored.values() for cell in column if type(cell) is str]
    table.decimal_mark = options.decimal or find_mark([pl.Series(typed, dtype=pl.String)], True)
    if table.decimal_mark == ",":  # The sheet's own numbers, written like those typed as text.
        table.cells = _as_text(table.stored.values(), ",")
        table.cells.columns = table.names
    table.sheet = name
    table.note(*(f"Hidden {what} are read like others." for what in sorted(facts.hidden)))
    return table


def _as_text(columns: Iterable[Iterable[Any]], mark: str = ".") -> pl.DataFrame:
    def text(value: Any) -> str | None:
        if type(value) is float:
            return repr(value).removesuffix(".0").replace(".", mark)
        if type(value) is bool:
            return str(value).upper()
        # An error, such as #DIV/0!, has its text as `value`.
        return None if value is None else str(getattr(value, "value", value))

    return pl.DataFrame([pl.Series(None, map(text, column), pl.String) for column in columns])
