import json
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import calinski_harabasz_score, silhouette_samples
from sklearn.preprocessing import scale

from fuzzycore import FuzzyCMeans, cluster, validity

from ..validity.test_indices import INDICES, index
from .shapes import THREE, blobs, histogram

select = partial(cluster.select_n_clusters, random_state=0)
IRIS, WINE = datasets.load_iris().data, scale(datasets.load_wine().data)
FEW = range(2, 6)


@pytest.fixture(scope="module")
def iris():
    return select(IRIS)


def words(selection):
    return " ".join(repr(selection).split())


def test_iris_has_two_clusters_with_three_close_and_its_worked_distances(iris):
    assert (iris.n_clusters, iris.rivals, iris.has_structure, iris.notes) == (2, (3,), True, ())
    assert iris.verdict.startswith("The data have separate clusters (p < 0.001")
    assert "but 3 would also be plausible. The memberships are crisp" in iris.verdict
    assert_array_equal(iris.model.predict(IRIS), iris.model.labels_)
    assert_allclose(iris.scores["polynomial"][:4], [3.585, 4.396, 5.238, 5.569], atol=2e-3)


def test_wine_has_three_and_breast_cancer_two():
    wine = select(WINE)
    assert (wine.n_clusters, wine.has_structure) == (3, True)
    assert select(scale(datasets.load_breast_cancer().data)).n_clusters == 2


@pytest.mark.parametrize("weighted", [False, True])
def test_scores_are_the_indices_of_fits_at_one_m(weighted):
    counts = np.random.default_rng(0).integers(4, size=len(WINE)) if weighted else None
    selection = select(WINE, [4, 2, 3, 3], sample_weight=counts, triple="product")
    m, scores = selection.m, selection.scores
    assert scores["n_clusters"].tolist() == [2, 3, 4]
    for place, clusters in enumerate(scores["n_clusters"]):
        model = FuzzyCMeans(clusters, m=m, n_init=1, random_state=0).fit(WINE, sample_weight=counts)
        U = model.memberships_
        for name in INDICES:
            options = {"m": m} if name in ("xie_beni", "fukuyama_sugeno") else {}
            expected = index(name, WINE, U, sample_weight=counts, **options)
            assert_allclose(scores[name][place], expected, rtol=1e-6, err_msg=name)
        quality = validity.partition_quality(U, triple="product", sample_weight=counts)
        assert_allclose(scores["polynomial"][place], quality.distance)
        repeated = (values.repeat(counts if weighted else 1, 0) for values in (WINE, model.labels_))
        assert_allclose(scores["calinski_harabasz"][place], calinski_harabasz_score(*repeated))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("xie_beni", 2), ("silhouette", 2), ("fukuyama_sugeno", 3), ("polynomial", 2)],
)
def test_a_named_index_chooses(name, expected):
    selection = select(IRIS, FEW, index=name)
    assert selection.n_clusters == selection.model.n_clusters == expected


def test_the_polynomial_prefers_quality_partitions_if_there_are_any(iris):
    def best(quality):
        columns = {"n_clusters": [2, 3, 4], "polynomial": [1.0, 3.0, 2.0], "is_quality": quality}
        return type(iris.scores)({k: np.array(v) for k, v in columns.items()}).best("polynomial")

    assert (best([False, True, True]), best([False] * 3)) == (4, 2)


@pytest.mark.parametrize(("side", "columns"), [(4, 2), (6, 2), (7, 3), (10, 2)])
def test_the_search_widens_beyond_ten(side, columns):
    grid = [[7 * x, 7 * y, 0][:columns] for x in range(side) for y in range(side)]
    selection = select(blobs(grid + np.random.default_rng(1).normal(size=(side**2, columns)) / 2))
    assert (selection.n_clusters, selection.has_structure) == (side**2, True)


def test_the_search_does_not_run_on_through_noise():
    selection = select(blobs([[0] * 50, [2] * 50], 300))
    assert (selection.n_clusters, selection.rivals) == (2, ())
    assert selection.scores["n_clusters"].max() == 20


def test_the_score_is_the_formula_of_the_manual():
    X = blobs(THREE)
    scores = select(X, range(2, 7)).scores
    labels = np.repeat(range(3), len(X) // 3)
    widths = silhouette_samples(X, labels)
    quartile, median = np.quantile(widths, [0.25, 0.5], method="inverted_cdf")
    capped = np.minimum(widths, median).mean()
    assert_allclose(scores["silhouette_quartile"][1], quartile)
    assert_allclose(scores["capped_silhouette"][1], capped)
    gains, price = np.r_[0, scores["likelihood_gain"]], (3 / 2 + 1) / len(X)
    before = min(gains[2] / 2, gains[2] - gains[1])
    after = max(0, *((gains[3:] - gains[2]) / np.arange(1, 4)))
    elbow = before / (after + 0.1 / 3 + price)
    support = scores["persistence"][1] ** 2 * (1 + (elbow / 4) ** 2)
    assert_allclose(scores["auto"][1], capped * support / 3 ** (1 / 3))


def test_persistence_is_how_well_finer_fits_predict_the_clusters():
    def impurity(labels):
        return np.mean(labels[:, None] != labels)

    selection = select(WINE, range(2, 8))
    fits = (FuzzyCMeans(c, m=selection.m, n_init=1, random_state=0) for c in range(3, 7))
    own, *finer = (fit.fit_predict(WINE) for fit in fits)
    left = [np.mean([impurity(own[labels == part]) for part in labels]) for labels in finer]
    assert 0.7 < selection.scores["persistence"][1] < 0.95
    assert_allclose(selection.scores["persistence"][1], 1 - np.mean(left) / impurity(own))


def test_a_column_with_one_rare_value_does_not_blur_the_clusters():
    X = np.c_[blobs([[0], [10], [20]], 300), 30 * (np.arange(900) == 0)]
    scores = select(X, [3], outliers=False).scores
    assert scores["silhouette_quartile"][0] > 0.8


def test_a_value_is_as_rare_by_its_weight_as_by_its_repeats():
    X = np.c_[blobs([[0], [10], [20]], 10), 30 * (np.arange(30) == 0)]
    counts = np.r_[1, np.full(29, 30)]
    weighted = select(X, [3], sample_weight=counts, outliers=False).scores
    repeated = select(X.repeat(counts, axis=0), [3], outliers=False).scores
    assert_allclose(weighted["silhouette_quartile"], repeated["silhouette_quartile"])


@pytest.mark.parametrize("share", [0.02, 0.05])
def test_a_small_and_wide_class_is_counted(share):
    sizes = [2000, 2000, int(4000 * share)]
    means, spreads = np.repeat([-1000, 40, 800], sizes), np.repeat([25, 45, 150], sizes)
    assert select(np.random.default_rng(0).normal(means, spreads).round()[:, None]).n_clusters == 3


def test_rounded_values_are_not_each_a_perfect_cluster():
    X = np.arange(6.0).repeat(50)[:, None]
    scores = select(X, [6]).scores
    assert scores["silhouette"] == 1
    assert_allclose(scores["silhouette_quartile"], 1 - 6**-0.5)  # The root of 2 / 12 of a step.


@pytest.mark.parametrize("unit", [1e160, 1e-170])
def test_sparse_rows_may_have_any_unit(unit):
    X = sparse.csr_array(np.maximum(blobs(9 * np.eye(3, 20)) - 2, 0))
    assert select(X * unit, FEW).n_clusters == 3
    with pytest.raises(ValueError, match="1 distinct among 150"):
        select(X * 0)


def test_given_candidates_that_stop_short_are_said_to():
    X = blobs([[7 * x, 7 * y] for x in range(4) for y in range(4)])
    assert "may be more clusters" in words(select(X, range(2, 11)))


def test_two_groups_of_ratings_are_two():
    selection = select(blobs([[1.8, 1.8], [4.2, 4.2]], 150, 0.6).round().clip(1, 5))
    assert (selection.n_clusters, selection.has_structure) == (2, True)


@pytest.mark.parametrize("columns", [1, 2, 4, 5])
def test_a_cluster_of_one_row_in_a_hundred_is_counted(columns):
    X = np.vstack([blobs([[0] * columns], 10_000), blobs(10 * np.eye(1, columns), 100, seed=1)])
    selection = select(X)
    assert (selection.n_clusters, selection.has_structure) == (2, True)
    assert np.bincount(selection.model.labels_).min() == 100


def test_near_clusters_are_not_merged_beside_far_ones():
    selection = select(blobs([[0, 0], [6, 0], [200, 0], [0, 200]]), range(2, 7))
    assert (selection.n_clusters, selection.scores.best("silhouette")) == (4, 3)


def test_searches_on_several_threads_leave_the_warning_filters_alone():
    before = warnings.filters[:]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda _: select(IRIS, FEW).n_clusters, range(8)))
    assert (found, warnings.filters) == ([2] * 8, before)


def test_a_few_rows_are_enough_for_plain_clusters():
    selection = select(blobs([[0, 0], [20, 0], [0, 20]], 8))
    assert (selection.n_clusters, selection.has_structure) == (3, True)


def test_it_says_when_the_largest_candidate_wins():
    assert "may be more clusters" in words(select(blobs(THREE), [2, 3]))
    assert select(blobs(THREE), [3]).notes == ()


def test_weights_are_repeats_in_the_reference_too():
    X, counts = blobs(THREE, 8), np.random.default_rng(0).integers(9, size=24)
    estimator = FuzzyCMeans(tol=1e-9)
    weighted = select(X, [2, 3], estimator=estimator, sample_weight=counts)
    repeated = select(X.repeat(counts, axis=0), [2, 3], estimator=estimator)
    for name, values in weighted.scores.items():
        assert_allclose(values, repeated.scores[name], rtol=1e-5, atol=1e-6, err_msg=name)


def test_counts_of_grey_values_show_their_peaks():
    greys, counts = histogram((40, 1e6), (120, 1e5), (200, 3e4))
    selection = select(greys, sample_weight=counts)
    assert (selection.n_clusters, selection.has_structure) == (3, True)
    assert not select(greys, sample_weight=histogram((120, 1e6))[1]).has_structure
    assert not select(greys, sample_weight=1e5).has_structure


def test_candidates_beyond_the_distinct_rows_are_left_out():
    selection = select([[0], [100], [255]], sample_weight=[1e7, 2e6, 5e5])
    assert (selection.n_clusters, selection.has_structure) == (3, True)
    assert selection.scores["n_clusters"].tolist() == [2, 3]
    assert selection.notes == ("More than 3 clusters were not tried: X has too few distinct rows.",)


@pytest.mark.parametrize(
    ("change", "weight"),
    [
        (lambda X: X * 1e-200, None),
        (lambda X: X * 1e200, None),
        (lambda X: X + 1e9, None),
        (lambda X: np.asfortranarray(X, np.float32), None),
        (lambda X: np.c_[X, np.ones(len(X))], None),
        (lambda X: X, 1e-300),
    ],
)
def test_units_and_layout_change_no_score(change, weight):
    X = blobs(THREE)
    plain, changed = select(X, [2, 3]), select(change(X), [2, 3], sample_weight=weight)
    for name in ("silhouette", "xie_beni", "auto", "likelihood_gain"):
        assert_allclose(changed.scores[name], plain.scores[name], atol=2e-3, err_msg=name)


@pytest.mark.parametrize("metric", ["diagonal", "mahalanobis", np.diag([1e-6, 1])])
def test_scores_are_in_the_estimators_metric(metric):
    X = blobs(THREE)[:, :2] * [1e3, 1]
    selection = select(X, FEW, estimator=FuzzyCMeans(metric=metric))
    assert (selection.n_clusters, selection.has_structure) == (3, True)
    model = selection.model
    gap = np.sort(model.transform(model.cluster_centers_), axis=None)[3]
    assert_allclose(selection.scores["xie_beni"][1], model.objective_ / len(X) / gap**2, rtol=1e-3)


def test_profiles_are_compared_by_shape():
    estimator, heights = FuzzyCMeans(metric="correlation"), np.geomspace(1, 1e3, 150)[:, None]
    profiles = blobs(9 * np.eye(6)[:3]) * np.random.default_rng(0).permutation(heights)
    assert select(profiles, FEW, estimator=estimator).n_clusters == 3
    assert not select(blobs([[0] * 3], 300), FEW, estimator=estimator).has_structure


def test_large_data_are_sampled_without_losing_a_small_far_cluster():
    X = np.vstack([blobs([[0, 0], [8, 0]], 10_000), blobs([[300, 300]], 30)])
    frame = pd.DataFrame(X, columns=["east", "north"])
    one, three = (select(frame, [2, 3, 4], n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.to_dict() == three.to_dict()
    assert one.n_clusters == 3
    assert "on a sample" in words(one)
    assert one.model.feature_names_in_.tolist() == ["east", "north"]
    assert_array_equal(one.model.predict_proba(frame), one.model.memberships_)
    full = FuzzyCMeans(3, random_state=0).fit(X)
    assert_allclose(one.model.objective_, full.objective_, rtol=1e-6)
    assert_allclose(one.scores["kwon"][1], validity.kwon(X, full.memberships_), rtol=0.15)


def test_a_small_frame_keeps_its_names():
    selection = select(pd.DataFrame(blobs(THREE), columns=list("abc")), [3])
    with pytest.raises(ValueError, match="same order"):
        selection.model.predict(pd.DataFrame(blobs(THREE), columns=list("cba")))


def test_the_estimator_lends_its_seed_and_is_left_alone():
    estimator, before = FuzzyCMeans(m=1.7, random_state=5), np.random.get_state()[1].copy()  # noqa: NPY002
    one, other = (cluster.select_n_clusters(IRIS, FEW, estimator=estimator) for _ in range(2))
    assert one.to_dict() == other.to_dict()
    assert (one.model.m_, estimator.n_clusters, hasattr(estimator, "m_")) == (1.7, 8, False)
    assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


def test_a_collapse_that_a_given_m_causes_is_not_blamed_on_the_data():
    X = blobs(0.7 * np.random.default_rng(0).normal(size=(4, 80)), 30)
    assert select(X, FEW).n_clusters == 4
    with pytest.warns(ConvergenceWarning, match="m is too high") as caught:
        select(X, FEW, estimator=FuzzyCMeans(m=3))
    assert len(caught) == 1


def test_scores_print_and_travel():
    iris = select(IRIS, range(2, 11))
    lines = repr(iris.scores).splitlines()
    assert lines[0].split()[:10] == ["n_clusters", *map(str, range(2, 11))]
    assert [line.split()[0] for line in lines[:-1]] == list(iris.scores)
    assert lines[4].split()[:3] == ["polynomial", "3.585*", "4.396"]
    assert pd.DataFrame(iris.scores).shape == (9, len(iris.scores))
    assert json.loads(json.dumps(iris.to_dict()))["scores"]["kwon"] == iris.scores["kwon"].tolist()
    assert repr(pickle.loads(pickle.dumps(iris))) == repr(iris)
    odd = type(iris.scores)(n_clusters=np.arange(2, 14), kwon=np.r_[np.nan, np.inf, 10:0:-1])
    assert odd.to_dict()["kwon"][:3] == [None, None, 10]
    assert (odd.best("kwon"), repr(odd).count("n_clusters")) == (13, 2)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"candidates": 5}, TypeError, r"range\(2, 11\)"),
        ({"candidates": []}, ValueError, "candidates must list"),
        ({"candidates": range(1, 5)}, ValueError, "start at 2"),
        ({"candidates": [2.5]}, TypeError, "whole number"),
        ({"candidates": range(2, 10**12)}, ValueError, "at most 1,000"),
        ({"candidates": range(2, 900)}, ValueError, "sum to at most 20,000"),
        ({"candidates": [200]}, ValueError, "too few rows"),
        ({"index": "gap"}, ValueError, "index must be one of"),
        ({"estimator": KMeans()}, TypeError, "FuzzyCMeans"),
        ({"estimator": FuzzyCMeans}, TypeError, "FuzzyCMeans"),
        ({"estimator": FuzzyCMeans(3, init=IRIS[:3])}, ValueError, "array of centres"),
        ({"estimator": FuzzyCMeans(m=1)}, ValueError, "m must be greater than 1"),
        ({"sample_weight": [1, 2]}, ValueError, "sample_weight"),
        ({"X": np.ones((50, 2))}, ValueError, "1 distinct among 50"),
        ({"X": "iris.csv"}, TypeError, "load it first"),
        ({"X": np.where(np.eye(9000, 2, -8000), np.nan, 1)}, ValueError, r"X\[8000, 0\] is NaN"),
    ],
)
def test_bad_input_is_named(options, error, message):
    with pytest.raises(error, match=message):
        select(**{"X": IRIS, **options})


def test_the_winner_is_no_crisper_than_when_its_count_is_given():
    selection = select(WINE)
    given = FuzzyCMeans(selection.n_clusters, random_state=0).fit(WINE)
    assert selection.m < selection.model.m_ == given.m_
    assert_allclose(selection.model.objective_, given.objective_, rtol=1e-5)


@pytest.mark.parametrize("seed", range(2))
def test_topics_are_counted_in_texts_of_uneven_length_with_subtopics(seed):
    random, topics, words = np.random.default_rng(seed), np.arange(500) % 5, 3000
    usage = random.lognormal(size=(5, words)) / np.arange(10, words + 10)
    subtopics = random.integers(0, 12, 500)
    rates = usage[topics] * random.lognormal(size=(5, 12, words))[topics, subtopics]
    counts = random.multinomial(random.integers(30, 300, 500), rates / rates.sum(axis=1)[:, None])
    selection = select(TfidfTransformer().fit_transform(sparse.csr_array(counts)))
    assert selection.model.cluster_centers_.shape == (5, words)
