"""Tables out: CSV in UTF-8, or xlsx. The input's cells come out as they were written."""

import datetime
import math
from collections.abc import Mapping
from decimal import Decimal
from itertools import chain
from typing import Any

import polars as pl

from .paths import AnyPath, FileError, check_extension, extension, replacing
from .table import Table, as_text, unique_names

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767
_FORMULA = r"^\s*[-+=@\uff0d\uff0b\uff1d\uff20]"
# A signed number, or the dashes that mean "missing".
_HARMLESS = r"^\s*(?:[-+][$€£¥]?[0-9.,\s]*(?:[eE][-+]?[0-9]+)?[%$€£¥]?|-+)\s*$"


class _Figure(float):
    """A number that is shown with four decimals, and stored in full."""


class _Tenths(float):
    """A whole number that was written as 5.0."""


_FORMATS = {
    _Tenths: "0.0",
    _Figure: "0.0000",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def check_table_output(path: AnyPath, rows: int = 0, columns: int = 0) -> None:
    """Refuse a name that `write_table` would refuse, before the work is done."""
    check_extension(path, "a table", ".csv", ".xlsx")
    if extension(path) == ".xlsx" and (rows > _SHEET_ROWS or columns > _SHEET_COLUMNS):
        problem = "{rows:,} rows by {columns:,} do not fit in a sheet."
        raise FileError(path, "too_large", problem, "Write .csv.", rows=rows, columns=columns)


def write_table(path: AnyPath, columns: Mapping[str, Any], beside: Table | None = None) -> None:
    """Write `columns` (arrays, lists or series), after those of `beside` if it is given.

    NaN and None are empty cells. A name that is taken has "(2)" added.
    """
    titles = unique_names(columns, beside.names if beside else ())
    if beside:
        titles[:0] = beside.titles if beside.header_row else beside.names
    new = [pl.Series(values) for values in columns.values()]
    new = [column.fill_nan(None) if column.dtype.is_float() else column for column in new]
    check_table_output(path, len(beside or new[0]), len(titles))
    if extension(path) == ".csv":
        old = [_for_csv(beside, name) for name in beside.names] if beside else []
        # Decimal commas are kept, so the file is written as their users' spreadsheets do.
        comma = bool(beside and beside.decimal_mark == ",")
        _write_csv(path, titles, old + list(map(_defused, new)), comma)
    else:
        kept = [_for_sheet(beside, name) for name in beside.names] if beside else []
        _write_xlsx(path, {"Sheet1": (titles, kept + [one.to_list() for one in new])})


def write_workbook(path: AnyPath, sheets: Mapping[str, Mapping[str, list[Any]]]) -> None:
    """An xlsx file from the columns of each sheet, whose name must be one that Excel allows."""
    tables = {name: (list(x), list(map(_as_figures, x.values()))) for name, x in sheets.items()}
    for _, columns in tables.values():
        check_table_output(path, len(columns[0]), len(columns))
    _write_xlsx(path, tables)


def _as_figures(cells: list[Any]) -> list[Any]:
    """A column with fractions, as a table in a report shows it."""
    numbers = [cell for cell in cells if type(cell) is float and math.isfinite(cell)]
    if max(map(abs, numbers), default=0) < 0.001 or all(x == round(x) for x in numbers):
        return cells
    return [_Figure(cell) if type(cell) is float else cell for cell in cells]


class _Exact(float):
    """A number with all its digits, where XlsxWriter would keep 16."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def _for_csv(table: Table, name: str) -> pl.Series:
    column = table.cells[name]
    # Plain numbers are harmless, and quicker to tell than to search.
    is_plain = column.dtype == pl.String and table.kind(name) == "number" and not table.unit(name)
    return column if is_plain and table.invalid(name).is_empty() else _defused(column)


def _for_sheet(table: Table, name: str) -> list[Any]:
    """A column of text becomes numbers only if a spreadsheet shows each as it was written."""
    column = table.cells[name]
    texts = column.to_list()
    if stored := table.stored.get(name, ())[: len(table)]:
        # Errors, such as #N/A, have only their text.
        return [text if hasattr(x, "value") else x for x, text in zip(stored, texts, strict=True)]
    if column.dtype != pl.String or table.kind(name) != "number":
        return texts
    cells = []
    for number, text in zip(table.parse(name), texts, strict=True):
        if number is None:
            cells.append(text)
            continue
        shown, written = repr(number).replace(".", table.decimal_mark), text.strip()
        if written not in (shown, f"{number:.0f}") or abs(number) >= 1e15:
            return texts
        cells.append(_Tenths(number) if written == shown and number % 1 == 0 else number)
    return cells


def _defused(column: pl.Series) -> pl.Series:
    if column.dtype.is_numeric():
        return column
    text = as_text(column)
    suspects = text.str.contains(_FORMULA).arg_true()
    risky = suspects.filter(~text[suspects].str.contains(_HARMLESS))
    return text.clone().scatter(risky, "'" + text[risky]) if len(risky) else text


def _write_csv(path: AnyPath, titles: list[str], columns: list[pl.Series], comma: bool) -> None:
    # The header is a row of its own, since titles may be empty or repeat.
    header = _defused(pl.Series([title or None for title in titles], dtype=pl.String))
    body = [column.alias(str(at)) for at, column in enumerate(columns)]
    with replacing(path) as draft, draft.open("wb") as file:
        for frame in header.to_frame().transpose(), pl.DataFrame(body):
            separator = ";" if comma else ","
            frame.write_csv(file, include_header=False, separator=separator, decimal_comma=comma)


def _write_xlsx(path: AnyPath, sheets: Mapping[str, tuple[list[str], list[list[Any]]]]) -> None:
    import xlsxwriter

    with replacing(path) as draft, draft.open("wb") as file:
        settings = {"constant_memory": True, "use_zip64": True, "tmpdir": draft.parent}
        book = xlsxwriter.Workbook(file, settings)
        formats = {kind: book.add_format({"num_format": code}) for kind, code in _FORMATS.items()}
        try:
            for name, (titles, columns) in sheets.items():
                sheet = book.add_worksheet(name)
                sheet.freeze_panes(1, 0)
                sheet.set_row(0, None, book.add_format({"bold": True}))
                for at, (title, cells) in enumerate(zip(titles, columns, strict=True)):
                    longest = max(len(cell) for cell in (title, *cells) if type(cell) is str)
                    if longest > _CELL_LENGTH:
                        problem = "a text in {column!r} is too long for a cell."
                        raise FileError(path, "too_large", problem, "Write .csv.", column=title)
                    # Too narrow a column shows a date as ####.
                    sheet.set_column(at, at, min(max(longest, len(str(cells[:1])[:20]), 9) + 1, 60))
                for row, values in enumerate(chain([titles], zip(*columns, strict=True))):
                    for at, value in enumerate(values):
                        _write_cell(sheet, row, at, value, formats)
        finally:
            try:
                book.close()
            except xlsxwriter.exceptions.FileCreateError as error:
                raise error.args[0] from None


def _write_cell(sheet: Any, row: int, at: int, value: Any, formats: dict[Any, Any]) -> None:
    kind = type(value)
    if isinstance(value, float) and math.isfinite(value):
        sheet.write_number(row, at, _Exact(value), formats.get(kind))
    elif value is None or value != value:
        return
    elif kind is bool:
        sheet.write_boolean(row, at, value)
    elif kind in (int, Decimal) and len(Decimal(value).as_tuple().digits) <= 15:
        sheet.write_number(row, at, value)
    elif (
        kind in formats
        and not getattr(value, "tzinfo", None)
        and getattr(value, "year", 1901) > 1900
    ):
        sheet.write_datetime(row, at, value, formats[kind])
    elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own XML, and would not escape it.
        sheet.write_rich_string(row, at, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, at, text)
