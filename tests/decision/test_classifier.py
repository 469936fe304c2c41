"""TOPSISClassifier."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from fuzzycore import FuzzyCMeans
from fuzzycore.classifiers import VectorQuantizer
from fuzzycore.decision import TOPSISClassifier, _classifier, topsis
from fuzzycore.decision._method import Method
from tests.kernel_inputs import generators
from tests.reference import decision as oracle

from .strategies import IDEALS, fuzzy_numbers, widths

X, y = load_iris(return_X_y=True)


@pytest.fixture(scope="module")
def model():
    return TOPSISClassifier().fit(X[::2], y[::2])


@parametrize_with_checks(
    [TOPSISClassifier(cv=2), TOPSISClassifier([GaussianNB(), DecisionTreeClassifier()], cv=2)]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_column_names():
    check_dataframe_column_names_consistency("TOPSISClassifier", TOPSISClassifier(cv=1))


@given(generators, st.sampled_from([1, 2, 3, 4, 5, 8, 9, 10]), st.sampled_from(IDEALS), widths)
def test_combining_matches_the_oracle(random, n_clones, ideal, width):
    scores = random.integers(0, 4, (3, n_clones, 5, 4)) / 3
    weights, costs = fuzzy_numbers(random, (3, width), 0, False), random.random(3) < 0.5
    closeness = _classifier.combine(scores, weights, Method(costs, ideal, "ratio")).T
    for row, table in zip(
        closeness, np.quantile(scores, [0, 0.5, 1], axis=1).T.swapaxes(0, 1), strict=True
    ):
        expected = oracle.topsis(table.tolist(), weights.tolist(), ~costs, ideal, "ratio")[0]
        assert_allclose(row, expected, atol=1e-12)


def test_each_row_is_topsis_on_its_triangles_whatever_the_batch(model, monkeypatch):
    benefit = [not hasattr(clones[0], "class_distances") for clones in model.estimators_]
    assert benefit == [True] * 3 + [False] * 3
    scores = [
        [clone.predict_proba(X) if flag else clone.class_distances(X) for clone in clones]
        for flag, clones in zip(benefit, model.estimators_, strict=True)
    ]
    tables = np.quantile(scores, [0, 0.5, 1], axis=1).transpose(2, 3, 1, 0)
    expected = [
        topsis(table, model.weights_, benefit=benefit, normalization="ratio").closeness
        for table in tables
    ]
    assert_allclose(model.closeness(X), expected, atol=1e-12)
    monkeypatch.setattr(_classifier, "_BATCH", 200)
    monkeypatch.setattr(_classifier, "_TILE", 50)
    assert_allclose(model.closeness(X), expected, atol=1e-12)
    assert model.score(X[1::2], y[1::2]) > 0.93


def test_weights_are_inverse_out_of_fold_errors():
    members = [GaussianNB(), RidgeClassifier(), make_pipeline(StandardScaler(), VectorQuantizer(1))]
    folds = StratifiedKFold(shuffle=True, random_state=4)
    model = TOPSISClassifier(members, cv=folds).fit(X, y)
    errors = np.array([sum(cross_val_predict(m, X, y, cv=folds) != y) for m in members])
    assert_allclose(model.oof_scores_, 1 - errors / 150)
    assert_allclose(model.weights_, 1 / (errors + 1) / sum(1 / (errors + 1)))
    assert list(model.named_estimators_) == ["gaussiannb", "ridgeclassifier", "pipeline"]
    assert not hasattr(members[0], "classes_")


def test_given_weights_decide():
    members = [("bayes", GaussianNB()), ("fool", DummyClassifier(strategy="constant", constant=2))]
    model = TOPSISClassifier(members, weights={"fool": 3, "bayes": 1}).fit(X, y)
    assert_allclose(model.weights_, [0.25, 0.75])
    assert set(model.predict(X)) == {2}


@pytest.mark.parametrize(("smallest", "tested"), [(1, 100), (2, 102), (4, 104)])
def test_a_rare_class_costs_neither_the_folds_nor_the_weights(smallest, tested):
    members = [DecisionTreeClassifier(), DummyClassifier(strategy="constant", constant=0)]
    model = TOPSISClassifier(members).fit(X[: 100 + smallest], y[: 100 + smallest])
    assert [tree.classes_.tolist() for tree in model.estimators_[0]] == [[0, 1, 2]] * 5
    assert model.oof_scores_[1] == pytest.approx(50 / tested)
    assert model.weights_[0] > 0.9


@pytest.mark.parametrize(("step", "cv", "n_clones"), [(25, 5, 2), (50, 5, 1), (5, 1, 1)])
def test_without_folds_the_members_weigh_the_same(step, cv, n_clones):
    model = TOPSISClassifier(cv=cv).fit(X[::step], y[::step])
    assert {len(clones) for clones in model.estimators_} == {n_clones}
    assert np.isnan(model.oof_scores_).all() == (n_clones == 1)
    assert n_clones > 1 or np.allclose(model.weights_, 1 / 6)


def test_a_failed_fit_leaves_the_earlier_model_whole():
    model = TOPSISClassifier(cv=1).fit(X, y)
    before = model.closeness(X)
    with pytest.raises(ValueError, match="no class of y"):
        model.set_params(estimators=[LinearRegression()], cv=2).fit(X[:, :2], y)
    assert_array_equal(model.closeness(X), before)


@pytest.mark.parametrize(("unit", "origin"), [(1e-7, 0), (1, 1e9), (1e200, 0), (1e-200, 0)])
def test_units_and_constant_columns_are_irrelevant(unit, origin):
    table = np.random.default_rng(0).normal(size=(30, 2)) + y[::5, None]
    moved = np.column_stack([table * unit + origin, np.full(30, 0.1)])
    plain = np.column_stack([table, np.zeros(30)])
    got, expected = (TOPSISClassifier(cv=1).fit(x, y[::5]).closeness(x) for x in (moved, plain))
    assert_allclose(got, expected, atol=1e-4)


def test_rows_far_from_all_training_rows_get_probabilities(model):
    far = X[:4] * [[1e3], [1e30], [1e200], [-1e307]]
    longest = [[6, 3, 1e6, 2], [6, 3, 1e40, 2]]  # The last class has the longest petals.
    assert_allclose(model.predict_proba(far).sum(axis=1), 1)
    assert_allclose(
        model.named_estimators_["parzen"][0].predict_proba(longest), [[0, 0, 1]] * 2, atol=1e-200
    )


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_the_panel_takes_categories_and_missing_values(frame):
    table = {"colour": ["red", "blue", None, "blue"] * 5, "size": [1.0, None, 2.0, 9.0] * 5}
    model = TOPSISClassifier(cv=2).fit(frame(table), ["a", "b"] * 10)
    new = frame({"colour": ["red", "blue", "green", "blue"], "size": [1.0, None, 1.5, 9.0]})
    assert model.predict(new).tolist() == ["a", "b", "a", "b"]


@pytest.mark.parametrize("classes", [2, 5])
def test_a_column_of_300_categories_can_decide(classes):
    random = np.random.default_rng(0)
    table, codes = pd.DataFrame(random.normal(size=(4000, 3))), random.integers(300, size=4000)
    table[3], truth = codes.astype(str), random.integers(classes, size=300)[codes]
    model = TOPSISClassifier(cv=3).fit(table[:3000], truth[:3000])
    assert model.score(table[3000:], truth[3000:]) > 0.98


def test_a_column_of_identifiers_says_nothing():
    table = pd.DataFrame(X).assign(name=np.arange(150).astype(str)).rename(columns=str)
    with_names = TOPSISClassifier(cv=2).fit(table[::2], y[::2])
    assert with_names.oof_scores_.min() > 0.85
    assert with_names.score(table[1::2], y[1::2]) > 0.93


def test_members_that_take_no_weights_get_repeated_rows():
    model = TOPSISClassifier([make_pipeline(DummyClassifier())], cv=1)
    model.fit([[0]] * 4, [0, 0, 1, 1], [1, 5, 1, 1])
    assert model.estimators_[0][0][-1].class_prior_.tolist() == [0.75, 0.25]


def test_members_get_x_and_labels_as_given():
    texts, labels = ["cheap pills", "lunch today"] * 4, ["spam", "ham"] * 4
    members = [
        make_pipeline(CountVectorizer(), MultinomialNB()),
        DummyClassifier(strategy="constant", constant="ham"),
    ]
    assert TOPSISClassifier(members).fit(texts, labels).predict(["pills"]).tolist() == ["spam"]


def test_members_are_seeded_and_can_be_searched():
    model = TOPSISClassifier([("tree", ExtraTreeClassifier())], cv=2)
    assert_array_equal(model.fit(X, y).closeness(X), model.fit(X, y).closeness(X))
    search = GridSearchCV(model, {"tree__max_depth": [1, 9]}, cv=2).fit(X, y)
    assert search.best_params_ == {"tree__max_depth": 9}
    assert (
        model.set_params(tree=GaussianNB(), tree__var_smoothing=1).estimators[0][1].var_smoothing
        == 1
    )


class Constant(ClassifierMixin, BaseEstimator):
    def __init__(self, distances):
        self.distances = distances

    def fit(self, X, y):
        return self

    def class_distances(self, X):
        return np.tile(self.distances, (len(X), 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimators": []}, "list of classifiers"),
        ({"estimators": [GaussianNB]}, "list of classifiers"),
        ({"estimators": [("a", GaussianNB())] * 2}, "member 'a' appears 2 times"),
        ({"estimators": [LinearRegression()]}, "no class of y"),
        ({"estimators": [make_pipeline(StandardScaler(), FuzzyCMeans(3))]}, "no classifier"),
        ({"estimators": [GaussianMixture(3)], "cv": 1}, "no classifier"),
        ({"estimators": [Constant([1, 2])]}, "'constant' must give one row per sample"),
        ({"estimators": [Constant([1, 2, np.nan])]}, "must be finite"),
        ({"estimators": [Constant([1, 2, -1])]}, "distances 0 or more"),
        ({"weights": [1, 2]}, "one item for each member, 6 in all"),
        ({"cv": 0}, "cv must be"),
        ({"ideal": "best"}, "ideal must be"),
    ],
)
def test_bad_parameters_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        TOPSISClassifier(**options).fit(X, y)


@pytest.mark.parametrize("members", [None, [GaussianNB()]])
def test_a_file_name_is_no_table(members):
    with pytest.raises(TypeError, match="load it first"):
        TOPSISClassifier(members).fit("iris.csv", y)
