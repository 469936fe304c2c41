"""Dask arrays go through the same fit, on threads and on a cluster of processes."""

import os
import pickle
import signal

import dask
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import fuzzycore as fc

from .test_variants_defaults import MEANS, POSSIBILISTIC, blobs, farthest_miss

WIDE_MEANS = np.random.default_rng(0).normal(size=(3, 24))
X = np.random.default_rng(0).permutation(blobs(0, each=6000)[0])
UNEVEN = ((1, 7000, 0, 5000, 5999), 1)


def assert_same_fit(lazy, eager):
    assert (lazy.m_, lazy.n_iter_) == pytest.approx((eager.m_, eager.n_iter_))
    for name in vars(eager).keys() - eager.get_params().keys():
        if not name.startswith("_"):
            assert_allclose(getattr(lazy, name), getattr(eager, name), 1e-7, 1e-9, err_msg=name)
    assert isinstance(lazy.memberships_, da.Array)
    assert isinstance(lazy.labels_, da.Array)


@pytest.mark.parametrize(
    "kind", [fc.FuzzyCMeans, fc.GustafsonKessel, fc.GathGeva, fc.FuzzyCVarieties, *POSSIBILISTIC]
)
def test_every_variant_equals_its_fit_in_memory(kind):
    options, weights = {"init": MEANS + 1, "max_iter": 3, "tol": 0}, np.arange(len(X)) % 3
    lazy = kind(3, **options).fit(da.from_array(X, UNEVEN), sample_weight=weights)
    assert_same_fit(lazy, kind(3, **options).fit(X, sample_weight=weights))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"metric": "mahalanobis", "m": 1.05, "stop": "memberships", "tol": 1e-2},
        {"metric": "correlation", "m": 1.1, "n_init": 2, "tol": 1e-2},
        {"metric": "diagonal", "missing": "partial", "noise": "auto"},
    ],
)
def test_the_same_seed_gives_the_same_fit_however_the_rows_are_cut(options):
    table = blobs(0, 0.7 * WIDE_MEANS, 6000)[0]
    if "missing" in options:
        table[::3, 2], table[5] = np.nan, 300
    eager = fc.FuzzyCMeans(3, random_state=0, **options).fit(table)
    lazy = fc.FuzzyCMeans(3, random_state=0, **options).fit(da.from_array(table, (7001, 10)))
    assert eager.m_ < 2
    assert_same_fit(lazy, eager)


def test_lazy_weights_conditions_masks_and_unknown_chunks():
    table = np.ma.masked_array(X.round().astype(np.int16), np.arange(X.size) % 11 == 0)
    weights, condition = np.arange(len(X)) % 3, np.linspace(0, 1, len(X))
    model = fc.FuzzyCMeans(3, init=MEANS, missing="partial", noise=6, tol=0, max_iter=2)
    eager = fc.FuzzyCMeans(**model.get_params()).fit(table, None, weights, condition)
    filtered = da.from_array(table, 5000, asarray=False)[da.ones(len(X), dtype=bool, chunks=5000)]
    model.fit(filtered, None, da.from_array(weights, 7000), da.from_array(condition, 9000))
    assert_same_fit(model, eager)
    assert np.isnan(filtered.shape[0])


def test_predictions_are_lazy_and_equal():
    model, lazy = (
        fc.PossibilisticFuzzyCMeans(3, random_state=0).fit(X[:900]),
        da.from_array(X, 7000),
    )
    for method in (model.predict, model.predict_proba, model.transform, model.predict_typicality):
        result = method(lazy)
        assert isinstance(result, da.Array)
        assert_array_equal(result.compute(), method(X), strict=True)
    assert model.score(lazy) == pytest.approx(model.score(X))


def test_a_lazy_fit_pickles_and_scores_as_one_in_memory():
    model = fc.FuzzyCMeans(3, init=MEANS + 1e4).fit(da.from_array(X + 1e4, 7000))
    assert_array_equal(pickle.loads(pickle.dumps(model)).labels_, model.predict(X + 1e4))
    far = np.float32(X * 1e30)
    assert model.score(da.from_array(far, 7000)) == pytest.approx(model.score(far))


@pytest.mark.parametrize("kind", [fc.GustafsonKessel, fc.GathGeva])
def test_rounding_does_not_renumber_the_clusters(kind):
    table = blobs(0, 9 * np.eye(4)[:3], 100)[0]
    lazy = kind(3, random_state=0).fit(da.from_array(table, (170, 4)))
    assert_array_equal(lazy.labels_, kind(3, random_state=0).fit_predict(table))


def test_errors_give_the_row_of_the_whole_table():
    table = X.copy()
    table[12_345, 1] = np.nan
    with pytest.raises(ValueError, match="row 12345, column 1"):
        fc.FuzzyCMeans(3).fit(da.from_array(table, 5000))
    with pytest.raises(ValueError, match=r"sample_weight is -1\.0"):
        fc.FuzzyCMeans(3).fit(da.from_array(X), sample_weight=-da.ones(len(X)))
    with pytest.raises(ValueError, match="must be a 2D array"):
        fc.FuzzyCMeans(3).fit(da.ones(9))


def test_selection_takes_a_dask_array():
    selection = fc.select_n_clusters(da.from_array(X, 5000), range(2, 5), random_state=0)
    assert selection.n_clusters == 3
    assert_same_fit(selection.model, fc.select_n_clusters(X, range(2, 5), random_state=0).model)


WORKER_MEMORY = 500 * 2**20


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": WORKER_MEMORY}
    # Nothing listens but on loopback, and on ports that the system picks.
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    # A worker that held too much would pause for ever. Without that, it is restarted.
    with (
        dask.config.set({"distributed.worker.memory.pause": False}),
        LocalCluster(**options, **addresses, silence_logs=50) as cluster,
        Client(cluster) as client,
    ):
        yield client


def repeated(table, times, blocks, on_load=lambda index: None):
    """`table` over and over, made block by block as a reader of files would."""

    def load(block_id):
        on_load(block_id[0])
        return np.tile(table, (times, 1))

    chunks = (len(table) * times,) * blocks, (table.shape[1],)
    return da.map_blocks(load, chunks=chunks, meta=table[:0])


@pytest.mark.cluster
def test_a_cluster_streams_more_than_its_workers_hold(client):
    table = blobs(0, 3 * WIDE_MEANS, 500)[0]
    lazy, workers = repeated(table, 112, 100), client.run(os.getpid)
    assert lazy.nbytes > 3 * 2 * WORKER_MEMORY
    options = {"m": 2, "init": 2 * WIDE_MEANS, "tol": 0, "max_iter": 2}
    model, eager = fc.FuzzyCMeans(3, **options).fit(lazy), fc.FuzzyCMeans(3, **options).fit(table)
    assert_allclose(model.cluster_centers_, eager.cluster_centers_, atol=1e-9)
    assert model.objective_ == pytest.approx(112 * 100 * eager.objective_)
    assert_array_equal(model.labels_[-1500:], eager.labels_)
    assert client.run(os.getpid) == workers


@pytest.mark.cluster
def test_a_fit_survives_the_loss_of_a_worker(client, tmp_path):
    def die_on_the_sixth_load(index):
        if index == 3:
            with (tmp_path / "loads").open("a") as loads:
                loads.write("x")
            if (tmp_path / "loads").read_text() == "x" * 6:
                os.kill(os.getpid(), signal.SIGTERM)

    options, workers = {"init": MEANS + 2, "tol": 0, "max_iter": 6}, client.run(os.getpid)
    model = fc.GustafsonKessel(3, **options).fit(repeated(X, 1, 8, die_on_the_sixth_load))
    assert len((tmp_path / "loads").read_text()) > 8
    assert client.run(os.getpid) != workers
    assert farthest_miss(model, fc.GustafsonKessel(3, **options).fit(X).cluster_centers_) < 1e-9


@pytest.mark.parametrize("as_array", [False, True])
def test_labels_keep_the_partitions_of_a_frame_though_one_is_empty(as_array):
    import dask.dataframe as dd
    import pandas as pd

    whole = pd.DataFrame({"x": np.r_[0:10, 50:60, 100:110], "y": 1.5})
    frame = dd.from_pandas(whole, chunksize=10)
    frame = frame[(frame.x < 50) | (frame.x >= 100)]
    X = frame.to_dask_array(lengths=True) if as_array else frame
    model = fc.FuzzyCMeans(2, init=[[0, 0], [99, 0]]).fit(X)
    for labels in model.labels_, model.predict(X):
        assert frame.assign(k=labels).compute()["k"].tolist() == [0] * 10 + [1] * 10
    assert fc.select_n_clusters(X, [2, 3], random_state=0).model.labels_.chunks == ((10, 0, 10),)
