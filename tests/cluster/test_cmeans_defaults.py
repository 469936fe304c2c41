"""The default settings give the right answer, and say so when there is none."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from fuzzycore import FuzzyCMeans
from fuzzycore.selection import estimate_fuzzifier


@pytest.mark.parametrize(
    "options",
    [{}, {"init": "random"}, {"stop": "memberships"}, {"accelerate": False}, {"n_init": 3}],
)
def test_iris_reaches_the_known_optimum(iris, options):
    model = FuzzyCMeans(3, random_state=0, **options).fit(iris)
    assert model.m_ == 2
    assert model.objective_ == pytest.approx(60.506, abs=5e-4)
    assert (model.memberships_**2).sum(axis=1).mean() == pytest.approx(0.7834, abs=1e-4)


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_digits_get_real_clusters(digits, init):
    model = FuzzyCMeans(10, init=init, random_state=0).fit(digits[0])
    assert adjusted_rand_score(digits[1], model.labels_) > 0.6


def test_a_given_m_is_obeyed_and_its_collapse_explained(digits):
    with pytest.warns(ConvergenceWarning, match="m is too high.*m='auto'"):
        model = FuzzyCMeans(10, m=2, random_state=0).fit(digits[0])
    assert model.m_ == 2
    assert model.memberships_.max() < 0.2


@pytest.mark.parametrize(
    ("rows", "columns", "clusters", "deviation"),
    [
        (600, 64, 12, 6),
        (45, 1500, 3, 10),
        (200, 10, 20, 0.5),
        (17_000, 130, 3, 15),
        (1100, 1100, 3, 20),
    ],
)
def test_wide_clusters_are_found(rows, columns, clusters, deviation):
    X, y = make_blobs(rows, columns, centers=clusters, cluster_std=deviation, random_state=0)
    assert adjusted_rand_score(y, FuzzyCMeans(clusters, random_state=0).fit_predict(X)) > 0.97


@pytest.mark.parametrize("shape", [(500, 8), (400, 100), (50, 600), (20_000, 12)])
@pytest.mark.parametrize("clusters", [2, 6])
def test_noise_gets_a_warning_and_no_confident_rows(shape, clusters):
    X = np.random.default_rng(0).normal(size=shape)
    with pytest.warns(ConvergenceWarning, match="no more structure than noise"):
        model = FuzzyCMeans(clusters, random_state=0).fit(X)
    assert model.memberships_.max() < 0.7


@pytest.mark.parametrize("columns", [2, 64])
@pytest.mark.parametrize("distance", [1e3, 1e9])
def test_tight_clusters_beside_a_far_one_are_no_collapse(columns, distance):
    means = np.vstack([20 * np.eye(2, columns), np.zeros(columns), np.full(columns, distance)])
    X, y = make_blobs(400, centers=means, random_state=0)
    assert adjusted_rand_score(y, FuzzyCMeans(4, random_state=0).fit_predict(X)) == 1


@pytest.mark.parametrize(("dtype", "outlier"), [(np.float64, 1e12), (np.float32, 1e20)])
def test_a_far_outlier_neither_stops_the_fit_early_nor_blurs_the_rest(iris, dtype, outlier):
    X = np.vstack([iris, np.full(4, outlier)]).astype(dtype)
    with pytest.warns(ConvergenceWarning, match="serves only a few rows"):
        model = FuzzyCMeans(4, random_state=0).fit(X)
    assert model.objective_ == pytest.approx(60.506, abs=2e-3)


@pytest.mark.filterwarnings("ignore:The centre of cluster")
def test_the_sample_does_not_miss_a_small_far_cluster():
    X, y = make_blobs([150_000, 150_000, 3], centers=[[0, 0], [20, 0], [9e3, 0]], random_state=0)
    for seed in range(3):
        assert adjusted_rand_score(y, FuzzyCMeans(3, random_state=seed).fit_predict(X)) == 1


def test_the_sample_does_not_miss_a_rare_value():
    X = np.append(np.tile([-1.0, 1.0], 100_000), 0)[:, None]
    centers = FuzzyCMeans(3, random_state=0).fit(X).cluster_centers_
    assert_allclose(np.sort(centers.ravel()), [-1, 0, 1], atol=1e-12)


def test_weights_count_in_seeding():
    X, _ = make_blobs(300, centers=[[0, 0], [9, 0], [900, 0]], shuffle=False, random_state=0)
    model = FuzzyCMeans(2, n_init=1, random_state=0).fit(X, sample_weight=np.arange(300) < 200)
    assert_allclose(np.sort(model.cluster_centers_[:, 0]), [0, 9], atol=0.5)


def test_restarts_keep_the_best():
    X, _ = make_blobs(900, centers=25, cluster_std=0.35, random_state=3)
    single = [FuzzyCMeans(25, n_init=1, random_state=seed).fit(X).objective_ for seed in range(9)]
    assert FuzzyCMeans(25, n_init=30, random_state=0).fit(X).objective_ < np.median(single)


def test_acceleration_reaches_the_same_j_in_fewer_passes():
    X = np.random.default_rng(0).gamma(2, size=(3000, 2))
    plain, fast = (FuzzyCMeans(6, init=X[:6], accelerate=on).fit(X) for on in (False, True))
    assert fast.objective_ == pytest.approx(plain.objective_, rel=1e-5)
    assert fast.n_iter_ < plain.n_iter_ / 1.5


def test_running_out_of_passes_warns_unless_tol_is_zero(iris):
    with pytest.warns(ConvergenceWarning, match="in 2 passes. Raise max_iter"):
        FuzzyCMeans(3, max_iter=2, random_state=0).fit(iris)
    assert FuzzyCMeans(3, max_iter=200, tol=0, random_state=0).fit(iris).n_iter_ == 200


def test_float32_sums_stay_accurate_over_many_rows():
    X = np.random.default_rng(0).normal(5, 2, (3_000_000, 1)).astype(np.float32)
    model = FuzzyCMeans(1).fit(X)
    assert model.cluster_centers_[0, 0] == pytest.approx(X.mean(dtype=np.float64), rel=3e-7)
    assert model.objective_ == pytest.approx(len(X) * X.var(dtype=np.float64), rel=1e-6)


def test_correlation_groups_profiles_by_shape_and_resumes_from_its_centers():
    random = np.random.default_rng(0)
    shapes, y = random.normal(size=(3, 12)), np.arange(90) % 3
    X = (shapes[y] + random.normal(0, 0.2, (90, 12))) * random.uniform(1, 99, (90, 1)) + 1e3
    model = FuzzyCMeans(3, metric="correlation", random_state=0).fit(X)
    assert adjusted_rand_score(y, model.labels_) == 1
    assert FuzzyCMeans(3, metric="correlation", init=model.cluster_centers_).fit(X).n_iter_ == 1
    assert_array_equal(FuzzyCMeans(3, metric="correlation", init=X[:3]).fit_predict(X), y)


@pytest.mark.parametrize("form", ["heavy", "light", "uneven", "repeated"])
def test_weights_and_repeats_do_not_make_clusters_of_noise(form):
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 40))
    weights = {"heavy": 100, "light": 1e-6, "uneven": random.uniform(100, 1900, 400)}.get(form)
    with pytest.warns(ConvergenceWarning, match="no more structure than noise"):
        model = FuzzyCMeans(3, random_state=0).fit(
            X if weights is not None else X.repeat(5, axis=0), sample_weight=weights
        )
    assert model.memberships_.max() < 0.7


@pytest.mark.parametrize(("rows", "columns", "clusters"), [(1000, 10, 3), (5000, 20, 5)])
def test_whitened_clusters_are_not_taken_for_noise(rows, columns, clusters):
    X, y = make_blobs(rows, columns, centers=clusters, random_state=0)
    labels = FuzzyCMeans(clusters, metric="mahalanobis", random_state=0).fit_predict(X)
    assert adjusted_rand_score(y, labels) == 1


def test_a_warning_names_the_true_cause(iris, digits):
    with pytest.warns(ConvergenceWarning, match="^The fit did not converge"):
        FuzzyCMeans(10, init="random", max_iter=2, random_state=0).fit(digits[0])
    with pytest.warns(ConvergenceWarning, match="init repeats a centre"):
        FuzzyCMeans(3, init=iris[[0, 0, 100]]).fit(iris)
    assert FuzzyCMeans(3, init="random", tol=0, max_iter=1, random_state=0).fit(iris).n_iter_ == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(90, 700), (180, 400), (700, 130)])
def test_a_search_in_fewer_coordinates_ends_where_the_textbook_steps_do(shape, dtype):
    X, y, means = make_blobs(*shape, centers=12, cluster_std=9, random_state=0, return_centers=True)
    X, weights = (1000 + X).astype(dtype), np.random.default_rng(0).uniform(0.5, 2, len(X))
    model = FuzzyCMeans(12, random_state=0).fit(X, sample_weight=weights)
    plain = FuzzyCMeans(12, m=model.m_, init=1000 + means, accelerate=False)
    plain.fit(X, sample_weight=weights)
    assert adjusted_rand_score(y, model.labels_) == 1
    assert model.objective_ == pytest.approx(plain.objective_, rel=1e-5)
    assert model.m_ == pytest.approx(estimate_fuzzifier(X, 12, sample_weight=weights), abs=1e-4)
    alone = FuzzyCMeans(12, random_state=0, n_jobs=1).fit(X, sample_weight=weights)
    assert_array_equal(alone.memberships_, model.memberships_)


def test_nearly_every_seed_finds_the_best_of_close_optima(digits):
    costs = np.array([FuzzyCMeans(10, random_state=s).fit(digits[0]).objective_ for s in range(10)])
    best = FuzzyCMeans(10, n_init=20, random_state=0).fit(digits[0]).objective_
    assert np.count_nonzero(costs < 1.001 * best) >= 9
