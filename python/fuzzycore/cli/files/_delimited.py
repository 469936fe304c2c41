"""CSV and its relatives, through polars."""

import re
from collections import Counter
from typing import Any

import chardet
import polars as pl

from ..commands.shared import Reading
from ._layout import HEAD, find_table
from ._numbers import NUMBER, NUMBER_LIKE, bare, find_mark
from .paths import CELL_BYTES, MAX_CELLS, FileError, check_expansion, check_size
from .table import Table

# A table has too few words to tell code pages apart: given all, chardet reads "Größe" as Chinese.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_QUOTED = '"(?:[^"]|"")*"'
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
    if mark == " ":
        text = re.sub(rf"(?m)({_QUOTED})|^ +| +(?= |\r?$)", r"\1", text)

    # polars misreads quotes that do not enclose a cell, as in 5" nail, and pads short rows.
    inside = rf"[^\x{ord(mark):02x}\r\n]"
    data, lengths, loose = _measured(text, mark, inside)
    if len(loose) or re.search(_TRIANGLE, head):
        gap = " *+" * (mark != " ")
        cell = rf'(?<!{inside}){gap}(?:({_QUOTED})|({_TRIANGLE}|(?!"){inside}+"{inside}*)){gap}'
        text = re.sub(f"{cell}(?!{inside})", _quoted, text)
        data, lengths, loose = _measured(text, mark, inside)
    if len(loose):
        problem = "row {row} has a quotation mark that does not end its cell."
        raise FileError(source, "open_quote", problem, row=loose[0] + 1)
    width = int(lengths.max(initial=1))
    check_expansion(source, CELL_BYTES * int((width - lengths).sum()), stored)
    check_size(source, width * len(lengths), MAX_CELLS, "cells")
    cells = pl.read_csv(
        data,
        skip_lines=1,
        has_header=False,
        separator=mark,
        schema={str(at): pl.String for at in range(width)},
        missing_columns="insert",
        raise_if_empty=False,
    )
    bare_commas = mark == "," and '"' not in text
    table = find_table(source, cells, options.header_row, lengths=lengths, bare_commas=bare_commas)
    table.decimal_mark = options.decimal or find_mark(table.cells.get_columns(), mark in ", ")
    return table


def _quoted(cell: re.Match[str]) -> str:
    return cell[1] or '"' + cell[2].replace('"', '""') + '"'


def _measured(text: str, mark: str, inside: str) -> tuple[bytes, Any, pl.Series]:
    """The bytes for polars, the cells in each row, and the rows with a loose quote."""
    # A first line of our own, or polars would take a header that starts "x^" for zlib.
    data = masked = b"\n" + text.encode()
    if '"' in text:
        masked = pl.Series([data]).cast(pl.String).str.replace_all(_QUOTED, "\0").cast(pl.Binary)[0]
    line = pl.first().str
    loose = line.contains(f'"|\\x00{inside}|{inside}\\x00') if '"' in text else pl.lit(False)
    rows = (
        pl.scan_lines(masked).select(line.count_matches(mark, literal=True), loose=loose).collect()
    )
    return data, rows[1:, 0].to_numpy().astype(int) + 1, rows[1:, 1].arg_true()


def _separator(source: str, head: str) -> str:
    """The mark that cuts most lines into equally many cells, which sniffers miss in 1,5;2,5."""
    lines = head.lstrip("\r\n").split("\n")
    counts = {mark: Counter(line.count(mark) for line in lines) for mark in "\t;|,"}
    fits = {mark: max((own[n] for n in own if n), default=0) for mark, own in counts.items()}
    if "," not in lines[0]:  # One column, with commas in its numbers.
        cells = bare(pl.Series([line for line in lines if "," in line], dtype=pl.String))
        fits[";"] += int(cells.str.contains(NUMBER_LIKE).sum())
    if " " in lines[0].strip():  # Words and numbers, with no other mark.
        plain = [x.strip() for x in lines if not re.search(r"[\t;|,]", x)]
        spaced = (x for x in plain if re.search(r" (-?[\d.][-+\d.e]*|NA|\?)( |$)", x))
        fits[" "] = sum(not re.match(NUMBER["."], line) for line in spaced)
    # Commas and spaces also occur within cells, so they lose a tie.
    best = [mark for mark in fits if fits[mark] == max(fits.values()) > 0] or [","]
    if len(set(best) - {",", " "}) > 1:
        problem = "{value[0]!r} or {value[1]!r} could part cells."
        raise FileError(source, "ambiguous_separator", problem, "Give --separator.", value=best)
    return best[0]
