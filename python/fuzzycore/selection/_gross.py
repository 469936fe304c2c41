"""Gross outliers: rows that lie far from the others, and form no class of their own."""

import numpy as np
from numpy.typing import NDArray

from .._data.ranges import finite_ranges
from .._data.rows import Rows, scaling_transform
from .._data.scaling import observed_extent
from .._distance.centroids import squares_between
from .._utils.batches import CACHED, batches
from .._utils.types import Doubles, Floats
from ._sample import SPREAD_ROWS, as_copies, spread_evenly

# In spreads. A normal column then has an outlier only beyond five or six deviations.
FAR = 3.0
# The spread is measured with this share of the rows drawn in, so so many outliers cannot swell it.
_WINSORIZED = 0.1
# A class has this share of the weight, half that of the smallest that the test for structure is
# meant to find, and more rows than a repeated typing error has.
_LEAST_SHARE, LEAST_ROWS = 0.005, 4
# So many rows are no chance meeting: they may be a class though they are loose, or rare.
_MANY_ROWS = 30
# The share of a rare class within half the radius. Values that are spread evenly have half.
_COMPACT = 0.75


def gross_outliers(
    values: Floats, counts: Doubles | None, standardize: bool = False
) -> NDArray[np.bool_]:
    """Which rows are outliers. `counts` says how many rows each stands for.

    A row is far if it lies more than a radius, three times the spread, from the median. It is an
    outlier unless a row that is not far, or a row of a class of far ones, is within its reach.
    """
    weights = np.broadcast_to(1.0, len(values)) if counts is None else counts
    typical = as_copies(weights, len(values) if counts is None else np.inf, SPREAD_ROWS)
    low, median, high = _quantiles(values[typical], _WINSORIZED / 2, 0.5, 1 - _WINSORIZED / 2)
    shift, reach, partial = observed_extent(Rows.of(values), None)
    if partial:
        values = np.where(np.isnan(values), median, values)
    factors = None
    if standardize:
        unit = np.where(reach > 0, reach, 1.0)
        deviations = (np.clip(values[typical], low, high) / unit).std(axis=0)
        factors = 1 / np.where(high > low, deviations * unit, unit)
    rows = Rows.of(values).within(scaling_transform(shift, reach, values.dtype, factors))
    center = rows.transform.place(median[None], values.dtype).embed()
    squares = _least_squares(rows.only(typical), center)
    largest = np.quantile(squares, 1 - _WINSORIZED, method="lower")
    limit = FAR**2 * np.minimum(squares, largest).mean()
    # In most images no corner of the values' range is far, which saves a pass over the pixels.
    ends = rows.transform.place(np.array(finite_ranges(rows, None)), values.dtype).embed()
    if np.square(ends - center).max(axis=0).sum() <= limit:
        return np.zeros(len(values), bool)

    squares = _least_squares(rows, center)
    outliers = (squares > limit) & (weights > 0)
    if not len(far := np.flatnonzero(outliers)):
        return outliers
    some, repeats = spread_evenly(weights[far], SPREAD_ROWS)
    points = rows.only(far[some]).embed() - center
    classes = far[some][_in_classes(points, repeats, limit, float(weights.sum()))]
    members = rows.only(np.r_[classes, typical[~outliers[typical]]]).embed()
    outliers[far] = _least_squares(rows.only(far), members) > _reach(squares[far], limit)
    # With them set apart, there must be something left to cluster.
    left = (weights > 0) & ~outliers
    return outliers & (squares[left].any() and weights @ left >= LEAST_ROWS)


def _reach(squares: Doubles, limit: float) -> Doubles:
    """The squared distance within which rows are near: the farther out, the greater."""
    return np.maximum(limit, squares / FAR**2)


def _in_classes(points: Doubles, counts: Doubles, limit: float, total: float) -> NDArray[np.bool_]:
    """Which far rows have a class around them. `points` are measured from the median."""
    squares = squares_between(points, points)
    near = (squares <= limit) @ counts
    around = (squares <= _reach(np.square(points).sum(axis=1), limit)[:, None]) @ counts
    # One extreme value over and over is a fill value or a saturated sensor, not a compact class.
    extremes = points[np.arange(len(points)), np.abs(points).argmax(axis=1)]
    compact = ((squares <= limit / 4) & (extremes != extremes[:, None])) @ counts
    return (near >= max(LEAST_ROWS, _LEAST_SHARE * total)) | (around >= _MANY_ROWS) & (
        (around >= _LEAST_SHARE * total) | (compact >= _COMPACT * around)
    )


def _least_squares(rows: Rows, others: Doubles) -> Doubles:
    parts = batches(len(rows.values), max(others.shape), 16 * CACHED)
    return np.concatenate(
        [squares_between(others, rows.only(part).embed()).min(axis=0) for part in parts]
    )


def _quantiles(values: Floats, *levels: float) -> Floats:
    """Of each column's observed values, rounded towards the median."""
    ordered = np.sort(values, axis=0)
    half = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=0) - 1, 0) / 2
    places = half + np.trunc(np.multiply.outer(2 * np.array(levels) - 1, half))
    return np.nan_to_num(np.take_along_axis(ordered, places.astype(np.intp), axis=0))
