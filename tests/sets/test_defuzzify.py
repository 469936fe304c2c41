import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzycore.sets import DEFUZZIFIERS, defuzzify, triangular, union
from tests.reference import sets as oracle

METHODS = ["centroid", "bisector", "mean_of_maxima", "smallest_of_maxima", "largest_of_maxima"]
# Few values, so that repeated points, plateaus, gaps and ties are common.
curves = st.lists(
    st.tuples(st.integers(-8, 8), st.sampled_from([0, 0, 0.125, 0.5, 0.75])), min_size=1, max_size=7
).filter(lambda nodes: any(degree for _, degree in nodes))


@given(nodes=curves, discrete=st.booleans())
def test_every_method_matches_the_oracle(nodes, discrete):
    universe, degrees = zip(*sorted(nodes, key=lambda node: node[0]), strict=True)
    for method in METHODS:
        expected = float(oracle.defuzzify(universe, degrees, method, discrete))
        found = defuzzify(universe, degrees, method, discrete=discrete)
        assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("method", "expected"),
    # Areas 1/2, 2 and 3, with centres 2/3, 2 and 5. The last 11/4 of area is (9 − x)² / 12.
    list(zip(METHODS, [116 / 33, 9 - 33**0.5, 2, 1, 3], strict=True)),
)
def test_a_trapezium_gives_the_hand_worked_value_however_it_is_sampled_or_scaled(method, expected):
    corners, heights = [0, 1, 3, 9], [0, 1, 1, 0]
    universe = np.union1d(corners, np.random.default_rng(0).uniform(0, 2, 500))
    degrees = np.interp(universe, corners, heights)
    universe.flags.writeable = degrees.flags.writeable = False
    assert defuzzify(corners, heights, method) == pytest.approx(expected)
    assert defuzzify(universe, degrees, method) == pytest.approx(expected)
    assert defuzzify(universe + 1e9, degrees, method) - 1e9 == pytest.approx(expected, abs=1e-5)
    for scale in (1e-300, 1e300):
        found = defuzzify(universe * scale, degrees * 1e-300, method)
        assert found / scale == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_bisector_of_two_equal_humps_is_midway_between_them(dtype):
    x = np.linspace(0, 1, 101)
    humps = union(triangular(x, 0, 0.1, 0.2), triangular(x, 0.6, 0.7, 0.8)).astype(dtype)
    assert defuzzify(x, humps, "bisector") == pytest.approx(0.4)


def test_plateaus_count_by_their_length():
    assert defuzzify([0, 3, 4, 5, 6], [1, 1, 0, 1, 1], "mean_of_maxima") == (3 * 1.5 + 5.5) / 4


def test_discrete_points_have_nothing_between_them():
    universe, degrees = [0, 1, 10], [0.5, 0.5, 0.25]
    assert defuzzify(universe, degrees, discrete=True) == pytest.approx(2.4)
    assert defuzzify(universe, degrees, "bisector", discrete=True) == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_single_point_stands_for_itself(method):
    assert defuzzify([7], [0.3], method) == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1], [0, 0]), "the set is empty"),
        (([], []), "the set is empty"),
        (([0, 2, 1], [1, 1, 1]), r"universe\[2\] is 1.0; the point before is greater"),
        (([0, np.nan], [1, 1]), r"universe\[1\] is NaN"),
        (([0, 1], [1, 2]), r"degrees\[1\] is 2.0"),
        (([0, 1, 2], [1, 1]), r"axis of \(2,\); got shape \(3,\)"),
        (([[0, 1]], [[1, 1]]), "must be 1-D"),
        (([-1e308, 1e308], [1, 1]), "Scale it down"),
        (([0, 1], [1, 1], "mom"), "method must be one of"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        defuzzify(*arguments)


@pytest.mark.parametrize("discrete", [False, True])
@pytest.mark.parametrize("method", DEFUZZIFIERS)
def test_a_batch_gives_what_its_sets_give_alone(method, discrete):
    universe, batch = [0, 1, 1, 1, 4, 9], np.random.default_rng(0).integers(0, 3, (4, 20, 6)) / 2
    batch[0, 0], batch[~batch.any(axis=2)] = [0, 0, 1, 0, 0, 0], 1
    alone = [[defuzzify(universe, a, method, discrete=discrete) for a in row] for row in batch]
    assert defuzzify(universe, batch, method, discrete=discrete).tolist() == alone
    batch[2, 3] = 0
    with pytest.raises(ValueError, match=r"degrees\[2, 3\] has no entry above 0"):
        defuzzify(universe, batch, method)
