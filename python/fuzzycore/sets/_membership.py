"""Membership functions: from points of a universe to degrees.

They work in float64 and in place on one scratch array. Overflow is harmless throughout, as an
infinite distance gives the degree that a huge one would.
"""

import itertools
import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import check_number, check_positive
from .._utils.messages import InputError
from .._utils.require import require
from .._utils.types import Floats
from ._inputs import as_points


def triangular(x: ArrayLike, left: float, peak: float, right: float) -> Floats:
    """Degrees that rise straight from 0 at `left` to 1 at `peak`, and fall to 0 at `right`.

    Parameters
    ----------
    x : array
        Finite points, of any shape.
    left, peak, right : float
        In ascending order. Equal neighbours make a vertical side, on which the degree is 1.

    Returns
    -------
    array of the shape of `x`

    Examples
    --------
    >>> triangular([0, 1, 2, 3, 6], 0, 2, 6)
    array([0.  , 0.5 , 1.  , 0.75, 0.  ])
    """
    left, peak, right = _corners(left=left, peak=peak, right=right)
    return _trapezoid(as_points(x, "x"), left, peak, peak, right)


def trapezoidal(x: ArrayLike, left: float, start: float, end: float, right: float) -> Floats:
    """Degrees that are 1 from `start` to `end`, and fall straight to 0 at `left` and `right`.

    Parameters
    ----------
    x : array
        Finite points, of any shape.
    left, start, end, right : float
        In ascending order. Equal neighbours make a vertical side, on which the degree is 1.
        For a set that is open on one side, make both corners of that side infinite.

    Returns
    -------
    array of the shape of `x`

    Examples
    --------
    >>> trapezoidal([0, 1, 2, 3, 4], 1, 1, 2, 4)
    array([0. , 1. , 1. , 0.5, 0. ])
    >>> trapezoidal([0, 1, 100], 0, 2, np.inf, np.inf)
    array([0. , 0.5, 1. ])
    """
    corners = {"left": left, "start": start, "end": end, "right": right}
    closed = dict(corners)
    for side, infinity in ((("left", "start"), -math.inf), (("end", "right"), math.inf)):
        if all(
            isinstance(corners[name], numbers.Real) and corners[name] == infinity for name in side
        ):
            del closed[side[0]], closed[side[1]]
    corners.update(zip(closed, _corners(**closed), strict=True))
    return _trapezoid(as_points(x, "x"), **corners)


def s_shaped(x: ArrayLike, left: float, right: float) -> Floats:
    """Zadeh's S: two parabolas that rise from 0 at `left`, through ½ midway, to 1 at `right`.

    Parameters
    ----------
    x : array
        Finite points, of any shape.
    left, right : float
        In ascending order. If equal they make a step, on which the degree is 1.

    Returns
    -------
    array of the shape of `x`

    Examples
    --------
    >>> s_shaped([0, 1, 2, 3, 4], 0, 4)
    array([0.   , 0.125, 0.5  , 0.875, 1.   ])
    """
    left, right = _corners(left=left, right=right)
    points = as_points(x, "x")
    return _like(points, s_curve(_ramp(points, left, right, np.greater_equal)))


def z_shaped(x: ArrayLike, left: float, right: float) -> Floats:
    """The mirror image of `s_shaped`: it falls from 1 at `left` to 0 at `right`.

    Parameters
    ----------
    x : array
        Finite points, of any shape.
    left, right : float
        In ascending order. If equal they make a step, on which the degree is 1.

    Returns
    -------
    array of the shape of `x`

    Examples
    --------
    >>> z_shaped([0, 1, 2, 3, 4], 0, 4)
    array([1.   , 0.875, 0.5  , 0.125, 0.   ])
    """
    left, right = _corners(left=left, right=right)
    points = as_points(x, "x")
    return _like(points, s_curve(_ramp(points, right, left, np.less_equal)))


@np.errstate(over="ignore")
def gaussian(x: ArrayLike, center: float, sigma: float) -> Floats:
    """The degrees exp(−((x − center) / sigma)² / 2).

    Parameters
    ----------
    x : array
        Finite points, of any shape.
    center : float
    sigma : float
        Above 0.

    Returns
    -------
    array of the shape of `x`

    Examples
    --------
    >>> gaussian([3, 5, 7], 5, 2).round(4)
    array([0.6065, 1.    , 0.6065])
    """
    points = as_points(x, "x")
    work = _offsets(points, check_number(center, "center"))
    sigma = check_positive(sigma, "sigma")
    # Dividing is slow, and needed only where the squares would leave the range.
    if not 1e-100 < sigma < 1e100:
        work /= sigma
        sigma = 1.0
    work *= work
    work *= -0.5 / sigma**2
    return _like(points, np.exp(work, out=work))


@np.errstate(over="ignore")
def bell(x: ArrayLike, center: float, width: float, slope: float) -> Floats:
    """The generalised bell, 1 / (1 + abs((x − center) / width)^(2 slope)).

    Parameters
    ----------
    x : array
        Finite points, of any shape.
    center : float
    width : float
        Above 0. The degree is ½ at this distance from the centre.
    slope : float
        Above 0. The greater, the flatter the top and the steeper the sides.

    Returns
    -------
    array of the shape of `x`

    Examples
    --------
    >>> bell([5, 7, 9], 5, 2, 1)
    array([1. , 0.5, 0.2])
    """
    points = as_points(x, "x")
    work = _offsets(points, check_number(center, "center"))
    work /= check_positive(width, "width")
    np.abs(work, out=work)
    work **= 2 * check_positive(slope, "slope")
    return _like(points, _one_over_one_plus(work))


@np.errstate(over="ignore")
def sigmoid(x: ArrayLike, center: float, slope: float) -> Floats:
    """The logistic curve 1 / (1 + exp(−slope (x − center))).

    Parameters
    ----------
    x : array
        Finite points, of any shape.
    center : float
        Where the degree is ½.
    slope : float
        Positive for a rising curve, negative for a falling one.

    Returns
    -------
    array of the shape of `x`

    Examples
    --------
    >>> sigmoid([-1000, 0, 1, 1000], 0, np.log(3))
    array([0.  , 0.5 , 0.75, 1.  ])
    """
    slope = check_number(slope, "slope")
    require(slope, "slope", "be positive to rise, or negative to fall", slope)
    points = as_points(x, "x")
    work = _offsets(points, check_number(center, "center"))
    work *= -slope
    return _like(points, _one_over_one_plus(np.exp(work, out=work)))


def s_curve(work: Floats) -> Floats:
    """Overwrite each x with 2x² up to ½, and with 1 − 2(1 − x)² from there."""
    # Arithmetic on the mask picks the branch, and costs less than a selection would.
    upper = work > 0.5
    work -= upper
    work *= work
    work *= -2
    work += upper
    return np.abs(work, out=work)


def _corners(**given: Any) -> list[float]:
    corners = {name: check_number(value, name) for name, value in given.items()}
    for (name, value), (next_name, next_value) in itertools.pairwise(corners.items()):
        if value > next_value:
            raise InputError(
                "out_of_range",
                "{argument} is {value}, above {other}, which is {most}.",
                "Order the corners so that " + " <= ".join(corners) + ".",
                argument=name,
                value=value,
                other=next_name,
                most=next_value,
            )
    return list(corners.values())


def _trapezoid(points: Floats, left: float, start: float, end: float, right: float) -> Floats:
    rise = _ramp(points, left, start, np.greater_equal)
    fall = _ramp(points, right, end, np.less_equal)
    return _like(points, np.minimum(rise, fall, out=rise))


@np.errstate(over="ignore")
def _ramp(points: Floats, foot: float, top: float, inside: np.ufunc) -> Floats:
    """From 0 at `foot` to 1 at `top`. On a vertical side, `inside(point, top)` decides."""
    foot, top = _rounded(foot, points), _rounded(top, points)
    if foot == top:
        return np.asarray(inside(points, np.float64(top)), dtype=np.float64)
    if math.isinf(top - foot):
        return _ramp(points.astype(np.float64) / 2, foot / 2, top / 2, inside)
    # Subtracting in this order keeps −0.0 out of a falling side.
    work = _offsets(points, foot) if foot < top else _offsets(foot, points)
    work /= abs(top - foot)
    return work.clip(0, 1, out=work)


def _rounded(corner: float, points: Floats) -> float:
    # float32(0.1) is not 0.1, but a point written as 0.1 must still lie on that corner.
    rounded = float(points.dtype.type(corner))
    return rounded if math.isfinite(rounded) else corner


def _offsets(points: Floats | float, origin: Floats | float) -> Floats:
    return np.asarray(np.subtract(points, origin, dtype=np.float64))


def _one_over_one_plus(work: Floats) -> Floats:
    work += 1
    return np.divide(1, work, out=work)


def _like(points: Floats, degrees: Floats) -> Floats:
    return degrees.astype(points.dtype, copy=False)[()]
