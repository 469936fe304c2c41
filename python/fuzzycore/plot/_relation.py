"""A relation as a shaded matrix under its dendrogram."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke
from scipy.cluster.hierarchy import leaves_list

from .._data.relations import as_square, check_square, first_pair, rounding
from .._utils.checks import is_sparse, within_range
from .._utils.require import require_at_most
from .._utils.types import Doubles, Floats, Indices, Integers
from ..relations import closure, similarity_tree
from ._canvas import Panels, panels, show_degrees
from ._labels import as_names, frame_columns, name_ticks, write_in_cell
from ._style import color

_MOST_NODES = 10_000
_MOST_CELLS_PER_SIDE = 400
_MOST_NAMED, _MOST_WRITTEN = 40, 12


def relation(
    matrix: Any, *, labels: Any = None, level: float | None = None, ax: Any = None
) -> Panels:
    """A relation's degrees, in the order of the dendrogram of its max-min closure.

    Two nodes join at the greatest level at which each reaches the other. So the relation need
    not be symmetric: a row is where an arc starts, and a column where it ends.

    Parameters
    ----------
    matrix : array, data frame or sparse matrix of shape (n, n)
        Degrees in [0, 1], of up to 10,000 nodes. Beyond 400, a cell is the greatest of a block.
    labels : sequence, default=a frame's columns, or numbers
    level : float, optional
        Cut the dendrogram here, and box the classes.
    ax : two Axes, or one subplot to divide, optional

    Returns
    -------
    array of two Axes
        The dendrogram and the matrix.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> R = [[1, 0.1, 0.8], [0.1, 1, 0.5], [0.8, 0.5, 1]]
    >>> _, cells = relation(R, labels=["ash", "fir", "elm"], ax=Figure().subplots())
    >>> sorted(text.get_text() for text in cells.get_yticklabels())
    ['ash', 'elm', 'fir']
    """
    if is_sparse(matrix):
        require_at_most(check_square(matrix.shape, "matrix"), _MOST_NODES, "matrix", "nodes")
        matrix = matrix.toarray()
    degrees, _ = as_square(matrix, "matrix")
    require_at_most(count := len(degrees), _MOST_NODES, "matrix", "nodes")
    degrees = within_range(degrees, "matrix")
    names = frame_columns(matrix) or range(count)
    if labels is not None:
        names = as_names(labels, count, "labels", "nodes")
    closed = closure(degrees)
    tree = similarity_tree(np.minimum(closed, closed.T))
    classes, linkage = None if level is None else tree.cut(level), tree.linkage()
    order = leaves_list(linkage) if count > 1 else np.zeros(1, np.intp)

    axes = panels(ax, 2, 1, (7, 7) if count <= 25 else (8.5, 9), heights=[1, 3.5])
    branches, cells = axes
    _draw_cells(cells, degrees, order)
    branches.sharex(cells)
    _draw_branches(branches, linkage, order)
    for axis in (cells.xaxis, cells.yaxis):
        name_ticks(axis, [names[node] for node in order], _MOST_NAMED, room=55)
    cells.tick_params(length=0, labelsize="medium" if count <= 25 else "small")
    if first_pair(degrees, lambda arcs, mirror: abs(arcs - mirror) > rounding(arcs.dtype)):
        cells.set(ylabel="from", xlabel="to")
        branches.set_ylabel("mutual strength")
    if classes is not None:
        branches.axhline(level, color=color(2), linestyle="--")
        _box_classes(cells, classes[order])
    return axes


def _draw_cells(ax: Axes, degrees: Floats, order: Indices) -> None:
    count = len(order)
    step = math.ceil(count / _MOST_CELLS_PER_SIDE)
    starts = np.arange(0, count, step)
    # The greatest, so that a lone arc is not lost between pixels.
    bands = np.array([degrees[order[start : start + step]].max(axis=0) for start in starts])
    cells, end = np.maximum.reduceat(bands[:, order], starts, axis=1), len(starts) * step - 0.5
    show_degrees(ax, cells, "degree", aspect="auto", extent=(-0.5, end, end, -0.5))
    ax.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5))
    if count <= _MOST_WRITTEN:
        for (row, column), degree in np.ndenumerate(cells):
            write_in_cell(ax, row, column, f"{round(float(degree), 2):g}", degree)


def _draw_branches(ax: Axes, linkage: Doubles, order: Indices) -> None:
    # scipy's dendrogram recurses, and overflows on the long chains of single linkage.
    tips = [(float(place), 1.0) for place in order.argsort()]
    forks = []
    for one, other, distance, _ in linkage.tolist():
        left, right, strength = tips[int(one)], tips[int(other)], 1 - distance
        forks.append([left, (left[0], strength), (right[0], strength), right])
        tips.append(((left[0] + right[0]) / 2, strength))
    width = 1.3 if len(order) <= 100 else 0.5
    ax.add_collection(LineCollection(forks, colors=color(0), linewidths=width), autolim=False)
    ax.update_datalim([tips[0], tips[-1]])
    ax.margins(y=0.06)
    ax.invert_yaxis()
    ax.autoscale(axis="y")
    ax.set_ylabel("strength")
    ax.tick_params(bottom=False, labelbottom=False)
    ax.spines[["top", "right", "bottom"]].set_visible(False)


def _box_classes(ax: Axes, classes: Integers) -> None:
    edges = np.flatnonzero(np.diff(classes, prepend=-1, append=-1))
    casing = withStroke(linewidth=3.5, foreground="white")
    for start, size in zip(edges[:-1] - 0.5, np.diff(edges), strict=True):
        # Smaller boxes would only hide the diagonal.
        if size * 100 >= len(classes):
            box = Rectangle((start, start), size, size, fill=False, color="black", linewidth=1.5)
            ax.add_patch(box).set_path_effects([casing])
