"""Sparse input and the cosine distance."""

import tracemalloc

import dask.array as da
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from fuzzycore import (
    EntropyFuzzyCMeans,
    FuzzyCMeans,
    GustafsonKessel,
    PolynomialFuzzyCMeans,
    select_n_clusters,
    validity,
)
from fuzzycore.selection import estimate_fuzzifier

from ..reference import cmeans as reference
from ..reference.prototypes import spherical_step, unit


def texts(rows=300, words=400, topics=3):
    """Counts of 40 words, half of them from the row's own topic."""
    random, labels = np.random.default_rng(0), np.arange(rows) % topics
    drawn = np.c_[
        random.integers(0, 30, (rows, 20)) + 30 * labels[:, None],
        random.integers(0, words, (rows, 20)),
    ]
    places = np.repeat(np.arange(rows), 40), drawn.ravel()
    return sparse.csr_array((np.ones(drawn.size), places), (rows, words)), labels


def fit(X, clusters=3, kind=FuzzyCMeans, weights=None, **options):
    return kind(clusters, random_state=0, **options).fit(X, sample_weight=weights)


@settings(max_examples=40)
@given(
    st.integers(0, 2**32),
    st.sampled_from([1, 2, 9, 17, 35]),
    st.sampled_from([1.05, 2.0, 3.5]),
    st.sampled_from(
        [("euclidean", sparse.csr_array), ("cosine", sparse.csc_matrix), ("cosine", np.array)]
    ),
)
def test_two_steps_follow_the_formulas(seed, clusters, m, case):
    (metric, form), random = case, np.random.default_rng(seed)
    X = random.normal(size=(37, 6)) * (random.random((37, 6)) < 0.5)
    weights, start = random.uniform(0.1, 3, 37), random.normal(size=(clusters, 6))
    options = {"m": m, "init": start, "max_iter": 2, "tol": 0, "accelerate": False}
    model = fit(form(X), clusters, weights=weights, metric=metric, **options)

    rows, centers, step = X.tolist(), start.tolist(), reference.step
    if metric == "cosine":
        rows, centers, step = list(map(unit, rows)), list(map(unit, centers)), spherical_step
    centers = step(rows, weights, step(rows, weights, centers, m), m)
    assert_allclose(model.cluster_centers_, centers, atol=1e-7)
    centers = model.cluster_centers_.tolist()
    assert model.objective_ == pytest.approx(reference.objective(rows, weights, centers, m))
    new = random.normal(size=(3, 6))
    expected = reference.memberships(map(unit, new) if metric == "cosine" else new, centers, m)
    assert_allclose(model.predict_proba(form(new)), expected, atol=1e-8)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"noise": "auto"},
        {"stop": "memberships"},
        {"init": "random"},
        {"kind": EntropyFuzzyCMeans},
        {"kind": PolynomialFuzzyCMeans, "beta": 0.9},
    ],
)
def test_sparse_and_dense_rows_give_one_result(metric, options):
    X, labels = texts(120, 100)
    one, other = (fit(rows, metric=metric, **options) for rows in (X, X.toarray()))
    assert adjusted_rand_score(labels, one.labels_) == 1
    assert one.objective_ == pytest.approx(other.objective_, rel=1e-3)
    assert_allclose(other.transform(X), other.transform(X.toarray()))
    assert_allclose(one.predict_proba(X.toarray()), one.memberships_, atol=1e-9)


def test_the_fuzzifier_is_that_of_the_dense_rows():
    X, _ = texts()
    # Both iterate for the eigenvalues, from different starts.
    dense = estimate_fuzzifier(X.toarray(), 3)
    assert estimate_fuzzifier(X, 3) - 1 == pytest.approx(dense - 1, rel=0.05)


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_cosine_ignores_the_length_of_a_row(factor):
    X, _ = texts()
    stretched = sparse.diags_array(np.where(np.arange(300) % 2, factor, 1)) @ X
    one, other = (fit(rows, metric="cosine") for rows in (X, stretched))
    assert_allclose(one.memberships_, other.memberships_, atol=1e-4)
    assert_allclose(np.linalg.norm(one.cluster_centers_, axis=1), 1)


@pytest.mark.parametrize("form", [sparse.csr_array, np.array, da.from_array])
def test_empty_texts_are_shared_equally_and_draw_no_centre(form):
    X, labels = texts(90)
    model = fit(form(np.vstack([X.toarray(), np.zeros((90, 400))])), metric="cosine")
    assert_allclose(model.memberships_[90:], 1 / 3)
    assert adjusted_rand_score(labels, np.asarray(model.labels_)[:90]) == 1


def test_an_offset_costs_no_digits(iris):
    plain, moved = fit(iris), fit(sparse.csr_array(iris + 1e9))
    assert moved.objective_ == pytest.approx(plain.objective_, rel=1e-5)


def test_repeated_cells_add_up_and_the_input_is_not_changed():
    X = sparse.csr_array(([1, 2, 5, 4], [1, 1, 1, 0], [0, 2, 4]), (2, 2))
    assert sorted(fit(X, 2).cluster_centers_.tolist()) == [[0, 3], [4, 5]]
    assert X.indices.tolist() == [1, 1, 1, 0]


def test_batches_can_be_sparse():
    X, labels = texts()
    model = (
        FuzzyCMeans(3, metric="cosine", random_state=0).partial_fit(X[:150]).partial_fit(X[150:])
    )
    assert adjusted_rand_score(labels, model.predict(X)) == 1
    assert model.score(X) == pytest.approx(fit(X, metric="cosine", m=model.m_).score(X), rel=1e-4)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_empty_columns_change_nothing(metric):
    X, _ = texts()
    hashed = sparse.csr_array((X.data, 50 * X.indices, X.indptr), (300, 20_000))
    one, other = fit(X, metric=metric), fit(hashed, metric=metric)
    assert other.objective_ == pytest.approx(one.objective_)
    assert_allclose(other.predict_proba(hashed), other.memberships_)


def test_a_large_fit_stays_sparse_and_has_the_same_bits_on_any_threads():
    X, labels = texts(12_000, 20_000)
    tracemalloc.start()
    one = fit(X, metric="cosine", n_jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000 * 20_000 / 4
    assert adjusted_rand_score(labels, one.labels_) == 1
    assert_array_equal(fit(X, metric="cosine", n_jobs=2).memberships_, one.memberships_)


@pytest.mark.parametrize(
    "name", ["xie_beni", "fukuyama_sugeno", "kwon", "silhouette", "fuzzy_silhouette"]
)
def test_the_indices_are_those_of_the_dense_rows(name):
    X, _ = texts(90)
    U, index, weights = fit(X).memberships_, getattr(validity, name), np.arange(90) % 4
    X = sparse.hstack([X, 1e8 + weights[:, None]])
    expected = index(X.toarray(), U, sample_weight=weights)
    assert index(X, U, sample_weight=weights) == pytest.approx(expected)


def test_selection_finds_the_topics():
    X, labels = texts(topics=5)
    selection = select_n_clusters(X, estimator=FuzzyCMeans(metric="cosine"), random_state=0)
    assert (selection.has_structure, selection.n_clusters) == (True, 5)
    assert adjusted_rand_score(labels, selection.model.labels_) == 1


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (sparse.csr_array([[0, 1], [0, 0], [2, np.nan]]), {}, r"X\[2, 1\] is NaN"),
        (sparse.eye(3), {"metric": "diagonal"}, "'euclidean' or 'cosine'"),
        (sparse.eye(3), {"kind": GustafsonKessel}, r"X.toarray\(\)"),
        (sparse.csr_array((3, 3)), {"metric": "cosine"}, "all zeros"),
        (np.eye(3), {"metric": "cosine", "missing": "partial"}, "one by one"),
        (type("AnnData", (), {"obs_names": ["cell"]})(), {}, r"Pass its \.X"),
    ],
)
def test_refusals_name_the_cause(X, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(X, 2, **options)
