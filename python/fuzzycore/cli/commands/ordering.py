"""`rank` and `closure`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ._shared import Ignore, Reading, Seed, argument, option, output_option, plot_option


@dataclass(kw_only=True)
class Rank(Reading):
    """Rank alternatives by their ratings (fuzzy TOPSIS).

    A table has a row for each alternative, with its name first, and a column for each criterion.
    A rating is a number, a triangle such as (3, 5, 7), or a word from 'very poor' to 'very good'
    or from 'very low' to 'very high'. A row named 'weight' says how much the criteria count.

    \b
    Examples:
      fuzzycore rank laptops.csv --cost price --weights "price=3, battery=2, screen=1"
      fuzzycore rank ana.csv ben.csv --cost price --sensitivity
    """

    tables: Annotated[list[str], argument("TABLE...", "A file, or a sheet, for each expert.")]
    cost: Annotated[
        list[str] | None, option("COLUMN", "A criterion of which less is better. May be repeated.")
    ] = None
    weights: Annotated[
        str | None,
        option("LIST", "In the columns' order, as '3,1,2', or by name, as 'price=high,size=low'."),
    ] = None
    ignore: Ignore = None
    sensitivity: Annotated[
        bool,
        option(None, "Say how often each wins if the weights are a little off.", "--sensitivity"),
    ] = False
    spread: Annotated[float, option("SHARE", "How far off, from 0 to below 1.")] = 0.2
    draws: Annotated[int, option("N", "How many sets of weights to try.", min=1, max=10**7)] = 1000
    seed: Seed = 0
    expert_weights: Annotated[
        str | None, option("LIST", "Each expert's say, in order, as '2,1,1'.")
    ] = None
    aggregate: Annotated[
        Literal["mean", "min-mean-max"],
        option(None, "How experts are combined. The second lets disagreement widen a rating."),
    ] = "mean"
    skip_blanks: Annotated[
        bool, option(None, "Let an expert leave out a rating that another gives.", "--skip-blanks")
    ] = False
    ideal: Annotated[
        Literal["componentwise", "extreme", "unit"],
        option(None, "The best and worst to measure against."),
    ] = "componentwise"
    normalization: Annotated[
        Literal["linear", "ratio", "minmax", "vector"],
        option(None, "How criteria are brought to one scale."),
    ] = "linear"
    distance: Annotated[
        Literal["sum", "euclidean"], option(None, "How the criteria's distances add up.")
    ] = "sum"
    bounds: Annotated[
        str | None,
        option("LIST", "Fixed ends to normalise between: '0,10', or 'price=(0,900),size=(0,10)'."),
    ] = None
    scale: Annotated[
        str | None, option("LIST", "Your own words for ratings, as 'bad=(0,0,4),fine=(3,6,9)'.")
    ] = None
    weight_scale: Annotated[str | None, option("LIST", "Your own words for weights.")] = None
    output: Annotated[str | None, output_option("Write the ranking, as .csv or .xlsx.")] = None
    plot: Annotated[str | None, plot_option("the ranking")] = None


@dataclass(kw_only=True)
class Closure(Reading):
    """Close a fuzzy relation, or cut it into classes.

    The matrix is square, with labels above and beside it and degrees from 0 to 1. Its transitive
    closure is the strength of the best chain between each pair.

    \b
    Examples:
      fuzzycore closure likeness.csv --output closed.csv
      fuzzycore closure likeness.csv --cut 0.8 --plot tree.png
    """

    matrix: Annotated[str, argument("MATRIX", "A CSV, TSV, xlsx, Parquet or ARFF file.")]
    cut: Annotated[
        float | None, option("LEVEL", "Give the classes whose members are related this strongly.")
    ] = None
    kind: Annotated[
        Literal["max-min", "max-product", "max-lukasiewicz", "min-max"],
        option("NAME", "max-min, max-product or max-lukasiewicz; min-max for distances."),
    ] = "max-min"
    symmetric: Annotated[
        bool,
        option(None, "Take the stronger of each pair, so that half may be empty.", "--symmetric"),
    ] = False
    output: Annotated[
        str | None, output_option("Write the closure or the classes, as .csv or .xlsx.")
    ] = None
    plot: Annotated[str | None, plot_option("the closure")] = None
