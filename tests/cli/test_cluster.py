import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris, load_wine

from fuzzycore import FuzzyCMeans

from ..selection.shapes import THREE, blobs
from .samples import CENTERS, GROUPS, people, read, write

FEW = "--max-clusters", 4


def table(values, names="xyz"):
    return write("t.csv", [list(names)[: len(values[0])], *np.round(values, 4).tolist()])


def test_it_chooses_the_count_and_says_what_it_used(run):
    text = run.text("cluster", write("t.csv", people()))
    assert "36 rows in 3 clusters" in text
    assert "Used: Größe, income, town." in text
    assert "Left out (row numbers): ID.\nLeft out (different in every row): name." in text
    assert "Verdict: The data have separate clusters (p" in text
    [incomes] = [line.split()[1:4] for line in text.splitlines() if line.startswith("income")]
    assert_allclose(np.array(incomes, float), np.array(CENTERS)[:, 1], rtol=0.05)


@pytest.mark.parametrize("given", [[], ["--clusters", 3], ["--clusters", 12]])
def test_noise_is_never_called_good_however_crisp(given, run):
    arguments = table(np.random.default_rng(0).random((200, 2))), "--fuzzifier", 1.3, *FEW, *given
    found = run.json("cluster", *arguments)
    assert (found["has_structure"], found["verdict"], found["quality"]) == (
        False,
        "no clusters",
        None,
    )
    assert "quality" not in run.text("cluster", *arguments)


def test_a_high_fuzzifier_hides_no_clusters(run):
    text = run.text("cluster", write("t.csv", people()), "--fuzzifier", 30, *FEW)
    assert "The memberships overlap" in text


def test_a_given_count_is_kept_and_a_better_one_named(run):
    text = run.text("cluster", write("t.csv", people()), "--clusters", 2, *FEW)
    assert "in 2 clusters" in text
    assert "3 clusters fit best. You asked for 2." in text


def test_a_given_count_gives_the_librarys_own_fit(run):
    X = load_wine().data
    found = run.json("cluster", table(X, "abcdefghijklm"), "--clusters", 3)
    model = FuzzyCMeans(3, metric="diagonal", random_state=0).fit(X)
    assert found["m"] == pytest.approx(model.m_)
    assert_allclose(sorted(found["centers"]), sorted(model.cluster_centers_.tolist()), rtol=1e-4)


def test_units_do_not_matter_unless_scaling_is_off(run):
    random, halves = np.random.default_rng(0), np.repeat([0, 1], [50, 40])
    path = table(np.c_[halves + random.normal(0, 0.02, 90), random.normal(0, 1000, 90)])
    assert run.json("cluster", path, "-c", 2, *FEW)["labels"] == halves.tolist()
    assert run.json("cluster", path, "-c", 2, *FEW, "--scale", "none")["labels"] != halves.tolist()


def test_scaled_rows_cluster_by_shape_and_flat_ones_stay_out(run):
    random, shapes = np.random.default_rng(0), np.repeat([[1, 2, 4], [4, 2, 1]], [20, 10], axis=0)
    values = (shapes + random.normal(0, 0.05, (30, 3))) * random.uniform(1, 100, (30, 1))
    found = run.json("cluster", table([*values, [7, 7, 7]]), "--scale", "rows", "-c", 2, *FEW)
    assert found["labels"] == [0] * 20 + [1] * 10 + [None]
    assert found["unclustered_rows"] == [32]


def test_rows_without_values_stay_in_the_output(run):
    rows = people()
    rows[2][1:] = "=1+1", None, "n/a", None
    found = run.json("cluster", write("t.csv", rows), *FEW, "--output", "out.xlsx")
    assert "Not clustered, for having no values: row 3." in found["notes"]
    header, *cells = openpyxl.load_workbook("out.xlsx").active.values
    assert list(header) == [*rows[0], "cluster", "membership_0", "membership_1", "membership_2"]
    assert [row[5] for row in cells] == [0, None, *GROUPS[2:]]
    assert cells[1] == (2, "=1+1", None, "n/a", None, None, None, None, None)
    assert all(row[6 + row[5]] > 0.9 for row in cells[2:])


@pytest.mark.parametrize(
    "method", ["gk", "gg", "fcv", "pcm", "fpcm", "pfcm", "entropy", "polynomial"]
)
def test_every_method_finds_the_groups(method, run):
    options = "--method", method, "-c", 3, "--max-clusters", 3, "-o", "out.csv"
    found = run.json("cluster", write("t.csv", people()), *options)
    whole_rows_only = method in ("gk", "gg", "fcv")
    assert found["labels"] == [*GROUPS[:3], None if whole_rows_only else 0, *GROUPS[4:]]
    assert ("typicality_2" in read("out.csv")) == method.endswith(("pcm", "pfcm"))


def test_noise_takes_the_outlier(run):
    rows = [*people(), [37, "Odd", 240.0, 11000.0, "Graz"]]
    found = run.json("cluster", write("t.csv", rows), "-c", 3, *FEW, "--noise", "-o", "out.csv")
    assert found["labels"] == [*GROUPS, -1]
    assert float(read("out.csv")["membership_noise"][-1]) > 0.5


@pytest.mark.parametrize("given", [[], ["--clusters", 3]])
def test_a_typing_slip_takes_no_cluster_by_default(given, run):
    path = write("t.csv", [*people(), [37, "Odd", 170.0, 4e7, "Graz"]])
    assert run.json("cluster", path, *FEW, *given)["labels"] == [*GROUPS, -1]
    text = run.text("cluster", path, *FEW, *given)
    assert "Set apart as outliers: row 38." in text
    assert "3 clusters fit best." in text


def test_one_slip_in_iris_leaves_its_column_its_say(run):
    found = run.json("cluster", table([*load_iris().data, [510, 3.5, 1.4, 0.2]], "abcd"))
    assert ([round(center[0], 1) for center in found["centers"]], found["outlier_rows"]) == (
        [6.3, 5.0],
        [152],
    )


@pytest.mark.parametrize("given", [(), ("--clusters", 4)])
def test_outliers_can_be_kept(given, run):
    path = table(np.vstack([blobs(THREE), [[1e4, 0, 0]]]), "abc")
    found = run.json("cluster", path, *FEW, *given, "--keep-outliers")
    assert (found["outlier_rows"], min(found["sizes"])) == ([], 1)


def test_too_low_a_count_makes_no_cluster_noise(run):
    path = write("t.csv", [*people(), [37, "Odd", 170.0, 4e7, "Graz"]])
    assert run.json("cluster", path, *FEW, "--clusters", 2)["outlier_rows"] == [38]


@pytest.mark.parametrize("method", ["gk", "fcv"])
def test_a_far_outlier_takes_no_cluster_that_has_a_shape(method, run):
    rows = np.vstack([blobs(THREE, 60), [[300, 0, 0]]])
    found = run.json("cluster", table(rows), *FEW, "--method", method)
    assert_allclose(found["sizes"], [60, 60, 60], atol=3)
    assert found["labels"][-1] == -1


def test_its_own_results_and_codes_of_classes_are_no_measurements(run):
    rows = [[*row, "year" if row[0] == "ID" else 2024] for row in people()]
    run.text("cluster", write("t.csv", rows), *FEW, "-o", "once.csv")
    found = run.json("cluster", "once.csv", *FEW, "-o", "twice.csv")
    assert found["columns"] == ["Größe", "income", "town"]
    assert found["left_out"]["year"] == "the same in every row"
    assert read("twice.csv")["cluster (2)"] == read("once.csv")["cluster"]
    found = run.json(
        "cluster", "once.csv", *FEW, "--use", "cluster", "--ignore", "größe,INCOME,town"
    )
    assert found["columns"] == ["cluster"]


def test_warnings_are_in_the_json_too(run):
    path = write("t.csv", people())
    [warning] = run.json("cluster", path, "-c", 4, *FEW, "--max-passes", 2)["warnings"]
    assert "in 2 passes. Raise --max-passes." in warning


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-c", 40], "36 rows can be clustered, and it takes 40 at least."),
        (["--fuzzifier", 1], "--fuzzifier must be greater than 1, got 1.0. Try --fuzzifier 1.1"),
        (["--method", "gg", "--noise"], "--method gg cannot take --noise"),
        (["--ignore", "incme"], "Did you mean 'income'?"),
        (["--ignore", "income", "--scale", "rows"], "--scale rows needs two columns"),
        (["-o", "out.txt"], ".csv or .xlsx"),
    ],
)
def test_refusals(options, message, run):
    assert message in run.error("cluster", write("t.csv", people()), *options)


def test_a_column_with_a_unit_is_used_and_written_back_with_it(run):
    rows = people()
    for row in rows[1:]:
        row[2] = f"{row[2]} cm"
    found = run.json("cluster", write("t.csv", rows), *FEW, "-o", "out.xlsx")
    assert_allclose([center[:2] for center in found["centers"]], CENTERS, rtol=0.05)
    written = openpyxl.load_workbook("out.xlsx").active.values
    assert [row[2] for row in written] == [row[2] for row in rows]
