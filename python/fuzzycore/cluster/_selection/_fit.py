"""Fitting copies of an estimator."""

import warnings
from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from ._sample import Sample


class Fit(NamedTuple):
    """A fitted model, and the warnings that matter only if it wins."""

    model: Any
    doubts: list[warnings.WarningMessage]


def fit(estimator: Any, X: Any, weights: Any, **settings: Any) -> Fit:
    with warnings.catch_warnings(record=True) as doubts:
        warnings.simplefilter("always", ConvergenceWarning)
        model = clone(estimator).set_params(**settings).fit(X, sample_weight=weights)
    return Fit(model, doubts)


def fit_candidates(estimator: Any, sample: Sample, candidates: list[int]) -> list[Fit]:
    """All at the m of the largest, which is the first to collapse."""
    *smaller, largest = candidates
    last = fit(estimator, *sample, n_clusters=largest)
    last.model.set_params(m=last.model.m_)
    return [*(fit(last.model, *sample, n_clusters=count) for count in smaller), last]
