"""A table as rows to learn from: features and a target."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..._data.mixed import FEW_VALUES
from ..commands.learning import Supervised
from ..files.features import features
from ..files.paths import FileError
from ..files.table import Table, loose
from ..report import Report, counted
from . import _tables

_MOST_TWINS = 3


class Examples(NamedTuple):
    table: Table
    # Of every row of the table. The target is text for classes, and null where it is missing.
    features: pl.DataFrame
    target: pl.Series
    left_out: dict[str, str]

    @property
    def has_classes(self) -> bool:
        return self.target.dtype == pl.String

    def known(self) -> tuple[pl.DataFrame, NDArray[Any]]:
        """X and y, of the rows that have a target."""
        # The reader has taken the columns of text as categories, even if they look like numbers.
        X = self.features.filter(self.target.is_not_null()).cast({pl.String: pl.Categorical})
        return X, self.target.drop_nulls().to_numpy()

    def describe(self, report: Report, how: str) -> None:
        target, count = self.target.drop_nulls(), self.target.count()
        kind = counted(target.n_unique(), "class", "classes") if self.has_classes else "a number"
        report.say(
            f"{self.table.source}: {target.name} ({kind}) from {counted(count, 'row')}, {how}.",
            *_tables.describe_columns(self.features.columns, self.left_out),
        )
        report.data |= {
            "target": target.name,
            "target_kind": "class" if self.has_classes else "numeric",
            "rows": count,
            "columns": self.features.columns,
            "left_out": self.left_out,
        }


def read_examples(options: Supervised, kind: str, report: Report) -> Examples:
    """`kind` is the target's: "auto", "class" or "numeric"."""
    table = _tables.read(options.table, options, report)
    name = table.find(options.target)
    ignore, nominal, use = _tables.find_all(table, options.ignore, options.nominal, options.use)
    target = _target(table, name, kind, is_nominal=name in nominal)
    different, count = target.drop_nulls().n_unique(), target.count()
    fields = {"column": name, "value": different, "rows": count}
    if different < 2:
        problem = "column {column!r} " + ("has one value only" if different else "is empty")
        problem += ", so there is nothing to learn."
        raise FileError(table.source, "one_class", problem, **fields)
    if target.dtype == pl.String and different > max(FEW_VALUES, count // 2):
        problem = "the {value:,} different values of {column!r}, in {rows:,} rows, are no classes."
        raise FileError(table.source, "not_classes", problem, "Choose another --target.", **fields)
    if missing := target.null_count():
        report.notes.append(f"Not learned from, for having no {name}: {counted(missing, 'row')}.")
    frame, left_out = features(table, ignore=[*ignore, name], nominal=nominal, use=use)
    for column in target, *frame:
        if column.dtype == pl.String:
            report.notes += islice(_near_twins(column), _MOST_TWINS)
    return Examples(table, frame, target, left_out)


def _target(table: Table, name: str, kind: str, is_nominal: bool) -> pl.Series:
    if is_nominal or (table.kind(name) != "number" and kind != "numeric"):
        return table.texts(name)
    numbers = table.numbers(name, "Correct it, or give --nominal for this column.")
    values = numbers.drop_nulls().unique().sort().to_numpy()
    codes = len(values) <= FEW_VALUES and not (values % 1).any()
    if kind == "numeric" or (kind == "auto" and not codes):
        return numbers
    if table.unit(name):
        return table.texts(name)
    # From the numbers, since 1 and 1.0 are one class.
    texts = [np.format_float_positional(value, trim="-") for value in values]
    return numbers.replace_strict(values, texts, default=None, return_dtype=pl.String)


def _near_twins(column: pl.Series) -> Iterator[str]:
    """Notes of what may be one value. They are not merged, as AA, Aa and aa are three."""
    spellings: dict[str, str] = {}
    for value in column.drop_nulls().unique(maintain_order=True):
        if (first := spellings.setdefault(loose(value).rstrip("."), value)) != value:
            yield f"{first!r} and {value!r} count as two values of {column.name}."
