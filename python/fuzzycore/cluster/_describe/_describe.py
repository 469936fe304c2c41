"""`describe`."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from ..._data.estimator import last_step
from ..._data.inputs import as_weights
from ..._data.mixed import Encoder, as_python
from ..._data.partition import Partition, require_rows
from ..._utils.checks import check_integer, is_sparse
from ..._utils.indices import rows_by_label
from ..._utils.messages import InputError, worded_as
from ..._utils.require import require, require_shape
from ..._utils.types import Floats, Integers
from ._columns import Groups, Moments, association, count_categories
from ._description import Description
from ._influence import Measure


def describe(
    model: Any,
    X: Any = None,
    *,
    nominal: Any = None,
    feature_names: Sequence[Hashable] | None = None,
    row_names: Sequence[Hashable] | None = None,
    n_typical: int = 3,
    sample_weight: ArrayLike | None = None,
) -> Description:
    """What each cluster is like: its size, means, category shares and typical rows.

    A row counts in the cluster of its label. Noise and outliers are left out.

    Parameters
    ----------
    model : a fitted clusterer, a Pipeline that ends in one, or memberships
    X : array, data frame or sparse matrix, with the rows of the fit in their order
        It may have other columns than the fit had, and categories and missing values. Without
        it, or with a matrix of dissimilarities, there are only sizes and typical rows.
    nominal : column names or indices, default=those of the model
        Columns of numbers to treat as categories.
    feature_names, row_names : sequences, default=those of a frame, or else positions
    n_typical : int, default=3
        How many typical rows to name per cluster.
    sample_weight : array of shape (n_samples,), optional

    Returns
    -------
    Description
        It prints as a table with one column per cluster.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from fuzzycore import FuzzyCMeans
    >>> wine = load_wine(as_frame=True).data
    >>> describe(FuzzyCMeans(3, random_state=0).fit(wine), wine).driver
    'proline'
    """
    count = check_integer(n_typical, "n_typical", 0)
    labels, memberships = _partition(model, X)
    encoder = None
    values: Any = np.empty((len(labels), 0))
    if has_columns := not (X is None or _is_matrix_of(model, X, len(labels))):
        encoder, values = (None, X := X.tocsr()) if is_sparse(X) else Encoder.learn(X, nominal)
    remedy = "To describe new rows, pass model.predict_proba(X) in place of the model."
    rule = "have the {rows:,} rows that the model was fitted to"
    require_shape(values.shape[0] == len(labels), "X", rule, values.shape, remedy, rows=len(labels))
    own_names = (encoder and encoder.names) or [f"x{at}" for at in range(values.shape[1])]
    names = _as_names(feature_names, own_names, "feature_names")
    index = X.index if hasattr(type(X), "iloc") else range(len(labels))
    rows = _as_names(row_names, index, "row_names")
    given = as_weights(sample_weight, len(labels))
    weights = np.where(labels >= 0, 1.0 if given is None else given, 0.0)
    require_rows(weights > 0)
    clusters = labels.max() + 1 if memberships is None else memberships.shape[1]
    groups = Groups(np.maximum(labels, 0), weights / weights.max(), int(clusters))

    measure = Measure.of(model, X, own_names, groups) if has_columns else None
    if measure and encoder and nominal is None and model is last_step(model):
        encoder, values = _with_nominal_of(measure, X, encoder, values)
    with np.errstate(invalid="ignore", divide="ignore"):
        columns = _describe_columns(encoder, values, groups, names)
        influence = np.full(len(names), np.nan)
        if measure:
            influence = measure.influence(values, columns["explained"], groups)
    distances = measure.distances() if measure and count else None
    typical = _typical_rows(groups, memberships if distances is None else -distances, count)
    sizes = np.bincount(labels + 1, minlength=clusters + 1)
    return Description(
        sizes=sizes[1:],
        weights=groups.sizes() / groups.weights.sum(),
        n_noise=int(sizes[0]),
        columns=tuple(names),
        influence=influence,
        typical=tuple(tuple(as_python(rows[at]) for at in found) for found in typical),
        is_sparse=is_sparse(X),
        **columns,
    )


def _is_matrix_of(model: Any, X: Any, size: int) -> bool:
    pairwise = hasattr(model, "fit") and get_tags(model).input_tags.pairwise
    return pairwise and np.shape(X) in ((size, size), (size * (size - 1) // 2,))


def _partition(model: Any, X: Any) -> tuple[Integers, Floats | None]:
    """The labels, and the memberships if there are any."""
    if hasattr(model, "fit"):
        check_is_fitted(last := last_step(model))
        if not hasattr(last, "labels_"):
            if X is None or not hasattr(model, "predict_proba"):
                problem = "The model has no labels_, as a loaded one does not, so give {argument}."
                raise InputError("not_saved", problem, argument="X")
            return np.asarray(model.predict(X)), np.asarray(model.predict_proba(X))
        degrees = getattr(last, "memberships_", None)
        return np.asarray(last.labels_), None if degrees is None else np.asarray(degrees)
    with worded_as({"U": "model"}):
        partition = Partition.of(model, None)
    counted = partition.counted(partition.row_sums())
    return np.where(counted, partition.memberships.argmax(axis=1), -1), partition.memberships


def _with_nominal_of(
    measure: Measure, X: Any, encoder: Encoder, values: Floats
) -> tuple[Encoder, Floats]:
    """X read again if the model takes some of its numbers as categories."""
    if (nominal := getattr(measure.model, "nominal", None)) is None:
        return encoder, values
    learnt, _ = Encoder.learn(measure.table[:1], nominal)
    return Encoder.learn(X, np.compress(learnt.nominal, measure.columns))


def _as_names(given: Any, default: Any, argument: str) -> Any:
    if given is None:
        return default
    require(
        len(given) == len(default), argument, "have {count:,} names", len(given), count=len(default)
    )
    return given.to_numpy() if hasattr(given, "to_numpy") else given


def _describe_columns(
    encoder: Encoder | None, values: Any, groups: Groups, names: Sequence[Hashable]
) -> dict[str, Any]:
    moments = Moments.of(values, groups)
    means, explained, shares = moments.means().T, moments.explained(), {}
    for at, labels in enumerate(encoder.categories if encoder else ()):
        if encoder and (labels := labels or encoder.orders.get(at)):
            counts = count_categories(values[:, at], len(labels), groups)
            known = np.count_nonzero(groups.weights[~np.isnan(values[:, at])])
            means[at], explained[at] = np.nan, association(counts, int(known))
            shares[names[at]] = dict(zip(labels, counts / counts.sum(axis=0), strict=True))
    return {
        "means": means,
        "shares": shares,
        "observed": (moments.counts / groups.sizes()[:, None]).T.round(12),
        "explained": explained,
        "times": {names[at]: kind for at, kind in encoder.times.items()} if encoder else {},
    }


def _typical_rows(groups: Groups, merits: Floats | None, count: int) -> list[list[int]]:
    """Each cluster's rows of greatest merit; of equals, the first."""
    if merits is None or not count:
        return [[]] * groups.n_clusters
    rows, typical = np.flatnonzero(groups.weights), []
    for cluster, places in enumerate(rows_by_label(groups.labels[rows], groups.n_clusters)):
        if len(own := rows[places]) > count:
            own = own[(merit := merits[own, cluster]) >= np.partition(merit, -count)[-count]]
        typical.append(own[np.argsort(-merits[own, cluster], kind="stable")[:count]].tolist())
    return typical
