"""The c-means variants beside those of fuzzy-c-means, and Dask beside the fit in memory."""

from functools import partial
from typing import Any

import dask.array as da
import fcmeans
import numpy as np
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs

import fuzzycore as fc

from .cmeans import Array, memberships, mixture
from .harness import Case, Contest

PASSES = 20
TEXTBOOK = {"m": 2, "max_iter": PASSES, "tol": 0, "accelerate": False}


def same_centers(ours: Array, theirs: Array) -> None:
    assert_allclose(theirs, ours, atol=1e-4)


def step(model: Any, X: Array) -> Any:
    """PASSES of the peer's own steps, from the memberships that it holds."""
    for _ in range(PASSES):
        model._update_centers(X)
        model._update_u(X)
    return model


class MeanPriorGG(fcmeans.GG):
    """With Gath and Geva's priors, the mean memberships, so that the results agree."""

    def _update_shape(self, X: Array) -> None:
        super()._update_shape(X)
        self.priors = self.u.mean(axis=0)


def shaped(kind: Any, peer_kind: Any, rows: int, columns: int, clusters: int) -> Contest:
    X, start = mixture(rows, columns, clusters)
    whitening = np.linalg.cholesky(np.linalg.inv(np.cov(X.T)))
    first = memberships(X @ whitening, start @ whitening, 2)

    def peer() -> Array:
        return step(peer_kind(n_clusters=clusters, reg=0, u=first, trained=True), X).centers

    peers = {"fuzzy-c-means": peer} if peer_kind else {}
    return Contest(partial(_centers, kind, X, start), peers, same_centers)


def possibilistic(kind: Any, peer_kind: Any, rows: int, columns: int, clusters: int) -> Contest:
    """PASSES of c-means, which is the start, and then as many of the variant."""
    X, start = mixture(rows, columns, clusters)
    first = memberships(X, start, 2)

    def peer() -> Array:
        plain = step(fcmeans.FCM(n_clusters=clusters, u=first, trained=True), X)
        model = peer_kind(n_clusters=clusters, u=plain.u, trained=True)
        model._centers = plain.centers
        if peer_kind is fcmeans.PCM:
            u_m = plain.u**2
            model.eta = (u_m * plain._distances(X) ** 2).sum(axis=0) / u_m.sum(axis=0)
        model._update_u(X)
        return step(model, X).centers

    peers = {"fuzzy-c-means": peer} if peer_kind else {}
    return Contest(partial(_centers, kind, X, start), peers, same_centers)


def beside_plain(rows: int, columns: int, clusters: int, form: str) -> Contest:
    """What noise, missing values or blocks cost, beside c-means of the whole array in memory."""
    X, start = mixture(rows, columns, clusters)
    given, options = X, {"noise": 30.0} if form == "noise" else {}
    if form == "missing":
        missing = np.random.default_rng(0).random(X.shape) < 0.2
        missing[:, 0] = False
        given, options = np.where(missing, np.nan, X), {"missing": "partial"}
    elif form == "Dask":
        given = da.from_array(X, (rows // 8, -1), name=False)
    ours = partial(_centers, partial(fc.FuzzyCMeans, **options), given, start)
    plain = partial(_centers, fc.FuzzyCMeans, X, start, None)
    return Contest(ours, {}, same_centers, {"plain c-means": plain})


def wide(form: str) -> Contest:
    """Default fits on embeddings, beside the plain fit of the whole array in memory."""
    X = make_blobs(20_000, 384, centers=100, random_state=0)[0].astype(np.float32)
    gaps = np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X)
    blocks, plain = da.from_array(X, (5000, -1), name=False), partial(fc.FuzzyCMeans, 100)

    def ours(n_jobs: int | None) -> Any:
        model = plain(random_state=0, n_jobs=n_jobs)
        if form == "partial_fit":
            return [model.partial_fit(batch) for batch in np.split(X, 4)]
        if form == "Dask":
            return model.fit(blocks)
        return model.set_params(missing="partial").fit(gaps)

    return Contest(ours, {}, same_centers, {"plain c-means": lambda: plain(random_state=0).fit(X)})


def _centers(kind: Any, X: Array, start: Array, n_jobs: int | None) -> Array:
    return kind(len(start), init=start, n_jobs=n_jobs, **TEXTBOOK).fit(X).cluster_centers_


def _case(target: float, job: Any, kind: Any, peer_kind: Any, *size: int) -> Case:
    name = f"{kind.__name__} {size[0]:,}×{size[1]}, c={size[2]}"
    return Case(name, target if peer_kind else None, partial(job, kind, peer_kind, *size))


_WITH_PEERS = [
    (shaped, fc.GustafsonKessel, fcmeans.GK),
    (shaped, fc.GathGeva, MeanPriorGG),
    (possibilistic, fc.PossibilisticCMeans, fcmeans.PCM),
    (possibilistic, fc.FuzzyPossibilisticCMeans, fcmeans.FPCM),
]
CASES = [
    *(_case(10, *variant, 100_000, 8, 5) for variant in _WITH_PEERS),
    *(_case(2, *variant, 200, 3, 3) for variant in _WITH_PEERS[::2]),
    _case(2, *_WITH_PEERS[0], 20_000, 45, 4),
    _case(2, shaped, fc.FuzzyCVarieties, None, 100_000, 8, 5),
    _case(2, possibilistic, fc.PossibilisticFuzzyCMeans, None, 100_000, 8, 5),
    Case("c-means with noise 100,000×8, c=5", None, partial(beside_plain, 10**5, 8, 5, "noise")),
    Case(
        "c-means with missing values 100,000×8, c=5",
        None,
        partial(beside_plain, 10**5, 8, 5, "missing"),
    ),
    Case("c-means by Dask 8,000,000×8, c=5", None, partial(beside_plain, 8 * 10**6, 8, 5, "Dask")),
    *(
        Case(f"c-means with {form}, 20,000×384, c=100", None, partial(wide, form))
        for form in ("Dask", "partial_fit", "missing values")
    ),
]
