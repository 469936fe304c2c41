"""`weigh` and `classify`."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from .forms import save_sheets
from .samples import people, read, write


@pytest.fixture
def doses(run):
    """The effect follows the dose, the grade follows the drug, and nothing follows luck."""
    random = np.random.default_rng(0)
    doses, luck = random.random((2, 80)).round(4).tolist()
    rows = [
        [dose, chance, "ab"[at % 2], 10 * dose, (10, 2)[at % 2]]
        for at, (dose, chance) in enumerate(zip(doses, luck, strict=True))
    ]
    return write("doses.csv", [["dose", "luck", "drug", "effect", "grade"], *rows])


@pytest.mark.parametrize("objective", ["neighborhood", "fuzzy", "crisp"])
def test_weigh_finds_the_cause(objective, doses, run):
    options = "--objective", objective, "--ignore", "grade", "--output", "out.csv"
    assert run.json("weigh", doses, "-t", "effect", *options)["target_kind"] == "numeric"
    written = read("out.csv")
    assert written["column"][0] == "dose"
    assert sum(map(float, written["importance"])) == pytest.approx(1)


def test_few_whole_numbers_are_classes_unless_told(doses, run):
    found = run.json("weigh", doses, "-t", "grade")
    assert (found["target_kind"], next(iter(found["importances"]))) == ("class", "drug")
    told = run.json("weigh", doses, "-t", "grade", "--target-kind", "numeric")
    assert told["target_kind"] == "numeric"
    assert run.json("classify", doses, "-t", "grade")["classes"] == ["2", "10"]


@pytest.mark.parametrize("method", ["schemes", "scheme", "knn", "topsis"])
def test_rows_with_no_target_are_predicted(method, run):
    rows = people()
    towns = [row[4] for row in rows[1:]]
    rows[1][4], rows[-1][4] = None, "?"
    options = "-t", "town", "--method", method, "--folds", 2, "-o", "out.csv"
    found = run.json("classify", write("t.csv", rows), *options)
    assert (found["rows"], found["predictions"]["rows"]) == (34, [2, 37])
    assert found["predictions"]["classes"] == ["Köln", "Bern"]
    right = np.array(read("out.csv")["predicted"]) == towns
    assert right[1:-1].mean() == found["accuracy"] > 0.9


def test_accuracy_is_of_rows_that_were_held_out(run):
    values = np.random.default_rng(0).random((200, 3)).round(4).tolist()
    rows = [["x", "y", "z", "coin"], *([*row, "ht"[at % 2]] for at, row in enumerate(values))]
    found = run.json("classify", write("t.csv", rows), "-t", "coin")
    assert (found["accuracy"] < 0.62, found["columns_help"]) == (True, False)


def test_columns_that_only_rank_a_rare_class_are_said_to_help(run):
    rare = np.arange(2000) % 20 == 0
    x = (np.random.default_rng(0).normal(size=2000) + 0.8 * rare).round(3)
    path = write(
        "t.csv", [["x", "y"], *zip(x.tolist(), np.where(rare, "ill", "well"), strict=True)]
    )
    assert "Most rows of 'ill' are missed" in run.text("classify", path, "-t", "y")
    found = run.json("classify", path, "-t", "y", "-o", "out.csv")
    written = read("out.csv")
    assert found["columns_help"]
    assert found["auc"] == pytest.approx(roc_auc_score(rare, np.array(written["score_ill"], float)))
    assert found["balanced_accuracy"] == pytest.approx(
        balanced_accuracy_score(written["y"], written["predicted"])
    )
    assert (
        found["recall"]["ill"]
        < 0.1
        < 0.4
        < run.json("classify", path, "-t", "y", "--balanced")["recall"]["ill"]
    )


def test_one_scheme_is_shown_as_rules(doses, run):
    found = run.json("classify", doses, "-t", "grade", "--method", "scheme")["rules"]
    assert {"if": "drug = a", "then": "10", "support": 40, "confidence": 1} in found


@pytest.mark.parametrize("command", ["classify", "weigh"])
def test_codes_that_look_like_numbers_stay_categories(command, run):
    rows = [
        ["code", "y"],
        *([f"{at % 30}.10" if at else "other", "ab"[at % 2]] for at in range(120)),
    ]
    assert run.json(command, write("t.csv", rows), "-t", "y", "--nominal", "code")["rows"] == 120


def test_a_class_of_one_row_is_missed_and_no_error(run):
    rows = [*people(), [37, "Odd", 120.0, 9000.0, "Aach"]]
    found = run.json("classify", write("t.csv", rows), "-t", "town", "--method", "knn")
    assert found["classes"][0] == "Aach"
    assert np.diagonal(found["confusion"]).tolist() == [0, 10, 12, 14]


def test_new_rows_may_be_another_sheet(run, tmp_path):
    new = [["who", "größe", "income"], ["+Al", 190.5, 2200], ["Bo", 150.5, 1200]]
    path = save_sheets(tmp_path / "t.xlsx", {"known": people(), "new": new})
    run.text("classify", path, "-t", "town", "--predict-sheet", "new", "-o", "out.csv")
    written = read("out.csv")
    assert (written["who"], written["predicted"]) == (["'+Al", "Bo"], ["Bern", "Köln"])
    assert float(written["score_Bern"][0]) > 0.5


def test_refusals(doses, run):
    assert "classify needs classes" in run.error("classify", doses, "-t", "effect")
    assert "Did you mean 'effect'?" in run.error("weigh", doses, "-t", "efect")
    assert "are no classes" in run.error("weigh", write("t.csv", people()), "-t", "name")
    new = write("new.csv", [["dose", "luck"], [0.5, 0.25]])
    assert "new.csv: it has no column 'drug'" in run.error(
        "classify", doses, "-t", 5, "--predict", new
    )
    assert "an input" in run.error("classify", doses, "-t", 5, "--predict", new, "-o", new)
    same = write("same.csv", [["x", "y"], [1.5, "a"], [2.5, "a"]])
    assert "one value only" in run.error("classify", same, "-t", "y")


@pytest.mark.parametrize("target", ["town", "income"])
@pytest.mark.parametrize("slip", ["KÖLN", "Köln.", "\uff2böln"])
def test_a_second_spelling_is_pointed_out_in_any_column(slip, target, run):
    rows = people()
    rows[2][4] = slip
    notes = run.json("weigh", write("t.csv", rows), "--target", target)["notes"]
    assert f"'Köln' and {slip!r} count as two values of town." in notes
