"""What workbooks declare beside their values, in files that the formats' own libraries wrote."""

import re
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table

from fuzzycore.cli.files.reader import read_table

from ..forms import save_sheets


def save_ods(path, rows):
    """Each row is its attributes and then its cells, and each cell is its attributes."""
    sheet = table.Table(name="S")
    for attributes, *cells in rows:
        sheet.addElement(row := table.TableRow(**attributes))
        for cell in cells:
            row.addElement(table.TableCell(**cell) if cell else table.CoveredTableCell())
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.save(path)
    return path


def number(value, **more):
    return {"valuetype": "float", "value": value, **more}


def word(value, **more):
    return {"valuetype": "string", "stringvalue": value, **more}


def merged_and_hidden(path):
    if path.suffix == ".ods":
        top = word("x", numberrowsspanned=2)
        rows = [[{}, word("a"), word("b")], [{}, top, number(1)]]
        save_ods(path, [*rows, [{"visibility": "collapse"}, None, number(2)]])
    elif path.suffix == ".xls":
        sheet = (book := xlwt.Workbook()).add_sheet("S")
        for place in (0, 0, "a"), (0, 1, "b"), (1, 1, 1), (2, 1, 2):
            sheet.write(*place)
        sheet.write_merge(1, 2, 0, 0, "x")
        sheet.row(2).hidden = True
        book.save(path)
    else:
        book = openpyxl.load_workbook(save_sheets(path, {"S": [["a", "b"], ["x", 1], [None, 2]]}))
        book.active.merge_cells("A2:A3")
        book.active.row_dimensions[3].hidden = True
        book.save(path)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_merged_cells_share_their_value_and_hidden_ones_are_noted(suffix, tmp_path):
    merged_and_hidden(path := tmp_path / f"a.{suffix}")
    found = read_table(path)
    assert found.cells.rows() == [("x", "1"), ("x", "2")]
    assert "hidden rows or columns" in found.notes[0]


def test_merged_groups_name_their_columns_and_a_merged_title_does_not(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for cells, text in ("A1:D1", "Offers"), ("A2:A3", "name"), ("B2:D2", "price"):
            sheet.merge_range(cells, text)
        sheet.write_row("B3", "lmu")
        sheet.write_row("A4", ["Ash", 1, 2, 3])
        sheet.write_row("A5", ["Elm", 4, 5, 6])
        sheet.set_column("C:C", options={"hidden": True})
    found = read_table(tmp_path / "a.xlsx")
    assert found.names == ["name", "price l", "price m", "price u"]
    assert found.rows.to_list() == [4, 5]
    assert "hidden rows or columns" in found.notes[-1]


def test_years_may_be_merged_over_their_columns(tmp_path):
    rows = [["name", 2023, None, 2024], [None, *"abab"], ["x", 5, 2, 3, 4], ["y", 7, 6, 1, 8]]
    book = openpyxl.load_workbook(save_sheets(tmp_path / "a.xlsx", {"S": rows}))
    for cells in "A1:A2", "B1:C1", "D1:E1":
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").names == ["name", "2023 a", "2023 b", "2024 a", "2024 b"]


def test_an_empty_workbook_has_no_rows(tmp_path):
    with pytest.raises(ValueError, match="no rows"):
        read_table(save_sheets(tmp_path / "a.xlsx", {"S": []}))


def test_formulas_that_were_never_calculated_are_refused(tmp_path):
    def with_result(name, *result):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write_row("A1", "ab")
            sheet.write_column("A2", [1, 2])
            sheet.write_formula("B3", "=A3*2", None, *result)
        return tmp_path / name

    assert read_table(with_result("saved.xlsx", 4)).numbers("b").to_list() == [None, 4]
    header = [{}, word("a"), word("b")]
    sheet = (book := xlwt.Workbook()).add_sheet("S")
    for at, cell in enumerate(["a", "b", 1, 2, 3, xlwt.Formula("A3*2")]):
        sheet.write(*divmod(at, 2), cell)
    book.save(tmp_path / "a.xls")
    for path in (
        with_result("zero.xlsx"),
        tmp_path / "a.xls",
        save_sheets(tmp_path / "empty.xlsx", {"S": [["a", "b"], [1, 2], [2, "=A3"]]}),
        save_ods(tmp_path / "a.ods", [header, header, [{}, number(1), {"formula": "of:=1"}]]),
    ):
        with pytest.raises(ValueError, match="row 3 has a formula with no result"):
            read_table(path)


@pytest.mark.parametrize(
    "edits",
    [
        {rb"<(/?)(?=\w)": rb"<\1x:", b"xmlns=": b"xmlns:x="},
        {b'"': b"'"},
        {b"><(?=c|row|v)": b">\n  <"},
    ],
)
def test_the_spelling_of_a_sheets_xml_does_not_matter(edits, tmp_path):
    merged_and_hidden(tmp_path / "a.xlsx")
    with ZipFile(tmp_path / "a.xlsx") as old, ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            xml = old.read(name)
            for pattern, other in edits.items() if "sheet1" in name else ():
                xml = re.sub(pattern, other, xml)
            new.writestr(name, xml)
    found = read_table(tmp_path / "b.xlsx")
    assert found.cells.rows() == [("x", "1"), ("x", "2")]
    assert "hidden rows or columns" in found.notes[0]
