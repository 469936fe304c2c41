"""Does `FuzzyDensityClustering` find clusters of any shape, their noise, and one in one cloud?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from fuzzycore import FuzzyDensityClustering

from ..studies._density_cases import public_sets, shapes, single_clouds, tables, thin_pairs
from ._figure import Figure, at_least, at_most


def score(y: np.ndarray, labels: np.ndarray) -> float:
    """True noise is left out. Rows marked as noise by mistake count as one more cluster."""
    return adjusted_rand_score(y[y > 0], labels[y > 0])


def agreements(X: np.ndarray, y: np.ndarray) -> list[float]:
    """Without the count, and with it."""
    return [score(y, FuzzyDensityClustering(n).fit_predict(X)) for n in ("auto", int(y.max()))]


def figures(data: Path | None) -> Iterator[Figure]:
    groups = [("shapes", list(shapes()), 0.94, 0.96), ("tables", list(tables(None)), 0.38, 0.65)]
    if data:
        groups.append(("public sets", list(public_sets(data)), 0.85, 0.91))
    for name, cases, *floors in groups:
        means = np.mean([agreements(X, y) for _, X, y in cases], axis=0)
        for floor, count, mean in zip(floors, ("chosen", "given"), means, strict=True):
            yield at_least(floor, f"adjusted Rand, count {count}, {len(cases)} {name}", mean)

    noise = [FuzzyDensityClustering().fit_predict(X)[y == 0] for _, X, y in shapes() if 0 in y]
    yield at_least(0.38, "share of background rows marked as noise", np.mean(np.hstack(noise) < 0))
    split = sum(FuzzyDensityClustering().fit(X).n_clusters_ > 2 for X in thin_pairs())
    yield at_most(20, "pairs of thin clusters in which one is split, of 108", split)
    clouds = [FuzzyDensityClustering().fit(X) for X in single_clouds()]
    yield at_most(1, "single clouds split, of 60", sum(one.n_clusters_ > 1 for one in clouds))
    marked = np.mean([np.mean(one.labels_ < 0) for one in clouds])
    yield at_most(0.02, "share of their rows marked as noise", marked)
