"""Fuzzy c-means beside hard k-means and Gaussian mixtures, which are a user's real alternatives."""

from dataclasses import replace
from functools import partial
from typing import Any
from warnings import catch_warnings

import faiss
import numpy as np
from numpy.testing import assert_equal
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import fuzzycore as fc
from fuzzycore.selection import estimate_fuzzifier

from .harness import Case, Contest

PASSES = 30


def default_fit(
    kind: Any, peer: Any, rows: int, columns: int, clusters: int, dtype: str
) -> Contest:
    """Each with its defaults. Ours must find the blobs as well as the peer does."""
    X, truth = make_blobs(rows, columns, centers=clusters, random_state=0)
    X = X.astype(dtype)

    def agree(ours: Any, theirs: Any) -> None:
        scores = [adjusted_rand_score(truth, labels) for labels in (ours, theirs)]
        assert scores[0] > scores[1] - 1e-3, f"the adjusted Rand indices are {scores}"

    return Contest(
        lambda n_jobs: kind(clusters, random_state=0, n_jobs=n_jobs).fit_predict(X),
        {peer.__name__: lambda: peer(clusters, random_state=0).fit_predict(X)},
        agree,
    )


def one_pass(peer: str, rows: int, columns: int, clusters: int, spread: float) -> Contest:
    """The mean pass after the first, from the same rows, ours at the automatic m. The methods
    differ, so only the counts of passes can agree."""
    X = make_blobs(rows, columns, centers=clusters, cluster_std=spread, random_state=0)[0]
    X = X.astype(np.float32)
    start, m = X[:clusters], estimate_fuzzifier(X, clusters)

    def ours(passes: int, n_jobs: int | None) -> int:
        settings = {"m": m, "init": start, "max_iter": passes, "tol": 0, "accelerate": False}
        return fc.FuzzyCMeans(clusters, n_jobs=n_jobs, **settings).fit(X).n_iter_

    def by_kmeans(passes: int) -> int:
        with catch_warnings(action="ignore"):  # Random rows are a start that leaves clusters empty.
            return KMeans(clusters, init=start, max_iter=passes, tol=0).fit(X).n_iter_

    def by_faiss(passes: int) -> int:
        limits = {"min_points_per_centroid": 1, "max_points_per_centroid": rows}
        model = faiss.Kmeans(columns, clusters, niter=passes, **limits)
        model.train(X, init_centroids=start)
        return len(model.obj)

    def contest(passes: int) -> Contest:
        return Contest(partial(ours, passes), {peer: partial(theirs, passes)}, assert_equal)

    theirs = {"KMeans": by_kmeans, "faiss": by_faiss}[peer]
    # A hard fit stops when no label changes, and KMeans then saves its last labelling too.
    passes = theirs(PASSES + 1) - 1
    return replace(contest(passes), shorter=contest(1), steps=passes - 1)


def _pass(target: float | None, peer: str, *size: int, spread: float = 1) -> Case:
    name = "c-means beside a hard pass, {:,}×{:,}, c={}".format(*size)
    name += ", overlapping" if spread > 1 else ""
    return Case(name, target, partial(one_pass, peer, *size, spread))


def _fit(target: float, *size: Any, kind: Any = fc.FuzzyCMeans, peer: Any = KMeans) -> Case:
    name = "{} defaults, {:,}×{}, c={}, {}".format(kind.__name__, *size)
    return Case(name, target, partial(default_fit, kind, peer, *size))


CASES = [
    _fit(5, 1_000_000, 3, 5, "float64"),
    _fit(3, 100_000, 16, 10, "float64"),
    _fit(2, 50_000, 384, 100, "float32"),
    _fit(2, 200_000, 32, 256, "float32"),
    _fit(1, 20_000, 8, 256, "float64"),
    _fit(1, 20_000, 8, 1000, "float64"),
    *(
        _fit(2, 20_000, 80, 5, "float64", kind=kind, peer=GaussianMixture)
        for kind in (fc.GustafsonKessel, fc.GathGeva)
    ),
    _pass(1.5, "KMeans", 50_000, 384, 100),
    _pass(1.5, "KMeans", 30_000, 768, 256),
    _pass(1, "faiss", 200_000, 32, 1000),
    _pass(1, "faiss", 200, 20_000, 5),
    # Here two matrix products, even at the processor's peak, take as long as the hard pass.
    _pass(None, "KMeans", 50_000, 384, 100, spread=20),
    _pass(None, "KMeans", 30_000, 768, 256, spread=20),
]
