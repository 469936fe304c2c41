import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from fuzzycore.similarity import pairwise_similarity

from ..kernel_inputs import generators
from ..reference import similarity as oracle
from .tables import SIMILARITY, TABLE, WEIGHTS, random_table, random_weights, tables

NAMES = ["size", "colour", "age"]


def test_the_worked_example():
    assert_allclose(pairwise_similarity(TABLE, weights=WEIGHTS), SIMILARITY, atol=1e-12)


@given(tables(), generators)
def test_one_table_matches_the_oracle_and_is_a_proximity(X, random):
    weights = random_weights(random, X)
    R = pairwise_similarity(X, weights=weights)
    assert_allclose(R, oracle.matrix(X, weights=weights), atol=1e-12)
    assert_array_equal(R, R.T)
    assert (R.diagonal() == 1).all()
    assert 0 <= R.min() <= R.max() <= 1


@given(tables(least=2), generators)
def test_two_tables_with_given_ranges_match_the_oracle(rows, random):
    split = random.integers(1, len(rows))
    X, Y, ranges = rows[:split], rows[split:], random.choice([None, 1.5, 99], len(rows[0])).tolist()
    expected = oracle.matrix(X, Y, ranges=ranges)
    assert_allclose(pairwise_similarity(X, Y, ranges=ranges), expected, atol=1e-12)


def test_a_row_with_a_hole_differs_from_its_copy_in_another_table():
    assert pairwise_similarity(TABLE, TABLE, weights=WEIGHTS)[2, 2] == pytest.approx(0.9125)


@given(tables(40), generators)
def test_units_labels_and_the_sum_of_weights_do_not_matter(X, random):
    weights, factor = np.array(random_weights(random, X)), random.choice([-3, 1e-7, 1e200])

    def rewrite(value):
        return (
            value and f"{-ord(value)}"
            if value is None or type(value) is str
            else (value + 9) * factor
        )

    changed = [[rewrite(value) for value in row] for row in X]
    expected = pairwise_similarity(X, weights=weights)
    assert_allclose(pairwise_similarity(changed, weights=weights * 1e308), expected, atol=1e-12)


@pytest.mark.parametrize("size", [1.7e308, 5e-324])
def test_the_largest_and_smallest_floats(size):
    assert_allclose(pairwise_similarity([[-size], [0], [size]])[0], [1, 0.5, 0], atol=1e-15)


def test_frames_agree_with_lists():
    X = random_table(np.random.default_rng(0), 50, ["real", "nominal", "whole"], 0.3)
    for frame in pd.DataFrame(X, columns=NAMES), pl.DataFrame(X, NAMES, orient="row"):
        assert_array_equal(pairwise_similarity(frame), pairwise_similarity(X))


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        lambda X: X.astype(np.float32),
        lambda X: X.astype(np.int8),
        lambda X: X.astype(">f8"),
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        lambda X: np.broadcast_to(X, X.shape),
    ],
)
def test_any_array_gives_the_same_bits_on_any_threads_and_is_left_alone(form):
    X = np.random.default_rng(0).integers(-120, 120, (700, 11)).astype(float)
    given = form(X)
    R = pairwise_similarity(given, n_jobs=3)
    assert_array_equal(given, X)
    assert_array_equal(R, pairwise_similarity(X, n_jobs=1))
    unit = X / np.ptp(X, axis=0)
    assert np.abs(R - (1 - cdist(unit, unit, "cityblock") / 11)).max() < 1e-12


def test_weights_and_ranges_go_by_name():
    frame = pd.DataFrame(TABLE, columns=NAMES)
    by_name = pd.Series(WEIGHTS, NAMES)[::-1]
    assert_allclose(pairwise_similarity(frame, weights=by_name), SIMILARITY, atol=1e-12)
    R = pairwise_similarity(frame, weights={"size": 1}, ranges={"size": 4})
    assert_allclose(R[0], [1, 0.5, 0, 0, 0])


@pytest.mark.parametrize("names", [[2, 0, 1], [2019, 2020, 2021], ["size", 7, ("age", 1)]])
def test_columns_whose_names_are_not_text_are_matched_too(names):
    frame, by_name = pd.DataFrame(TABLE, columns=names), pd.Series(WEIGHTS, names).iloc[::-1]
    for weights in by_name, by_name.to_dict():
        assert_allclose(pairwise_similarity(frame, weights=weights), SIMILARITY, atol=1e-12)
    with pytest.raises(ValueError, match="same order"):
        pairwise_similarity(frame, frame.iloc[:, ::-1])


def test_a_numbered_series_of_weights_goes_by_position():
    R = pairwise_similarity(pd.DataFrame(TABLE, columns=NAMES), weights=pd.Series(WEIGHTS))
    assert_allclose(R, SIMILARITY, atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": {"age": -1}}, r"Column 'age': .* is -1.0"),
        ({"ranges": {"age": 0}}, r"Column 'age': .* is 0.0"),
        ({"weights": pd.Series([1, 2], ["age", "age"])}, "appears 2 times"),
    ],
)
def test_bad_arguments_name_a_frames_column(arguments, message):
    with pytest.raises(ValueError, match=message):
        pairwise_similarity(pd.DataFrame(TABLE, columns=NAMES), **arguments)


def test_nominal_holds_for_a_column_that_is_empty_in_one_table():
    R = pairwise_similarity([[None]], [[1], [2], [9]], nominal=[0])
    assert_allclose(R, np.full((1, 3), 1 / 3))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": [1, -1, 1]}, r"weights\[1\] is -1"),
        ({"weights": [1, np.nan, 1]}, r"weights\[1\] is NaN"),
        ({"weights": [np.inf, 1, 1]}, r"weights\[0\] is inf"),
        ({"weights": [0, 0, 0]}, "all zero"),
        ({"weights": [1, 1]}, "one value per column"),
        ({"weights": {"height": 1}}, "'height', which X lacks"),
        ({"ranges": [0, 1, 1]}, r"ranges\[0\]"),
        ({"Y": [[1, "red"]]}, "Y must have 3 columns"),
        ({"Y": [[np.inf, "red", 1]]}, r"Y\[0, 0\] is inf"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        pairwise_similarity(TABLE, **arguments)


def test_a_matrix_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError, match="GiB"):
        pairwise_similarity(np.arange(2e6)[:, None])


SIZES = ["S", "M", "L", "XL"]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"size": pd.Categorical(SIZES, SIZES, ordered=True)}),
        pl.DataFrame({"size": SIZES}, {"size": pl.Enum(SIZES)}),
        pa.table({"size": pa.DictionaryArray.from_arrays(range(4), SIZES, ordered=True)}),
    ],
    ids=["pandas", "polars", "arrow"],
)
def test_ordered_categories_are_ranks(frame):
    assert_allclose(pairwise_similarity(frame)[0], [1, 2 / 3, 1 / 3, 0])
    assert_allclose(
        pairwise_similarity(pd.DataFrame({"size": ["M"]}), frame), [[2 / 3, 1, 2 / 3, 1 / 3]]
    )
    assert pairwise_similarity(frame, nominal=["size"])[0].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("column", [np.arange(30), np.arange(30) % 5, np.arange(30) % 2])
def test_a_far_outlier_leaves_the_other_similarities(column):
    found = pairwise_similarity(np.append(column, 99_999)[:, None])
    assert_allclose(found[:-1, :-1], pairwise_similarity(column[:, None]))
    assert not found[-1, :-1].any()
