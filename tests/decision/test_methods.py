"""VIKOR, WASPAS, EDAS and PROMETHEE II; their comparison; and sensitivity for each."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import spearmanr

from fuzzycore.decision import (
    METHODS,
    compare,
    edas,
    promethee,
    topsis,
    vikor,
    waspas,
    weight_sensitivity,
)
from tests.reference import ranking as oracle

from .strategies import Problem, fuzzy_numbers, problems

same = partial(assert_allclose, rtol=1e-8, atol=1e-9)
thorough = settings(max_examples=3 * settings().max_examples)
PREFERENCES = ["usual", "u-shape", "v-shape", "linear", "level", "gaussian"]
VARIANTS = [
    *(partial(vikor, v=v) for v in (0.5, 0.1, 1)),
    *(partial(waspas, lambda_=share) for share in (0.5, 0, "auto")),
    *[partial(edas)] * 3,
    *(partial(promethee, preference=name, q=1, p=2, s=1.5) for name in PREFERENCES),
]
methods = st.sampled_from(VARIANTS)
tables = problems().map(lambda problem: problem._replace(options={}))
OFFERS = {"alternative": ["A", "B", "C"], "quality": ["good", "fair", "poor"], "price": [9, 5, 4]}


def check_against_oracle(problem, method):
    columns, weights = oracle.prepare(problem.matrix.tolist(), problem.weights.tolist())
    reference = getattr(oracle, method.func.__name__)
    same(
        problem.solve(method).score, reference(columns, weights, problem.benefit, **method.keywords)
    )


@thorough
@given(tables, methods)
def test_scores_match_the_oracle(problem, method):
    check_against_oracle(problem, method)


@pytest.mark.parametrize("method", VARIANTS[-6:])
@pytest.mark.parametrize("width", [1, 3])
def test_promethee_on_a_table_that_it_sorts_matches_the_oracle(method, width):
    random = np.random.default_rng(width)
    matrix, weights = (fuzzy_numbers(random, (*size, width), -3, False) for size in ((45, 2), (2,)))
    matrix[:, 0] = matrix[:, 0].round()  # Ties, and differences that equal a threshold.
    check_against_oracle(Problem(matrix, weights + 3, np.array([False, True]), {}, random), method)


@thorough
@given(tables, methods)
def test_the_order_of_alternatives_and_criteria_and_the_unit_of_weights_are_irrelevant(
    problem, method
):
    rows, columns = map(problem.random.permutation, problem.matrix.shape[:2])
    shuffled = problem.solve(
        method,
        matrix=problem.matrix[rows][:, columns],
        weights=problem.weights[columns] * 1e200,
        benefit=problem.benefit[columns],
    )
    same(shuffled.score, problem.solve(method).score[rows])


@thorough
@given(tables, methods)
def test_a_dominated_alternative_never_wins(problem, method):
    one, other = problem.matrix[0], problem.matrix[-1]
    better = np.where(problem.benefit[:, None], np.maximum(one, other), np.minimum(one, other))
    rank = problem.solve(method, matrix=np.concatenate([problem.matrix, [better]])).rank
    assert rank[-1] <= min(rank[0], rank[-2])


@given(tables, st.sampled_from(list(METHODS.values())))
def test_the_units_of_criteria_are_irrelevant(problem, method):
    units = 2.0 ** problem.random.integers(-900, 900, (len(problem.benefit), 1))
    same(problem.solve(method, matrix=problem.matrix * units).score, problem.solve(method).score)


@pytest.mark.parametrize("method", METHODS.values())
def test_rounding_does_not_separate_equal_ratings(method):
    assert method([[0.3, 1], [0.1 + 0.2, 1]]).rank.tolist() == [1, 1]


def test_a_difference_that_equals_a_threshold_is_not_beyond_it():
    assert promethee([[0.1], [0.4]], q=0.3).score.tolist() == [0, 0]


def test_a_cost_that_reaches_zero_still_counts_in_waspas():
    result = waspas([["low", 5], ["medium", 5], ["high", 5]], benefit=["min", "max"])
    assert result.rank.tolist() == [1, 2, 3]
    assert "linear normalization for 0" in repr(result)


@pytest.mark.parametrize(
    ("table", "advantage", "stability", "compromise"),
    [
        ([[10], [4], [0]], True, True, (0,)),
        ([[10], [9], [0]], False, True, (0, 1)),
        # S is 1/3, 0.35, 1/2 and 2/3, and R is 1/3, 0.18, 1/6 and 1/3: Q is least for the second.
        ([[0, 10, 10], [4.5, 5, 10], [5, 5, 5], [10, 0, 0]], False, False, (1, 2)),
        ([[0, 10, 10], [4.5, 5, 10], [5, 5, 5], *[[10, 0, 0]] * 7], True, False, (1, 2)),
    ],
)
def test_vikor_proposes_a_compromise(table, advantage, stability, compromise):
    result = vikor(table)
    assert (result.acceptable_advantage, result.acceptable_stability) == (advantage, stability)
    assert result.compromise == compromise


def test_thresholds_choose_the_preference_functions_by_name():
    frame = pd.DataFrame(np.arange(15).reshape(3, 5), columns=list("abcde"))
    result = promethee(frame, q={"b": 1, "d": 1}, p={"c": 2, "d": 3}, s={"e": 1})
    chosen = result.tables["preference functions"]["preference"].tolist()
    assert chosen == ["usual", "u-shape", "v-shape", "linear", "gaussian"]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (partial(vikor, v=2), r"v must lie in \[0, 1\]"),
        (partial(waspas, lambda_=-1), r"lambda_ must lie in \[0, 1\]"),
        (partial(promethee, preference="linear", q=1), "p must be positive .* of criterion 0"),
        (partial(promethee, q=2, p=1), "p must be at least q"),
        (partial(promethee, q=2, s=1), "Give preference"),
        (partial(promethee, s=1), "5,001 alternatives .* the limit is 5,000"),
        (partial(compare, methods=["electre"]), "must be one of 'topsis'"),
        (partial(compare, methods=["edas", edas]), "'edas' appears 2 times"),
    ],
)
def test_bad_options_are_refused(method, message):
    with pytest.raises(ValueError, match=message):
        method(np.ones((5001, 1)))


@given(tables)
def test_the_tables_add_up_to_the_scores(problem):
    problem = problem._replace(matrix=problem.matrix[..., :1], weights=problem.weights[:, -1:])
    for method, table, figure, combine in [
        (topsis, "distances to best", "distance_to_best", np.sum),
        (vikor, "weighted", "R", np.max),
        (waspas, "powers", "weighted_product", np.prod),
        (promethee, "weighted net flows", "net_flow", np.sum),
    ]:
        result = problem.solve(method)
        same(combine(result.tables[table].to_numpy(), axis=1), result.to_frame()[figure])
    index = result.tables["preferences"].to_numpy()
    same((index.sum(axis=1) - index.sum(axis=0)) / max(len(index) - 1, 1), result.score)
    result = problem.solve(edas)
    same(result.tables["negative distances"] @ result.weights[:, 0], result.to_frame()["SN"])


@pytest.mark.parametrize("method", METHODS.values())
def test_tables_are_labelled_in_the_input_library_and_the_ratings_read_back(method):
    result = pickle.loads(pickle.dumps(method(pl.DataFrame(OFFERS), benefit={"price": "min"})))
    ratings = result.tables["ratings"]
    assert ratings.columns == ["alternative", "quality_l", "quality_m", "quality_u", "price"]
    assert result.tables["weights"]["better"].to_list() == ["more", "less"]
    assert {table.columns[0] for table in result.tables.values()} == {"alternative", "criterion"}
    same(method(ratings, benefit={"price": "min"}).score, result.score)


def test_a_printed_result_names_its_variant_and_its_directions():
    assert "chen2000: unit ideal, ratio normalization" in repr(topsis([[1]], preset="chen2000"))
    assert "No directions were given" in repr(edas([[1]]))
    assert "Cost criteria: price." in repr(vikor(pd.DataFrame(OFFERS), benefit=[1, -1]))


def test_compare_gives_each_methods_ranks_and_spearmans_correlation():
    table, benefit = np.random.default_rng(0).integers(1, 4, (12, 3)), [1, -1, 1]
    result = compare(table, benefit=benefit)
    ranks = {name: method(table, benefit=benefit).rank.tolist() for name, method in METHODS.items()}
    assert result.to_frame().to_dict("list") == ranks
    same(result.tables["correlation"], spearmanr(result.ranks).statistic)
    chosen = compare(table, methods={"sum": partial(waspas, lambda_=1), "plain": "edas"})
    assert chosen.rankings["sum"].variant == "lambda=1"


@given(tables, methods, st.sampled_from([0, 0.9]))
def test_rank_shares_are_those_of_the_method_under_each_draw(problem, method, spread):
    count, expected = len(problem.matrix), 0
    for factors in np.random.default_rng(3).uniform(
        1 - spread, 1 + spread, (3, len(problem.benefit))
    ):
        rank = problem.solve(method, weights=problem.weights * factors[:, None]).rank
        places, tied = np.arange(1, count + 1), np.bincount(rank)[rank][:, None]
        expected += ((places >= rank[:, None]) & (places < rank[:, None] + tied)) / tied / 3
    solver = partial(weight_sensitivity, method=method, spread=spread, n_draws=3, random_state=3)
    same(problem.solve(solver).rank_share, expected)


def test_a_long_table_has_shares_of_its_first_fifty_ranks():
    shares = weight_sensitivity(np.arange(200)[:, None] // 20, n_draws=2).rank_share
    assert shares.shape == (200, 50)
    same(shares[[199, 140, 139]].sum(axis=1), [1, 0.5, 0])


@pytest.mark.parametrize("method", [*METHODS.values(), partial(topsis, preset="chen2000")])
def test_the_winner_changes_at_the_reported_weight_and_no_sooner(method):
    table = np.sort(np.random.default_rng(5).uniform(1, 9, (5, 4, 3)))
    weights = np.array([0.4, 0.35, 0.25, 0])
    winner = method(table, weights).order[0]
    changes = weight_sensitivity(table, weights, method=method, n_draws=1).changes

    def winner_at(at, share):
        others = weights * (1 - share) / (1 - weights[at])
        return method(table, np.where(np.arange(4) == at, share, others)).order[0]

    assert any(change.new_winner is not None for change in changes)
    for at, (_, weight, new_weight, new_winner) in enumerate(changes):
        reach = 1
        if new_winner is not None:
            assert winner_at(at, new_weight) == new_winner != winner
            reach = abs(new_weight - weight) - 1e-5
        nearer = np.linspace(weight - reach, weight + reach, 9).clip(0, 1)
        assert {winner_at(at, share) for share in nearer} == {winner}


def test_a_weight_of_zero_can_be_raised_and_a_single_weight_changes_nothing():
    _, _, new_weight, new_winner = weight_sensitivity([[1, 0], [0, 1]], [1, 0]).changes[1]
    assert (new_weight, new_winner) == (pytest.approx(0.5, abs=1e-6), 1)
    assert weight_sensitivity([[1], [2]]).changes[0].new_winner is None
