"""Does `select_n_clusters` find the known groups, and does the default fit recover them?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from fuzzycore import FuzzyCMeans, select_n_clusters

from ..studies.selection import FIRST_SEED, mixture
from ._data import bundled, labelled_points, r_frame, r_table, standardized
from ._figure import Figure, at_least

FCPS = "hepta", "tetra", "lsun", "twodiamonds", "wingnut", "engytime"
SIPU = "s1", "s2", "s3", "s4", "r15", "a1", "a2", "d31", "unbalance"


def labelled_tables() -> list[tuple[np.ndarray, np.ndarray]]:
    """Standardised, unless the columns share a unit."""
    penguins = r_frame("palmerpenguins", "penguins").dropna()
    biopsy = r_frame("MASS", "biopsy").dropna()
    scaled = bundled("wine"), bundled("breast_cancer"), r_table("dslabs", "olive", "area", "region")
    return [
        *((X.to_numpy(), y) for _, X, y in (bundled("iris"), bundled("digits"))),
        *((standardized(X), y) for _, X, y in scaled),
        (standardized(penguins.filter(regex="_mm|_g")), penguins["species"].to_numpy()),
        (biopsy.filter(regex="^V").to_numpy(float), biopsy["class"].to_numpy()),
    ]


def count_right(cases: list[tuple[np.ndarray, int]]) -> int:
    found = ((select_n_clusters(X, random_state=0), count) for X, count in cases)
    return sum(result.has_structure and result.n_clusters == count for result, count in found)


def figures(data: Path | None) -> Iterator[Figure]:
    tables = labelled_tables()
    given = [
        adjusted_rand_score(y, FuzzyCMeans(len(set(y)), random_state=0).fit_predict(X))
        for X, y in tables
    ]
    yield at_least(0.72, "adjusted Rand with the count given, mean of 7 tables", np.mean(given))

    results = [(select_n_clusters(X, random_state=0), y) for X, y in tables]
    chosen = [adjusted_rand_score(y, result.model.labels_) for result, y in results]
    yield at_least(0.70, "adjusted Rand with the count chosen, mean of 7 tables", np.mean(chosen))
    found = sum(result.has_structure for result, _ in results)
    # The valley in the breast cancer table is so shallow that the seed decides.
    yield at_least(6, "tables in which structure is found, of 7", found)

    classics = [
        (standardized(r_frame("datasets", "faithful")), 2),
        (r_frame("cluster", "ruspini").to_numpy(float), 4),
        (r_frame("cluster", "xclara").to_numpy(), 3),
    ]
    yield at_least(3, "right counts on faithful, ruspini and xclara", count_right(classics))

    made = [mixture(FIRST_SEED + seed, (3, 5)) for seed in range(10)]
    grid = 7 * np.indices((6, 6)).reshape(2, -1).T.repeat(40, axis=0)
    made.append((grid + np.random.default_rng(0).normal(size=grid.shape), 36))
    right = sum(select_n_clusters(X, random_state=0).n_clusters == count for X, count in made)
    yield at_least(11, "right counts on 10 close mixtures and a grid of 36", right)

    if data:
        for floor, prefix, names in (5, "fcps/", FCPS), (9, "shapes/sipu_", SIPU):
            sets = [labelled_points(data, prefix + name) for name in names]
            right = count_right([(X, len(set(y))) for X, y in sets])
            yield at_least(floor, f"right counts on {', '.join(names)}", right)
