"""Choosing the columns to learn from."""

import re
from collections.abc import Collection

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
# Fewer rows than this can count 1, 2, 3 or all differ by chance.
_FEW, _MANY = 5, 10
# Days as a spreadsheet counts them, from 1927 to 2091 or from 1980 to 2039, and as 20240131.
_DAYS = (10_000, 70_000), (19_000_101, 21_001_231)
_RECENT_DAYS = (29_221, 51_135), _DAYS[1]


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
        remedy = "Left out: {why}. See --use and --separator." * bool(why)
        raise FileError(table.source, "no_columns", "no column to use.", remedy, why=why)
    return pl.DataFrame(columns), left_out


def identifier(table: Table, name: str, ask: bool = False) -> str | None:
    """Why a column only tells rows apart, or None if it may describe them.

    Numbers that could name or date the rows look just like incomes. If `ask`, they are an error.
    """
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    if name in table.names[: table.n_index]:
        return "the index"
    if table.kind(name) != "number" or not table.parse(name).count():
        text = (labels := table.labels(name)).filter(~table.is_missing(labels))
        if len(text) and text.head(1000).str.contains(_DATE).all():
            return "dates"
        reason = "different in every row" if _FEW <= len(text) == text.n_unique() else None
        return "an ID" if _KEY.fullmatch(words) else reason

    numbers = table.parse(name).drop_nulls().to_numpy()
    count, low, high, first = len(numbers), numbers.min(), numbers.max(), name == table.names[0]
    if _DATED.fullmatch(words) and any(a <= low <= high <= b for a, b in _DAYS):
        return "dates"
    recent = count >= _FEW and any(a <= low < high <= b for a, b in _RECENT_DAYS)
    guess = "could be dates, written as 20240131 or as a count of days" if recent else None
    if not (numbers[:100] % 1).any() and not (numbers % 1).any():
        # Ages 18, 19, 20 and so on are a measurement. A first column may be shuffled.
        counter = low in (0, 1) or (first and low > 100 and (low % 100 < 2 or count >= 20))
        in_order = np.sort(numbers) if counter and first and count >= _MANY else numbers
        if counter and count >= _FEW and (np.diff(in_order) == 1).all():
            return "row numbers"
        # Months and minutes have leading zeros too.
        padded = high > 60 and as_text(table.cells[name][:1000]).str.contains(r"^\s*0\d+\s*$").any()
        named = _SERIAL.fullmatch(words) and (count >= 2 * _MANY or " " not in words)
        # pandas and R put their own row numbers, with no name, before a table's first column.
        unnamed = table.header_row and not table.titles[0].strip()
        serial = padded or named or low > 2**53 or (first and unnamed)
        second = unnamed and name in table.names[:2] and table.kind(table.names[0]) == "number"
        distinct = (first or second or serial) and pl.Series(numbers).n_unique() == count
        if _KEY.fullmatch(words) or (distinct and serial):
            return "an ID"
        if distinct and len(table) == count >= _MANY:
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
    columns = []
    for wanted, categories in known.items():
        name = table.find(wanted, by_number=False)
        column = table.numbers(name) if categories is None else table.labels(name)
        if categories is not None:
            new = column.filter(~column.is_in(categories)).unique()
            spellings = {_category(value): value for value in categories}
            spelt = {value: spellings.get(_category(value), value) for value in new}
            column = column.replace(spelt | dict.fromkeys(new.filter(table.is_missing(new))))
        columns.append(column.alias(wanted))
    return pl.DataFrame(columns)


def _category(text: str) -> str:
    """Programs save the same category as TRUE and True, 1 and 1.0, or 007 and 7."""
    return re.sub(r"^0*(\d+?)(?:[.,]0)?$", r"\1", loose(text))
