import json
from statistics import fmean

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.datasets import load_iris, load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from fuzzycore.cluster import FuzzyCMeans, FuzzyCMedoids, describe

from ..reference import describe as reference

IRIS = load_iris(as_frame=True).data
ROW = st.tuples(
    st.integers(-1, 2), st.none() | st.integers(-5, 5), st.sampled_from(["a", "b", "c", None])
)


def crisp(labels):
    return np.eye(4)[labels, :3]


@given(st.lists(ROW, min_size=3, max_size=14))
def test_the_statistics_match_the_reference(rows):
    labels, numbers, words = map(list, zip((0, 1, "a"), *rows, strict=True))
    found = describe(crisp(labels), pl.DataFrame({"x": numbers, "w": words}))
    assert [found.n_noise, *found.sizes] == [labels.count(at) for at in range(-1, 3)]
    for at in range(3):
        own, said = (reference.members(column, labels, at) for column in (numbers, words))
        assert_allclose(found.means[0, at], fmean(own) if own else np.nan, atol=1e-12)
        assert_allclose(found.observed[0, at], len(own) / (labels.count(at) or np.nan))
        assert_allclose(found.shares["w"]["a"][at], said.count("a") / (len(said) or np.nan))
    expected = reference.explained(numbers, labels), reference.association(words, labels)
    assert_allclose(found.explained, expected, atol=1e-9)
    assert "rows" in repr(found)
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["n_noise"] == labels.count(-1)


@pytest.mark.parametrize("form", [pd.DataFrame, pl.from_pandas, np.asarray])
def test_an_identifier_is_exposed_though_it_follows_the_species(form):
    X = form(IRIS.assign(number=np.arange(150)))
    found = describe(FuzzyCMeans(3, random_state=0).fit(X), X)
    assert found.driver == ("x4" if form is np.asarray else "number")
    assert "drives the clusters almost alone" in repr(found)


def test_influence_is_a_columns_share_of_the_squares_between_clusters_in_the_models_metric():
    wine = load_wine(as_frame=True).data
    for model in (
        FuzzyCMeans(3, metric="diagonal", random_state=0).fit(wine),
        make_pipeline(StandardScaler(), FuzzyCMeans(3, random_state=0)).fit(wine),
    ):
        found = describe(model, wine)
        assert_allclose(found.influence, found.explained / found.explained.sum())
        assert found.driver is None


def test_no_column_drives_profiles_that_it_only_helps_to_shape():
    X = np.repeat([[1, 2, 4], [4, 2, 1]], 20, axis=0) + np.random.default_rng(0).random((40, 3))
    assert describe(FuzzyCMeans(2, metric="correlation").fit(X), X).driver is None


def test_raw_columns_beside_a_scaled_fit_are_given_no_influence():
    wine = load_wine(as_frame=True).data
    assert np.isnan(describe(FuzzyCMeans(3, random_state=0).fit(scale(wine)), wine).influence).all()


def test_other_columns_and_the_index_are_described_too():
    X = IRIS.set_axis([f"flower {at}" for at in range(150)])
    model = FuzzyCMeans(3, m=1.01, random_state=0).fit(X)
    size = pd.cut(X["petal length (cm)"], [0, 2, 9], labels=["small", "large"])
    found, setosa = describe(model, X.assign(size=size)), model.labels_[0]
    assert found.shares["size"]["small"].tolist() == np.eye(3)[setosa].tolist()
    assert np.isnan(found.influence).tolist() == [False] * 4 + [True]
    assert found.typical[setosa][0] == "flower 7"  # 5.0, 3.4, 1.5, 0.2
    means = found.to_frame().xs("mean", level="statistic")
    assert_allclose(means, X.groupby(model.labels_).mean().T)


def test_a_matrix_of_dissimilarities_is_described_by_any_table():
    model = FuzzyCMedoids(3, metric="precomputed", random_state=0).fit(pdist(IRIS))
    assert [rows[0] for rows in describe(model, IRIS).typical] == model.medoid_indices_.tolist()


def test_sparse_counts_are_shown_by_their_words():
    counts = sparse.csr_array([[3, 0, 1], [2, 0, 1], [0, 4, 1], [0, 2, 1]])
    found = describe(np.eye(2)[[0, 0, 1, 1]], counts, feature_names=["goal", "vote", "the"])
    assert found.keywords() == [["goal"], ["vote"]]
    assert found.reordered([1, 0]).means.tolist() == [[0, 2.5], [3, 0], [1, 1]]
    assert "keywords  goal  vote" in repr(found)


def test_a_weight_is_a_copy_and_an_offset_costs_no_digits():
    X, U = np.array([[1.0], [4], [6], [9]]), np.eye(2)[[0, 0, 1, 1]]
    found, rows = describe(U, X + 1e12, sample_weight=[2, 1, 1, 1]), [0, 0, 1, 2, 3]
    assert (found.means - 1e12).tolist() == [[2, 7.5]]
    assert_allclose(found.explained, describe(U[rows], X[rows]).explained)


def test_names_stay_text_and_many_categories_stay_short():
    X = pd.DataFrame({"a\x1b[2J": [f"name\n{at}" for at in range(90)]})
    text = repr(describe(crisp(np.arange(90) % 3), X))
    assert "\x1b" not in text
    assert "85 others" in text


def test_other_rows_are_refused():
    with pytest.raises(ValueError, match="X must have the 150 rows that the model was fitted to"):
        describe(FuzzyCMeans(3).fit(IRIS), IRIS[:10])
