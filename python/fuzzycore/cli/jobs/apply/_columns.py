"""A new table's columns, as a model that was saved in Python was given them."""

import datetime
from contextlib import suppress
from operator import attrgetter
from typing import Any

import polars as pl

from ...._data.mixed import Encoder
from ...commands.applying import Apply
from ...files.paths import FileError
from ...files.table import Table
from ...report import Report, counted, listed
from .. import _tables

_ENCODERS = "_encoder", "_measure.encoder", "_search.measure.encoder"


def encoder_of(estimator: Any) -> Encoder | None:
    """What it knows of categories and dates. With none, it takes only numbers."""
    for path in _ENCODERS:
        with suppress(AttributeError):
            return attrgetter(path)(estimator)
    return None


def as_fitted(
    table: Table, model: Any, encoder: Encoder | None, options: Apply, report: Report
) -> pl.DataFrame:
    names = list(getattr(model, "feature_names_in_", ())) or _in_order(
        table, model, options, report
    )
    columns = []
    for at, name in enumerate(names):
        known = (encoder.categories[at] or encoder.orders.get(at)) if encoder else None
        labels = [label for label in known or () if label is not None]
        if encoder and at in encoder.times:
            column = _times(table, table.find(name, by_number=False), encoder.times[at])
        elif all(type(label) in (int, float) for label in labels):
            column = table.numbers(table.find(name, by_number=False))
        else:
            spelt = {str(label): label for label in labels}
            column = _tables.rows_like(table, {name: list(spelt)}, report).to_series()
            if not all(isinstance(label, str) for label in labels):
                column = pl.Series([spelt.get(text, text) for text in column], dtype=pl.Object)
        columns.append(column.alias(name))
    return pl.DataFrame(columns)


def _in_order(table: Table, model: Any, options: Apply, report: Report) -> list[str]:
    [ignored] = _tables.find_all(table, options.ignore)
    names = [name for name in table.names if name not in ignored]
    if len(names) != model.n_features_in_:
        problem = "it has {value}, and the model was fitted to {wanted:,} without names."
        remedy = "Give just those, in order; see --ignore."
        fields = {"value": counted(len(names), "column"), "wanted": model.n_features_in_}
        raise FileError(table.source, "wrong_shape", problem, remedy, **fields)
    report.notes.append(f"The model's columns have no names. Taken in order: {listed(names)}.")
    return names


def _times(table: Table, name: str, kind: str) -> pl.Series:
    if table.cells[name].dtype.is_temporal():
        return table.cells[name]
    if kind == "duration":
        problem = "{column!r} must hold durations, as a Parquet file can."
        raise FileError(table.source, "wrong_type", problem, column=name)
    texts, dates = table.labels(name), {}
    for text in texts.filter(~table.is_missing(texts)).unique(maintain_order=True):
        try:
            date = datetime.datetime.fromisoformat(text)
        except ValueError:
            position = texts.index_of(text) or 0
            raise table.error(
                name, position, "not_a_date", "is not a date such as 2024-01-31."
            ) from None
        dates[text] = date.astimezone(datetime.UTC).replace(tzinfo=None) if date.tzinfo else date
    return texts.replace_strict(dates, default=None, return_dtype=pl.Datetime)
