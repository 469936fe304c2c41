import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore import operators as op
from tests.operators.strategies import EDGES, degrees
from tests.reference import operators as oracle

A, B = np.meshgrid(*[np.arange(11) / 10] * 2)


@pytest.mark.parametrize("name", oracle.IMPLICATORS)
@given(a=degrees, b=degrees)
def test_implicators_match_the_oracle(name, a, b):
    expected = oracle.evaluate(oracle.IMPLICATORS[name], a, b)
    assert op.as_implicator(name)(a, b) == pytest.approx(expected, rel=1e-14, abs=0)


@pytest.mark.parametrize("name", oracle.IMPLICATORS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_falsehood_implies_all_and_all_implies_truth(name, dtype):
    x = EDGES.astype(dtype)
    table = op.as_implicator(name)(x[:, None], x)
    assert_array_equal(table[0], 1)
    assert_array_equal(table[:, -1], 1)
    assert_array_equal(table[-1], x, strict=True)
    assert 0 <= table.min() <= table.max() <= 1


@pytest.mark.parametrize(
    ("name", "conorm"),
    [
        ("lukasiewicz", op.bounded_sum),
        ("kleene_dienes", op.maximum),
        ("reichenbach", op.probabilistic_sum),
    ],
)
def test_strong_implicators_are_not_a_or_b(name, conorm):
    assert_allclose(op.as_implicator(name)(A, B), conorm(1 - A, B))


@pytest.mark.parametrize(
    ("name", "t_norm"),
    [("lukasiewicz", op.lukasiewicz), ("godel", op.minimum), ("goguen", op.product)],
)
def test_a_and_what_it_implies_is_the_minimum_for_residual_implicators(name, t_norm):
    assert_allclose(t_norm(A, op.as_implicator(name)(A, B)), np.minimum(A, B), atol=1e-15)
