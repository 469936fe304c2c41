from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from fuzzycore import compose, operators

from ..kernel_inputs import dtypes, generators, orders, random_relation, relations, sizes
from ..reference import relations as oracle

kinds = st.sampled_from(list(oracle.KINDS))


def assert_matches(actual, expected, kind):
    """Exactly, for the kinds that only select entries."""
    exact = kind in ("max-min", "min-max")
    assert_allclose(actual, expected, rtol=0, atol=0 if exact else 20 * np.finfo(actual.dtype).eps)


@st.composite
def chains(draw, *limits):
    counts, dtype = [draw(sizes(limit)) for limit in draw(st.permutations(limits))], draw(dtypes)
    shapes = pairwise(counts)
    return [np.asarray(draw(relations(shape)), dtype, order=draw(orders)) for shape in shapes]


@given(chains(140, 70, 9), kinds)
def test_composition_equals_the_oracle(chain, kind):
    left, right = chain
    composed = compose(left, right, kind=kind)
    assert composed.dtype == left.dtype
    assert_matches(composed, oracle.compose(left.tolist(), right.tolist(), kind), kind)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("rows", [1, 8, 9])
def test_a_few_long_rows_are_composed_in_parts(rows, order):
    random = np.random.default_rng(0)
    left, right = random.random((rows, 600)), np.asarray(random.random((600, 1029)), order=order)
    expected = [np.minimum(row[:, None], right).max(axis=0) for row in left]
    assert_array_equal(compose(left, right, n_jobs=2), expected)


@given(chains(300, 140, 70, 40), kinds)
def test_composition_is_associative_and_reverses_under_transposition(chain, kind):
    r, s, t = chain
    rs = compose(r, s, kind=kind)
    assert_matches(compose(rs, t, kind=kind), compose(r, compose(s, t, kind=kind), kind=kind), kind)
    assert_array_equal(rs.T, compose(s.T, r.T, kind=kind))


@given(generators, dtypes, st.sampled_from(["minimum", "product", "lukasiewicz"]))
def test_the_kernels_t_norms_are_those_of_operators(random, dtype, name):
    a, b = (np.append(random.random(40), [0, 0.5, 1]).astype(dtype) for _ in range(2))
    composed = compose(a[:, None], b[None], kind="max-" + name.replace("minimum", "min"))
    assert_array_equal(composed, getattr(operators, name)(a[:, None], b))


@settings(max_examples=15)
@given(generators, kinds, dtypes, st.sampled_from([None, 3]), st.sampled_from([0.02, 1]))
def test_paths_through_weak_arcs_are_found_after_the_strongest(random, kind, dtype, levels, share):
    left = random_relation(random, (9, 300), share, levels).astype(dtype)
    right = random.random((300, 37)).astype(dtype)
    right[:, 20] = left[0] < 0.3
    composed = compose(left, right, kind=kind)
    assert_matches(composed, oracle.compose(left.tolist(), right.tolist(), kind), kind)


def test_a_long_middle_on_threads():
    random = np.random.default_rng(0)
    left, right = random_relation(random, (70, 4200), 0.5, None), random.random((4200, 67))
    expected = [np.minimum(row[:, None], right).max(axis=0) for row in left]
    assert_array_equal(compose(left, right, n_jobs=3), expected)


def test_vectors_compose_as_in_a_matrix_product():
    matrix = [[0.9, 0.1, 0.3], [0.5, 0.7, 0.0]]
    assert compose([0.2, 1], matrix).tolist() == [0.5, 0.7, 0.2]
    assert compose(matrix, [0.4, 0.6, 1]).tolist() == [0.4, 0.6]
    assert compose([0.2, 1], [0.9, 0.5]) == 0.5


def test_the_result_is_as_wide_as_the_wider_input():
    crisp = np.array([[False, True], [False, False]])
    assert compose(crisp, crisp.T).tolist() == [[True, False], [False, False]]
    for other in (bool, np.float32, np.float64):
        assert compose(crisp, crisp.astype(other)).dtype == other


def test_negative_zero_is_zero():
    for kind in oracle.KINDS:
        left = [[-0.0, 0.5], [0.75, -0.0]]
        assert_array_equal(compose(left, left, kind=kind), oracle.compose(left, left, kind))


@pytest.mark.parametrize(
    ("left", "right", "options", "message"),
    [
        (np.ones((2, 3)), np.ones((1, 3)), {}, r"\(2, 3\); got shape \(1, 3\)"),
        (np.ones((2, 2, 2)), np.eye(2), {}, "one row for each column of R"),
        (0.5, np.eye(2), {}, "one row for each column of R"),
        (np.eye(2), [[0, 1.2], [0, 0]], {}, r"S\[0, 1\] is 1.2; degrees must lie in \[0, 1\]"),
        (np.eye(2), [0, np.nan], {}, r"S\[1\] is NaN"),
        ([[0, -1]], np.eye(2), {"kind": "min-max"}, r"R\[0, 1\] is -1.0; distances"),
        (np.empty((2, 0)), np.empty((0, 2)), {}, "R must not be empty"),
        (sparse.eye(2), np.eye(2), {}, "sparse input is not supported"),
        (np.eye(2), np.eye(2), {"kind": "maxmin"}, "kind must be one of 'max-min'"),
        (np.ones((10**6, 1)), np.ones((1, 10**6)), {}, "7,450.6 GiB"),
    ],
)
def test_bad_input_is_explained(left, right, options, message):
    with pytest.raises((ValueError, TypeError, MemoryError), match=message):
        compose(left, right, **options)
