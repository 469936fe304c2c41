"""`weigh` and `classify`."""

from dataclasses import MISSING, dataclass
from typing import Literal

from .shared import Learning, Saving, flag, option, output_file, plot_file


@dataclass(kw_only=True)
class Supervised(Learning):
    target: str = option("COLUMN", "The column to explain.", MISSING, short="-t")


@dataclass(kw_only=True)
class Weigh(Supervised):
    """Say which columns matter for a target column.

    Finds the weights under which similar rows have similar targets. Columns may hold numbers,
    categories and empty cells.

    \b
    Example:
      fuzzycore weigh patients.csv --target diagnosis --plot weights.png
    """

    target_kind: Literal["auto", "class", "numeric"] = option(
        None, "auto takes words, and up to 20 different whole numbers, as classes.", "auto"
    )
    objective: Literal["neighborhood", "fuzzy", "crisp"] = option(
        None,
        "Agreement with near rows, or the quality of similarity by a particle swarm.",
        "neighborhood",
    )
    output: str | None = output_file("Write the weights, as .csv or .xlsx.")
    plot: str | None = plot_file("the weights")


@dataclass(kw_only=True)
class Classify(Saving, Supervised):
    """Learn to predict a column of classes, and say how well.

    Accuracy, balanced accuracy, AUC and recall are measured on rows that were held out of the
    learning. Columns may hold numbers, categories and empty cells. Rows with an empty target are
    predicted.

    \b
    Examples:
      fuzzycore classify patients.csv --target diagnosis
      fuzzycore classify patients.csv --target diagnosis --predict new.csv --output answers.csv
    """

    method: Literal["schemes", "scheme", "knn", "topsis"] = option(
        "NAME",
        "schemes: a forest of graph-schemes. scheme: one, shown as rules. knn: the nearest "
        "rows, under learned weights. topsis: a panel of six classifiers.",
        "schemes",
    )
    balanced: bool = flag("Give every class the same weight, so that rare ones are found.")
    folds: int = option("N", "Parts to hold out in turn.", 5, min=2, max=100)
    predict: str | None = option(
        "TABLE", "New rows to classify, with the same columns.", role="input"
    )
    predict_sheet: str | None = option("NAME", "The sheet that has the new rows.")
    output: str | None = output_file(
        "Write the new rows, or else the table's own, with their predictions, as .csv or .xlsx."
    )
    plot: str | None = plot_file("which classes are taken for which")
