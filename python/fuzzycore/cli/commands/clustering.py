"""`cluster`, and the options that `segment` shares with it."""

from dataclasses import dataclass
from typing import Literal

from .shared import Learning, Saving, Seeded, flag, option, output_file, plot_file

CMeans = Literal["fcm", "gk", "gg", "fcv", "pcm", "fpcm", "pfcm", "entropy", "polynomial"]
CMEANS_HELP = (
    "fcm: fuzzy c-means, for round clusters. gk: Gustafson-Kessel, for ellipses. "
    "gg: Gath-Geva, for ellipses of unequal size. fcv: c-varieties, for lines. "
    "pcm, fpcm, pfcm: possibilistic c-means and its blends with fcm. "
    "entropy, polynomial: round clusters that are fuzzy only near their borders."
)
_OTHERS = (
    " density: any shape, with noise. medoids: each centre is a row. relational: FANNY. "
    "fcm becomes k-prototypes on categories, and relational on a matrix."
)


@dataclass(kw_only=True)
class Fitting(Saving, Seeded):
    clusters: int | None = option(
        "N", "How many clusters. By default it is chosen.", short="-c", min=2, max=1000
    )
    max_clusters: int | None = option(
        "N", "The most to try. By default the data decide.", min=2, max=100
    )
    method: str
    fuzzifier: float | None = option(
        "M", "Above 1; higher is softer. By default 2, or less on wide data."
    )
    noise: bool = flag("Also set scattered rows apart, as cluster -1, not only gross outliers.")
    keep_outliers: bool = flag("Cluster gross outliers too, if they are what you look for.")
    max_passes: int = option("N", "When a fit gives up.", 300, min=1, max=10**6)


@dataclass(kw_only=True)
class Cluster(Fitting, Learning):
    """Find groups of similar rows in a table.

    Uses numbers and categories, or a matrix of distances. Rows with empty cells are placed by the
    cells that they have. Describes each cluster in your units, and says how far to trust it.

    \b
    Examples:
      fuzzycore cluster customers.xlsx --output groups.xlsx --plot groups.png
      fuzzycore cluster genes.tsv --clusters 6 --scale rows
    """

    method: Literal[CMeans, "density", "medoids", "relational"] = option(
        "NAME", CMEANS_HELP + _OTHERS, "fcm"
    )
    input: Literal["auto", "table", "distances"] = option(
        "KIND", "table or distances. By default the file's contents decide.", "auto"
    )
    scale: Literal["columns", "rows", "none"] = option(
        None,
        "Standardise each column, so that units do not matter; or each row, to compare the "
        "shapes of profiles; or nothing.",
        "columns",
    )
    stability: bool = flag("Refit on 30 resamples, to see which clusters recur.")
    plot: str | None = plot_file("the clusters")
    output: str | None = output_file(
        "Write the table with each row's cluster and memberships, as .csv or .xlsx."
    )
    plot_kind: (
        Literal["scatter", "profiles", "indices", "overlap", "stability", "tree", "polynomial"]
        | None
    ) = option(
        "KIND",
        "scatter; profiles, the default with --scale rows; indices, by number of clusters; "
        "overlap; stability; tree, for --method density; "
        "or polynomial, beside a crisp partition's.",
    )
