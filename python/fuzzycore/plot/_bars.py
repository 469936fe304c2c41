"""Named quantities as bars, the greatest on top."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._data.inputs import WEIGHT_RULE
from .._utils.checks import as_floats, check_integer, check_range
from .._utils.require import require, require_shape
from .._utils.types import Floats
from ..decision import Ranking, Sensitivity, Weights
from ._canvas import beside, one_axes, require_result
from ._labels import as_names, name_ticks, note_top, write_at_edge
from ._style import color, open_frame

_MOST_BARS = 200


def feature_weights(
    fitted_weights: Any, *, feature_names: Any = None, top: int = 25, ax: Axes | None = None
) -> Axes:
    """Which columns matter, the most important first.

    Parameters
    ----------
    fitted_weights : a fitted estimator, or weights as an array, a dict or a Series
        For `FeatureWeights` the bars are `feature_importances_`, and a second panel has
        `weights_`. Other estimators, and the criteria weights of `decision`, have only weights.
    feature_names : sequence, default=those seen in `fit`, or the keys
    top : int, default=25
        How many to draw, up to 200.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> ax = feature_weights({"age": 0.2, "dose": 0.8}, ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_yticklabels()]
    ['dose', 'age']
    """
    series, names = _read_weights(fitted_weights)
    first = next(iter(series.values()))
    if feature_names is not None:
        names = as_names(feature_names, len(first), "feature_names", "weights")
    elif names is None:
        names = [f"x{at}" for at in range(len(first))]
    order = np.argsort(-first, kind="stable")[: check_integer(top, "top", 1, _MOST_BARS)]
    return _bars(ax, [names[at] for at in order], series, order)


def ranking(
    ranking: Ranking,
    *,
    sensitivity: Sensitivity | None = None,
    top: int = 25,
    ax: Axes | None = None,
) -> Axes:
    """Alternatives by their score, the best first. Ties share a rank.

    Parameters
    ----------
    ranking : Ranking
        From `topsis` or another ranking method.
    sensitivity : Sensitivity, optional
        From `weight_sensitivity` on the same table. A second panel shows how often each wins.
    top : int, default=25
        How many to draw, up to 200.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from fuzzycore.decision import topsis
    >>> ax = ranking(topsis([["fair"], ["good"]]), ax=Figure().subplots())
    >>> [text.get_text() for text in ax.get_yticklabels()]
    ['#1  1', '#2  0']
    """
    require_result(ranking, Ranking, "ranking", "topsis or the like")
    title = f"{ranking.method} {ranking.score_name.replace('_', ' ')}"
    title += " (lower is better)" * ranking.lower_is_better
    series: dict[str, Floats] = {title: ranking.score}
    if sensitivity is not None:
        fits = isinstance(sensitivity, Sensitivity) and sensitivity.labels == ranking.labels
        require(
            fits, "sensitivity", "come from weight_sensitivity on the ranked table", sensitivity
        )
        series["share of wins"] = sensitivity.first_share
    order = ranking.order[: check_integer(top, "top", 1, _MOST_BARS)]
    names = [f"#{ranking.rank[at]}  {ranking.labels[at]}" for at in order]
    return _bars(ax, names, series, order, fixed=True)


def _read_weights(source: Any) -> tuple[dict[str, Floats], Any]:
    """One or two series by their titles, and the features' names if `source` has them."""
    if hasattr(source, "fit"):
        known = {"importance": "feature_importances_", "weight": "weights_"}
        found = {title: getattr(source, at) for title, at in known.items() if hasattr(source, at)}
        require(found, "fitted_weights", "have feature weights", source, "Fit it first.")
        return found, getattr(source, "feature_names_in_", None)
    if isinstance(source, Weights):
        return {"weight": source.crisp}, source.criteria
    names = None
    if hasattr(source, "items"):
        pairs = list(source.items())
        names, source = [name for name, _ in pairs], [weight for _, weight in pairs]
    weights = as_floats(source, "fitted_weights")
    rule = "hold one weight per feature"
    require_shape(weights.ndim == 1 and weights.size, "fitted_weights", rule, weights.shape)
    check_range(weights, "fitted_weights", float(np.finfo(weights.dtype).max), WEIGHT_RULE)
    return {"weight": weights}, names


def _bars(
    ax: Axes | None,
    names: Sequence[Any],
    series: dict[str, Floats],
    order: Any,
    fixed: bool = False,
) -> Axes:
    """A panel of bars for each of one or two series, with the values down its right side.

    If `fixed`, the axes reach 1 at least. Returns the first panel.
    """
    first = one_axes(ax, (4.5 + 2.5 * len(series), 1.1 + 0.28 * len(order)))
    axes, places = [first, *([beside(first)] if len(series) > 1 else [])], np.arange(len(order))
    name_ticks(first.yaxis, names, len(names))
    for shade, (ax, (title, values)) in enumerate(zip(axes, series.items(), strict=True)):
        ax.barh(places, values[order], height=0.7, color=color(shade))
        ax.set(ylim=(len(order) - 0.4, -0.6), xlabel=title)
        ax.tick_params(axis="y", length=0, pad=8, labelleft=ax is first)
        open_frame(ax)
        if fixed:
            ax.set_xlim(-1 if values.min() < 0 else 0, max(values.max(), 1))
        if values.min() < 0:
            ax.axvline(0, color="black", linewidth=0.8)
        for place, value in enumerate(values[order]):
            write_at_edge(ax, place, _written(value, values.max()))
    note_top(axes[-1], len(order), len(values))
    return first


def _written(value: float, greatest: float) -> str:
    return f"{value:z.3f}" if 0.01 <= greatest < 1000 else f"{value:.3g}"
