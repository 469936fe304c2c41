"""Triangles and trapezoids on a common axis."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from .._utils.messages import InputError
from .._utils.require import require, require_type
from ..decision import fuzzy_number
from ._canvas import one_axes
from ._labels import name_ticks, short, side_legend
from ._style import color, line_style, open_frame

_MOST_OVERLAID, _MOST_NUMBERS = 8, 200
_HEIGHTS = np.array([0, 1, 1, 0])


def fuzzy_numbers(
    mapping: Any,
    *,
    scale: Mapping[str, Any] | None = None,
    stacked: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The membership functions of fuzzy numbers: a scale's terms, ratings or weights.

    Parameters
    ----------
    mapping : dict or Series of name to fuzzy number
        Up to 200, each a number, a triangle, a trapezoid or a term, as in a cell of `topsis`.
    scale : dict of term to fuzzy number, default=Chen's ratings from 0 to 10
    stacked : bool, default=True for more than 8
        Give each a row of its own, in place of drawing them over one another.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = fuzzy_numbers({"warm": (15, 20, 24, 30)}, ax=Figure().subplots())
    >>> ax.lines[0].get_xydata().tolist()
    [[15.0, 0.0], [20.0, 1.0], [24.0, 1.0], [30.0, 0.0]]
    """
    require_type(hasattr(mapping, "items"), "mapping", "map names to fuzzy numbers", mapping)
    count, most = len(mapping), _MOST_NUMBERS
    require(0 < count <= most, "mapping", "hold 1 to {most} numbers", count, most=most)
    numbers = [(name, _corners(name, cell, scale)) for name, cell in mapping.items()]
    if len(numbers) > _MOST_OVERLAID if stacked is None else stacked:
        ax = one_axes(ax, (7, 1 + 0.33 * len(numbers)))
        for row, (_, corners) in enumerate(numbers):
            _outline(ax, corners, row + 0.4 - 0.8 * _HEIGHTS, color=color(0))
        name_ticks(ax.yaxis, [name for name, _ in numbers], len(numbers))
        ax.set_ylim(len(numbers) - 0.4, -0.6)
        ax.set_axisbelow(True)
        ax.grid(color="0.9")
    else:
        ax = one_axes(ax, (7.5, max(3.2, 0.8 + 0.2 * min(len(numbers), 20))))
        entries = [
            (_outline(ax, corners, _HEIGHTS, **line_style(at)), short(name))
            for at, (name, corners) in enumerate(numbers)
        ]
        ax.set(ylim=(-0.03, 1.05), ylabel="membership")
        side_legend(ax, entries)
    open_frame(ax)
    return ax


def _corners(name: object, cell: Any, scale: Mapping[str, Any] | None) -> list[float]:
    try:
        vertices = fuzzy_number(cell, scale)
    except InputError as error:
        if error.argument == "scale":
            raise
        raise error.within("{argument}[{row!r}]: ", argument="mapping", row=name) from None
    return [vertices[at] for at in (0, 1 % len(vertices), -2 % len(vertices), -1)]


def _outline(ax: Axes, corners: list[float], heights: Any, **style: Any) -> Artist:
    ax.fill(corners, heights, color=style["color"], alpha=0.12, linewidth=0)
    return ax.plot(corners, heights, **style)[0]
