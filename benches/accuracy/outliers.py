"""Do the clusters of real tables survive wild rows, and are clean rows kept?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from fuzzycore import FuzzyCMeans, select_n_clusters

from ._data import bundled, r_frame, standardized
from ._figure import Figure, at_least, at_most


def clean_tables() -> list[tuple[np.ndarray, np.ndarray]]:
    penguins = r_frame("palmerpenguins", "penguins").dropna()
    iris, wine, cancer = (bundled(name) for name in ("iris", "wine", "breast_cancer"))
    return [
        (iris.X.to_numpy(), iris.y),
        (standardized(wine.X), wine.y),
        (standardized(cancer.X), cancer.y),
        (standardized(penguins.filter(regex="_mm|_g")), penguins["species"].to_numpy()),
    ]


def with_wild_rows(X: np.ndarray) -> np.ndarray:
    """X, and then copies of 2% of its rows with one value 30 to 100 deviations off."""
    random = np.random.default_rng(0)
    wild = X[random.choice(len(X), len(X) // 50, replace=False)]
    columns = random.integers(X.shape[1], size=len(wild))
    wild[np.arange(len(wild)), columns] += (
        random.uniform(30, 100, len(wild)) * X.std(axis=0)[columns]
    )
    return np.vstack([X, wild])


def figures(data: Path | None) -> Iterator[Figure]:
    caught, lost, given, chosen = [], [], [], []
    for X, y in clean_tables():
        model, dirty = FuzzyCMeans(len(set(y)), noise="auto", random_state=0), with_wild_rows(X)
        lost.append(np.mean(model.fit_predict(X) < 0))
        labels = model.fit_predict(dirty)
        caught.append(np.mean(labels[len(X) :] < 0))
        given.append(adjusted_rand_score(y, labels[: len(X)]))
        labels = select_n_clusters(dirty, random_state=0).model.labels_
        clean = select_n_clusters(X, random_state=0).model.labels_
        chosen.append(adjusted_rand_score(clean, labels[: len(X)]))
    yield at_least(0.99, 'share of wild rows that noise="auto" sets apart', np.mean(caught))
    yield at_most(0.005, "share of rows that it sets apart in clean tables", np.mean(lost))
    yield at_least(0.78, "adjusted Rand beside wild rows, with the count given", np.mean(given))
    yield at_least(0.95, "least agreement of chosen clusters without them", min(chosen))
