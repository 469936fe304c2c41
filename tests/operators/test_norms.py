import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore import operators as op
from tests.operators.strategies import EDGES, FAMILIES, NAMED, T_NORMS, degrees, log_uniform
from tests.reference import operators as oracle


@pytest.mark.parametrize(
    ("t_norm", "conjunction", "disjunction"),
    [
        (op.minimum, 0.5, 0.75),
        (op.product, 3 / 8, 7 / 8),
        (op.lukasiewicz, 0.25, 1),
        (op.drastic, 0, 1),
        (op.einstein, 1 / 3, 10 / 11),
        (op.Hamacher(0), 3 / 7, 0.8),
        (op.Yager(2), 1 - 5**0.5 / 4, 13**0.5 / 4),
        (op.Frank(16), math.log(2.4, 16), 1.25 - math.log(2.4, 16)),  # 1 + 3 × 7 / 15
    ],
    ids=repr,
)
def test_a_half_and_three_quarters_give_the_hand_worked_values(t_norm, conjunction, disjunction):
    assert t_norm(0.5, 0.75) == pytest.approx(conjunction)
    assert t_norm.conorm(0.5, 0.75) == pytest.approx(disjunction)


def assert_matches(t_norm, formula, a, b, digits):
    for operator, exact in ((t_norm, formula), (t_norm.conorm, oracle.dual(formula))):
        expected = oracle.evaluate(exact, a, b, digits=digits)
        assert operator(a, b) == pytest.approx(expected, rel=0, abs=1e-13)


@pytest.mark.parametrize("t_norm", NAMED, ids=repr)
@given(a=degrees, b=degrees)
def test_named_norms_match_the_oracle(t_norm, a, b):
    assert_matches(t_norm, getattr(oracle, repr(t_norm)), a, b, digits=400)


@pytest.mark.parametrize("family", FAMILIES)
@given(data=st.data(), value=log_uniform(1e-12, 1e12).filter(lambda value: value != 1))
def test_families_match_the_oracle(family, data, value):
    a, b = (round(data.draw(degrees), 20) for _ in range(2))
    assert_matches(family(value), getattr(oracle, family.__name__.lower())(value), a, b, digits=60)


@pytest.mark.parametrize("s", [5e-324, 1e-300, 1 - 2**-53, 1 + 2**-52, 1e300, 1.7e308])
def test_frank_is_accurate_where_its_formula_cancels_or_overflows(s):
    for a, b in [(0.001, 0.002), (0.5, 0.501), (0.998, 0.999)]:
        expected = oracle.evaluate(oracle.frank(s), a, b, digits=360)
        assert op.Frank(s)(a, b) == pytest.approx(expected, rel=1e-12, abs=0)


def test_small_degrees_keep_their_digits():
    for t_norm in (op.product, op.einstein, op.Hamacher(5), op.Frank(0.01), op.Yager(1)):
        assert t_norm.conorm(1e-30, 2e-30) == pytest.approx(3e-30, rel=1e-14, abs=0)
    assert op.Yager(2).conorm(3e-200, 4e-200) == pytest.approx(5e-200, rel=1e-14, abs=0)
    assert op.Hamacher(0)(1e-200, 1e-200) == pytest.approx(5e-201, rel=1e-14, abs=0)
    # 2^(1/p) alone overflows here.
    assert op.Yager(1 / 1030).conorm(2.0**-1040, 2.0**-1040) == pytest.approx(2**-10)


@given(a=degrees, b=degrees)
def test_lukasiewicz_is_correctly_rounded(a, b):
    assert op.lukasiewicz(a, b) == float(max(0, Fraction(a) + Fraction(b) - 1))


@pytest.mark.parametrize("t_norm", T_NORMS, ids=repr)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_boundaries_bounds_and_symmetry_hold_to_the_last_bit(t_norm, dtype):
    x = EDGES.astype(dtype)
    column = x[:, None]
    both, either = t_norm(column, x), t_norm.conorm(column, x)
    assert both.dtype == either.dtype == dtype
    assert_array_equal(both[-1], x)
    assert_array_equal(either[0], x)
    assert np.all((both >= 0) & (both <= np.minimum(column, x)))
    assert np.all((either <= 1) & (either >= np.maximum(column, x)))
    for table in (both, either):
        assert_array_equal(table, table.T)
        assert np.diff(table).min() >= -4 * np.finfo(dtype).eps


@pytest.mark.parametrize("t_norm", T_NORMS, ids=repr)
def test_every_member_is_associative_and_obeys_de_morgan(t_norm):
    a, b, c = np.meshgrid(*[np.arange(9) / 8] * 3)
    for rule in (t_norm, t_norm.conorm):
        assert_allclose(rule(rule(a, b), c), rule(a, rule(b, c)), rtol=0, atol=1e-13)
    assert_allclose(1 - t_norm(a, b), t_norm.conorm(1 - a, 1 - b), rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("family", "at", "near", "limit"),
    [
        (op.Hamacher, 1, 1 + 1e-12, op.product),
        (op.Hamacher, 2, 2 + 1e-12, op.einstein),
        (op.Hamacher, math.inf, 1e300, op.drastic),
        (op.Yager, 0, 1e-300, op.drastic),
        (op.Yager, 1, 1 + 1e-12, op.lukasiewicz),
        (op.Yager, math.inf, 1e300, op.minimum),
        (op.Frank, 0, 1e-300, op.minimum),
        (op.Frank, 1, 1 - 1e-12, op.product),
        (op.Frank, math.inf, 1e300, op.lukasiewicz),
    ],
)
def test_families_approach_and_reach_their_limits(family, at, near, limit):
    a, b = np.meshgrid(*[np.arange(11) / 10] * 2)
    # Frank's family is within ln 2 / |ln s| of its outer limits.
    gap = 1.01e-3 if family is op.Frank and at != 1 else 1e-11
    for value, atol in ((at, 1e-15), (near, gap)):
        assert_allclose(family(value)(a, b), limit(a, b), rtol=0, atol=atol)
        assert_allclose(family(value).conorm(a, b), limit.conorm(a, b), rtol=0, atol=atol)


@pytest.mark.parametrize(
    ("family", "name"), [(op.Hamacher, "gamma"), (op.Yager, "p"), (op.Frank, "s")]
)
def test_a_bad_parameter_is_refused_by_name(family, name):
    for value in (-0.1, math.nan, -math.inf):
        with pytest.raises(ValueError, match=f"^{name} must"):
            family(value)
    for value in ("2", None, True, np.ones(2)):
        with pytest.raises(TypeError, match=f"^{name} must be a number"):
            family(value)


def test_only_a_t_norm_has_a_conorm():
    with pytest.raises(TypeError, match="t_norm must be a TNorm"):
        op.TConorm(op.maximum)
