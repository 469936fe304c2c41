"""Which columns are nominal and what their categories are, frozen for later tables."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..._utils.checks import (
    allocate,
    as_floats,
    is_integer,
    readable_in_place,
    refuse_infinity,
)
from ..._utils.messages import InputError
from ..._utils.require import require_shape, require_type
from ..._utils.types import Flags, Floats, Indices
from ._columns import (
    as_numbers,
    declared_order,
    factorize,
    is_categorical,
    is_nominal,
    time_kind,
)
from ._table import MixedTable, read_table
from ._text import holds_numbers, read_number
from ._times import TimeKind

Categories = tuple[Hashable, ...]


class Placeholder(NamedTuple):
    """The `value` that stands for a missing one. No other value may be below `least`."""

    value: float
    least: float


@dataclass(frozen=True)
class Encoder:
    """Turns a table into floats: a number as it is, a category as its code, NaN where missing.

    The code of ``categories[f][c]`` is c. Categories that were not seen get the codes from
    ``len(categories[f])`` up, one each. An ordered category is a number: its rank. A plain
    array of floats is returned itself, so the result is float32 or float64, in C or Fortran
    order, and must not be written to.

    Examples
    --------
    >>> encoder, values = Encoder.learn([[1.5, "red"], [None, "blue"]])
    >>> encoder.categories, values.tolist()
    ((None, ('blue', 'red')), [[1.5, 1.0], [nan, 0.0]])
    >>> encoder.encode([[7, "green"], [8, None]]).tolist()
    [[7.0, 2.0], [8.0, nan]]
    """

    # None if the table had no names.
    names: tuple[Hashable, ...] | None
    # Each nominal column's labels in ascending order; None for a numeric one.
    categories: tuple[Categories | None, ...]
    # The numeric columns that held dates or durations.
    times: dict[int, TimeKind]
    # The numeric columns that held labels: ordered categories, or () for numbers as text.
    orders: dict[int, Categories] = field(default_factory=dict)
    # Where being missing is a value of its own. Such a nominal column ends with the label None.
    placeholders: dict[int, Placeholder] = field(default_factory=dict)

    @classmethod
    def learn(cls, X: Any, nominal: Any = None, name: str = "X") -> tuple[Self, Floats]:
        """The encoder of `X`, and `X` encoded. `nominal` adds columns by name, index or mask."""
        table = read_table(X, name)
        chosen = _chosen_columns(table, nominal)
        categories: list[Categories | None] = [None] * table.shape[1]
        coded: dict[int, tuple[Any, Indices]] = {}
        times, orders = {}, {}
        for f in chosen if _all_numbers(table) else range(table.shape[1]):
            column, forced = table.column(f), f in chosen
            if not (forced or is_nominal(column)):
                if kind := time_kind(column):
                    times[f] = kind
                continue
            labels, codes = _categories(table, f)
            if not forced and (order := declared_order(column)):
                orders[f] = tuple(order)
            elif not (forced or is_categorical(column)) and holds_numbers(labels, codes):
                orders[f] = ()
            else:
                categories[f] = tuple(map(_plain, labels))
                coded[f] = np.arange(len(labels)), codes
                continue
            coded[f] = _label_numbers(table, f, labels, codes, orders[f]), codes
        return cls(table.names, tuple(categories), times, orders), _assemble(table, coded)

    @property
    def nominal(self) -> Flags:
        return np.array([labels is not None for labels in self.categories])

    @property
    def column_names(self) -> tuple[str, ...]:
        """The table's own names if all are text, else x0, x1 and so on."""
        return _as_text(self.names) or tuple(f"x{f}" for f in range(len(self.categories)))

    def encode(self, X: Any, name: str = "X") -> Floats:
        """Another table with the same columns."""
        table = read_table(X, name)
        self.check_columns(table)
        coded: dict[int, tuple[Any, Indices]] = {}
        for f, known in self._codes.items():
            labels, codes = _categories(table, f)
            places = np.array([known.get(label, -1) for label in labels], np.intp)
            unseen = np.flatnonzero(places < 0)
            self._check_spelling(table, f, (labels[at] for at in unseen.tolist()))
            places[unseen] = len(known) + np.arange(len(unseen))
            coded[f] = places, codes
        for f in self.orders if _all_numbers(table) else range(table.shape[1]):
            if f not in coded and (self.orders.get(f) or is_nominal(table.column(f))):
                labels, codes = _categories(table, f)
                coded[f] = _label_numbers(table, f, labels, codes, self.orders.get(f, ())), codes
        return self.mark_missing(_assemble(table, coded))

    def mark_missing(self, values: Floats) -> Floats:
        """Encoded rows, with the placeholders in place of NaN."""
        marked = np.array(values, np.float64, order="F") if self.placeholders else values
        for f, (value, least) in self.placeholders.items():
            marked[:, f] = np.nan_to_num(np.maximum(marked[:, f], least), nan=value)
        return marked

    def __getstate__(self) -> dict[str, Any]:
        return vars(replace(self))  # without the cached codes

    def _is_consistent(self) -> bool:
        columns = range(len(self.categories))
        special = {*self.times, *self.orders, *self.placeholders}
        return len(self.names or columns) == len(columns) and special <= set(columns)

    @cached_property
    def _codes(self) -> dict[int, dict[Hashable, int]]:
        return {
            f: {label: code for code, label in enumerate(labels)}
            for f, labels in enumerate(self.categories)
            if labels is not None
        }

    @cached_property
    def _spellings(self) -> dict[int, dict[str, Hashable]]:
        """Each nominal column's labels that are not text, by their text."""
        return {
            f: {str(label): label for label in known if not isinstance(label, str)}
            for f, known in self._codes.items()
        }

    def _check_spelling(self, table: MixedTable, f: int, unseen: Iterable[Hashable]) -> None:
        """Files are read as text or as numbers by their contents, and "7" is not a new 7."""
        for label in unseen:
            if isinstance(label, str):
                twin = self._spellings[f].get(label)
            else:
                twin = text if (text := str(_plain(label))) in self._codes[f] else None
            if twin is not None:
                raise InputError(
                    "category_type",
                    "Column {column!r} of {argument} holds {value!r:.80}, where the category "
                    "{expected!r:.80} was expected.",
                    "Give the column the same type in both tables.",
                    value=label,
                    expected=twin,
                    **table.fields(f),
                )

    def check_columns(self, table: MixedTable) -> None:
        count = len(self.categories)
        require_shape(
            table.shape[1] == count, table.name, "have {count} columns", table.shape, count=count
        )
        if not (table.names and self.names) or table.names == self.names:
            return
        # Names that are not text are often mere positions, so only a new order of them is wrong.
        named = _as_text(table.names) and _as_text(self.names)
        if not named and set(table.names) != set(self.names):
            return
        for f, (got, wanted) in enumerate(zip(table.names, self.names, strict=True)):
            if got != wanted:
                raise InputError(
                    "wrong_columns",
                    "Column {column} of {argument} is {value!r}, where {expected!r} was expected.",
                    "Give the same columns in the same order.",
                    argument=table.name,
                    column=f,
                    value=got,
                    expected=wanted,
                )


def _as_text(names: tuple[Any, ...] | None) -> tuple[str, ...] | None:
    return names if names and all(isinstance(name, str) for name in names) else None


def _plain(label: Hashable) -> Hashable:
    """Whole numbers turn into floats beside a NaN, and should print the same."""
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _all_numbers(table: MixedTable) -> bool:
    return table.array is not None and table.array.dtype.kind in "iuf"


def _categories(table: MixedTable, f: int) -> tuple[list[Hashable], Indices]:
    labels, codes = factorize(table.column(f), table.describe(f))
    if np.inf in labels[-1:] or -np.inf in labels[:1]:
        raise InputError(
            "not_finite",
            "Column {column!r} of {argument} holds infinity.",
            "Use NaN for a missing value.",
            **table.fields(f),
        )
    return labels, codes


def _assemble(table: MixedTable, coded: dict[int, tuple[Any, Indices]]) -> Floats:
    """`coded` has, for each column of labels, each label's number and each row's label."""
    if _all_numbers(table) and not coded:
        values = readable_in_place(as_floats(table.array, table.name))
    else:
        values = allocate(table.shape[::-1], np.float64).T
        for f in range(table.shape[1]):
            if f in coded:
                places, codes = coded[f]
                np.take(np.append(places, np.nan), codes, out=values[:, f], mode="wrap")
            else:
                values[:, f] = as_numbers(table.column(f))
    refuse_infinity(values, table.name, table.names)
    return values


def _label_numbers(
    table: MixedTable, f: int, labels: list[Hashable], codes: Indices, order: Categories
) -> Floats:
    """Each label's rank in `order`, or NaN if it has none. Without an order, its own number."""
    if order:
        ranks = {label: rank for rank, label in enumerate(order)}
        return np.array([ranks.get(label, np.nan) for label in labels], np.float64)
    numbers = [read_number(label) for label in labels]
    if None in numbers:
        rows = np.flatnonzero(np.array([*(number is None for number in numbers), False])[codes])
        raise InputError(
            "not_numeric",
            "Column {column!r} of {argument} holds {value!r:.80} in row {row}, where numbers were "
            "expected. Cells that are not numbers: {count:,}.",
            "Correct or empty them, or list the column in {@nominal}.",
            row=int(rows[0]),
            value=labels[codes[rows[0]]],
            count=len(rows),
            **table.fields(f),
        )
    return np.array(numbers, np.float64)


def _chosen_columns(table: MixedTable, nominal: Any) -> set[int]:
    if nominal is None:
        return set()
    single = isinstance(nominal, str) or not isinstance(nominal, Iterable)
    keys, count = [nominal] if single else list(nominal), table.shape[1]
    if len(keys) == count and all(isinstance(key, bool | np.bool_) for key in keys):
        return {f for f, key in enumerate(keys) if key}
    return {_column_index(table, key) for key in keys}


def _column_index(table: MixedTable, key: Any) -> int:
    count, names = table.shape[1], list(table.names or ())
    if isinstance(key, str):
        if key in names:
            return count - 1 - names[::-1].index(key)
        problem = "{argument} names {column!r}, which {table} lacks; "
        problem += "its columns are {names!r:.200}." if names else "use indices."
    else:
        rule = "hold column names, indices or one boolean per column"
        require_type(is_integer(key), "nominal", rule, key)
        if -count <= key < count:
            return int(key) % count
        problem = (
            "{argument} holds {column}, but {table} has {count} columns. "
            "A number is a column's position, counted from 0."
        )
    fields: dict[str, Any] = {"table": table.name, "names": names, "count": count}
    raise InputError("unknown_column", problem, argument="nominal", column=key, **fields)
