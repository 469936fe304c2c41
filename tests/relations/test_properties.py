import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from fuzzycore.relations import closure, properties

from ..kernel_inputs import squares
from ..reference import relations as oracle

t_norms = st.sampled_from(["max-min", "max-product", "max-lukasiewicz"])


@given(squares(7), t_norms, st.booleans())
def test_verdicts_and_counterexamples_are_the_oracles(relation, kind, close):
    relation = np.round(8 * (closure(relation) if close else relation)) / 8
    found, hollow = properties(relation, kind=kind), not relation.diagonal().any()
    for law, violations in oracle.violations(relation.tolist(), kind).items():
        if hasattr(found, law):
            assert getattr(found, law) == (not violations)
        elif hollow:
            assert (law in found.axioms) == (not violations)
        else:
            violations = set()
        assert found.counterexamples.get(law) in (violations or {None})


@pytest.mark.parametrize(
    ("name", "relation"),
    [
        ("proximity", [[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]]),
        ("similarity", [[1, 0.8, 0.5], [0.8, 1, 0.5], [0.5, 0.5, 1]]),
        ("preorder", [[1, 0.7], [0.3, 1]]),
        ("order", [[1, 0.7], [0, 1]]),
        ("premetric", [[0, 0, 5], [0, 0, 1], [5, 1, 0]]),
        ("quasimetric", [[0, 1, 5], [1, 0, 1], [5, 1, 0]]),
        ("semimetric", [[0, 0, 2], [0, 0, 2], [2, 2, 0]]),
        ("metric", [[0, 3, 4], [3, 0, 5], [4, 5, 0]]),
        ("ultrametric", [[0, 1, 4], [1, 0, 4], [4, 4, 0]]),
        (None, [[0.5, 0.2], [0.9, 0.5]]),
        (None, [[0, 2], [3, 0]]),
    ],
)
def test_names(name, relation):
    assert properties(relation).name == name


def test_rounding_breaks_no_law():
    line = np.random.default_rng(0).random((300, 1)) * [1e6, 3e6]
    distances = cdist(line, line)
    assert properties(distances).name == "metric"
    assert properties(closure(distances, kind="min-max")).name == "ultrametric"
    assert properties(np.exp(-distances / 1e6), kind="max-product").name == "similarity"


@pytest.mark.parametrize("far", [1e15, 1e308, np.inf])
def test_one_huge_distance_hides_no_violation(far):
    distances = [[0, 1, 5, far], [1, 0, 1, far], [5, 1, 0, far], [far, far, far, 0]]
    assert properties(distances).counterexamples["triangle inequality"] == (0, 1, 2)


def test_a_violation_in_the_last_rows_is_found():
    relation = np.eye(300)
    relation[297, 298] = relation[298, 299] = 0.9
    for kind in ("max-min", "max-product"):
        assert properties(relation, kind=kind).counterexamples["transitive"] == (297, 298, 299)


def test_only_a_dissimilarity_may_exceed_one():
    with pytest.raises(ValueError, match=r"R\[0, 1\] is 2.0; degrees"):
        properties([[1, 2], [2, 1]])
    with pytest.raises(ValueError, match=r"R\[0, 1\] is NaN"):
        properties([[0, np.nan], [2, 0]])
