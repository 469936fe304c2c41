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
# For each column, or each cluster.
_REFERENCE_ROWS_EACH = 64
_REFERENCE_STARTS = 3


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
    # How many independent rows the sample is worth.
    evidence: float

    def fits(self) -> list[Fit]:
        """Each candidate's, at the m of the largest, which is the first to collapse."""
        *smaller, largest = self.candidates
        last = fit(self.estimator, *self.sample, n_clusters=largest)
        last.model.set_params(m=last.model.m_)
        return [*(fit(last.model, *self.sample, n_clusters=count) for count in smaller), last]

    def scores(self, models: list[Any]) -> Scores:
        points = Points.of(self.sample.coordinates(models[0]._space))
        noise = self._reference(points, models)
        noise_points, rows, kept = Points.of(noise), [], []
        for model in models:
            trial = Trial.of(model, points, self.sample.weights)
            chance = Trial.of(self._fit_reference(model, noise), noise_points, None)
            quality = trial.quality(self.triple)
            kept.append(trial.kept)
            rows.append(
                {
                    "polynomial": quality.distance,
                    "is_quality": quality.is_quality,
                    **trial.indices(self.sample.total, self._silhouettes(trial)),
                    "separation": trial.separation(self.evidence),
                    "compactness_gain": chance.log_cost() - trial.log_cost(),
                    # Its margin holds for the default triple.
                    "crispness_gain": chance.quality(None).distance - trial.quality(None).distance,
                }
            )
        columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        votes = vote(columns, np.array(kept))
        return Scores(n_clusters=np.array(self.candidates), auto=votes, **columns)

    def _reference(self, points: Points, models: list[Any]) -> Doubles:
        """Noise like the rows that some candidate has in a cluster."""
        weights = Rows.of(*self.sample).relative_weights()
        weights = weights * np.any([model.labels_ >= 0 for model in models], axis=0)
        # Beyond this, more rows would change the reference's scores no more.
        enough = _REFERENCE_ROWS_EACH * max(16, len(points.shift), self.candidates[-1])
        size = max(round(min(self.evidence, enough)), self.candidates[-1] + 1)
        return uniform_like(points, weights, size, self.estimator.random_state)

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
            drawn, weights = draw(rows, _SILHOUETTE_ROWS, [], self.estimator.random_state, n_jobs)
            points = points.only(drawn)
            partition = Partition(partition.memberships[drawn], weights, partition.weight_unit)
        return Silhouettes.of(points, partition, n_jobs)
