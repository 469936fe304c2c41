"""xlsx, xls and ods workbooks, through calamine."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import polars as pl

from . import _sheet_facts
from ._layout import Grid
from .paths import FileError, check_expansion, unpacking
from .table import find_name

_KIND = "an xlsx, xls or ods workbook without a password"


def read_workbook(source: str, data: bytes, sheet: str | None) -> Iterator[Grid]:
    """The sheet of that name, or else the visible ones, each read when it is asked for."""
    import python_calamine as calamine

    with unpacking(source, _KIND):
        # calamine expands all sheets of xls and ods as it opens them.
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            check_expansion(source, sum(part.file_size for part in archive.infolist()), len(data))
            is_ods = "content.xml" in archive.namelist()
            known = _sheet_facts.of_ods(archive) if is_ods else {}
        else:
            is_ods, known = False, _sheet_facts.of_xls(data)
        size = sum(facts.size for facts in known.values())
        check_expansion(source, size, len(data))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [one for one in book.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet]
    if sheet is None:
        names = [one.name for one in sheets if one.visible == calamine.SheetVisibleEnum.Visible]
    else:
        names = [find_name(source, sheet, [one.name for one in sheets], "sheet")]
    for name in names:
        place = f"{source}, sheet {name!r}" if len(sheets) > 1 else source
        with unpacking(source, _KIND):
            facts = known.get(name) or _sheet_facts.of_xlsx(archive, name)
            check_expansion(place, size := size + facts.size * (not known), len(data))
            found = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            rows = found.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
            merged = facts.merged if is_ods else [(*a, *b) for a, b in found.merged_cell_ranges]
        if facts.uncalculated:
            advice = "Open the file in a spreadsheet, recalculate it and save it."
            raise FileError(
                place,
                "uncalculated",
                "row {row} has a formula with no result.",
                advice,
                row=facts.uncalculated,
            )
        grid = Grid(place, text_frame(rows), sheet=name, values=rows)
        if merged:
            grid.unmerged = grid.cells
            for top, left, bottom, right in merged:
                for row in rows[top : bottom + 1]:
                    row[left : right + 1] = rows[top][left : left + 1] * len(row[left : right + 1])
            grid.cells = text_frame(rows)
        if facts.hidden:
            grid.notes.append(f"Hidden {' and '.join(sorted(facts.hidden))} are read like others.")
        yield grid


def text_frame(rows: list[list[Any]]) -> pl.DataFrame:
    columns = enumerate(zip(*rows, strict=True))
    return pl.DataFrame([pl.Series(str(at), map(_text, one), pl.String) for at, one in columns])


def _text(value: Any) -> str | None:
    if type(value) is float:
        return repr(value).removesuffix(".0")
    if type(value) is bool:
        return str(value).upper()
    # An error, such as #DIV/0!, has its text as `value`.
    return None if value is None else str(getattr(value, "value", value))
