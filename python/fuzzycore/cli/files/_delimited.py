"""CSV and its relatives, through polars."""

import re
from collections import Counter

import polars as pl

from ._layout import HEAD, Grid
from ._numbers import NUMBER
from .paths import CELL_BYTES, MAX_CELLS, FileError, check_expansion, check_size

# A table has too few words to tell code pages apart: given all, chardet reads "Größe" as Chinese.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_QUOTED = '"(?:[^"]|"")*"'
_TRIANGLE = r"[(\[] *[-\d.]+(?: *, *[-\d.]+){2,3} *[)\]]"


def decode(source: str, data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    codec = encoding or found or "utf-8"
    try:
        text = data.decode(codec).removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        problem = "it is not a table in {value} text. Give its --encoding, such as cp1252."
        raise FileError(source, "wrong_encoding", problem, value=codec) from None
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise FileError(
            source,
            "damaged",
            "line {row} has a NUL byte: it is damaged, or is not a table.",
            row=line,
        )
    note = "Read as Windows-1252. If letters look wrong, give --encoding (cp1250, cp1251, gbk…)."
    return text, [note] * (encoding is None and codec.endswith("1252"))


def read_delimited(source: str, text: str, separator: str | None, stored: int) -> Grid:
    """`stored` is the file's size on disk."""
    separator = "\t" if separator in ("tab", "\\t") else separator
    if separator not in (None, *",;\t| :~^"):
        problem = "--separator must be tab or in ',;| :~^', got {value!r}."
        raise FileError(source, "wrong_option", problem, value=separator)
    if "\r" in text and text.count("\r") > text.count("\r\n"):
        text = re.sub(r"\r\r\n|\r(?!\n)", "\n", text)
    if hint := re.match(r'"?sep=([,;|\t])"?\r?\n', text):
        separator, text = separator or hint[1], "\n" + text[hint.end() :]
    head = "\n".join(text[: 2**22].split("\n", HEAD)[:HEAD])
    separator = separator or _separator(source, re.sub(_QUOTED, "q", head).splitlines())
    if separator == " ":
        text = re.sub(rf"(?m)({_QUOTED})|^ +| +(?= |\r?$)", r"\1", text)
    if '"' in text or re.search(_TRIANGLE, head):
        text = _strictly_quoted(source, text, separator, bool(re.search(_TRIANGLE, head)))
    # A first line of our own, or polars would take a header that starts "x^" for zlib.
    data = bare = b"\n" + text.encode()
    if '"' in text:
        bare = pl.Series(["\n" + text]).str.replace_all(_QUOTED, "q").cast(pl.Binary).item()
    counts = pl.scan_lines(bare).select(pl.all().str.count_matches(separator, literal=True))
    lengths = counts.collect().to_series().to_numpy()[1:].astype(int) + 1
    width = int(lengths.max(initial=1))
    # Short rows are padded to the longest.
    check_expansion(source, CELL_BYTES * int((width - lengths).sum()), stored)
    check_size(source, width * len(lengths), MAX_CELLS, "cells")
    cells = pl.read_csv(
        data,
        skip_lines=1,
        has_header=False,
        separator=separator,
        schema={str(at): pl.String for at in range(width)},
        missing_columns="insert",
        raise_if_empty=False,
    )
    bare_commas = separator == "," and '"' not in text
    return Grid(source, cells, separator in ", ", lengths[:HEAD].tolist(), bare_commas)


def _strictly_quoted(source: str, text: str, separator: str, has_triangles: bool) -> str:
    """With quotes round cells such as 5" nail and (3, 5, 7), and no spaces outside quotes."""
    ends = rf"\x{ord(separator):02x}\r\n"
    valid = rf'\A(?:(?:{_QUOTED}|[^"{ends}]*)(?:[{ends}]|\z))*'

    def is_valid() -> bool:
        return bool(pl.Series([text]).str.contains(valid + r"\z").item())

    def quoted(cell: re.Match[str]) -> str:
        return cell[1] or '"' + cell[2].replace('"', '""') + '"'

    if has_triangles or not is_valid():
        gap = " *+" * (separator != " ")
        loose = rf'{_TRIANGLE}|[^"{ends}]++"[^{ends}]*+'
        text = re.sub(
            rf"(?<![^{ends}]){gap}(?:({_QUOTED})|({loose})){gap}(?![^{ends}])", quoted, text
        )
        if not is_valid():
            start = pl.Series([text]).str.extract(valid, 0).str.replace_all(_QUOTED, "")
            row = start.item().count("\n") + 1
            raise FileError(
                source,
                "open_quote",
                "row {row} has a quotation mark that does not end its cell.",
                row=row,
            )
    return text


def _separator(source: str, lines: list[str]) -> str:
    """The mark that cuts most lines into equally many cells.

    Libraries' sniffers are misled by titles, decimal commas and triangles such as 3;5;7.
    """
    lines = [re.sub(_TRIANGLE, "q", line).strip(" ") for line in lines if line.strip()]
    fits = {
        mark: max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)
        for mark in "\t;|,"
    }
    # Commas also occur within cells, so they lose a tie.
    best = [mark for mark in "\t;|" if fits[mark] == max(fits.values()) > 0]
    if len(best) > 1:
        raise FileError(
            source,
            "ambiguous_separator",
            "{value[0]!r} or {value[1]!r} could part cells. Give --separator.",
            value=best,
        )
    if best:
        return best[0]
    if fits[","]:
        decimals = all(re.fullmatch(r"[^,]*|-?[\d.]+,\d+", line) for line in lines)
        return ";" if decimals and "," not in lines[0] else ","
    rows = [line.split()[1:] for line in lines if not re.match(NUMBER["."], line)]
    spaced = sum(
        all(x in ("q", "NA") or re.match(NUMBER["."], x) for x in row) for row in rows if row
    )
    return " " if 2 * spaced > len(lines) else ","
