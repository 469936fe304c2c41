"""The estimators on real, awkward and bad tables."""

import datetime as dt
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import cross_val_score

from fuzzycore.schemes import GraphSchemeClassifier, GraphSchemeForest, Interval

X, Y = load_iris(return_X_y=True)
both = pytest.mark.parametrize(
    "make",
    [GraphSchemeClassifier, lambda **options: GraphSchemeForest(10, 0, **options)],
    ids=["scheme", "forest"],
)


def patients(rows=300):
    random = np.random.default_rng(0)
    columns = {
        "fever (°C)": random.integers(360, 410, rows) / 10,
        "cough": random.choice(["dry", "wet", "none"], rows).tolist(),
        "smoker": (random.random(rows) < 0.3).tolist(),
    }
    flu = (columns["fever (°C)"] > 38) & (np.array(columns["cough"]) != "none")
    return columns, np.where(flu, "flu", "other")


def test_rules_are_in_the_tables_own_terms():
    columns, y = patients()
    rules = GraphSchemeClassifier().fit(pd.DataFrame(columns), y).rules()
    n = np.count_nonzero(y == "flu")
    rest = len(y) - 116 - n
    assert str(rules).splitlines() == [
        "if fever (°C) <= 38.05 then other (support 116, confidence 100%)",
        f"if fever (°C) > 38.05 and cough in {{dry, wet}} then flu (support {n}, confidence 100%)",
        f"if fever (°C) > 38.05 and cough = none then other (support {rest}, confidence 100%)",
    ]
    assert rules[2].conditions == {"fever (°C)": Interval(38.05, np.inf), "cough": ("none",)}


@pytest.mark.parametrize(
    ("values", "dtype", "cut"),
    [
        ([1.9, 3.0], np.float32, "2.45"),
        ([1.1, 1.3], np.float32, "1.2"),
        ([-100.1, 100.3], np.float32, "0.1"),
        ([1234.5, 1234.6], np.float32, "1234.55"),
        ([2.3, 2.4], float, "2.35"),
        ([1.9, 3.01], float, "2.455"),
        ([np.pi, 10 / 3], float, "3.2375"),
        ([0.1 + 0.7, 0.8], float, "0.7999999999999999"),
        ([131072.37, 131072.38], float, "131072.375"),
        ([1_700_000_000_000_001, 1_700_000_000_000_003], int, "1700000000000002"),
    ],
)
@pytest.mark.parametrize("others", [{}, {"kind": "same"}], ids=["numbers", "mixed"])
def test_a_cut_is_a_short_decimal_and_holds_as_printed(values, dtype, cut, others):
    def frame(column):
        return pd.DataFrame({"x": np.array(column, dtype), **others})

    model = GraphSchemeClassifier().fit(frame(values), [0, 1])
    for rules in model.rules(), model.scheme_.rules():
        assert [rule.premise for rule in rules] == [f"x <= {cut}", f"x > {cut}"]
    above = dtype(cut) + 1 if dtype is int else np.nextafter(dtype(cut), np.inf)
    assert model.predict(frame([*values, dtype(cut), above])).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-30, 0), (1e12, 0), (1e-5, 1), (1, 1e6)])
def test_printed_rules_select_the_rows_that_they_answer_for(dtype, scale, offset):
    random = np.random.default_rng(0)
    x, y = (random.normal(size=80) * scale + offset).astype(dtype), random.integers(2, size=80)
    model = GraphSchemeClassifier(max_rules=None).fit(x[:40, None], y[:40])
    answers = np.zeros((80, 2))
    for rule in model.rules():
        low = re.search(r"(\S+) < x0|x0 > (\S+)|$", rule.premise)
        high = re.search(r"<= (\S+)|$", rule.premise)
        holds = (x > float(low[1] or low[2] or "-inf")) & (x <= float(high[1] or "inf"))
        answers[holds] += [rule.degrees.get(label, 0) for label in (0, 1)]
    assert_array_equal(answers, model.predict_possibility(x[:, None]))


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame, lambda c: [[v] for v in c["x0"]]])
@pytest.mark.parametrize(
    ("start", "step", "cut"),
    [
        (dt.date(2020, 2, 28), dt.timedelta(days=1), "2020-02-28 12:00:00"),
        (dt.datetime(1960, 1, 1), dt.timedelta(seconds=1), "1960-01-01 00:00:00.500000"),
        (dt.datetime(2020, 1, 1, tzinfo=dt.UTC), dt.timedelta(days=2), "2020-01-02 00:00:00 UTC"),
        (dt.timedelta(days=-2), dt.timedelta(days=1), "-(1 day, 12:00:00)"),
        (dt.timedelta(0), dt.timedelta(microseconds=1), "5e-07 s"),
    ],
)
def test_rules_print_times_as_times(form, start, step, cut):
    model = GraphSchemeClassifier().fit(form({"x0": [None, start, start + step]}), [0, 0, 1])
    assert [rule.premise for rule in model.rules()] == [f"x0 <= {cut}", f"x0 > {cut}"]


@both
def test_showing_a_model_in_a_notebook_builds_no_diagram(make):
    model = make(decay=0.9, max_nodes=2_000).fit(*load_wine(return_X_y=True))
    assert "classes_" in dir(model)
    assert type(model).__name__ in model._repr_html_()
    with pytest.raises(ValueError, match="max_nodes=2000"):
        getattr(model, "schemes_", None) or model.scheme_


def test_each_row_matches_one_rule_which_gives_its_answer():
    X, y = load_wine(return_X_y=True, as_frame=True)
    model = GraphSchemeClassifier().fit(X[::2], y[::2])
    rules = model.rules()
    for (_, row), possibility in zip(X.iterrows(), model.predict_possibility(X), strict=True):
        (rule,) = (r for r in rules if all(a < row[n] <= b for n, (a, b) in r.conditions.items()))
        assert [rule.degrees.get(label, 0) for label in range(3)] == possibility.tolist()
    with pytest.raises(ValueError, match="more than 2 rules"):
        model.rules(max_rules=2)


@both
def test_frames_agree_and_an_unseen_category_is_missing(make):
    columns, y = patients()
    new = {"fever (°C)": [40.0, 40.0, 40.0], "cough": ["odd", None, "dry"], "smoker": [True] * 3}
    answers = [
        make().fit(frame(columns), y).predict_possibility(frame(new))
        for frame in (pd.DataFrame, pl.DataFrame)
    ]
    assert_array_equal(*answers)
    assert answers[0][:2].tolist() == [[1, 1], [1, 1]]
    assert answers[0][2, 0] > 0.9 > 0.1 > answers[0][2, 1]


@both
def test_units_types_and_layouts_change_nothing(make):
    whole = np.rint(X * 10)
    expected, frozen = make().fit(whole, Y).predict_proba(whole), whole.copy()
    frozen.flags.writeable = False
    strided = np.repeat(whole, 2, axis=1)[:, ::2]
    typed = [whole.astype(kind) for kind in (np.uint8, np.float32, ">f8")]
    for same in [*typed, frozen, strided, np.asfortranarray(whole), whole * 1e-7, whole + 1e9]:
        assert_array_equal(make().fit(same, Y).predict_proba(same), expected)
    for scale in (1e-300, 1e300):
        assert_allclose(make().fit(whole, Y, np.full(150, scale)).predict_proba(whole), expected)


@both
def test_degenerate_tables(make):
    extremes = [[-1.7e308], [1.7e308], [5e-324], [0.0], [1.0], [np.nextafter(1, 2)]]
    assert make().fit(extremes, [0, 1, 0, 1, 0, 1]).predict(extremes).shape == (6,)
    assert GraphSchemeClassifier(max_rules=None).fit(extremes, range(6)).predict(
        extremes
    ).tolist() == [*range(6)]
    blank = pd.DataFrame({"a": 1.0, "b": np.nan, "c": pd.Series([None] * 4, dtype="category")})
    assert_allclose(make().fit(blank, [0, 0, 0, 1]).predict_possibility(blank)[0, 0], 1)
    assert make().fit(X[:1], ["only"]).predict_necessity(X[:2]).tolist() == [[1], [1]]
    many = np.random.default_rng(0).random((300, 6))
    assert make(decay=0.99).fit(many, range(300)).score(many, range(300)) > 0.9


def test_a_missing_value_votes_by_the_training_shares_and_leaves_nothing_certain():
    model = GraphSchemeClassifier(calibrate=False).fit([[0], [1], [2], [3]], [0, 0, 0, 1])
    missing = np.ma.array([[3.0]], mask=True)
    assert_allclose(model.predict_proba(missing), [[0.75, 0.25]], atol=0.06)
    assert model.predict_possibility(missing).tolist() == [[1, 1]]
    assert model.predict_necessity(missing).tolist() == [[0, 0]]


def test_a_missing_training_value_is_filled_by_class_or_expanded():
    X, y = [[0], [1], [2], [8], [9], [np.nan]], [0, 0, 0, 1, 1, 1]
    filled = GraphSchemeClassifier(max_rules=None, calibrate=False).fit(X, y)
    filled.partial_fit([[np.nan]], [0], sample_weight=[0.5])
    assert filled.predict_possibility([[1], [8]]).tolist() == [[1, 0], [0, 1]]
    expanded = GraphSchemeClassifier(train_missing="expand", calibrate=False).fit(X, y)
    assert expanded.predict_possibility([[1], [8]]).tolist() == [[1, 1], [0, 1]]
    assert expanded.scheme_.stats()["points"] == 16


@both
@pytest.mark.parametrize("kind", ["identifiers", "pairs", "mostly missing"])
def test_a_column_that_only_seems_to_tell_the_class_does_not_take_over(make, kind):
    random = np.random.default_rng(0)
    X, y = load_wine(return_X_y=True, as_frame=True)
    X["noise"] = {
        "identifiers": random.permutation(len(X)).astype(str),
        "pairs": (random.permutation(len(X)) // 2).astype(str),
        "mostly missing": np.where(random.random(len(X)) < 0.9, np.nan, random.random(len(X))),
    }[kind]
    assert cross_val_score(make(), X, y).mean() > 0.85


@both
def test_many_categories_that_do_tell_the_class_are_used(make):
    towns = np.random.default_rng(0).integers(100, size=(1_000, 1))
    assert cross_val_score(make(nominal=[0]), towns, towns[:, 0] % 2).mean() > 0.99


@both
def test_decay_works_on_wide_tables_and_marks_strange_rows(make):
    X, y = load_wine(return_X_y=True)
    model = make(decay=0.9, calibrate=False).fit(X, y)
    assert model.predict_possibility(X).max(axis=1).min() > 0.7
    assert model.predict_possibility(np.random.default_rng(0).permuted(X, axis=0)).max() < 0.7
    assert_allclose(make(decay=1e-200).fit(X, y).predict_proba(X * 2).sum(axis=1), 1)


@both
@pytest.mark.parametrize(
    ("options", "attempt", "message"),
    [
        ({"max_nodes": 4}, lambda m: m.fit(X[:, :3], Y + 5), r"max_nodes=4\)"),
        ({"max_nodes": 4}, lambda m: m.partial_fit(X, Y), r"max_nodes=4\)"),
        ({}, lambda m: m.partial_fit(X[:1] * np.nan, Y[:1]), "65,536 points, over max_points=99"),
        ({}, lambda m: m.fit(np.full((2, 500), np.nan), [0, 1]), "max_points=99"),
        ({}, lambda m: m.partial_fit(X, Y + 1), "y holds 3"),
        ({}, lambda m: m.partial_fit(X, Y, classes=[0, 1]), "the same as on the last call"),
        ({}, lambda m: m.fit(X * [1, np.inf, 1, 1], Y), "row 0, column 1"),
        ({}, lambda m: m.fit(X[:, :2], Y, -np.ones(150)), "sample_weight"),
        ({"decay": [0.5, 1]}, lambda m: m.fit(X, Y), "each of the 4 features"),
        ({"train_missing": "drop"}, lambda m: m.fit(X, Y), "train_missing must be"),
    ],
)
def test_a_refusal_leaves_the_model_as_it_was(make, options, attempt, message):
    model = make(train_missing="expand", max_points=99).fit(X, Y).set_params(**options)
    before = pickle.dumps(model)
    with pytest.raises(ValueError, match=message):
        attempt(model)
    assert pickle.dumps(model) == before


def test_leaves_of_very_many_classes_count_towards_max_nodes():
    rows = np.random.default_rng(0).random((1_500, 4))
    with pytest.raises(ValueError, match="fewer classes"):
        GraphSchemeClassifier(max_nodes=10_000, max_rules=None).fit(rows, range(1_500))


@both
def test_an_unfitted_model_says_what_it_needs(make):
    with pytest.raises(ValueError, match="classes must be passed"):
        make().partial_fit(X, Y)
    assert not hasattr(make(), "scheme_")
    assert not hasattr(make(), "schemes_")
