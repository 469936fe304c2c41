"""Choosing the estimator, and fitting it."""

import warnings
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ...._data.estimator import last_step
from ...._data.scaling import Standardizer
from ...._utils.types import Floats, Integers
from ....cluster import Description, FuzzyCMeans, describe
from ....selection import (
    Selection,
    Stability,
    find_outliers,
    fit_without_outliers,
    select_n_clusters,
    stability,
)
from ..._progress import doing
from ...commands.clustering import Cluster
from .. import _fitting
from ._input import NEED_WHOLE_ROWS, Input

_CMEANS_METRICS = {"columns": "diagonal", "rows": "correlation", "none": "euclidean"}
_PAIR_METRICS = _CMEANS_METRICS | {"columns": "seuclidean"}


class Result(NamedTuple):
    """Cluster k is the model's ``order[k]``: the largest first, whatever the seed."""

    method: str
    # Fitted to `Input.X`. It may be a Pipeline.
    model: Any
    selection: Selection | None
    order: Integers
    # These go by the new numbers.
    labels: Integers
    memberships: Floats
    description: Description
    stability: Stability | None

    @property
    def clusterer(self) -> Any:
        return last_step(self.model)


def fit(data: Input, options: Cluster) -> Result:
    method: str = options.method
    if method == "fcm" and (data.items or data.categories):
        method = "relational" if data.items else "prototypes"
    estimator = _fitting.estimator(options, method, **_settings(data, method, options))
    doing("Looking for clusters")
    if method == "density":
        model, selection = _fit_density(estimator, data, options), None
    else:
        model, selection = _fit_best_count(estimator, data.X, options)

    found, clusterer = _describe(model, data, options), last_step(model)
    order = np.lexsort([*found.means[:8][::-1], -found.sizes])
    labels = np.append(order.argsort(), -1)[clusterer.labels_]
    memberships, stable = clusterer.memberships_.take(order, axis=1), None
    if options.stability or options.plot_kind == "stability":
        doing("Refitting on resamples")
        own = stability(model, data.X, random_state=options.seed)
        stable = Stability(own.resamples[:, order], own.sizes[order])
    found = found.reordered(order)
    return Result(method, model, selection, order, labels, memberships, found, stable)


def _settings(data: Input, method: str, options: Cluster) -> dict[str, Any]:
    # The reader has decided which columns are categories, even where they look like numbers.
    nominal = {"nominal": data.categories or None}
    if data.items:
        return {"metric": "precomputed_distance" if method == "density" else "precomputed"}
    if method == "prototypes":
        return nominal
    if method == "density":
        return nominal | {"metric": "correlation" if options.scale == "rows" else "auto"}
    if method in ("relational", "medoids"):
        return nominal | {"metric": "gower" if _is_mixed(data) else _PAIR_METRICS[options.scale]}
    missing = "partial" if data.has_gaps and method not in NEED_WHOLE_ROWS else "error"
    return {"metric": _CMEANS_METRICS[options.scale], "missing": missing}


def _is_mixed(data: Input) -> bool:
    return bool(data.categories or (data.has_gaps and np.isnan(data.X).any()))


def _fit_best_count(model: Any, X: Any, options: Cluster) -> tuple[Any, Selection]:
    counts, screen = _fitting.candidates(options), not options.keep_outliers
    select = partial(select_n_clusters, candidates=counts, estimator=model, outliers=screen)
    if options.clusters is None:
        return (selection := select(X)).model, selection
    with warnings.catch_warnings(action="ignore"):  # They are about clusters that nobody sees.
        selection = select(_fitting.sample(X, options))
    doing(f"Fitting {options.clusters} clusters")
    model.set_params(n_clusters=options.clusters)
    return fit_without_outliers(model, X) if screen else model.fit(X), selection


def _fit_density(model: Any, data: Input, options: Cluster) -> Any:
    X, model = data.X, model.set_params(n_clusters=options.clusters or "auto")
    if data.items or options.scale != "columns" or _is_mixed(data):
        return model.fit(X)
    # An outlier would swell its column's scale, and so silence the column.
    scaler = StandardScaler().fit(X[~find_outliers(X, estimator=FuzzyCMeans(metric="diagonal"))])
    return make_pipeline(scaler, model.fit(scaler.transform(X)))


def _describe(model: Any, data: Input, options: Cluster) -> Description:
    if data.items:
        return describe(model, row_names=data.items)
    X = Standardizer.learn(data.X.T).apply(data.X.T).T if options.scale == "rows" else data.X
    names: dict[str, Any] = {"feature_names": data.columns, "row_names": data.row_names}
    return describe(model, X, nominal=data.categories or None, **names)
