"""Finding the table in a grid: past titles, blank rows and columns, totals and footnotes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import polars as pl

from ..report import listed
from ._numbers import MISSING_NUMBER, NUMBER_LIKE
from .paths import FileError
from .table import Table

# The layout is judged on this many rows and columns.
HEAD, _WIDE = 100, 200
_FOOTNOTE = re.compile(r"[^\W\d]+ ?:(?![\d/])|[#*] |©|```|\(\d+ rows")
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


def find_table(
    source: str, cells: pl.DataFrame, header_row: int | None, values: Sequence[list[object]] = ()
) -> Table:
    """`cells` are all of a file, as text. A sheet has its own `values` too, by row."""
    blank = (~filled(cells[:, :1])).arg_true()
    blank = blank.filter(~filled(cells[blank]))
    rows = pl.int_range(1, cells.height + 1, eager=True).scatter(blank, None).drop_nulls()
    if rows.is_empty():
        raise FileError(source, "no_rows", "it has no rows of data.")
    used = [one.name for one in cells[rows[:HEAD] - 1, :_WIDE] if one.str.contains(r"\S").any()]
    ends = rows.head(HEAD), rows.tail(HEAD)
    head, tail = (list(map(_Row, x, cells[x - 1, used or cells.columns].rows())) for x in ends)
    # Columns of numbers, judged on the lower half of the rows that are no titles or footnotes.
    lower = [row for row in head if row.numbers or row.width > 1] or head
    lower = lower[-(len(lower) // 2) :]
    votes = (sum((at in x.numbers) - (at in x.words) for x in lower) for at in range(len(used)))
    numeric = {at for at, vote in enumerate(votes) if vote > 0}
    header = _find_header(source, head, numeric) if header_row is None else header_row
    if header and header not in rows:
        raise FileError(source, "no_header", "row {row} is empty, so it is no header.", row=header)
    titles, top, header = _titles(cells, header) if header else ([""] * cells.width, 1, 0)
    if guessed := not header and header_row is None:
        top = next(row.number for row in head if row.numbers)
    end = _footer([row for row in tail if row.number > header], numeric) or cells.height + 1
    skipped = rows.filter((rows < top) | (rows >= end)).to_list()
    rows = rows.filter(rows.is_between(max(top, header + 1), end, "left"))

    is_block = len(rows) and rows[-1] - rows[0] < len(rows)
    body = cells.slice(rows[0] - 1, len(rows)) if is_block else cells[rows - 1]
    kept = [at for at, title in enumerate(titles) if title.strip() or filled(body[:, [at]]).any()]
    table = Table(source, [titles[at] for at in kept], body[:, kept], rows, header)
    if guessed:
        table.note("Found no header, so the columns are numbered. Give --header-row otherwise.")
    if skipped:
        table.note(f"Skipped these rows above or below the table: {listed(skipped, 10)}.")
    for name, at in zip(table.names, kept, strict=True) if values else ():
        table.stored[name] = [values[row - 1][at] for row in rows]
    return table


def filled(cells: pl.DataFrame) -> pl.Series:
    """Which rows hold more than spaces."""
    return cells.select(pl.concat_str(pl.all(), ignore_nulls=True)).to_series().str.contains(r"\S")


def _find_header(source: str, head: list[_Row], numeric: set[int]) -> int:
    """The number of the first of the fullest rows above the data, or 0."""
    width = max(row.width for row in head)
    data = (at for at, row in enumerate(head) if 2 * len(row.numbers & numeric) > len(numeric))
    first = next(data, None)
    wide = [row for row in head[:first] if 2 * row.width > width]
    # One or two cells may be a title or an export's details, which a blank row tends to follow.
    joined = {row.number - 1 for row in head if width <= 2}
    if first is None:
        return max(wide if width == 1 else wide[:1], key=lambda x: x.number in joined).number
    if not (wide := [row for row in wide if row.words]):
        return head[first].number * _is_header(source, head[first], head[first + 1 :], numeric)
    best = max(wide, key=lambda x: (x.width, not re.match("#.", x.cells[0]), x.number in joined))
    return best.number


def _is_header(source: str, row: _Row, below: list[_Row], numeric: set[int]) -> bool:
    """Whether a first row of numbers names the columns, as years and a matrix's labels do.

    Others do if they are unlike the rows below in two ways. With one way, the user must say.
    """
    if any(row.cells[at][0].isalpha() for at in row.words & numeric):
        return True
    if not below or any(row.cells[k] == x.cells[k] for x in below if x.numbers for k in row.words):
        return False

    def traits(row: _Row) -> list[bool]:
        found = (re.search(r"-?\d*[.,]?\d+", row.cells[at]) for at in sorted(row.numbers))
        values = [float(match[0].replace(",", ".")) for match in found if match]
        whole, corner = all(value % 1 == 0 for value in values), not row.cells[0]
        rising = len(set(values)) if values == sorted(values) else 0
        years = whole and rising > 1 and values[0] >= 1900 and values[-1] <= 2100
        counts = values == list(range(len(values))) and rising > 2 - corner
        matrix = corner and (0 not in numeric or row.cells[1:] == [x.cells[0] for x in below])
        named = corner or row.cells[0].replace(" ", "").replace("_", "").isalpha()
        return [years or counts or matrix] * 2 + [rising > 2, whole and bool(row.words), named]

    usual = [2 * sum(each) > len(below) for each in zip(*map(traits, below), strict=True)]
    if (ways := sum(own > theirs for own, theirs in zip(traits(row), usual, strict=True))) == 1:
        problem, cells = "row {row} ({value}) could be a header or data.", ", ".join(row.cells[:4])
        remedy = "Give --header-row {row}, or --header-row 0 if there is no header."
        raise FileError(source, "ambiguous_header", problem, remedy, row=row.number, value=cells)
    return ways > 1


def _titles(cells: pl.DataFrame, header: int) -> tuple[list[str], int, int]:
    """The titles, and the first and last row of a header that may have groups above numbers."""
    for top in (x for x in (header, header - 1) if 0 < x < cells.height - 1):
        upper, lower, below = (_Row(top, row) for row in cells[top - 1 : top + 2].rows())
        # Saved as text, a title that was merged over l, m and u stands above the first alone.
        for at in range(1, len(groups := upper.cells)):
            if not groups[at] and all(map(_VERTEX.fullmatch, lower.cells[at - 1 : at + 1])):
                groups[at] = groups[at - 1]
        spans = {at for at, (left, one) in enumerate(pairwise(groups), 1) if one and left == one}
        if upper.width > 1 and spans <= lower.words and spans & below.numbers:
            pairs = zip(groups, lower.cells, strict=True)
            return [a if a == b else f"{a} {b}".strip() for a, b in pairs], top, top + 1
    return [title or "" for title in cells.row(header - 1)], header, header


def _footer(tail: list[_Row], numeric: set[int]) -> int | None:
    """Where the notes start: a few words, marked or set apart as no row of data is."""
    step = min((row.number - above.number for above, row in pairwise(tail)), default=1)
    start, lone = None, True
    for row, above in pairwise(reversed(tail)):
        if row.numbers & numeric or 0 not in row.words:
            break
        lone &= row.width == 1 < len(row.cells)
        apart = row.number - above.number > step or (0 in numeric and " " in row.cells[0])
        if (lone and apart) or ((lone or numeric) and _FOOTNOTE.match(row.cells[0])):
            start = row.number
    return start


def without_summaries(table: Table) -> Table:
    """Without last rows that surely sum up the others.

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
                numbers = table.parse(name)
                if numbers[-1] and len(terms := numbers[:above].drop_nulls().to_numpy()) > 1:
                    expected = terms.mean() if is_mean else terms.sum()
                    agree.append(abs(numbers[-1] - expected) <= 0.005 * abs(expected))
                    sure += agree[-1] and not is_mean and (terms > 0).sum() >= 5
        if not (sure or (agree and all(agree)) if label else sure >= max(2, len(agree) / 2)):
            break
        table.note(f"Skipped row {table.rows[-1]}, which sums up the others.")
        table = replace(table, cells=table.cells[:-1], rows=table.rows[:-1])
    return table
