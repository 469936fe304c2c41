"""What a workbook declares beside its values: its size, merged and hidden cells, lost results."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from .paths import check_expansion

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class SheetFacts:
    height: int = 0
    width: int = 0
    # The bytes of all texts, since a shared one is copied into each of its cells.
    text: int = 0
    hidden: set[str] = field(default_factory=set)
    # The rows with a formula that has no result.
    uncalculated: list[int] = field(default_factory=list)
    # First row, first column, last row and last column, from 0.
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)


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


def _column(letters: bytes) -> int:
    return sum(letter % 32 * 26**at for at, letter in enumerate(letters[::-1])) - 1


def _of_xlsx(archive: ZipFile) -> Iterator[tuple[str, SheetFacts]]:
    book = fromstring(archive.read("xl/workbook.xml"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.attrib["Target"] for link in links}
    shared = _elements(archive, "xl/sharedStrings.xml", "}si")
    lengths = [len("".join(text.itertext()).encode()) for text in shared]
    for sheet in book.iterfind("{*}sheets/*"):
        # The module of an old macro has no part.
        if not (part := parts.get(next(key for x, key in sheet.items() if x.endswith("}id")))):
            continue
        # The cells are only searched, as parsing them takes three times as long as calamine does.
        xml = archive.read(part[1:] if part[0] == "/" else f"xl/{part}").replace(b"'", b'"')
        if prefix := re.search(rb"<(\w+:)sheetData", xml[: 2**20]):
            xml = xml.replace(prefix[1], b"")
        places = re.findall(rb' r="([A-Z]+\d+)"[^>]*+(?<!/)>', xml) or [b"A0"]
        columns = {place.rstrip(b"0123456789") for place in places}
        rows = {place.lstrip(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ") for place in places}
        # Cells need not give their place.
        counts = [row.count(b"</c>") for row in xml.split(b"</row>") if b"</c>" in row]
        width = max([1 + max(map(_column, columns)), *counts])
        text = sum(lengths[int(at)] for at in re.findall(rb' t="s"[^>]*>\s*<v>\s*(\d+)', xml))
        tags = re.findall(rb'<(row|col) [^>]*hidden="[1t]', xml)
        hidden = {"rows" if tag == b"row" else "columns" for tag in tags}
        formula = rb'<c(?: r="[A-Z]+(\d+)")?([^>]*)>\s*<f\b[^>]*>(?:[^<]*</f>)?\s*(?:<v>([^<]*))?'
        found = re.findall(formula, xml) if b"</f>" in xml else []
        results = [(int(row or 1), value or b't="str"' in rest) for row, rest, value in found]
        # Libraries that cannot calculate store nothing, or else 0 and a request to calculate.
        asks = any(one.get("fullCalcOnLoad") in ("1", "true") for one in book)
        zeros = asks and all(value in (False, b"0") for _, value in results)
        lost = [row for row, value in results if zeros or not value]
        spans = re.findall(rb'<mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)', xml)
        merged = [(int(b) - 1, _column(a), int(d) - 1, _column(c)) for a, b, c, d in spans]
        height = max(len(counts), *map(int, rows))
        yield sheet.attrib["name"], SheetFacts(height, width, text, hidden, lost, merged)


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
        if line.get(f"{_TABLE}visibility", "visible") != "visible":
            facts.hidden.add("rows" if rows else "columns")
        for cell in line:
            down, across = count(cell, "rows-spanned"), count(cell, "columns-spanned")
            if down * across > 1:
                facts.merged.append((row, column, row + down - 1, column + across - 1))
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
    book = xlrd.open_workbook(file_contents=data, **settings)
    for sheet in book.sheets():
        cells = [(at + 1, cell) for at in range(sheet.nrows) for cell in sheet.row(at)]
        lines = {"rows": sheet.rowinfo_map, "columns": sheet.colinfo_map}
        hidden = {what for what, each in lines.items() if any(x.hidden for x in each.values())}
        # xlwt, which signs as "None", gives every formula an empty text as its result.
        empty = [row for row, cell in cells if cell.ctype == xlrd.XL_CELL_TEXT and not cell.value]
        lost = empty if b"None".ljust(112) in data else []
        merged = [(top, left, end - 1, stop - 1) for top, end, left, stop in sheet.merged_cells]
        text = sum(len(str(cell.value)) for _, cell in cells)
        yield sheet.name, SheetFacts(sheet.nrows, sheet.ncols, text, hidden, lost, merged)
