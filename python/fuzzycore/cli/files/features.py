"""Choosing the columns to learn from."""

import re
from collections.abc import Collection
from datetime import date, timedelta

import numpy as np
import polars as pl

from .paths import FileError
from .table import Table, as_text, loose

# By name: the categories of a column of text, or None for one of numbers.
Columns = dict[str, list[str] | None]

# These names spare the user a question: of keys, which may repeat; of serial numbers; of dates.
_KEY = re.compile(r"(.* )?(id|uid|uuid|zip|zip ?code|post(al)? ?code)|id .*")
_SERIAL = re.compile(r"(.* )?(no|nr|num|number)|.*\w{4}(nr|nummer)|#|index|sample|code|unnamed 0")
_DATED = re.compile(r"(.* )?(?<!\bto )(date|datum|fecha)|date of .*")
_DATE = r"^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d\d? \pL{3,} \d{4})([ T].*)?$"
_COMPACT_DATE = r"^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d(\.0)?$"
# Fewer rows than this can count 1, 2, 3 or all differ by chance.
_FEW, _MANY = 5, 10
# As a spreadsheet counts days: from 1927 to 2091, and from 1980 to 2039.
_DAYS, _RECENT_DAYS = (10_000, 70_000), (29_221, 51_135)


def features(
    table: Table,
    *,
    ignore: Collection[str] = (),
    nominal: Collection[str] = (),
    use: Collection[str] = (),
    numbers_only: bool = False,
) -> tuple[pl.DataFrame, dict[str, str]]:
    """Numbers and categories to learn from, and why each other column is left out."""
    remedy = "Correct it, or give --ignore" + " or --nominal" * (not numbers_only)
    columns, left_out = [], {}
    for name in (name for name in table.names if name not in ignore):
        kind = "nominal" if name in nominal else table.kind(name)
        if kind == "empty" or (kind == "nominal" and numbers_only and name not in use):
            left_out[name] = "empty" if kind == "empty" else "not numbers"
        elif name not in use and name not in nominal and (reason := identifier(table, name, True)):
            left_out[name] = reason
        elif kind == "nominal" and not numbers_only:
            columns.append(table.texts(name))
        else:
            columns.append(table.numbers(name, remedy + " for this column."))
    if not columns:
        why = ", ".join([f"{name!r} ({reason})" for name, reason in left_out.items()][:6])
        problem = "no column of numbers to use." if numbers_only else "no column to use."
        remedy = "Left out: {why}. See --use and --separator." * bool(why)
        raise FileError(table.source, "no_columns", problem, remedy, why=why)
    return pl.DataFrame(columns), left_out


def identifier(table: Table, name: str, ask: bool = False) -> str | None:
    """Why a column only tells rows apart, or None if it may describe them.

    Numbers that could name or date the rows look just like incomes. If `ask`, they are an error.
    """
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    if name in table.index:
        return "the index"
    if table.kind(name) != "number":
        text = (labels := table.labels(name)).filter(~table.is_missing(labels))
        if len(text) and text.head(1000).str.contains(_DATE).all():
            return "dates"
        reason = "different in every row" if _FEW <= len(text) == text.n_unique() else None
        return "an ID" if _KEY.fullmatch(words) else reason

    numbers = table.parse(name).numbers.drop_nulls().to_numpy()
    if not (count := len(numbers)):
        return None
    low, high, start, first = numbers.min(), numbers.max(), numbers[0], name == table.names[0]
    if _DATED.fullmatch(words) and _DAYS[0] <= low <= high <= _DAYS[1]:
        return "dates"
    guess = None
    if count >= _FEW and _RECENT_DAYS[0] <= low < high <= _RECENT_DAYS[1]:
        guess = f"could be a spreadsheet's dates, such as {date(1899, 12, 30) + timedelta(start)}"
    if not (numbers[:100] % 1).any() and not (numbers % 1).any():
        text = as_text(table.cells[name].drop_nulls().head(1000)).str.strip_chars()
        if text.str.contains(_COMPACT_DATE).all():
            return "dates"
        # Ages 18, 19, 20 and so on are a measurement.
        counter = start in (0, 1) or (first and start > 100 and (start % 100 < 2 or count >= 20))
        if counter and count >= _FEW and (np.diff(numbers) == 1).all():
            return "row numbers"
        # Months and minutes have leading zeros too.
        coded = (high > 60 and text.str.contains(r"^0\d+$").any()) or low > 2**53
        serial = _SERIAL.fullmatch(words) and (count >= 2 * _MANY or " " not in words)
        unnamed = first and table.has_header and not table.titles[0].strip()
        # pandas and R put their own row numbers before a table's first column.
        second = name in table.names[1:2] and not table.titles[0].strip() and table.has_header
        second = second and table.kind(table.names[0]) == "number"
        distinct = (first or second or serial or coded) and pl.Series(numbers).n_unique() == count
        if _KEY.fullmatch(words) or (distinct and (serial or coded or unnamed)):
            return "an ID"
        if distinct and len(table) == count >= _MANY:
            if first and low in (0, 1) and high - low < count:
                return "row numbers"
            guess = guess or "all differ, so they could be IDs"
    if ask and guess:
        problem = "the numbers in {column!r} {reason}."
        remedy = "Give --ignore {column!r} if so, or --use {column!r} if they are measurements."
        raise FileError(table.source, "may_be_ids", problem, remedy, column=name, reason=guess)
    return None


def columns_of(frame: pl.DataFrame) -> Columns:
    texts = frame.select(pl.col(pl.String))
    known = {one.name: one.drop_nulls().unique(maintain_order=True).to_list() for one in texts}
    return {name: known.get(name) for name in frame.columns}


def features_like(table: Table, known: Columns) -> pl.DataFrame:
    """The columns of another table, in its order, kinds and spellings."""
    return pl.DataFrame([_like(table, table.named(x), known[x]).alias(x) for x in known])


def _like(table: Table, name: str, categories: list[str] | None) -> pl.Series:
    if categories is None:
        return table.numbers(name)
    text = table.labels(name)
    text = text.set(table.is_missing(text) & ~text.is_in(categories), None)
    spellings = {_category(value): value for value in categories}
    new = text.filter(~text.is_in(categories)).unique()
    return text.replace({value: spellings.get(_category(value), value) for value in new})


def _category(text: str) -> str:
    """Programs save the same category as TRUE and True, 1 and 1.0, or 007 and 7."""
    return re.sub(r"^0*(\d+?)(?:[.,]0)?$", r"\1", loose(text))
