import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from fuzzycore import FuzzyRoughSelector, WeightedKNeighborsClassifier, rough

from ..kernel_inputs import generators
from ..reference import rough as oracle
from .tables import random_target, tables


@parametrize_with_checks([FuzzyRoughSelector()])
def test_estimator_checks(estimator, check):
    check(estimator)


@given(tables(20, least=3, kinds=("real", "whole", "nominal")), generators, st.booleans())
def test_the_dependencies_are_the_oracles(X, random, classes):
    y = random_target(random, len(X), classes)
    model = FuzzyRoughSelector(random_state=0).fit(X, y)
    assume(not model._encoder.placeholders and model.dependencies_.any())
    paths = (model.selected_[: count + 1] for count in range(len(model.selected_)))
    expected = [oracle.soft_dependency([[row[f] for f in path] for row in X], y) for path in paths]
    assert_allclose(model.dependencies_[0], expected[0], atol=1e-4)
    # A chosen column may have counted again before the next one was added.
    assert (model.dependencies_ >= np.subtract(expected, 1e-4)).all()


@given(tables(40, least=3), generators, st.booleans())
def test_the_textbook_dependencies_are_those_of_rough_sets(X, random, classes):
    y = random_target(random, len(X), classes)
    model = FuzzyRoughSelector(adjusted=False).fit(X, y)
    assume(not model._encoder.placeholders and model.dependencies_.any())
    kept = [[row[f] for f in model.selected_] for row in X]
    assert_allclose(model.dependencies_[-1], [rough.dependency(kept, y), rough.dependency(X, y)])


def test_the_textbook_reduct_has_the_dependency_of_all_columns():
    X, y = load_wine(return_X_y=True)
    model = FuzzyRoughSelector(adjusted=False).fit(X, y)
    assert model.selected_[0] == np.argmax([rough.dependency(X[:, [f]], y) for f in range(13)])
    assert rough.dependency(model.transform(X), y) == pytest.approx(rough.dependency(X, y))
    assert model.dependencies_[-2] < model.dependencies_[-1]


@pytest.mark.parametrize("rows", [300, 5000])
@pytest.mark.parametrize("numeric", [False, True])
def test_the_causes_are_kept_and_noise_is_not(rows, numeric):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(rows, 8))).add_prefix("x")
    X["kind"], X["coin"] = random.choice(["u", "v"], (2, rows))
    X["copy"] = 2 * X["x3"]
    X["id"] = [f"row {row}" for row in range(rows)]
    signal = X["x3"] - X["x5"] + 2 * (X["kind"] == "u") + 0.3 * random.normal(size=rows)
    model = FuzzyRoughSelector(random_state=0).fit(X, signal if numeric else signal > 1)
    assert sorted(model.get_feature_names_out()) in (["kind", "x3", "x5"], ["copy", "kind", "x5"])
    assert len(model.set_params(max_features=2).fit(X, signal).selected_) == 2


@pytest.mark.parametrize("rows", [200, 3000])
@pytest.mark.parametrize("with_main_effect", [False, True])
def test_columns_that_matter_only_together_are_kept(rows, with_main_effect):
    X = np.random.default_rng(0).normal(size=(rows, 30))
    y = (X[:, 2] * X[:, 5] > 0) + 2 * (X[:, 9] > 0) * with_main_effect
    kept = FuzzyRoughSelector(random_state=0).fit(X, y).selected_
    assert sorted(kept) == [2, 5] + [9] * with_main_effect


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame])
def test_a_mixed_frame_goes_through_a_pipeline(form):
    X, y = load_wine(return_X_y=True, as_frame=True)
    columns = {
        **X.to_dict("list"),
        "dark": ["yes" if v > 4 else None for v in X["color_intensity"]],
    }
    pipeline = make_pipeline(FuzzyRoughSelector(random_state=0), WeightedKNeighborsClassifier())
    assert cross_val_score(pipeline, form(columns), y, cv=3).mean() > 0.9
