import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzycore import operators as op
from tests.operators.strategies import NAMED
from tests.reference import operators as oracle

GRID = [0, 0.5, 1]


def uninorm(neutral):
    return lambda a, b: max(a, b) if min(a, b) >= neutral else min(a, b)


@st.composite
def tables(draw):
    """An operator on three levels, a few entries away from one that obeys many laws."""
    start = draw(st.sampled_from([min, max, uninorm(0.5), lambda a, b: a, lambda a, b: 0.5]))
    table = {(a, b): start(a, b) for a in GRID for b in GRID}
    changes = st.dictionaries(st.sampled_from(list(table)), st.sampled_from(GRID), max_size=3)
    return table | draw(changes)


@given(table=tables())
def test_verdicts_match_the_oracle_and_each_failure_has_a_counterexample(table):
    found = op.check_operator(lambda a, b: table[a, b], grid=GRID)
    expected = oracle.laws(lambda a, b: table[a, b], GRID)
    assert {law: getattr(found, law) for law in expected} == expected
    failed = {law for law, verdict in expected.items() if verdict is False or verdict is None}
    assert set(found.counterexamples) == failed


@pytest.mark.parametrize(
    "t_norm", [*NAMED, op.Hamacher(0), op.Yager(0.5), op.Frank(1e-9)], ids=repr
)
def test_norms_are_recognised(t_norm):
    both, either = op.check_operator(t_norm), op.check_operator(t_norm.conorm)
    assert (both.is_t_norm, both.is_t_conorm) == (True, False)
    assert (either.is_t_norm, either.is_t_conorm) == (False, True)
    assert both.idempotent == (t_norm == op.minimum)


def test_del_amo_is_no_t_norm():
    found = op.check_operator(op.del_amo.conjunction)
    assert (found.boundary, found.monotone, found.symmetric) == (True, True, True)
    assert (found.associative, found.neutral_element, found.is_t_norm) == (False, None, False)


def test_counterexamples_say_where_each_law_breaks():
    found = op.check_operator(lambda a, b: a * (1 - b), grid=[0, 1])
    assert {law: repr(example) for law, example in found.counterexamples.items()} == {
        "boundary": "A(1, 1) = 0, not 1",
        "monotone": "A(1, 0) = 1, but A(1, 1) = 0",
        "symmetric": "A(0, 1) = 0, but A(1, 0) = 1",
        "associative": "A(A(1, 0), 1) = 0, but A(1, A(0, 1)) = 1",
        "idempotent": "A(1, 1) = 0, not 1",
        "compensative": "A(1, 1) = 0, beyond the nearest operand, 1",
        "self_dual": "N(A(0, 0)) = 1, but A(1, 1) = 0",
        "neutral_element": "A(0, 1) = 0, not 1 (the best candidate is 0)",
    }
    example = found.counterexamples["associative"]
    assert (example.point, example.found, example.expected) == ((1, 0, 1), 0, 1)


def test_a_neutral_element_is_sought_on_the_grid():
    assert op.check_operator(uninorm(0.3)).neutral_element == 0.3
    assert op.check_operator(uninorm(1 / 3), grid=[0.2, 1 / 3, 0.6]).neutral_element == 1 / 3


def test_self_duality_depends_on_the_negation():
    def quadratic_mean(a, b):
        return ((a * a + b * b) / 2) ** 0.5

    assert not op.check_operator(quadratic_mean, grid=GRID).self_dual
    assert op.check_operator(quadratic_mean, grid=GRID, negation=op.SugenoYager(w=2)).self_dual


def test_operators_of_more_operands_are_checked_whole():
    median = op.check_operator(op.OWA([0, 1, 0]))
    assert (median.symmetric, median.self_dual, median.associative) == (True, True, False)
    assert not op.check_operator(op.WeightedAverage([1, 1, 2])).symmetric
    assert op.check_operator(lambda a, b, c: a * b * c, n_operands=3, grid=GRID).is_t_norm


def test_the_tolerance_decides_what_counts_as_rounding():
    def shrunk(a, b):
        return min(a, b) * (1 - 1e-6)

    assert not op.check_operator(shrunk, grid=GRID).boundary
    assert op.check_operator(shrunk, grid=GRID, tolerance=1e-5).is_t_norm


@pytest.mark.parametrize(
    ("name", "value"),
    [("n_operands", 1), ("grid", [0.5, 2]), ("tolerance", -1), ("negation", "no")],
)
def test_a_bad_option_is_refused_by_name(name, value):
    with pytest.raises(ValueError, match=f"^{name}"):
        op.check_operator(min, **{name: value})


def test_a_function_that_leaves_the_unit_interval_is_refused_with_the_point():
    with pytest.raises(ValueError, match=r"\(0.5, 1.0\) is 1.5"):
        op.check_operator(lambda a, b: a + b, grid=GRID)
