"""The sheets of a decision study: ratings, and pairwise comparisons of the criteria."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

import polars as pl

from ...decision import LABEL_COLUMN, fuzzy_number, role_of, setting_of
from .features import identifier
from .labelled import row_names, unnamed_row
from .paths import FileError
from .table import Table, loose

_NAMES = re.compile(r"(alternative|option|candidate|supplier|name)s?")
_DIRECTIONS = {"+", "max", "min", "benefit", "cost"}
_REMARKS = re.compile(
    r"\b(remarks?|comments?|notes?|descriptions?|observations?|bemerkung(en)?|comentarios?)\b"
)


class Sheet(NamedTuple):
    """Cells as text, with decimal points, and "" for a blank. The library reads the layout."""

    labels: list[str]
    columns: dict[str, list[str]]

    def frame(self, spellings: Iterable[str] = ()) -> pl.DataFrame:
        """With each name spelt as in `spellings`, if it differs only in case or spacing."""
        known = {loose(name): name for name in spellings} | {name: name for name in spellings}

        def spelt(names: Iterable[str]) -> list[str]:
            return [known.get(name) or known.get(loose(name), name) for name in names]

        columns = [spelt(cells) if role_of(name) else cells for name, cells in self.columns.items()]
        return pl.DataFrame(
            [spelt(self.labels), *columns], [LABEL_COLUMN, *spelt(self.columns)], orient="col"
        )

    def has_weights(self) -> bool:
        return "weights" in map(setting_of, self.labels)

    def names(self) -> list[str]:
        named = (cell for name, cells in self.columns.items() if role_of(name) for cell in cells)
        return [*self.labels, *self.columns, *named]


def ratings(
    table: Table, ignore: Iterable[str] = (), scale: Mapping[str, str] | None = None
) -> Sheet:
    """The alternatives' names, wherever they stand, and all other columns but remarks."""
    ignored = set(map(table.find, ignore))
    names = [name for name in table.names if name not in ignored]
    texts = [name for name in names if table.kind(name) != "number"]
    rated = dict.fromkeys(names, 1.0) | {name: _rated_share(table, name, scale) for name in texts}
    label = _label_column(table, names, rated)
    labels = row_names(table, label) if label else [f"row {row}" for row in table.rows]
    settings = [at for at, name in enumerate(labels) if setting_of(name)]
    columns = {}
    for name in names:
        if name == label:
            continue
        if reason := _reason_to_skip(table, name, label, rated[name], settings):
            table.note(f"Left out column {name!r}, which holds {reason}.")
        else:
            columns[name] = _cells(table, name)
    if not columns:
        problem = "it needs a column of names, and a column per criterion."
        raise FileError(table.source, "no_columns", problem)
    if LABEL_COLUMN in columns:
        problem = "rename column {column!r}, or give --ignore for it."
        raise FileError(table.source, "reserved_name", problem, column=LABEL_COLUMN)
    seen, long = set(), any(map(role_of, columns))
    for at, (name, *cells) in enumerate(zip(labels, *columns.values(), strict=True)):
        directions = not _DIRECTIONS.isdisjoint(map(str.lower, cells))
        if at in settings or (directions and not long):
            # Here a dash is no missing value, and % is not the column's unit.
            for title, column in columns.items():
                text = table.labels(title)[at].replace(",", ".")
                if text.endswith("%") or (not column[at] and setting_of(name) != "weights"):
                    column[at] = text
        if label and ((name in seen and not long) or not (name or directions)):
            raise unnamed_row(table, label, at)
        seen.add(name)
    return Sheet(labels, columns)


def is_pairwise(table: Table) -> bool:
    """Whether the rows and the columns have the same names, and each equals itself."""
    if len(table.names) != len(table) + 1 or len(table) < 2:
        return False
    first, *names = _labels_first(table)
    rows = {loose(label): at for at, label in enumerate(table.labels(first))}
    return rows.keys() == set(map(loose, names)) and all(
        re.fullmatch(r"[-–—\s1.,;0()\[\]]*|equal", table.labels(name)[rows[loose(name)]].lower())
        for name in names
    )


def comparisons(table: Table) -> Sheet:
    first, *names = _labels_first(table)
    if len(names) != len(table):
        problem = "comparisons need a row and a column for each criterion, with their names."
        raise FileError(table.source, "wrong_shape", problem)
    for name in names:
        for at, value in enumerate(table.stored.get(name, ())):
            if hasattr(value, "year"):
                raise table.error(
                    name, at, "not_numeric", "is a date. To enter a third, type =1/3."
                )
    return Sheet(row_names(table, first), {name: _cells(table, name) for name in names})


def _labels_first(table: Table) -> list[str]:
    """The columns, starting with any that names the others."""
    titles = set(map(loose, table.names))
    return sorted(table.names, key=lambda name: loose(table.labels(name)[0]) not in titles)


def _label_column(table: Table, names: list[str], rated: dict[str, float]) -> str | None:
    if titled := [name for name in names if loose(name).removesuffix("s") == LABEL_COLUMN]:
        return titled[0]
    # In a long table, the columns of experts and of criteria repeat their names.
    names = [name for name in names if not (role_of(name) and _repeats(table, name))]
    for name in names:
        if "weights" in map(setting_of, table.labels(name).unique().head(1000)):
            return name
    if not names:
        return None
    first, titles = names[0], {name: loose(name) for name in names}
    texts = [name for name in names if rated[name] < 0.5 and not _REMARKS.search(titles[name])]
    texts = [name for name in texts if table.kind(name) != "empty"]
    # The likeliest of several: by its title, then by having no name twice.
    texts.sort(key=lambda name: (not _NAMES.fullmatch(titles[name]), _repeats(table, name)))
    # An empty corner is always above the names, which may be 16 GB, 32 GB and so on.
    corner = table.header_row and first == table.names[0] and not table.titles[0].strip()
    if texts and (first in texts or not corner or _is_key(table, first)):
        return texts[0]
    if corner or table.unit(first) or _is_key(table, first) or _NAMES.fullmatch(titles[first]):
        return first
    return first if rated[first] < 1 and not _REMARKS.search(titles[first]) else None


def _reason_to_skip(
    table: Table, name: str, label: str | None, rated: float, settings: list[int]
) -> str | None:
    """Other columns of unknown words are errors, as they may be criteria."""
    cells = table.labels(name)
    if role_of(name) or (setting_of(name) and rated < 1):
        return None
    if label and name == table.names[0] and table.names[1] == label and _is_key(table, name):
        return "row numbers"
    if table.kind(name) == "number":
        return "IDs" if identifier(table, name) == "an ID" else None
    unweighted = settings and not any(cells[settings])
    prose = cells.str.count_matches(r"\S+").max() >= 4  # type: ignore[operator]
    titled = _REMARKS.search(loose(name)) and rated < 1
    return "remarks" if titled or (not rated and (unweighted or prose)) else None


def _is_key(table: Table, name: str) -> bool:
    """Whether a column of numbers labels the rows."""
    labels = [label for label in table.labels(name) if label]
    counted = [label for label in labels if label[0].isdigit() or not setting_of(label)]
    return table.kind(name) == "number" and bool(
        len(counted) < len(labels)
        or counted == [str(at + 1) for at in range(len(counted))]
        or identifier(table, name)
    )


def _rated_share(table: Table, name: str, scale: Mapping[str, str] | None) -> float:
    """Of a column's first different cells, the share that are ratings or look like numbers."""
    cells = [cell for cell in table.labels(name).unique(maintain_order=True).head(50) if cell]
    count = 0
    for cell in cells:
        with suppress(ValueError):
            count += bool(re.fullmatch(r"[-–\d.,;()\[\] ]+", cell) or fuzzy_number(cell, scale))
    return count / max(len(cells), 1)


def _repeats(table: Table, name: str) -> bool:
    return table.labels(name).n_unique() < len(table)


def _cells(table: Table, name: str) -> list[str]:
    texts = table.labels(name)
    # A column of directions may have dashes, and an expert may be called NA.
    verbatim = role_of(name) or (setting_of(name) == "directions" and "+" in texts)
    if verbatim and table.kind(name) != "number":
        return row_names(table, name)
    cells = []
    numbers, missing = table.parse(name), table.is_missing(texts)
    for at, (text, number, blank) in enumerate(zip(texts, numbers, missing, strict=True)):
        if "," in text and re.fullmatch(r"\d{1,3}(,\d{3}){2,3}", text):
            parts = list(map(int, text.split(",")))
            if parts == sorted(parts):
                problem = "could be one number or several. Add ( ) or drop the commas."
                raise table.error(name, at, "ambiguous_number", problem)
        if number is not None:
            text = repr(number).removesuffix(".0")
        elif ";" in text:
            text = re.sub(r"(?<=\d),(?=\d)", ".", text)
        cells.append("" if blank else text)
    return cells
