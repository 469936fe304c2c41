import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore import operators as op
from tests.operators.strategies import NAMED, round_degrees
from tests.reference import operators as oracle

WITH_FORMULAS = [
    (op.minimum, oracle.fold(oracle.minimum)),
    (op.probabilistic_sum, oracle.dual(oracle.fold(oracle.product))),
    (op.lukasiewicz, oracle.fold(oracle.lukasiewicz)),
    (op.Hamacher(0.5), oracle.fold(oracle.hamacher(0.5))),
    (op.Yager(2).conorm, oracle.dual(oracle.fold(oracle.yager(2)))),
    (op.del_amo.conjunction, oracle.del_amo_conjunction),
    (op.del_amo.disjunction, oracle.del_amo_disjunction),
]
OF_THREE = [operator for operator, _ in WITH_FORMULAS] + [
    op.Frank(0.1),
    op.drastic_sum,
    op.OWA([1, 2, 3]),
    op.WeightedAverage([1, 2, 3]),
    op.dual(op.product, op.SugenoYager(1, 2)),
    op.Custom(max),
]


@pytest.mark.parametrize(("operator", "formula"), WITH_FORMULAS, ids=map(repr, OF_THREE[:7]))
@given(row=st.lists(round_degrees, min_size=1, max_size=9))
def test_a_reduction_matches_the_oracle(operator, formula, row):
    assert operator.reduce(row) == pytest.approx(oracle.evaluate(formula, *row))


@pytest.mark.parametrize("shape", [(1,), (129,), (6554, 5), (3, 128, 4), (2, 301, 3), (0, 3)])
@pytest.mark.parametrize("order", "CF")
def test_every_axis_reduces_as_numpy_does(shape, order):
    x = np.array(np.random.default_rng(0).uniform(0.9, 1, shape), order=order)
    for axis in (None, *range(-x.ndim, x.ndim)):
        assert_array_equal(op.minimum.reduce(x, axis), x.min(axis, initial=1), strict=True)
        assert_array_equal(op.maximum.reduce(x, axis), x.max(axis, initial=0), strict=True)
        assert_allclose(op.product.reduce(x, axis), x.prod(axis), rtol=1e-12, atol=1e-300)


@pytest.mark.parametrize("operator", OF_THREE, ids=repr)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_calls_broadcast_agree_with_reductions_and_keep_the_float_type(operator, dtype):
    column, row = np.array([[0.25], [1]], dtype), np.array([0, 0.5, 0.875], dtype)
    stack = np.stack(np.broadcast_arrays(column, row, dtype(0.75)))
    for array in (column, row, stack):
        array.flags.writeable = False
    called, reduced = operator(column, row, 0.75), operator.reduce(stack, axis=0)
    assert called.dtype == reduced.dtype == dtype
    assert_allclose(called, reduced, atol=1e-6)
    assert isinstance(operator(*stack[:, 0, 1]), dtype)
    assert operator.reduce(np.empty((0, 3))).shape == (0,)


def test_float32_with_float64_gives_float64():
    assert op.product(np.ones(2, np.float32), np.ones(2)).dtype == np.float64


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">f8", np.float16, object])
def test_other_types_are_read_as_degrees(dtype):
    crisp = np.array([0, 1]).astype(dtype)
    assert_array_equal(op.bounded_sum(crisp, crisp), [0.0, 1.0], strict=True)


def test_a_reduction_of_one_operand_is_a_copy():
    x = np.full((3, 1), 0.5)
    assert not np.shares_memory(op.minimum.reduce(x), x)


def test_nothing_reduces_to_the_neutral_element():
    nothing = np.empty((2, 0))
    for triple in (op.del_amo, *map(op.DeMorganTriple, NAMED)):
        assert_array_equal(triple.conjunction.reduce(nothing), [1, 1])
        assert_array_equal(triple.disjunction.reduce(nothing), [0, 0])
    with pytest.raises(ValueError, match="empty along the axis"):
        op.OWA([1]).reduce(nothing)


@pytest.mark.parametrize("rule", [op.product, op.OWA([1, 1]), op.goguen], ids=repr)
@pytest.mark.parametrize(
    ("b", "error", "message"),
    [
        ([0.5, 1.2], ValueError, r"b\[1\] is 1.2"),
        ([-0.1, 0], ValueError, r"b\[0\] is -0.1"),
        (np.nan, ValueError, "b is NaN"),
        (np.ma.array([0.1, 0.2], mask=[0, 1]), ValueError, r"b\[1\] is"),
        ([0, 0, 0], ValueError, r"a has shape \(2,\), b has shape \(3,\)"),
        (None, TypeError, "b must be an array"),
    ],
)
def test_a_bad_operand_is_refused_with_its_place(rule, b, error, message):
    with pytest.raises(error, match=message):
        rule([0.5, 0.5], b)


def test_a_bad_reduction_is_refused():
    with pytest.raises(ValueError, match=r"degrees\[1, 0\] is 2.0"):
        op.maximum.reduce([[0], [2]])
    with pytest.raises(ValueError, match=r"axis of the shape \(2,\) of degrees.*got 1"):
        op.maximum.reduce([0, 1], axis=1)
    with pytest.raises(TypeError, match="axis must be a whole number"):
        op.maximum.reduce([0, 1], axis=0.0)


@pytest.mark.parametrize(
    "thing", [*OF_THREE, op.standard_negation, op.lukasiewicz_implicator, op.godel], ids=repr
)
def test_operators_survive_a_pickle_and_their_repr(thing):
    for copy in (pickle.loads(pickle.dumps(thing)), eval(repr(thing), dict(vars(op)))):
        assert copy == thing
        assert hash(copy) == hash(thing)


def test_different_operators_are_unequal():
    assert op.minimum != op.product
    assert op.Yager(2) != op.Frank(2)
    assert op.OWA([1, 2]) != op.WeightedAverage([1, 2])
    assert op.godel != op.goguen
