"""Membership functions that are made of several simple ones."""

import numpy as np
from numpy.typing import ArrayLike

from .._utils.checks import as_degrees, check_number
from .._utils.require import require_shape
from .._utils.types import Floats
from ._inputs import as_points, as_universe
from ._membership import gaussian, s_shaped, sigmoid, z_shaped


def pi_shaped(x: ArrayLike, left: float, start: float, end: float, right: float) -> Floats:
    """The product of `s_shaped(x, left, start)` and `z_shaped(x, end, right)`.

    Examples
    --------
    >>> pi_shaped([0, 1, 2, 3, 4], 0, 2, 3, 7)
    array([0.   , 0.5  , 1.   , 1.   , 0.875])
    """
    return s_shaped(x, left, start) * z_shaped(x, end, right)


def two_sided_gaussian(
    x: ArrayLike, start: float, left_sigma: float, end: float, right_sigma: float
) -> Floats:
    """The product of a Gaussian that rises up to `start` and one that falls from `end`.

    Examples
    --------
    >>> two_sided_gaussian([0, 1, 2, 4], 1, 1, 2, 2).round(4)
    array([0.6065, 1.    , 1.    , 0.6065])
    """
    points = as_points(x, "x")
    rising = gaussian(points, check_number(start, "start"), left_sigma)
    falling = gaussian(points, check_number(end, "end"), right_sigma)
    return np.maximum(rising, points >= start) * np.maximum(falling, points <= end)


def sigmoid_difference(
    x: ArrayLike, left: float, left_slope: float, right: float, right_slope: float
) -> Floats:
    """The absolute difference of two sigmoids, with centres `left` and `right`.

    Examples
    --------
    >>> sigmoid_difference([0, 5, 10, 15], 0, 4, 10, 4).round(4)
    array([0.5, 1. , 0.5, 0. ])
    """
    return np.abs(sigmoid(x, left, left_slope) - sigmoid(x, right, right_slope))


def sigmoid_product(
    x: ArrayLike, left: float, left_slope: float, right: float, right_slope: float
) -> Floats:
    """The product of two sigmoids, with centres `left` and `right`.

    Examples
    --------
    >>> sigmoid_product([0, 5, 10, 15], 0, 4, 10, -4).round(4)
    array([0.5, 1. , 0.5, 0. ])
    """
    return sigmoid(x, left, left_slope) * sigmoid(x, right, right_slope)


def piecewise_linear(x: ArrayLike, universe: ArrayLike, degrees: ArrayLike) -> Floats:
    """Straight lines through `degrees` at the ascending points `universe`, and level beyond them.

    Examples
    --------
    >>> piecewise_linear([-1, 1, 3], [0, 2, 4], [1, 0.8, 0])
    array([1. , 0.9, 0.4])
    """
    points, values = as_points(x, "x"), as_degrees(degrees, "degrees")
    require_shape(values.ndim == 1 and values.size, "degrees", "list one or more", values.shape)
    found = np.interp(points, as_universe(universe, values.shape), values)
    return np.clip(found, 0, 1).astype(points.dtype)
