"""Finding the table in a grid: past titles, blank rows and columns, totals and footnotes."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import polars as pl

from . import _numbers
from .paths import FileError
from .table import Table

# The layout is judged on this many rows and columns.
HEAD, _WIDE = 100, 200
_FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|[#*] |©|```|\(\d+ rows")
_VERTEX = re.compile(r"(?i)[lmuhr]|m[12]|low(er)?|mid(dle)?|upper|high|min|mode|likely|max")
_SUMMARY = r"(?i)^\s*(grand )?(totals?|totale|sum|summe|somme|suma|gesamt|mean|average)\b"


@dataclass
class Grid:
    """Every cell of a file or sheet as text, titles and blank rows included."""

    source: str
    cells: pl.DataFrame
    point_is_usual: bool = True
    # Of a text file: the cells in each first row, and whether a cell too many may be a decimal.
    lengths: list[int] = field(default_factory=list)
    bare_commas: bool = False
    # Of a sheet: its name, its own numbers and dates by row, and merged values in one cell only.
    sheet: str | None = None
    values: list[list[Any]] | None = None
    unmerged: pl.DataFrame | None = None
    notes: list[str] = field(default_factory=list)


class _Row:
    def __init__(self, number: int, *cells: str | None) -> None:
        self.number, self.cells = number, [(cell or "").strip() for cell in cells]
        filled = {at: cell for at, cell in enumerate(self.cells) if cell}
        self.numbers = {at for at, cell in filled.items() if re.match(_numbers.NUMBER_LIKE, cell)}
        self.words = {
            at for at, cell in filled.items() if cell.lower() not in _numbers.MISSING_NUMBER
        }
        self.words -= self.numbers
        # The corner of a header is often empty.
        self.width = len({0, *filled})

    @property
    def values(self) -> list[float]:
        """Roughly: the decimal mark is not known yet."""
        found = (re.search(r"-?\d*[.,]?\d+", self.cells[at]) for at in sorted(self.numbers))
        return [float(match[0].replace(",", ".")) for match in found if match]


def find_table(grid: Grid, header_row: int | None) -> Table:
    plain = grid.cells if grid.unmerged is None else grid.unmerged
    blank = (~_filled(plain[:, :1])).arg_true()
    blank = blank.filter(~_filled(plain[blank]))
    rows = pl.int_range(1, plain.height + 1, eager=True).scatter(blank, None).drop_nulls()
    if rows.is_empty():
        raise FileError(grid.source, "no_rows", "it has no rows of data.")
    used = [one.name for one in plain[rows[:HEAD] - 1, :_WIDE] if one.str.contains(r"\S").any()]

    used = used or plain.columns

    def look_at(numbers: pl.Series) -> list[_Row]:
        return [
            _Row(n, *row) for n, row in zip(numbers, plain[numbers - 1, used].rows(), strict=True)
        ]

    head, notes = look_at(rows.head(HEAD)), grid.notes
    # Columns of numbers, judged on the lower half of the rows that are no titles or footnotes.
    lower = [row for row in head if row.numbers or row.width > 1] or head
    lower = lower[-(len(lower) // 2) :]
    numeric = {
        at for at in range(len(used)) if sum((at in x.numbers) - (at in x.words) for x in lower) > 0
    }
    header = _find_header(grid.source, head, numeric) if header_row is None else header_row
    if header and header not in rows:
        raise FileError(
            grid.source,
            "empty_header",
            "row {row} is empty, so it cannot be the header.",
            row=header,
        )
    top = header or 1
    if not header and header_row is None:
        notes.append("Found no header, so the columns are numbered. Give --header-row otherwise.")
        top = next(row.number for row in head if row.numbers)
    titles = [title or "" for title in grid.cells.row(header - 1)] if header else [""] * plain.width
    if header:
        titles, top, header = _merged_header(grid, plain, titles, header)
    _note_skipped(notes, rows.filter(rows < top).to_list(), "above the table")
    rows = rows.filter(rows > header if header else rows >= top)
    if header and len(rows) and not "".join(look_at(rows[:1])[0].cells).strip("-–—"):
        _note_skipped(notes, [rows[0]], "which has only dashes")
        rows = rows[1:]
    footer = _footer(look_at(rows.tail(20)), numeric)
    _note_skipped(notes, footer, "below the table")
    rows = rows[: len(rows) - len(footer)]

    is_block = len(rows) and rows[-1] - rows[0] < len(rows)
    body = grid.cells.slice(rows[0] - 1, len(rows)) if is_block else grid.cells[rows - 1]
    kept = [at for at, title in enumerate(titles) if title.strip() or _filled(body[:, [at]]).any()]
    if 0 < header <= len(grid.lengths) and kept[-1] >= (length := grid.lengths[header - 1]):
        _check_row_names(grid, body, rows, length)
        titles = ["", *titles[:-1]]
    titles[0] = titles[0].removeprefix("# ")  # as numpy writes a header
    table = Table(
        grid.source, [titles[at] for at in kept], body[:, kept], rows, bool(header), notes
    )
    table.point_is_usual, table.sheet = grid.point_is_usual, grid.sheet
    if grid.values is not None:
        table.values = {
            name: [row[at] for row in grid.values]
            for name, at in zip(table.names, kept, strict=True)
        }
    return table


def _filled(cells: pl.DataFrame) -> pl.Series:
    """Which rows hold more than spaces."""
    joined = cells.select(pl.concat_str(pl.all(), ignore_nulls=True)).to_series()
    return joined.str.contains(r"\S")


def _note_skipped(notes: list[str], rows: list[int], why: str) -> None:
    if rows:
        span = f"row {rows[0]}" if len(rows) == 1 else f"rows {rows[0]} to {rows[-1]}"
        notes.append(f"Skipped {span}, {why}.")


def _find_header(source: str, head: list[_Row], numeric: set[int]) -> int:
    """The number of the header's row, or 0."""
    width = max(row.width for row in head)
    data = (at for at, row in enumerate(head) if 2 * len(row.numbers & numeric) > len(numeric))
    first = next(data, None)
    wide = [row for row in head[:first] if 2 * row.width > width]
    if first is None:
        return wide[0].number
    if not (wide := [row for row in wide if row.words]):
        return head[first].number * _is_header(source, head[first], head[first + 1 :], numeric)
    # The fullest row, and the first of those. Two cells may be a title or an export's details.
    numbers = {row.number for row in head}
    return max(
        wide,
        key=lambda x: (
            x.width,
            not re.match("#.", x.cells[0]),
            width == 2 and x.number + 1 in numbers,
        ),
    ).number


def _is_header(source: str, row: _Row, below: list[_Row], numeric: set[int]) -> bool:
    """Whether a first row of numbers names the columns, as years or times do.

    It does if it is unlike the rows below in two ways. With one way, the user must say.
    """
    if any(row.cells[at][0].isalpha() for at in row.words & numeric):
        return True
    if not below or any(row.cells[at] == other.cells[at] for other in below for at in row.words):
        return False
    corner = not row.cells[0] and all(other.cells[0] for other in below)
    if corner and (0 not in numeric or row.values == [x for one in below for x in one.values[:1]]):
        return True

    def traits(row: _Row) -> list[bool]:
        values = row.values
        whole = all(value % 1 == 0 for value in values)
        ordered = values == sorted(values) and len(set(values)) > 1
        years = whole and ordered and values[0] >= 1900 and values[-1] <= 2100
        counts = values == list(range(len(values))) and len(values) > 2 - corner
        has_word = row.cells[0].replace(" ", "").replace("_", "").isalpha()
        return [
            years or counts,
            ordered and len(set(values)) > 2,
            whole and bool(row.words),
            has_word,
        ]

    usual = [2 * sum(each) > len(below) for each in zip(*map(traits, below), strict=True)]
    sure, *signs = (own and not theirs for own, theirs in zip(traits(row), usual, strict=True))
    if not sure and corner + sum(signs) == 1:
        raise FileError(
            source,
            "ambiguous_header",
            "row {row} ({value}) could be the header or data.",
            "Give --header-row {row}, or --header-row 0 if there is no header.",
            row=row.number,
            value=", ".join(row.cells[:4]),
        )
    return sure or corner + sum(signs) > 1


def _merged_header(
    grid: Grid, plain: pl.DataFrame, titles: list[str], header: int
) -> tuple[list[str], int, int]:
    """The titles and the first and last row of a header that may have merged groups above it."""
    for top in header, header - 1:
        if 0 < top < plain.height and sum(map(bool, plain.row(top - 1))) > 1:
            upper, lower = grid.cells[top - 1 : top + 1].rows()
            own, upper = plain.row(top - 1), _spread_over_vertices(upper, lower)
            groups = [at for at in range(1, len(own)) if own[at] != upper[at] == upper[at - 1]]
            if groups and all(
                lower[at] and not re.match(_numbers.NUMBER_LIKE, lower[at]) for at in groups
            ):
                pairs = (
                    dict.fromkeys(filter(None, pair)) for pair in zip(upper, lower, strict=True)
                )
                return list(map(" ".join, pairs)), top, top + 1
    return titles, header, header


def _spread_over_vertices(upper: tuple[str, ...], lower: tuple[str, ...]) -> tuple[str, ...]:
    """Saved as text, a title that was merged over l, m and u stands above the first alone."""
    titles = list(upper)
    for at in range(1, len(titles)):
        if not titles[at] and all(_VERTEX.fullmatch(cell or "") for cell in lower[at - 1 : at + 1]):
            titles[at] = titles[at - 1]
    return tuple(titles)


def _footer(tail: list[_Row], numeric: set[int]) -> list[int]:
    """The last rows, if they are notes: a few words, marked or set apart as no row of data is."""
    notes: list[_Row] = []
    while len(tail) > 1 and not tail[-1].numbers & numeric and 0 in tail[-1].words:
        notes.insert(0, tail.pop())
    packed = len(tail) < 2 or tail[-2].number + 1 == tail[-1].number
    for at, (above, row) in enumerate(pairwise([*tail[-1:], *notes])):
        lone = all(note.width == 1 for note in notes[at:]) and len(row.cells) > 1
        apart = packed and above.number + 1 < row.number
        sentence = 0 in numeric and " " in row.cells[0]
        marked = _FOOTNOTE.match(row.cells[0]) and (numeric or lone)
        if marked or (lone and (apart or sentence)):
            return [note.number for note in notes[at:]]
    return []


def drop_summaries(table: Table) -> None:
    """Drop last rows that are labelled as a total or mean, or not at all, and surely are one.

    That is so if every number agrees. Where some are rates, one sum of many terms is no chance.
    """
    while len(table) > 2:
        tail = table.cells[-2:, :2].select(
            pl.col(pl.String).str.contains(_SUMMARY).fill_null(False)
        )
        labelled = tail.width > 0 and any(tail.row(-1))
        if not labelled and (table.cells[-1, 0] not in (None, "") or len(table) < 5):
            return
        # A mean may follow a total.
        above = len(table) - 1 - (labelled and any(tail.row(0)))
        agree, terms = [], 0
        for name in table.names:
            numbers = table.parse(name).numbers
            if numbers[-1] and len(others := numbers[:above].drop_nulls()) > 1:
                total = float(others.sum())
                is_mean = re.search("(?i)mean|average", str(table.cells.row(-1)[:2]))
                expected = total / len(others) if is_mean else total
                agree.append(abs(numbers[-1] - expected) <= 0.005 * abs(expected))
                terms = max(terms, agree[-1] * int((others != 0).sum()))
        if not (len(agree) > (not labelled) and (all(agree) or (labelled and terms >= 5))):
            return
        table.notes.append(f"Skipped row {table.rows[-1]}, which sums up the others.")
        table.drop_last_row()


def _check_row_names(grid: Grid, body: pl.DataFrame, rows: pl.Series, length: int) -> None:
    """Rows may have one cell more than the header if the first names them, as R writes it."""
    first = body[:, 0].str.strip_chars()
    beyond = _filled(body[:, length:])
    numbers = first.cast(pl.Int64, strict=False)
    split = grid.bare_commas and numbers.count() > 0 and not (numbers.diff() == 1).all()
    if (
        body.width > length + 1
        or 2 * beyond.sum() <= len(body)
        or first.is_duplicated().any()
        or split
    ):
        raise FileError(
            grid.source,
            "long_row",
            "row {row} has more cells than the header's {length}.",
            'Put "quotes" round cells with the separator, or give --separator or --header-row.',
            row=rows[beyond.arg_true()[0]],
            length=length,
        )
