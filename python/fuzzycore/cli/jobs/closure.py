"""`fuzzycore closure`."""

import math
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ..._data.relations import KINDS, as_dense
from ..._utils.checks import first_place, is_sparse, without_rounding
from ..._utils.messages import InputError
from ..._utils.types import Doubles, Integers
from ...relations import closure, from_edges
from .._progress import doing
from ..commands.ordering import Closure
from ..files.labelled import matrix
from ..files.paths import FileError
from ..files.table import Table
from ..files.writer import write_table
from ..report import Report, counted, listed
from . import _tables
from .outputs import save_plot

_MOST_SHOWN = 20


def run(options: Closure, report: Report) -> None:
    _check_cut(options)
    table = _tables.read(options.matrix, options, report)
    distances, edges = options.kind == "min-max", _edge_columns(table, options)
    labels, relation = _edge_list(table, edges, options) if edges else _relation(table, options)
    items = counted(len(labels), "item")
    report.data |= {"kind": options.kind, "labels": labels}
    if edges:
        ways = "one way" if options.directed else "both ways"
        report.say(f"{table.source}: {counted(len(table), 'edge')} among {items}, read {ways}.")

    # The classes of a long edge list need no matrix.
    if not edges or options.cut is None or options.plot:
        doing("Closing the relation")
        dense = as_dense(relation, "R", options.kind) if edges else relation
        closed = closure(dense, kind=options.kind)
        changed = int(np.count_nonzero(~np.isclose(closed, dense, rtol=1e-12, atol=0)))
        report.say(
            f"{table.source}: the {options.kind} closure of {items} changes "
            f"{changed:,} of {closed.size:,} entries."
        )
        report.data |= {"changed": changed, "closure": closed}
    if options.cut is None:
        _show_matrix(report, labels, closed)
        columns = {"": labels, **dict(zip(labels, closed.T, strict=True))}
    else:
        classes = _classes(relation, options.cut, distances)
        if not edges and not np.allclose(closed, closed.T, rtol=1e-12, atol=0):
            report.notes.append(
                "The relation is not symmetric, so a class needs chains both ways. "
                "With --symmetric one way is enough."
            )
        _show_classes(report, labels, classes, options.cut)
        columns = {"item": labels, "class": classes}

    if options.plot:
        _plot(closed, labels, options, report)
    if options.output:
        write_table(options.output, columns)


def _plot(closed: Doubles, labels: list[str], options: Closure, report: Report) -> None:
    degrees, level = closed, options.cut
    if options.kind == "min-max":
        farthest = closed.max(initial=level or 0, where=closed < math.inf) or 1
        degrees = np.maximum(1 - closed / farthest, 0)
        level = None if level is None else 1 - level / farthest
        report.notes.append(f"The plot shows likeness: 1 - distance / {farthest:g}.")
    save_plot(options.plot, lambda plot: plot.relation(degrees, labels=labels, level=level))


def _classes(relation: Any, level: float, distances: bool) -> Integers:
    """The sets in which each item reaches every other, numbered by their first items."""
    if level == 0 and not distances:
        return np.zeros(relation.shape[0], np.intp)
    joined = relation.copy()
    values = joined.data if is_sparse(joined) else joined
    values[...] = values <= level if distances else values >= level
    (graph := csr_array(joined)).eliminate_zeros()
    found = connected_components(graph, connection="strong")[1]
    return np.unique(found, return_index=True)[1].argsort().argsort()[found]


def _edge_columns(table: Table, options: Closure) -> list[str]:
    """Two columns of ids and then one of scores, if the table is an edge list."""
    if len(table.names) != 3:
        return []
    words = [name for name in table.names if table.kind(name) == "nominal"]
    numbers = {name: table.parse(name) for name in table.names if name not in words}
    # The scores are the last numbers, unless only others have fractions.
    scores = [name for name in numbers if (numbers[name] % 1 != 0).any()] or list(numbers)
    if not scores or (len(scores) > 1 and (numbers[scores[0]] % 1 != 0).any()):
        return []
    degrees = all((column <= 1).all() for column in list(numbers.values())[-2:])
    if len(table) in (2, 3) and len(words) < 2 and (degrees or options.kind == "min-max"):
        return []  # A small matrix.
    return sorted(table.names, key=scores[-1].__eq__)


def _edge_list(table: Table, columns: list[str], options: Closure) -> tuple[list[str], Any]:
    *ends, name = columns
    # pandas writes the id 7 as 7.0 if its column ever had a missing value.
    ids = {column: table.labels(column) for column in ends}
    ids = {
        column: x.str.strip_suffix(".0") if x.str.contains(r"^\d+\.0$").all() else x
        for column, x in ids.items()
    }
    for column, labels in ids.items():
        if (at := labels.index_of("")) is not None:
            raise table.error(column, at, "missing_value", "needs an id.")
    scores, invalid, rule = _checked(table.numbers(name).to_numpy(), options)
    if (invalid := invalid | np.isnan(scores)).any():
        raise table.error(name, int(invalid.argmax()), "out_of_range", "is not {rule}.", rule=rule)
    edges = pl.DataFrame({**ids, name: scores})
    found = from_edges(edges, directed=options.directed, distances=options.kind == "min-max")
    return found.nodes, found.matrix


def _checked(values: Doubles, options: Closure) -> tuple[Doubles, Any, str]:
    """The values without rounding, which of them are out of range, and what they should be."""
    top, rule = KINDS[options.kind], "a degree from 0 to 1. For distances, give --kind min-max"
    values = np.asarray(without_rounding(values, top), np.float64)
    return values, (values < 0) | (values > top), rule if top == 1 else "a distance"


def _check_cut(options: Closure) -> None:
    if (cut := options.cut) is None:
        return
    if options.kind not in ("max-min", "min-max"):
        problem = "The cuts of a {value} closure are no classes."
        raise InputError("conflict", problem, "Leave out --kind.", value=options.kind)
    if not (0 <= cut <= KINDS[options.kind] and cut < math.inf):
        rule = "from 0 to 1" if options.kind == "max-min" else "a distance, 0 or more"
        problem = "{argument} must be {rule}, got {value:g}."
        raise InputError("out_of_range", problem, argument="--cut", rule=rule, value=cut)


def _relation(table: Table, options: Closure) -> tuple[list[str], Doubles]:
    labels, values = matrix(table, math.nan if options.symmetric else None)
    distances = options.kind == "min-max"
    values, invalid, rule = _checked(values, options)
    if invalid.any():
        row, column = first_place(invalid)
        problem = "row {row}, column {column!r}: {value:g} is not {rule}."
        cell = {"row": table.rows[row], "column": labels[column], "value": values[row, column]}
        raise FileError(table.source, "out_of_range", problem, rule=rule, **cell)
    if options.symmetric:
        values = (np.fmin if distances else np.fmax)(values, values.T)
        np.fill_diagonal(values, np.nan_to_num(values.diagonal(), nan=0 if distances else 1))
        if (gaps := np.isnan(values)).any():
            one, other = (labels[at] for at in first_place(gaps))
            problem = "{row!r} and {column!r} have no number, either way."
            raise FileError(table.source, "missing_value", problem, row=one, column=other)
    return labels, values


def _show_matrix(report: Report, labels: list[str], closed: Doubles) -> None:
    if len(labels) > _MOST_SHOWN:
        report.say("It is too large to print. See --output, --cut and --plot.")
        return
    rows = ([label, *(f"{x:.6g}" for x in row)] for label, row in zip(labels, closed, strict=True))
    report.table(["", *labels], rows, len(labels))


def _show_classes(report: Report, labels: list[str], classes: Integers, level: float) -> None:
    members: list[list[str]] = [[] for _ in range(classes.max() + 1)]
    for label, number in zip(labels, classes, strict=True):
        members[number].append(label)
    report.say(f"At {level:g}: {counted(len(members), 'class', 'classes')}.")
    rows = ([number, len(names), listed(names)] for number, names in enumerate(members))
    report.table(["class", "size", "members"], rows, len(members), ">><")
    report.data |= {"cut": level, "classes": members}
