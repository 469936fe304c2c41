"""What every classifier must do on awkward tables, with weights, and for its probabilities."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, recall_score

import fuzzycore as fc
from fuzzycore import classifiers

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
CLASSIFIERS = {
    "forest": partial(fc.GraphSchemeForest, random_state=0),
    "scheme": fc.GraphSchemeClassifier,
    "neighbors": partial(fc.WeightedKNeighborsClassifier, random_state=0),
    "rough": partial(fc.FuzzyRoughClassifier, random_state=0),
    "mlp": partial(
        fc.WeightedMLPClassifier, (8,), learning_rate_init=0.03, max_iter=30, random_state=0
    ),
    "topsis": partial(fc.TOPSISClassifier, cv=3),
    "som": classifiers.SelfOrganizingMap,
    "lvq": classifiers.LearningVectorQuantization,
}
every = pytest.mark.parametrize("make", CLASSIFIERS.values(), ids=CLASSIFIERS)


def normal(rows, columns, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def overlapping(rows, seed, share=0.1):
    """Two normal classes 1.5 deviations apart, and the true chance of the second."""
    y = (np.random.default_rng(seed + 99).random(rows) < share).astype(int)
    X = normal(rows, 2, seed) + np.outer(y, [1.5, 0])
    return X, y, 1 / (1 + (1 - share) / share * np.exp(1.125 - 1.5 * X[:, 0]))


@every
@pytest.mark.parametrize("kind", ["one category", "one number", "numbers"])
def test_being_missing_can_tell_the_class(make, kind):
    y, X = np.arange(200) % 2, pd.DataFrame(normal(200, 2), columns=["noise", "clue"])
    clue = {"one category": "x", "one number": 7.0, "numbers": X["clue"]}[kind]
    X["clue"] = pd.Series(clue, X.index).mask(y == 1)
    assert make().fit(X[:100], y[:100]).score(X[100:], y[100:]) >= 0.99


@every
@pytest.mark.parametrize(("rows", "value"), [(1, 99_999), (1, 1e300), (40, -9_999)])
def test_wild_cells_leave_the_accuracy(make, rows, value):
    X, new = normal(400, 3), normal(400, 3, 1)
    y = X[:, 0] > 0
    X[np.flatnonzero(y == (value > 0))[:rows], 0] = value
    assert make().fit(X, y).score(new, new[:, 0] > 0) > 0.95


@every
def test_numbers_held_as_text_are_numbers(make):
    x = normal(400, 1)[:, 0]
    X = pd.DataFrame({"x": [" " if row % 150 == 7 else f"{v:.4f}" for row, v in enumerate(x)]})
    assert make().fit(X[:200], x[:200] > 0).score(X[200:], x[200:] > 0) > 0.96


@every
@pytest.mark.parametrize("names", [[0, 1], [1, 0]])
def test_equal_rows_give_their_class_shares_under_any_names(make, names):
    X, y = [["a"]] * 200 + [["b"]] * 200, np.repeat(names * 2, [50, 150, 150, 50])
    shares = make().fit(X, y).predict_proba([["a"], ["b"]])
    assert_allclose(shares[:, names[1]], [0.75, 0.25], atol=0.03)
    alone = make().fit(X[:100], np.repeat(names, [25, 75])).predict_proba([["a"]])
    assert_allclose(alone[0, names[1]], 0.75, atol=0.03)


@every
def test_probabilities_are_nearly_as_good_as_the_true_ones(make):
    (X, y, _), (new, truth, chances) = overlapping(1000, 0), overlapping(2000, 1)
    loss = log_loss(truth, make().fit(X, y).predict_proba(new))
    assert loss < min(1.25 * log_loss(truth, chances), log_loss(truth, np.full(2000, 0.1)))


@every
def test_noise_gives_the_class_shares(make):
    y = (np.arange(600) % 4 == 0).astype(int)
    shares = make().fit(normal(300, 10), y[:300]).predict_proba(normal(300, 10, 1))
    assert log_loss(y[300:], shares) < 1.08 * log_loss(y[300:], np.full(300, 0.25))


@every
def test_a_wide_table_of_noise_gives_no_confidence(make):
    y = np.arange(260) % 2
    shares = make().fit(normal(60, 200), y[:60]).predict_proba(normal(200, 200, 1))
    assert log_loss(y[60:], shares) < 1.2 * np.log(2)


@every
def test_class_weights_and_their_sample_weights_find_the_small_class(make):
    (X, y, _), (new, truth, _) = overlapping(1000, 0), overlapping(1000, 1)
    plain = recall_score(truth, make().fit(X, y).predict(new))
    balanced = recall_score(truth, make(class_weight="balanced").fit(X, y).predict(new))
    assert balanced > max(0.55, plain + 0.2)
    by_class = make(class_weight={1: 9}).fit(X, y).predict_proba(new)
    assert_allclose(make().fit(X, y, 1 + 8 * y).predict_proba(new), by_class)


@every
@pytest.mark.parametrize("light", [0, 1e-4])
def test_rows_of_little_weight_have_little_say(make, light):
    X, new = normal(600, 2), normal(300, 2, 1)
    wrong = np.arange(600) % 2 == 0
    model = make().fit(X, (X[:, 0] > 0) ^ wrong, np.where(wrong, light, 1))
    assert model.score(new, new[:, 0] > 0) > 0.9


@every
def test_a_table_of_counts_is_its_repeated_rows(make):
    X, y, counts = np.array([[0], [0], [1], [1]]), np.array([0, 1, 0, 1]), [30, 10, 20, 60]
    repeated = make(nominal=[0]).fit(X.repeat(counts, axis=0), y.repeat(counts)).predict_proba(X)
    assert_allclose(make(nominal=[0]).fit(X, y, counts).predict_proba(X), repeated, atol=0.02)


@every
def test_a_class_without_weight_is_never_predicted(make):
    X, y = normal(60, 2), np.arange(60) % 3
    assert_array_equal(make().fit(X, y, y != 1).predict_proba(X)[:, 1], 0)
    assert_array_equal(make(class_weight={2: 0}).fit(X, y).predict_proba(X)[:, 2], 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"class_weight": "even"}, "class_weight must be one of"),
        ({"class_weight": {"1": 2}}, "holds '1', which is not among the classes"),
        ({"class_weight": {0: -1}}, "must not be negative"),
        ({"class_weight": {0: 0, 1: 0}}, "no class with any weight"),
        ({"calibrate": "no"}, "True or False"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fc.WeightedKNeighborsClassifier(**options).fit([[0], [1]], [0, 1])
