import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzycore import _core
from fuzzycore._distance.gower import Rules
from fuzzycore.similarity import pairwise_similarity, similarity_quality

from ..kernel_inputs import generators
from ..reference import similarity as oracle
from .tables import (
    CLASSES,
    TABLE,
    VALUES,
    WEIGHTS,
    random_table,
    random_target,
    random_weights,
    tables,
)


@pytest.mark.parametrize(
    ("y", "kind", "weights", "expected"),
    [
        (CLASSES, "crisp", WEIGHTS, 0.64),
        (CLASSES, "fuzzy", WEIGHTS, 0.688),
        (CLASSES, "fuzzy", [1, 0, 0], 0.68),
        (CLASSES, "fuzzy", [0, 1, 0], 0.68),
        (CLASSES, "fuzzy", [0, 0, 1], 0.72),
        (VALUES, "crisp", WEIGHTS, 0.831429),
        (VALUES, "fuzzy", WEIGHTS, 0.862),
    ],
)
def test_the_worked_example(y, kind, weights, expected):
    assert similarity_quality(TABLE, y, weights, kind=kind) == pytest.approx(expected, abs=1e-6)


@given(tables(), generators, st.booleans(), st.sampled_from([0, 0.5, 0.75, 1]))
def test_both_qualities_match_the_oracle(X, random, classes, threshold):
    y = random_target(random, len(X), classes)
    weights = random_weights(random, X) if random.integers(2) else None
    R, S = oracle.matrix(X, weights=weights), oracle.target_matrix(y)
    other = random.choice([0, 0.7])
    fuzzy = similarity_quality(X, y, weights)
    crisp = similarity_quality(
        X, y, weights, kind="crisp", threshold=threshold, target_threshold=other
    )
    assert fuzzy == pytest.approx(oracle.fuzzy_quality(R, S))
    assert crisp == pytest.approx(oracle.crisp_quality(R, S, threshold, 1 if classes else other))
    assert 0 <= min(fuzzy, crisp) <= max(fuzzy, crisp) <= 1


@pytest.mark.parametrize("kind", ["fuzzy", "crisp"])
def test_a_table_of_many_tiles_gives_the_matrixs_result_on_any_threads(kind):
    random = np.random.default_rng(0)
    X = random_table(random, 1030, ["real", "nominal", "whole"] * 2, 0.2)
    y = random.random(1030)
    R, S = pairwise_similarity(X), pairwise_similarity(y[:, None])
    near, alike = R >= 0.8 - 1e-9, S >= 0.8 - 1e-9
    expected = {
        "fuzzy": 1 - np.abs(R - S).mean(),
        "crisp": np.mean(2 * (near & alike).sum(1) / (near.sum(1) + alike.sum(1))),
    }
    (found,) = {similarity_quality(X, y, kind=kind, n_jobs=n_jobs) for n_jobs in (1, 2, 3)}
    assert found == pytest.approx(expected[kind], abs=1e-12)


@pytest.mark.parametrize("n", [5, 129, 2047, 2048])
def test_many_sets_of_weights_at_once_settle_close_calls_as_one_set_does(n):
    # Distances lie on the reach, or off it by far less than float32 resolves.
    random = np.random.default_rng(0)
    table = random.integers(0, 3, (n, 4)) / 2 + random.integers(0, 2, (n, 4)) * 1e-8
    rules = Rules(np.ones(4), np.full(4, np.inf), np.full(4, np.nan))
    sets = np.array([[0.2, 0.4, 0.4], [0.4, 0.1, 0.5], [0, 0, 1], [0.3, 0.3, 0.4], [0.6, 0.2, 0.2]])

    def score(weights):
        return _core.similarity.qualities(table, rules, (0.2 + 1e-10, 0.1), weights.ravel(), None)

    assert score(sets) == [score(weights)[0] for weights in sets]


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pl.Series])
@pytest.mark.parametrize(
    ("y", "kind"),
    [
        ([*range(20), 0], "class"),
        ([*range(21)], "numeric"),
        ([0.0, 1.0, 5.0] * 7, "numeric"),
        ([*map(str, range(21))], "class"),
    ],
)
def test_the_kind_of_target_follows_its_type(y, kind, form):
    X = np.arange(21.0)[:, None]
    assert similarity_quality(X, form(y)) == similarity_quality(X, y, target=kind)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": [1, 2, None, 4, 5]}, r"y\[2\] is missing"),
        ({"y": [1, 2, np.inf, 4, 5]}, r"y\[2\] is infinity"),
        ({"y": [1, 2]}, "5 and 2"),
        ({"target": "numeric"}, "y must hold numbers"),
        ({"kind": "sharp"}, "kind must be one of"),
        ({"threshold": 80}, r"threshold .* \[0, 1\]"),
        ({"X": np.zeros((2_000_001, 1)), "y": np.zeros(2_000_001)}, "the limit is 2,000,000"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        similarity_quality(**{"X": TABLE, "y": CLASSES} | arguments)


@pytest.mark.parametrize("total", [0.3, 2.5])
@pytest.mark.parametrize("y", [list("abaab"), [0.5, 2.0, 1.0, 4.0, 3.0]])
def test_the_fuzzy_quality_of_weights_with_another_sum(total, y):
    X = [[0, "u"], [4, "v"], [1, None], [None, "u"], [3, "v"]]
    R = [[max(0, 1 - total * (1 - r)) for r in row] for row in oracle.matrix(X, weights=[3, 1])]
    expected = oracle.fuzzy_quality(R, oracle.target_matrix(y))
    assert similarity_quality(X, y, [3, 1], total=total) == pytest.approx(expected)
