"""`rank` and `closure`."""

import pytest

from fuzzycore.decision import aggregate, topsis

from .forms import save_sheets
from .samples import CLOSED, RATINGS, RELATION, read, write

*CELLS, WEIGHTS = (row[1:] for row in RATINGS[1:])
NAMES = [row[0] for row in RATINGS[1:-1]]


def closeness(found):
    by_name = {row["alternative"]: row["closeness"] for row in found["ranking"]}
    return pytest.approx([by_name[name] for name in NAMES])


def test_a_ranking_worked_by_hand(run):
    # Normalised: (1, 0.5) and (0.5, 1). So a is 1 × 0.5 from the best, and 3 × 0.5 from the worst.
    path = write("t.csv", [["name", "x", "y"], ["b", 2, 10], ["a", 4, 5]])
    text = run.text("rank", path, "--weights", "3,1", "--sensitivity", "-o", "out.csv")
    written = read("out.csv")
    assert (written["alternative"], written["first_share"]) == (["a", "b"], ["1.0", "0.0"])
    assert list(map(float, written["closeness"])) == pytest.approx([0.75, 0.25])
    assert "Give --cost" in text


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        (["--weights", "2, high, (1,2,3)"], {"weights": [2, "high", (1, 2, 3)]}),
        (["--weights", "0,5;1;2"], {"weights": [0.5, 1, 2]}),
        (["--weights", "ROOM=1,price=3,taste=low"], {"weights": [3, "low", 1]}),
        (["--cost", "price,room"], {"benefit": [False, True, False]}),
        (
            ["--ideal", "unit", "--distance", "euclidean"],
            {"ideal": "unit", "distance": "euclidean"},
        ),
        (["--normalization", "vector"], {"normalization": "vector"}),
        (["--bounds", "0,2000"], {"bounds": (0, 2000)}),
        (["--bounds", "(0,2000),(0,10),(1,9)"], {"bounds": [(0, 2000), (0, 10), (1, 9)]}),
        (
            ["--scale", "fair=1, good=(1,2,4), very good=9", "--weight-scale", "low=2,high=3"],
            {
                "scale": {"fair": 1, "good": (1, 2, 4), "very good": 9},
                "weight_scale": {"low": 2, "high": 3},
            },
        ),
    ],
)
def test_options_reach_the_library(options, settings, run):
    found = run.json("rank", write("t.csv", RATINGS), *options)
    assert topsis(CELLS, **{"weights": WEIGHTS} | settings).closeness.tolist() == closeness(found)


def test_experts_are_matched_by_name_as_files_or_sheets(run, tmp_path):
    second = [
        ["cafe", "Room", "remarks", "PRICE", "taste"],
        ["nest", 2, "nice", 600, "poor"],
        ["bar", 9, "loud", 450, None],
        ["zoë's", 4, "", 1300, "fair"],
    ]
    aligned = [[1300, "fair", 4], [450, None, 9], [600, "poor", 2]]
    pooled, _ = aggregate(
        [CELLS, aligned], expert_weights=[1, 3], missing="skip", method="min-mean-max"
    )
    files = write("a.csv", RATINGS), write("b.csv", second)
    book = save_sheets(tmp_path / "both.xlsx", {"Ana": RATINGS, "Ben": second})
    options = "--ignore", "remarks", "--expert-weights", "1,3", "--aggregate", "min-mean-max"
    for inputs in files, [book]:
        found = run.json("rank", *inputs, *options, "--skip-blanks")
        assert topsis(pooled, WEIGHTS).closeness.tolist() == closeness(found)
    assert "'b.csv', alternative 'Bar', criterion 'taste': the cell is blank" in run.error(
        "rank", *files, *options
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--cost", "taste"], "or drop its --cost"),
        (["--cost", "prize"], "Did you mean 'price'?"),
        (["--weights", "1,2"], "--weights needs one value for each of price, taste, room"),
        (["--weights", "price=1,2,3"], "--weights must list name=value"),
        (["--expert-weights", "1,2"], "--expert-weights must have one item for each expert"),
        (["--sensitivity", "--spread", 20], "--spread must be at least 0 and below 1"),
        (["--scale", "good=1"], "alternative 'Bar', criterion 'taste': unknown term 'fair'"),
        (["--scale", "bad=1"], "If the column is not a criterion, give --ignore."),
        (["short.csv"], "In 'short.csv', the table has nothing for alternative 'Nest'."),
    ],
)
def test_rank_refuses(options, message, run):
    write("short.csv", RATINGS[:3])
    assert message in run.error("rank", write("t.csv", RATINGS), *options)


def test_a_written_closure_reads_back_closed(run):
    assert run.json("closure", write("t.csv", RELATION), "-o", "out.xlsx")["changed"] == 2
    again = run.json("closure", "out.xlsx")
    assert (again["labels"], again["closure"], again["changed"]) == (RELATION[0][1:], CLOSED, 0)


def test_a_cut_includes_its_level(run):
    run.text("closure", write("t.csv", RELATION), "--cut", 0.8, "-o", "out.csv")
    assert read("out.csv") == {"item": ["Zoë", "Bob", "Cy"], "class": ["0", "0", "1"]}


def test_one_way_is_no_class_unless_symmetric(run):
    path = write("t.csv", [["", "a", "b"], ["a", 1, 0.9], ["b", 0.2, 1]])
    assert run.json("closure", path, "--cut", 0.5)["classes"] == [["a"], ["b"]]
    assert run.json("closure", path, "--cut", 0.5, "--symmetric")["classes"] == [["a", "b"]]


def test_half_a_table_of_distances(run):
    path = write(
        "t.csv", [["", "a", "b", "c"], ["a", "", 4, 30], ["b", "", "", 9], ["c", "", "", ""]]
    )
    assert "--symmetric" in run.error("closure", path)
    assert "row 2, column 'b': 4 is not a degree" in run.error("closure", path, "--symmetric")
    found = run.json("closure", path, "--symmetric", "--kind", "min-max", "--cut", 4)
    assert found["closure"] == [[0, 4, 9], [4, 0, 9], [9, 9, 0]]
    assert found["classes"] == [["a", "b"], ["c"]]


def test_other_kinds_close_but_do_not_cut(run):
    options = write("t.csv", RELATION), "--kind", "max-product"
    assert run.json("closure", *options)["closure"][0] == [1, 0.8, 0.4]
    assert "no classes" in run.error("closure", *options, "--cut", 0.5)
    assert "from 0 to 1" in run.error("closure", "t.csv", "--cut", 80)


@pytest.mark.parametrize("header", [[["from", "to", "score"]], []])
@pytest.mark.parametrize("ids", ["abcde", [11, 12, 13, 14, 15]])
def test_an_edge_list_is_closed_and_cut(run, header, ids):
    a, b, c, d, e = ids
    path = write("e.csv", [*header, [a, b, 0.9], [c, b, 0.4], [c, d, 1 + 2e-16], [e, d, 0.7]])
    run.text("closure", path, "--cut", "0.5", "-o", "classes.csv")
    assert read("classes.csv")["class"] == ["0", "0", "1", "1", "1"]
    run.text("closure", path, "--cut", "0.5", "--directed", "-o", "apart.csv")
    assert read("apart.csv")["class"] == ["0", "1", "2", "3", "4"]
    run.text("closure", path, "-o", "closed.csv")
    assert list(map(float, read("closed.csv")[str(e)])) == [0.4, 0.4, 0.7, 0.7, 1]


@pytest.mark.parametrize(
    "text",
    ["a,b,w\n1,2.0,.9\n2,3.0,.8\n4,5.0,.7\n5,3.0,.1", "w,a,b\n.9,1,2\n.8,2,3\n.7,4,5\n.1,5,3"],
)
def test_edge_lists_with_ids_as_floats_or_the_score_first(run, text):
    path = write("e.csv", [line.split(",") for line in text.splitlines()])
    assert run.json("closure", path, "--cut", 0.5)["classes"] == [["1", "2", "3"], ["4", "5"]]
