"""The files that are written: the rows with their clusters, and the picture."""

from typing import Any

import numpy as np

from ...._data.scaling import Standardizer
from ...._utils.types import Floats
from ....cluster import FuzzyCMedoids
from ....selection import geometry_of
from ....validity import partition_quality
from ...commands.clustering import Cluster
from ...files.writer import write_table
from .._tables import by_row
from ._fit import Result
from ._input import Input


def write_rows(path: str, data: Input, result: Result) -> None:
    columns = {"cluster": result.labels, **_degrees(result)}
    if data.items:
        write_table(path, {"item": data.items, **columns})
    else:
        write_table(path, {k: by_row(v, data.placed) for k, v in columns.items()}, data.table)


def _degrees(result: Result) -> dict[str, Floats]:
    model = result.clusterer
    columns = {f"membership_{at}": own for at, own in enumerate(result.memberships.T)}
    if hasattr(model, "noise_membership_"):
        columns["membership_noise"] = model.noise_membership_
    elif result.method == "density":
        columns["membership_noise"] = np.maximum(1 - result.memberships.sum(axis=1), 0)
    if hasattr(model, "typicalities_"):
        typical = model.typicalities_.T[result.order]
        columns |= {f"typicality_{at}": own for at, own in enumerate(typical)}
    return columns


def draw(plot: Any, data: Input, result: Result, options: Cluster) -> None:
    kind = options.plot_kind or ("profiles" if options.scale == "rows" else "scatter")
    rows = {"U": result.memberships, "labels": result.labels}
    if kind == "scatter":
        plot.memberships(**rows, **_scatter(data, result, options))
    elif kind == "profiles":
        numbers = data.X.drop(data.categories) if data.categories else data.X
        names = [name for name in data.columns if name not in data.categories]
        plot.profiles(numbers, **rows, feature_names=names, scale=options.scale)
    elif kind == "indices":
        plot.index_curves(result.selection)
    elif kind == "overlap":
        plot.overlap(result.memberships)
    elif kind == "stability":
        plot.stability(result.stability)
    elif kind == "tree":
        plot.cluster_tree(result.clusterer)
    else:
        plot.polynomials(partition_quality(result.memberships[result.labels >= 0]))


def _scatter(data: Input, result: Result, options: Cluster) -> dict[str, Any]:
    if data.items or data.categories:
        model = result.clusterer
        if result.method == "density":  # It has no coordinates, and any fit of these gives them.
            metric, nominal = "precomputed" if data.items else "gower", data.categories or None
            model = FuzzyCMedoids(1, m=2, metric=metric, nominal=nominal, n_init=1).fit(data.X)
        return {"X": geometry_of(model, data.X).coordinates}
    if options.scale == "rows":
        return {"X": Standardizer.learn(data.X.T).apply(data.X.T).T, "feature_names": data.columns}
    centers = getattr(result.clusterer, "cluster_centers_", None)
    return {
        "X": data.X,
        "feature_names": data.columns,
        "centers": None if centers is None else centers[result.order],
        "standardize": options.scale == "columns",
    }
