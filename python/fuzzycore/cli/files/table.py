"""A table as it was read, and its columns as numbers or text."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import polars as pl

from . import _numbers
from .paths import FileError

Kind = Literal["number", "nominal", "empty"]
_NO_CELLS = pl.Series(dtype=pl.String)
_PEERS = {"NA": "^[A-Z]{2}$", "Na": "^[A-Z][a-z]$", "-": r"^\+$", "--": r"^\+$"}


class Parsed(NamedTuple):
    """A column read as numbers."""

    numbers: pl.Series
    # The cells that hold something else, and their positions.
    invalid: pl.Series
    positions: pl.Series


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
    # What was skipped or assumed, as printable lines for the user.
    notes: list[str] = field(default_factory=list)
    # The decimal mark if it is known, and whether 1.234 is a fraction unless other cells say not.
    mark: str | None = None
    point_is_usual: bool = True
    declared: dict[str, Kind] = field(default_factory=dict)
    # What stands for a missing value, if the user or the format says so.
    missing: list[str] | None = None
    # The columns that the file declares to be the rows' names.
    index: list[str] = field(default_factory=list)
    # A sheet's name, and its own numbers and dates by column, from its first row on.
    sheet: str | None = None
    values: dict[str, list[Any]] | None = None
    # Takes the notes that arise as columns are used.
    tell: Callable[[str], object] = id

    def __post_init__(self) -> None:
        if self.cells.is_empty():
            raise FileError(self.source, "no_rows", "it has no rows of data.")
        tidy = (" ".join(unicodedata.normalize("NFC", title).split()) for title in self.titles)
        # polars would take these names for patterns.
        tidy = (f"[{name}]" if re.fullmatch(r"\^.*\$|\*", name) else name for name in tidy)
        self.names = unique_names(name or f"column {at}" for at, name in enumerate(tidy, 1))
        self.cells.columns = self.names
        self._parsed: dict[str, Parsed] = {}
        self._units: dict[str, str | None] = {}

    def __len__(self) -> int:
        return self.cells.height

    def drop_last_row(self) -> None:
        self.cells, self.rows, self._parsed = self.cells[:-1], self.rows[:-1], {}

    def find(self, typed: str) -> str:
        """The column that the user means: by name, in any case, or else by number from 1."""
        return typed if typed in self.cells else find_name(self.source, typed, self.names)

    def named(self, name: str) -> str:
        """The column that a model means: by name, in any case."""
        return (
            name
            if name in self.cells
            else find_name(self.source, name, self.names, by_number=False)
        )

    def kind(self, name: str) -> Kind:
        """What a column is meant to hold. One of numbers may still have a typo."""
        column = self.cells[name]
        if column.null_count() == len(self):
            return "empty"
        if name in self.declared:
            return self.declared[name]
        if column.dtype != pl.String:
            return "number" if column.dtype.is_numeric() else "nominal"
        if len(self) > 10_000 and name not in self._parsed and not self.unit(name):
            # A long column of words is told from a sample.
            sample = column.gather_every(len(self) // 1000)
            words = sample.filter(~self.is_missing(sample, _numbers.MISSING_NUMBER))
            if len(words) > 200 and not words.str.contains(_numbers.NUMBER_LIKE).any():
                return "nominal"
        numbers, invalid, _ = self.parse(name)
        count = int(numbers.count())
        if invalid.is_empty():
            return "number" if count else "empty"
        odd = invalid.str.strip_chars().str.contains(_numbers.NUMBER_LIKE)
        words, odd = invalid.filter(~odd), invalid.filter(odd)
        # Many different numbers beside one repeated word, such as "<LOD", are a measurement too.
        varied = numbers.drop_nulls().n_unique() + odd.n_unique() > words.n_unique() + 1
        return "number" if count + len(odd) >= len(words) or varied else "nominal"

    def unit(self, name: str) -> str | None:
        """The unit that is written after a column's numbers, as in 4.6 cm."""
        if name not in self._units:
            self._units[name] = _numbers.written_unit(self._written(name))
        return self._units[name]

    def numbers(self, name: str, advice: str = "Correct it, or empty the cell.") -> pl.Series:
        """A column as Float64, null where missing. Anything else in it is an error."""
        numbers, invalid, positions = self.parse(name)
        if len(invalid):
            more = f" (and {len(invalid) - 1:,} more)" if len(invalid) > 1 else ""
            if re.match(_numbers.NUMBER[","] + "|" + _numbers.NUMBER["."], invalid[0].strip()):
                advice = "The table's decimal mark is {mark!r}; see --decimal."
            elif self.unit(name):
                advice = "The column is in {unit}. " + advice
            elif positions[0] == 0 and all(
                self.parse(other).numbers[0] is None for other in self.names
            ):
                advice += " If the row holds units or names, delete it or give --header-row."
            fields = {"more": more, "mark": self.decimal_mark, "unit": self.unit(name)}
            raise self.error(
                name, positions[0], "not_numeric", "is not a number{more}.", advice, **fields
            )
        self.refuse_ambiguous(name)
        return numbers

    def is_missing(self, text: pl.Series, usual: list[str] = _numbers.MISSING) -> pl.Series:
        """Which cells are empty or hold a marker: the user's, or else a `usual` one in any case."""
        text = text.str.strip_chars()
        if self.missing is not None:
            return text.is_in(["", *self.missing]).fill_null(True)
        return text.str.to_lowercase().is_in(usual).fill_null(True)

    def texts(self, name: str) -> pl.Series:
        """A column as categories: trimmed text, null where missing.

        A short marker that is written like another category is one too: NA beside EU, - beside +.
        """
        text = self.labels(name)
        values = text.unique(maintain_order=True)
        markers = values.filter(self.is_missing(values)).to_list()
        for marker in [one for one in markers if one and self.missing is None]:
            peer = _PEERS.get(marker)
            if is_category := peer and values.filter(values != marker).str.contains(peer).any():
                markers.remove(marker)
            if peer:
                role = "a category" if is_category else "missing"
                self.tell(f"{self.source}: {marker!r} counts as {role} in {name!r}. See --missing.")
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
        if name not in self._parsed:
            self._parsed[name] = self._parse(name)
        return self._parsed[name]

    def _parse(self, name: str) -> Parsed:
        column = self.cells[name]
        if self.missing:
            text = as_text(column).str.replace(r"[.,]0+$", "")  # -999.0 is -999.
            column = column.set(self.is_missing(text) | self.is_missing(as_text(column)), None)
        if column.dtype.is_numeric():
            return self._with_invalid(column, column.cast(pl.Float64))
        column, mark = as_text(column), self.decimal_mark or "."
        # Most columns need only a cast, which is many times quicker than the full grammar.
        if mark == "." or not column.str.contains(".", literal=True).any():
            text = column if mark == "." else column.str.replace(",", ".", literal=True)
            quick = self._with_invalid(column, text.cast(pl.Float64, strict=False))
            if quick.invalid.is_empty():
                return quick
        typed = self._typed(name) if self.values is not None or self.unit(name) else column
        stored = column.set(typed.is_not_null(), None).cast(pl.Float64, strict=False)
        numbers = _numbers.parse(typed, mark).fill_null(stored)
        return self._with_invalid(column, numbers.set(column.is_null(), None))

    def _with_invalid(self, column: pl.Series, numbers: pl.Series) -> Parsed:
        numbers, finite = numbers.alias(column.name), numbers.is_finite()
        if not finite.all():
            numbers = numbers.set(~finite.fill_null(True), None)
        if numbers.null_count() == column.null_count():
            return Parsed(numbers, _NO_CELLS, _NO_CELLS)
        positions = (numbers.is_null() & column.is_not_null()).arg_true()
        invalid = column[positions].cast(pl.String)
        filled = ~self.is_missing(invalid, _numbers.MISSING_NUMBER)
        return Parsed(numbers, invalid.filter(filled), positions.filter(filled))

    def stored(self, name: str) -> list[Any] | None:
        """A column's own numbers and dates, if it comes from a sheet."""
        column = self.values and self.values[name]
        return [column[row - 1] for row in self.rows.to_list()] if column else None

    def _typed(self, name: str) -> pl.Series:
        """`_written`, without the column's unit."""
        text, unit = self._written(name), self.unit(name)
        return _numbers.without_unit(text, unit) if unit else text

    def _written(self, name: str) -> pl.Series:
        """The cells that were typed as text: a decimal mark means nothing for the others."""
        column = self.cells[name]
        if (stored := self.stored(name)) is not None:
            return column.set(pl.Series([type(value) is not str for value in stored]), None)
        return column if column.dtype == pl.String else pl.Series(name, [], pl.String)

    @cached_property
    def decimal_mark(self) -> str | None:
        """The mark that most numbers show. None if it matters, and nothing tells."""
        if self.mark:
            return self.mark
        columns = [self._typed(name) for name in self.names]
        for count in (20_000 // len(columns) + 1, len(self)):
            text = pl.concat([column.head(count) for column in columns], rechunk=True)
            text = _numbers.bare(text.filter(text.str.contains("[.,]")))
            votes = _numbers.votes(text)
            if self.point_is_usual and votes[","]:
                # One slip of a comma must not turn every 1.234 into thousands.
                votes["."] += int(text.str.contains(r"^-?[0-9]+\.[0-9]{3}$").sum())
            if any(votes.values()):
                return max(votes, key=votes.__getitem__)
        ambiguous = text.filter(text.str.contains(_numbers.AMBIGUOUS))
        if self.point_is_usual:
            ambiguous = ambiguous.filter(ambiguous.str.contains(","))
        return None if len(ambiguous) else "."

    def refuse_ambiguous(self, name: str) -> None:
        """Stop at a number such as 1,234 if nothing shows what its mark means."""
        if self.decimal_mark is not None:
            return
        ambiguous = _numbers.bare(self._typed(name)).str.contains(_numbers.AMBIGUOUS).arg_true()
        if len(ambiguous):
            problem = "could have a decimal or a thousands mark. Give --decimal . or --decimal ,"
            raise self.error(name, ambiguous[0], "ambiguous_number", problem)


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
