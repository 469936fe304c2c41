"""The axes to draw on."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .._utils.require import require, require_type
from ._style import DEGREES

Panels = NDArray[np.object_]
Inches = tuple[float, float]


def one_axes(ax: Axes | None, size: Inches) -> Axes:
    if ax is None:
        return _new_figure(size).add_subplot()
    require_type(isinstance(ax, Axes), "ax", "be one matplotlib Axes", ax)
    return ax


def require_result(value: Any, kind: Any, argument: str, maker: str) -> None:
    require_type(isinstance(value, kind), argument, "come from " + maker, value)


def beside(ax: Axes) -> Axes:
    """New axes in the right third of the place of `ax`, which keeps the rest."""
    if (place := ax.get_subplotspec()) is not None:
        grid = place.subgridspec(
            1, 2, width_ratios=[2, 1], wspace=0.05 if ax.figure.get_layout_engine() else 0.4
        )
        ax.set_subplotspec(grid[0])
        return ax.figure.add_subplot(grid[1])
    left, _, right = ax.get_position().splitx(0.55, 0.7)
    ax.set_position(left)
    return ax.figure.add_axes(right.bounds)


def color_bar(ax: Axes, image: Any, label: str, **options: Any) -> None:
    """A scale of colours to the right of `ax`, and as tall."""
    ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.04, 1)), label=label, **options)


def show_degrees(ax: Axes, cells: Any, label: str, top: float = 1, **view: Any) -> None:
    """A matrix or picture in shades from 0 to `top`, with their scale."""
    view |= {"origin": "upper", "interpolation": "nearest"}
    color_bar(ax, ax.imshow(cells, cmap=DEGREES, vmin=0, vmax=top, **view), label)


def panels(
    ax: Any, count: int, columns: int, size: Inches, heights: list[float] | None = None
) -> Panels:
    """`count` axes in a flat array: those given, or a grid in place of the one given."""
    given = [] if ax is None else np.ravel(ax).tolist()
    are_axes = all(isinstance(each, Axes) for each in given)
    require_type(are_axes, "ax", "be matplotlib Axes, or an array of them", ax)
    if len(given) == count:
        return np.array(given, object)
    shape = math.ceil(count / columns), columns
    if ax is None:
        figure = _new_figure(size)
        grid = figure.add_gridspec(*shape, height_ratios=heights)
    else:
        place: Any = len(given) == 1 and given[0].get_subplotspec()
        require(place, "ax", "be {count} axes, or one subplot to divide", len(given), count=count)
        figure, grid = given[0].figure, place.subgridspec(*shape, height_ratios=heights)
        given[0].remove()
    return np.array([figure.add_subplot(grid[at]) for at in range(count)], object)


def _new_figure(size: Inches) -> Figure:
    # Imported here, so that a caller who passes axes never loads pyplot.
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained")
