"""GraphScheme: worked examples, views, bad input and limits."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore.schemes import (
    Example,
    Feature,
    GraphScheme,
    Interval,
    Rule,
    necessity_from_probability,
    possibility_from_poll,
    possibility_from_probability,
)


def learn(points, sizes, ordered=True, **options):
    features = [Feature(f"f{f}", size, ordered) for f, size in enumerate(sizes)]
    examples = [Example(np.atleast_1d(point), label) for point, label in points.items()]
    return GraphScheme.learn(features, ["A", "B"], examples, **options)


def letters(scheme, *points):
    names = {(1, 0): "A", (0, 1): "B", (1, 1): "=", (0, 0): "-"}
    return "".join(names[tuple(scheme.classify(np.atleast_1d(p)).possibility)] for p in points)


@pytest.mark.parametrize(
    ("points", "options", "expected"),
    [
        ({0: "A", 3: "B"}, {}, "AABBBBBB"),
        ({0: "A", 3: "B"}, {"ordered": False}, "AABBAABB"),
        ({0: "A", 4: "B"}, {}, "AAAABBBB"),
        ({0: "A", 4: "B"}, {"plan": "whole"}, "AA=BBBBB"),
        ({0: "A", 4: "B"}, {"plan": "whole", "ordered": False}, "A===B==="),
        ({0: "A", 4: "B"}, {"fill": False}, "A---B---"),
        ({}, {}, "--------"),
    ],
)
def test_each_metric_fills_its_own_way(points, options, expected):
    assert letters(learn(points, [8], **options), *range(8)) == expected


@pytest.mark.parametrize(
    ("entry", "possibility", "necessity"),
    [
        (0, (1, 0), (1, 0)),
        (1, (0.6, 0.4), (0.6, 0.4)),
        (2, (0, 0.8), (0, 0.8)),
        (3, (0, 0.8), (0, 0.8)),
        ((0.3, 0, 0, 1), (0.3, 0.8), (0.2, 0.7)),
        (None, (1, 0.8), (0.2, 0)),
        ((0, 0, 0, 0), (0, 0), (0, 0)),
    ],
)
def test_two_fuzzy_examples(entry, possibility, necessity):
    examples = [Example([(1, 0.6, 0.3, 0)], "A"), Example([(0, 0.5, 1, 0)], "B", 0.8)]
    answer = GraphScheme.learn([Feature("x", 4)], ["A", "B"], examples, fill=True).classify([entry])
    assert_allclose([answer.possibility, answer.necessity], [possibility, necessity])


def test_learning_raises_possibility_and_not_necessity():
    answers = learn({0: "A", 3: "B"}, [8]).classify_many([[0], [3], [7], [None]])
    assert answers.possibility.tolist() == [[1, 0], [0, 1], [0, 1], [1, 1]]
    assert answers.necessity.tolist() == [[1, 0], [0, 1], [0, 0], [0, 0]]
    assert learn({0: "A", 1: "A", 2: "A"}, [3]).classify([None]).necessity.tolist() == [1, 0]


def test_evidence_against_one_class_leaves_the_others_possible():
    scheme = learn({0: "A", 3: "B"}, [8])
    assert letters(scheme.update([Example([6], {}, contra={"A": 1})]), *range(8)) == "AABBBBBB"
    assert letters(scheme.update([Example([6], {}, contra={"B": 1})]), *range(8)) == "AABBBB-B"


def test_any_decreasing_function_can_be_the_decay():
    scheme = learn({1: "A"}, [5], decay=lambda distance: 1 / (1 + distance))
    for same in scheme, GraphScheme.from_json(scheme.to_json()).update([]):
        degrees = same.classify_many(np.arange(5)[:, None]).possibility[:, 0]
        assert_allclose(degrees, [1 / 2, 1, 1 / 2, 1 / 3, 1 / 4])


def test_sifting_shrinks_a_scheme_that_is_too_deep_to_search_whole():
    halves = np.array(list(np.ndindex((2,) * 9)))
    scheme = learn({(*half, *half): "A" for half in halves}, [2] * 18, fill=False)
    assert scheme.stats()["nodes"] == 3 * 2**9 - 3
    assert scheme.minimize(which="pro").stats()["nodes"] == 3 * 9


def test_fuzzy_intervals_overlap_between_the_centres_of_c_means():
    values = np.add.outer([0, 10, 40], [-0.1, 0, 0.1, np.nan]).ravel()
    assert_allclose(Feature.from_data("x", values).centers, [0, 10, 40], atol=1e-3)
    feature = Feature("x", 3, centers=(0, 10, 40))
    for value, degrees in [
        (-99, [1, 0, 0]),
        (4, [1, 4 / 9, 0]),
        (25, [0, 1, 1]),
        ((8, 20), [1 / 16, 1, 1 / 4]),
        ((30, np.inf), [0, 1 / 4, 1]),
        # At 10 / 3, the triangle's side and the second interval are both ¼.
        ((-1, 0, 40 / 9), [1, 1 / 4, 0]),
    ]:
        assert_allclose(feature.encode(value), degrees)
    scheme = GraphScheme.learn([feature], ["A"], [Example([feature.encode(4)], "A")])
    assert GraphScheme.from_json(scheme.to_json()).features == (feature,)


def test_the_bits_of_a_fuzzy_query_are_not_independent():
    scheme = learn({0: "A", 1: "B", 2: "B", 3: "A"}, [4])
    assert scheme.classify([(0, 1, 1, 0)]).possibility.tolist() == [0, 1]


def test_reordering_is_not_relearning():
    scheme, swapped = learn({(0, 0): "A", (1, 1): "B"}, [2, 2]), [(1, 0), (0, 0)]
    relearned = scheme.reorder(swapped, relearn=True)
    assert [letters(s, (0, 1)) for s in (scheme, scheme.reorder(swapped), relearned)] == [*"AAB"]
    assert relearned.plan == relearned.order == tuple(swapped) != scheme.reorder(swapped).plan


def test_decay_fades_possibility_with_distance():
    scheme = learn({1: "A"}, [5], plan="whole", decay=0.9)
    assert_allclose(
        [scheme.classify([v]).possibility[0] for v in range(5)], 0.9 ** abs(np.r_[-1:4])
    )


def test_stats_rules_and_dot_of_a_small_scheme():
    scheme = learn(
        {(0, 0): "A", (1, 0): "B", (2, 0): "B", (3, 0): "B", (0, 1): "B"},
        [4, 2],
        plan="whole",
        fill=True,
    )
    assert scheme.stats() == {
        "nodes": 2,
        "nodes_per_level": [1, 1],
        "saturation": 2.0,
        "leaves": 2,
        "depth": 2,
        "points": 5,
    }
    assert learn({}, [4]).stats()["saturation"] == 0
    assert scheme.rules()[2] == Rule({"f0": (1, 2, 3)}, {"B": 1})
    assert str(scheme.rules()).splitlines() == [
        "if f0 = 0 and f1 = 0 then A: 1",
        "if f0 = 0 and f1 = 1 then B: 1",
        "if f0 in {1..3} then B: 1",
    ]
    assert sorted(re.findall('label="(.*?)"', scheme.to_dot(which="contra"))) == [
        *["0", "0", "1", "1..3", "A: 1", "B: 1", "f0", "f1"]
    ]


def test_names_stay_text():
    name, label = 'a"];\nevil [label="&lt;\\', "\x1b[2J\\N"
    examples = [Example([0], label), Example([1], "B")]
    scheme = GraphScheme.learn([Feature(name, 2)], [label, "B"], examples)
    statement = r'  n\d( -> n\d)? \[label="([^"\\]|\\["\\])*"(, shape=box)?\];'
    lines = scheme.to_dot().splitlines()[1:-1]
    assert len(lines) == 5
    assert all(re.fullmatch(statement, line) for line in lines)
    assert r'"a\"];\\nevil [label=\"&amp;lt;\\ bit 0"' in lines[0]
    assert all(str(rule).isprintable() for rule in scheme.rules())


def test_a_binned_feature_encodes_numbers_intervals_and_triangles():
    feature = Feature.from_edges("t", [0, 10, 20, 30, 40])
    for value, degrees in [
        (10, [1, 0, 0, 0]),
        (-5, [1, 0, 0, 0]),
        (99, [0, 0, 0, 1]),
        ((15, 30), [0, 1, 1, 0]),
        ((25, np.inf), [0, 0, 1, 1]),
        ((5, 15, 35), [0.5, 1, 0.75, 0.25]),
        ((20, 20, 20), [0, 1, 0, 0]),
        (np.nan, [1, 1, 1, 1]),
    ]:
        assert feature.encode(value).tolist() == degrees
    assert feature.meaning([0, 1, 3]) == (Interval(-np.inf, 20), Interval(30, np.inf))
    assert feature.describe([1, 3]) == "(10 < t <= 20 or t > 30)"


def test_a_feature_with_categories_encodes_them():
    feature = Feature.from_categories("c", ["red", ["blue", "navy"], "green"])
    assert feature.encode(["navy", "red"]).tolist() == [1, 1, 0]
    assert feature.encode({"blue": 0.7, "navy": 0.2}).tolist() == [0, 0.7, 0]
    assert feature.describe([1]) == "c in {blue, navy}"


def test_transforms():
    assert_allclose(possibility_from_probability([[0, 2, 5, 3]]), [[0, 0.6, 1, 0.8]])
    assert_allclose(necessity_from_probability([0, 0.2, 0.5, 0.3]), [0, 0, 0.2, 0])
    assert_array_equal(possibility_from_probability([1e308, 1e308]), [1, 1])
    assert_array_equal(necessity_from_probability([3]), [1])
    assert_array_equal(possibility_from_poll([3, 1e308], [1, 1e308]), [0.75, 0.5])


def test_arrays_of_any_type_and_masks_are_read():
    scheme = learn({(0, 0): "A", (3, 3): "B"}, [4, 4])
    assert letters(scheme, np.array([3, 3], ">u2"), [np.int8(0), np.int64(0)]) == "BA"
    assert scheme.classify(np.ma.array([0, 0], mask=[1, 0])).possibility.tolist() == [1, 1]


def one(example, **options):
    return GraphScheme.learn([Feature("a", 4), Feature("b", 2)], ["A", "B"], [example], **options)


FINE = Example([0, 0], "A")


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: one(Example([4, 0], "A")), r"examples\[0\].x\[0\] .* from 0 to 3.*got 4"),
        (lambda: one(Example([-1, 0], "A")), "got -1"),
        (lambda: one(Example([1.5, 0], "A")), "got 1.5"),
        (lambda: one(Example([0], "A")), "one value per feature"),
        (lambda: one(Example([(1, 0), 0], "A")), "sequence of 4 degrees"),
        (lambda: one(Example([(1, 0, 0, 0), (0, 1.2)], "A")), r"x\[1\]\[1\] is 1.2"),
        (lambda: one(Example([0, (np.nan, 1)], "A")), r"x\[1\]\[0\] is NaN"),
        (lambda: one(Example([0, ("a", "b")], "A")), "must hold numbers"),
        (lambda: one(Example([0, 0], "C")), "not among the classes"),
        (lambda: one(Example([0, 0], ["A"])), "not among the classes"),
        (lambda: one(Example([0, 0], {"A": 2})), r"label\['A'\] must be a degree.*got 2"),
        (lambda: one(Example([0, 0], "A", -0.1)), "weight must be a degree.*got -0.1"),
        (lambda: one(Example([0, 0], "A", contra="B")), "must map classes"),
        (lambda: one(FINE, plan=[(0, 1), (0, 0), (1, 0)]), "bits 0 to 1 in order"),
        (lambda: one(FINE, plan=[(0, None)]), "test feature 1"),
        (lambda: one(FINE, plan=[(2, None)]), "features 0 to 1, got 2"),
        (lambda: one(FINE, plan=[0, 1]), r"plan\[0\] must be"),
        (lambda: one(FINE, plan="best"), "plan must be one of"),
        (lambda: one(FINE, threshold=[0.5] * 3), "each of the 2 features"),
        (lambda: one(FINE, decay=0), r"decay must lie in \(0, 1\]"),
        (lambda: one(FINE, decay=lambda distance: 1 + distance), "never rise"),
        (lambda: one(FINE, decay=[[1, 0.5], 1], plan=[(0, 0), (0, 1), (1, 0)]), "once whole"),
        (lambda: one(FINE).classify_many(np.array([[0, 0], [0.5, 0]])), r"X\[1\]\[0\] .*got 0.5"),
        (lambda: Feature("a", 2, centers=(1, 1)), "finite and rising"),
        (lambda: Feature.from_data("a", [np.nan]), "not all missing"),
        (lambda: one(FINE, fill="contra"), "fill must be"),
        (lambda: one(FINE).reorder("whole"), "each level of the plan once"),
        (lambda: one(FINE).reorder([(0, 1), (0, 0), (1, 0)], relearn=True), "in order"),
        (lambda: one(FINE).rules(which="both"), "which must be"),
        (lambda: one(FINE).classify([0, 2]), r"x\[1\] .*got 2"),
        (lambda: GraphScheme.learn([Feature("a", 2)] * 2, [0], []), "'a' appears 2 times"),
        (lambda: GraphScheme.learn([Feature("a", 2)], [0.5], []), "string or an integer"),
        (lambda: GraphScheme.learn([], [0], []), "features must not be empty"),
        (lambda: Feature("a", 65_537), "the limit is 65,536"),
        (lambda: Feature.from_edges("a", [2, 1]), "ascending"),
        (lambda: Feature.from_edges("a", [0, 1]).encode((3, 2, 1)), "ascending"),
        (lambda: Feature.from_edges("a", [0, 1]).encode(np.inf), "finite"),
        (lambda: Feature.from_categories("a", ["x", "y"]).encode("z"), "got 'z'"),
        (lambda: Feature.from_categories("a", ["x"]).encode([["x"]]), r"got \['x'\]"),
        (
            lambda: Feature.from_categories("a", ["x"]).encode({"x": "y"}),
            r"value\['x'\] .*got 'y'",
        ),
        (lambda: Feature.from_edges("a", [0, 1]).encode("hot"), "must be a number.*'hot'"),
        (
            lambda: one(Example([0, 0], "A", np.ones(2))),
            r"examples\[0\].weight .*got array",
        ),
        (lambda: Feature("a", 2).encode(1), "no edges"),
        (lambda: possibility_from_probability([1, -1]), r"p\[1\] is -1"),
        (lambda: necessity_from_probability([[1, 0], [0, 0]]), r"total of p\[1\] is 0"),
        (lambda: possibility_from_poll([0], [0]), r"total of yes \+ no"),
        (lambda: possibility_from_poll([1, 2], [1]), "the shape of yes"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def scattered(features, rows, **options):
    random = np.random.default_rng(0)
    points = {
        tuple(p): "AB"[sum(p) % 2] for p in random.integers(8, size=(rows, features)).tolist()
    }
    return learn(points, [8] * features, **options)


def test_too_many_points_are_refused_before_any_is_made():
    scheme = scattered(400, 5, max_points=3)
    before, crisp = scheme.to_json(), Example([0] * 400, "A")
    with pytest.raises(ValueError, match=r"max_points=3; examples\[1\] alone"):
        scheme.update([crisp, Example([None] * 400, "A")])
    assert scheme.to_json() == before
    assert scheme.update([crisp] * 9 + [Example([None] * 400, "A", 0)]).stats()["points"] == 6


def test_nodes_states_rules_and_vertices_have_limits():
    with pytest.raises(ValueError, match=r"more nodes .*max_nodes=20000"):
        scattered(30, 5, decay=0.9, max_nodes=20_000)
    scheme = scattered(8, 20_000)
    with pytest.raises(ValueError, match="more than 10 rules"):
        scheme.rules(max_rules=10)
    vague = [np.linspace(0.5, 1, 8)] * 8
    with pytest.raises(ValueError, match="5,000 vertices"):
        scheme.to_relation(vague)
    # Parity takes two nodes a level. The class that never occurs keeps the search going.
    examples = [Example(p, sum(map(int.bit_count, p)) % 2) for p in np.ndindex(8, 8, 8)]
    parity = GraphScheme.learn(scheme.features[:3], [0, 1, 2], examples, max_nodes=50)
    with pytest.raises(ValueError, match=r"more states .*max_nodes=50\)"):
        parity.classify(vague[:3])


def test_a_scheme_may_be_deeper_than_any_call_stack():
    scheme = learn({(0,) * 30_000: "A", (1,) * 30_000: "B"}, [2] * 30_000, fill=False)
    assert letters(scheme, [1] * 30_000, [1] * 29_999 + [0]) == "B-"
    assert scheme.classify([None] * 30_000).possibility.tolist() == [1, 1]
    swapped = scheme.reorder([*scheme.plan[:-2], scheme.plan[-1], scheme.plan[-2]])
    assert letters(swapped, [0] * 30_000) == "A"


def test_the_largest_feature():
    for plan in ("whole", "interleaved"):
        scheme = learn({0: "A", 65_535: "B"}, [65_536], plan=plan)
        assert letters(scheme, 32_767, 32_768, 65_535) == "ABB"
        assert scheme.classify([np.linspace(0, 1, 65_536)]).possibility[0] == 32_767 / 65_535


def test_graph_schemes_need_no_scikit_learn():
    script = "import sys, fuzzycore.schemes; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("absent", [None, np.nan, np.float32("nan"), pd.NA, np.ma.masked], ids=repr)
def test_every_kind_of_missing_value_encodes_as_any_value(absent):
    for feature in Feature.from_edges("x", [0, 1, 2]), Feature.from_categories("x", ["a", "b"]):
        assert feature.encode(absent).tolist() == [1, 1]
    assert letters(learn({0: "A", 1: "B"}, [2]), np.array([absent], object)) == "="


def test_the_values_of_categories_never_depend_on_the_order_of_a_set():
    with pytest.raises(TypeError, match="must be a list"):
        Feature.from_categories("x", {"a", "b"})
    feature = Feature.from_categories("x", [set("fedcba"), np.array(["g", "h"]), "i"])
    assert feature.categories == (tuple("abcdef"), ("g", "h"), ("i",))
    assert feature.encode(np.array(["a", "i"])).tolist() == [1, 0, 1]


def test_a_rule_made_by_hand_prints_as_plain_text():
    assert str(Rule({"a\n": (1, 2)}, {"A": 1})) == "if a\\n in (1, 2) then A: 1"
