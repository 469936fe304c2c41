"""`fuzzycore rank`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ... import decision
from ..._utils.messages import InputError
from .._progress import doing
from ..commands.ordering import Rank
from ..files.paths import FileError, extension
from ..files.ratings import Sheet, comparisons, is_pairwise, ratings
from ..files.reader import read_sheets
from ..files.table import Table, find_name, loose, unique_names
from ..files.writer import check_table_output, write_table, write_workbook
from ..report import Report, listed
from . import _lists, _tables
from ._study import Study
from .outputs import save_plot

# Each method's own options.
_OPTIONS = {
    "topsis": ("preset", "ideal", "normalization", "distance", "bounds"),
    "vikor": ("v",),
    "waspas": ("lambda_",),
    "promethee": ("preference", "q", "p", "s"),
}


def run(options: Rank, report: Report) -> None:
    if options.output:
        check_table_output(options.output)
    tables, judged = _read_tables(options)
    scale = _lists.named(options.scale, "--scale")
    scales: Any = {
        "scale": scale,
        "weight_scale": _lists.named(options.weight_scale, "--weight-scale"),
    }
    sheets = _read_ratings(tables, options, scale)
    report.notes += [note for table in (*tables, *judged) for note in table.notes]
    spellings = next(iter(sheets.values())).names()
    matrix, row_weights = decision.aggregate(
        {source: sheet.frame(spellings) for source, sheet in sheets.items()},
        method=options.aggregate,
        expert_weights=_lists.numbers(options.expert_weights, "--expert-weights"),
        missing="skip" if options.skip_blanks else "error",
        **scales,
    )
    criteria, source = matrix.columns[1:], tables[0].source
    costs = [
        _find_cost(name, tables[0], criteria)
        for name in _tables.split_names(options.cost, criteria)
    ]
    benefit = dict.fromkeys(costs, False)
    weights = _weights(options, judged, matrix, benefit, source)
    if row_weights and weights is not None:
        report.notes.append("The row of weights is not used, as the weights were given otherwise.")
    elif (
        0 < len(others := [name for name in sheets if not sheets[name].has_weights()]) < len(sheets)
    ):
        report.notes.append(f"No weight row in {listed(others)}, so the others' weights hold.")

    doing("Ranking")
    problem = {"matrix": matrix, "weights": row_weights if weights is None else weights}
    problem |= {"benefit": benefit, **scales}
    methods = _methods(options, source, criteria)
    compare = partial(decision.compare, **problem, methods=methods)
    draws: Any = {"spread": options.spread, "n_draws": options.draws, "random_state": options.seed}
    vary = partial(decision.weight_sensitivity, **problem, method=methods[options.method], **draws)
    ranking = methods[options.method](**problem)
    has_directions = len(matrix) > len(ranking.labels)
    study = Study(
        list(sheets),
        ranking,
        [] if has_directions else [name for name in criteria if name not in benefit],
        weights if isinstance(weights, decision.Weights) else None,
        compare() if options.compare else None,
        vary() if options.sensitivity else None,
    )
    study.describe(report)
    save_plot(options.plot, study.draw)
    if options.output:
        if extension(options.output) == ".xlsx":
            whole = study.sheets(study.comparison or compare(), study.sensitivity or vary())
            write_workbook(options.output, whole)
        else:
            write_table(options.output, study.columns())


def _read_tables(options: Rank) -> tuple[list[Table], list[Table]]:
    """The tables of ratings, and those of pairwise comparisons."""

    def read(paths: Sequence[str], **changes: Any) -> list[Table]:
        return [table for path in paths for table in read_sheets(path, replace(options, **changes))]

    found = read(options.tables)
    judged = [table for table in found if is_pairwise(table)]
    if len(judged) == len(found):
        remedy = "Give a table of ratings too."
        raise FileError(found[0].source, "no_ratings", "it holds pairwise comparisons.", remedy)
    given = read(options.pairwise, sheet=None, header_row=None) if options.pairwise else []
    # A workbook of comparisons may hold other tables too.
    if any(map(is_pairwise, given)):
        given = [table for table in given if is_pairwise(table) or not table.stored]
    return [table for table in found if table not in judged], given or judged


def _read_ratings(tables: list[Table], options: Rank, scale: Any) -> dict[str, Sheet]:
    ignore = _tables.split_names(options.ignore, [name for one in tables for name in one.names])
    # A column to ignore may be in one expert's table alone.
    owned = [set(map(loose, table.names)) for table in tables]
    unknown = [name for name in ignore if not any(loose(name) in names for names in owned)]
    sheets = [
        ratings(table, [name for name in ignore if loose(name) in names] + unknown, scale)
        for table, names in zip(tables, owned, strict=True)
    ]
    return dict(zip(unique_names(table.source for table in tables), sheets, strict=True))


def _find_cost(typed: str, table: Table, criteria: list[str]) -> str:
    """A number counts the file's columns, as it does for --ignore."""
    if typed.isdecimal() and typed not in criteria:
        column = table.find(typed)
        # Of a triangle in three columns, any one stands for its criterion.
        stems = [name for name in criteria if column not in criteria and column.startswith(name)]
        typed = max(stems, key=len, default=column)
    return find_name(table.source, typed, criteria, "criterion", by_number=False)


def _weights(options: Rank, judged: list[Table], matrix: Any, benefit: Any, source: str) -> Any:
    """From the one source that the options give, if any."""
    criteria = matrix.columns[1:]
    vectors = {
        "--best-to-others": options.best_to_others,
        "--others-to-worst": options.others_to_worst,
    }
    given = [options.weights, options.pairwise, any(vectors.values()) or None]
    if len(given) - given.count(None) > 1:
        raise InputError("conflict", "Give only one of --weights, --pairwise and --best-to-others.")
    if any(vectors.values()):
        if not all(vectors.values()):
            raise InputError("conflict", "Give both --best-to-others and --others-to-worst.")
        lists = (
            _by_criterion(typed or "", name, source, criteria) for name, typed in vectors.items()
        )
        return decision.bwm(*lists)
    if options.weights is not None:
        if options.weights.lower() == "entropy":
            return decision.entropy_weights(matrix)
        if options.weights.lower() == "critic":
            return decision.critic_weights(matrix, benefit=benefit)
        return _lists.by_criterion(options.weights, "--weights", source, criteria)
    if not judged:
        return None
    names = unique_names(table.source for table in judged)
    return decision.ahp(
        {
            name: comparisons(table).frame(criteria)
            for name, table in zip(names, judged, strict=True)
        },
        expert_weights=_lists.numbers(options.pairwise_weights, "--pairwise-weights"),
        scale=_lists.named(options.pairwise_scale, "--pairwise-scale"),
    )


def _methods(options: Rank, source: str, criteria: list[str]) -> dict[str, Any]:
    """Every method, with the options that were given for it."""
    compared = options.compare or extension(options.output or "") == ".xlsx"
    methods = {}
    for method, function in decision.METHODS.items():
        own = {name: getattr(options, name) for name in _OPTIONS.get(method, ())}
        own = {name: value for name, value in own.items() if value is not None}
        for name, typed in own.items():
            option = "--" + name.rstrip("_")
            if method != options.method and not compared:
                problem = "{argument} is an option of --method {value}."
                raise InputError("conflict", problem, argument=option, value=method)
            if name == "bounds":
                own[name] = _bounds(typed, source, criteria)
            elif name == "preference":
                own[name] = _lists.by_criterion(typed, option, source, criteria, partial=True)
            elif method == "promethee":
                own[name] = _by_criterion(typed, option, source, criteria, partial=True)
            elif name == "lambda_" and typed != "auto":
                own[name] = _lists.number(typed, option)
        methods[method] = partial(function, **own)
    return methods


def _by_criterion(
    typed: str, option: str, source: str, criteria: list[str], partial: bool = False
) -> dict[str, float]:
    values = _lists.by_criterion(typed, option, source, criteria, partial)
    return {name: _lists.number(value, option) for name, value in values.items()}


def _bounds(typed: str, source: str, criteria: list[str]) -> Any:
    if "=" not in typed and len(re.findall(r"[(\[]", typed)) < 2:
        return _lists.numbers(typed.strip("()[] "), "--bounds")
    pairs = _lists.by_criterion(typed, "--bounds", source, criteria)
    return {name: _lists.numbers(pair.strip("()[] "), "--bounds") for name, pair in pairs.items()}
