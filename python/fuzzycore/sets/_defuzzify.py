"""Defuzzification: from a fuzzy set of numbers to one number."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_degrees, check_choice
from .._utils.operands import binary_scale, quotient
from .._utils.types import Flags, Floats
from ._inputs import as_universe, check_heights

DEFUZZIFIERS = ("centroid", "bisector", "mean_of_maxima", "smallest_of_maxima", "largest_of_maxima")


def defuzzify(
    universe: ArrayLike, degrees: ArrayLike, method: str = "centroid", *, discrete: bool = False
) -> Any:
    """The single value that best represents a fuzzy set.

    The set is the curve that joins the given degrees by straight lines, so the answer does not
    depend on how evenly the points are spaced.

    Parameters
    ----------
    universe : array of shape (n_points,)
        Finite points in ascending order. Repeat a point to draw a vertical side.
    degrees : array of shape (..., n_points)
        One set, or a batch of sets. Each needs a degree above 0.
    method : str
        "centroid" is the centre of gravity of the area. "bisector" halves the area, in the
        middle of the gap if a whole gap does. "smallest_of_maxima" and "largest_of_maxima" are
        the outermost points of greatest degree. "mean_of_maxima" is the centre of the plateaus
        at that degree, weighted by length, or the mean of the peaks if there is no plateau.
    discrete : bool
        Take the points as separate values with nothing between them. The centroid is then the
        weighted mean, and the bisector the weighted median.

    Returns
    -------
    float, or array of shape (...) for a batch

    Examples
    --------
    >>> universe, degrees = [0, 1, 3, 9], [0, 1, 1, 0]
    >>> round(defuzzify(universe, degrees), 4)
    3.5152
    >>> defuzzify(universe, degrees, "mean_of_maxima")
    2.0
    >>> defuzzify([10, 20], [0.25, 0.75], discrete=True)
    17.5
    >>> defuzzify([0, 3, 12], [[0, 1, 0], [1, 0, 0]])
    array([5., 1.])
    """
    check_choice(method, "method", DEFUZZIFIERS)
    given = as_degrees(degrees, "degrees")
    top = check_heights(given.max(axis=-1, initial=0))
    points = as_universe(universe, given.shape)
    values, top = given.reshape(-1, len(points)), top.reshape(-1, 1)
    if method.endswith("maxima"):
        found = _among_maxima(points, values == top, method, discrete)
    else:
        heights = np.ldexp(values, 1 - np.frexp(top)[1], dtype=np.float64)
        # Halves that differ by no more than the rounding of the degrees, or of a sum, are equal.
        slack = max(float(np.finfo(values.dtype).eps), 1e-12)
        widths = _widths(points, discrete)
        found = (
            _centroid(points, widths, heights)
            if method == "centroid"
            else _bisector(points, widths, heights, slack)
        )
    return float(found[0]) if given.ndim == 1 else found.reshape(given.shape[:-1])


def _widths(points: Floats, discrete: bool) -> Floats:
    """The gaps between the points, scaled so that areas neither overflow nor vanish."""
    if discrete:
        return np.zeros(len(points) - 1)
    widths = points[1:] - points[:-1]
    widths /= binary_scale(points[-1] - points[0])
    return widths


def _centroid(points: Floats, widths: Floats, heights: Floats) -> Floats:
    # A trapezium balances like two weights at its ends, of w(2y₀ + y₁) and w(y₀ + 2y₁).
    both = heights[:, :-1] + heights[:, 1:]
    masses = np.zeros_like(heights)
    masses[:, :-1] = widths * (both + heights[:, :-1])
    masses[:, 1:] += widths * (both + heights[:, 1:])
    return _weighted_mean(points, masses, heights)


def _among_maxima(points: Floats, is_peak: Flags, method: str, discrete: bool) -> Floats:
    if method == "smallest_of_maxima":
        return points[is_peak.argmax(axis=1)]
    if method == "largest_of_maxima":
        return points[-1 - is_peak[:, ::-1].argmax(axis=1)]
    # Runs of maxima are few, so the sums are over runs and not over points.
    padded = np.zeros((len(is_peak), len(points) + 2), bool)
    padded[:, 1:-1] = is_peak
    rows, edges = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), len(points) + 1)
    starts, ends, rows = points[edges[::2]], points[edges[1::2] - 1], rows[::2]
    lengths = (ends - starts) * (not discrete)
    totals: Any = np.bincount(rows, lengths)
    found: Any = np.bincount(rows, quotient(lengths, totals[rows]) * (starts + lengths / 2))
    if (no_plateau := totals == 0).any():
        peaks = is_peak[no_plateau].astype(np.float64)
        found[no_plateau] = _weighted_mean(points, peaks, peaks)
    return found


def _weighted_mean(points: Floats, weights: Floats, otherwise: Floats) -> Floats:
    """A row whose weights are all 0 takes those of `otherwise`."""
    empty = ~weights.any(axis=1)
    weights[empty] = otherwise[empty]
    # Weights that sum to less than 1 keep the moment from overflowing.
    totals, exponents = np.frexp(weights.sum(axis=1))
    moments = (np.ldexp(weights, -exponents[:, None]) * points).sum(axis=1)
    return (moments / totals).clip(points[0], points[-1])


def _bisector(points: Floats, widths: Floats, heights: Floats, slack: float) -> Floats:
    areas = np.zeros_like(heights)
    areas[:, 1:] = widths * (heights[:, :-1] + heights[:, 1:])
    no_area = ~areas.any(axis=1)
    areas[no_area] = heights[no_area]
    # The share of the area up to each point, and the first points where it passes a half.
    shares = areas.cumsum(axis=1)
    shares /= shares[:, -1:].copy()
    first, last = ((shares < 0.5 + side).sum(axis=1) for side in (-slack, slack))
    found = _between(points[first], points[last - ~no_area], 0.5)
    rows = np.flatnonzero(~no_area & (first == last))
    end = first[rows]
    before = shares[rows, end - 1]
    part = (0.5 - before) / (shares[rows, end] - before)
    # The root of the quadratic, in the form that also holds where the curve is level.
    sides = heights[rows, end - [[1], [0]]]
    left, right = sides / sides.max(axis=0)
    level = np.sqrt((1 - part) * left**2 + part * right**2)
    found[rows] = _between(points[end - 1], points[end], part * (left + right) / (left + level))
    return found


def _between(start: Floats, end: Floats, fraction: Floats | float) -> Floats:
    return np.minimum(start + (end - start) * fraction, np.maximum(start, end))
