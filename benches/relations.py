"""Closures, compositions and single linkage beside scipy, numba, scikit-fuzzy and scikit-learn."""

from collections.abc import Callable
from functools import partial
from typing import Any

import fast_hdbscan
import numba
import numpy as np
import pandas as pd
import quitefastmst
import skfuzzy
from numpy.testing import assert_allclose
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from fuzzycore import ClosureClustering, FuzzyDensityClustering, closure, compose
from fuzzycore.relations import similarity_tree

from .harness import Case, Contest

Array = NDArray[Any]


def same_values(ours: Array, theirs: Array) -> None:
    assert_allclose(theirs, ours, rtol=0, atol=1e-12)


def same_classes(ours: Array, theirs: Array) -> None:
    assert adjusted_rand_score(ours, theirs) == 1


@numba.njit(inline="always", fastmath=True)
def _extend(out: Array, strength: float, row: Array, product: bool) -> None:
    if strength > 0 and product:
        for j in range(len(row)):
            out[j] = max(out[j], strength * row[j])
    elif strength > 0:
        for j in range(len(row)):
            out[j] = max(out[j], min(strength, row[j]))


def _warshall(relation: Array, product: bool) -> Array:
    closed = relation.copy()
    for k in range(len(closed)):
        pivot = closed[k].copy()
        for i in numba.prange(len(closed)):
            _extend(closed[i], closed[i, k], pivot, product)
    return closed


def _composition(left: Array, right: Array) -> Array:
    out = np.zeros((len(left), right.shape[1]))
    for i in numba.prange(len(left)):
        for k in range(len(right)):
            _extend(out[i], left[i, k], right[k], False)
    return out


def compiled(loop: Callable[..., Array], *arguments: Any) -> dict[str, Callable[[], Array]]:
    """The loop vectorised, skipping missing arcs, on one core and on all."""
    return {
        name: partial(numba.njit(loop, fastmath=True, parallel=parallel), *arguments)
        for name, parallel in [("numba", False), ("parallel numba", True)]
    }


def symmetric_closure(n: int) -> Contest:
    points = np.random.default_rng(0).random((n, 4))
    relation = 1 - cdist(points, points) / 2

    def scipy() -> Array:
        distances = 1 - squareform(relation, checks=False)
        closed = squareform(1 - cophenet(linkage(distances, "single")))
        np.fill_diagonal(closed, 1)
        return closed

    return Contest(lambda n_jobs: closure(relation, n_jobs=n_jobs), {"scipy": scipy}, same_values)


def directed_closure(n: int, form: str, kind: str = "max-min") -> Contest:
    random = np.random.default_rng(0)
    relation = random.random((n, n))
    if form == "mostly zero":
        relation *= random.random((n, n)) < 5 / n
    elif form == "acyclic":
        order = random.permutation(n)
        relation = np.triu(relation, 1)[np.ix_(order, order)]
    elif form.endswith("layers"):
        layer = random.integers(3, size=n)
        if form == "weakening layers":
            relation = (relation + (layer == 1)) / 2
        relation *= layer[:, None] + 1 == layer
    peers = compiled(_warshall, relation, kind == "max-product")
    return Contest(lambda n_jobs: closure(relation, kind=kind, n_jobs=n_jobs), peers, same_values)


def composition(shape: tuple[int, int, int], peer: str) -> Contest:
    random = np.random.default_rng(0)
    left, right = random.random(shape[:2]), random.random(shape[1:])
    peers = compiled(_composition, left, right)
    if peer == "scikit-fuzzy":
        peers = {peer: lambda: skfuzzy.maxmin_composition(left, right)}
    return Contest(lambda n_jobs: compose(left, right, n_jobs=n_jobs), peers, same_values)


def clustering(rows: int, columns: int, form: str = "blobs") -> Contest:
    X = make_blobs(rows, columns, centers=6, random_state=0)[0]
    if form == "uniform":
        X = np.random.default_rng(0).random((rows, columns))
    given = pd.DataFrame(X).add_prefix("x") if form == "frame" else X
    peers = {
        "scikit-learn": lambda: AgglomerativeClustering(6, linkage="single").fit_predict(given)
    }
    return Contest(
        lambda n_jobs: ClosureClustering(6, n_jobs=n_jobs).fit_predict(given),
        peers,
        same_classes,
        memory_bound=300e6,
    )


def spanning_tree(rows: int, columns: int) -> Contest:
    X = make_blobs(rows, columns, centers=6, random_state=0)[0]
    return Contest(
        lambda n_jobs: ClosureClustering(6, n_jobs=n_jobs).fit(X).linkage()[:, 2],
        {"quitefastmst": lambda: quitefastmst.mst_euclid(X)[0]},
        same_values,
    )


def density(rows: int, columns: int) -> Contest:
    X, y = make_blobs(rows, columns, centers=6, center_box=(-30, 30), random_state=0)

    def as_accurate(ours: Array, theirs: Array) -> None:
        assert adjusted_rand_score(y, ours.argmax(axis=1)) >= adjusted_rand_score(y, theirs) - 0.01

    return Contest(
        lambda n_jobs: FuzzyDensityClustering(n_jobs=n_jobs).fit(X).memberships_,
        {"fast_hdbscan": lambda: fast_hdbscan.HDBSCAN().fit_predict(X)},
        as_accurate,
        # A million rows of two columns must fit in 1 GB. Further columns are held four times.
        memory_bound=(900 + 4 * 8 * (columns - 2)) * rows,
    )


def sparse_tree(nodes: int, arcs: int) -> Contest:
    """Build the tree, and cut it once."""
    random = np.random.default_rng(0)
    ends = random.integers(nodes, size=(2, arcs))
    relation = sparse.csr_array((random.random(arcs), tuple(ends)), shape=(nodes, nodes))
    relation = relation.maximum(relation.T).minimum(1)

    def scipy() -> Array:
        tree = minimum_spanning_tree(-sparse.triu(relation, format="csr"))
        return connected_components(tree <= -0.9, directed=False)[1]

    def ours(n_jobs: int | None) -> Array:
        return similarity_tree(relation, n_jobs=n_jobs).cut(0.9)

    return Contest(ours, {"scipy": scipy}, same_classes)


_DIRECTED = [(1000, "dense"), (1000, "mostly zero"), (1000, "acyclic"), (1300, "acyclic")]
CASES = [
    Case("closure, symmetric, n=5,000", 5, partial(symmetric_closure, 5000)),
    Case("closure, symmetric, n=3,100", 5, partial(symmetric_closure, 3100)),
    Case("closure, symmetric, n=60", 2, partial(symmetric_closure, 60)),
    *(
        Case(
            f"closure, {form}, n={n:,}",
            None if (n, form) == (1000, "acyclic") else 10,
            partial(directed_closure, n, form),
        )
        for n, form in _DIRECTED
    ),
    Case("closure, three layers, n=1,000", 2, partial(directed_closure, 1000, "three layers")),
    Case(
        "closure, weakening layers, n=1,000",
        None,
        partial(directed_closure, 1000, "weakening layers"),
    ),
    Case(
        "closure, max-product, n=1,000", 2, partial(directed_closure, 1000, "dense", "max-product")
    ),
    Case(
        "compose, n=1,000, beside scikit-fuzzy",
        70,
        partial(composition, (1000,) * 3, "scikit-fuzzy"),
    ),
    Case("compose, n=1,000", 4, partial(composition, (1000,) * 3, "numba")),
    Case("compose, 700×1,300×900", 4, partial(composition, (700, 1300, 900), "numba")),
    Case("compose, 4×2,000×2,000", 2, partial(composition, (4, 2000, 2000), "numba")),
    Case("compose, 1×1,000×1,000", 2, partial(composition, (1, 1000, 1000), "scikit-fuzzy")),
    Case("ClosureClustering 20k×8", 4, partial(clustering, 20_000, 8)),
    Case("ClosureClustering 20k×8, frame", 4, partial(clustering, 20_000, 8, "frame")),
    Case("ClosureClustering 17k×2, uniform", 4, partial(clustering, 17_000, 2, "uniform")),
    Case("ClosureClustering 50k×11", 4, partial(clustering, 50_000, 11)),
    Case("ClosureClustering 300×5", 2, partial(clustering, 300, 5)),
    *(Case(f"ClosureClustering 100k×{d}", 2, partial(spanning_tree, 10**5, d)) for d in (2, 3, 5)),
    Case("FuzzyDensityClustering 100k×2", 4, partial(density, 10**5, 2)),
    Case("FuzzyDensityClustering 20k×20", 2, partial(density, 20_000, 20)),
    Case("similarity_tree, 1M nodes, 5M arcs", 2, partial(sparse_tree, 10**6, 5 * 10**6)),
]
