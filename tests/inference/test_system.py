import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzycore.exceptions import DataWarning, InputError
from fuzzycore.inference import RuleSystem, Variable
from fuzzycore.operators import Yager

from .systems import FOOD, RULES, SERVICE, TIP, strength_is_input, tipper

X = np.random.default_rng(0).uniform(0, 10, (5000, 2))


def test_a_cut_triangle_has_its_exact_centroid():
    # Area 5.625 and moment 32.8125: a rectangle from 0 to 7.5 and a triangle up to 15, of height ½.
    system = RuleSystem(strength_is_input("x"), [TIP], ["if x is on then tip is low"])
    assert_allclose(system.evaluate([1, 0.5, 1e-200])["tip"], [5, 32.8125 / 5.625, 7.5], 1e-14)


@pytest.mark.parametrize("method", ["mean_of_maxima", "smallest_of_maxima", "largest_of_maxima"])
def test_the_plateau_of_a_weak_rule_is_found(method):
    z, s = Variable("z", (0, 7), {"t": ("triangular", 0.3, 1.1, 6.7)}), np.geomspace(1e-20, 1, 200)
    system = RuleSystem(strength_is_input("x"), [z], "if x is on then z is t", defuzzifier=method)
    left, right = 0.3 + 0.8 * s, 6.7 - 5.6 * s
    expected = {"m": (left + right) / 2, "s": left, "l": right}[method[0]]
    assert_allclose(system.evaluate(s)["z"], expected, 1e-9)


def test_a_very_narrow_term_is_resolved():
    terms = {"narrow": ("gaussian", 2.00037, 1e-4), "twice": ("gaussian", 8.00011, 2e-4)}
    rules = ["if x is on then z is narrow and z is twice"]
    system = RuleSystem(strength_is_input("x"), [Variable("z", (0, 10), terms)], rules)
    assert system.evaluate(1)["z"] == pytest.approx(6, abs=0.01)


def test_every_form_of_input_gives_the_same_bits():
    system, columns = tipper(), {"food": X[:, 1], "other": ["text"] * len(X), "service": X[:, 0]}
    expected = system.evaluate(X, n_jobs=1)["tip"]
    frame = pd.DataFrame(columns)
    for form in (np.asfortranarray(X), X.tolist(), columns, frame, pl.DataFrame(columns)):
        assert_array_equal(system.evaluate(form, n_jobs=2)["tip"], expected)
    for row in (X[7], tuple(X[7]), frame.iloc[7], frame.iloc[7].to_dict()):
        assert system.evaluate(row) == {"tip": expected[7]}
    mesh = system.evaluate({"service": X[:3, :1], "food": X[:4, 1]})["tip"]
    assert mesh.shape == (3, 4)
    assert_array_equal(mesh.diagonal(), expected[:3])
    assert system.evaluate(X[:0])["tip"].shape == (0,)
    assert pickle.loads(pickle.dumps(system)).evaluate(X[7]) == {"tip": expected[7]}


@pytest.mark.parametrize("default", [np.nan, 12])
def test_rows_without_a_rule_are_counted_once_and_missing_rows_are_nan(default):
    system = RuleSystem([SERVICE], [dataclasses.replace(TIP, default=default)], RULES[1:2])
    with pytest.warns(DataWarning, match="in 2 of 4 rows") as caught:
        found = system.evaluate(pd.DataFrame({"service": pd.array([0, 5, None, 10])}))["tip"]
    assert len(caught) == 1
    assert_allclose(found, [default, 15, np.nan, default])


def test_clip_holds_inputs_and_outputs_in_their_ranges():
    x = Variable("x", (0, 1), {}, clip=True)
    z = Variable("z", (0, 3), {"line": ("linear", 4, 0)})
    system = RuleSystem([x], [z], "if x is any then z is line")
    assert_array_equal(system.evaluate([-1, 0.5, 2])["z"], [0, 2, 4])
    clipped = dataclasses.replace(system, outputs=[dataclasses.replace(z, clip=True)])
    assert clipped.evaluate(2) == {"z": 3}


def test_and_binds_more_tightly_than_or_and_names_may_have_spaces():
    size = Variable.uniform("size (cm)", 0, 2, ["very low", "low", "and"])
    inputs = [size, *strength_is_input("a", "b c")]
    conditions = {
        "a is on OR b c is on and not a is on": 0.7,
        "(a is on or b c is on) and not a is on": 0.3,
        '"size (cm)" is very low': 0.75,
        "'size (cm)' is very 'low'": 0.0625,
        '"size (cm)" is not "and"': 1,
    }
    system = RuleSystem(inputs, [TIP], [f"IF {each} THEN tip is low" for each in conditions])
    assert_allclose(system.explain([0.25, 0.7, 0.4]).strengths, list(conditions.values()))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("if servce is poor then tip is low", "'servce' is not an input. Did you mean 'service'?"),
        (
            "if service is Poor then tip is low",
            "'Poor' is not a term of 'service'. Did you mean 'poor'",
        ),
        ("if service poor then tip is low", "Expected 'is' after 'service'"),
        ("if (service is poor then tip is low", r"Expected '\)', found 'then'"),
        ("if service is poor then tip is low or tip is fair", "found 'or'"),
        ("if service is poor then tip is low with 2", "a weight from 0 to 1, found '2'"),
        ("if service is poor", "Expected 'then' at the end"),
        ("if 'service is poor then tip is low", "not closed"),
        (f"if {'(' * 5000}", "nested at most 32 deep"),
        (None, "must be text"),
    ],
    ids=lambda text: str(text)[:40],
)
def test_a_bad_rule_is_named_with_its_word(rule, message):
    with pytest.raises(InputError, match=f"^Rule 4, .*{message}") as caught:
        tipper([*RULES, rule])
    assert caught.value.row == 4


words = st.sampled_from([*" ".join(RULES).split(), *"()^'\"", "any", "1e999", "²"])


@given(st.sampled_from(RULES), st.integers(0, 15), st.integers(0, 2), st.lists(words | st.text()))
def test_a_damaged_rule_is_refused_or_runs(rule, at, removed, inserted):
    tokens = rule.split()
    tokens[at : at + removed] = inserted[:3]
    try:
        system = tipper([RULES[1], " ".join(tokens)])
    except InputError as error:
        refused = error.row
    else:
        refused = len(system.explain([5, 5]).strengths)
    assert refused == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Variable("x", (1, 0), {}), "the lower first"),
        (lambda: Variable("x", (0, 1), {"a": ("triangle", 0, 1, 2)}), "Did you mean 'triangular'"),
        (lambda: Variable("x", (0, 1), {"a": ("triangular", 2, 1, 0)}), "'a' of 'x'.*left <= peak"),
        (lambda: Variable("x", (0, 1), {"a": ("gaussian", 1)}), "'a' of 'x'.*sigma"),
        (lambda: Variable.uniform("x", 0, 1, ["a", "a"]), "Term 'a' appears 2 times"),
        (lambda: RuleSystem([SERVICE, SERVICE], [TIP], RULES), "inputs, 'service' appears 2 times"),
        (lambda: tipper(RULES * 40_000), "to 100,000"),
        (lambda: tipper(conjunction=Yager(2)), "in a rule system, got Yager"),
        (lambda: tipper(defuzzifier="weighted_sum"), "defuzzifier of 'tip'"),
        (lambda: tipper(defuzzifier={"tipp": "bisector"}), "Did you mean 'tip'"),
        (
            lambda: tipper().evaluate({"service": 1, "Food": 1}),
            "'food'. Is it the one named 'Food'",
        ),
        (lambda: tipper().evaluate([1, 2, 3]), "one column for each"),
        (lambda: tipper().evaluate([1, np.inf]), "Row 0 has an infinite .* 'food'"),
        (lambda: tipper().evaluate([[1, 2], [-np.inf, 1]]), "Row 1 has an infinite .* 'service'"),
        (lambda: tipper().explain(X), "one row"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    "term", [("triangular", 40, 50, 60), ("triangular", 5, 5, 5), ("linear", 1)]
)
def test_a_conclusion_that_cannot_work_is_refused(term):
    with pytest.raises(InputError, match="'fair' of 'tip'"):
        RuleSystem([SERVICE], [Variable("tip", (0, 30), {"fair": term})], RULES[1:2])


def test_explain_orders_the_rules_that_fire():
    found = tipper().explain({"service": 3, "food": 8})
    assert (found.fired, found.outputs) == ([1, 0], tipper().evaluate([3, 8]))
    assert found.memberships["service"] == {"poor": 0.4, "good": 0.6, "excellent": 0}
    x, degrees = found.output_set("tip")
    assert_allclose(np.interp([0, 15, 30], x, degrees), [0.4, 0.6, 0])


def test_check_finds_gaps_unused_terms_and_contradictions():
    rules = [
        "if service is poor and food is not bad then tip is low",
        "if food is not bad and service is poor then tip is high",
    ]
    found = tipper(rules).check()
    assert [region.ranges for region in found.uncovered] == [{"food": (0, 1)}, {"service": (5, 10)}]
    assert found.uncovered_share["tip"] == pytest.approx(0.55, abs=0.01)
    assert found.contradictions == [(0, 1)]
    assert [term for _, term in found.unused_terms] == ["good", "excellent", "tasty", "fair"]
    assert tipper([*RULES, "if food is tasty then tip is high"]).check().ok
    assert RuleSystem([FOOD], [TIP], "if food is tasty then tip is high").check(0.1).uncovered


def test_check_samples_a_large_input_space():
    inputs = [dataclasses.replace(SERVICE, name=f"x{at}") for at in range(100)]
    found = RuleSystem(inputs, [TIP], "if x0 is poor then tip is low").check()
    assert all(region.ranges["x0"][0] >= 5 for region in found.uncovered)
    assert 0.45 < found.uncovered_share["tip"] < 0.65


def test_rule_systems_do_not_load_scikit_learn():
    code = "import sys, fuzzycore.inference; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
