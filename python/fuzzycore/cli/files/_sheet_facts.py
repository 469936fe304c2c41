"""What a workbook declares and calamine does not tell: its size, hidden cells and lost results."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class SheetFacts:
    # A sheet is held as a full rectangle, and a shared string is copied into each of its cells.
    height: int = 0
    width: int = 0
    text: int = 0
    hidden: set[str] = field(default_factory=set)
    # The first row with a formula that has no result.
    uncalculated: int | None = None
    # First row, first column, last row and last column, from 0.
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)

    @property
    def size(self) -> int:
        """About the bytes that it takes in calamine and then in Python."""
        return 64 * self.height * self.width + self.text


def _elements(archive: ZipFile, part: str, *tags: str) -> Iterator[Element]:
    """Each is emptied after use, so that a large part takes little memory."""
    for _, node in iterparse(archive.open(part)) if part in archive.namelist() else ():
        if node.tag.endswith(tags):
            yield node
            node.clear()


@cache
def _column(letters: str) -> int:
    return 26 * _column(letters[:-1]) + ord(letters[-1].upper()) - 64 if letters else 0


def of_xlsx(archive: ZipFile, name: str) -> SheetFacts:
    book, links = (
        fromstring(archive.read(f"xl/{x}")) for x in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    sheet = next(one for one in book.iterfind(".//{*}sheet") if one.get("name") == name)
    key = next(value for title, value in sheet.items() if title.endswith("}id"))
    part = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    lengths = [
        len("".join(x.itertext()).encode())
        for x in _elements(archive, "xl/sharedStrings.xml", "}si")
    ]
    facts, row, results = SheetFacts(), 0, []
    for line in _elements(archive, part[1:] if part[0] == "/" else f"xl/{part}", "}row", "}col"):
        row = int(line.get("r", row + line.tag.endswith("row")))
        if line.get("hidden") in ("1", "true"):
            facts.hidden.add("rows" if line.tag.endswith("row") else "columns")
        for at, cell in enumerate(line, 1):
            if len(cell):
                letters = (place := cell.get("r", "")).rstrip("0123456789")
                facts.height = max(facts.height, int(place[len(letters) :] or row))
                facts.width = max(facts.width, _column(letters) or at)
                if cell[0].tag.endswith("}f"):
                    results.append((row, cell.findtext("{*}v") or cell.get("t") == "str"))
                elif cell.get("t") == "s":
                    facts.text += lengths[int(cell[0].text or 0)]
    # Libraries that cannot calculate store nothing, or else 0 and a request to calculate.
    asks = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book)
    zeros = asks and all(value in (False, "0") for _, value in results)
    facts.uncalculated = next((row for row, value in results if zeros or not value), None)
    return facts


def of_ods(archive: ZipFile) -> dict[str, SheetFacts]:
    def count(node: Element, what: str) -> int:
        return int(node.get(f"{_TABLE}number-{what}", 1))

    sheets, facts, row = {}, SheetFacts(), 0
    for line in _elements(archive, "content.xml", "}table", "}table-row", "}table-column"):
        if line.tag.endswith("}table"):
            sheets[line.attrib[f"{_TABLE}name"]], facts, row = facts, SheetFacts(), 0
            continue
        rows, column = count(line, "rows-repeated") * line.tag.endswith("row"), 0
        if line.get(f"{_TABLE}visibility", "visible") != "visible":
            facts.hidden.add("rows" if rows else "columns")
        for cell in line:
            down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
            facts.merged += [(row, column, row + down - 1, column + across - 1)] * (
                down * across > 1
            )
            column += (columns := count(cell, "columns-repeated"))
            if cell.get(f"{_OFFICE}value-type"):
                facts.height, facts.width = row + rows, max(facts.width, column)
                spaces = (int(n) for gap in cell.iterfind(".//{*}s") for n in gap.attrib.values())
                text = "".join([*cell.itertext(), cell.get(f"{_OFFICE}string-value", "")])
                facts.text += (len(text) + sum(spaces)) * rows * columns
            elif cell.get(f"{_TABLE}formula") and not len(cell):
                facts.uncalculated = facts.uncalculated or row + 1
        row += rows
    return sheets


def of_xls(data: bytes) -> dict[str, SheetFacts]:
    import xlrd

    sheets, settings = {}, {"formatting_info": True, "ragged_rows": True, "logfile": io.StringIO()}
    for sheet in xlrd.open_workbook(file_contents=data, **settings).sheets():
        text = sum(len(str(cell)) for at in range(sheet.nrows) for cell in sheet.row_values(at))
        lines = {"rows": sheet.rowinfo_map, "columns": sheet.colinfo_map}
        hidden = {what for what, each in lines.items() if any(x.hidden for x in each.values())}
        sheets[sheet.name] = SheetFacts(sheet.nrows, sheet.ncols, text, hidden)
    return sheets
