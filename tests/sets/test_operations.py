import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore import operators, sets
from tests.operators.strategies import degrees, negations, round_degrees, t_norms
from tests.reference import sets as oracle
from tests.reference.operators import IMPLICATORS

KINDS = ["jaccard", "ratio", "difference"]
one_set = st.lists(degrees | round_degrees, min_size=1, max_size=8)
two_sets = st.lists(st.tuples(degrees, degrees), min_size=1, max_size=8).map(
    lambda pairs: [list(each) for each in zip(*pairs, strict=True)]
)
TRANSFORMS = [sets.complement, sets.very, sets.somewhat, sets.intensify, sets.normalize]
BINARY = [sets.union, sets.intersection, sets.inclusion, sets.similarity]


@given(pair=two_sets)
def test_the_default_algebra_is_zadehs(pair):
    a, b = pair
    assert sets.union(a, b).tolist() == list(map(max, a, b))
    assert sets.intersection(a, b, 0.5).tolist() == [
        min(*each, 0.5) for each in zip(a, b, strict=True)
    ]
    assert sets.complement(a).tolist() == [1 - x for x in a]


@given(t_norm=t_norms, negation=negations, a=round_degrees, b=round_degrees)
def test_the_complement_of_a_union_is_the_intersection_of_complements(t_norm, negation, a, b):
    triple = operators.DeMorganTriple(t_norm, negation)
    opposite = functools.partial(sets.complement, negation=triple)
    neither = sets.intersection(opposite(a), opposite(b), operator=triple)
    assert opposite(sets.union(a, b, operator=triple)) == pytest.approx(neither, abs=1e-6)


@pytest.mark.parametrize("operator", ["product", "probabilistic_sum", operators.Hamacher(1)])
def test_either_half_of_a_dual_pair_names_the_pair(operator):
    assert sets.union([0.5], [0.5], operator=operator) == 0.75
    assert sets.intersection([0.5], [0.5], operator=operator) == 0.25


def test_other_operators_are_applied_as_they_are():
    assert sets.union([0.5], [1], operator=operators.OWA([3, 1])) == 0.875
    assert sets.intersection([0.5], [1], operator=lambda a, b: a * b / 2) == 0.25


@given(a=one_set, alpha=round_degrees, strong=st.booleans())
def test_cuts_match_the_oracle(a, alpha, strong):
    assert sets.alpha_cut(a, alpha, strong=strong).tolist() == oracle.alpha_cut(a, alpha, strong)
    assert sets.support(a).tolist() == [x != 0 for x in a]
    assert sets.core(a).tolist() == [x == 1 for x in a]


def test_a_float32_degree_is_in_the_cut_at_the_level_that_it_spells():
    assert sets.alpha_cut(np.array([0.7], np.float32), np.float64(0.7))


@given(a=one_set, power=st.floats(0.01, 100))
def test_hedges_match_the_oracle(a, power):
    assert sets.hedge(a, power) == pytest.approx(oracle.hedge(a, power))
    assert sets.very(a) == pytest.approx(oracle.hedge(a, 2))
    assert sets.somewhat(a) == pytest.approx(oracle.hedge(a, 0.5))
    assert sets.intensify(a) == pytest.approx(oracle.intensify(a))


@pytest.mark.parametrize("power", [1e-300, 1e300])
def test_a_hedge_of_any_power_leaves_a_crisp_set_alone(power):
    assert_array_equal(sets.hedge(np.array([0, 1], np.float32), power), [0, 1])


@given(a=one_set.filter(any))
def test_a_normalised_set_has_height_one(a):
    assert_allclose(sets.normalize(a), oracle.normalize(a))
    assert sets.height(sets.normalize(a)) == 1


@given(pair=two_sets)
def test_measures_match_the_oracle(pair):
    a, b = pair
    assert sets.height(a) == max(a)
    assert sets.cardinality(a) == pytest.approx(sum(a))
    assert sets.cardinality(a, relative=True) == pytest.approx(sum(a) / len(a))
    assert sets.inclusion(a, b) == pytest.approx(oracle.inclusion(a, b))
    for name, implies in IMPLICATORS.items():
        assert sets.inclusion(a, b, implicator=name) == pytest.approx(min(map(implies, a, b)))
    for kind in KINDS:
        assert sets.similarity(a, b, kind=kind) == pytest.approx(oracle.similarity(a, b, kind))


@given(pair=two_sets, kind=st.sampled_from(KINDS))
def test_similarity_is_reflexive_and_symmetric_and_a_subset_is_wholly_included(pair, kind):
    a, b = pair
    assert sets.similarity(a, a, kind=kind) == 1
    assert 0 <= sets.similarity(a, b, kind=kind) == sets.similarity(b, a, kind=kind) <= 1
    assert sets.inclusion(a, sets.union(a, b)) == 1


def test_measures_give_the_hand_worked_values():
    a, b = [0.2, 0.8, 0, 1], [0.4, 0.2, 0, 0.5]
    assert sets.inclusion(a, b) == pytest.approx(0.9 / 2)
    assert sets.inclusion(b, a) == pytest.approx(0.9 / 1.1)
    expected = [0.9 / 2.2, (0.5 + 0.25 + 1 + 0.5) / 4, (0.8 + 0.4 + 1 + 0.5) / 4]
    assert [sets.similarity(a, b, kind=kind) for kind in KINDS] == pytest.approx(expected)


def test_a_single_number_counts_once_for_each_element():
    assert sets.inclusion(0.5, [1, 0.25]) == 0.75


@pytest.mark.parametrize("function", [*TRANSFORMS, lambda a: sets.union(a, a, 0.1)])
def test_a_new_set_has_the_shape_and_float_type_of_the_old(function):
    a = np.array([[0.25, 0.5], [0, 1]], np.float32)
    a.flags.writeable = False
    result = function(a)
    assert (result.shape, result.dtype, result.flags.writeable) == (a.shape, a.dtype, True)
    assert isinstance(function(0.5), float)


@pytest.mark.parametrize("function", [*TRANSFORMS, sets.core, sets.height, sets.cardinality])
def test_a_bad_degree_is_refused_with_its_place(function):
    for a in ([0.5, 1.5], [0.5, np.nan], np.ma.array([0.5, 0.5], mask=[0, 1])):
        with pytest.raises(ValueError, match=r"degrees\[1\] is"):
            function(a)


@pytest.mark.parametrize("function", BINARY)
def test_sets_must_hold_degrees_over_the_same_elements(function):
    with pytest.raises(ValueError, match=r"a has shape \(3,\), b has shape \(2,\)"):
        function([0.1, 0.2, 0.3], [0.1, 0.2])
    with pytest.raises(ValueError, match=r"b\[0\] is -1.0"):
        function([0], [-1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sets.alpha_cut([0.5], 1.5), "alpha must lie in .*got 1.5"),
        (lambda: sets.alpha_cut([0.5], np.nan), "alpha must be finite"),
        (lambda: sets.hedge([0.5], 0), "power must be greater than 0"),
        (lambda: sets.normalize([0, 0]), "the set is empty"),
        (lambda: sets.similarity([1], [1], kind="cosine"), "kind must be one of"),
        (lambda: sets.similarity([], [], kind="ratio"), "at least one element"),
        (lambda: sets.cardinality([], relative=True), "at least one element"),
    ],
)
def test_a_question_without_an_answer_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_other_half_of_a_triple_stands_for_the_right_one():
    amo, skewed = operators.del_amo, operators.dual("product", operators.SugenoYager(w=2))
    assert sets.union(0.2, 0.3, operator=amo.conjunction) == pytest.approx(0.44 / 2.12)
    for name in ("del_amo", amo.disjunction):
        assert sets.intersection(0.2, 0.3, operator=name) == pytest.approx(0.18 / 1.12)
    assert sets.intersection(0.5, 0.2, operator=skewed) == 0.1
    with pytest.raises(TypeError, match="must be an operator"):
        sets.union(0.2, 0.3, operator=operators.godel)


def test_union_and_intersection_broadcast():
    assert sets.union([[0.1], [0.5]], [0.2, 0.7]).tolist() == [[0.2, 0.7], [0.5, 0.7]]
    assert sets.intersection([[0.1], [0.5]], [0.2, 0.7]).tolist() == [[0.1, 0.1], [0.2, 0.5]]
