"""Pruned schemes, their rules, and what possibility and necessity mean."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.metrics import roc_auc_score

from fuzzycore import GraphScheme, GraphSchemeClassifier, GraphSchemeForest
from tests.reference import schemes as oracle


@given(st.integers(0, 2**32), st.integers(2, 150))
def test_the_pruned_leaves_are_the_oracles(seed, rows):
    random = np.random.default_rng(seed)
    X = random.integers(4, size=(rows, 3))
    y = ((X[:, 0] > 1) * (1 + (X[:, 1] > 0)) + (random.random(rows) < 0.15)) % 3
    model = GraphSchemeClassifier(calibrate=False).fit(X, y)
    expected = oracle.pruned_shares([tuple(row) for row in X.tolist()], y.tolist())
    assert_allclose(model.predict_proba(X), expected)


def test_noise_gives_hardly_a_rule():
    random = np.random.default_rng(0)
    model = GraphSchemeClassifier().fit(random.random((2000, 10)), random.integers(2, size=2000))
    assert len(model.rules()) <= 3


@pytest.mark.parametrize("budget", [1, 2, 7, 20])
def test_a_budget_bounds_the_rules(budget):
    X, y = load_digits(return_X_y=True)
    assert 0.8 * budget <= len(GraphSchemeClassifier(max_rules=budget).fit(X, y).rules()) <= budget


def test_a_budget_needs_a_pruned_scheme():
    with pytest.raises(ValueError, match="need the complete scheme, got 5"):
        GraphSchemeClassifier(max_rules=5, decay=0.9).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("max_rules", ["auto", None])
def test_support_and_confidence_count_the_rows_that_meet_a_rule(max_rules):
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X.iloc[::50, 20:] = np.nan
    model = GraphSchemeClassifier(max_rules=max_rules).fit(X, y)
    assert not model._encoder.placeholders
    for rule in model.rules():
        met = np.all([X[n].between(*ends, "right") for n, ends in rule.conditions.items()], axis=0)
        assert rule.support == met.sum()
        assert rule.confidence * rule.support == pytest.approx((y[met] == rule.label).sum())


def test_rules_name_ordered_categories_and_missing_values():
    sizes = pd.Categorical(["S", "M", "L", "XL"] * 30, ["S", "M", "L", "XL"], ordered=True)
    X = pd.DataFrame(
        {"size": sizes, "income": np.where(np.arange(120) < 40, np.nan, np.arange(120) % 7)}
    )
    y = np.where(X["income"].isna(), "child", np.where(sizes > "M", "tall", "short"))
    assert [rule.premise for rule in GraphSchemeClassifier().fit(X, y).rules()] == [
        "income is missing",
        "income is not missing and size in {S, M}",
        "income is not missing and size in {L, XL}",
    ]


def test_a_pruned_scheme_is_stored_with_its_answers():
    X, y = load_wine(return_X_y=True)
    model = GraphSchemeClassifier().fit(X[::2], y[::2])
    scheme = GraphScheme.from_json(model.scheme_.to_json())
    rows = (
        [feature.encode(value) for feature, value in zip(scheme.features, row, strict=True)]
        for row in X
    )
    assert_array_equal(
        [scheme.classify(row).possibility for row in rows], model.predict_possibility(X)
    )


@pytest.mark.parametrize("model", [GraphSchemeClassifier(), GraphSchemeForest(random_state=0)])
def test_necessity_is_high_where_the_classes_are_pure_and_only_there(model):
    random = np.random.default_rng(0)
    X = random.random((4000, 3))
    y = np.where(X[:, 0] < 0.5, 0, random.integers(2, size=4000))
    sure = model.fit(X[:2000], y[:2000]).predict_necessity(X[2000:]).max(axis=1) >= 0.9
    assert sure[X[2000:, 0] < 0.45].mean() > 0.8
    assert model.score(X[2000:][sure], y[2000:][sure]) > 0.97


def test_the_forests_possibility_marks_an_unseen_class():
    X, y = load_digits(return_X_y=True)
    known = (np.arange(len(y)) % 2 == 0) & (y != 6)
    heights = (
        GraphSchemeForest(10, 0).fit(X[known], y[known]).predict_possibility(X[1::2]).max(axis=1)
    )
    assert roc_auc_score(y[1::2] != 6, heights) > 0.9


@pytest.mark.parametrize("calibrate", [True, False])
def test_the_forest_finds_a_rare_class_far_from_the_rest(calibrate):
    X = np.random.default_rng(0).normal(size=(20_220, 5))
    X[20_000:, 0] += 8
    model = GraphSchemeForest(20, 0, calibrate=calibrate).fit(
        X[:20_020], np.arange(20_020) >= 20_000
    )
    assert model.predict(X[20_020:]).mean() > 0.95


def test_the_order_of_the_rows_changes_nothing():
    X, y = load_wine(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    one, other = (GraphSchemeForest(8, 0).fit(X[rows], y[rows]) for rows in (order, slice(None)))
    assert_allclose(one.predict_proba(X + 0.01), other.predict_proba(X + 0.01))
