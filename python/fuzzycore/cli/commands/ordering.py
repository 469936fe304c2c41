"""`rank` and `closure`."""

from dataclasses import dataclass
from typing import Literal

from .shared import Ignoring, Reading, Seeded, argument, flag, option, output_file, plot_file


@dataclass(kw_only=True)
class Rank(Seeded, Ignoring):
    """Rank alternatives by their ratings (multi-criteria decisions).

    A table has a row for each alternative, with its name, and a column for each criterion.
    A rating is a number, a triangle such as (3, 5, 7), or a word from 'very poor' to 'very good'
    or from 'very low' to 'very high'. A row named 'weight' says how much the criteria count, and
    one named 'direction' holds 'max' or 'min' for each.

    \b
    Examples:
      fuzzycore rank laptops.csv --cost price --weights "price=3, battery=2, screen=1"
      fuzzycore rank ana.csv ben.csv --cost price --sensitivity
      fuzzycore rank offers.csv --pairwise criteria.csv --compare -o study.xlsx
    """

    tables: list[str] = argument("TABLE...", "A file, or a sheet, for each expert.")
    cost: list[str] | None = option(
        "COLUMN", "A criterion of which less is better. May be repeated."
    )
    weights: str | None = option(
        "LIST", "As '3,1,2' or 'price=high,size=low'; or 'entropy' or 'critic'."
    )
    pairwise: list[str] | None = option(
        "FILE",
        "Weights by AHP, from pairwise comparisons. A file or a sheet per expert.",
        role="input",
    )
    pairwise_weights: str | None = option("LIST", "The weights of those experts.")
    pairwise_scale: str | None = option("LIST", "Your own words for comparisons.")
    best_to_others: str | None = option(
        "LIST", "Best-worst weights: the best criterion against each, 1 to 9."
    )
    others_to_worst: str | None = option(
        "LIST", "Best-worst weights: each criterion against the worst."
    )
    method: Literal["topsis", "vikor", "waspas", "edas", "promethee"] = option(
        "NAME", "topsis, vikor, waspas, edas or promethee.", "topsis"
    )
    compare: bool = flag("Rank by all five methods too.")
    sensitivity: bool = flag("Say how the ranking depends on the weights.")
    spread: float = option("SHARE", "How far off, from 0 to below 1.", 0.2)
    draws: int = option("N", "How many sets of weights to try.", 1000, min=1, max=10**7)
    expert_weights: str | None = option("LIST", "Each expert's say, in order, as '2,1,1'.")
    aggregate: Literal["mean", "min-mean-max"] = option(
        None, "How experts are combined. The second lets disagreement widen a rating.", "mean"
    )
    skip_blanks: bool = flag("Let an expert leave out a rating that another gives.")
    preset: Literal["chen2000", "guijarro"] | None = option(
        None, "TOPSIS exactly as in that source."
    )
    ideal: Literal["componentwise", "extreme", "unit"] | None = option(
        None, "TOPSIS: the best and worst to measure against. Default: the first."
    )
    normalization: Literal["linear", "ratio", "minmax", "vector"] | None = option(
        None, "TOPSIS: how criteria are brought to one scale. Default: the first."
    )
    distance: Literal["sum", "euclidean"] | None = option(
        None, "TOPSIS: how the criteria's distances add up. Default: the first."
    )
    bounds: str | None = option(
        "LIST", "TOPSIS: fixed ends, as '0,10' or 'price=(0,900),size=(0,10)'."
    )
    v: float | None = option("SHARE", "VIKOR: the share of S in Q. Default: 0.5.")
    lambda_: str | None = option("SHARE", "WASPAS: the share of the sum, or 'auto'. Default: 0.5.")
    preference: str | None = option(
        "LIST", "PROMETHEE: usual, u-shape, v-shape, linear, level or gaussian."
    )
    q: str | None = option("LIST", "PROMETHEE: indifference thresholds, as 'price=5'.")
    p: str | None = option("LIST", "PROMETHEE: preference thresholds.")
    s: str | None = option("LIST", "PROMETHEE: widths of gaussian.")
    scale: str | None = option("LIST", "Your own words for ratings, as 'bad=(0,0,4),fine=(3,6,9)'.")
    weight_scale: str | None = option("LIST", "Your own words for weights.")
    output: str | None = output_file("Write the ranking as .csv, or the whole study as .xlsx.")
    plot: str | None = plot_file("the ranking")


@dataclass(kw_only=True)
class Closure(Reading):
    """Close a fuzzy relation, or cut it into classes.

    The matrix is square, with labels above and beside it and degrees from 0 to 1. An edge
    list has three columns instead: id1, id2 and score. The transitive closure is the strength of
    the best chain between each pair.

    \b
    Examples:
      fuzzycore closure likeness.csv --output closed.csv
      fuzzycore closure likeness.csv --cut 0.8 --plot tree.png
    """

    matrix: str = argument("MATRIX", "A CSV, TSV, xlsx, Parquet or ARFF file.")
    cut: float | None = option("LEVEL", "Give the classes whose members are related this strongly.")
    kind: Literal["max-min", "max-product", "max-lukasiewicz", "min-max"] = option(
        "NAME", "max-min, max-product or max-lukasiewicz; min-max for distances.", "max-min"
    )
    symmetric: bool = flag("Take the stronger of each pair, so that half may be empty.")
    directed: bool = flag("In an edge list, a row relates id1 to id2 only.")
    output: str | None = output_file("Write the closure or the classes, as .csv or .xlsx.")
    plot: str | None = plot_file("the closure")
