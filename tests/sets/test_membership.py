import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore import sets
from tests.reference import sets as oracle

# Tenths make points fall on corners, and corners on each other.
numbers = st.integers(-12, 12).map(lambda count: count / 10) | st.floats(-5, 5)
sizes = st.floats(0.1, 10)


def corners(count):
    return st.lists(numbers, min_size=count, max_size=count).map(sorted)


SHAPES = {
    "triangular": (corners(3), (0, 1, 3)),
    "trapezoidal": (corners(4), (0, 1, 2, 3)),
    "s_shaped": (corners(2), (0, 3)),
    "z_shaped": (corners(2), (0, 3)),
    "gaussian": (st.tuples(numbers, sizes), (1, 1e-300)),
    "bell": (st.tuples(numbers, sizes, sizes), (1, 1e-300, 1e308)),
    "sigmoid": (st.tuples(numbers, sizes | sizes.map(lambda size: -size)), (1, 1e300)),
}


@pytest.mark.parametrize("name", SHAPES)
@given(data=st.data(), x=st.lists(numbers, max_size=5))
def test_membership_functions_match_the_oracle(name, data, x):
    parameters = data.draw(SHAPES[name][0])
    x = [*x, *parameters]
    expected = [getattr(oracle, name)(point, *parameters) for point in x]
    assert_allclose(getattr(sets, name)(x, *parameters), expected, rtol=1e-11, atol=1e-300)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_any_finite_points_give_degrees_of_their_shape_and_type(name, dtype):
    function, parameters = getattr(sets, name), SHAPES[name][1]
    huge = np.finfo(dtype).max
    x = np.array([[-huge, 0, 1], [2, 3, huge]], dtype)
    x.flags.writeable = False
    degrees = function(x, *parameters)
    assert (degrees.shape, degrees.dtype) == (x.shape, dtype)
    assert degrees.max() <= 1
    assert not np.any(np.signbit(degrees))
    assert isinstance(function(dtype(2), *parameters), dtype)
    assert function(2, *parameters) == pytest.approx(degrees[1, 0])
    assert function([], *parameters).shape == (0,)


def test_a_vertical_side_belongs_to_the_set():
    x = [0.9, 1, 1.1]
    assert_array_equal(sets.triangular(x, 1, 1, 1), [0, 1, 0])
    assert_array_equal(sets.trapezoidal(x, 1, 1, 2, 2), [0, 1, 1])
    assert_array_equal(sets.s_shaped(x, 1, 1), [0, 1, 1])
    assert_array_equal(sets.z_shaped(x, 1, 1), [1, 1, 0])


def test_float32_points_lie_on_the_corners_that_they_spell():
    x = np.array([0.1, 0.7], np.float32)
    assert_array_equal(sets.trapezoidal(x, 0.1, 0.1, 0.1, 0.1), [1, 0])
    assert_array_equal(sets.triangular(x, 0.1, 0.7, 0.9), [0, 1])


def test_infinite_corners_open_a_side():
    x = [-1e300, 1, 1e300]
    assert_array_equal(sets.trapezoidal(x, -math.inf, -math.inf, 0, 2), [1, 0.5, 0])
    assert_array_equal(sets.trapezoidal(x, -math.inf, -math.inf, math.inf, math.inf), 1)


def test_a_side_may_be_wider_than_the_greatest_float():
    assert_array_equal(sets.s_shaped([-1e308, 0, 1e308], -1e308, 1e308), [0, 0.5, 1])


def test_unsigned_points_do_not_wrap_around():
    assert_array_equal(sets.triangular(np.array([0, 150], np.uint8), 100, 200, 300), [0, 0.5])


@pytest.mark.parametrize(
    ("function", "parameters", "message"),
    [
        (sets.triangular, (3, 2, 1), "left is 3.0, above peak, which is 2.0"),
        (sets.triangular, (0, math.nan, 1), "peak must be finite"),
        (sets.trapezoidal, (0, 2, 1, 3), "start is 2.0, above end"),
        (sets.trapezoidal, (-math.inf, 0, 1, 2), "left must be finite"),
        (sets.s_shaped, (1, 0), "left <= right"),
        (sets.z_shaped, (1, 0), "left <= right"),
        (sets.gaussian, (0, 0), "sigma must be greater than 0"),
        (sets.gaussian, (math.inf, 1), "center must be finite"),
        (sets.bell, (0, -1, 1), "width must be greater than 0"),
        (sets.bell, (0, 1, 0), "slope must be greater than 0"),
        (sets.sigmoid, (0, 0), "slope must be positive to rise, or negative"),
    ],
)
def test_bad_parameters_are_refused_by_name(function, parameters, message):
    with pytest.raises(ValueError, match=message):
        function([0, 1], *parameters)


@pytest.mark.parametrize("name", SHAPES)
def test_missing_and_infinite_points_are_refused_with_their_place(name):
    for x in ([0, math.nan], [0, math.inf], np.ma.array([0, 1], mask=[0, 1])):
        with pytest.raises(ValueError, match=r"x\[1\] is"):
            getattr(sets, name)(x, *SHAPES[name][1])
