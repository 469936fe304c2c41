import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore import operators, rough
from fuzzycore._utils.batches import batches
from fuzzycore.similarity import pairwise_similarity

from ..kernel_inputs import generators, sizes
from ..reference import rough as oracle
from ..reference import similarity
from ..similarity.tables import (
    CLASSES,
    TABLE,
    VALUES,
    WEIGHTS,
    random_table,
    random_target,
    random_weights,
    tables,
)
from ..test_runtime import output_of

IN_A = [True, True, False, False, False]
DUALS = [("lukasiewicz", "lukasiewicz"), ("minimum", "kleene_dienes"), ("product", "reichenbach")]
duals = st.sampled_from([{"t_norm": t_norm, "implicator": other} for t_norm, other in DUALS])
combinations = st.sampled_from(["lukasiewicz", "mean"])
thresholds = st.sampled_from([None, None, 0, 0.75, 1])


@pytest.mark.parametrize(
    ("function", "second", "options", "expected"),
    [
        (rough.lower_approximation, IN_A, {"threshold": 0.8}, [1, 0, 0, 0, 0]),
        (rough.upper_approximation, IN_A, {"threshold": 0.8}, [1, 1, 1, 0, 0]),
        (rough.boundary, IN_A, {"threshold": 0.8}, [0, 1, 1, 0, 0]),
        (rough.accuracy, IN_A, {"threshold": 0.8}, 1 / 3),
        (rough.quality, IN_A, {"threshold": 0.8}, 1 / 2),
        (rough.membership, IN_A, {"threshold": 0.8}, [1, 2 / 3, 1 / 2, 0, 0]),
        (rough.positive_region, CLASSES, {"threshold": 0.8}, [1, 0, 0, 1, 1]),
        (rough.dependency, CLASSES, {"threshold": 0.8}, 0.6),
        (rough.lower_approximation, IN_A, {}, [0.2875, 0.1875, 0, 0, 0]),
        (rough.upper_approximation, IN_A, {}, [1, 1, 0.8125, 0.4, 0.1]),
        (rough.positive_region, CLASSES, {}, [0.2875, 0.1875, 0.1875, 0.6, 0.9]),
        (rough.dependency, CLASSES, {}, 0.4325),
        (rough.dependency, VALUES, {}, 0.8325),
        (
            rough.lower_approximation,
            IN_A,
            {"owa": 3},
            [0.54375, 0.44375, 0.277083, 0.18125, 0.214583],
        ),
    ],
)
def test_the_worked_example(function, second, options, expected):
    assert_allclose(
        function(TABLE, second, weights=WEIGHTS, combine="mean", **options), expected, atol=1e-6
    )


@given(tables(), generators, duals, thresholds, sizes(70), st.booleans(), combinations)
def test_tables_and_relations_match_the_oracle(X, random, names, threshold, k, classes, combine):
    weights, concept = random_weights(random, X), random.random(len(X)).round(1).tolist()
    y, R = random_target(random, len(X), classes), similarity.matrix(X, weights=weights)
    R = R if combine == "mean" else oracle.t_norm_matrix(X, weights)
    cut, S = oracle.cut(R, threshold), similarity.target_matrix(y)
    expected = [
        (rough.lower_approximation, concept, oracle.lower(cut, concept, names["implicator"], k)),
        (rough.upper_approximation, concept, oracle.upper(cut, concept, names["t_norm"], k)),
        (rough.membership, concept, oracle.membership(cut, concept)),
        (rough.positive_region, y, oracle.positive(cut, S, names["implicator"], k)),
    ]
    options = names | {"threshold": threshold, "owa": k}
    for function, second, degrees in expected:
        found = function(X, second, weights=weights, combine=combine, **options)
        assert_allclose(found, degrees, atol=1e-12)
        assert 0 <= found.min() <= found.max() <= 1
        given = function(np.clip(R, 0, 1), second, precomputed=True, **options)
        assert_allclose(given, degrees, atol=1e-12)


def test_every_operator_of_the_package_is_taken_by_name_or_itself():
    concept, R = [0.95, 0.6, 0.2, 0, 0.45], oracle.t_norm_matrix(TABLE, [1] * 3)
    for t_norm in "einstein", operators.Hamacher(2), oracle.T_NORMS["einstein"]:
        upper = rough.upper_approximation(TABLE, concept, t_norm=t_norm, owa=2)
        assert_allclose(upper, oracle.upper(R, concept, "einstein", 2))
    for implicator in "godel", operators.godel:
        lower = rough.lower_approximation(TABLE, concept, implicator=implicator)
        assert_allclose(lower, oracle.lower(R, concept, "godel", 1))


@given(tables(40), generators, duals, thresholds)
def test_the_laws_of_approximations(X, random, names, threshold):
    def both(concept, owa=None):
        options = names | {"threshold": threshold, "owa": owa}
        functions = rough.lower_approximation, rough.upper_approximation
        return np.array([function(X, concept, **options) for function in functions])

    concept = random.random(len(X))
    lower, upper = found = both(concept)
    assert (lower <= concept).all()
    assert (concept <= upper).all()
    assert (both(np.sqrt(concept)) >= found - 1e-15).all()
    assert_allclose(lower, 1 - both(1 - concept)[1], atol=1e-12)
    assert_array_equal(both(concept, 1), found)
    softened = np.diff([found, both(concept, 2), both(concept, 5)], axis=0)
    assert (softened[:, 0] >= -1e-15).all()
    assert (softened[:, 1] <= 1e-15).all()


@settings(max_examples=25)
@given(tables(kinds=("nominal",), missing=(0,)), generators)
def test_a_threshold_of_one_gives_pawlaks_sets(X, random):
    concept = random.random(len(X)) < 0.7
    groups = [
        [inside for other, inside in zip(X, concept, strict=True) if other == row] for row in X
    ]
    assert rough.lower_approximation(X, concept, threshold=1).tolist() == list(map(all, groups))
    assert rough.upper_approximation(X, concept, threshold=1).tolist() == list(map(any, groups))


@pytest.mark.parametrize("implicator", ["lukasiewicz", "godel"])
def test_a_threshold_of_one_tells_apart_the_close_values_of_a_wide_range(implicator):
    X = np.array([["1970-01-01T00:00:00"], ["2020-01-01T00:00:00"], ["2020-01-01T00:00:01"]], "M8")
    assert rough.dependency(X, ["a", "a", "b"], threshold=1, implicator=implicator) == 1
    assert rough.dependency(X[[0, 1, 1]], ["a", "a", "b"], threshold=1) == pytest.approx(1 / 3)


@pytest.mark.parametrize("owa", [None, 60])
def test_tiles_threads_and_batches_change_nothing(owa, monkeypatch):
    random = np.random.default_rng(0)
    X, y = random_table(random, 600, ["real", "nominal", "whole"] * 2, 0.2), random.random(600)
    whole, shares = rough.positive_region(X, y, owa=owa, n_jobs=2), rough.membership(X, y)
    monkeypatch.setattr(batches, "__defaults__", (20_000,))
    assert_array_equal(rough.positive_region(X, y, owa=owa, n_jobs=1), whole)
    assert_array_equal(rough.membership(X, y), shares)
    given = rough.positive_region(pairwise_similarity(X), y, owa=owa, precomputed=True)
    assert_allclose(given, rough.positive_region(X, y, owa=owa, combine="mean"), atol=1e-12)


@given(tables(40), generators, duals, thresholds, st.sampled_from([None, 3]), st.booleans())
def test_a_further_column_never_lowers_the_dependency(X, random, names, threshold, owa, classes):
    y, options = random_target(random, len(X), classes), {"threshold": threshold, "owa": owa}
    parts = ([row[: count + 1] for row in X] for count in range(len(X[0])))
    found = [rough.dependency(part, y, **names, **options) for part in parts]
    assert (np.diff(found) >= -1e-12).all()


def test_a_constant_column_leaves_the_dependency():
    assert rough.dependency([["a", 1], ["b", 1]], [0, 1]) == 1


def test_degenerate_concepts_and_tables():
    assert rough.accuracy(TABLE, [0] * 5) == rough.quality(TABLE, [0] * 5) == 1
    assert rough.dependency(TABLE, ["A"] * 5) == rough.dependency(TABLE, [2.5] * 5) == 1
    assert rough.dependency([[1, None]] * 5, CLASSES) == 0
    assert rough.membership(np.zeros((2, 2)), [1, 0], precomputed=True).tolist() == [0, 0]


def test_a_float32_degree_meets_its_own_threshold():
    R = np.array([[1, 0.7], [0.7, 1]], np.float32)
    assert rough.upper_approximation(R, [1, 0], threshold=0.7, precomputed=True).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"concept": [0, 1, 2, 0, 0]}, r"concept\[2\] is 2"),
        ({"concept": np.ma.masked_equal([0, 1, 9, 0, 0], 9)}, r"concept\[2\] is NaN"),
        ({"concept": [0, 1]}, "one value per row"),
        ({"threshold": 1.5}, "threshold"),
        ({"owa": 0}, "owa"),
        ({"t_norm": "maximum"}, "not a conorm"),
        ({"implicator": "product"}, "implicator must be one of"),
        ({"X": np.ones((5, 4)), "precomputed": True}, "square"),
        ({"X": 2 * np.eye(5), "precomputed": True}, r"X\[0, 0\] is 2"),
        (
            {"X": np.eye(5), "precomputed": True, "weights": [1] * 5},
            "None for a precomputed relation",
        ),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        rough.lower_approximation(**{"X": TABLE, "concept": IN_A} | arguments)


def test_rough_sets_and_the_swarm_do_not_load_scikit_learn():
    script = """
        import sys
        from fuzzycore import optimize, rough
        rough.dependency([[1, "a"], [2, "b"]], [0, 1])
        optimize.particle_swarm(np.ravel, [(0, 1)])
        print({"sklearn", "scipy"} & set(sys.modules))
    """
    assert output_of(script) == "set()"
