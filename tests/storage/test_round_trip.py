"""A loaded model gives the same bits as the saved one, and its file holds no more than it needs."""

import datetime
import decimal
import pickle
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

import fuzzycore as fc
from fuzzycore import operators
from fuzzycore.exceptions import InputError
from fuzzycore.inference import RuleSystem
from fuzzycore.selection import fit_without_outliers
from tests.inference import systems

from .models import (
    ESTIMATORS,
    KINDS,
    MIXED,
    NAMES,
    NEW,
    NUMBERS,
    PICTURE,
    SPECIES,
    TRAIN,
    answers,
    example,
    fitted,
    new_rows,
)

GAPS = np.where(np.arange(600).reshape(150, 4) % 11 == 0, np.nan, NUMBERS)
DISTANCES = cdist(NUMBERS, NUMBERS[TRAIN])
FRAME = MIXED[list("abcd")]
# As the manual lists them.
WITH_ROWS = {
    "FuzzyCMedoids",
    "FuzzyDensityClustering",
    "GraphSchemeForest",
    "RelationalFuzzyCMeans",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.fuzzy"


def reloaded(model, X, path):
    fc.save(model, path)
    loaded = fc.load(path)
    assert type(loaded) is type(model)
    expected, found = answers(model, X), answers(loaded, X)
    for name, values in expected.items():
        np.testing.assert_array_equal(found[name], values, strict=True)
    return loaded


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_model(name, path):
    loaded = reloaded(model := example(name), new_rows(name), path)
    if name in ESTIMATORS:
        assert loaded.get_params() == model.get_params() == clone(loaded).get_params()
        assert loaded._repr_html_()
    reloaded(loaded, new_rows(name), path)


@pytest.mark.parametrize(
    ("name", "X", "options"),
    [
        *(("FuzzyCMeans", FRAME, {"metric": one}) for one in ("diagonal", "mahalanobis")),
        ("FuzzyCMeans", NUMBERS.astype(np.float32), {"metric": "correlation", "noise": "auto"}),
        ("FuzzyCMeans", NUMBERS, {"metric": np.diag([1.0, 2, 3, 4]), "init": FRAME[::50]}),
        ("FuzzyCMeans", GAPS, {"missing": "partial", "random_state": np.random.default_rng(0)}),
        ("FuzzyCMeans", pl.DataFrame(NUMBERS), {"n_clusters": np.int64(2), "m": np.float32(1.5)}),
        ("FuzzyCMeans", csr_array(NUMBERS.round() % 3), {}),
        ("FuzzyCMeans", csr_array(NUMBERS), {"metric": "cosine"}),
        ("FuzzyKPrototypes", MIXED, {"noise": "auto"}),
        ("GustafsonKessel", NUMBERS, {"volumes": [1, 2, 1], "noise": 3.0}),
        ("GathGeva", NUMBERS, {"metric": "diagonal"}),
        ("PossibilisticFuzzyCMeans", GAPS, {"missing": "partial"}),
        *(
            (name, X, {"metric": metric})
            for name in ("FuzzyCMedoids", "RelationalFuzzyCMeans")
            for X, metric in [
                (MIXED, "gower"),
                (DISTANCES, "precomputed"),
                *((NUMBERS, one) for one in ("rbf", "cosine", "mahalanobis", "seuclidean")),
            ]
        ),
        *(("FuzzyDensityClustering", NUMBERS, {"metric": one}) for one in ("auto", "correlation")),
        ("FuzzyDensityClustering", DISTANCES, {"metric": "precomputed_distance"}),
        ("ClosureClustering", MIXED, {"metric": "similarity", "feature_weights": {"a": 1}}),
        ("GraphSchemeClassifier", GAPS, {"train_missing": "expand", "decay": 0.8}),
        ("GraphSchemeForest", MIXED, {"class_weight": {"setosa": 3}, "novelty": False}),
        ("GraphSchemeForest", NUMBERS, {"calibrate": False, "decay": 0.9}),
        ("FeatureWeights", MIXED, {"objective": "fuzzy", "max_iter": 2, "max_features": 2}),
        ("FuzzyRoughClassifier", MIXED, {"feature_weights": pd.Series({"a": 1.0, "day": 2.0})}),
        ("WeightedKNeighborsClassifier", GAPS, {"class_weight": "balanced", "nominal": [3]}),
        ("WeightedMLPClassifier", NUMBERS, {"solver": "lbfgs", "max_iter": 5}),
        ("WeightedMLPRegressor", NUMBERS, {"early_stopping": True, "max_iter": 5}),
    ],
)
def test_options(name, X, options, path):
    reloaded(*fitted(name, X, **options), path)


def test_a_panel_of_chosen_members(path):
    members = [("forest", fc.GraphSchemeForest(3)), ("near", fc.WeightedKNeighborsClassifier())]
    reloaded(*fitted("TOPSISClassifier", estimators=members, cv=2), path)


DAYS = pd.date_range("2024-03-30", periods=3, tz="Europe/Madrid")


@pytest.mark.parametrize(
    "labels",
    [
        [True, False, True],
        [1.5, 2, 10**30],
        [b"a", b"b", b"\xff"],
        [decimal.Decimal("0.1"), decimal.Decimal(2), decimal.Decimal(3)],
        [datetime.time(hour) for hour in range(3)],
        DAYS,
        DAYS.date,
        DAYS - DAYS[0],
        pd.period_range("2024-01", periods=3, freq="M"),
        pd.interval_range(0, 3),
    ],
    ids=lambda labels: type(labels[0]).__name__,
)
@pytest.mark.parametrize("ordered", [False, True])
def test_categories_of_any_type(labels, ordered, path):
    column = pd.Categorical(pd.Series(labels).take(SPECIES), ordered=ordered)
    model, new = fitted("GraphSchemeClassifier", pd.DataFrame({"kind": column}), calibrate=False)
    assert len(set(reloaded(model, new, path).predict(new))) > 1


@pytest.mark.parametrize("y", [SPECIES > 0, SPECIES.astype(np.uint8), pd.Categorical(NAMES)])
def test_classes_of_any_type(y, path):
    reloaded(*fitted("GaussianBayes", NUMBERS, y), path)


@pytest.mark.parametrize("norm", ["product", "lukasiewicz", "drastic", "einstein"])
def test_rule_systems_with_any_norm(norm, path):
    sides = [systems.SERVICE, systems.FOOD], [systems.TIP]
    dual = getattr(operators, norm).conorm
    system = RuleSystem(*sides, systems.RULES, conjunction=norm, disjunction=dual)
    reloaded(system, NUMBERS[NEW, :2], path)


def test_outliers_stay_outliers_and_frame_output_stays_set(path):
    far = pd.concat([FRAME, FRAME[:1] + 500])
    model = fit_without_outliers(fc.FuzzyCMeans(3, random_state=0), far)
    loaded = reloaded(model.set_output(transform="pandas"), far, path)
    assert loaded.predict(far)[-1] == -1
    assert isinstance(loaded.transform(far), pd.DataFrame)


@pytest.mark.parametrize(
    "options",
    [
        {"n_clusters": 3, "bias_field": True, "standardize": True},
        {"n_clusters": 2, "nodata": np.array([0, 0, 0]), "spacing": (1, 2), "spatial": 2},
        {"estimator": fc.GathGeva(), "triple": "product", "candidates": range(2, 4)},
    ],
)
def test_a_loaded_segmentation_applies_and_prints_without_its_pixels(options, path):
    picture = np.tile(PICTURE, (6, 6, 1)) + np.random.default_rng(0).random((60, 90, 3))
    result = fc.segment(picture, random_state=0, **options)
    loaded = reloaded(result, picture[::-1], path)
    assert path.stat().st_size < 10_000
    assert loaded.labels.size == loaded.memberships.size == 0
    assert repr(loaded) == repr(result).replace("60×90", f"{result.sizes.sum():,}").replace(
        f", and {result.n_outliers} in none", ""
    )
    assert repr(loaded.apply(picture[:30])) == repr(result.apply(picture[:30]))
    with pytest.raises(InputError, match="a model file does not hold"):
        loaded.quality  # noqa: B018
    with pytest.raises(InputError, match="holds no pixels"):
        fc.plot.class_map(loaded)


def stored_arrays(path):
    with np.load(path) as archive, zipfile.ZipFile(path) as members:
        return [archive[name] for name in members.namelist() if name.endswith(".npy")]


@pytest.mark.parametrize("name", sorted(ESTIMATORS))
def test_only_the_models_that_the_manual_names_hold_training_rows(name, path):
    model = fitted(name, NUMBERS)[0]
    fc.save(model, path)
    arrays, rows = stored_arrays(path), NUMBERS[TRAIN]
    has_rows = any(
        np.isin(rows, array).all(axis=1).any() for array in arrays if array.dtype.kind == "f"
    )
    per_row = any(len(rows) in array.shape for array in arrays)
    in_another_form = {"ClosureClustering", "FuzzyRoughClassifier", "ParzenBayes"}
    in_another_form |= {"TOPSISClassifier", *(one for one in ESTIMATORS if "KNeighbors" in one)}
    assert name in in_another_form or (has_rows or per_row) == (name in WITH_ROWS)


def test_what_needs_the_training_rows_says_so(path):
    single = reloaded(*fitted("GraphSchemeClassifier"), path)
    forest = reloaded(*fitted("GraphSchemeForest", NUMBERS, novelty=False), path)
    assert not any(50 in array.shape for array in stored_arrays(path))
    for use in (
        single.rules,
        lambda: single.scheme_,
        lambda: single.partial_fit(MIXED, NAMES),
        lambda: forest.set_params(novelty=True).predict_possibility(NUMBERS),
    ):
        with pytest.raises(InputError, match="needs the training rows"):
            use()


def test_a_loaded_clusterer_is_described_by_its_predictions(path):
    model, new = fitted("FuzzyCMeans")
    loaded, rows = reloaded(model, new, path), NUMBERS[TRAIN]
    assert repr(fc.cluster.describe(loaded, rows)) == repr(fc.cluster.describe(model, rows))
    with pytest.raises(InputError, match="give X"):
        fc.cluster.describe(loaded)


def test_a_loaded_c_means_goes_on_learning(path):
    model, new = fitted("FuzzyCMeans")
    loaded = reloaded(model, new, path)
    centers = [one.partial_fit(NUMBERS).cluster_centers_ for one in (model, loaded)]
    np.testing.assert_array_equal(*centers)


@pytest.mark.parametrize("name", sorted(ESTIMATORS))
def test_a_pickle_from_another_version_warns(name, monkeypatch):
    stream = pickle.dumps(ESTIMATORS[name]())
    assert vars(pickle.loads(stream)) == vars(ESTIMATORS[name]())
    written_by = fc.__version__
    monkeypatch.setattr("fuzzycore._core.__version__", "99.0")
    with pytest.warns(InconsistentVersionWarning, match=f"{name} was .* {written_by}, .* 99.0"):
        pickle.loads(stream)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ESTIMATORS)
def test_the_checks_at_load_pass_a_sound_model_of_any_scale(name, tmp_path):
    for X in NUMBERS * 1e-60, (NUMBERS * 1e-30).astype(np.float32), NUMBERS[:, :2] * 1e60:
        fc.save(fitted(name, X)[0], tmp_path / "model.fuzzy")
        assert fc.load(tmp_path / "model.fuzzy").n_features_in_ == X.shape[1]
