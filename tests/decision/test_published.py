"""Published examples, and values worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from fuzzycore.decision import aggregate, topsis


def rows(text):
    return [line.split() for line in text.strip().splitlines()]


def test_chen_from_the_experts_words():
    # Chen (2000), Fuzzy Sets and Systems 114(1), 1-9. It prints 0.62, 0.77 and 0.71: the first is
    # a slip, and the last comes of its rounded table.
    ratings = [
        rows("MG G F VG F \n G VG VG VG VG \n VG MG G G G"),
        rows("G MG G G F \n G VG VG VG MG \n G G MG VG G"),
        rows("MG F G VG F \n MG VG G VG G \n F VG VG MG MG"),
    ]
    importance = rows("H VH VH VH M \n VH VH H VH MH \n MH VH H VH MH")
    matrix, weights = aggregate(ratings, importance)
    assert_allclose(matrix[0, 0], [17 / 3, 23 / 3, 28 / 3])
    assert_allclose(weights[0], [0.7, 2.6 / 3, 2.9 / 3])
    ranking = topsis(matrix, weights, ideal="unit", normalization="ratio")
    assert_allclose(ranking.closeness, [0.638032, 0.765332, 0.701821], rtol=0, atol=1e-6)


TABLES = {
    # Chen's aggregated table, as printed.
    "Chen": (
        """5.7;7.7;9.3 5;7;9 5.7;7.7;9 8.33;9.67;10 3;5;7
        6.3;8.3;9.7 9;10;10 8.3;9.7;10 9;10;10 7;9;10
        6.3;8;9 7;9;10 7;9;10 7;9;10 6.3;8.3;9.7""",
        ".7;.9;1 .9;1;1 .77;.93;1 .9;1;1 .43;.63;.83",
        {"ideal": "unit"},
        [0.639794, 0.765676, 0.707064],
    ),
    # Ecer (2007), Hacettepe Üniversitesi İİBF Dergisi 25(1), 143-170, as JMcDM's tests give it.
    "Ecer": (
        """4;6.3;6.7;9 7;8.3;8.7;10 1;3.3;3.7;6 8;9;10;10 2;5.3;5.7;9 2;4.7;5.3;8
        4;5.3;5.7;8 7;8.3;8.7;10 7;8.3;8.7;10 2;4.7;5.3;8 5;7.7;8.3;10 7;8.3;8.7;10
        2;4;5;8 7;8.3;8.7;10 0;1.7;2.3;5 7;8.7;9.3;10 4;5.3;5.7;8 2;3.7;4.3;6
        4;6.3;6.7;10 7;8.7;9.3;10 8;9;10;10 0;.7;1.3;3 8;9;10;10 8;9;10;10""",
        ".4;.73;.77;1 .7;.87;.93;1 .8;.9;1;1 .5;.77;.83;1 .7;.87;.93;1 .5;.7;.8;1",
        {"ideal": "extreme"},
        [0.477460, 0.557770, 0.422143, 0.561433],
    ),
    # Kore, Ravi and Patil (2017), IRJET 4(5), 2047-2050, as JMcDM's tests give it.
    "Kore": (
        "3;5;7 7;9;9 1;4;7 3;5;7 \n 5;7;9 5;8;9 1;3;5 1;3;5",
        "3;6;9 5;8;9 5;8;9 1;4;7",
        {"ideal": "extreme", "benefit": [False, True, True, True]},
        [0.510379, 0.393056],
    ),
}


@pytest.mark.parametrize(("table", "weights", "options", "expected"), TABLES.values(), ids=TABLES)
def test_published_tables(table, weights, options, expected):
    ranking = topsis(rows(table), weights.split(), normalization="ratio", **options)
    assert_allclose(ranking.closeness, expected, rtol=0, atol=1e-6)


def test_a_newcomer_reverses_the_ranks_unless_there_are_bounds():
    table = [[(6, 7, 8), (1, 2, 3)], [(3, 4, 5), (4, 5, 6)], [(1, 1, 1), (8, 9, 10)]]
    assert_allclose(topsis(table[:2]).closeness, [3 / 7, 4 / 7])
    assert_allclose(topsis(table).closeness, [0.5195, 0.4705, 0.4805], atol=5e-5)
    assert_allclose(topsis(table[:2], bounds=(0, 10)).closeness, [0.4523, 0.4513], atol=5e-5)
    assert_allclose(topsis(table, bounds=(0, 10)).closeness, [0.4523, 0.4513, 0.4938], atol=5e-5)


@pytest.mark.parametrize(
    ("normalization", "expected"),
    [
        ("linear", [0.999, 0.9, 0]),
        ("ratio", [1, 0.01, 0.001]),
        ("minmax", [1, 9 / 9.99, 0]),
        ("vector", np.array([0.01, 1, 10]) / 101.0001**0.5),
    ],
)
def test_normalised_costs(normalization, expected):
    ranking = topsis([[0.01], [1], [10]], [2], benefit=[False], normalization=normalization)
    assert_allclose(ranking.normalized[:, 0], np.transpose([expected] * 3))
    assert_allclose(ranking.weighted, 2 * ranking.normalized)
    assert_allclose([ranking.best, ranking.worst], ranking.weighted[[0, 2]])
    assert ranking.rank.tolist() == [1, 2, 3]
