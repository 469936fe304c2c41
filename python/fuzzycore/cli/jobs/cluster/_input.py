"""What is clustered: the usable rows and columns of a table, or a matrix of distances."""

import re
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ...._utils.types import Flags
from ....exceptions import InputError
from ...commands.clustering import Cluster
from ...files.features import features
from ...files.paths import FileError
from ...files.table import Table, loose
from ...report import Report, counted
from .. import _tables
from ._distances import is_matrix, read_distances

NEED_WHOLE_ROWS = "gk", "gg", "fcv"
# These take categories and distances too.
_GENERAL = "fcm", "relational", "medoids", "density"
_LABEL = re.compile(r"(label|class|cluster|group|category|species|target)s?( \(\d+\))?")
_RESULT = re.compile(r"(membership|typicality) (\d+|noise)( \(\d+\))?")
# With fewer rows, categories may well be rare.
_ENOUGH_TO_REPEAT = 20


class Input(NamedTuple):
    table: Table
    # The rows that are `placed`: a frame if there are categories, else an array.
    X: Any
    placed: Flags
    columns: list[str]
    categories: list[str]
    left_out: dict[str, str]
    has_gaps: bool = False
    # The names of a matrix's rows. None for a table.
    items: list[str] | None = None

    @property
    def row_names(self) -> pl.Series:
        """For the rows of X: a matrix's items, or else their numbers in the file."""
        return pl.Series(self.items) if self.items else self.table.rows.filter(self.placed)

    def too_far(self, column: int) -> FileError:
        """The refusal of a column's farthest value, by its place in the file."""
        farthest = np.nanargmax(np.abs(np.asarray(self.X[:, column], np.float64)))
        return self.table.error(
            self.columns[column],
            int(np.flatnonzero(self.placed)[farthest]),
            "too_far",
            "is too far from the other rows.",
            "If it stands for no data, empty the cell.",
        )


def read_input(table: Table, options: Cluster, report: Report) -> Input:
    known = len(report.notes)
    if options.input == "distances" or (options.input == "auto" and is_matrix(table)):
        items, distances = read_distances(table)
        data = Input(table, distances, np.ones(len(items), bool), [], [], {}, items=items)
    else:
        frame, left_out = _columns(table, options)
        categories = [column.name for column in frame if column.dtype == pl.String]
        has_gaps = any(frame.null_count().row(0))
        placed = _placeable(table, frame, options, report)
        frame = frame if placed.all() else frame.filter(placed)
        X = frame if categories else frame.to_numpy()
        data = Input(table, X, placed, frame.columns, categories, left_out, has_gaps)
    if (count := len(data.X)) < (least := max(3, options.clusters or 0)):
        problem = "{value} can be clustered, and it takes {least} at least."
        why = " ".join(report.notes[known:])
        fields = {"value": counted(count, "row"), "least": least, "why": why}
        raise FileError(table.source, "too_few", problem, "{why}", **fields)
    return data


def check_options(data: Input, options: Cluster) -> None:
    """Refuse the options that do not suit this input."""
    kind, is_density = options.plot_kind, options.method == "density"
    if data.items:
        unsuited = {
            f"--method {options.method}": options.method not in _GENERAL,
            "--scale rows": options.scale == "rows",
            "--ignore, --use or --nominal": bool(options.ignore or options.use or options.nominal),
            "--plot-kind profiles": kind == "profiles",
        }
        for option in filter(unsuited.get, unsuited):
            problem = "it is a matrix of distances, which cannot take {value}."
            remedy = "If it is not, give --input table."
            raise FileError(data.table.source, "conflict", problem, remedy, value=option)
    if kind == "profiles" and data.columns == data.categories:
        raise InputError("conflict", "--plot-kind profiles needs a column of numbers.")
    if kind == "tree" and not is_density:
        raise InputError("conflict", "--plot-kind tree needs --method density.")
    if is_density and (kind in ("indices", "polynomial") or options.max_clusters):
        option = "--max-clusters" if options.max_clusters else f"--plot-kind {kind}"
        raise InputError("conflict", "--method density cannot take {value}.", value=option)


def _columns(table: Table, options: Cluster) -> tuple[pl.DataFrame, dict[str, str]]:
    """The columns to cluster on, and why the others are left out."""
    ignore, use, nominal = _tables.find_all(table, options.ignore, options.use, options.nominal)
    limit = _numbers_only(options)
    if limit and nominal:
        raise InputError(
            "conflict", "{value} takes only numbers.", "Leave out --nominal.", value=limit
        )
    frame, why = features(table, ignore=ignore, use=use, nominal=nominal, numbers_only=bool(limit))
    left_out = {
        name: f"{limit} takes only numbers" if reason == "not numbers" else reason
        for name, reason in why.items()
    }
    for column in frame:
        if column.name not in use | nominal and (reason := _why_unused(column, options)):
            left_out[column.name] = reason
    frame = pl.DataFrame([column for column in frame if column.name not in left_out])
    if frame.width < (least := 2 if options.scale == "rows" else 1):
        need = "--scale rows needs two columns" if least > 1 else "there is no column to cluster on"
        reasons = " ".join(_tables.describe_left_out(left_out))
        remedy = "{why} See --use." * bool(reasons)
        raise FileError(table.source, "no_columns", need + ".", remedy, why=reasons)
    return frame, left_out


def _numbers_only(options: Cluster) -> str | None:
    """The option that rules out categories, if one does."""
    if options.method not in _GENERAL:
        return f"--method {options.method}"
    return None if options.scale == "columns" else f"--scale {options.scale}"


def _why_unused(column: pl.Series, options: Cluster) -> str | None:
    name, is_text, values = loose(column.name), column.dtype == pl.String, column.drop_nulls()
    if _RESULT.fullmatch(name):
        return "an earlier result"
    if _LABEL.fullmatch(name) and (is_text or (values % 1 == 0).all()) and values.n_unique() <= 100:
        return "names of classes" if is_text else "codes of classes"
    if options.scale != "rows" and values.min() == values.max():
        return "the same in every row"
    if is_text and _ENOUGH_TO_REPEAT <= len(values) < 2 * values.n_unique():
        return "different in most rows"
    return None


def _placeable(table: Table, frame: pl.DataFrame, options: Cluster, report: Report) -> Flags:
    """Which rows can be clustered. Notes say what became of the others."""
    rule = None
    if options.method in NEED_WHOLE_ROWS:
        rule = f"as --method {options.method} cannot take empty cells"
    elif options.method in _GENERAL[1:] and options.scale != "columns":
        rule = f"as --method {options.method} takes empty cells only with --scale columns"
    placed, notes = _tables.placeable(table, frame, rule, options.scale == "rows", "clustered")
    report.notes += notes
    has_gaps = frame.select(pl.any_horizontal(pl.all().is_null())).to_series()
    if partial := has_gaps.filter(placed).sum():
        were = "were" if partial > 1 else "was"
        report.notes.append(
            f"{counted(int(partial), 'row')} had missing values and {were} clustered on the other "
            "columns."
        )
    return placed
