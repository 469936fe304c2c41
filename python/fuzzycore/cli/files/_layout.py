"""Finding the table in a grid: past titles, blank rows and columns, totals and footnotes."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import polars as pl

from ._numbers import MISSING_NUMBER, NUMBER_LIKE
from .paths import FileError
from .table import Table

# The layout is judged on this many rows and columns.
HEAD, _WIDE = 100, 200
_FOOTNOTE = re.compile(r"(?i)(sources?|notes?|quelle|fuente)\s*:|[#*] |©|```|\(\d+ rows")
_VERTEX = re.compile(r"(?i)[lmuhr]|m[12]|low(er)?|mid(dle)?|upper|high|min|mode|likely|max")
_SUMMARY = re.compile(r"(?im)^ *(?:grand )?(?:total[se]?|s[uo]mme|suma?|gesamt|(mean|average))\b")


class _Row:
    def __init__(self, number: int, cells: Sequence[str | None]) -> None:
        self.number, self.cells = number, [(cell or "").strip() for cell in cells]
        filled = {at: cell.lower() for at, cell in enumerate(self.cells) if cell}
        self.numbers = {at for at, cell in filled.items() if re.match(NUMBER_LIKE, cell)}
        self.words = {at for at in filled if filled[at] not in MISSING_NUMBER} - self.numbers
        # The corner of a header is often empty.
        self.width = len({0, *filled})

    @property
    def values(self) -> list[float]:
        """Roughly: the decimal mark is not known yet."""
        found = (re.search(r"-?\d*[.,]?\d+", self.cells[at]) for at in sorted(self.numbers))
        return [float(match[0].replace(",", ".")) for match in found if match]


def find_table(
    source: str,
    cells: pl.DataFrame,
    header_row: int | None,
    *,
    unmerged: pl.DataFrame | None = None,
    values: Sequence[Sequence[Any]] = (),
    lengths: Any = (),
    bare_commas: bool = False,
) -> Table:
    """`cells` are all of a file, as text. A sheet has them `unmerged` too, and its own `values`.
    The rows of a text file have `lengths`, and `bare_commas` may have split a decimal number."""
    plain, notes = cells if unmerged is None else unmerged, []
    blank = (~_filled(plain[:, :1])).arg_true()
    blank = blank.filter(~_filled(plain[blank]))
    rows = pl.int_range(1, plain.height + 1, eager=True).scatter(blank, None).drop_nulls()
    if rows.is_empty():
        raise FileError(source, "no_rows", "it has no rows of data.")
    used = [one.name for one in plain[rows[:HEAD] - 1, :_WIDE] if one.str.contains(r"\S").any()]
    ends = pl.concat([rows.head(HEAD), rows.tail(HEAD)])
    seen = list(map(_Row, ends, plain[ends - 1, used or plain.columns].rows()))
    head, tail = seen[: len(seen) // 2], seen[len(seen) // 2 :]
    # Columns of numbers, judged on the lower half of the rows that are no titles or footnotes.
    lower = [row for row in head if row.numbers or row.width > 1] or head
    lower = lower[-(len(lower) // 2) :]
    numeric = {
        at for at in range(len(used)) if sum((at in x.numbers) - (at in x.words) for x in lower) > 0
    }
    titles, top = [""] * plain.width, 1
    header = _find_header(source, head, numeric) if header_row is None else header_row
    if not header and header_row is None:
        notes.append("Found no header, so the columns are numbered. Give --header-row otherwise.")
        top = next(row.number for row in head if row.numbers)
    if header and header not in rows:
        raise FileError(source, "no_header", "row {row} is empty, so it is no header.", row=header)
    if header:
        titles, top, header = _titles(cells, plain, header)
    dashes = {row.number for row in head if not "".join(row.cells).strip("-–—")}
    first = header + 1 + (header + 1 in dashes) if header else top
    notes += [f"Skipped row {header + 1}, which has only dashes."] * (0 < header < first - 1)
    end = _footer([row for row in tail if row.number > header], numeric) or plain.height + 1
    for where, skipped in ("above", rows.filter(rows < top)), ("below", rows.filter(rows >= end)):
        if edges := sorted({*skipped.head(1), *skipped.tail(1)}):
            span = "s" * (len(edges) - 1) + " " + " to ".join(map(str, edges))
            notes.append(f"Skipped row{span}, {where} the table.")
    rows = rows.filter(rows.is_between(first, end, "left"))

    is_block = len(rows) and rows[-1] - rows[0] < len(rows)
    body = cells.slice(rows[0] - 1, len(rows)) if is_block else cells[rows - 1]
    kept = [at for at, title in enumerate(titles) if title.strip() or _filled(body[:, [at]]).any()]
    if 0 < header <= len(lengths) and kept[-1] >= (length := lengths[header - 1]):
        _check_row_names(source, body, rows, int(length), bare_commas)
        titles = ["", *titles[:-1]]
    titles[0] = titles[0].removeprefix("# ")  # as numpy writes a header
    table = Table(source, [titles[at] for at in kept], body[:, kept], rows, bool(header))
    table.note(*notes)
    if values:
        columns = list(zip(*(values[row - 1] for row in rows.to_list()), strict=True))
        table.stored = {name: columns[at] for name, at in zip(table.names, kept, strict=True)}
    return table


def _filled(cells: pl.DataFrame) -> pl.Series:
    """Which rows hold more than spaces."""
    joined = cells.select(pl.concat_str(pl.all(), ignore_nulls=True)).to_series()
    return joined.str.contains(r"\S")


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
    joined = {row.number - 1 for row in head if width == 2}
    best = max(wide, key=lambda x: (x.width, not re.match("#.", x.cells[0]), x.number in joined))
    return best.number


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
        named = row.cells[0].replace(" ", "").replace("_", "").isalpha()
        return [years or counts, ordered and len(set(values)) > 2, whole and bool(row.words), named]

    usual = [2 * sum(each) > len(below) for each in zip(*map(traits, below), strict=True)]
    sure, *signs = (own and not theirs for own, theirs in zip(traits(row), usual, strict=True))
    if not sure and corner + sum(signs) == 1:
        problem, cells = "row {row} ({value}) could be a header or data.", ", ".join(row.cells[:4])
        remedy = "Give --header-row {row}, or --header-row 0 if there is no header."
        raise FileError(source, "ambiguous_header", problem, remedy, row=row.number, value=cells)
    return sure or corner + sum(signs) > 1


def _titles(cells: pl.DataFrame, plain: pl.DataFrame, header: int) -> tuple[list[str], int, int]:
    """The titles and the first and last row of a header that may have merged groups above it."""
    for top in header, header - 1:
        if 0 < top < plain.height and sum(map(bool, own := plain.row(top - 1))) > 1:
            upper, lower = ([x or "" for x in row] for row in cells[top - 1 : top + 1].rows())
            # Saved as text, a title that was merged over l, m and u stands above the first alone.
            for at in range(1, len(upper)):
                if not upper[at] and all(map(_VERTEX.fullmatch, lower[at - 1 : at + 1])):
                    upper[at] = upper[at - 1]
            spans = enumerate(pairwise(upper), 1)
            below = [lower[at] for at, (left, one) in spans if one and left == one != own[at]]
            if below and all(one and not re.match(NUMBER_LIKE, one) for one in below):
                pairs = zip(upper, lower, strict=True)
                return [a if a == b else f"{a} {b}".strip() for a, b in pairs], top, top + 1
    return [title or "" for title in cells.row(header - 1)], header, header


def _footer(tail: list[_Row], numeric: set[int]) -> int | None:
    """Where the notes start: a few words, marked or set apart as no row of data is."""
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
            return row.number
    return None


def drop_summaries(table: Table) -> None:
    """Drop last rows that surely sum up the others.

    One sum of many terms is no chance if its label says so, and two are none under any label.
    Means, and sums of few terms, count only if they are labelled and every column agrees.
    """
    while len(table) > 2:
        last, before = ("\n".join(map(str, table.cells[at, :2].row(0))) for at in (-1, -2))
        label = _SUMMARY.search(last)
        # A mean may follow a total.
        above = len(table) - 1 - bool(label and _SUMMARY.search(before))
        is_mean, agree, sure = bool(label and label[1]), [], 0
        for name, cell in zip(table.names[:_WIDE], table.cells[-1, :_WIDE].row(0), strict=True):
            if re.match(NUMBER_LIKE, str(cell).strip()) or (label and table.unit(name)):
                numbers = table.parse(name).numbers
                if numbers[-1] and len(terms := numbers[:above].drop_nulls().to_numpy()) > 1:
                    expected = terms.mean() if is_mean else terms.sum()
                    agree.append(abs(numbers[-1] - expected) <= 0.005 * abs(expected))
                    sure += agree[-1] and not is_mean and (terms > 0).sum() >= 5
        if not (sure or (agree and all(agree)) if label else sure >= max(2, len(agree) / 2)):
            return
        table.note(f"Skipped row {table.rows[-1]}, which sums up the others.")
        table.drop_last_row()


def _check_row_names(
    source: str, body: pl.DataFrame, rows: pl.Series, length: int, bare_commas: bool
) -> None:
    """Rows may have one cell more than the header if the first names them, as R writes it."""
    first, beyond = body[:, 0].str.strip_chars(), _filled(body[:, length:])
    numbers = first.cast(pl.Int64, strict=False)
    split = bare_commas and numbers.count() > 0 and not (numbers.diff() == 1).all()
    uneven = body.width > length + 1 or 2 * beyond.sum() <= len(body)
    if split or uneven or first.is_duplicated().any():
        problem, row = "row {row} has more cells than the header's {value}.", rows.filter(beyond)[0]
        remedy = 'Put "quotes" round cells with the separator, or give --separator or --header-row.'
        raise FileError(source, "long_row", problem, remedy, row=row, value=length)
