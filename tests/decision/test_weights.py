"""AHP, the best-worst method, entropy and CRITIC."""

import itertools
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fuzzycore.decision import ahp, bwm, critic_weights, entropy_weights, topsis, vikor
from fuzzycore.exceptions import DataWarning
from tests.kernel_inputs import generators
from tests.reference import ranking as oracle

same = partial(assert_allclose, rtol=1e-7, atol=1e-9)
may_be_inconsistent = pytest.mark.filterwarnings("ignore:.*inconsistent")
NAMES = ["price", "weight", "type"]
RATIOS = [[1, 2, 6], [1 / 2, 1, 3], [1 / 6, 1 / 3, 1]]


def triangles(random, count):
    logs = np.sort(random.uniform(-2, 2, (count, count, 3))) * np.tri(count, k=-1)[..., None]
    return np.exp(logs - logs.swapaxes(0, 1)[..., ::-1])


@may_be_inconsistent
@given(generators, st.integers(1, 6))
def test_ahp_matches_the_oracle_in_any_order(random, count):
    fuzzy, order = triangles(random, count), random.permutation(count)
    crisp, (weights, root) = ahp(fuzzy[..., 1]), oracle.eigenvector(fuzzy[..., 1].tolist())
    same(crisp.weights, weights)
    if count > 2:
        index = (root - count) / (count - 1)
        same(crisp.consistency_ratio, index / [0.58, 0.9, 1.12, 1.24][count - 3])
        shuffled = ahp(fuzzy[order][:, order])
        same(shuffled.weights, np.array(oracle.buckley(fuzzy.tolist()))[order])
        same(shuffled.consistency_ratio, crisp.consistency_ratio)
        assert tuple(order[list(shuffled.least_consistent[:2])]) == crisp.least_consistent[:2]


@pytest.mark.parametrize(
    "comparisons",
    [
        [[1, 2, 6], [0.5, 1, 3], [0.17, 0.33, 1]],
        [["", "", "6"], ["1/2", "", ""], ["", "1/3", ""]],
        pd.DataFrame(RATIOS, NAMES, NAMES).iloc[::-1],
        pl.DataFrame(RATIOS, NAMES, orient="row").insert_column(0, pl.Series("criterion", NAMES)),
        np.repeat(np.array(RATIOS)[..., None], 3, axis=2),
        [RATIOS] * 3,
        np.array([RATIOS] * 3),
        {
            "Ana": pd.DataFrame(RATIOS, NAMES, NAMES),
            "Ben": pd.DataFrame(RATIOS, NAMES, NAMES)[NAMES[::-1]],
        },
    ],
)
def test_every_form_of_the_comparisons_agrees(comparisons):
    result = ahp(comparisons)
    same(result.weights, [0.6, 0.3, 0.1])
    assert (result.consistency_ratio, result.least_consistent) == (0, None)


def test_words_and_their_inverses_are_triangles():
    expected = oracle.buckley([[(1, 1, 1), (4, 5, 6)], [(1 / 6, 1 / 5, 1 / 4), (1, 1, 1)]])
    for mirror in None, "1/strong", "(1/6, 1/5, 1/4)":
        same(ahp([["equal", "Strong"], [mirror, 1]]).weights, expected)


def test_experts_are_pooled_by_the_weighted_geometric_mean():
    result = ahp([[[1, 8], [None, 1]], [[1, 1], [1, 1]]], expert_weights=[1, 2])
    same(result.weights, [2 / 3, 1 / 3])


def test_an_inconsistent_expert_is_named_with_the_judgement_to_revisit():
    sizes, names = np.array([8, 4, 2, 1]), list("abcd")
    good = pd.DataFrame(sizes[:, None] / sizes, names, names)
    slip = good.copy()
    slip.loc["b", "d"], slip.loc["d", "b"] = 1 / 4, 4
    message = "expert 'Ben', .* inconsistent.* Revisit 'd' against 'b': it is 4, .* about 0.25"
    with pytest.warns(DataWarning, match=message):
        result = ahp({"Ana": good, "Ben": slip})
    assert result.expert_ratios["Ana"] == 0 < 0.1 < result.expert_ratios["Ben"]


def test_random_comparisons_beyond_saatys_table_have_a_ratio_near_one():
    random = np.random.default_rng(0)
    values = random.choice([*range(1, 10), *(1 / np.arange(2, 10))], (40, 40))
    with pytest.warns(DataWarning):
        result = ahp(np.where(np.tri(40), np.nan, values))
    assert result.consistency_ratio == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("comparisons", "message"),
    [
        (
            pd.DataFrame([[1, 3], [3, 1]], ["a", "b"], ["a", "b"]),
            "'a' against 'b': .*not reciprocal",
        ),
        ([[1, (2, 3, 4)], [(1 / 4, 1 / 3, 1), 1]], r"should be \(0.25, 0.333, 0.5\)"),
        ([[1, 3], [0, 1]], "1 against 0: 0 is not from"),
        ([[2, 1], [1, 1]], "equals itself"),
        ([[1, None], [None, 1]], "both blank"),
        ([[1, "huge"], [None, 1]], "0 against 1: unknown term 'huge'.* very strong"),
        ([[1, 2, 3], [1, 1, 1]], "must be square"),
        ([], "must be square"),
        (pd.DataFrame(np.ones((2, 2)), ["a", "c"], ["a", "b"]), "unknown criterion, 'c'"),
        ([RATIOS, [[1]]], "expert 1, the criterion count is 1"),
    ],
)
def test_bad_comparisons_are_refused(comparisons, message):
    with pytest.raises(ValueError, match=message):
        ahp(comparisons)


@may_be_inconsistent
@given(generators, st.integers(0, 4))
def test_bwm_has_the_least_deviation_in_any_order(random, others):
    extreme = random.integers(2, 10)
    above, below = np.hstack([[[1, extreme], [extreme, 1]], random.integers(2, 10, (2, others))])
    weights, order = bwm(above, below).weights, random.permutation(others + 2)
    same(weights.sum(), 1)
    same(bwm(above[order], below[order]).weights, weights[order], atol=1e-7)

    def deviation(w):
        return np.abs([w[0] - above * w, w - below * w[1]]).max()

    for rival in weights * random.uniform(0.97, 1.03, (20, len(weights))):
        assert deviation(weights) <= deviation(rival / rival.sum()) + 1e-9


@may_be_inconsistent
def test_bwm_agrees_with_pydecision():
    same(
        bwm([1, 3, 4, 7], [7, 5, 5, 1]), [0.54635804, 0.2251659, 0.16887344, 0.05960262], atol=1e-6
    )


def test_criteria_judged_alike_get_one_weight():
    for order in map(list, itertools.permutations(range(4))):
        weights = bwm(np.array([1, 1, 3, 7])[order], np.array([7, 7, 2, 1])[order]).weights
        assert weights[order.index(0)] == weights[order.index(1)]


def test_bwm_names_what_is_wrong():
    with pytest.warns(DataWarning, match="Revisit 'a' against 'b': it is 8, .* about 1.1"):
        bwm({"a": 1, "b": 8, "c": 9}, {"c": 1, "b": 8, "a": 9})
    with pytest.raises(ValueError, match="is 9 in best_to_others, but 8 in others_to_worst"):
        bwm([1, 9], [8, 1])
    with pytest.raises(ValueError, match="others_to_worst must hold numbers from 1"):
        bwm([1, 9], [9, 2])


@given(generators)
def test_objective_weights_match_the_oracle_in_any_order(random):
    table, benefit = random.uniform(0, 9, (6, 4)) * (1 - np.eye(6, 4)), random.random(4) < 0.5
    rows, columns = random.permutation(6), random.permutation(4)
    shuffled, given = table[rows][:, columns], table.T.tolist()
    same(entropy_weights(shuffled), np.array(oracle.entropy_weights(given))[columns])
    expected = np.array(oracle.critic_weights(given, benefit))[columns]
    same(critic_weights(shuffled, benefit=benefit[columns]), expected)


@pytest.mark.parametrize("weigh", [entropy_weights, critic_weights])
def test_constant_criteria_get_no_weight_unless_all_are(weigh):
    same(weigh([[0.1, 0, "good"], [0.1, 0, "poor"], [0.1, 0, "fair"]]), [0, 0, 1])
    same(weigh([[3, 4]]), [0.5, 0.5])


def test_entropy_refuses_a_negative_rating():
    with pytest.raises(ValueError, match="alternative 1, criterion 0: -2.0 is negative"):
        entropy_weights([[1], [-2]])


def test_weights_meet_the_criteria_by_name_or_else_by_position():
    table = pd.DataFrame([[1, 5, 2], [4, 1, 3], [2, 2, 9]], columns=NAMES)
    for weights in (
        ahp(pd.DataFrame(RATIOS, NAMES, NAMES)),
        bwm(dict(zip(NAMES, [1, 2, 6], strict=True)), [6, 3, 1]),
        entropy_weights(table),
        critic_weights(table),
    ):
        expected = topsis(table, weights.weights).score
        same(topsis(table[NAMES[::-1]], weights).score, expected)
        same(topsis(table.to_numpy(), weights).score, expected)
    fuzzy = ahp(np.array(RATIOS)[..., None] ** np.where(np.tri(3)[..., None], [2, 1, 0], [0, 1, 2]))
    same(vikor(table, fuzzy).score, vikor(table, fuzzy.weights).score)


@pytest.mark.filterwarnings("ignore::fuzzycore.exceptions.DataWarning")
@pytest.mark.parametrize("spread", [0, 0.3, 6])
@pytest.mark.parametrize("vertices", [1, 3, 4])
def test_an_array_gives_what_its_cells_give_and_the_true_eigenvalue(vertices, spread):
    logs = np.sort(np.random.default_rng(0).uniform(-spread, spread, (6, 6, vertices)))
    logs *= np.tri(6, k=-1)[..., None]
    logs -= logs.swapaxes(0, 1)[..., ::-1].copy()
    matrix = np.exp(logs[..., 0] if vertices == 1 else logs)
    cells = matrix.tolist()
    cells[0][0] = None
    whole, by_cell = ahp(matrix), ahp(cells)
    np.testing.assert_allclose(whole.weights, by_cell.weights, rtol=1e-10)
    assert whole.least_consistent == by_cell.least_consistent
    root = np.linalg.eigvals(np.exp(np.median(logs, axis=2))).real.max()
    assert whole.consistency_ratio == pytest.approx((root - 6) / 5 / 1.24, abs=1e-12)
