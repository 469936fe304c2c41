"""The clusters in words, tables and JSON."""

import numpy as np

from ....selection import crisp_share
from ....validity import partition_quality
from ...commands.clustering import Cluster
from ...report import Report, counted, listed
from .. import _fitting, _tables
from .._tables import by_row, name_rows
from ._fit import Result
from ._input import Input

_SCALED = {"columns": "Columns were standardised.", "rows": "Rows were standardised.", "none": ""}


def tell(data: Input, result: Result, options: Cluster, report: Report) -> None:
    found, count = result.description, len(result.order)
    noise = data.row_names.filter(result.labels < 0).to_list()
    finds_noise = options.noise or result.method == "density"
    fit = _fitting.describe_fit(result.method, result.clusterer, count, report)
    rows = counted(len(data.X), "row")
    report.say(
        f"{data.table.source}: {rows} in {counted(count, 'cluster')}, {fit}. "
        + ("It was read as a matrix of distances." if data.items else _SCALED[options.scale]),
        *([] if data.items else _tables.describe_columns(data.columns, data.left_out)),
        f"Set apart as {'noise' if finds_noise else 'outliers'}: {name_rows(noise)}."
        if noise or finds_noise
        else "",
    )
    if options.scale == "rows":
        report.say("The means are profiles, in standard deviations from a row's own mean.")
    report.show(*found.tables())
    report.say(*found.remarks(), "To leave it out, give --ignore." * (found.driver is not None))
    if data.items:
        _show_members(data.items, result, report)
    _judge(result, options, report)
    if result.stability:
        report.show(repr(result.stability))
        report.data["stability"] = result.stability.jaccard

    centers = None if data.categories else getattr(result.clusterer, "cluster_centers_", None)
    report.data |= {
        "input": "distances" if data.items else "table",
        "rows": len(data.table),
        "columns": data.columns,
        "categories": data.categories,
        "left_out": data.left_out,
        "scale": None if data.items else options.scale,
        "sizes": found.sizes,
        "centers": found.means.T if centers is None else centers[result.order],
        "noise_rows": found.n_noise,
        "outlier_rows": noise,
        "unclustered_rows": [] if data.items else data.table.rows.filter(~data.placed).to_list(),
    }
    if options.json:
        report.data["description"] = found.to_dict()
        report.data["labels"] = by_row(result.labels, data.placed).to_list()
        report.data |= {"items": data.items} if data.items else {}


def _show_members(items: list[str], result: Result, report: Report) -> None:
    count = len(result.order)
    members = ([items[row] for row in np.flatnonzero(result.labels == at)] for at in range(count))
    report.say(*(f"Cluster {at}: {listed(names)}." for at, names in enumerate(members)))


def _judge(result: Result, options: Cluster, report: Report) -> None:
    clustered = result.memberships[result.labels >= 0]
    share = crisp_share(clustered)
    if result.selection is not None:
        _fitting.judge(options, result.selection, partition_quality(clustered), share, report)
        return
    peaks = 1 + int(np.count_nonzero(result.clusterer.saddles_[:, 3] > 1))
    report.say(
        f"Verdict: The data have {peaks} clusters, with valleys deeper than chance between them."
        if peaks > 1
        else "Verdict: The data show no clusters: no valley of the density is deeper than chance.",
        f"You asked for {options.clusters}." * (options.clusters not in (None, peaks)),
    )
    report.data |= _fitting.verdict_data(peaks > 1, share, None, None)
