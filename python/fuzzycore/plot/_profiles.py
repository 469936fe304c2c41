"""Each cluster's rows as lines across the columns."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from .._data.sampling import some_of
from .._data.scaling import Standardizer
from .._utils.checks import (
    as_floats,
    check_choice,
    check_degree,
    check_integer,
)
from .._utils.require import require
from .._utils.types import Floats
from ._canvas import Panels, panels
from ._clustered import Clustered, column_means, not_noise
from ._labels import name_ticks
from ._style import DEGREES, open_frame

_MOST_PANELS = 48
_SCALES = {"none": "value", "rows": "z-score in its row", "columns": "z-score in its column"}


def profiles(
    X: Any,
    U: ArrayLike,
    *,
    feature_names: Any = None,
    times: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    scale: str = "none",
    min_membership: float = 0,
    clusters: Any = None,
    max_lines: int = 300,
    ax: Any = None,
) -> Panels:
    """One panel per cluster, with one line per row. A darker line has a higher membership.

    The heavy line is the mean of all the cluster's rows, weighted by their memberships.

    Parameters
    ----------
    X : array or data frame of shape (n_samples, n_features)
        NaN is a gap in a line.
    U : array of shape (n_samples, n_clusters)
    feature_names : sequence, optional
        A frame names its own.
    times : array of shape (n_features,), optional
        Each column's place along the axis, ascending: hours, doses or wavelengths. By default the
        names, if they are ascending numbers, and otherwise equal steps.
    labels : array of shape (n_samples,), default=each row's greatest membership
        Rows of −1, which is noise, are left out.
    scale : {"none", "rows", "columns"}, default="none"
        Standardise each row, as for expression profiles, or each column, as for mixed units.
    min_membership : float, default=0
        Leave out the rows with a lower membership, to see the clusters' cores.
    clusters : sequence of int, default=all, or the 48 largest
    max_lines : int, default=300
        A panel with more rows shows a random sample of this size.
    ax : one Axes per cluster, or one subplot to divide, optional

    Returns
    -------
    array of Axes, of shape (n_panels,)

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> X, U = [[1, 2, 3], [1, 3, 4], [3, 2, 0]], [[1, 0], [0.8, 0.2], [0, 1]]
    >>> [ax.get_title() for ax in profiles(X, U, ax=Figure().subplots())]
    ['cluster 0 (2)', 'cluster 1 (1)']
    """
    data = Clustered.of(X, U, labels, None, feature_names)
    most = check_integer(max_lines, "max_lines", 1)
    least = check_degree(min_membership, "min_membership")
    values = _scaled(data, check_choice(scale, "scale", _SCALES))
    names = data.feature_names or range(values.shape[1])
    places = _places(times, names)
    members, count = data.members(), data.memberships.shape[1]
    chosen = _chosen(clusters, [len(members[at]) for at in range(count)])

    columns = len(chosen) if len(chosen) < 4 else math.ceil(math.sqrt(len(chosen)))
    width, height = (3.0, 2.2) if columns < 5 else (2.1, 1.5)
    size = 1.5 + width * columns, 1.3 + height * math.ceil(len(chosen) / columns)
    axes = panels(ax, len(chosen), columns, size)
    for panel, cluster in zip(axes, chosen, strict=True):
        rows = members[cluster]
        rows = rows[data.memberships[rows, cluster] >= least]
        drawn = some_of(rows, most)
        lines = _draw_rows(panel, _paths(places, values[drawn]), data.memberships[drawn, cluster])
        mean = column_means(values[rows], data.memberships[rows, cluster])
        casing = withStroke(linewidth=4.5, foreground="white")
        x, y = _paths(places, mean[None])[0].T
        panel.plot(x, y, color="black", linewidth=2, path_effects=[casing])
        sample = f"{len(drawn):,} of " * (len(drawn) < len(members[cluster]))
        title = f"cluster {cluster} ({sample}{len(members[cluster]):,})"
        panel.set_title(title, fontsize="medium" if columns < 5 else "small")
    unnamed = data.feature_names is None and times is not None
    _frame(axes, places, [f"{x:g}" for x in places] if unnamed else names, _SCALES[scale], width)
    omitted = clusters is None and len(chosen) < count
    remark = f" (the {len(chosen)} largest of {count:,} clusters)" * omitted
    axes[0].figure.colorbar(lines, ax=axes.tolist(), label=f"membership{remark}", aspect=30)
    return axes


def _scaled(data: Clustered, scale: str) -> Floats:
    if scale == "none":
        return data.values
    if scale == "rows":
        return Standardizer.learn(data.values.T).apply(data.values.T).T
    return Standardizer.learn(data.values[not_noise(data.labels)]).apply(data.values)


def _chosen(clusters: Any, sizes: list[int]) -> list[int]:
    if clusters is None:
        return sorted(sorted(range(len(sizes)), key=lambda at: -sizes[at])[:_MOST_PANELS])
    given, most = np.ravel(clusters).tolist(), _MOST_PANELS
    require(0 < len(given) <= most, "clusters", "list 1 to {most} clusters", len(given), most=most)
    return [check_integer(at, "Each of clusters", 0, len(sizes) - 1) for at in given]


def _places(times: Any, names: Any) -> Floats:
    if times is None:
        with suppress(TypeError, ValueError):
            return _places([float(name) for name in names], names)
        return np.arange(len(names), dtype=np.float64)
    places = as_floats(times, "times")
    rise = places.shape == (len(names),) and np.isfinite(places).all() and all(np.diff(places) > 0)
    require(
        rise, "times", "be {count:,} ascending numbers, one per column", times, count=len(names)
    )
    return places


def _paths(places: Floats, values: Floats) -> Floats:
    """Each row's vertices. A single column becomes a dash."""
    places = places if len(places) > 1 else places + np.array([-0.5, 0.5])
    return np.stack(np.broadcast_arrays(places, values), axis=-1)


def _draw_rows(ax: Axes, paths: Floats, degrees: Floats) -> LineCollection:
    order = degrees.argsort()
    lines = LineCollection(
        list(paths[order]),
        array=degrees[order],
        cmap=DEGREES,
        norm=Normalize(0, 1),
        linewidths=0.7,
    )
    ax.add_collection(lines)
    return lines


def _frame(axes: Panels, places: Floats, names: Any, unit: str, inches: float) -> None:
    """Give all panels the same limits, and label only the outer ones."""
    # By hand, as the cost of shared axes grows with the square of their number.
    ends = np.array([ax.dataLim.intervaly for ax in axes])
    ends = ends[np.isfinite(ends)]
    low, high = (ends.min(), ends.max()) if ends.size else (0, 0)
    margin = 0.04 * (high - low) or abs(high) / 2 or 1
    side = 0.05 * np.ptp(places) or 1
    boxes = [ax.get_position() for ax in axes]
    for ax, box in zip(axes, boxes, strict=True):
        ax.set_ylim(low - margin, high + margin)
        ax.set_xlim(places[0] - side, places[-1] + side)
        ax.tick_params(labelsize="small")
        open_frame(ax)
        name_ticks(ax.xaxis, names, round(6.5 * inches), round(14 * inches), places)
        if any(other.y0 < box.y0 for other in boxes):
            ax.tick_params(labelbottom=False)
        if any(other.y0 == box.y0 and other.x0 < box.x0 for other in boxes):
            ax.tick_params(labelleft=False)
        else:
            ax.set_ylabel(unit, fontsize="small")
