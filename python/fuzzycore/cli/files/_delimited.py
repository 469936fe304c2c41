"""CSV and its relatives, through polars."""

import re
from collections import Counter
from dataclasses import replace

import chardet
import polars as pl

from ..commands.shared import Reading
from ._layout import HEAD, filled, find_table
from ._numbers import NUMBER, NUMBER_LIKE, bare, find_mark
from .paths import CELL_BYTES, MAX_CELLS, FileError, check_expansion, check_size
from .table import Table

# A table has too few words to tell code pages apart: given all, chardet reads "Größe" as Chinese.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_QUOTED, _TITLE = '"((?:[^"]|"")*)"', r"^[^,]*[\pL)][^,]*(, [^,]*)+$"
_TRIANGLE = r"[(\[] *[-\d.]+(?: *, *[-\d.]+){2,3} *[)\]]"


def decode(source: str, data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    codec = encoding or found or "utf-8"
    try:
        text = data.decode(codec).removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        problem = "it is not a table in {value} text. Give its --encoding, such as cp1252."
        raise FileError(source, "wrong_encoding", problem, value=codec) from None
    if (at := text.find("\0")) >= 0:
        problem = "line {row} has a NUL byte: it is damaged, or is not a table."
        raise FileError(source, "damaged", problem, row=text.count("\n", 0, at) + 1)
    if "\r" in text and text.count("\r") > text.count("\r\n"):
        text = re.sub(r"\r\r\n|\r(?!\n)", "\n", text)
    note = "Read as Windows-1252. If letters look wrong, give --encoding (cp1250, cp1251, gbk…)."
    return text, [note] * (encoding is None and codec.endswith("1252"))


def read_delimited(source: str, text: str, options: Reading, stored: int) -> Table:
    """`stored` is the file's size on disk."""
    mark: str = "\t" if options.separator in ("tab", "\\t") else options.separator or ""
    if hint := re.match(r'"?sep=([,;|\t])"?\r?\n', text):
        mark, text = mark or hint[1], "\n" + text[hint.end() :]
    head = "\n".join(text[: 2**22].split("\n", HEAD)[:HEAD])
    mark = mark or _separator(source, re.sub(f"{_QUOTED}|{_TRIANGLE}", "?", head))
    inside = rf"[^\x{ord(mark):02x}\r\n]"
    if mark == " ":
        text = re.sub(rf"(?m)({_QUOTED})|^ +| +(?= |\r?$)", r"\1", text)
    elif re.search(f'(?<!{inside}) +"|" +(?!{inside})|{_TRIANGLE}', head):
        # polars takes no spaces round a quoted cell, and would cut (3, 5, 7).
        text = re.sub(f"(?<!{inside}) *(?:{_QUOTED}|({_TRIANGLE})) *(?!{inside})", r'"\1\2"', text)
    # If no cell starts with a quotation mark, it is a letter like any other, as in 5" nail.
    quote = '"' if '"' in text and re.search(f'"(?<!{inside}")', text) else None
    masked = pl.Series([text]).str.replace_all(_QUOTED, "\0")[0] if quote else text
    lines = pl.read_lines(f"\n{masked}".encode())[1:, 0]
    if quote and (loose := lines.str.contains(f'"|\\x00{inside}|{inside}\\x00')).any():
        problem = 'row {row} has a quotation mark within a cell. Write 5" nail as "5"" nail".'
        raise FileError(source, "open_quote", problem, row=loose.arg_true()[0] + 1)
    # polars pads short rows.
    lengths = lines.str.count_matches(mark, literal=True).to_numpy().astype(int) + 1
    width = int(lengths.max(initial=1))
    check_expansion(source, CELL_BYTES * int((width - lengths).sum()), stored)
    check_size(source, width * len(lengths), MAX_CELLS, "cells")
    # A first line of our own gives the width, and keeps polars from taking "x^" for zlib.
    data = f"{mark.join(map(str, range(width)))}\n{text}".encode()
    cells = pl.read_csv(data, separator=mark, quote_char=quote, infer_schema=False)
    table = find_table(source, cells, options.header_row)
    if table.header_row and (length := lengths[table.header_row - 1]) < width:
        table = _with_row_names(table, cells[table.rows - 1, length:], mark == "," and not quote)
    table.decimal_mark = options.decimal or find_mark(source, table.cells, mark in ", ")
    return table


def _with_row_names(table: Table, beyond: pl.DataFrame, bare_commas: bool) -> Table:
    """Rows may have one cell `beyond` the header if the first names them, as R writes it."""
    if (rows := table.rows.filter(filled(beyond))).is_empty():
        return table
    numbers = (first := table.labels(table.names[0])).cast(pl.Int64, strict=False)
    split = bare_commas and numbers.count() > 0 and not (numbers.diff() == 1).all()
    if split or beyond.width > 1 or 2 * len(rows) <= len(table) or first.is_duplicated().any():
        problem = "row {row} has more cells than the header."
        remedy = 'Put "quotes" round cells with the separator, or give --separator or --header-row.'
        raise FileError(table.source, "long_row", problem, remedy, row=rows[0])
    return replace(table, titles=["", *table.titles[:-1]])


def _separator(source: str, head: str) -> str:
    """The mark that cuts most lines into equally many cells, which sniffers miss in 1,5;2,5."""
    lines = [line for line in head.splitlines() if line.strip(" ")] or [""]
    counts = {mark: Counter(line.count(mark) for line in lines) for mark in "\t;|,"}
    fits = {mark: max((own[n] for n in own if n), default=0) for mark, own in counts.items()}
    if " " in lines[0].strip():  # Words and numbers, with no other mark.
        plain = [x.strip() for x in lines if not re.search(r"[\t;|,]", x)]
        spaced = (x for x in plain if re.search(r" (-?[\d.][-+\d.e]*|NA|\?)( |$)", x))
        fits[" "] = sum(not re.match(NUMBER["."], line) for line in spaced)
    # Commas and spaces also occur within cells, so they lose a tie.
    best = [mark for mark in fits if fits[mark] == max(fits.values()) > 0] or [","]
    # In one column, each comma is within a number or a title: words, with spaces after commas.
    commas = pl.Series([line for line in lines if "," in line], dtype=pl.String)
    cut = commas.filter(commas.str.contains(r",\D") | ~bare(commas).str.contains(NUMBER_LIKE))
    if best == [","] and 2 * len(cut) <= len(lines) and cut.str.contains(_TITLE).all():
        # If every line has one, as "Weight, kg" above 1,5 and 2,5, it could be either.
        best = [";"] if 0 < len(commas) < len(lines) else [",", ";"] if len(cut) else best
    if len(set(best) - {",", " "}) > 1 or best == [",", ";"]:
        problem = "{value[0]!r} or {value[1]!r} could part cells."
        raise FileError(source, "ambiguous_separator", problem, "Give --separator.", value=best)
    return best[0]
