"""Plots of cluster validity."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._utils.checks import check_choice
from .._utils.require import require
from ..cluster import Selection
from ..validity import PartitionQuality, partition_quality
from ._canvas import Panels, one_axes, panels, require_result
from ._labels import short, side_legend
from ._style import GREY, color, line_style, open_frame

_USUAL_INDICES = (
    "auto",
    "polynomial",
    "silhouette",
    "calinski_harabasz",
    "xie_beni",
    "modified_partition_coefficient",
)
_MOST_POLYNOMIALS = 19


def index_curves(
    selection: Selection, *, indices: str | Sequence[str] | None = None, ax: Any = None
) -> Panels:
    """One panel per cluster validity index, against the number of clusters.

    A star marks the number that the index prefers, and a dashed line the one that was chosen.

    Parameters
    ----------
    selection : Selection
        From `select_n_clusters`.
    indices : names among `selection.scores.indices`, default=the one that chose, and five more
    ax : one Axes per index, or one subplot to divide, optional

    Returns
    -------
    array of Axes, of shape (n_indices,)

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sklearn.datasets import load_iris
    >>> from fuzzycore.cluster import select_n_clusters
    >>> selection = select_n_clusters(load_iris().data, range(2, 5), random_state=0)
    >>> index_curves(selection, ax=Figure().subplots()).shape
    (6,)
    """
    require_result(selection, Selection, "selection", "select_n_clusters")
    scores = selection.scores
    if indices is None:
        indices = list(dict.fromkeys([selection.index, *_USUAL_INDICES]))[: len(_USUAL_INDICES)]
    given = [indices] if isinstance(indices, str) else indices
    names = [check_choice(name, "Each of indices", scores.indices) for name in given]
    require(names, "indices", "not be empty", indices, kind="empty")
    columns = min(len(names), 3)
    size = 0.6 + 3 * columns, 0.4 + 2.3 * math.ceil(len(names) / columns)
    axes, counts = panels(ax, len(names), columns, size), scores["n_clusters"]
    for panel, name in zip(axes, names, strict=True):
        values = np.where(np.isfinite(scores[name]), scores[name], np.nan)
        panel.plot(counts, values, **line_style(0))
        best = counts == scores.best(name)
        panel.plot(counts[best], values[best], "*", color=color(1), markersize=15, mec="black")
        chosen = panel.axvline(selection.n_clusters, color=GREY, linestyle="--", zorder=1)
        direction = "higher" if scores.indices[name] else "lower"
        panel.set_title(name, fontsize="medium")
        panel.set(xlabel="clusters", ylabel=f"{direction} is better")
        panel.margins(0.07, 0.12)
        panel.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        open_frame(panel)
    verdict = "chosen" if selection.has_structure else "no clusters found;\nbest cut"
    axes[0].legend([chosen], [f"{verdict}: {selection.n_clusters}"], fontsize="small")
    return axes


def polynomials(
    quality_or_mapping: PartitionQuality | Mapping[Any, PartitionQuality], *, ax: Axes | None = None
) -> Axes:
    """Characteristic polynomials of partitions, beside that of a crisp one, x⁴ − 4x².

    The nearer a curve lies to the heavy one, the crisper its partition (after Castiblanco, 2020).
    The legend gives the distances.

    Parameters
    ----------
    quality_or_mapping : PartitionQuality, or a dict of up to 19 of them by name
        From `partition_quality`.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = polynomials(partition_quality([[1, 0], [0, 1]]), ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['crisp', 'partition (0.00)']
    """
    given = quality_or_mapping
    qualities = given if isinstance(given, Mapping) else {"partition": given}
    name, count, most = "quality_or_mapping", len(qualities), _MOST_POLYNOMIALS
    for quality in qualities.values():
        require_result(quality, PartitionQuality, name, "partition_quality(model.memberships_)")
    require(0 < count <= most, name, "hold 1 to {most} partitions", count, most=most)
    ax, x = one_axes(ax, (7.5, 4.4)), np.linspace(-2, 2, 201)
    crisp = np.polyval(partition_quality(np.eye(2)).polynomial, x)
    entries: list[tuple[Artist, str]] = [(ax.plot(x, crisp, color="0.7", linewidth=5)[0], "crisp")]
    for at, (title, quality) in enumerate(qualities.items()):
        # Staggered, so that the marks of near curves do not hide each other.
        marks = 7 * at % 25, 25
        (curve,) = ax.plot(x, np.polyval(quality.polynomial, x), markevery=marks, **line_style(at))
        entries.append((curve, f"{short(title)} ({quality.distance:.2f})"))
    ax.set(xlabel="x", ylabel="characteristic polynomial", xticks=range(-2, 3))
    open_frame(ax)
    side_legend(ax, entries, "distance from crisp")
    return ax
