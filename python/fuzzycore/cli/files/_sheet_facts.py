"""What a workbook declares beside its values: its size, merged and hidden cells, lost results."""

import io
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_letters, digits
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from .paths import check_expansion

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TRUE = "1", "true"


@dataclass
class SheetFacts:
    height: int = 0
    width: int = 0
    # The bytes of all texts, since a shared one is copied into each of its cells.
    text: int = 0
    has_hidden: bool = False
    # The rows with a formula that has no result.
    uncalculated: list[int] = field(default_factory=list)
    # The first and last cell of each range. Only for ods: calamine gives those of the others.
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)


def sheet_facts(source: str, data: bytes) -> dict[str, SheetFacts]:
    """By sheet. Call it before calamine, which holds each sheet as a full rectangle."""
    if data.startswith(b"PK"):
        archive = ZipFile(io.BytesIO(data))
        check_expansion(source, sum(part.file_size for part in archive.infolist()), len(data))
        sheets = dict((_of_ods if "content.xml" in archive.namelist() else _of_xlsx)(archive))
    else:
        sheets = dict(_of_xls(data))
    size = sum(64 * one.height * one.width + one.text for one in sheets.values())
    check_expansion(source, size, len(data))
    return sheets


def _elements(archive: ZipFile, part: str, *tags: str) -> Iterator[Element]:
    for _, node in iterparse(archive.open(part)) if part in archive.namelist() else ():
        if node.tag.endswith(tags):
            yield node
            node.clear()


def _of_xlsx(archive: ZipFile) -> Iterator[tuple[str, SheetFacts]]:
    book = fromstring(archive.read("xl/workbook.xml"))
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "}Relationship")
    parts = {x.get("Id"): posixpath.join("/xl", x.attrib["Target"])[1:] for x in links}
    shared = _elements(archive, "xl/sharedStrings.xml", "}si")
    lengths = [len("".join(text.itertext()).encode()) for text in shared]
    # Libraries that cannot calculate store no result, or else 0 and this request.
    asks = any(one.get("fullCalcOnLoad") in _TRUE for one in book)
    for sheet in book.iterfind("{*}sheets/*"):
        part = parts.get(next(key for name, key in sheet.items() if name.endswith("}id")), "")
        facts, row, places, results = SheetFacts(), 0, ["A1"], []
        for line in _elements(archive, part, "}row", "}col"):
            facts.has_hidden |= line.get("hidden") in _TRUE
            # Rows and cells need not give their place.
            row = int(line.get("r", row + line.tag.endswith("row")))
            for cell in filter(len, line):
                places.append(cell.get("r") or f"A{row}")
                if cell[0].tag.endswith("}f"):
                    results.append((row, cell.findtext("{*}v") or cell.get("t") == "str"))
                if cell.get("t") == "s":
                    facts.text += lengths[int(cell.findtext(cell.tag[:-1] + "v") or 0)]
            facts.width = max(facts.width, [cell.get("r") for cell in line].count(None))
        facts.height = max(int(place.lstrip(ascii_letters)) for place in places)
        for letters in {place.rstrip(digits)[::-1] for place in places}:
            facts.width = max(facts.width, sum(ord(x) % 32 * 26**n for n, x in enumerate(letters)))
        zeros = asks and all(value in (False, "0") for _, value in results)
        facts.uncalculated = [row for row, value in results if zeros or not value]
        yield sheet.attrib["name"], facts


def _of_ods(archive: ZipFile) -> Iterator[tuple[str, SheetFacts]]:
    def count(node: Element, what: str) -> int:
        return int(node.get(f"{_TABLE}number-{what}", 1))

    facts, row = SheetFacts(), 0
    for line in _elements(archive, "content.xml", "}table", "}table-row", "}table-column"):
        if line.tag.endswith("}table"):
            yield line.attrib[f"{_TABLE}name"], facts
            facts, row = SheetFacts(), 0
            continue
        rows, column = count(line, "rows-repeated") * line.tag.endswith("row"), 0
        facts.has_hidden |= line.get(f"{_TABLE}visibility", "visible") != "visible"
        for cell in line:
            down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
            if down * across > 1:
                facts.merged.append(((row, column), (row + down - 1, column + across - 1)))
            column += (columns := count(cell, "columns-repeated"))
            if cell.get(f"{_OFFICE}value-type"):
                facts.height, facts.width = row + rows, max(facts.width, column)
                spaces = (int(n) for gap in cell.iterfind(".//{*}s") for n in gap.attrib.values())
                text = "".join([*cell.itertext(), cell.get(f"{_OFFICE}string-value", "")])
                facts.text += (len(text) + sum(spaces)) * rows * columns
            elif cell.get(f"{_TABLE}formula") and not len(cell):
                facts.uncalculated.append(row + 1)
        row += rows


def _of_xls(data: bytes) -> Iterator[tuple[str, SheetFacts]]:
    import xlrd

    settings = {"formatting_info": True, "ragged_rows": True, "logfile": io.StringIO()}
    for sheet in xlrd.open_workbook(file_contents=data, **settings).sheets():
        cells = [(at + 1, cell) for at in range(sheet.nrows) for cell in sheet.row(at)]
        hidden = any(x.hidden for x in (*sheet.rowinfo_map.values(), *sheet.colinfo_map.values()))
        # xlwt, which signs as "None", gives every formula an empty text as its result.
        empty = [row for row, cell in cells if cell.ctype == xlrd.XL_CELL_TEXT and not cell.value]
        lost = empty if b"None".ljust(112) in data else []
        text = sum(len(str(cell.value)) for _, cell in cells)
        yield sheet.name, SheetFacts(sheet.nrows, sheet.ncols, text, hidden, lost)
