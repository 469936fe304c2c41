"""Matrix products, skipped memberships and repaired starts change the time, not the answer."""

import dask.array as da
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from fuzzycore import (
    EntropyFuzzyCMeans,
    FuzzyCMeans,
    PolynomialFuzzyCMeans,
    PossibilisticCMeans,
    PossibilisticFuzzyCMeans,
)

from ..kernel_inputs import dtypes, generators, orders
from ..reference import membership_rules as oracle
from ..reference import variants

RULES = [
    (FuzzyCMeans, "m", 1.03, oracle.power),
    (FuzzyCMeans, "m", 2.0, oracle.power),
    (EntropyFuzzyCMeans, "temperature", 8.0, oracle.entropy),
    (PolynomialFuzzyCMeans, "beta", 0.4, oracle.polynomial),
]
# Rows, columns and clusters: wide, with skipping, both, and many clusters in few columns.
SHAPES = [(37, 197, 3), (40, 200, 13), (70, 17, 50), (52, 195, 33), (130, 2, 129)]


def blobs(random, rows, columns, clusters):
    """Some rows lie between the blobs, so that a pass both skips clusters and keeps them all."""
    means = 4 * random.normal(size=(clusters, columns))
    X = means[np.arange(rows) % clusters] + 0.3 * random.normal(size=(rows, columns))
    X[clusters::3] *= 0.4
    return X, means


def with_gaps(random, X, share):
    """Every row keeps its first value."""
    X[:, 1:][random.random(X[:, 1:].shape) < share] = np.nan
    return {"missing": "partial"} if share else {}


gaps = st.sampled_from([0, 0, 0.2])


@settings(max_examples=25)
@given(generators, st.sampled_from(SHAPES), st.sampled_from(RULES), dtypes, orders, gaps)
def test_a_pass_equals_the_oracle(random, shape, rule, dtype, order, share):
    (X, start), (kind, name, value, formula) = blobs(random, *shape), rule
    options = {name: value} | with_gaps(random, X, share)
    X, weights = np.asarray(X, dtype, order=order), random.integers(1, 4, len(X))
    noise = random.choice([None, 3 * shape[1] ** 0.5])
    model = kind(len(start), init=start, max_iter=1, tol=0, noise=noise, **options)
    model.fit(X, sample_weight=weights)
    tolerance, table = 1e-10 if dtype == np.float64 else 3e-4, (X.tolist(), weights.tolist())
    centers = oracle.step(formula, value, *table, start.tolist(), noise)[2]
    assert_allclose(model.cluster_centers_, centers, atol=tolerance)
    u, cost, _ = oracle.step(formula, value, *table, model.cluster_centers_.tolist(), noise)
    assert_allclose(model.memberships_, u, atol=tolerance)
    assert model.objective_ == pytest.approx(cost, rel=tolerance)
    classes = np.c_[model.memberships_, getattr(model, "noise_membership_", 0 * weights)]
    assert_array_equal(model.labels_ % classes.shape[1], classes.argmax(axis=1))


@settings(max_examples=40)
@given(
    generators,
    st.sampled_from([(16, 50), (17, 140), (200, 4), (200, 13), (200, 30)]),
    st.sampled_from([*RULES, (FuzzyCMeans, "m", 1.06)]),
    gaps,
    st.sampled_from([None, 2.0]),
    st.booleans(),
)
def test_passes_with_bounds_equal_passes_without(random, shape, rule, share, noise, flat):
    X, means = blobs(random, 1700, *shape)
    if flat:  # In a plane, the triangle inequality is often nearly an equality.
        X[:, 2:] *= 0.01
    start = centers = X[random.permutation(len(X))[: len(means)]] + 0.01
    options = {"tol": 0, "accelerate": False, "noise": noise and noise * shape[0] ** 0.5}
    options |= {rule[1]: rule[2]} | with_gaps(random, X, share)
    for _ in range(8):  # A fit's first pass has no bounds.
        centers = rule[0](len(start), init=centers, max_iter=1, **options).fit(X).cluster_centers_
    model = rule[0](len(start), init=start, max_iter=8, **options).fit(X)
    assert_allclose(model.cluster_centers_, centers, atol=1e-6)


@settings(max_examples=8)
@given(generators, st.sampled_from(SHAPES[1:4]), st.sampled_from([1.03, 2.0]), gaps, st.booleans())
def test_possibilistic_passes_equal_the_oracle(random, shape, eta, share, mixed):
    X, start = blobs(random, 3 * shape[2], *shape[1:])
    options = {"m": 1.03, "init": start, "max_iter": 2, "tol": 0, "accelerate": False}
    options |= {"noise": random.choice([None, 3 * shape[1] ** 0.5])} | with_gaps(random, X, share)
    table = X.tolist(), [1] * len(X), start.tolist()
    plain = variants.CMeans(*table, 1.03, options["noise"]).fit(2)
    if mixed:
        model = PossibilisticFuzzyCMeans(len(start), eta=eta, a=0.5, b=3, **options).fit(X)
        expected = variants.Possibilistic(plain, eta, 0.5, 3, 1).fit(2)
    else:
        model = PossibilisticCMeans(len(start), **options).fit(X)
        expected = variants.Possibilistic(plain, 1.03, 0, 1, 1).fit(2)
    assert_allclose(model.cluster_centers_, expected.centers, atol=1e-7)


def test_a_column_that_a_whole_cluster_lacks_comes_from_the_other_rows():
    X, start = blobs(np.random.default_rng(0), 50, 16, 50)
    X = np.vstack([X, X + 0.1])
    X[[7, 57], 3] = np.nan
    model = FuzzyCMeans(50, m=1.05, init=start, max_iter=1, tol=0, missing="partial").fit(X)
    centers = oracle.step(oracle.power, 1.05, X.tolist(), [1] * len(X), start.tolist())[2]
    assert_allclose(model.cluster_centers_, centers, atol=1e-9)


@pytest.mark.parametrize("shape", [(3000, 3, 4), (3000, 16, 50)])
def test_stopping_by_memberships_waits_for_the_last_row(shape):
    X, start = blobs(np.random.default_rng(0), *shape)
    options = {"m": 1.1, "init": start, "accelerate": False}
    model = FuzzyCMeans(shape[2], stop="memberships", tol=1e-3, **options).fit(X)
    # Pass p compares the memberships at the centres of passes p - 1 and p - 2.
    last = [
        FuzzyCMeans(shape[2], max_iter=model.n_iter_ - back, tol=0, **options).fit(X).memberships_
        for back in (3, 2, 1)
    ]
    earlier, final = np.abs(np.diff(last, axis=0)).max(axis=(1, 2))
    assert final < 1e-3 <= earlier


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("nearest", [0, 1e-9, 1e-17, 1e-40, 1e-70, 1e-150])
def test_shared_divisions_are_right_however_near_a_row_is_to_a_centre(nearest, dtype):
    X = np.r_[np.full(70, nearest), np.linspace(-1, 1, 60)].astype(dtype)[:, None]
    start = [[0.0], [0.5], [-0.7]]
    model = FuzzyCMeans(3, m=2, init=start, max_iter=1, tol=0).fit(X)
    centers = oracle.step(oracle.power, 2, X.tolist(), [1] * len(X), start)[2]
    assert_allclose(model.cluster_centers_, centers, atol=8 * np.finfo(dtype).eps)


def test_clusters_finer_than_float32_are_found():
    means = np.r_[0:10, 1e10 : 1e10 + 10][:, None]
    X = means.repeat(30, axis=0) + 0.01 * np.random.default_rng(0).normal(size=(600, 1))
    centers = FuzzyCMeans(20, random_state=0).fit(X).cluster_centers_
    assert_allclose(np.sort(centers, axis=0), means, rtol=0, atol=0.05)


@pytest.mark.parametrize("lazy", [False, True])
def test_a_centre_that_every_row_would_skip_still_moves(lazy):
    X, start = blobs(np.random.default_rng(0), 50, 16, 50)
    start[7] *= 20
    X = np.delete(np.vstack([X, X + 0.1]), [7, 57], axis=0)
    model = FuzzyCMeans(50, m=1.05, init=start, max_iter=1, tol=0)
    model.fit(da.from_array(X, (40, 16)) if lazy else X)
    centers = oracle.step(oracle.power, 1.05, X.tolist(), [1] * len(X), start.tolist())[2]
    assert_allclose(model.cluster_centers_, centers, atol=1e-9)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_tight_clusters_far_from_the_mean_keep_their_digits(dtype):
    random = np.random.default_rng(0)
    X = (random.normal(size=(60, 200)) + 1e4 * np.arange(60)[:, None] // 2e4 * 300).astype(dtype)
    model = FuzzyCMeans(30, m=2, init=X[::2], max_iter=1, tol=0).fit(X)
    assert_array_equal(model.predict_proba(model.cluster_centers_), np.eye(30))
    squares = np.square(X[:, None].astype(float) - model.cluster_centers_).sum(axis=2)
    expected = 1 / squares / (1 / squares).sum(axis=1, keepdims=True)
    assert_allclose(model.memberships_, expected, rtol=200 * np.finfo(dtype).eps)


def test_any_thread_count_and_any_batch_give_the_same_bits():
    X = blobs(np.random.default_rng(0), 6000, 40, 60)[0].astype(np.float32)
    one, three = (FuzzyCMeans(60, random_state=0, n_jobs=jobs).fit(X) for jobs in (1, 3))
    assert_array_equal(one.memberships_, three.memberships_)
    assert_array_equal(one.predict_proba(X[101:108]), one.memberships_[101:108])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("outliers", [0, 1])
def test_weak_clusters_in_many_columns_are_found(outliers):
    random, truth = np.random.default_rng(0), np.arange(300) % 10
    X = random.normal(size=(300, 800)) + 0.45 * random.normal(size=(10, 800))[truth]
    X[:outliers] = 1e7
    labels = FuzzyCMeans(10 + outliers, m=1.01, random_state=0).fit_predict(X)
    assert adjusted_rand_score(truth[1:], labels[1:]) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_every_cluster_of_a_large_grid_gets_its_own_centre(seed):
    means = 6.0 * np.indices((8, 8)).reshape(2, -1).T
    X = means.repeat(50, axis=0) + np.random.default_rng(0).normal(size=(3200, 2))
    centers = FuzzyCMeans(64, random_state=seed).fit(X).cluster_centers_
    assert np.linalg.norm(centers[:, None] - means, axis=2).min(axis=0).max() < 1
