import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from fuzzycore import closure, compose

from ..kernel_inputs import FORMS, random_relation, shaped, squares
from ..reference import relations as oracle
from .test_compose import assert_matches, kinds


def test_worked_examples():
    proximity = [[1, 0.8, 0, 0.1], [0.8, 1, 0.4, 0], [0, 0.4, 1, 0], [0.1, 0, 0, 1]]
    similarity = [[1, 0.8, 0.4, 0.1], [0.8, 1, 0.4, 0.1], [0.4, 0.4, 1, 0.1], [0.1, 0.1, 0.1, 1]]
    assert closure(proximity).tolist() == similarity
    assert closure([[0, 0.7], [0.3, 0]]).tolist() == [[0.3, 0.7], [0.3, 0.3]]


def as_kind(relation, kind):
    """For "min-max", distances above 1, with infinity where there is no arc."""
    return np.where(relation > 0, 9 * (1 - relation), np.inf) if kind == "min-max" else relation


@pytest.mark.parametrize("kind", oracle.KINDS)
@given(relation=squares(34))
def test_closure_equals_the_oracle(relation, kind):
    relation = as_kind(relation, kind)
    before = relation.copy()
    closed = closure(relation, kind=kind)
    assert closed.dtype == relation.dtype
    assert_matches(closed, oracle.closure(relation.tolist(), kind), kind)
    assert_array_equal(relation, before)


@given(squares(520), kinds)
def test_closure_is_the_repeated_composition_across_tile_edges(relation, kind):
    relation = expected = as_kind(relation, kind)
    best = np.minimum if kind == "min-max" else np.maximum
    while ((longer := best(expected, compose(expected, expected, kind=kind))) != expected).any():
        expected = longer
    closed = closure(relation, kind=kind)
    assert_matches(closed, expected, kind)
    assert_matches(closure(closed, kind=kind), closed, kind)
    if (relation == relation.T).all():
        assert_array_equal(closed, closed.T)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("levels", [None, 4])
def test_threads_give_warshalls_result(form, levels):
    random = np.random.default_rng(0)
    relation = shaped(random_relation(random, (330, 330), 0.9, levels), form, random)
    expected = relation.copy()
    for k in range(len(relation)):
        expected = np.maximum(expected, np.minimum(expected[:, [k]], expected[k]))
    assert_array_equal(closure(relation, n_jobs=3), expected)
    assert_array_equal(closure(1 - relation, kind="min-max", n_jobs=3), 1 - expected)
    one, three = (closure(relation, kind="max-product", n_jobs=n_jobs) for n_jobs in (1, 3))
    assert_array_equal(one, three)


@given(squares(70), st.sampled_from([0.125, 0.5, 1]))
def test_each_cut_is_the_reachability_of_the_relations_cut(relation, level):
    crisp = relation >= level
    expected = np.zeros_like(crisp)
    for source in range(len(crisp)):
        expected[source, list(oracle.hops(crisp.tolist(), source))] = True
    assert_array_equal(closure(relation) >= level, expected)
    assert_array_equal(closure(crisp), expected, strict=True)


@given(squares(300, ["symmetric"]).filter(lambda relation: len(relation) > 1))
def test_a_proximity_closes_to_scipys_cophenetic_distances(relation):
    np.fill_diagonal(relation, 1)
    expected = cophenet(linkage(squareform(1 - relation.astype(float)), "single"))
    assert_allclose(squareform(1 - closure(relation).astype(float)), expected, rtol=0, atol=0)


@pytest.mark.parametrize("place", [(0, 299), (299, 0), (255, 256), (298, 299), (17, 3)])
def test_one_unmatched_arc_is_not_taken_for_symmetry(place):
    relation = np.eye(300)
    relation[place] = 1e-300
    assert_array_equal(closure(relation), relation)


@pytest.mark.parametrize("value", [1.2, -0.1, np.nan, np.inf])
@pytest.mark.parametrize("places", [[(3, 270)], [(270, 3)], [(3, 270), (270, 3)], [(299, 299)]])
@pytest.mark.parametrize("order", "CF")
def test_a_degree_out_of_range_is_named(value, places, order):
    relation = np.eye(300, order=order)
    for place in places:
        relation[place] = value
    with pytest.raises(ValueError, match=rf"(?i)R\[{places[0][0]}, {places[0][1]}\] is {value};"):
        closure(relation)


@pytest.mark.parametrize(
    ("relation", "message"),
    [
        (np.ones((2, 3)), r"square matrix.*\(2, 3\)"),
        (np.ones(4), "square matrix"),
        (np.empty((0, 0)), "R must not be empty"),
        (np.ma.masked_equal(np.eye(2), 0), r"R\[0, 1\] is NaN"),
        (np.broadcast_to(0.5, (10**6, 10**6)), "7,450.6 GiB"),
    ],
)
def test_bad_input_is_explained(relation, message):
    with pytest.raises((ValueError, MemoryError), match=message):
        closure(relation)


def test_negative_zero_is_zero():
    assert closure([[0.3, -0.0], [0, 0.3]], kind="max-lukasiewicz").tolist() == [[0.3, 0], [0, 0.3]]


def test_frames_pair_up_by_position_unless_their_labels_disagree():
    frame = pd.DataFrame([[1, 0.2], [0.9, 1]], index=["a", "b"], columns=["a", "b"])
    assert_array_equal(closure(frame), frame)
    assert closure(frame > 0.5).dtype == closure([[True]]).dtype == bool
    with pytest.raises(ValueError, match="same labels in another order"):
        closure(frame[["b", "a"]])
    with pytest.raises(ValueError, match="same labels in another order"):
        compose(pd.Series({"b": 1.0, "a": 0.0}), frame)
