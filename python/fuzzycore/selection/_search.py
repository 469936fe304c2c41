"""Fitting and scoring numbers of clusters, until the best one stands between its neighbours."""

from functools import partial
from typing import Any

import numpy as np

from .._data.statistics import distinct_rows
from .._distance.centroids import rescaled_rows, squares_between
from .._utils.checks import is_sparse
from .._utils.messages import InputError
from .._utils.types import Integers
from ..operators import DeMorganTriple
from ._fuzzifier import fuzzifier_for
from ._gross import LEAST_ROWS
from ._problem import Problem
from ._protocol import geometry_of, latent_geometry_of
from ._result import Scores
from ._sample import ROWS_PER_CLUSTER, SEARCH_ROWS, spread_evenly
from ._scoring import Judge

# Every count up to this one is tried. Beyond it the search doubles.
USUAL = 10
# In nats per row of one cluster: a split that gains less counts as gaining this much. Without it
# the ratio of two gains that are next to nothing would be an elbow.
_LEAST_GAIN = 0.1
# An elbow this sharp doubles the score. Tables without a clear count seldom have a sharper one.
_CLEAR_ELBOW = 4
# Silhouettes rise as ever finer parts of wide data are cut, about as this power of their number.
_PARSIMONY = 1 / 3


class CountSearch:
    """The fits of one estimator to one sample of the rows."""

    def __init__(self, problem: Problem, largest: int, triple: DeMorganTriple) -> None:
        """`largest` is the greatest count that is sure to be tried."""
        self.problem, self.triple = problem, triple
        size, total = max(SEARCH_ROWS, ROWS_PER_CLUSTER * largest), float(problem.counts.sum())
        picks, self.weights = spread_evenly(problem.counts, size)
        self.rows, self.evidence = problem.rows(picks), min(total, size)
        gauge = problem.gauge(self.rows, self.weights)
        if is_sparse(self.rows) and problem.settings.get("metric") in ("euclidean", "cosine"):
            # Candidates are fitted where they are judged. Among thousands of columns, fits of many
            # clusters end in poor optima, and a lucky one between those looks like an elbow.
            self.geometry = latent_geometry_of(gauge, self.rows)
            self.rows = self.geometry.coordinates
        else:
            self.geometry = geometry_of(gauge, self.rows)
        points = rescaled_rows(self.geometry.coordinates)._replace(
            weights=self.weights, weight_unit=self.weights.max()
        )
        self.distinct = len(distinct_rows(points, size))
        # No more clusters than this can be judged, and no more than `sound` are tried unasked.
        self.most = int(min(self.distinct, total - 0.5))
        least_rows = LEAST_ROWS * (1 + points.shape[1] * self.geometry.elliptical)
        self.sound = min(self.most, max(LEAST_ROWS, int(self.evidence / least_rows)))
        if self.geometry.reduced:
            # Topics each take an axis, and judging a count takes a fit of twice as many.
            self.sound = min(self.sound, max(USUAL, points.shape[1] // 2))

        self.settings: dict[str, Any] = {}
        if not self.geometry.elliptical:
            # Indices compare only at one m. The one start is near the best hard partition, and
            # keeps a small cluster that the fuzzy objective function would give up.
            own = problem.settings
            if own.get("m") == "auto" and not self.geometry.reduced:
                self.settings["m"] = fuzzifier_for(points, largest)
            self.settings |= {"n_init": 1} if own.get("n_init") == "auto" else {}
        self.models: dict[int, Any] = {}
        self.likelihoods: dict[int, float] = {}
        self.changes: dict[int, dict[str, Any]] = {}
        self._indices: dict[int, dict[str, Any]] = {}
        self._partitions: dict[int, Integers] = {}

    def begin(self, counts: list[int]) -> None:
        """Fit these, and settle which rows are judged."""
        last = self._fit(counts[-1])
        if "m" in self.problem.settings:
            self.settings["m"] = last.m_
        # Round clusters of numbers are all in their centres, so a fit can go on from those.
        numeric = isinstance(self.rows, np.ndarray) and "nominal" not in self.problem.settings
        has_centers = "init" in self.problem.settings and hasattr(last, "cluster_centers_")
        whole = not (self.geometry.elliptical or self.geometry.reduced or self.problem.is_pairwise)
        self.resumes = numeric and has_centers and whole
        # A row that every candidate calls noise is not judged. Any other is, or a candidate
        # would gain by calling a cluster noise.
        self.judged = np.any([self._fit(count).labels_ >= 0 for count in counts], axis=0)
        if not self.judged.any():
            remedy = "Raise {@noise}, or use {@noise:'auto'}."
            raise InputError(
                "all_noise", "Every row is in the noise class.", remedy, argument="noise"
            )
        geometry = geometry_of(last, self.rows)
        geometry = geometry._replace(coordinates=geometry.coordinates[self.judged])
        self.judge = Judge.of(geometry, self.weights[self.judged], self.evidence)
        self.likelihoods[1] = self.judge.likelihood(np.zeros(self.judged.sum(), np.int32))
        self.look_at(*counts)

    def look_at(self, *counts: int) -> None:
        for count in set(counts) - set(self.likelihoods):
            self.likelihoods[count] = self.judge.likelihood(self._hardened(count))

    def improves_beyond(self, count: int) -> bool:
        """Try twice as many clusters, which judging `count` takes. Returns whether that raises the
        likelihood, while no smaller count is as separate as one of the two."""
        beyond = min(2 * count, self.most, max(count + 1, 2 * self.sound))
        self.look_at(count, beyond)
        gain = self.likelihoods[beyond] - self.likelihoods[count]
        # The quartile, as any mean of the silhouettes keeps rising in wide data.
        separation = partial(self._separation, index="silhouette_quartile")
        return gain > _LEAST_GAIN and max(sorted(self.models)[::-1], key=separation) >= count

    def widen(self, counts: list[int], most: int, index: str) -> list[int]:
        """`counts`, with the doublings that the evidence calls for, up to `most`, and with the
        gaps halved until the best count and the sharpest elbow have both their neighbours."""
        # A grid of many clusters shows nothing until the parts are nearly its cells. So the search
        # looks at least as far as the root of the rows, the usual limit (Pal and Bezdek, 1995).
        most, least = min(most, self.sound), max(2 * USUAL, self.evidence**0.5 / 2)
        while counts[-1] < most and (self.improves_beyond(counts[-1]) or counts[-1] < least):
            counts = [*counts, min(2 * counts[-1], most)]
        while True:
            self.look_at(*counts)
            if max(self.likelihoods) <= counts[-1]:
                self.improves_beyond(counts[-1])
            ladder, new = [counts[0], *counts, min(2 * counts[-1], most)], set()
            for best in max(counts, key=self._elbow), self.scores(counts).best(index):
                sides = ladder[counts.index(best)], ladder[counts.index(best) + 2]
                new |= {(best + side + (side > best)) // 2 for side in sides}
            if new <= set(counts):
                return counts
            counts = sorted({*counts, *new})

    def merge_down(self, counts: list[int]) -> None:
        """A fresh fit halves a large cluster before it finds a small one, and soft memberships let
        the large one pull the small one's centre away. So while the best fit, with one of its two
        nearest centres dropped, is as likely, it is replaced: if need be, at a lower m."""
        while self.resumes and (fewer := max(counts, key=self._elbow) - 1) in counts:
            best, settings = self.models[fewer + 1], dict(self.settings, n_clusters=fewer)
            points = self.judge.centers(self._hardened(fewer + 1), fewer + 1)
            gaps = squares_between(points, points) + np.diag(np.full(len(points), np.inf))
            settings["init"] = np.delete(best.cluster_centers_, gaps.min(axis=1).argmin(), axis=0)
            lower = [{"m": (1 + best.m_) / 2}] if self.problem.settings.get("m") == "auto" else []
            for change in [{}, *lower]:
                model = self.problem.fit_to(self.rows, self.weights, **settings | change)
                likelihood = self.judge.likelihood(self._labels(model))
                if likelihood >= self.likelihoods[fewer + 1] - self.judge.price:
                    break
            else:
                return
            self.models[fewer], self.likelihoods[fewer] = model, likelihood
            self.changes[fewer] = change
            self._indices.pop(fewer, None)
            self._partitions.pop(fewer, None)
            if max(counts, key=self._elbow) > fewer:
                return

    def start(self, count: int) -> dict[str, Any]:
        """The settings with which a fit to all rows goes on from that to the sample."""
        init = {"init": self.models[count].cluster_centers_} if self.resumes else {}
        return init | self.changes.get(count, {})

    def scores(self, counts: list[int]) -> Scores:
        rows = [
            {
                "n_clusters": count,
                "auto": self._score(count, persistence),
                "persistence": persistence,
                "likelihood_gain": self.likelihoods[count] - self.likelihoods[1],
                **self._validity(count),
            }
            for count, persistence in zip(counts, map(self._persistence, counts), strict=True)
        ]
        return Scores({name: np.array([row[name] for row in rows]) for name in rows[0]})

    def _score(self, count: int, persistence: float) -> float:
        """The criterion: how separate and persistent the clusters are, and how sharply their gain
        ends."""
        if hasattr(self.models[count], "score_count"):
            return self._elbow(count)
        separation, elbow = self._separation(count), max(self._elbow(count), 0)
        support = persistence**2 * (1 + (elbow / _CLEAR_ELBOW) ** 2)
        return separation * (support / count**_PARSIMONY if separation > 0 else 1)

    def _persistence(self, count: int) -> float:
        """Averaged over the finer fits of up to twice as many clusters. Without any, the next finer
        fit is used. The finest fit is compared with itself."""
        finer = sorted(other for other in self.models if other > count)
        near = [other for other in finer if other <= 2 * count] or finer[:1] or [count]
        own = self._hardened(count)
        kept = [self.judge.persistence(own, self._hardened(other)) for other in near]
        return float(np.mean(kept))

    def _separation(self, count: int, index: str = "capped_silhouette") -> float:
        # A silhouette would cut a long cluster in parts.
        return 1.0 if self.geometry.elliptical else self._validity(count)[index]

    def _elbow(self, count: int) -> float:
        """The scree ratio on the convex hull (Ceulemans and Kiers, 2006): the least gain per
        cluster on the way to `count`, over the most that going on gains per cluster."""
        if hasattr(self.models[count], "score_count"):
            return float(self.models[count].score_count())
        own = self.likelihoods[count]
        others = (one for one in self.likelihoods.items() if one[0] != count)
        gains = [(other > count, (value - own) / (other - count)) for other, value in others]
        reached = min(gain for later, gain in gains if not later)
        beyond = max([0, *(gain for later, gain in gains if later)])
        return reached / (beyond + _LEAST_GAIN / count + self.judge.price)

    def _validity(self, count: int) -> dict[str, Any]:
        if count not in self._indices:
            degrees, n_jobs = self.models[count].memberships_, self.problem.settings.get("n_jobs")
            self._indices[count] = self.judge.indices(degrees[self.judged], self.triple, n_jobs)
        return self._indices[count]

    def _hardened(self, count: int) -> Integers:
        if count not in self._partitions:
            self._partitions[count] = self._labels(self._fit(count))
        return self._partitions[count]

    def _labels(self, model: Any) -> Integers:
        return model.memberships_.argmax(axis=1)[self.judged]

    def _fit(self, count: int) -> Any:
        if count not in self.models:
            settings = {"n_clusters": count, **self.settings}
            self.models[count] = self.problem.fit_to(self.rows, self.weights, **settings)
        return self.models[count]
