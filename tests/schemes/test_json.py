"""The stored format: old files open, and damaged ones get a ValueError."""

import enum
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzycore.schemes import Example, Feature, GraphScheme

# Every release must open this file. Never rewrite it: add one for a new version.
VERSION_1 = (Path(__file__).parent / "version-1.json").read_text()

FEATURES = [
    Feature.from_edges("fever °C", [-np.inf, 37.1, 38.5, 42]),
    Feature.from_categories("cough", ["none", ["dry", 'a "bark"'], [3, True]]),
    Feature("rash", 2, ordered=False),
]
EXAMPLES = [
    Example([0, 0, 0], 0),
    Example([(0, 0.6, 1), 1, None], {"flu": 1, 0: 0.1}, 0.9),
    Example([1, 2, 1], "cold", 1 / 3, {"flu": 0.7}),
]


def stored_scheme():
    plan = [(0, 0), (1, None), (2, 0), (0, 1)]
    options = {"threshold": [0.5, 0.25, 1], "fill": "pro", "decay": [0.5, 1, 1], "max_points": 99}
    scheme = GraphScheme.learn(FEATURES, [0, "flu", "cold"], EXAMPLES, plan=plan, **options)
    return scheme.reorder(plan[::-1])


def test_a_version_1_file_opens_answers_and_goes_on_learning():
    scheme = GraphScheme.from_json(VERSION_1)
    assert scheme.features == tuple(FEATURES)
    assert scheme.classify([2, 1, 0]).possibility.tolist() == [0.9 * 0.1, 0.9, 0]
    assert scheme.classify([1, 2, 1]).necessity.tolist() == [0, 0, 1 / 3]
    assert scheme == stored_scheme() == scheme.update(EXAMPLES)


@pytest.mark.parametrize(("fill", "necessity"), [(True, [0, 1]), (False, [0, 0])])
def test_version_1_keeps_its_answers_between_the_examples(fill, necessity):
    scheme = GraphScheme.from_json((Path(__file__).parent / f"version-1-{fill}.json").read_text())
    for same in scheme, scheme.update([]):
        answer = same.classify([7])
        assert answer.possibility.tolist() == answer.necessity.tolist() == necessity


def test_a_version_2_file_opens_answers_and_goes_on_learning():
    text = (Path(__file__).parent / "version-2.json").read_text()
    scheme = GraphScheme.from_json(text)
    answers = scheme.classify_many([[0], [1], [2]])
    assert answers.possibility.tolist() == [[1, 0], [0.75, 0], [0.25, 0]]
    assert answers.necessity.tolist() == [[1, 0], [0, 0], [0, 0]]
    assert scheme.update([]).to_json() == text.strip()
    with pytest.raises(ValueError, match="need version 2"):
        GraphScheme.from_json(text.replace('"version": 2', '"version": 1'))


def test_the_smallest_file_is_written_as_documented():
    examples = [Example([0], "A"), Example([1], "B")]
    scheme = GraphScheme.learn([Feature("x", 2)], ["A", "B"], examples, fill=True)
    assert json.loads(scheme.to_json()) == {
        "format": "fuzzycore.graph-scheme",
        "version": 1,
        "features": [{"name": "x", "size": 2, "ordered": True}],
        "classes": ["A", "B"],
        "threshold": [0.5],
        "fill": True,
        "decay": 1.0,
        "plan": [[0, 0]],
        "order": [[0, 0]],
        "max_points": 1_000_000,
        "max_nodes": 5_000_000,
        "support": [
            {"point": [0], "pro": [1, 0], "contra": [0, 1]},
            {"point": [1], "pro": [0, 1], "contra": [1, 0]},
        ],
        "nodes": [
            {"leaf": [1, 0]},
            {"leaf": [0, 1]},
            {"level": 0, "next": [0, 1]},
            {"level": 0, "next": [1, 0]},
        ],
        "roots": {"pro": 2, "contra": 3},
    }


def test_the_manuals_file_opens_and_is_written_back():
    page = Path(__file__).parents[2] / "docs/methods/graph-scheme-format.md"
    (text,) = re.findall("```json(.*?)```", page.read_text("utf-8"), re.DOTALL)
    scheme = GraphScheme.from_json(text)
    assert json.loads(scheme.to_json()) == json.loads(text)
    assert scheme.classify([scheme.features[0].encode(38)]).necessity.tolist() == [1, 0]


def test_order_and_spare_nodes_do_not_count():
    content = json.loads(VERSION_1)
    content["support"].reverse()
    content["nodes"].append({"leaf": [0.123, 0, 0]})
    assert GraphScheme.from_json(json.dumps(content)).to_json() == stored_scheme().to_json()


def test_a_repeated_key_is_refused():
    with pytest.raises(ValueError, match="a key twice"):
        GraphScheme.from_json(VERSION_1.replace('"fill":', '"fill": false, "fill":'))


def test_members_of_an_enumeration_are_stored_as_their_values():
    labels = enum.Enum("Label", {"COLD": "cold", "FLU": "flu"}, type=str)
    scheme = GraphScheme.learn([Feature("x", 2)], list(labels), [Example([0], labels.FLU)])
    assert json.loads(scheme.to_json())["classes"] == ["cold", "flu"]


def changed(path, value):
    content = item = json.loads(VERSION_1)
    for key in path[:-1]:
        item = item[key]
    if value is ...:
        del item[path[-1]]
    else:
        item[path[-1]] = value
    return json.dumps(content)


LAST = len(json.loads(VERSION_1)["nodes"]) - 1


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 3, "version 3.*upgrade"),
        (["version"], True, "version True"),
        (["format"], "other", "no graph-scheme"),
        (["support"], ..., r"lacks \['support'\]"),
        (["extra"], 1, "unknown keys"),
        (["nodes", LAST, "next", 0], LAST, "points to itself or to a later one"),
        (["nodes", LAST, "next", 0], 10**30, "out of range"),
        (["nodes", LAST, "next", 0], 10**400, "too large"),
        (["nodes", LAST, "next"], [0], "wrong length"),
        (["nodes", LAST, "next"], [0, 0], "children equal"),
        (["nodes", LAST, "level"], 3, "not on a deeper level"),
        (["nodes", 0, "leaf", 0], 1.5, "out of range"),
        (["nodes", 0, "leaf", 0], float("nan"), "NaN is not a JSON number"),
        (["support", 0, "pro", 0], 0.5, r"differ at \[0, 0, 0\]"),
        (["support", 0, "point", 2], 2, "out of range"),
        (["support", 1, "point"], [0, 0, 0], "a point twice"),
        (["roots", "pro"], -1, "out of range"),
        (["features", 2, "size"], 10**9, "the limit is 65,536"),
        (["features", 0, "edges", 1], 50, "ascending"),
        (["max_nodes"], 3, "over max_nodes=3"),
        (["threshold", 0], "0.5", "must hold numbers"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_damage_is_named(path, value, message):
    with pytest.raises(ValueError, match=message):
        GraphScheme.from_json(changed(path, value))


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 200_000, "9" * 10_000, b"\xff\xfe\xfd", VERSION_1[:-9]], ids=len
)
def test_text_that_is_no_scheme(text):
    with pytest.raises(ValueError, match="graph-scheme"):
        GraphScheme.from_json(text)


def test_a_huge_text_is_refused_unread():
    with pytest.raises(ValueError, match="the limit is 100. Raise max_length"):
        GraphScheme.from_json(VERSION_1, max_length=100)


def opens_whole_or_is_refused(text):
    try:
        scheme = GraphScheme.from_json(text)
    except ValueError as error:
        message = str(error)
    else:
        assert GraphScheme.from_json(scheme.to_json()) == scheme
        answer = scheme.classify([None] * len(scheme.features))
        assert 0 <= answer.necessity.min() <= answer.possibility.max() <= 1
        assert scheme.to_dot().count("shape=box") == scheme.stats()["leaves"]
        assert all(str(rule) for rule in scheme.rules())
        return
    assert "graph-scheme" in message


def paths(item, above=()):
    keys = item if isinstance(item, dict) else range(len(item)) if isinstance(item, list) else ()
    for key in keys:
        yield (*above, key)
        yield from paths(item[key], (*above, key))


SCALARS = st.sampled_from(
    [None, True, "", "pro", "Infinity", -1, 0, 1, 2, 0.5, 2**32, 2**64, 1e308]
)
VALUES = st.recursive(
    SCALARS | st.integers(0, LAST) | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("leaf"), inner),
    max_leaves=4,
)
FUZZING = settings(max_examples=5 * settings().max_examples)


@FUZZING
@given(st.sampled_from(list(paths(json.loads(VERSION_1)))), VALUES | st.just(...))
def test_any_value_anywhere(path, value):
    opens_whole_or_is_refused(changed(path, value))


@FUZZING
@given(
    st.integers(0, len(VERSION_1)), st.integers(0, 3), st.text('0123456789-.e,[]{}"', max_size=3)
)
def test_any_edit_of_the_text(start, length, patch):
    opens_whole_or_is_refused(VERSION_1[:start] + patch + VERSION_1[start + length :])
