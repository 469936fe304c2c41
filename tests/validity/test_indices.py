import subprocess
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_score

from fuzzycore import FuzzyCMeans, validity

from ..kernel_inputs import dtypes, generators, orders, sizes
from ..reference import validity as oracle
from ..test_runtime import command, linux_only

OF_MEMBERSHIPS = ["partition_coefficient", "modified_partition_coefficient", "partition_entropy"]
OF_CENTERS = ["xie_beni", "fukuyama_sugeno", "kwon"]
SILHOUETTES = ["silhouette", "fuzzy_silhouette"]
INDICES = OF_MEMBERSHIPS + OF_CENTERS + SILHOUETTES
IRIS = load_iris().data
MODEL = FuzzyCMeans(3, m=2, tol=1e-9, random_state=0).fit(IRIS)
U = MODEL.memberships_


def index(name, X, U, module=validity, **options):
    function = getattr(module, name)
    return function(U, **options) if name in OF_MEMBERSHIPS else function(X, U, **options)


@st.composite
def partitions(draw, most=34):
    """With or without holes, a noise class and rows that repeat."""
    random, rows, columns = draw(generators), draw(sizes(most, 6)), draw(sizes(9))
    classes, dtype = draw(st.integers(2, 5)), draw(dtypes)
    X = random.normal(size=(rows, columns))[random.integers(rows, size=rows)]
    X[:2] = random.normal(size=(2, columns))
    U = random.dirichlet(np.ones(classes + draw(st.booleans())), rows)[:, :classes]
    U[:2] = 0.1 / classes + 0.9 * np.eye(classes)[:2]
    holes = random.random(X.shape) < draw(st.sampled_from([0, 0, 0.1, 0.6]))
    holes[:2] = holes[np.arange(rows), random.integers(columns, size=rows)] = False
    X[holes] = np.nan
    return [np.asarray(values, dtype, order=draw(orders)) for values in (X, U)]


@given(partitions(), generators, st.booleans())
def test_every_index_equals_the_oracle_with_weights_as_repeats(partition, random, weighted):
    X, U = partition
    counts = np.r_[1, 2, random.integers(3, size=len(X) - 2)] if weighted else None
    repeated = (values.repeat(counts if weighted else 1, axis=0).tolist() for values in partition)
    kept = oracle.without_noise(*repeated)
    for name in INDICES:
        ours = index(name, X, U, sample_weight=counts)
        assert_allclose(ours, index(name, *kept, oracle), rtol=1e-9, atol=1e-10, err_msg=name)


@given(partitions(), generators, st.floats(1, 4))
def test_given_centers_m_and_alpha_equal_the_oracle(partition, random, m):
    X, U = partition
    kept = oracle.without_noise(X.tolist(), U.tolist())
    centers = random.normal(size=(U.shape[1], X.shape[1])).tolist()
    for name, options in [
        ("xie_beni", {"centers": centers, "m": m}),
        ("xie_beni", {"m": m}),
        ("fukuyama_sugeno", {"centers": centers, "m": m}),
        ("kwon", {"centers": centers}),
        ("fuzzy_silhouette", {"alpha": m}),
    ]:
        expected = index(name, *kept, oracle, **options)
        assert_allclose(index(name, X, U, **options), expected, rtol=1e-9, atol=1e-10)


@settings(max_examples=25)
@given(generators, sizes(600, 4), sizes(33), st.sampled_from([2, 3, 300]), st.booleans())
def test_silhouette_equals_scikit_learns(random, rows, columns, classes, holes):
    X, labels = random.normal(size=(rows, columns)), random.integers(classes, size=rows)
    assume(1 < len(set(labels)) < rows)
    X[:, 1:][random.random((rows, columns - 1)) < 0.2 * holes] = np.nan
    distances = np.sqrt(columns * np.nanmean((X[:, None] - X) ** 2, axis=2))
    expected = silhouette_score(distances, labels, metric="precomputed")
    assert_allclose(validity.silhouette(X, np.eye(classes)[labels]), expected, atol=1e-12)


def test_silhouettes_of_many_stripes_have_the_same_bits_on_any_threads():
    random = np.random.default_rng(0)
    labels = random.integers(70, size=1500) * random.integers(2, size=1500)
    X, crisp = random.normal(size=(1500, 9)) + labels[:, None], np.eye(70)[labels]
    one, three = (validity.silhouette(X, crisp, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one == three
    assert_allclose(one, silhouette_score(X, labels))


def test_silhouette_keeps_its_digits_in_tight_classes_beside_a_far_one():
    labels = np.repeat([0, 1, 2], 40)
    X = (
        np.random.default_rng(0).normal(size=(120, 12))
        + np.array([-1e9, 1e9, 1e9 + 2])[labels, None]
    )
    expected = silhouette_score(cdist(X, X), labels, metric="precomputed")
    assert_allclose(validity.silhouette(X, np.eye(3)[labels]), expected, rtol=1e-12)


@linux_only
def test_silhouette_holds_no_matrix_of_pairs():
    # The peak of a fresh process, since tracemalloc does not see what Rust allocates.
    script = """
        X = np.random.default_rng(0).normal(size=(12_000, 2))
        for rows in X[:500], X:
            fc.validity.silhouette(rows, np.eye(2)[(rows[:, 0] > 0).astype(int)], n_jobs=2)
            print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    """
    before, after = map(int, subprocess.check_output(command(script)).split())
    assert after - before < 30_000  # kB; half of the pairs in float32 would take 280,000


def test_iris_has_the_values_of_rs_e1071():
    """From fclustIndex in e1071 1.7.17, whose Xie-Beni divides by the 150 rows once more."""
    assert_allclose(validity.partition_coefficient(U), 0.783397487)
    assert_allclose(validity.partition_entropy(U), 0.395491581)
    assert_allclose(validity.xie_beni(IRIS, U), 150 * 9.12721019e-4)


@pytest.mark.parametrize("name", INDICES)
class TestEveryIndex:
    def test_ignores_the_order_of_rows_and_classes(self, name):
        order = np.random.default_rng(0).permutation(150)
        assert_allclose(index(name, IRIS[order], U[order][:, [2, 0, 1]]), index(name, IRIS, U))

    def test_leaves_out_noise_and_rows_without_weight(self, name):
        X = np.vstack([IRIS, np.full((2, 4), 1e200)])
        memberships = np.vstack([U, [[0.1, 0.2, 0.1], [1, 0, 0]]])
        ours = index(name, X, memberships, sample_weight=[1] * 151 + [0])
        assert_allclose(ours, index(name, IRIS, U))

    @pytest.mark.parametrize(("scale", "offset"), [(1e-7, 0), (1e-150, 0), (1e150, 0), (1, 1e9)])
    def test_follows_the_units_of_x(self, name, scale, offset):
        factor = scale**2 if name == "fukuyama_sugeno" else 1
        assert_allclose(index(name, IRIS * scale + offset, U), index(name, IRIS, U) * factor, 1e-6)

    def test_takes_any_kind_of_table_and_changes_none(self, name):
        whole = (10 * IRIS).round()
        frozen = whole.copy()
        frozen.flags.writeable = False
        expected = index(name, whole, U)
        for X in (
            whole.astype(">i2"),
            whole.repeat(2, axis=1)[:, ::2],
            frozen,
            pl.DataFrame(whole),
        ):
            assert_allclose(index(name, X, pd.DataFrame(U)), expected)

    @pytest.mark.parametrize(
        ("memberships", "message"),
        [
            (U.T, "transposed"),
            (U.T.round(2), "transposed"),
            (0.9 * U.T, "transposed"),
            (U - np.eye(150, 3, -4), r"U\[4, 0\] is -0\.\d+; memberships must lie in \[0, 1\]"),
            (np.where(np.eye(150, 3, -7), np.nan, U), r"U\[7, 0\] is NaN"),
            (np.ma.masked_array(U, np.eye(150, 3, -7)), r"U\[7, 0\] is NaN"),
            (MODEL.labels_, r"shape \(n_samples, n_clusters\)"),
            (U[:0], "at least one of each"),
            (U / 10, "noise class"),
        ],
    )
    def test_says_what_is_wrong_with_u(self, name, memberships, message):
        with pytest.raises(ValueError, match=message):
            index(name, IRIS, memberships)

    @pytest.mark.parametrize("weights", [[1, 2], -np.ones(150), np.zeros(150)])
    def test_refuses_bad_weights(self, name, weights):
        with pytest.raises(ValueError, match="sample_weight"):
            index(name, IRIS, U, sample_weight=weights)


@pytest.mark.parametrize("name", [*OF_MEMBERSHIPS, "xie_beni"])
def test_repeating_all_rows_changes_nothing(name):
    repeated = index(name, np.tile(IRIS, (200, 1)), np.tile(U, (200, 1)))
    assert_allclose(repeated, index(name, IRIS, U))


@pytest.mark.parametrize("name", SILHOUETTES)
def test_weights_that_are_shares_give_the_plain_silhouette(name):
    assert_allclose(index(name, IRIS, U, sample_weight=1 / 150), index(name, IRIS, U))


@pytest.mark.parametrize("name", OF_CENTERS + SILHOUETTES)
def test_x_is_checked_and_its_masked_entries_are_missing(name):
    with pytest.raises(ValueError, match="each of the 150 rows of X; got shape .149"):
        index(name, IRIS, U[1:])
    with pytest.raises(ValueError, match=r"X\[0, 0\] is inf"):
        index(name, np.where(np.eye(150, 4), np.inf, IRIS), U)
    with pytest.raises(TypeError, match="load it first"):
        index(name, "iris.csv", U)
    mask = np.eye(150, 4, dtype=bool)
    mask[-1] = True
    expected = index(name, np.where(mask, np.nan, IRIS)[:-1].tolist(), U[:-1].tolist(), oracle)
    assert_allclose(index(name, np.ma.masked_array(IRIS, mask), U), expected)


def test_crisp_and_uniform_memberships_are_the_two_ends():
    crisp, uniform = np.eye(3)[MODEL.labels_], np.full((150, 3), 1 / 3)
    assert [index(name, None, crisp) for name in OF_MEMBERSHIPS] == [1, 1, 0]
    ends = [index(name, None, uniform) for name in OF_MEMBERSHIPS]
    assert_allclose(ends, [1 / 3, 0, np.log(3)], atol=1e-12)
    assert validity.xie_beni(IRIS, uniform) == validity.kwon(IRIS, uniform) == np.inf


@pytest.mark.parametrize("name", OF_CENTERS + SILHOUETTES)
def test_a_class_without_members_does_not_count(name):
    assert_allclose(index(name, IRIS, np.insert(U, 1, 0, axis=1)), index(name, IRIS, U))


@pytest.mark.parametrize("name", OF_CENTERS)
def test_centers_must_have_the_columns_of_x_in_its_order(name):
    X, centers = (pd.DataFrame(rows, columns=[*"abcd"]) for rows in (IRIS, MODEL.cluster_centers_))
    assert_allclose(index(name, X, U, centers=centers), index(name, IRIS, U), rtol=1e-6)
    with pytest.raises(ValueError, match="same labels in another order"):
        index(name, X, U, centers=centers[[*"dcba"]])


def test_one_class_has_the_indices_that_compare_none():
    one = np.ones((150, 1))
    assert (validity.partition_coefficient(one), validity.partition_entropy(one)) == (1, 0)
    assert_allclose(validity.fukuyama_sugeno(IRIS, one), 150 * IRIS.var(axis=0).sum())
    for name in ["modified_partition_coefficient", "xie_beni", "kwon", *SILHOUETTES]:
        with pytest.raises(ValueError, match="compares classes"):
            index(name, IRIS, one)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(validity.xie_beni, IRIS, U, np.zeros((4, 3))), r"centers .* shape \(3, 4\)"),
        (partial(validity.kwon, IRIS, U, np.full((3, 4), np.nan)), r"centers\[0, 0\] is NaN"),
        (partial(validity.fukuyama_sugeno, IRIS, U, m=0.5), "m must be at least 1"),
        (partial(validity.fuzzy_silhouette, IRIS, U, -1), "alpha must not be negative"),
        (partial(validity.partition_entropy, [[0.9, 0.8], [1, 0]]), "Row 0 of U sums to 1.7"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
