"""The test for structure: quiet on single clouds, and sure of plain clusters."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from fuzzycore import FuzzyCMeans, select_n_clusters, selection
from fuzzycore.selection._null import one_cluster_like

from .shapes import THREE, blobs

structure = partial(selection.structure_test, random_state=0)
CLOUDS = {
    "normal": lambda r: r.normal(size=(200, 4)),
    "correlated": lambda r: r.normal(size=(200, 4)) @ r.normal(size=(4, 4)),
    "uniform": lambda r: r.random((200, 2)),
    "skewed": lambda r: r.lognormal(size=(200, 3)),
    "heavy-tailed": lambda r: r.standard_t(2, (200, 3)),
    "ratings": lambda r: r.normal(3, 0.9, (300, 3)).round().clip(1, 5),
    "imputed": lambda r: np.where(
        r.random((300, 2)) < 0.05, 3.02, r.binomial(4, 0.5, (300, 2)) + 1
    ),
    "counts": lambda r: r.poisson(2, (300, 3)),
    "sparse": lambda r: r.random((200, 12)) < 0.1,
    "wide": lambda r: r.normal(size=(30, 300)),
    "copies": lambda r: r.normal(size=(30, 2)).repeat(100, axis=0),
    "missing": lambda r: np.where(np.eye(3)[r.integers(3, size=200)], np.nan, r.random((200, 3))),
}


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_has_no_structure(kind):
    assert not any(structure(CLOUDS[kind](np.random.default_rng(seed))) for seed in range(2))


@pytest.mark.parametrize("columns", [3, 5])
@pytest.mark.parametrize(
    "estimator", [FuzzyCMeans(metric="correlation"), make_pipeline(Normalizer(), FuzzyCMeans())]
)
def test_the_null_goes_through_the_transformation(estimator, columns):
    # Scaled to length one, a long cloud has two poles.
    X = np.random.default_rng(0).normal(size=(1000, columns)) * [4, *[1] * (columns - 1)]
    assert not structure(X, estimator=estimator)


@pytest.mark.parametrize("columns", [1, 2, 50, 1000])
def test_plain_clusters_are_found_at_any_width(columns):
    means = 10 * np.random.default_rng(0).normal(size=columns) * np.arange(3)[:, None] * 4
    assert structure(blobs(means, 40)).p_value < 0.001


def test_null_tables_that_have_no_valley_at_all_prove_nothing():
    clouds = (np.random.default_rng([seed, 500, 5]).normal(size=(500, 5)) for seed in range(40))
    found = [one for one in map(structure, clouds) if not any(one.null_statistics[:6])]
    shallow = [one for one in found if 0 < one.statistic < 1.5]
    assert shallow
    assert not any(shallow)


def test_skewed_clusters_have_structure():
    assert structure(np.exp(blobs([[0, 0], [5, 5]], 150) / 2))


def test_a_lone_outlier_neither_makes_structure_nor_hides_it():
    far = [[1e4, 0, 0]]
    assert not structure(np.vstack([blobs([[0, 0, 0]], 200), far]))
    assert structure(np.vstack([blobs(THREE), far]))


def test_the_selection_leads_with_the_same_test():
    X = blobs([[0, 0]], 100)
    chosen = select_n_clusters(X, random_state=0)
    assert chosen.structure == structure(X)
    assert chosen.verdict.startswith("The data show no clusters")
    assert "memberships" not in chosen.verdict


def test_the_null_keeps_rounding_gaps_and_correlation_but_not_two_modes():
    X = blobs([[0, 0], [8, 8]], 1000).round()
    X[::10, 0] = np.nan
    null = one_cluster_like(X, np.random.default_rng(0))()
    assert np.array_equal(np.isnan(null), np.isnan(X))
    assert np.array_equal(null, null.round(), equal_nan=True)
    assert np.corrcoef(null[~np.isnan(X[:, 0])].T)[0, 1] > 0.5
    assert np.mean(null[:, 1] == 4) > 0.04 > 10 * np.mean(X[:, 1] == 4)


def test_the_null_of_other_tables_is_of_their_kind():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.random(50), "kind": pd.Categorical(list("ab") * 25)})
    null = one_cluster_like(frame.set_axis(range(50, 100)), random)()
    assert null.dtypes.equals(frame.dtypes)
    assert null["kind"].value_counts().tolist() == [25, 25]
    table = sparse.csr_array(random.random((50, 40)) < 0.1, dtype=float)
    null = one_cluster_like(table, random)()
    assert (set(null.data), null.shape) == ({1}, table.shape)
    assert 0.9 * table.nnz < null.nnz <= table.nnz


def test_a_narrow_peak_of_rounded_values_is_no_heap_of_copies():
    # Water beside land, in four bands of bytes.
    random = np.random.default_rng(0)
    water = random.normal([60, 22, 14, 11], 0.5, (600, 4))
    land = random.normal([62, 25, 18, 50], [4, 3, 4, 18], (3400, 4))
    X = np.vstack([water, land]).round()
    assert all(structure(X, random_state=seed) for seed in range(3))


@pytest.mark.parametrize("gap", [0, 100])
def test_grey_values_in_three_equal_columns_are_judged_as_in_one(gap):
    grey = np.random.default_rng(0).normal(60, 15, 2000) + gap * (np.arange(2000) % 2)
    assert structure(grey.round()[:, None].repeat(3, axis=1)).has_structure == bool(gap)
