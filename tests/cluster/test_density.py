import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph

from fuzzycore import ClosureClustering, FuzzyDensityClustering, select_n_clusters

from ..reference import density

MOONS, MOON = make_moons(600, noise=0.06, random_state=0)


@settings(max_examples=25)
@given(
    st.integers(4, 45),
    st.integers(2, 4),
    st.integers(0, 999),
    st.sampled_from(["euclidean", "cityblock", "chebyshev"]),
)
def test_clusters_meet_where_the_oracles_closure_says(rows, columns, seed, metric):
    X = make_blobs(rows, columns, random_state=seed)[0]
    model = FuzzyDensityClustering(rows, metric=metric).fit(X)
    levels, closed = density.log_density_closure(cdist(X, X, metric).tolist(), model.dimension_)
    assert_allclose(model.log_density_, levels, atol=1e-4)
    one, other = model.peak_indices_[model.saddles_[:, :2].astype(int)].T
    assert_allclose(model.saddles_[:, 2], np.array(closed)[one, other], atol=1e-4)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (MOONS, MOON),
        make_circles(800, noise=0.04, factor=0.5, random_state=0),
        make_blobs([900, 200, 40], 20, random_state=0),
    ],
)
def test_the_count_and_the_clusters_are_found(X, y):
    model = FuzzyDensityClustering().fit(X)
    assert model.n_clusters_ == y.max() + 1
    assert adjusted_rand_score(y, model.labels_) > 0.97
    assert_array_equal(model.predict(X), model.labels_)
    assert_allclose(model.predict_proba(X), model.memberships_)
    assert select_n_clusters(X, estimator=model, random_state=0).n_clusters == y.max() + 1


@pytest.mark.parametrize("columns", [1, 2, 30])
def test_one_cloud_is_one_cluster_even_if_it_is_rounded(columns):
    X = np.random.default_rng(0).normal(size=(2000, columns))
    for table in X, (3 * X).round(), np.ones_like(X), X[:1]:
        model = FuzzyDensityClustering().fit(table)
        assert model.n_clusters_ == 1
        assert np.mean(model.labels_ < 0) < 0.03


@pytest.mark.parametrize("width", [0.005, 0.01])
def test_chance_gaps_do_not_cut_long_thin_rings(width):
    random, truth = np.random.default_rng(0), np.arange(10_000) % 2
    turns = random.uniform(0, 2 * np.pi, len(truth))
    X = np.c_[np.cos(turns), np.sin(turns)] / (1 + truth[:, None])
    assert FuzzyDensityClustering().fit(random.normal(X, width)).n_clusters_ == 2


def test_memberships_fall_at_a_border_and_far_from_every_cluster():
    X = make_blobs(2000, centers=[[-2.2, 0], [2.2, 0]], random_state=0)[0]
    line = np.c_[np.linspace(-2.2, 2.2, 200), np.zeros(200)]
    model = FuzzyDensityClustering().fit(X)
    greatest = model.predict_proba(line).max(axis=1)
    assert min(greatest[0], greatest[-1]) > 0.99
    assert greatest.min() < 0.6
    assert abs(line[greatest.argmin(), 0]) < 0.6
    assert model.predict_proba([[0, 30], [1e300, 0]]).max() < 0.01


def test_background_rows_are_noise():
    background = np.random.default_rng(0).uniform(-3, 4, (150, 2))
    labels = FuzzyDensityClustering().fit_predict(np.vstack([MOONS, background]))
    assert np.mean(labels[600:] < 0) > 0.8
    assert adjusted_rand_score(MOON, labels[:600]) > 0.95


def test_order_units_threads_and_copies_change_nothing():
    X = make_blobs(6000, centers=5, random_state=2)[0].round(1)
    expected = FuzzyDensityClustering(n_jobs=1).fit(X).memberships_
    assert_array_equal(FuzzyDensityClustering(n_jobs=3).fit(X[::-1]).memberships_[::-1], expected)
    tiny = FuzzyDensityClustering().fit(MOONS * 1e-200)
    assert_allclose(tiny.memberships_, FuzzyDensityClustering().fit(MOONS).memberships_, atol=1e-4)
    rows, numbers, counts = np.unique(X + 0, axis=0, return_inverse=True, return_counts=True)
    weighted = FuzzyDensityClustering().fit(rows, sample_weight=counts)
    assert_allclose(weighted.memberships_[numbers.ravel()], expected)


def test_a_mixed_table_needs_no_option_and_a_missing_value_is_no_noise():
    X, y = make_blobs(450, 3, centers=3, cluster_std=0.6, random_state=1)
    frame = pd.DataFrame(X, columns=list("abc")).assign(kind=np.array(["x", "y", "z"])[y])
    frame.loc[::15, "a"] = np.nan
    model = FuzzyDensityClustering().fit(frame)
    assert adjusted_rand_score(y, model.labels_) > 0.97
    assert_array_equal(model.predict(frame[:20]), model.labels_[:20])


def test_precomputed_matrices_give_the_clusters_of_their_rows():
    D = cdist(MOONS, MOONS)
    graph = kneighbors_graph(MOONS, 20, mode="distance")
    for metric, X in (
        ("precomputed_similarity", 1 - D / D.max()),
        ("precomputed", graph),
        ("precomputed_distance", D),
        ("precomputed_distance", graph),
    ):
        model = FuzzyDensityClustering(metric=metric).fit(X)
        assert adjusted_rand_score(MOON, model.labels_) > 0.97
        assert adjusted_rand_score(MOON[:50], model.predict(X[:50])) > 0.9


@pytest.mark.parametrize("kind", [ClosureClustering, FuzzyDensityClustering])
def test_a_graph_of_distances_is_never_read_as_similarities(kind):
    graph = radius_neighbors_graph(MOONS, 0.5, mode="distance")
    for X in graph, graph.toarray():
        with pytest.raises(ValueError, match="precomputed_distance"):
            ClosureClustering(2, metric="precomputed").fit(X)
    labels = kind(2, metric="precomputed_distance").fit_predict(graph)
    assert adjusted_rand_score(kind(2).fit_predict(MOONS), labels) > 0.98


def test_more_clusters_than_distinct_rows_are_refused():
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        FuzzyDensityClustering(3).fit([[0], [0], [1], [1]])
