import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, is_valid_linkage, linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from fuzzycore import ClosureClustering
from fuzzycore.similarity import pairwise_similarity

from ..kernel_inputs import dtypes, generators, orders, sizes
from ..reference import pairwise, relations, similarity
from ..similarity.tables import TABLE, WEIGHTS, random_table, random_weights, tables


@given(
    generators,
    sizes(70),
    sizes(9),
    st.sampled_from(["sqeuclidean", "manhattan", "chebyshev"]),
    st.integers(0, 5),
    dtypes,
    orders,
)
def test_a_level_gives_the_oracles_classes_ties_included(
    random, rows, columns, metric, level, dtype, order
):
    X = np.asarray(random.integers(12, size=(rows, columns)), dtype, order=order)
    near = np.array(pairwise.matrix(X.tolist(), X.tolist(), metric)) <= level
    model = ClosureClustering(level=level, metric=metric).fit(X)
    assert model.labels_.tolist() == relations.classes(near.tolist())
    assert model.n_clusters_ == len(set(model.labels_))


@given(
    generators,
    sizes(600, 2),
    sizes(9, 3),
    st.sampled_from(list(pairwise.DISTANCES)),
    st.sampled_from(["blobs", "repeats", "sorted"]),
)
def test_every_merge_equals_scipys_single_linkage(random, rows, columns, metric, form):
    X = random.normal(size=(rows, columns))
    if form != "sorted":
        X = 9 * X[random.integers(min(rows, 20), size=rows)] + (form == "blobs") * X
    else:
        X = X.cumsum(axis=0)
    expected = linkage(pdist(X, metric.replace("manhattan", "cityblock")), "single")
    merges = ClosureClustering(metric=metric).fit(X).linkage()
    assert is_valid_linkage(merges)
    assert_allclose(cophenet(merges), cophenet(expected), atol=1e-12)


def test_labels_equal_scikit_learns_for_any_thread_count():
    X = pd.DataFrame(make_blobs(5000, 4, centers=30, random_state=0)[0])
    expected = AgglomerativeClustering(40, linkage="single").fit_predict(X)
    one, three = (ClosureClustering(40, n_jobs=n_jobs).fit(X) for n_jobs in (1, 3))
    assert adjusted_rand_score(expected, one.labels_) == 1
    assert_array_equal(one.linkage(), three.linkage())


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-200, 0), (1e200, 0), (1, 1e9)])
def test_moons_are_parted_at_any_scale(scale, shift):
    X, y = make_moons(400, noise=0.04, random_state=0)
    assert adjusted_rand_score(y, ClosureClustering().fit_predict(X * scale + shift)) == 1


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_a_precomputed_relation_is_cut_by_degree(container):
    X = make_blobs(60, random_state=0)[0]
    relation = container(np.exp(-cdist(X, X)))
    for ours, theirs in [({"level": np.exp(-0.9)}, {"level": 0.9}), ({"n_clusters": 4},) * 2]:
        model = ClosureClustering(metric="precomputed", **ours).fit(relation)
        assert_array_equal(model.labels_, ClosureClustering(**theirs).fit_predict(X))


def test_identical_rows_still_give_the_clusters_asked_for():
    assert ClosureClustering(3).fit(np.ones((40, 2))).n_clusters_ == 3


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"n_clusters": 3}, [[0], [1]], "n_samples=2 should be >= n_clusters=3"),
        ({"n_clusters": None}, [[0], [1]], "n_clusters must be a whole number"),
        ({"level": -1}, [[0], [1]], "level must not be negative"),
        ({"level": np.nan}, [[0], [1]], "level must be finite"),
        ({"metric": "hamming"}, [[0], [1]], "metric must be one of"),
        ({}, [[0], [np.nan]], r"X\[1, 0\] is NaN"),
        ({}, np.broadcast_to(0.0, (10**10, 1)), "the limit is 100,000,000"),
        ({"metric": "cosine"}, [[1, 0], [0, 0]], "Row 1 of X is flat"),
        ({"metric": "precomputed"}, [[1, 3], [3, 1]], r"X\[0, 1\] is 3.0; degrees"),
        ({"metric": "precomputed", "level": 2}, np.eye(2), "level must lie in .*got 2.0"),
    ],
)
def test_bad_input_is_explained(options, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ClosureClustering(**options).fit(X)


def test_a_float32_fill_value_does_not_blur_the_rest():
    X = np.float32([[0], [10], [1], [11], [-3.4e38]])
    assert ClosureClustering(3).fit_predict(X).tolist() == [0, 1, 0, 1, 2]
    with pytest.raises(ValueError, match=r"X\[4, 0\] is 1e\+300, too far"):
        ClosureClustering(3).fit([[0], [10], [1], [11], [1e300]])


def test_a_squared_distance_overflows_only_if_it_must():
    merges = ClosureClustering(metric="sqeuclidean").fit([[0], [0], [1e150], [1e170]]).linkage()
    assert_allclose(merges[:, 2], [0, 1e300, np.inf])


def test_precomputed_distances_are_refused():
    points = np.array([[0], [0.1], [0.2], [0.8], [0.9]])
    with pytest.raises(ValueError, match="must hold similarities"):
        ClosureClustering(metric="precomputed").fit(cdist(points, points))


@given(tables(), generators, st.sampled_from([0, 0.75, 0.9, 1]))
def test_a_level_of_similarity_gives_the_oracles_classes(X, random, level):
    weights = random_weights(random, X)
    near = np.array(similarity.matrix(X, weights=weights)) >= level - 1e-9
    model = ClosureClustering(level=level, metric="similarity", feature_weights=weights).fit(X)
    assert model.labels_.tolist() == relations.classes(near.tolist())


def test_similarity_of_a_frame_merges_as_its_matrix_does():
    rows = random_table(np.random.default_rng(0), 700, ["real", "nominal", "whole"] * 2, 0.2)
    frame = pd.DataFrame(rows, columns=list("abcdef"))
    model = ClosureClustering(4, metric="similarity", nominal=["c"]).fit(frame)
    given = ClosureClustering(4, metric="precomputed").fit(pairwise_similarity(frame, nominal="c"))
    assert_allclose(cophenet(model.linkage()), cophenet(given.linkage()), atol=1e-12)
    assert (model.n_clusters_, list(model.feature_names_in_)) == (4, list("abcdef"))


def test_settings_of_the_similarity_are_checked():
    with pytest.raises(ValueError, match=r"level .* \[0, 1\]"):
        ClosureClustering(level=2, metric="similarity").fit(TABLE)
    with pytest.raises(ValueError, match="need metric='gower'"):
        ClosureClustering(feature_weights=WEIGHTS).fit(np.eye(3))


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
@pytest.mark.parametrize("columns", [1, 2, 12])
def test_a_deep_tree_with_ties_and_far_groups_gives_scipys_heights(metric, columns):
    random = np.random.default_rng(columns)
    X = random.normal(size=(2500, columns)).round(1) + 50 * random.integers(3, size=(2500, 1))
    heights = ClosureClustering(metric=metric).fit(X).linkage()[:, 2]
    assert_allclose(heights, linkage(X, "single", metric)[:, 2], rtol=1e-12)
