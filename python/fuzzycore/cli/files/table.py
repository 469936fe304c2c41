"""A table as it was read, and its columns as numbers or text."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ..report import listed
from . import _numbers
from .paths import FileError

# Markers that are a category if the column has another that is written alike: NA beside EMEA.
_CODE = "(?!(TRUE|FALSE|YES|NO|MALE)$)[A-Z]{2,5}"
_PEERS = {"NA": _CODE, "Na": "[A-Z][a-z]", "-": "[+]", "--": "[+]"}


@dataclass(eq=False)
class Table:
    """The data rows of a file or sheet. A column is parsed when it is first used."""

    # The file, and the sheet if there are several, for messages.
    source: str
    # The header's cells as they were written.
    titles: list[str]
    # Text as it was written; Parquet and ARFF give the types that they declare.
    cells: pl.DataFrame
    # The number of each row in the user's file.
    rows: pl.Series
    # 0 if there is no header.
    header_row: int = 1
    # What was skipped or assumed, for the user.
    notes: list[str] = field(default_factory=list)
    decimal_mark: str = "."
    # What stands for a missing value, if the user or the format says so.
    missing: list[str] | None = None
    # How many of the first columns are pandas' index.
    n_index: int = 0
    # A sheet's own numbers and dates, by column.
    stored: dict[str, Sequence[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.cells.is_empty():
            raise FileError(self.source, "no_rows", "it has no rows of data.")
        tidy = (" ".join(unicodedata.normalize("NFC", title).split()) for title in self.titles)
        # polars would take these names for patterns.
        tidy = (f"[{name}]" if re.fullmatch(r"\^.*\$|\*", name) else name for name in tidy)
        self.names = unique_names(name or f"column {at}" for at, name in enumerate(tidy, 1))
        self.cells.columns = self.names
        self._parsed: dict[str, pl.Series] = {}

    def __len__(self) -> int:
        return self.cells.height

    def note(self, *notes: str) -> None:
        self.notes += (f"{self.source}: {note}" for note in notes)

    def find(self, typed: str, by_number: bool = True) -> str:
        """The column that is meant: by name, in any case, or else by number from 1."""
        exact = typed in self.cells
        return typed if exact else find_name(self.source, typed, self.names, by_number=by_number)

    def kind(self, name: str) -> str:
        """What a column holds: "number", though it may have a typo, "nominal" or "empty"."""
        column = self.cells[name]
        if column.dtype != pl.String and column.count():
            return "number" if column.dtype.is_numeric() else "nominal"
        numbers, invalid = self.parse(name), self.invalid(name)
        if invalid.is_empty():
            return "number" if numbers.count() else "empty"
        odd = column[invalid].str.strip_chars().str.contains(_numbers.NUMBER_LIKE)
        words, odd = column[invalid.filter(~odd)], column[invalid.filter(odd)]
        # Many different numbers beside one repeated word, such as "<LOD", are a measurement too.
        different = numbers.drop_nulls().n_unique() + odd.n_unique()
        varied = different > 2 and different > words.n_unique() + 1
        return "number" if numbers.count() + len(odd) >= len(words) or varied else "nominal"

    def unit(self, name: str) -> str | None:
        """The unit that is written after a column's numbers, as in 4.6 cm."""
        return _numbers.written_unit(as_text(self.cells[name].drop_nulls().head(50)))

    def numbers(self, name: str, remedy: str = "Correct it, or empty the cell.") -> pl.Series:
        """A column as Float64, null where missing. Anything else in it is an error."""
        if (invalid := self.invalid(name)).is_empty():
            return self.parse(name)
        at, unit, more = invalid[0], self.unit(name), len(invalid) - 1
        if re.match("|".join(_numbers.NUMBER.values()), self.labels(name)[at]):
            remedy = "The table's decimal mark is {mark!r}; see --decimal."
        elif at == 0 and all(self.parse(other)[0] is None for other in self.names):
            remedy += " If the row holds units or names, delete it or give --header-row."
        words = "is not a number" + " in {unit}" * bool(unit) + " (and {more:,} more)" * (more > 0)
        fields = {"more": more, "mark": self.decimal_mark, "unit": unit}
        raise self.error(name, at, "not_numeric", words + ".", remedy, **fields)

    def is_missing(self, text: pl.Series, usual: list[str] = _numbers.MISSING) -> pl.Series:
        """Which cells are empty or hold a marker: the user's, or else a `usual` one in any case."""
        text = text.str.strip_chars()
        if self.missing is not None:
            markers = "|".join(pl.escape_regex(x) + "([.,]0+)?" for x in self.missing if x)
            return text.str.contains(f"^({markers})?$").fill_null(True)  # -9.0 is -9.
        return text.str.to_lowercase().is_in(usual).fill_null(True)

    def texts(self, name: str) -> pl.Series:
        """A column as categories: trimmed text, null where missing."""
        text = self.labels(name)
        values = text.unique(maintain_order=True)
        markers = values.filter(self.is_missing(values)).to_list()
        for marker in [one for one in markers if one in _PEERS and self.missing is None]:
            if any(re.fullmatch(_PEERS[marker], one) for one in values if one not in markers):
                markers.remove(marker)
            role = "missing" if marker in markers else "a category"
            self.note(f"{marker!r} counts as {role} in {name!r}. See --missing.")
        return text.set(text.is_in(markers), None)

    def labels(self, name: str) -> pl.Series:
        """A column as names: trimmed text, in which "NA" is a name like any other."""
        return as_text(self.cells[name]).str.strip_chars().str.normalize("NFC").fill_null("")

    def error(self, name: str, position: int, kind: str, *words: str, **fields: Any) -> FileError:
        """An error whose problem and remedy, `words`, follow a cell's row, column and value."""
        value = self.labels(name)[position]
        shown = repr(value if len(value) <= 40 else value[:40] + "…") if value else "the empty cell"
        fields |= {"row": self.rows[position], "column": name, "value": value, "shown": shown}
        problem = "row {row}, column {column!r}: {shown} " + words[0]
        return FileError(self.source, kind, problem, *words[1:], **fields)

    def parse(self, name: str) -> pl.Series:
        """A column as Float64, null wherever it has no number."""
        if name not in self._parsed:
            column, mark = self.cells[name], self.decimal_mark
            is_text = not column.dtype.is_numeric()
            numbers = _numbers.parse(as_text(column), mark) if is_text else column.cast(pl.Float64)
            if self.missing:
                numbers = numbers.set(self.is_missing(as_text(column)), None)
            finite = numbers.is_finite()
            self._parsed[name] = numbers if finite.all() else numbers.set(~finite, None)
        return self._parsed[name]

    def invalid(self, name: str) -> pl.Series:
        """The positions of the cells that are neither numbers nor missing."""
        if self.parse(name).null_count() == self.cells[name].null_count():
            return pl.Series(dtype=pl.UInt32)
        at = self.parse(name).is_null().arg_true()
        return at.filter(~self.is_missing(as_text(self.cells[name][at]), _numbers.MISSING_NUMBER))


def as_text(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype.is_nested() or dtype in (pl.Binary, pl.Duration, pl.Object):
        texts = [None if value is None else str(value) for value in column.to_list()]
        return pl.Series(column.name, texts, pl.String)
    return column.cast(pl.String)


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """`names`, with (2), (3) and so on after those that are taken or repeated."""
    seen, unique = dict.fromkeys(taken, 1), []
    for name in names:
        free = name
        while free in seen:
            seen[name] += 1
            free = f"{name} ({seen[name]})"
        seen[free] = 1
        unique.append(free)
    return unique


def loose(name: str) -> str:
    """What is left of a name when case, width, spacing and underscores do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def find_name(
    source: str, typed: str, names: Sequence[str], what: str = "column", by_number: bool = True
) -> str:
    """The one of `names` that `typed` means: itself, a loose match, or a position from 1."""
    matches = [typed] if typed in names else [x for x in names if loose(x) == loose(typed)]
    if len(matches) == 1:
        return matches[0]
    if by_number and typed.isdecimal() and 1 <= int(typed) <= len(names):
        return names[int(typed) - 1]
    close = matches or difflib.get_close_matches(typed, names, 1)
    remedy = "Did you mean {guess}? It has {names}." if close else "It has {names}."
    fields = {"guess": " or ".join(map(repr, close)), "names": listed([*map(repr, names)], 12)}
    problem = "it has no {what} {value!r}."
    raise FileError(source, "unknown_name", problem, remedy, what=what, value=typed, **fields)
