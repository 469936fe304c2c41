"""xlsx, xls and ods workbooks, through calamine."""

import io
from contextlib import suppress
from typing import Any

import polars as pl
import python_calamine as calamine

from ..commands.shared import Reading
from ._layout import find_table
from ._numbers import find_mark
from ._sheet_facts import SheetFacts, sheet_facts
from .paths import FileError, unpacking
from .table import Table, find_name


def read_workbook(source: str, data: bytes, options: Reading, every: bool) -> list[Table]:
    """The tables of `every` visible sheet, or the first. A cover has one row or one column."""
    with unpacking(source, "an xlsx, xls or ods workbook without a password"):
        facts = sheet_facts(source, data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [x for x in book.sheets_metadata if x.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [one.name for one in sheets if one.visible == calamine.SheetVisibleEnum.Visible]
        if options.sheet is not None:
            names = [find_name(source, options.sheet, [one.name for one in sheets], "sheet")]
        grids, found = {}, list[str]()
        for name in names:
            sheet = book.get_sheet_by_name(name)
            with suppress(calamine.MergedCellsNotSupported):
                facts[name].merged = sheet.merged_cell_ranges
            grids[name] = rows = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
            filled = sum(len(one) - one.count(None) > 1 for one in zip(*rows, strict=True))
            found += [name] * (filled > 1 and (every or not found))
        found = found or [max(names, key=lambda name: len(grids[name]))]
    place = "{}, sheet {!r}" if len(sheets) > 1 else "{}"
    tables = [_table(place.format(source, x), grids[x], facts[x], options) for x in found]
    if others := [repr(name) for name in names if name not in found and grids[name]]:
        tables[0].note(f"Other sheets were not used: {', '.join(others)}. See --sheet.")
    return tables


def _table(place: str, rows: list[Any], facts: SheetFacts, options: Reading) -> Table:
    if facts.uncalculated:
        problem = "row {row} has a formula with no result."
        remedy = "Open the file in a spreadsheet, recalculate it and save it."
        raise FileError(place, "uncalculated", problem, remedy, row=facts.uncalculated[0])
    # The sheet's own numbers are written like those that were typed as text.
    typed = pl.Series([cell for row in rows for cell in row if type(cell) is str], dtype=pl.String)
    mark = options.decimal or find_mark(place, typed.to_frame())
    for (top, left), (bottom, right) in facts.merged:
        # A title or footnote, which is alone in its row, stays in one column.
        end = 1 + (right if sum(len(x) - x.count(None) for x in rows[top : top + 1]) > 1 else left)
        for row in rows[top : bottom + 1]:
            row[left:end] = rows[top][left : left + 1] * len(row[left:end])
    table = find_table(place, _as_text(rows or [[None]], mark), options.header_row, rows)
    table.decimal_mark = mark
    table.note(*["It has hidden rows or columns, which are read too."] * facts.has_hidden)
    return table


def _as_text(rows: list[Any], mark: str) -> pl.DataFrame:
    def text(value: Any) -> str | None:
        if type(value) is float:
            return repr(value).removesuffix(".0").replace(".", mark)
        if type(value) is bool:
            return str(value).upper()
        # An error, such as #DIV/0!, has its text as `value`.
        return None if value is None else str(getattr(value, "value", value))

    return pl.DataFrame([pl.Series(None, map(text, x), pl.String) for x in zip(*rows, strict=True)])
