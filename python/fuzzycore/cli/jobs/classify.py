"""`fuzzycore classify`."""

import sys
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

import fuzzycore

from ..._utils.types import Doubles, Flags, Integers
from .._progress import doing
from ..commands.learning import Classify
from ..files.features import columns_of
from ..files.paths import FileError
from ..files.table import Table
from ..files.writer import check_table_output, write_table
from ..report import MOST_ROWS, Report, counted
from . import _performance, _tables
from ._examples import Examples, read_examples
from .outputs import save_model, save_plot

_METHODS = {
    "schemes": ("GraphSchemeForest", "a forest of graph-schemes"),
    "scheme": ("GraphSchemeClassifier", "one graph-scheme"),
    "knn": ("WeightedKNeighborsClassifier", "weighted nearest neighbours"),
    "topsis": ("TOPSISClassifier", "the TOPSIS panel"),
}
_MOST_CLASSES = 1000


def run(options: Classify, report: Report) -> None:
    examples = read_examples(options, "auto", report)
    classes = _classes(examples)
    X, names = examples.known()
    y = pl.Series(names).replace_strict(classes, range(len(classes))).to_numpy()
    table, rows, asked = _to_predict(examples, options, report)
    if options.output:
        check_table_output(options.output, len(table))

    folds = _folds(y, options)
    held_out = np.zeros((len(y), len(classes)))
    for fold in range(count := folds.max() + 1):
        doing(f"Testing on part {fold + 1} of {count}")
        test = folds == fold
        model = _fit(options, X.filter(~test), y[~test])
        held_out[np.ix_(test, model.classes_)] = model.predict_proba(X.filter(test))
    examples.describe(report, f"by {_METHODS[options.method][1]}")
    report.data |= {"method": options.method, "folds": count, "classes": classes}
    _performance.describe(classes, y, held_out, count, options.balanced, report)
    if options.method == "scheme" or options.save or asked.any():
        doing("Learning from all rows")
        model = _fit(options, X, y)
    if options.method == "scheme":
        _show_rules(report, model, classes)

    scores = np.zeros((len(table), len(classes)))
    if table is examples.table:
        scores[~asked] = held_out
    if asked.any():
        doing("Predicting")
        scores[asked] = model.predict_proba(rows.filter(asked))
        _show_predictions(report, table, asked, classes, scores[asked])
    save_plot(options.plot, lambda _: _performance.draw(classes, report.data["confusion"]))
    if options.output:
        write_table(options.output, _tables.class_columns(classes, scores), table)
    if options.save:
        model.classes_ = np.array(classes)  # It has learned their codes.
        if options.method == "schemes":
            model.novelty = False  # The scores do not use it, and it would keep rows in the file.
        notes = _tables.notes_for_apply(examples.table, columns_of(examples.features), options)
        save_model(options.save, model, notes)


def _classes(examples: Examples) -> list[str]:
    table, target = examples.table, examples.target
    classes = target.drop_nulls().unique().sort().to_list()
    fields = {"column": target.name, "value": len(classes), "most": _MOST_CLASSES}
    if not examples.has_classes:
        problem = "column {column!r} holds {value:,} different numbers, and classify needs classes."
        remedy = "If they are codes, give --nominal for it; if not, try 'fuzzycore weigh'."
        raise FileError(table.source, "not_classes", problem, remedy, **fields)
    if len(classes) > _MOST_CLASSES:
        problem = "column {column!r} has {value:,} classes, and the limit is {most:,}."
        raise FileError(table.source, "too_large", problem, **fields)
    if len(classes) == target.count():
        problem = "no two rows have the same {column!r}, so none can test."
        raise FileError(table.source, "not_classes", problem, **fields)
    # 2 before 10.
    return sorted(classes, key=lambda name: (not name.isdecimal(), name.isdecimal() * len(name)))


def _to_predict(
    examples: Examples, options: Classify, report: Report
) -> tuple[Table, pl.DataFrame, Flags]:
    """The table to answer for, its features, and which of its rows have no known class."""
    if options.predict is None and options.predict_sheet is None:
        return examples.table, examples.features, examples.target.is_null().to_numpy()
    reading = replace(options, sheet=options.predict_sheet)
    table = _tables.read(options.predict or options.table, reading, report)
    rows = _tables.rows_like(table, columns_of(examples.features), report)
    return table, rows, np.ones(len(table), bool)


def _folds(y: Integers, options: Classify) -> Integers:
    """Each class dealt out in turn. Unlike scikit-learn's, it takes classes of very few rows."""
    shuffled = np.random.default_rng(options.seed).permutation(len(y))
    folds = np.empty(len(y), np.intp)
    folds[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % options.folds
    return folds


def _fit(options: Classify, X: pl.DataFrame, y: Integers) -> Any:
    model = getattr(fuzzycore, _METHODS[options.method][0])()
    if "random_state" in model.get_params():
        model.set_params(random_state=options.seed)
    return (model.set_params(class_weight="balanced") if options.balanced else model).fit(X, y)


def _show_rules(report: Report, model: Any, classes: list[str]) -> None:
    rules = [
        replace(rule, label=classes[rule.label]) for rule in model.rules(max_rules=sys.maxsize)
    ]
    more = f"and {len(rules) - MOST_ROWS:,} more; --json has all" * (len(rules) > MOST_ROWS)
    report.say(f"{counted(len(rules), 'rule')}, from all rows:", *map(str, rules[:MOST_ROWS]), more)
    report.data["rules"] = [
        {
            "if": rule.premise,
            "then": rule.label,
            "support": rule.support,
            "confidence": rule.confidence,
        }
        for rule in rules
    ]


def _show_predictions(
    report: Report, table: Table, asked: Flags, classes: list[str], scores: Doubles
) -> None:
    numbers, answers = table.rows.filter(asked).to_list(), [classes[x] for x in scores.argmax(1)]
    report.say(f"Predictions for {counted(len(answers), 'row')} of {table.source}:")
    rows = zip(numbers, answers, (f"{score:.2f}" for score in scores.max(axis=1)), strict=True)
    report.table(["row", "predicted", "score"], rows, len(answers), "><")
    report.data["predictions"] = {"rows": numbers, "classes": answers, "scores": scores}
