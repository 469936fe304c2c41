"""Choosing the columns to learn from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from .paths import FileError
from .table import Table, as_text, loose

# By name: the categories of a column of text, or None for one of numbers.
Columns = dict[str, list[str] | None]

# Last words of the names of keys, which may repeat; and of names that are a key's if none does.
_KEY = re.compile(r"(.* )?(id|uid|uuid|zip|zip ?code|post(al)? ?code)|id .*")
_SERIAL = re.compile(r"(.* )?(no|nr|num|number)|.*\w{4}(nr|nummer)|#|index|sample|code|unnamed 0")
_DATE = r"^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d\d? \pL{3,} \d{4})([ T].*)?$"
# Names of dates, unlike "sales to date". Their numbers: a spreadsheet's days, or 20240131.
_DATED = re.compile(r"(.* )?(?<!\bto )(date|datum|fecha)|date of .*")
_DAYS = (10_000, 70_000), (19_000_101, 21_001_231)
# Fewer rows than this can count 1, 2, 3 or all differ by chance.
_FEW, _MANY = 5, 10
# The days from 1980 to 2039, as a spreadsheet counts them.
_RECENT_DAYS = 29_221, 51_135


@dataclass(frozen=True)
class Features:
    # Float64 for numbers and String for categories, null where missing. One row a row of the table.
    frame: pl.DataFrame
    # Why each column that the user did not ignore is not in the frame.
    left_out: dict[str, str]


def features(
    table: Table,
    *,
    ignore: Iterable[str] = (),
    nominal: Iterable[str] = (),
    use: Iterable[str] = (),
    numbers_only: bool = False,
) -> Features:
    """The columns to learn from, given the options of those names as the user typed them.

    Put the target in `ignore`. Empty columns and identifiers are left out, and categories too if
    `numbers_only`. `use` and `nominal` keep a column that looks like an identifier.
    """
    ignored, categories, used = (set(map(table.find, names)) for names in (ignore, nominal, use))
    advice = "Correct it, or give --ignore" + ("" if numbers_only else " or --nominal")
    columns, left_out = [], {}
    for name in table.names:
        if name in ignored:
            continue
        kind = "nominal" if name in categories else table.kind(name)
        if kind == "empty":
            left_out[name] = "empty"
        elif kind == "nominal" and numbers_only and name not in used:
            left_out[name] = "not numbers"
        elif name not in used | categories and (reason := identifier(table, name)):
            left_out[name] = reason
        elif kind == "nominal" and not numbers_only:
            columns.append(table.texts(name))
        else:
            columns.append(table.numbers(name, f"{advice} for this column."))
            if name not in used:
                _refuse_uncertain(table, name)
    if not columns:
        reasons = [f"{name!r} ({reason})" for name, reason in left_out.items()][:6]
        problem = "no column of numbers to use." if numbers_only else "no column to use."
        remedy = "Left out: {why}. See --use and --separator." * bool(reasons)
        raise FileError(table.source, "no_columns", problem, remedy, why=", ".join(reasons))
    return Features(pl.DataFrame(columns), left_out)


def _refuse_uncertain(table: Table, name: str) -> None:
    """Whole numbers that could name or date the rows look just like incomes, so ask."""
    numbers = table.parse(name).numbers.drop_nulls().to_numpy()
    if len(numbers) < _FEW or (numbers[:100] % 1).any() or (numbers % 1).any():
        return
    if _RECENT_DAYS[0] <= numbers.min() < numbers.max() <= _RECENT_DAYS[1]:
        day = date(1899, 12, 30) + timedelta(numbers[0])
        reason = f"could be a spreadsheet's dates, such as {day}"
    elif name == table.names[0] and len(np.unique(numbers)) == len(table) >= _MANY:
        reason = "all differ, so they could be IDs"
    else:
        return
    problem = "the whole numbers in {column!r} {reason}."
    remedy = "Give --ignore {column!r} if so, or --use {column!r} if they are measurements."
    raise FileError(table.source, "ambiguous_column", problem, remedy, column=name, reason=reason)


def columns_of(frame: pl.DataFrame) -> Columns:
    """Those of a `Features.frame`."""
    return {
        one.name: one.drop_nulls().unique(maintain_order=True).to_list()
        if one.dtype == pl.String
        else None
        for one in frame
    }


def features_like(table: Table, known: Columns) -> pl.DataFrame:
    """The columns of another table, in its order, kinds and spellings."""
    columns = []
    for wanted, categories in known.items():
        name = table.named(wanted)
        if categories is None:
            column = table.numbers(name)
        else:
            text = table.labels(name)
            text = text.set(table.is_missing(text) & ~text.is_in(categories), None)
            spellings = {_category(value): value for value in categories}
            new = text.filter(~text.is_in(categories)).drop_nulls().unique()
            column = text.replace({value: spellings.get(_category(value), value) for value in new})
        columns.append(column.alias(wanted))
    return pl.DataFrame(columns)


def _category(text: str) -> str:
    """Programs save the same category as TRUE and True, 1 and 1.0, or 007 and 7."""
    return re.sub(r"^0*(\d+?)(?:[.,]0)?$", r"\1", loose(text))


def identifier(table: Table, name: str) -> str | None:
    """Why a column only tells rows apart, or None if it may describe them."""
    if name in table.index:
        return "the index"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    words = " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))
    if table.kind(name) != "number":
        text = table.labels(name)
        text = text.filter(~table.is_missing(text))
        if len(text) and text.head(1000).str.contains(_DATE).all():
            return "dates"
        if _KEY.fullmatch(words):
            return "an ID"
        return "different in every row" if _FEW <= len(text) == text.n_unique() else None

    numbers = table.parse(name).numbers.drop_nulls().to_numpy()
    count, first = len(numbers), name == table.names[0]
    if not count or (numbers[:100] % 1).any() or (numbers % 1).any():
        return None
    spans = _DAYS if _DATED.fullmatch(words) else _DAYS[1:]
    if any(low <= numbers.min() and numbers.max() <= high for low, high in spans) and (
        numbers.max() < 1e6 or ((numbers % 100 <= 31) & (numbers % 10_000 <= 1231)).all()
    ):
        return "dates"
    # Ages 18, 19, 20 and so on are a measurement.
    start = numbers[0]
    counter = start in (0, 1) or (first and start > 100 and (start % 100 < 2 or count >= 2 * _MANY))
    if counter and count >= _FEW and (np.diff(numbers) == 1).all():
        return "row numbers"
    if _KEY.fullmatch(words):
        return "an ID"
    # Months and minutes have leading zeros too.
    padded = as_text(table.cells[name].head(1000)).str.contains(r"^\s*0\d+\s*$").any()
    unnamed = first and table.has_header and not table.titles[0].strip()
    serial = _SERIAL.fullmatch(words) and (count >= 2 * _MANY or " " not in words)
    looks = serial or unnamed or (padded and numbers.max() > 60) or numbers.min() > 2**53
    shuffled = first and count >= _MANY and numbers.min() in (0, 1) and np.ptp(numbers) < count
    if (looks or shuffled) and count == pl.Series(numbers).n_unique():
        return "an ID" if looks else "row numbers"
    return None
