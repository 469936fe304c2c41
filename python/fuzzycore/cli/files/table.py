"""A table as it was read, and its columns as numbers or text."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from . import _numbers
from .paths import FileError

# Markers that are a category if the column has another that is written alike: NA beside EMEA.
_CODE = "(?!(TRUE|FALSE|YES|NO|MALE)$)[A-Z]{2,5}"
_PEERS = {"NA": _CODE, "Na": "[A-Z][a-z]", "-": "[+]", "--": "[+]"}
_NO_ROWS = pl.Series(dtype=pl.UInt32)


class Parsed(NamedTuple):
    numbers: pl.Series
    # The positions of the cells that are neither numbers nor missing.
    invalid: pl.Series


@dataclass(eq=False)
class Table:
    """The data rows of a file or sheet. A column is parsed when it is first used."""

    # The file, and the sheet if there are several, for messages.
    source: str
    # The header's cells as they were written.
    titles: list[str]
    # Text as it was written; only Parquet gives other types.
    cells: pl.DataFrame
    # The number of each row in the user's file.
    rows: pl.Series
    has_header: bool = True
    # What was skipped or assumed, for the user.
    notes: list[str] = field(default_factory=list)
    # None if 1,234 could be either.
    decimal_mark: str | None = "."
    # What stands for a missing value, if the user or the format says so.
    missing: list[str] | None = None
    # What the file declares: the kinds of columns, and those that name the rows.
    declared: dict[str, str] = field(default_factory=dict)
    index: list[str] = field(default_factory=list)
    # A sheet's name, and its own numbers and dates by column.
    sheet: str | None = None
    stored: dict[str, Sequence[Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.cells.is_empty():
            raise FileError(self.source, "no_rows", "it has no rows of data.")
        tidy = (" ".join(unicodedata.normalize("NFC", title).split()) for title in self.titles)
        # polars would take these names for patterns.
        tidy = (f"[{name}]" if re.fullmatch(r"\^.*\$|\*", name) else name for name in tidy)
        self.names = unique_names(name or f"column {at}" for at, name in enumerate(tidy, 1))
        self.cells.columns = self.names
        self._parsed: dict[str, Parsed] = {}

    def __len__(self) -> int:
        return self.cells.height

    def drop_last_row(self) -> None:
        self.cells, self.rows, self._parsed = self.cells[:-1], self.rows[:-1], {}
        self.stored = {name: values[:-1] for name, values in self.stored.items()}

    def note(self, *notes: str) -> None:
        self.notes += (f"{self.source}: {note}" for note in notes)

    def find(self, typed: str) -> str:
        """The column that the user means: by name, in any case, or else by number from 1."""
        return typed if typed in self.cells else find_name(self.source, typed, self.names)

    def named(self, name: str) -> str:
        """The column that a model means, which is never a number."""
        exact = name in self.cells
        return name if exact else find_name(self.source, name, self.names, by_number=False)

    def kind(self, name: str) -> str:
        """What a column holds: "number", though it may have a typo, "nominal" or "empty"."""
        column = self.cells[name]
        if column.null_count() == len(self):
            return "empty"
        if name in self.declared or column.dtype != pl.String:
            return self.declared.get(name, "number" if column.dtype.is_numeric() else "nominal")
        numbers, invalid = self.parse(name)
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
        self.refuse_ambiguous(name)
        numbers, invalid = self.parse(name)
        if invalid.is_empty():
            return numbers
        at, unit = invalid[0], self.unit(name)
        if re.match("|".join(_numbers.NUMBER.values()), self.labels(name)[at]):
            remedy = "The table's decimal mark is {mark!r}; see --decimal."
        elif unit:
            remedy = "The column is in {unit}. " + remedy
        elif at == 0 and all(self.parse(other).numbers[0] is None for other in self.names):
            remedy += " If the row holds units or names, delete it or give --header-row."
        problem = "is not a number" + " (and {more:,} more)" * (len(invalid) > 1) + "."
        fields = {"more": len(invalid) - 1, "mark": self.decimal_mark, "unit": unit}
        raise self.error(name, at, "not_numeric", problem, remedy, **fields)

    def is_missing(self, text: pl.Series, usual: list[str] = _numbers.MISSING) -> pl.Series:
        """Which cells are empty or hold a marker: the user's, or else a `usual` one in any case."""
        text = text.str.strip_chars()
        if self.missing is not None:
            return text.is_in(["", *self.missing]).fill_null(True)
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

    def parse(self, name: str) -> Parsed:
        """A column's numbers and its other cells, with no complaint about those."""
        if name in self._parsed:
            return self._parsed[name]
        column = self.cells[name]
        if self.missing:
            text = as_text(column).str.replace(r"[.,]0+$", "")  # -999.0 is -999.
            column = column.set(self.is_missing(text) | self.is_missing(as_text(column)), None)
        if column.dtype.is_numeric():
            numbers = column.cast(pl.Float64)
        else:
            numbers = _numbers.parse(as_text(column), self.decimal_mark or ".")
        if not (finite := numbers.is_finite()).all():
            numbers = numbers.set(~finite.fill_null(True), None)
        invalid = _NO_ROWS
        if numbers.null_count() > column.null_count():
            invalid = numbers.is_null().arg_true()
            cells = as_text(column[invalid])
            invalid = invalid.filter(~self.is_missing(cells, _numbers.MISSING_NUMBER))
        return self._parsed.setdefault(name, Parsed(numbers, invalid))

    def refuse_ambiguous(self, name: str) -> None:
        """Stop at a number such as 1,234 if nothing shows what its mark means."""
        if self.decimal_mark is None and self.cells[name].dtype == pl.String:
            for at in _numbers.bare(self.cells[name]).str.contains(_numbers.AMBIGUOUS).arg_true():
                problem = "has a decimal or a thousands mark. Give --decimal . or --decimal ,"
                raise self.error(name, at, "ambiguous_number", problem)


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
    if typed in names:
        return typed
    matches = [name for name in names if loose(name) == loose(typed)]
    if len(matches) == 1:
        return matches[0]
    fields = {"what": what, "value": typed}
    if matches:
        problem, both = "{what} {value!r} could be {names}.", " or ".join(map(repr, matches))
        raise FileError(source, "ambiguous_name", problem, names=both, **fields)
    if by_number and typed.isdecimal() and 1 <= int(typed) <= len(names):
        return names[int(typed) - 1]
    spellings = {loose(name): name for name in names}
    close = difflib.get_close_matches(loose(typed), spellings, 1)
    remedy = "Did you mean {guess!r}? It has {names}" if close else "It has {names}"
    listed = ", ".join(map(repr, names[:12])) + (", …" if len(names) > 12 else ".")
    fields |= {"guess": spellings[close[0]] if close else "", "names": listed}
    raise FileError(source, "unknown_name", "it has no {what} {value!r}.", remedy, **fields)
