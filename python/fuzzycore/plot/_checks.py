"""How much clusters overlap, and how stable they are."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import validity
from ..selection import Stability
from ._canvas import one_axes, require_result, show_degrees
from ._labels import name_ticks, side_legend, write_in_cell
from ._style import GREY, color, open_frame

_MOST_TICKS, _MOST_WRITTEN = 40, 20


def overlap(U: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """The matrix of `validity.overlap`. A dark cell marks two clusters that share many rows.

    The diagonal is left white, so that the other cells use the whole scale. Up to 20 clusters,
    cells of 1% or more show their percentage.

    Parameters
    ----------
    U : array of shape (n_samples, n_clusters)
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = overlap([[1, 0], [0.5, 0.5], [0.5, 0.5]], ax=Figure().subplots())
    >>> [text.get_text() for text in ax.texts]
    ['75', '50', '25', '50']
    """
    shared = 100 * validity.overlap(U)
    count = len(shared)
    side = 3 + 0.2 * min(count, _MOST_WRITTEN)
    ax = one_axes(ax, (side + 1.2, side))
    others = np.ma.array(shared, mask=np.eye(count, dtype=bool))
    # A scale that ended lower would make a trace of overlap look grave.
    top = max(others.filled(0).max(), 10)
    show_degrees(ax, others, "mean membership (%)", top)
    for axis in ax.xaxis, ax.yaxis:
        name_ticks(axis, range(count), _MOST_TICKS, 3 * _MOST_WRITTEN)
    ax.set(xlabel="members of cluster", ylabel="membership in cluster")
    if count <= _MOST_WRITTEN:
        for row, column in np.argwhere(shared >= 1).tolist():
            value = shared[row, column]
            write_in_cell(ax, row, column, f"{value:.0f}", value / top * (row != column))
    return ax


def stability(stability: Stability, *, ax: Axes | None = None) -> Axes:
    """Each cluster's Jaccard index in each resample, and its mean.

    Parameters
    ----------
    stability : Stability
        From `selection.stability`.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from fuzzycore import FuzzyCMeans, selection
    >>> result = selection.stability(FuzzyCMeans(2), [[at % 2 + at / 99] for at in range(30)])
    >>> stability(result, ax=Figure().subplots()).get_ylabel()
    'cluster (rows)'
    """
    require_result(stability, Stability, "stability", "selection.stability")
    resamples, count = stability.resamples.shape
    ax, places = one_axes(ax, (7, 1.5 + 0.28 * min(count, _MOST_TICKS))), np.arange(count)
    # Spread over their line, or equal values would hide each other.
    spread = places + np.linspace(-0.25, 0.25, resamples + 2)[1:-1, None]
    dots = ax.scatter(stability.resamples, spread, s=9, color=color(3), linewidths=0)
    [means] = ax.plot(stability.jaccard, places, "D", color=color(0), mec="white", markersize=8)
    stable = ax.axvline(stability.STABLE, color=GREY, linestyle="--", linewidth=1)
    dissolved = ax.axvspan(0, stability.DISSOLVED, color="0.92", zorder=0)
    names = [f"{at} ({size:,})" for at, size in enumerate(stability.sizes)]
    name_ticks(ax.yaxis, names, _MOST_TICKS)
    ax.set(xlim=(0, 1.03), ylim=(count - 0.4, -0.6), xlabel="Jaccard index")
    ax.set_ylabel("cluster (rows)")
    open_frame(ax)
    key = [(means, "mean"), (dots, "one resample"), (stable, "stable from here")]
    side_legend(ax, [*key, (dissolved, "dissolved")])
    return ax
