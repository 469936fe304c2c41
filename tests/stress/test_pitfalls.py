"""Inputs that break other libraries, tried on every job where they can occur.

Those that concern one method are with its own tests.
"""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn.base import is_classifier, is_regressor

import fuzzycore as fc

from ..test_pickles import ESTIMATORS
from .inputs import LAYOUTS, ordinary
from .jobs import JOBS, answers, assert_same, classes, shares

CMEANS = [kind for kind in ESTIMATORS if "m" in kind().get_params() and not is_classifier(kind())]
# These have no centres, and take 200 clusters at most.
RELATIONAL = [fc.RelationalFuzzyCMeans, fc.FuzzyCMedoids]
SUPERVISED = [kind for kind in ESTIMATORS if is_classifier(kind()) or is_regressor(kind())]
# The others would spend their time on the rows that they repeat, or on Dask's graphs.
SMALL = [name for name in JOBS if name not in ("sampled_fit", "lazy_fit")]
# These pass on a part of the array, or a copy in a form of their own.
WHOLE = [name for name in SMALL if name not in ("weighted_fit", "scheme", "swarm", "sparse")]
X, y = ordinary("table"), classes(ordinary("table"))


def make(kind, **options):
    quick = {"n_clusters": 3, "random_state": 0, "n_estimators": 3, "max_iter": 30, "cv": 1}
    return kind(**{key: quick[key] for key in quick.keys() & kind().get_params()} | options)


def output(model, X):
    methods = "predict_proba", "predict", "transform"
    return np.asarray(next(getattr(model, name) for name in methods if hasattr(model, name))(X))


def spoiled(name, value):
    values = ordinary(JOBS[name].form)
    values[4, 1] = value
    return values


@pytest.mark.parametrize("name", SMALL)
def test_layout_and_whole_numbers_change_nothing(name):
    job = JOBS[name]
    values = ordinary(job.form, 18)
    awkward = LAYOUTS["read-only"](LAYOUTS["strided"](LAYOUTS["big-endian"](values)))
    for other in (awkward, np.asfortranarray(values)):
        assert_same(job(other), job(values), 1e-6)
    if job.form == "table":
        whole = np.round(7 * values)
        assert_same(job(whole.astype(np.uint8)), job(whole), 1e-4)


@pytest.mark.parametrize("name", WHOLE)
def test_nan_is_missing_or_named_and_so_is_a_masked_entry(name):
    job, incomplete = JOBS[name], spoiled(name, np.nan)
    masked = np.ma.masked_equal(spoiled(name, -9999), -9999)
    if job.allows_nan:
        assert_same(job(masked), job(incomplete), 1e-9)
        return
    for values in (incomplete, masked):
        with pytest.raises(ValueError, match=r"4\b.*\b1|1\b.*\b4"):
            job(values)


@pytest.mark.parametrize("name", WHOLE)
def test_infinity_and_degrees_above_one_are_named(name):
    value = np.inf if JOBS[name].form == "table" else 1.5
    with pytest.raises(ValueError, match=r"4\b.*\b1|1\b.*\b4") as refusal:
        JOBS[name](spoiled(name, value))
    assert str(value) in str(refusal.value)


def test_no_job_with_a_seed_or_without_chance_touches_the_global_generator():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    answers(SMALL)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


@pytest.mark.parametrize("kind", [*ESTIMATORS, fc.ClosureClustering])
def test_what_is_no_table_is_explained(kind):
    takes_sparse = kind in (fc.FuzzyCMeans, fc.EntropyFuzzyCMeans, fc.PolynomialFuzzyCMeans)
    sparse = (csr_array(X[:0]), "0 sample") if takes_sparse else (csr_array(X), "[Ss]parse")
    for values, words in [("iris.csv", "file"), sparse, (X[:0], "0 sample")]:
        with pytest.raises((TypeError, ValueError), match=words):
            make(kind).fit(values, y)


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_predicting_changes_nothing_and_columns_keep_their_order(kind):
    frame = pd.DataFrame(X, columns=list("abc"))
    model = make(kind).fit(frame, y)
    first = output(model, frame)
    assert np.isfinite(output(model, frame * 1e6 - 1e7)).all()
    assert_array_equal(output(model, frame), first)
    with pytest.raises(ValueError, match="same order"):
        output(model, frame[list("cab")])


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_scale_and_offset_change_nothing(kind):
    def result(rows):
        model = make(kind).fit(rows, y)
        # These two transform to the table's own units.
        if kind is fc.FeatureWeights:
            return model.weights_
        if kind is fc.FuzzyRoughSelector:
            return np.append(model.selected_, model.dependencies_)
        return output(model, rows)

    found = [result(rows) for rows in (X, X * 1e-7, X + 1e9)]
    assert_same(found[1:], found[:1] * 2, 1e-3)


@pytest.mark.parametrize("seed", [10, 15, 22, 24])
def test_rounding_does_not_choose_between_starts_that_tie(seed):
    rows = np.random.default_rng(seed).normal(size=(40, 3))
    model = fc.FuzzyCMeans(30, m=1.001, n_init=1, random_state=seed)
    for factor in (1e-7, 3):
        assert_array_equal(model.fit_predict(rows), model.fit_predict(rows * factor))


@pytest.mark.parametrize("kind", [kind for kind in SUPERVISED if "n_rules" not in vars(kind())])
def test_a_category_unseen_in_training_gets_an_answer(kind):
    frame = pd.DataFrame({"size": X[:, 0], "colour": np.array(["red", "green", "blue"])[y]})
    assert np.isfinite(output(make(kind).fit(frame, y), frame.assign(colour="pink"))).all()


@pytest.mark.parametrize("kind", CMEANS)
class TestEveryVariant:
    def test_m_near_one_is_nearly_crisp(self, kind):
        model = make(kind, m=1.001).fit(X)
        assert shares(model.memberships_).max(axis=1).mean() > 0.99

    def test_bad_arguments_are_named(self, kind):
        for name, value in [("m", 1), ("n_clusters", 0), ("n_clusters", 61)]:
            with pytest.raises(ValueError, match=rf"\b{name}\b"):
                make(kind, **{name: value}).fit(X)
        with pytest.raises(ValueError, match="sample_weight"):
            make(kind).fit(X, sample_weight=y - 1)

    def test_fewer_distinct_rows_than_clusters(self, kind):
        with pytest.warns(UserWarning, match="only 2 distinct"):
            shares(make(kind).fit(X[np.arange(60) % 2]).memberships_)

    def test_one_cluster_and_hundreds(self, kind):
        assert_allclose(make(kind, n_clusters=1).fit(X).memberships_, 1)
        count = 200 if kind in RELATIONAL else 300
        many = make(kind, n_clusters=count, n_init=1, max_iter=2).fit(ordinary("table", 400))
        assert shares(many.memberships_).shape == (400, count)

    def test_64_features_give_real_clusters(self, kind):
        model = make(kind).fit(ordinary("table", 300, 64))
        assert len(set(zip(model.labels_, np.arange(300) % 3, strict=True))) == 3
        assert model.memberships_.max(axis=1).mean() > 0.6


@pytest.mark.parametrize("name", ["xie_beni", "fukuyama_sugeno", "kwon", "fuzzy_silhouette"])
def test_a_transposed_partition_is_called_so(name):
    with pytest.raises(ValueError, match="transposed"):
        getattr(fc.validity, name)(X, ordinary("partition").T)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kind", [kind for kind in CMEANS if kind not in RELATIONAL])
def test_a_centre_on_the_greatest_float_is_finite(kind, dtype):
    rows = ordinary("table", 7)
    rows[:, 0] = rows.max()
    rows[::3, 0] = 1
    rows = (rows / rows.max() * np.finfo(dtype).max).astype(dtype)
    assert np.isfinite(make(kind).fit(rows).cluster_centers_.astype(np.float64)).all()


def test_a_prototype_keeps_a_constant_column_of_the_greatest_float():
    rows, lowest = ordinary("table", 7), np.finfo(float).min
    rows[:, 0] = lowest
    assert_allclose(make(fc.FuzzyKPrototypes).fit(rows).cluster_centers_[:, 0], lowest)


def test_the_bias_field_does_not_depend_on_the_unit():
    image = np.outer(np.linspace(0.7, 1.3, 40), np.arange(40) // 5 % 2 + 1)
    plain, huge = (fc.segment(image * unit, 2, bias_field=True) for unit in (1, 2.0**1022))
    assert np.ptp(plain.bias_field) > 0.4
    assert_allclose(huge.bias_field, plain.bias_field, 1e-5)


@pytest.mark.parametrize("constant", [1.7e18, np.finfo(float).min])
def test_a_huge_constant_column_does_not_make_rows_look_like_copies(constant):
    rows = np.column_stack([np.full(len(X), constant), X / 100])
    assert fc.select_n_clusters(rows, [2, 3], random_state=0).has_structure
