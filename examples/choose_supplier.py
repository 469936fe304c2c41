"""Ranks four made-up suppliers from three people's words and the quoted prices."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from fuzzycore import plot
from fuzzycore.decision import Ranking, Sensitivity, aggregate, topsis, weight_sensitivity

PICTURE = Path("demo-output/suppliers.png")
PRICES = {"Alder": 118, "Birch": 96, "Cedar": 71, "Damson": 104}


def sheet(quality: list[str], delivery: list[str]) -> pd.DataFrame:
    return pd.DataFrame({"quality": quality, "delivery": delivery, "price": PRICES}, list(PRICES))


RATINGS = {
    "buyer": sheet(["good", "good", "fair", "fair"], ["good", "medium good", "good", "poor"]),
    "engineer": sheet(
        ["very good", "medium good", "medium poor", "good"], ["good", "good", "fair", "fair"]
    ),
    "manager": sheet(
        ["very good", "good", "fair", "medium good"], ["medium good", "good", "good", "fair"]
    ),
}
IMPORTANCE = {
    "buyer": {"quality": "high", "delivery": "medium", "price": "very high"},
    "engineer": {"quality": "very high", "delivery": "medium high", "price": "medium"},
    "manager": {"quality": "high", "delivery": "high", "price": "high"},
}


def decide() -> tuple[pd.DataFrame, Ranking, Sensitivity]:
    matrix, weights = aggregate(RATINGS, IMPORTANCE)
    costs = {"price": False}
    ranking = topsis(matrix, weights, benefit=costs)
    return matrix, ranking, weight_sensitivity(matrix, weights, benefit=costs, random_state=0)


def draw_decision(
    figure: Figure, matrix: pd.DataFrame, ranking: Ranking, wins: Sensitivity
) -> None:
    left, right = figure.subplots(1, 2)
    plot.fuzzy_numbers(matrix["quality"], ax=left).set_xlabel("pooled rating of quality")
    plot.ranking(ranking, sensitivity=wins, ax=right)


def main() -> None:
    matrix, ranking, wins = decide()
    print(ranking, "How often each wins as the weights vary:", wins, sep="\n\n")
    figure = Figure(figsize=(11, 3), layout="constrained")
    draw_decision(figure, matrix, ranking, wins)
    PICTURE.parent.mkdir(exist_ok=True)
    figure.savefig(PICTURE, dpi=120)
    print(f"\nSaved {PICTURE}")


if __name__ == "__main__":
    main()
