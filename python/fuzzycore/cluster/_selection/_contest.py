"""Fitting every candidate to the sample and to noise, and scoring the fits."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from ..._space import Doubles, Rows
from ...operators import DeMorganTriple
from ...validity._partition import Partition
from ...validity._points import Points
from ...validity._silhouette import Silhouettes
from ._result import Scores
from ._rule import vote
from ._sample import Sample, draw, uniform_like
from ._trial import Trial

_SILHOUETTE_ROWS = 2048
_REFERENCE_ROWS, _REFERENCE_ROWS_A_COLUMN = 1024, 64
_REFERENCE_STARTS = 3
M_FROM = -1


class Fit(NamedTuple):
    """A fitted model, and the warnings that matter only if it wins."""

    model: Any
    doubts: list[warnings.WarningMessage]


def fit(estimator: Any, X: Any, weights: Doubles | None, **settings: Any) -> Fit:
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", ConvergenceWarning)
        model = clone(estimator).set_params(**settings).fit(X, sample_weight=weights)
    return Fit(model, doubts)


class Contest(NamedTuple):
    estimator: Any
    sample: Sample
    candidates: list[int]
    triple: DeMorganTriple
    seed: int

    def fits(self) -> list[Fit]:
        """Each candidate's, all at one m."""
        m = self.estimator.m
        if isinstance(m, str):
            m = fit(self.estimator, *self.sample, n_clusters=self.candidates[M_FROM]).model.m_
        return [
            fit(self.estimator, *self.sample, n_clusters=count, m=m) for count in self.candidates
        ]

    def scores(self, models: list[Any], sample_rows: int) -> Scores:
        """`sample_rows` is the most rows that a sample of these data would have."""
        points = Points.of(self.sample.coordinates(models[0]._space))
        noise = self._reference(points, models, sample_rows)
        noise_points, count = Points.of(noise), self.sample.total
        rows, kept = [], []
        for model in models:
            trial = Trial.of(model, points, self.sample.weights)
            chance = Trial.of(self._fit_reference(model, noise), noise_points, None)
            quality, standard = trial.quality(self.triple), trial.quality(None)
            kept.append(trial.kept)
            rows.append(
                {
                    "polynomial": quality.distance,
                    "is_quality": quality.is_quality,
                    **trial.indices(count, self._silhouettes(trial)),
                    "compactness_gain": chance.log_cost() - trial.log_cost(),
                    "crispness_gain": chance.quality(None).distance - standard.distance,
                }
            )
        columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        return Scores(
            n_clusters=np.array(self.candidates), auto=vote(columns, np.array(kept)), **columns
        )

    def _reference(self, points: Points, models: list[Any], sample_rows: int) -> Doubles:
        """Noise like the rows that some candidate has in a cluster."""
        weights = Rows.of(*self.sample).relative_weights()
        weights = weights * np.any([model.labels_ >= 0 for model in models], axis=0)
        enough = max(
            _REFERENCE_ROWS, _REFERENCE_ROWS_A_COLUMN * max(len(points.shift), self.candidates[-1])
        )
        size = round(min(self.sample.total, enough, sample_rows))
        return uniform_like(points, weights, size, self.seed)

    def _fit_reference(self, model: Any, noise: Doubles) -> Any:
        # The noise is in the metric's coordinates already, and has no outliers.
        metric = "correlation" if model._space.row_scaling else "euclidean"
        plain = {"metric": metric, "noise": None, "n_init": _REFERENCE_STARTS}
        known = model.get_params()
        return fit(
            model, noise, None, **{name: plain[name] for name in plain if name in known}
        ).model

    def _silhouettes(self, trial: Trial) -> Silhouettes | None:
        points, partition, n_jobs = trial.points, trial.partition, self.estimator.n_jobs
        if len(points.values) > 1.25 * _SILHOUETTE_ROWS:
            rows = Rows.of(points.values, np.ascontiguousarray(partition.weights))
            drawn, weights = draw(rows, _SILHOUETTE_ROWS, [], self.seed, n_jobs)
            points = points.only(drawn)
            partition = Partition(partition.memberships[drawn], weights, partition.weight_unit)
        return Silhouettes.of(points, partition, n_jobs)
