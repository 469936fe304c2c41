"""Fuzzy c-means beside tribble-clustering, fuzzy-c-means and scikit-fuzzy."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import skfuzzy
from fcmeans import FCM
from numpy.testing import assert_allclose
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_sample_image
from tribbleclustering import FuzzyCMeans as TribbleCMeans
from tribbleclustering.cfcm import fuzzy_c_means as tribble_cmeans

from fuzzycore import FuzzyCMeans

from .harness import Case, Contest

Array = NDArray[Any]
PASSES = 30


def mixture(rows: int, columns: int, clusters: int) -> tuple[Array, Array]:
    """Overlapping blobs and a poor start, so that no peer stops before its last pass."""
    random = np.random.default_rng(0)
    means = random.normal(size=(clusters, columns))
    X = means[random.integers(clusters, size=rows)] + random.normal(size=(rows, columns))
    X[:, :2] *= np.sqrt(4 * columns)  # Keeps wide data from collapsing at m = 2.
    return X, (X[:clusters] + X[clusters : 2 * clusters]) / 2


def memberships(X: Array, centers: Array, m: float) -> Array:
    closeness = cdist(X, centers, "sqeuclidean") ** (-1 / (m - 1))
    return closeness / closeness.sum(axis=1, keepdims=True)


def passes(
    rows: int, columns: int, clusters: int, m: float = 2.0, form: str = "array", peers: bool = True
) -> Contest:
    X, start = mixture(rows, columns, clusters)
    if form == "float32":
        X, start = X.astype(np.float32), start.astype(np.float32)
    given = pd.DataFrame(X).add_prefix("x") if form == "frame" else X

    def ours(n_jobs: int | None) -> Array:
        settings = {"m": m, "init": start, "max_iter": PASSES, "tol": 0, "accelerate": False}
        return FuzzyCMeans(clusters, n_jobs=n_jobs, **settings).fit(given).cluster_centers_

    def tribble() -> Array:
        table = np.ascontiguousarray(given)
        centers, _, done, _ = tribble_cmeans(
            table, clusters, m, max_iter=PASSES, initial_guess=start
        )
        assert done == PASSES, f"it stopped after {done} passes"
        return centers

    class StartedFCM(FCM):
        def _seed_centers(self, X: Array) -> Array:
            return start

    def fuzzy_c_means() -> Array:
        model = StartedFCM(n_clusters=clusters, m=m, max_iter=PASSES, error=1e-9, init="k-means++")
        model.fit(np.asarray(given))
        return model.centers

    def scikit_fuzzy() -> Array:
        return skfuzzy.cmeans(np.asarray(given).T, clusters, m, 0, PASSES, init=first)[0]

    def agree(ours: Array, theirs: Array) -> None:
        assert_allclose(theirs, ours, atol=2e-2 if form == "float32" else 1e-6)

    if not peers:
        return Contest(ours, {}, agree, memory_bound=1.3 * rows * (8 * clusters + 4))
    first = memberships(X, start, m).T
    kmeans = KMeans(clusters, init=start, n_init=1, max_iter=PASSES, tol=0)
    rivals = {"tribble": tribble, "fuzzy-c-means": fuzzy_c_means, "scikit-fuzzy": scikit_fuzzy}
    yardstick = f"KMeans ({kmeans.fit(given).n_iter_} passes)"
    return Contest(ours, rivals, agree, {yardstick: lambda: kmeans.fit(given)})


def photo(name: str, clusters: int) -> Contest:
    """Each library with its defaults. Ours must reach a J no worse than any peer's."""
    X = load_sample_image(name).reshape(-1, 3).astype(np.float64)

    def objective(centers: Array) -> float:
        return float((memberships(X, centers, 2) ** 2 * cdist(X, centers, "sqeuclidean")).sum())

    def ours(n_jobs: int | None) -> Array:
        return FuzzyCMeans(clusters, random_state=0, n_jobs=n_jobs).fit(X).cluster_centers_

    def fuzzy_c_means() -> Array:
        model = FCM(n_clusters=clusters, random_state=0)
        model.fit(X)
        return model.centers

    def agree(ours: Array, theirs: Array) -> None:
        excess = objective(ours) / objective(theirs) - 1
        assert excess < 1e-6, f"our J is higher by a share of {excess:.1e}"

    rivals = {
        "tribble": lambda: TribbleCMeans(clusters, random_state=0).fit(X).cluster_centers_,
        "fuzzy-c-means": fuzzy_c_means,
        # It has no defaults; these are the values in its own examples.
        "scikit-fuzzy": lambda: skfuzzy.cmeans(X.T, clusters, 2, 0.005, 1000, seed=0)[0],
    }
    return Contest(ours, rivals, agree, {"KMeans": lambda: KMeans(clusters, random_state=0).fit(X)})


def _passes(target: float | None, rows: int, columns: int, clusters: int, **options: Any) -> Case:
    size = f"{rows / 1e6:g}M" if rows >= 10**6 else f"{rows // 1000}k" if rows >= 1000 else rows
    notes = [f"m={options['m']}"] if "m" in options else []
    notes += [options["form"]] if "form" in options else []
    name = ", ".join([f"c-means {size}×{columns}", f"c={clusters}", *notes])
    return Case(name, target, partial(passes, rows, columns, clusters, **options))


CASES = [
    _passes(40, 1_000_000, 3, 5),
    _passes(40, 700_000, 4, 6),
    _passes(40, 1_500_000, 2, 4),
    _passes(15, 100_000, 16, 10),
    _passes(15, 130_000, 13, 9),
    _passes(15, 70_000, 21, 11),
    _passes(15, 100_000, 16, 10, form="frame"),
    _passes(15, 100_000, 16, 10, form="float32"),
    _passes(8, 100_000, 16, 10, m=1.7),
    _passes(8, 80_000, 19, 7, m=2.4),
    _passes(3.5, 20_000, 128, 32),
    _passes(3.5, 25_000, 100, 27),
    _passes(3.5, 15_000, 171, 37),
    _passes(2, 150, 4, 3),
    _passes(2, 110, 5, 4),
    _passes(2, 150, 4, 3, form="frame"),
    _passes(2, 2_000, 7, 4),
    _passes(2, 300, 2_000, 5),
    _passes(2, 70, 7_000, 4),
    _passes(None, 10_000_000, 3, 5, peers=False),
    Case("c-means defaults, china.jpg, c=5", 30, partial(photo, "china.jpg", 5)),
    Case("c-means defaults, flower.jpg, c=4", 30, partial(photo, "flower.jpg", 4)),
]
