import pickle
import tracemalloc
import warnings
from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.utils import estimator_checks

from fuzzycore.similarity import (
    FeatureWeights,
    FuzzyRoughClassifier,
    WeightedKNeighborsClassifier,
    WeightedKNeighborsRegressor,
    WeightedMLPClassifier,
    WeightedMLPRegressor,
    _mlp,
    pairwise_similarity,
)

from ..kernel_inputs import generators, sizes
from ..reference import similarity as oracle
from .tables import CLASSES, TABLE, VALUES, WEIGHTS, random_target, random_weights, tables

# Networks here are small and stop early.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SMALL = {"hidden_layer_sizes": (8,), "solver": "lbfgs", "max_iter": 20, "random_state": 0}
PREDICTORS = [
    WeightedKNeighborsClassifier(),
    WeightedKNeighborsRegressor(),
    FuzzyRoughClassifier(),
    WeightedMLPClassifier(**SMALL),
    WeightedMLPRegressor(**SMALL),
]
every_predictor = pytest.mark.parametrize("model", PREDICTORS, ids=lambda m: type(m).__name__)
AWKWARD = [[None, None, None], [1e308, "green", -1e308], [3, "red", 2]]


def outputs(model, X):
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


@estimator_checks.parametrize_with_checks([FeatureWeights(), *PREDICTORS])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [FeatureWeights(), *PREDICTORS])
def test_column_names(estimator):
    estimator_checks.check_dataframe_column_names_consistency("", clone(estimator))


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
def test_output_names(check):
    check("FeatureWeights", FeatureWeights())


def test_the_worked_example():
    query = [[3, "red", 2]]
    near = WeightedKNeighborsClassifier(9, feature_weights=WEIGHTS).fit(TABLE, CLASSES)
    distances, rows = near.kneighbors(query)
    assert_allclose(1 - distances, [[0.9, 0.8625, 0.8, 0.5, 0.2]])
    assert rows.tolist() == [[1, 2, 0, 3, 4]]
    rough = FuzzyRoughClassifier(feature_weights=WEIGHTS).fit(TABLE, CLASSES)
    assert_allclose(np.mean(rough.approximations(query), axis=0), [[0.617708, 0.382292]], atol=1e-6)


@given(tables(130, least=2), generators, sizes(70))
def test_neighbours_and_fuzzy_rough_scores_match_the_oracle(rows, random, k):
    split = random.integers(max(1, len(rows) - 20), len(rows))
    X, queries, weights = rows[:split], rows[split:], random_weights(random, rows)
    y = random_target(random, split, True)
    nominal = [
        any(isinstance(value, str) for value in column) for column in zip(*rows, strict=True)
    ]
    options = {"feature_weights": weights, "nominal": nominal, "calibrate": False}
    R = np.array(oracle.matrix(queries, X, weights, basis=X))

    model = WeightedKNeighborsClassifier(k, **options).fit(X, y)
    assume(not model._encoder.placeholders)
    distances, found = model.kneighbors(queries)
    assert_allclose(1 - distances, -np.sort(-R)[:, :k], atol=1e-12)
    assert_allclose(1 - distances, np.take_along_axis(R, found, axis=1), atol=1e-12)
    votes = [oracle.votes(row, y, k) for row in R.tolist()]
    assert_allclose(model.predict_proba(queries), votes, atol=1e-12)

    scores = [oracle.fuzzy_rough_scores(row, y, k) for row in R.tolist()]
    approximations = FuzzyRoughClassifier(k, **options).fit(X, y).approximations(queries)
    assert_allclose(np.mean(approximations, axis=0), scores, atol=1e-12)


@pytest.mark.parametrize("k", [1, 7, 40, 41, 300])
def test_ties_go_to_the_lowest_row_on_the_threaded_path(k):
    X = np.random.default_rng(0).integers(0, 4, (1100, 3))
    model = WeightedKNeighborsRegressor(k, feature_weights="uniform", n_jobs=2).fit(X, X[:, 0])
    expected = np.argsort(1 - pairwise_similarity(X[:300], X), axis=1, kind="stable")[:, :k]
    distances, rows = model.kneighbors(X[:300])
    exact = np.abs(X[:300, None] - X).sum(axis=2)
    assert_array_equal(np.take_along_axis(exact, rows, 1), np.take_along_axis(exact, expected, 1))
    assert (np.diff(rows)[np.diff(distances) == 0] > 0).all()
    line = WeightedKNeighborsRegressor(k).fit(X[:, :1], X[:, 0])
    gaps = np.abs(X[:300, :1] - X[:, 0])
    assert_array_equal(line.kneighbors(X[:300, :1])[1], np.argsort(gaps, kind="stable")[:, :k])


def test_a_tied_vote_goes_to_the_first_class():
    assert WeightedKNeighborsClassifier(2).fit([[0], [1]], ["b", "a"]).predict([[0]]) == ["a"]


@given(st.lists(st.floats(-1.7e308, 1.7e308), min_size=5, max_size=5), st.integers(1, 5))
def test_regression_stays_within_the_targets_range(y, k):
    predicted = WeightedKNeighborsRegressor(k).fit(TABLE, y).predict(AWKWARD)
    assert min(y) <= predicted.min() <= predicted.max() <= max(y)


@every_predictor
def test_awkward_rows_give_sound_results_in_any_batch_and_after_pickling(model):
    model = clone(model).fit(TABLE, CLASSES if is_classifier(model) else VALUES)
    together = outputs(model, AWKWARD)
    assert np.isfinite(together).all()
    if is_classifier(model):
        assert together.min() >= 0
        assert_allclose(together.sum(axis=1), 1)
    copy = pickle.loads(pickle.dumps(model))
    assert_allclose([outputs(copy, [row])[0] for row in AWKWARD], together, rtol=1e-12)


@every_predictor
@pytest.mark.parametrize("X", [TABLE, [[1, "a", None]] * 5, TABLE[:1]])
def test_a_single_target_value_is_predicted(model, X):
    model = clone(model).fit(X, [3] * len(X))
    assert_allclose(model.predict(X), 3, atol=0.05)
    assert outputs(model, X).size == len(X)


@every_predictor
def test_units_libraries_identifiers_and_later_edits_change_nothing(model):
    X, y = load_iris(return_X_y=True)
    fitted = clone(model).fit(own := X.copy(), labels := y.astype(float))
    own[:] = labels[:] = 0
    expected = outputs(fitted, X)
    frame = pl.DataFrame(X * [2.0**40, 1, 2.0**-40, 1])
    assert_allclose(outputs(clone(model).fit(frame, pl.Series(y)), frame), expected)
    named = frame.with_columns(id=pl.Series([f"plant {i}" for i in range(150)]))
    with_id = clone(model).fit(named, y)
    assert with_id.weights_[-1] == 0
    assert with_id.score(named, y) > 0.9


@pytest.mark.parametrize("model", PREDICTORS[:3], ids=lambda m: type(m).__name__)
def test_the_type_layout_and_origin_of_an_array_change_nothing(model):
    X, y = np.random.default_rng(0).integers(-120, 120, (40, 3)), np.arange(40) % 3
    expected = outputs(clone(model).fit(X.astype(float), y), X.astype(float))
    forms = X.astype(np.int8), np.asfortranarray(X, ">f8"), X.repeat(2, axis=1)[:, ::2], X + 1e9
    for form in forms:
        form.flags.writeable = False
        assert_allclose(outputs(clone(model).fit(form, y), form), expected)


def test_learned_weights_see_through_noise():
    X, y = load_iris(return_X_y=True)
    noisy = np.hstack([X, np.random.default_rng(0).random((150, 20))])
    learned, uniform = (
        cross_val_score(WeightedKNeighborsClassifier(feature_weights=choice), noisy, y).mean()
        for choice in ("neighborhood", "uniform")
    )
    assert learned > max(0.92, uniform + 0.05)


def test_a_feature_weights_is_cloned_and_takes_the_estimators_kind_of_target():
    X, y = np.random.default_rng(0).integers(0, 5, (60, 3)), np.arange(60) % 4
    learner = FeatureWeights("crisp", nominal=[1], max_iter=3)
    model = WeightedKNeighborsRegressor(feature_weights=learner, random_state=5).fit(X, y)
    assert not hasattr(learner, "weights_")
    alone = clone(learner).set_params(target="numeric", random_state=5).fit(X, y)
    assert_array_equal(model.weights_, alone.weights_)
    model.set_params(feature_weights=FeatureWeights(max_features=1)).fit(X, y)
    assert sorted(model.weights_) == [0, 0, 1]


def test_a_column_may_be_called_nominal():
    frame = pd.DataFrame({"real": [0, 1, 2], "nominal": [0, 5, 10]})
    weights = pd.Series({"real": 0, "nominal": 1})
    model = WeightedKNeighborsRegressor(feature_weights=weights).fit(frame, [1, 2, 3])
    assert_allclose(model.kneighbors(frame[:1])[0], [[0, 0.5, 1]])


def test_pipeline_and_search_on_a_mixed_frame():
    frame, y = pd.DataFrame(TABLE * 4, columns=["size", "colour", "age"]), CLASSES * 4
    pipeline = make_pipeline(FeatureWeights(), WeightedKNeighborsClassifier(1))
    search = GridSearchCV(pipeline, {"featureweights__max_features": [1, 3]}, cv=2)
    assert search.fit(frame, y).best_score_ == 1


@every_predictor
def test_a_seed_leaves_the_global_generator_alone(model):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    clone(model).set_params(random_state=1).fit(TABLE, [0, 0, 1, 1, 1])
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def encoded_table():
    size, colour, age = zip(*TABLE, strict=True)
    indicators = [[0.5 * (value == label) for value in colour] for label in ("blue", "red")]
    filled = [2.5 if value is None else value for value in age]
    return np.column_stack([scale(size), *indicators, scale(filled)])


def test_uniform_weights_reproduce_scikit_learns_networks():
    options = {"hidden_layer_sizes": (6, 3), "alpha": 0.1, "max_iter": 15, "random_state": 3}
    inputs, uniform = encoded_table(), options | {"feature_weights": "uniform"}
    ours = WeightedMLPClassifier(**uniform, calibrate=False).fit(TABLE, CLASSES)
    theirs = MLPClassifier(**options).fit(inputs, CLASSES)
    assert_allclose(ours.predict_proba(TABLE), theirs.predict_proba(inputs))
    ours = WeightedMLPRegressor(**uniform, scale_target=False).fit(TABLE, VALUES)
    assert_allclose(
        ours.predict(TABLE), MLPRegressor(**options).fit(inputs, VALUES).predict(inputs)
    )


def test_weights_scale_the_first_layers_start_alone():
    frozen = {"solver": "sgd", "learning_rate_init": 1e-30, "max_iter": 1, "random_state": 3}
    ours = WeightedMLPClassifier(feature_weights=WEIGHTS, **frozen).fit(TABLE, CLASSES).network_
    theirs = MLPClassifier(**frozen).fit(encoded_table(), CLASSES)
    weights = np.array([[0.5], [0.3], [0.3], [0.2]])
    assert_allclose(ours.coefs_[0], theirs.coefs_[0] * weights / np.sqrt(np.mean(weights**2)))
    assert_allclose(ours.coefs_[1], theirs.coefs_[1])


def test_fit_fails_if_scikit_learn_bypasses_the_scaled_start(monkeypatch):
    monkeypatch.delattr(_mlp._ScaledStart, "_init_coef")
    with pytest.raises(RuntimeError, match="weights were not applied"):
        WeightedMLPClassifier(**SMALL).fit(TABLE, CLASSES)


def test_the_targets_unit_does_not_matter_to_the_network():
    small, large = (
        WeightedMLPRegressor(max_iter=20, random_state=0).fit(TABLE, y).predict(TABLE)
        for y in (VALUES, np.multiply(VALUES, 1e6) + 5e6)
    )
    assert_allclose(large, small * 1e6 + 5e6)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_network_takes_targets_of_any_size_and_constant_ones(scale):
    def predict(y):
        return WeightedMLPRegressor(max_iter=5, random_state=0).fit(TABLE, y).predict(TABLE)

    assert_allclose(predict(np.multiply(VALUES, scale)), predict(VALUES) * scale)
    assert predict([scale] * len(VALUES)).tolist() == [scale] * len(VALUES)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (WeightedKNeighborsClassifier(0), "n_neighbors"),
        (FuzzyRoughClassifier(0), "n_neighbors"),
        (FuzzyRoughClassifier(feature_weights="relief"), "feature_weights must be one of"),
        (FuzzyRoughClassifier(feature_weights=[1, 2]), "feature_weights must have one"),
        (WeightedKNeighborsRegressor(), "y must hold numbers"),
    ],
)
def test_bad_settings_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(TABLE, CLASSES)


def test_votes_by_distance_are_scikit_learns():
    random = np.random.default_rng(0)
    X, y = np.vstack([np.eye(2), random.random((60, 2))]), random.integers(3, size=62)
    new = np.vstack([X[:3], random.random((20, 2))])
    ours = WeightedKNeighborsClassifier(
        weights="distance", feature_weights="uniform", calibrate=False
    )
    theirs = KNeighborsClassifier(weights="distance", p=1)
    assert_allclose(
        ours.fit(X, y).predict_proba(new), theirs.fit(X, y).predict_proba(new), atol=1e-12
    )


def test_neighbours_keep_their_row_numbers_beside_dropped_rows():
    model = WeightedKNeighborsRegressor(3).fit([[0], [5], [1], [5], [9]], range(5), [1, 0, 1, 1, 1])
    assert model.kneighbors([[6]])[1].tolist() == [[3, 4, 2]]


def test_thousands_of_categories_take_the_network_little_memory():
    codes = np.random.default_rng(0).integers(4000, size=(8000, 1))
    model = WeightedMLPClassifier(**SMALL, nominal=[0], feature_weights="uniform")
    tracemalloc.start()
    model.fit(codes, codes[:, 0] % 2)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30e6  # The dense indicators take 220 MB.
    assert model.score(codes, codes[:, 0] % 2) > 0.99


def test_ctrl_c_stops_the_network_and_leaves_it_unfitted(monkeypatch):
    monkeypatch.setattr(MLPClassifier, "_backprop", mock.Mock(side_effect=KeyboardInterrupt))
    model = WeightedMLPClassifier()
    with warnings.catch_warnings(action="ignore"), pytest.raises(KeyboardInterrupt):
        model.fit(TABLE, CLASSES)
    assert not hasattr(model, "classes_")
