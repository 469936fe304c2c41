import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzycore import operators as op
from tests.operators.strategies import degrees
from tests.reference import operators as oracle

weighted_rows = st.lists(st.tuples(st.floats(0, 1e308), degrees), min_size=1, max_size=8).filter(
    lambda pairs: any(weight for weight, _ in pairs)
)


@given(pairs=weighted_rows)
def test_averages_match_the_oracle_and_stay_between_their_operands(pairs):
    weights, row = zip(*pairs, strict=True)
    for average, formula in ((op.OWA, oracle.owa), (op.WeightedAverage, oracle.weighted_average)):
        mean = average(weights).reduce(row)
        assert mean == pytest.approx(oracle.evaluate(formula(weights), *row))
        assert min(row) <= mean <= max(row)


def test_owa_weighs_ranks_and_the_weighted_average_operands():
    weights, row = [0.2, 0.3, 0.1, 0.4], [0.6, 1.0, 0.3, 0.5]
    assert op.OWA(weights)(*row) == pytest.approx(0.2 + 0.18 + 0.05 + 0.12)
    assert op.WeightedAverage(weights)(*row) == pytest.approx(0.12 + 0.3 + 0.03 + 0.2)


def test_owa_spans_maximum_median_and_minimum():
    assert [op.OWA(weights)(0.4, 0.1, 0.9) for weights in np.eye(3)] == [0.9, 0.4, 0.1]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, -1], r"weights\[1\] is -1.0"),
        ([np.inf, 1], r"weights\[0\] is inf"),
        ([np.nan, 1], r"weights\[0\] is NaN"),
        ([0, 0], "at least one weight must be positive"),
        ([], "at least one weight must be positive"),
        ([[1, 1]], r"shape \(1, 2\)"),
        ([1, 1, 1], "has 3 weights but got 2 degrees"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        op.OWA(weights)(0.1, 0.2)
