"""A saved estimator on a new table."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_clusterer

from ...._data.estimator import last_step
from ..._progress import doing
from ...commands.applying import Apply
from ...files.paths import FileError
from ...files.writer import check_table_output, write_table
from ...report import Report, counted, listed
from .. import _tables
from ._columns import as_fitted, encoder_of


def label_table(model: Any, notes: dict[str, Any], options: Apply, report: Report) -> None:
    table = _tables.read(options.files[0], _as_before(options, notes, report), report)
    if options.output:
        check_table_output(options.output, len(table))
    estimator = last_step(model)
    encoder = encoder_of(estimator)
    for name, unit in notes.get("units", {}).items():
        if (own := table.unit(table.find(name, by_number=False))) not in (None, unit):
            problem = "{column!r} is in {value}, and the model's was in {unit}."
            raise FileError(table.source, "other_unit", problem, column=name, value=own, unit=unit)
    if "columns" in notes:  # A command saved it.
        frame = _tables.rows_like(table, notes["columns"], report)
    else:
        frame = as_fitted(table, model, encoder, options, report)
    placed = np.ones(len(frame), bool)
    takes_gaps = encoder is not None or getattr(estimator, "missing", None) == "partial"
    if is_clusterer(estimator) or not takes_gaps:
        rule = None if takes_gaps else "as this model cannot take empty cells"
        profiles = str(getattr(estimator, "metric", None)) == "correlation"
        placed, why = _tables.placeable(table, frame, rule, profiles, "labelled")
        if not placed.any():
            problem = "no row can be labelled. {why}"
            raise FileError(table.source, "no_rows", problem, why=" ".join(why))
        report.notes += why
    frame = frame if placed.all() else frame.filter(placed)
    X = frame if hasattr(model, "feature_names_in_") else frame.to_numpy()

    doing("Predicting")
    report.say(
        f"{table.source}: {counted(len(frame), 'row')} labelled by {options.model}.",
        *_tables.describe_columns(frame.columns, {}),
    )
    report.data |= {"rows": len(table), "columns": frame.columns}
    if is_clusterer(estimator):
        columns = _clusters(model, X, notes.get("order"), report)
    elif is_classifier(estimator):
        columns = _classes(model, X, report)
    else:
        columns = {"predicted": model.predict(X)}
    columns = {name: _tables.by_row(values, placed) for name, values in columns.items()}
    title, answers = next(iter(columns.items()))
    if options.json:
        report.data["labels"] = answers.to_list()
    if options.output:
        write_table(options.output, columns, table)
    else:
        rows = zip(table.rows.filter(placed), answers.filter(placed), strict=True)
        report.table(["row", title], rows, len(frame), "><")


def _as_before(options: Apply, notes: dict[str, Any], report: Report) -> Apply:
    """With the options for reading that the saving run was given, unless they are given anew."""
    kept = {
        name: value
        for name, value in notes.get("reading", {}).items()
        if name in _tables.KEPT_OPTIONS and getattr(options, name) is None
    }
    if kept:
        texts = (",".join(value) if isinstance(value, list) else value for value in kept.values())
        typed = [f"--{k.replace('_', '-')} {text!r}" for k, text in zip(kept, texts, strict=True)]
        report.notes.append(f"Read as when the model was saved: {listed(typed)}.")
    return replace(options, **kept)


def _clusters(model: Any, X: Any, order: Any, report: Report) -> dict[str, Any]:
    """Cluster k is the model's ``order[k]``."""
    memberships = np.asarray(model.predict_proba(X))
    order = np.arange(memberships.shape[1]) if order is None else order
    labels = np.append(order.argsort(), -1)[model.predict(X)]
    outside, *sizes = np.bincount(labels + 1, minlength=len(order) + 1).tolist()
    _show_sizes("cluster", list(range(len(order))), sizes, len(labels), report)
    report.say(f"Far from every cluster, as -1: {counted(outside, 'row')}." if outside else "")
    report.data["noise_rows"] = outside
    return {"cluster": labels} | {f"membership_{k}": memberships[:, j] for k, j in enumerate(order)}


def _classes(model: Any, X: Any, report: Report) -> dict[str, Any]:
    scores, classes = model.predict_proba(X), list(map(str, model.classes_))
    sizes = np.bincount(scores.argmax(axis=1), minlength=len(classes)).tolist()
    _show_sizes("class", classes, sizes, len(scores), report)
    report.data["classes"] = classes
    return _tables.class_columns(classes, scores)


def _show_sizes(title: str, names: list[Any], sizes: list[int], total: int, report: Report) -> None:
    rows = ([name, f"{n:,}", f"{n / total:.1%}"] for name, n in zip(names, sizes, strict=True))
    report.table([title, "rows", "share"], rows, len(names))
    report.data["sizes"] = sizes
