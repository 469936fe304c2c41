"""How a ranking depends on the method and on the weights."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from .._utils.checks import check_integer
from ..decision import Comparison, Sensitivity
from ._canvas import Panels, one_axes, panels, require_result
from ._labels import name_ticks, note_top, short, side_legend, write_at_edge, write_in_cell
from ._style import DEGREES, GREY, color, line_style, open_frame

_MOST_ROWS = 50


def comparison(comparison: Comparison, *, top: int = 15, ax: Axes | None = None) -> Axes:
    """Each alternative's rank under each method. Level lines mean that the methods agree.

    Parameters
    ----------
    comparison : Comparison
        From `compare`.
    top : int, default=15
        How many alternatives to draw, by mean rank, up to 50.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from fuzzycore.decision import compare
    >>> ax = comparison(compare([["fair"], ["good"]]), ax=Figure().subplots())
    >>> ax.lines[0].get_ydata().tolist()
    [1, 1, 1, 1, 1]
    """
    shown = _first_rows(comparison, Comparison, "compare", top)
    ranks, titles = comparison.ranks[shown], list(comparison.rankings)
    ax = one_axes(ax, (7.5, 1.4 + 0.3 * len(shown)))
    entries = []
    for series, (at, own) in enumerate(zip(shown, ranks, strict=True)):
        # Tied alternatives are set a little apart, so that neither hides the other.
        ties = (ranks[:series] == own).sum(axis=0) - ((ranks == own).sum(axis=0) - 1) / 2
        (line,) = ax.plot(np.arange(len(own)) + 0.06 * ties, own, **line_style(series))
        entries.append((line, short(comparison.labels[at])))
    name_ticks(ax.xaxis, titles, len(titles), room=70)
    ax.set(ylim=(ranks.max() + 0.5, 0.5), ylabel="rank")
    ax.set_yticks(range(1, ranks.max() + 1, 1 + ranks.max() // 25))
    ax.grid(axis="y", color="0.9")
    open_frame(ax)
    side_legend(ax, entries)
    note_top(ax, len(shown), len(comparison.labels))
    return ax


def sensitivity(sensitivity: Sensitivity, *, top: int = 15, ax: Any = None) -> Panels:
    """The share of draws at each rank, and the change of each weight that changes the winner.

    Parameters
    ----------
    sensitivity : Sensitivity
        From `weight_sensitivity`.
    top : int, default=15
        How many alternatives, ranks and criteria to draw, up to 50. The criteria are those that
        need the smallest change.
    ax : two Axes, or one subplot to divide, optional

    Returns
    -------
    array of two Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from fuzzycore.decision import weight_sensitivity
    >>> axes = sensitivity(weight_sensitivity([[1], [2]]), ax=Figure().subplots(1, 2))
    >>> axes[0].images[0].get_array().tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """
    shown = _first_rows(sensitivity, Sensitivity, "weight_sensitivity", top)
    changes = sorted(sensitivity.changes, key=lambda c: np.fmin(abs(c.new_weight - c.weight), 2))
    axes = panels(ax, 2, 2, (11, 1.4 + 0.32 * max(len(shown), len(changes[:top]))))
    left, right = axes
    shares = sensitivity.rank_share[shown, : len(shown)]
    left.imshow(shares, DEGREES, vmin=0, vmax=1, aspect="auto")
    for (row, rank), share in np.ndenumerate(shares):
        if share > 0.005 and len(shown) <= 15:
            write_in_cell(left, row, rank, f"{100 * share:.0f}", share)
    name_ticks(left.yaxis, [sensitivity.labels[at] for at in shown], len(shown))
    name_ticks(left.xaxis, range(1, len(shown) + 1), 15, room=100)
    left.set_xlabel(f"rank (cells: % of draws, weights ±{sensitivity.spread:.0%})")
    note_top(left, len(shown), len(sensitivity.labels))

    for row, (_, weight, new, winner) in enumerate(changes[:top]):
        right.plot([weight, new], [row, row], color=GREY)
        right.plot(weight, row, "o", color=color(0), clip_on=False)
        right.plot(new, row, "D", color=color(1), mec="black", clip_on=False)
        text = "no change" if winner is None else f"{short(winner)} at {new:.1%}"
        write_at_edge(right, row, text)
    names = [change.criterion for change in changes[:top]]
    name_ticks(right.yaxis, names, len(names))
    reach = np.nanmax([change[1:3] for change in changes[:top]])
    right.set(xlim=(0, min(1.2 * reach, 1)), ylim=(len(names) - 0.5, -0.5))
    right.set_xlabel("share of weight: now ●, at a new winner ◆")
    right.xaxis.set_major_formatter(PercentFormatter(1))
    open_frame(right)
    note_top(right, len(names), len(changes))
    return axes


def _first_rows(result: Any, kind: Any, maker: str, top: int) -> Any:
    require_result(result, kind, kind.__name__.lower(), maker)
    return result.order[: check_integer(top, "top", 1, _MOST_ROWS)]
