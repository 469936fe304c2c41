"""How many times faster a default fit is than that of KMeans, over a grid of tables."""

import itertools
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colors, pyplot
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from fuzzycore import FuzzyCMeans

ROWS, COLUMNS = (120, 1000, 7500, 60_000, 1_000_000), (2, 20, 230, 2000)
CLUSTERS = (2, 14, 75, 1000)
# The gap between neighbouring centres, in deviations times the fourth root of the columns:
# so scaled, clusters are about as hard to find in any number of columns.
GAPS, FLOATS = {"separate": 8.0, "overlapping": 2.5}, ("float32", "float64")
PICTURE = Path(__file__).parents[2] / "docs/images/kmeans-sweep.png"

Cell = tuple[str, str, int, int, int]


def cells() -> Iterator[Cell]:
    """Those with five rows per cluster, on which KMeans takes a few seconds at the most."""
    for cell in itertools.product(GAPS, FLOATS, ROWS, COLUMNS, CLUSTERS):
        rows, columns, clusters = cell[2:]
        if 5 * clusters <= rows and rows * (clusters + 20) * (columns + 50) <= 2e9:
            yield cell


def blobs(gap: str, dtype: str, rows: int, columns: int, clusters: int) -> tuple[Any, Any]:
    random = np.random.default_rng([3, rows, columns, clusters])
    centers, truth = random.uniform(-1, 1, (clusters, columns)), random.permutation(rows) % clusters
    nearest = np.median(np.sort(squareform(pdist(centers)))[:, 1])
    X = random.standard_normal((rows, columns), np.float32)
    X += (centers * GAPS[gap] * columns**0.25 / nearest).astype(np.float32)[truth]
    return X.astype(dtype), truth


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    """The best of seven runs, or of fewer if they are long."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 0.1:
        began, result = time.perf_counter(), job()
        times.append(time.perf_counter() - began)
    return min(times), result


def measure(cell: Cell, kind: Any) -> tuple[float, float]:
    """The time of a default fit, and its adjusted Rand index on the first rows."""
    X, truth = blobs(*cell)
    with warnings.catch_warnings(action="ignore"):
        seconds, model = timed(lambda: kind(cell[-1], random_state=2).fit(X))
    return seconds, adjusted_rand_score(truth[:20_000], model.labels_[:20_000])


def draw(ratios: dict[Cell, float]) -> None:
    figure, panels = pyplot.subplots(
        2, 2, figsize=(11, 6), sharex=True, sharey=True, layout="constrained"
    )
    shapes = sorted({cell[3:] for cell in ratios})
    for panel, kind in zip(panels.flat, itertools.product(GAPS, FLOATS), strict=True):
        grid = np.array(
            [[ratios.get((*kind, n, *shape), np.nan) for shape in shapes] for n in ROWS]
        )
        panel.imshow(grid, cmap="RdBu", norm=colors.LogNorm(1 / 40, 40), aspect="auto")
        for (row, column), ratio in np.ndenumerate(grid):
            if not np.isnan(ratio):
                text, shade = f"{ratio:.{int(ratio < 9.95)}f}", "white" if ratio > 9 else "black"
                panel.text(column, row, text, ha="center", va="center", color=shade, size=9)
        panel.set_title("{} clusters, {}".format(*kind).capitalize())
        panel.set_xticks(range(len(shapes)), [f"{d}\n{c}" for d, c in shapes], size=8)
        panel.set_yticks(range(len(ROWS)), [f"{rows:,}" for rows in ROWS])
    figure.suptitle("Time of KMeans ÷ time of FuzzyCMeans, both with their defaults")
    figure.supxlabel("Columns (above) and clusters (below)")
    figure.supylabel("Rows")
    figure.savefig(PICTURE, dpi=90)


def report(ours: dict[Cell, Any], theirs: dict[Cell, Any]) -> None:
    ratios = {cell: theirs[cell][0] / ours[cell][0] for cell in ours}
    draw(ratios)
    slower = sum(ratio < 1 for ratio in ratios.values())
    print(f"{len(ratios)} tables: median ratio {np.median(list(ratios.values())):.1f}, ", end="")
    print(f"least {min(ratios.values()):.2f}, {slower} below 1.")
    for name, results in (("FuzzyCMeans", ours), ("KMeans", theirs)):
        print(f"{name}: mean adjusted Rand {np.mean([score for _, score in results.values()]):.3f}")


def main(data: Path | None) -> None:
    # One library after the other, as each one's idle threads would slow the other's.
    report(*({cell: measure(cell, kind) for cell in cells()} for kind in (FuzzyCMeans, KMeans)))
