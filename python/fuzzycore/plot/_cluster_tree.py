"""The peaks of a density, and the saddles at which they meet."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.utils.validation import check_is_fitted

from .._utils.require import require_type
from ._canvas import panels
from ._labels import name_ticks
from ._style import color, open_frame

_MOST_NAMED, _STEPS = 40, 60


def cluster_tree(model: Any, *, ax: Any = None) -> Axes:
    """The tree of a fitted `FuzzyDensityClustering`, with density rising up the page.

    At each density, a cluster is as wide as the number of its rows that are denser. A bar joins
    clusters at the density where they meet, so the further a cluster rises above its bar, the more
    distinct it is. A dashed bar is a valley that chance could explain.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from sklearn.datasets import make_blobs
    >>> from fuzzycore import FuzzyDensityClustering
    >>> model = FuzzyDensityClustering().fit(make_blobs(300, random_state=1)[0])
    >>> len(cluster_tree(model, ax=Figure().subplots()).get_xticks())
    3
    """
    check_is_fitted(model)
    require_type(hasattr(model, "saddles_"), "model", "be a FuzzyDensityClustering", model)
    count, saddles = model.n_clusters_, model.saddles_.copy()
    levels = [np.sort(model.log_density_[model.labels_ == at]) for at in range(count)]
    # A gap can be deeper than the page has room for.
    floor = 3 * min(-1, *(own[0] for own in levels if len(own)))
    saddles[:, 2] = saddles[:, 2].clip(floor)

    groups, forks = {at: [at] for at in range(count)}, []
    for one, other in saddles[:, :2].astype(int).tolist():
        forks.append(sides := sorted([groups[one], groups[other]]))
        groups |= dict.fromkeys(joined := sides[0] + sides[1], joined)
    places = np.argsort(order := groups[0])

    (axes,) = panels(ax, 1, 1, (min(4.5 + 0.3 * count, 12), 4.5))
    widest = max(map(len, levels))
    for at, own in enumerate(levels):
        heights = np.linspace(own[0], own[-1], _STEPS) if len(own) else own
        half = 0.45 * (len(own) - own.searchsorted(heights)) / widest
        axes.fill_betweenx(np.exp(heights), places[at] - half, places[at] + half, color=color(at))
    tips: dict[tuple[int, ...], tuple[float, float]] = {
        (at,): (places[at], model.log_density_[peak]) for at, peak in enumerate(model.peak_indices_)
    }
    for (left, right), (_, _, level, significance) in zip(forks, saddles, strict=True):
        (x, top), (other_x, other_top) = tips[tuple(left)], tips[tuple(right)]
        heights, style = np.exp([top, level, level, other_top]), "-" if significance > 1 else "--"
        axes.plot([x, x, other_x, other_x], heights, style, color="0.2", linewidth=1)
        tips[tuple(left + right)] = (x + other_x) / 2, level
    name_ticks(axes.xaxis, [str(at) for at in order], _MOST_NAMED, room=80)
    axes.set(yscale="log", xlabel="cluster", ylabel="density, relative to the densest row")
    open_frame(axes)
    return axes
