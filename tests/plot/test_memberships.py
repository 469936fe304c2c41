import itertools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

from fuzzycore import plot

from .drawn import legend, note, texts

X = np.array([[0.0, 0], [1, 0], [2, 1], [4, 3], [9, 9]])
U = np.array([[1, 0], [0.7, 0.3], [0.6, 0.4], [0.1, 0.9], [0.02, 0.03]])


def marks(ax, gid):
    (found,) = (each for each in ax.collections if each.get_gid() == gid)
    return found


def points(ax, gid=None):
    chosen = ax.collections if gid is None else [marks(ax, gid)]
    return np.concatenate([each.get_offsets().data for each in chosen])


def test_doubt_is_hollow_and_noise_is_apart(ax):
    assert plot.memberships(X, U, labels=[0, 0, 0, 1, -1], ax=ax) is ax
    assert_array_equal(points(ax, "sure-0"), X[:2])
    assert_array_equal(points(ax, "uncertain-0"), X[2:3])
    assert_array_equal(points(ax, "sure-1"), X[3:4])
    assert_array_equal(points(ax, "noise"), X[4:])
    assert marks(ax, "uncertain-0").get_facecolor().tolist() == [[1, 1, 1, 1]]
    certain, less = marks(ax, "sure-0").get_sizes()
    assert certain > less
    assert legend(ax)[:3] == ["cluster 0 (3)", "cluster 1 (1)", "noise (1)"]


def test_clusters_differ_in_shape(ax):
    plot.memberships(np.arange(14).reshape(7, 2), np.eye(7), ax=ax)
    assert len({marks(ax, f"sure-{k}").get_paths()[0].vertices.tobytes() for k in range(7)}) == 7


def test_numbers_point_at_their_centres_and_do_not_cover_each_other(ax):
    plot.memberships(X, U, centers=[[3, 3], [3, 3]], cluster_names=["low", "high"], ax=ax)
    assert texts(ax.texts) == ["0", "1"]
    assert [text.xy for text in ax.texts] == [(3, 3), (3, 3)]
    assert ax.texts[0].get_position() != ax.texts[1].get_position()
    assert legend(ax)[:2] == ["0: low (3)", "1: high (2)"]


@pytest.mark.parametrize("column", [X[:, 0], X[:, :1]])
def test_one_column_is_drawn_against_membership(ax, column):
    plot.memberships(column, U, centers=[[1], [5]], ax=ax)
    assert_array_equal(points(ax, "sure-0"), [[0, 1], [1, 0.7]])
    assert ax.get_ylabel() == "membership"


@pytest.mark.parametrize(("factor", "shift"), [(1, 0), (1e-7, 0), (1, 1e9)])
def test_components_keep_the_distances_within_a_plane(ax, factor, shift):
    tilt = np.linalg.qr(np.random.default_rng(0).normal(size=(5, 2)))[0].T
    values = X @ tilt * factor + shift
    plot.memberships(values, np.ones((5, 1)), centers=values[3:4], ax=ax)
    assert_allclose(pdist(points(ax)) / factor, pdist(X), rtol=1e-5)
    assert_allclose(ax.texts[0].xy, points(ax)[3])


@pytest.mark.parametrize(("standardize", "share"), [(False, "90%"), (True, "50%")])
def test_axes_give_their_share_of_variance(ax, standardize, share):
    corners = [[x, y, 0.1] for x, y in itertools.product((-3, 3), (-1, 1))]
    plot.memberships(corners, np.ones((4, 1)), standardize=standardize, ax=ax)
    assert ax.get_xlabel() == f"component 1 ({share} of variance)"


def test_a_missing_value_is_filled_from_the_rows_own_cluster(ax):
    nan = np.nan
    values = [[0, 0, 0, nan], [0, nan, 0, nan], [8, 8, 9, nan], [nan] * 4]
    plot.memberships(values, np.eye(2)[[0, 0, 1, 1]], ax=ax)
    assert_allclose(*points(ax, "sure-0"), atol=1e-12)
    assert note(ax) == "3 of 4 rows; 1 left out for missing values; missing values filled in 3"


def test_no_coordinate_is_invented_on_the_columns_own_axes(ax):
    plot.memberships(np.ma.masked_equal(X, 9), U, ax=ax)
    assert len(points(ax)) == 4
    assert "1 left out" in note(ax)


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (4, 2), (4, 3)])
def test_identical_rows_lie_on_one_point(ax, shape):
    plot.memberships(np.full(shape, 0.1), np.ones((shape[0], 1)), ax=ax)
    assert len(np.unique(points(ax), axis=0)) == 1
    assert np.isfinite(points(ax)).all()


def test_a_sample_keeps_small_clusters_and_counts_all_rows(ax):
    labels = np.repeat([0, 1], [199_990, 10])
    values = np.random.default_rng(0).normal(size=(len(labels), 2)) * [1, 50]
    plot.memberships(values, np.eye(2)[labels], ax=ax)
    assert (len(points(ax, "sure-0")), len(points(ax, "sure-1"))) == (5000, 10)
    assert note(ax) == "5,010 of 200,000 rows"
    assert legend(ax)[0] == "cluster 0 (199,990)"
    inside = ax.lines[0].get_path().contains_points(points(ax, "sure-0"))
    assert inside.mean() == pytest.approx(0.5, abs=0.01)


def test_hundreds_of_clusters_are_numbered_and_not_listed(ax):
    plot.memberships(np.arange(260).reshape(130, 2), np.eye(130), ax=ax)
    assert [text.xy[0] for text in ax.texts] == list(range(0, 260, 2))
    assert len(legend(ax)) == 2


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_name_the_axes(ax, frame):
    plot.memberships(frame({"age": X[:, 0], "dose": X[:, 1]}), U, ax=ax)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("age", "dose")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"U": U.T}, "transposed"),
        ({"U": U[:4]}, "each of the 5 rows of X"),
        ({"U": U * 2}, r"U\[0, 0\] is 2"),
        ({"X": np.where(X == 3, np.inf, X)}, r"X\[3, 1\] is inf"),
        ({"X": X * np.nan}, "No row of X can be drawn"),
        ({"X": "table.csv"}, "load it first"),
        ({"labels": [0, 0, 2, 1, 1]}, r"labels\[2\] is 2"),
        ({"labels": [0, 1]}, "one value per row"),
        ({"centers": [[0, 0]]}, r"\(2, 2\)"),
        ({"feature_names": ["a"]}, "name the 2 columns, got 1"),
        ({"feature_names": "ab"}, "sequence of names"),
        ({"U": np.eye(21)[:5], "cluster_names": range(21)}, "the limit is 20"),
        ({"max_points": 0}, "at least 1"),
        ({"ax": "left"}, "one matplotlib Axes"),
    ],
)
def test_bad_input_is_refused_before_anything_is_drawn(ax, change, message):
    with pytest.raises((TypeError, ValueError), match=message):
        plot.memberships(**{"X": X, "U": U, "ax": ax, **change})
    assert not ax.has_data()


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_far_noise_neither_moves_nor_flattens_the_clusters(columns, ax):
    values = np.random.default_rng(0).normal(size=(21, columns))
    values[20], labels = 1e6, np.r_[np.arange(20) % 2, -1]
    degrees, alone = np.eye(2)[labels], ax.figure.add_subplot()
    plot.memberships(values[:20], degrees[:20], standardize=True, ax=alone)
    plot.memberships(values, degrees, labels=labels, standardize=True, ax=ax)
    assert_allclose(points(ax, "sure-0"), points(alone, "sure-0"))
    assert (ax.dataLim.size <= 1.2 * alone.dataLim.size).all()
    assert note(ax) == "1 far out, drawn at the edge"
