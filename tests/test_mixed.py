import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from fuzzycore._data.mixed import Encoder, read_target, target_classes, target_numbers

nan = np.nan
COLUMNS = {
    "size": [1.5, None, 3.0],
    "colour": ["red", "blue", None],
    "ripe": [True, None, False],
    "count": [7, 5, None],
}
ENCODED = [[1.5, 1, 1, 7], [nan, 0, nan, 5], [3, nan, 0, nan]]


def rows(columns):
    return [list(row) for row in zip(*columns.values(), strict=True)]


FORMS = {
    "lists": rows,
    "objects": lambda columns: np.array(rows(columns), object),
    "pandas": pd.DataFrame,
    "pandas objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "pandas nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "pandas arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "pandas categorical": lambda columns: pd.DataFrame(columns).astype({"colour": "category"}),
    "polars": pl.DataFrame,
    "polars categorical": lambda columns: pl.DataFrame(columns).cast({"colour": pl.Categorical}),
    "arrow": pa.table,
    "arrow dictionary": lambda columns: pa.table(
        columns | {"colour": pa.array(columns["colour"], pa.string()).dictionary_encode()}
    ),
}
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@every_form
def test_every_library_encodes_alike(form):
    encoder, values = Encoder.learn(form(COLUMNS))
    assert encoder.categories == (None, ("blue", "red"), (False, True), None)
    assert_array_equal(values, ENCODED)
    assert_array_equal(pickle.loads(pickle.dumps(encoder)).encode(form(COLUMNS)), ENCODED)


@every_form
def test_unseen_categories_differ_from_missing_ones_and_from_each_other(form):
    encoder, _ = Encoder.learn(pd.DataFrame(COLUMNS), nominal="count")
    new = COLUMNS | {"colour": ["pink", None, "green"], "count": [5, 6, 7]}
    assert_array_equal(encoder.encode(form(new))[:, [1, 3]], [[3, 0], [nan, 2], [2, 1]])


@every_form
def test_empty_columns_of_any_type_are_missing(form):
    encoder, _ = Encoder.learn(pd.DataFrame(COLUMNS))
    assert np.isnan(encoder.encode(form({name: [None] for name in COLUMNS}))).all()


@pytest.mark.parametrize("nominal", ["count", ["count"], 3, [-1], [False, False, False, True]])
def test_nominal_takes_names_indices_or_a_mask(nominal):
    encoder, _ = Encoder.learn(pd.DataFrame(COLUMNS), nominal)
    assert repr(encoder.categories[3]) == "(5, 7)"
    assert encoder.column_names == tuple(COLUMNS)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("order", "CF")
def test_floats_are_not_copied(dtype, order):
    X = np.ones((3, 2), dtype, order)
    assert Encoder.learn(X)[1] is X


@pytest.mark.parametrize("nominal", [None, [0]])
@pytest.mark.parametrize("dtype", [int, float, object, str])
def test_masked_entries_are_missing(dtype, nominal):
    X = np.ma.array([[0], [-9999], [1]], dtype, mask=[[0], [1], [0]])
    assert_array_equal(Encoder.learn(X, nominal)[1], [[0], [nan], [1]])


@pytest.mark.parametrize("form", [rows, pd.DataFrame, pl.DataFrame, pa.table])
def test_times_and_decimals_are_numbers(form):
    columns = {
        "when": [dt.datetime(1970, 1, 1, 0, 1), None],
        "zoned": [dt.datetime(1970, 1, 1, 0, 2, tzinfo=dt.UTC), None],
        "day": [dt.date(1970, 1, 2), None],
        "long": [dt.timedelta(seconds=3), None],
        "price": [Decimal("1.5"), None],
    }
    assert_array_equal(Encoder.learn(form(columns))[1], [[60, 120, 86400, 3, 1.5], [nan] * 5])


@pytest.mark.parametrize("kind", [np.datetime64, np.timedelta64])
def test_numpy_times_in_lists_keep_their_units_and_their_neighbours(kind):
    X = [[kind(1, "D"), 1], [kind(1, "h"), 2], [kind("NaT", "s"), 3]]
    assert_array_equal(Encoder.learn(X)[1], [[86400, 1], [3600, 2], [nan, 3]])


@pytest.mark.parametrize("kind", ["M8", "m8"])
def test_a_nominal_time_is_one_category_in_any_unit(kind):
    fine = np.array([[0], [10**9], [10**9 + 1], ["NaT"]], object).astype(f"{kind}[ns]")
    encoder, codes = Encoder.learn(fine, [0])
    assert len(encoder.categories[0]) == 3
    assert_array_equal(encoder.encode(fine.astype(f"{kind}[s]")), codes[[0, 1, 1, 3]])


def test_large_identifiers_stay_distinct():
    X = np.array([[2**60], [2**60 + 1]])
    assert_array_equal(Encoder.learn(X, [0])[1], [[0], [1]])


def test_labels_of_several_types_share_a_column():
    assert Encoder.learn([["b"], [1], ["a"], [nan]])[0].categories == ((1, "a", "b"),)


@pytest.mark.parametrize(
    ("X", "nominal", "error", "message"),
    [
        ([[1, np.inf]], None, ValueError, r"X\[0, 1\] is inf"),
        ([[1, np.inf]], [1], ValueError, "Column 1 of X holds infinity"),
        (pd.DataFrame({"a": ["x"], "b": [-np.inf]}), None, ValueError, "column 'b'"),
        ([1, 2], None, ValueError, "Reshape your data"),
        (np.empty((0, 2)), None, ValueError, "0 sample"),
        ([[1, 2], [3]], None, ValueError, "one length"),
        ("table.csv", None, TypeError, "load it first"),
        (sparse.eye(2), None, TypeError, "sparse"),
        (pl.LazyFrame({"a": [1]}), None, TypeError, "Collect"),
        (pl.DataFrame({"a": [[1]]}), None, TypeError, "flatten"),
        ([[{}]], None, TypeError, "string or a number"),
        ([[1]], ["a"], ValueError, "use indices"),
        ([[1]], [1], ValueError, "has 1 columns"),
        ([[1]], [0.5], TypeError, "nominal must hold"),
    ],
)
def test_bad_tables_are_refused(X, nominal, error, message):
    with pytest.raises(error, match=message):
        Encoder.learn(X, nominal)


def test_later_tables_must_have_the_same_columns():
    frame = pd.DataFrame(COLUMNS)
    encoder, _ = Encoder.learn(frame)
    with pytest.raises(ValueError, match="same order"):
        encoder.encode(frame.iloc[:, ::-1])
    with pytest.raises(ValueError, match="must have 4 columns"):
        encoder.encode(frame.iloc[:, :3])
    with pytest.raises(ValueError, match="'size' of X holds 'big'"):
        encoder.encode(frame.assign(size="big"))


def test_numbered_columns_may_be_renumbered_but_not_reordered():
    frame = pd.DataFrame(rows(COLUMNS), columns=[1, 2, 3, 4])
    encoder, _ = Encoder.learn(frame)
    assert encoder.column_names == ("x0", "x1", "x2", "x3")
    assert_array_equal(encoder.encode(pd.DataFrame(rows(COLUMNS))), ENCODED)
    with pytest.raises(ValueError, match="Column 0 of X is 4, where 1 was expected"):
        encoder.encode(frame[[4, 2, 3, 1]])


@pytest.mark.parametrize(
    ("known", "new"), [(["7", "7b"], [7]), (["7", "7b"], [7.0, nan]), ([7, 8], ["7", "7b"])]
)
def test_a_category_read_as_another_type_is_not_taken_for_a_new_one(known, new):
    encoder, _ = Encoder.learn(pd.DataFrame({"ward": known}), "ward")
    with pytest.raises(ValueError, match="'ward' of X holds .*7.*same type"):
        encoder.encode(pd.DataFrame({"ward": new}))


@pytest.mark.parametrize(
    "form", [list, np.array, pd.Series, pd.Categorical, pl.Series, pa.array, pd.DataFrame]
)
def test_targets_of_every_library(form):
    classes, codes = target_classes(read_target(form(["b", "a", "b"]), 3))
    assert (classes.tolist(), codes.tolist()) == (["a", "b"], [1, 0, 1])
    assert_array_equal(target_numbers(read_target(form([3, 1]), 2)), [3, 1])
    with pytest.raises(ValueError, match=r"y\[1\] is missing"):
        target_classes(read_target(form(["a", None]), 2))
    with pytest.raises(ValueError, match="3 and 2"):
        read_target(form([3, 1]), 3)


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("cells", [[" "], [""], ["0.5"]])
def test_numbers_held_as_text_are_read(form, cells):
    encoder, values = Encoder.learn(form({"x": [*map(str, range(30)), *cells]}))
    assert_array_equal(values[:, 0], [*range(30), float(cells[0].strip() or "nan")])
    assert_array_equal(encoder.encode(form({"x": [" 7.5", " "]})), [[7.5], [np.nan]])


@pytest.mark.parametrize("cell", ["n/a", "<5", "1,200"])
def test_a_word_among_numbers_is_named(cell):
    frame = pd.DataFrame({"x": [*map(str, range(30)), cell, cell]})
    with pytest.raises(ValueError, match=f"'x' of X holds '{cell}' in row 30.* not numbers: 2"):
        Encoder.learn(frame)
    assert Encoder.learn(frame, ["x"])[0].nominal.all()
    assert Encoder.learn(frame.astype("category"))[0].nominal.all()


@pytest.mark.parametrize(
    "cells", [[*map(str, range(30))], [f"{n:03}" for n in range(30)] + [" "], ["1.5", "2.5", " "]]
)
def test_codes_held_as_text_stay_categories(cells):
    assert Encoder.learn(pd.DataFrame({"x": cells}))[0].nominal.all()
