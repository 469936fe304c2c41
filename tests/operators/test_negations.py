import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fuzzycore import operators as op
from tests.operators.strategies import EDGES, degrees, log_uniform, negations, round_degrees
from tests.reference import operators as oracle


@given(shift=log_uniform(1e-12, 1e12), w=st.just(1) | log_uniform(1e-3, 1e6), x=degrees)
def test_sugeno_yager_matches_the_oracle(shift, w, x):
    expected = oracle.evaluate(oracle.sugeno_yager(shift - 1, w), x)
    assert op.SugenoYager(shift - 1, w)(x) == pytest.approx(expected, rel=1e-11, abs=1e-300)


@given(negation=negations, x=round_degrees)
def test_negating_twice_gives_the_degree_back(negation, x):
    assert negation(negation(x)) == pytest.approx(x, abs=1e-10)


@pytest.mark.parametrize("lam", [-1 + 2**-53, 0, 1.7e308])
@pytest.mark.parametrize("w", [5e-324, 0.5, 1, 1.7e308])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_any_member_falls_from_one_to_zero(lam, w, dtype):
    negated = op.SugenoYager(lam, w)(EDGES.astype(dtype))
    assert negated.dtype == dtype
    assert (negated[0], negated[-1]) == (1, 0)
    assert np.all(np.diff(negated) <= 0)


def test_the_default_member_is_the_standard_negation():
    assert_array_equal(op.SugenoYager()(EDGES), 1 - EDGES)
    assert_array_equal(op.standard_negation(EDGES), 1 - EDGES)


@pytest.mark.parametrize(("name", "value"), [("lam", -1), ("lam", np.nan), ("w", 0), ("w", np.inf)])
def test_a_bad_parameter_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        op.SugenoYager(**{name: value})


def test_only_degrees_can_be_negated():
    with pytest.raises(ValueError, match=r"degrees\[1\] is 1.5"):
        op.standard_negation([0, 1.5])
