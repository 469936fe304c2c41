import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fuzzycore import operators as op
from tests.operators.strategies import NAMED


@pytest.mark.parametrize("operator", NAMED + [each.conorm for each in NAMED], ids=repr)
def test_an_operator_is_found_under_its_name(operator):
    assert op.as_operator(repr(operator)) == getattr(op, repr(operator)) == operator


@pytest.mark.parametrize(
    ("find", "given", "error", "message"),
    [
        (op.as_operator, "min", ValueError, "operator must be one of 'minimum', 'maximum'"),
        (op.as_operator, "yager", ValueError, r"Pass Yager\(p\)"),
        (op.as_operator, op.Frank, ValueError, r"Pass Frank\(s\)"),
        (op.as_operator, 3, TypeError, "operator must be an operator"),
        (op.as_operator, op.standard_negation, TypeError, "function of two degrees"),
        (op.as_negation, "sugeno", ValueError, "negation must be one of 'standard'"),
        (op.as_negation, op.product, TypeError, "negation must be 'standard' or"),
        (op.as_implicator, "product", ValueError, "implicator must be one of 'lukasiewicz'"),
        (op.as_triple, "min", ValueError, "triple must be one of"),
        (op.Custom, "max", TypeError, "function must be callable"),
    ],
)
def test_a_wrong_choice_is_refused_with_the_right_ones(find, given, error, message):
    with pytest.raises(error, match=message):
        find(given)


def test_a_function_of_two_is_folded_from_the_left_unless_variadic():
    def mean(*degrees):
        return sum(degrees) / len(degrees)

    assert op.Custom(mean)(0, 0.5, 1) == 0.625
    assert op.Custom(mean, variadic=True)(0, 0.5, 1) == 0.5


def test_a_function_may_branch_on_its_operands():
    nilpotent = op.as_operator(lambda a, b: min(a, b) if a + b > 1 else 0)
    assert_array_equal(nilpotent([0.2, 0.8], 0.5), [0, 0.5])


def test_a_function_that_works_in_place_leaves_the_input_alone():
    x = np.full((2, 3), 0.5)
    op.Custom(lambda a, b: np.multiply(a, b, out=a), vectorized=True).reduce(x, axis=0)
    assert_array_equal(x, 0.5)


def test_a_result_just_past_one_is_rounded_to_it():
    assert op.Custom(lambda a, b: 1 + 2**-52)(1, 1) == 1


@pytest.mark.parametrize(
    ("operator", "message"),
    [
        (op.as_operator(np.add), r"add\(0.75, 0.5\) is 1.25"),
        (op.Custom(lambda a, b: np.nan), r"\(0.25, 0.5\) is nan"),
        (op.Custom(lambda a, b: np.mean([a, b]), vectorized=True), "one value per point"),
    ],
)
def test_a_result_that_is_no_degree_is_refused(operator, message):
    with pytest.raises(ValueError, match=message):
        operator([0.25, 0.75], 0.5)
