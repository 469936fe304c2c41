import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzycore import operators as op
from tests.operators.strategies import negations, round_degrees, t_norms
from tests.reference import operators as oracle

rows = st.lists(round_degrees, min_size=2, max_size=4)


@given(row=rows, lam=st.floats(-0.9, 10), w=st.floats(0.5, 2))
def test_a_dual_matches_the_oracle(row, lam, w):
    formula = oracle.dual(oracle.fold(oracle.einstein), oracle.sugeno_yager(lam, w))
    found = op.dual("einstein", op.SugenoYager(lam, w))(*row)
    assert found == pytest.approx(oracle.evaluate(formula, *row))


@given(t_norm=t_norms | st.just(op.del_amo.conjunction), negation=negations, row=rows)
def test_a_triple_obeys_de_morgans_laws(t_norm, negation, row):
    triple = op.DeMorganTriple(t_norm, negation)
    both, either, negated = triple.conjunction.reduce, triple.disjunction.reduce, negation(row)
    # With w = 2, a negation takes the square root of the rounding error of a degree near 1.
    assert negation(both(row)) == pytest.approx(either(negated), abs=1e-6)
    assert negation(either(row)) == pytest.approx(both(negated), abs=1e-6)


@given(t_norm=t_norms, negation=negations)
def test_the_dual_of_a_dual_is_the_operator(t_norm, negation):
    for operator in (t_norm, t_norm.conorm):
        assert op.dual(op.dual(operator, negation), negation) == operator


def test_minimum_and_drastic_have_one_dual_under_every_negation():
    assert op.dual("minimum", op.SugenoYager(3, 50)) == op.maximum
    assert op.dual("drastic", op.SugenoYager(3, 50)) == op.drastic_sum


def test_the_dual_of_an_owa_reverses_its_weights():
    assert op.dual(op.OWA([3, 1]))(0.2, 1) == pytest.approx(0.4)


def test_del_amo_takes_all_operands_at_once():
    both = op.del_amo.conjunction
    assert both(0.5, 0.5, 0.5) == pytest.approx(0.3)  # (3/8) / (10/8)
    assert both(both(0.5, 0.5), 0.5) == pytest.approx(0.5)  # 1/2 is a fixed point of pairs
    assert op.del_amo.disjunction(0.2, 0.5) == pytest.approx(1 / 3)  # 0.6 / 1.8


def test_a_triple_can_be_given_by_name_or_by_its_conjunction():
    assert op.as_triple(None) == op.as_triple("minimum") == op.DeMorganTriple()
    assert op.as_triple("del_amo") == op.as_triple(op.del_amo) == op.del_amo
    assert op.as_triple(op.Frank(2)).disjunction == op.Frank(2).conorm


def test_a_triple_survives_a_pickle():
    triple = op.DeMorganTriple(op.Yager(2), op.SugenoYager(1))
    assert pickle.loads(pickle.dumps(triple)) == triple


def test_a_conorm_is_no_conjunction():
    with pytest.raises(ValueError, match="Pass minimum"):
        op.DeMorganTriple("maximum")


def test_a_dual_keeps_small_float32_degrees():
    conorm = op.dual("product", op.SugenoYager(w=5))
    assert conorm(np.float32([0.03]), 0) == pytest.approx(0.03)


def test_the_checker_counts_the_operands_of_a_dual_average():
    assert op.check_operator(op.dual(op.OWA([1, 2, 3]))).idempotent
