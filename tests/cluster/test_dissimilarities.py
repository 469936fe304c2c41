"""RelationalFuzzyCMeans and FuzzyCMedoids."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import fuzzycore
from fuzzycore.cluster import FuzzyCMeans, FuzzyCMedoids, RelationalFuzzyCMeans, select_n_clusters
from fuzzycore.exceptions import FitWarning, InputError
from tests.reference import relational as reference

KINDS = [RelationalFuzzyCMeans, FuzzyCMedoids]
quietly = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@st.composite
def problems(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, clusters = draw(st.integers(6, 30)), draw(st.integers(1, 5))
    metric = draw(st.sampled_from(["euclidean", "sqeuclidean", "cityblock", "braycurtis"]))
    D = squareform(pdist(random.random((n, 3)), metric))
    return D, clusters, random.integers(1, 4, n).astype(float), draw(st.floats(1.1, 3))


@quietly
@given(problems())
def test_relational_fit_is_a_fixed_point_of_the_formula(problem):
    D, clusters, weights, m = problem
    options = {"m": m, "metric": "precomputed", "tol": 1e-9, "max_iter": 3000, "random_state": 0}
    model = RelationalFuzzyCMeans(clusters, **options).fit(D, sample_weight=weights)
    assume(model.converged_)
    arguments = D.tolist(), model.memberships_.tolist(), weights.tolist(), m
    assert_allclose(model.memberships_, reference.relational_step(*arguments), atol=1e-5)
    assert_allclose(model.objective_, reference.relational_objective(*arguments), rtol=1e-6)


@quietly
@given(problems())
def test_no_swap_of_a_medoid_lowers_the_objective(problem):
    D, clusters, weights, m = problem
    model = FuzzyCMedoids(clusters, m=m, metric="precomputed", random_state=0)
    medoids = model.fit(D, sample_weight=weights).medoid_indices_.tolist()
    cost = lambda rows: reference.medoid_objective(D.tolist(), rows, weights.tolist(), m)  # noqa: E731
    assert_allclose(model.objective_, cost(medoids), rtol=1e-10)
    assert_allclose(model.memberships_, [reference.memberships(d, m) for d in D[:, medoids]])
    others = set(range(len(D))) - set(medoids)
    swaps = ([*medoids[:k], row, *medoids[k + 1 :]] for k in range(clusters) for row in others)
    assert min(map(cost, swaps)) >= model.objective_ * (1 - 1e-10)


# From R 4.5, with cluster::fanny and fclust 2.1.2.
@pytest.mark.parametrize(
    ("metric", "m", "cost", "sizes", "row_77"),
    [
        ("sqeuclidean", 2, 60.5057106, [40, 50, 60], [0.02119, 0.30634, 0.67248]),
        ("manhattan", 2, 75.8635444, [46, 50, 54], [0.06026, 0.31880, 0.62095]),
        ("manhattan", 1.3, 110.566348, [38, 50, 62], [0.00077, 0.17343, 0.82579]),
    ],
)
def test_iris_as_in_r(iris, metric, m, cost, sizes, row_77):
    model = RelationalFuzzyCMeans(3, m=m, metric=metric, tol=1e-8, random_state=0).fit(iris)
    assert model.objective_ == pytest.approx(cost, rel=1e-8)
    assert sorted(np.bincount(model.labels_)) == sizes
    assert_allclose(np.sort(model.memberships_[77]), row_77, atol=3e-5)


def test_medoids_do_as_well_as_fclust(iris):
    model = FuzzyCMedoids(3, m=1.5, metric="sqeuclidean", random_state=0).fit(iris)
    assert model.objective_ <= 78.7630106 + 1e-7


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", ["braycurtis", "euclidean", "seuclidean"])
def test_a_name_a_square_and_a_condensed_matrix_agree(iris, kind, metric):
    named = kind(3, metric=metric, random_state=0).fit(iris)
    for D in (pdist(iris, metric), np.asfortranarray(squareform(pdist(iris, metric)))):
        model = kind(3, metric="precomputed", random_state=0).fit(D)
        assert_allclose(model.memberships_, named.memberships_, atol=1e-6)
    options = {"V": iris.var(axis=0, ddof=1)} if metric == "seuclidean" else {}
    new = model.predict_proba(cdist(iris[:9] + 0.1, iris, metric, **options))
    assert_allclose(named.predict_proba(iris[:9] + 0.1), new, atol=1e-6)
    assert_allclose(named.predict_proba(iris), named.memberships_, atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_table_larger_than_the_sample_for_any_thread_count(kind, dtype):
    X, y = make_blobs(1500, 6, centers=7, random_state=1)
    one, two = (kind(7, random_state=0, n_jobs=n).fit(X.astype(dtype)) for n in (1, 2))
    assert adjusted_rand_score(y, one.labels_) > 0.99
    assert one.memberships_.dtype == dtype
    assert_array_equal(one.memberships_, two.memberships_)


def test_medoids_of_a_large_table_are_each_clusters_most_central_row():
    X, y = make_blobs(2000, 2, centers=[[0, 0], [50, 0]], random_state=0)
    model = FuzzyCMedoids(2, m=1.05, random_state=0).fit(X)
    central = [np.flatnonzero(y == k)[cdist(X[y == k], X[y == k]).sum(0).argmin()] for k in (0, 1)]
    assert model.medoid_indices_.tolist() == sorted(central)


@pytest.mark.parametrize("kind", KINDS)
def test_gower_takes_categories_and_missing_values(kind):
    table = pd.DataFrame({"size": [1, 2, np.nan, 8, 9, 10], "colour": [*"rrrbb", None]})
    model = kind(2, metric="gower", random_state=0).fit(table)
    assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1]
    assert model.predict(pd.DataFrame({"size": [9.5], "colour": ["b"]})).tolist() == [1]


def test_the_kernel_metric_is_the_distance_in_the_kernels_space():
    X, _ = make_circles(40, random_state=0)
    D = 2 - 2 * np.exp(-cdist(X, X, "sqeuclidean") / X.var(axis=0, ddof=1).sum())
    fits = [(X, "rbf"), (D, "precomputed")]
    one, other = (FuzzyCMedoids(2, m=1.5, metric=name, random_state=0).fit(A) for A, name in fits)
    assert one.objective_ == pytest.approx(other.objective_)


@quietly
def test_far_from_euclidean_dissimilarities_still_give_memberships():
    D = squareform(np.random.default_rng(0).random(40 * 39 // 2) ** 8)
    model = RelationalFuzzyCMeans(3, m=1.5, metric="precomputed", random_state=0).fit(D)
    assert model.converged_
    assert model.memberships_.min() >= 0
    assert_allclose(model.memberships_.sum(axis=1), 1)


def test_the_default_fuzzifier_does_not_collapse_where_two_does():
    X, y = make_blobs(90, 40, centers=3, cluster_std=8, random_state=0)
    with pytest.warns(FitWarning, match="collapsed into 1 at m=2: that m is too high"):
        RelationalFuzzyCMeans(3, m=2, random_state=0).fit(X)
    assert adjusted_rand_score(y, RelationalFuzzyCMeans(3, random_state=0).fit_predict(X)) > 0.9


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", ["precomputed", "manhattan"])
def test_selection_finds_the_count(kind, metric):
    X, _ = make_blobs(120, 3, centers=8 * np.eye(3), random_state=0)
    X = pdist(X, "cityblock") if metric == "precomputed" else X
    selection = select_n_clusters(X, estimator=kind(metric=metric), random_state=0)
    assert (selection.n_clusters, selection.has_structure) == (3, True)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("place", "value", "fault"),
    [
        ((0, 2), 7, "asymmetric"),
        ((1, 2), -1, "out_of_range"),
        ((1, 2), np.nan, "out_of_range"),
        ((1, 1), 1, "wrong_matrix"),
    ],
)
def test_a_bad_matrix_is_refused_by_its_entry(kind, place, value, fault):
    D = squareform([1.0, 2, 3])
    D[place] = value
    with pytest.raises(InputError) as caught:
        kind(2, metric="precomputed").fit(D)
    assert (caught.value.kind, caught.value.row, caught.value.column) == (fault, *place)


def test_rounding_in_a_matrix_is_accepted(iris):
    unit = iris / np.linalg.norm(iris, axis=1, keepdims=True)
    D = 1 - unit @ unit.T
    assert D.min() < 0
    assert FuzzyCMedoids(3, metric="precomputed").fit(D).memberships_.min() >= 0


def test_too_many_rows_are_refused_before_their_matrix_is_made():
    with pytest.raises(InputError, match="FuzzyCMedoids"):
        RelationalFuzzyCMeans(2, m=2).fit(np.arange(40_001.0)[:, None])


@pytest.mark.parametrize("kind", [FuzzyCMeans, *KINDS])
def test_a_distance_matrix_is_not_clustered_as_a_table_in_silence(iris, kind):
    with pytest.warns(UserWarning, match="metric='precomputed'"):
        kind(3, random_state=0).fit(squareform(pdist(iris)))


def expected_failures(_):
    reason = "Random starts number the clusters differently for repeated rows, as in KMeans."
    return {"check_sample_weight_equivalence_on_dense_data": reason}


@quietly
@parametrize_with_checks([kind() for kind in KINDS], expected_failed_checks=expected_failures)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "name",
    ["ClosureClustering", "FuzzyDensityClustering", "RelationalFuzzyCMeans", "FuzzyCMedoids"],
)
def test_a_metrics_name_means_the_same_in_every_estimator(name):
    X = np.random.default_rng(0).normal(size=(60, 2)) + 8 * (np.arange(60) % 2)[:, None]
    alike = fuzzycore.pairwise_similarity(X)

    def classes(metric, given):
        labels = getattr(fuzzycore, name)(2, metric=metric).fit(given).labels_
        return (labels == labels[0]).tolist()

    given = {"gower": X, "similarity": X}
    given |= {"precomputed_distance": 1 - alike, "precomputed_similarity": alike}
    for metric, data in given.items():
        assert classes(metric, data) == [True, False] * 30
    # No matrix is read one way by one estimator, and the other way by another.
    taken, refused = (alike, 1 - alike) if name == "ClosureClustering" else (1 - alike, alike)
    assert classes("precomputed", taken) == [True, False] * 30
    with pytest.raises(ValueError, match="precomputed_similarity"):
        classes("precomputed", refused)


def test_new_rows_come_as_similarities_if_the_training_rows_did():
    alike = np.array(
        [[1, 0.9, 0.1, 0.2], [0.9, 1, 0.1, 0.1], [0.1, 0.1, 1, 0.8], [0.2, 0.1, 0.8, 1]]
    )
    model = fuzzycore.FuzzyCMedoids(2, metric="precomputed_similarity", random_state=0).fit(alike)
    assert model.predict([[0.1, 0.1, 0.9, 0.9]]).tolist() == [model.labels_[2]]


def test_the_level_of_gower_is_a_distance():
    X = [[0], [1], [10]]  # The first two are 0.1 apart.
    counts = [
        fuzzycore.ClosureClustering(level=at, metric="gower").fit(X).n_clusters_
        for at in (0.09, 0.1, 2)
    ]
    assert counts == [3, 2, 1]
