"""Degenerate input gives each variant a sound result or a clear error."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_info, threadpool_limits

import fuzzycore as fc

from .test_variants_defaults import POSSIBILISTIC, blobs

SHAPED = [fc.GustafsonKessel, fc.GathGeva, fc.FuzzyCVarieties]
variants = pytest.mark.parametrize("kind", SHAPED + POSSIBILISTIC)
X, TRUTH = blobs(0, np.array([[0, 0], [30, 0], [12, 27.0]]), 60)
quiet = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def assert_sound(model):
    for name, value in vars(model).items():
        assert not name.endswith("_") or np.isfinite(value).all(), name
    noise = getattr(model, "noise_membership_", 0)
    assert_allclose(model.memberships_.sum(axis=1) + noise, 1, atol=1e-5)


@pytest.mark.parametrize("kind", [fc.GustafsonKessel, fc.GathGeva, *POSSIBILISTIC])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_constant_and_repeated_columns_change_no_cluster(kind, dtype):
    table = np.column_stack([X, np.full(len(X), 7), X[:, 0], X.sum(axis=1)]).astype(dtype)
    model = kind(3, random_state=0).fit(table)
    assert_sound(model)
    assert adjusted_rand_score(TRUTH, model.labels_) == 1
    assert_allclose(model.cluster_centers_[:, 2], 7)


DEGENERATE = {
    "one row": [[1.0, 2.0]],
    "one point": np.ones((9, 2)),
    "three points": np.repeat([[0, 0], [5, 1], [2, 9]], 10, axis=0),
    "flat clusters": [[x, y] for y in (0, 1, 5) for x in range(20)],
    "wide": np.random.default_rng(0).normal(size=(8, 30)),
    "one column": X[:, :1],
    "lone outlier": np.vstack([X, [[1e9, -1e9]]]),
}


@quiet
@variants
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("name", DEGENERATE)
def test_singular_covariances_give_finite_results(kind, name, dtype):
    table = np.asarray(DEGENERATE[name], dtype)
    for noise in [None] if kind is fc.GathGeva else [None, "auto"]:
        model = kind(min(3, len(table)), noise=noise, random_state=0).fit(table)
        assert_sound(model)
        assert np.isfinite(model.predict_proba(table * 1e20)).all()


@pytest.mark.parametrize("kind", SHAPED[:2])
def test_exactly_flat_clusters_are_found(kind):
    labels = kind(3, random_state=0).fit_predict(DEGENERATE["flat clusters"])
    assert adjusted_rand_score(np.repeat([0, 1, 2], 20), labels) == 1


@quiet
@variants
@pytest.mark.parametrize("m", [1.001, 40])
def test_extreme_fuzzifiers_give_finite_results(kind, m):
    assert_sound(kind(3, m=m, random_state=0).fit(X.astype(np.float32)))


@variants
@pytest.mark.parametrize(("scale", "shift"), [(1e-7, 0), (1e7, 0), (1, 1e9), (1e-100, 0)])
def test_units_change_no_membership(kind, scale, shift):
    start = X[::60] + 1
    plain = kind(3, init=start, tol=0, max_iter=9).fit(X)
    moved = kind(3, init=start * scale + shift, tol=0, max_iter=9).fit(X * scale + shift)
    assert_allclose(moved.memberships_, plain.memberships_, atol=1e-4)


@variants
def test_a_weight_is_that_many_copies(kind):
    weights, model = np.arange(len(X)) % 4, kind(3, init=X[::60] + 1, tol=0, max_iter=5)
    repeated = model.fit(np.repeat(X, weights, axis=0)).cluster_centers_, model.objective_
    assert_allclose(model.fit(X, sample_weight=weights).cluster_centers_, repeated[0])
    assert model.objective_ == pytest.approx(repeated[1])


@variants
def test_threads_and_pickling_change_no_bit(kind):
    table = blobs(0, each=9000)[0]
    one, two = (kind(3, n_init=2, random_state=0, n_jobs=jobs).fit(table) for jobs in (1, 2))
    assert_array_equal(pickle.loads(pickle.dumps(two)).predict_proba(table), one.memberships_)


@variants
@pytest.mark.parametrize("options", [{"init": "random"}, {"stop": "memberships"}])
def test_textbook_start_and_stop(kind, options):
    model = kind(3, random_state=0, **options).fit(X)
    assert_sound(model)
    assert model.n_iter_ < 300
    assert adjusted_rand_score(TRUTH, model.labels_) > (0.4 if kind in SHAPED else 0.99)


@pytest.mark.parametrize("kind", SHAPED[:2])
def test_profiles_are_standardised_before_their_covariance(kind):
    random = np.random.default_rng(0)
    profiles = np.array([[0, 1, 2, 3], [3, 0, 2, 0], [0, 3, 0, 1]])[TRUTH]
    table = (profiles + random.normal(0, 0.2, profiles.shape)) * random.uniform(1, 99, (180, 1))
    labels = kind(3, metric="correlation", random_state=0).fit_predict(table)
    assert adjusted_rand_score(TRUTH, labels) > 0.95


def holed(*places, value=np.nan):
    table = X.copy()
    for place in places:
        table[place] = value
    return table


@pytest.mark.parametrize(
    ("model", "table", "message"),
    [
        (fc.FuzzyCMeans(), holed((4, 1)), r"row 4, column 1.*missing='partial'"),
        (fc.GathGeva(), holed((4, 1)), r"row 4, column 1.*impute such rows first\.$"),
        (fc.FuzzyCMeans(missing="partial"), holed(7), "Row 7 of X has every value missing"),
        (fc.FuzzyCMeans(missing="partial"), holed(np.s_[:, 1]), "Column 1 of X has every value"),
        (fc.FuzzyCMeans(missing="partial"), holed((2, 0), value=np.inf), r"X\[2, 0\] is inf"),
        (fc.FuzzyCMeans(missing="partial", metric="correlation"), holed((3, 0)), "Row 3.*flat"),
        (fc.FuzzyCMeans(missing="partial", metric="mahalanobis"), X, "columns one by one"),
        (fc.FuzzyCMeans(missing="drop"), X, "missing must be one of 'error', 'partial'"),
        (fc.GustafsonKessel(missing="partial"), X, "covariance needs whole rows"),
        (fc.FuzzyCMeans(noise=0), X, "noise must be greater than 0"),
        (fc.FuzzyCMeans(noise="yes"), X, "noise must be a number or 'auto'"),
        (fc.GathGeva(noise=3), X, "cannot take noise"),
        (fc.GustafsonKessel(2, volumes=[1, 0]), X, "volumes must be 2 positive"),
        (fc.GustafsonKessel(2), np.eye(501), "at most 500 columns"),
        (fc.FuzzyCVarieties(n_components=3), X, "at most n_features=2"),
        (fc.FuzzyCVarieties(alpha=1, n_components=2), X, "every distance is zero"),
        (fc.FuzzyCVarieties(alpha=1.5), X, r"alpha must lie in \[0, 1\]"),
        (fc.PossibilisticCMeans(gamma_scale=0), X, "gamma_scale must be greater than 0"),
        (fc.FuzzyPossibilisticCMeans(eta=1), X, "eta must be greater than 1"),
        (fc.PossibilisticFuzzyCMeans(a=-1), X, "a must not be negative"),
    ],
)
def test_refusals_name_the_cause(model, table, message):
    with pytest.raises(ValueError, match=message):
        model.fit(table)
    assert not hasattr(model, "n_features_in_")


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        (np.full(180, 1.5), r"condition\[0\] is 1.5"),
        ([1], "one value per row"),
        ([0] * 180, "No row has"),
    ],
)
def test_a_bad_condition_is_refused(condition, message):
    with pytest.raises(ValueError, match=message):
        fc.FuzzyCMeans(3).fit(X, condition=condition)


def test_a_model_of_whole_rows_with_partial_distances_places_rows_with_holes():
    model = fc.FuzzyCMeans(3, missing="partial", random_state=0).fit(X)
    assert model.predict([[30, np.nan], [np.nan, 27]]).tolist() == model.labels_[[60, 120]].tolist()


def test_fits_in_several_threads_give_numpy_its_threads_back():
    X = np.random.default_rng(0).normal(size=(200, 2)) + np.repeat([[0], [9]], 100, axis=0)
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        list(pool.map(lambda seed: fc.GustafsonKessel(2, random_state=seed).fit(X), range(12)))
        assert threadpool_info() == before
