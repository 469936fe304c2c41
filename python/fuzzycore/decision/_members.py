"""Any classifier as a criterion: its name, its clones, and their outputs as triangles."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.validation import has_fit_parameter

from .. import classifiers
from .._data.examples import Examples
from .._utils.checks import as_floats
from .._utils.messages import InputError
from .._utils.require import require, require_distinct
from .._utils.types import Doubles, Flags

# Beyond so many clones, numpy's sort beats a network of comparisons.
_MOST_IN_NETWORK = 8


def default_panel(nominal: Flags, n_jobs: int | None) -> list[tuple[str, Any]]:
    """Guijarro's six. The first three give benefits, and the others costs."""
    kinds: dict[str, Any] = {
        "cmeans": classifiers.FuzzyCMeansClassifier,
        "gaussian": classifiers.GaussianBayes,
        "parzen": classifiers.ParzenBayes,
        "som": classifiers.SelfOrganizingMap,
        "lvq": classifiers.LearningVectorQuantization,
        "quantizer": classifiers.VectorQuantizer,
    }
    settings = {"nominal": np.flatnonzero(nominal).tolist(), "calibrate": False, "n_jobs": n_jobs}
    return [(name, kind(**settings)) for name, kind in kinds.items()]


def name_members(estimators: Any) -> list[tuple[str, Any]]:
    """(name, classifier) pairs. A bare classifier is named as `make_pipeline` would name it."""
    rule = "be a list of classifiers or of (name, classifier) pairs"
    require(isinstance(estimators, list | tuple) and estimators, "estimators", rule, estimators)
    kinds = Counter(type(item) for item in estimators)
    members, seen = [], Counter[type]()
    for item in estimators:
        seen[type(item)] += 1
        if isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[0], str):
            name, member = item
        else:
            suffix = f"-{seen[type(item)]}" if kinds[type(item)] > 1 else ""
            name, member = type(item).__name__.lower() + suffix, item
        require(hasattr(member, "fit") and not isinstance(member, type), "estimators", rule, member)
        require("__" not in name, "estimators", "have names without '__'", name)
        members.append((name, member))
    require_distinct([name for name, _ in members], "member")
    return members


def seeded_clone(member: Any, seed: int) -> Any:
    """A clone that draws from `seed` wherever it would have read the global generator."""
    copy = clone(member)
    unseeded = {
        key: seed
        for key, value in copy.get_params().items()
        if value is None and key.rpartition("__")[2] == "random_state"
    }
    return copy.set_params(**unseeded) if unseeded else copy


def fit_weighted(member: Any, X: Any, y: NDArray[Any], examples: Examples) -> Any:
    """A member that takes no weights gets rows that are repeated or thinned by them."""
    if (examples.weights == 1).all():
        member.fit(X, y)
    elif has_fit_parameter(member, "sample_weight"):
        member.fit(X, y, sample_weight=examples.weights)
    else:
        rows = np.arange(len(y))[examples.copies()]
        member.fit(_safe_indexing(X, rows), y[rows])
    return member


def is_cost(member: Any) -> bool:
    if isinstance(member, Pipeline):
        return is_cost(member[-1])
    return hasattr(member, "class_distances")


def check_classes(name: str, member: Any, classes: NDArray[Any]) -> None:
    """Refuse a fitted member whose columns are not the classes, in their order."""
    kind = get_tags(member).estimator_type if isinstance(member, BaseEstimator) else None
    if kind in ("clusterer", "density_estimator") and not hasattr(member, "classes_"):
        problem = "is no classifier: it ignores y, so its clusters are not the classes."
        raise _bad_member(name, problem, "To work without labels, pass its labels as y.")
    if not np.array_equal(getattr(member, "classes_", classes), classes):
        problem = "has the classes {value!r:.200}, where y has {classes!r:.200}, in that order."
        raise _bad_member(name, problem, value=member.classes_, classes=classes)


def outputs(name: str, member: Any, X: Any, classes: NDArray[Any]) -> Doubles:
    """A fitted member's distances, probabilities or votes, of shape (rows, classes)."""
    if is_cost(member):
        scores = _distances(member, X)
    elif hasattr(member, "predict_proba"):
        scores = member.predict_proba(X)
    else:
        scores = np.reshape(member.predict(X), (-1, 1)) == classes
        if not scores.any(axis=1).all():
            raise _bad_member(name, "predicts values that are no class of y.")
    scores = as_floats(scores, f"The output of member {name!r}").astype(np.float64, copy=False)
    if scores.shape != (shape := (count_rows(X), len(classes))):
        problem = (
            "must give one row per sample and one column per class, shape {shape}; got {value}."
        )
        raise _bad_member(name, problem, value=scores.shape, shape=shape)
    least, greatest = scores.min(), scores.max()
    if not np.isfinite([least, greatest]).all() or (least < 0 and is_cost(member)):
        problem = (
            "gave outputs from {least} to {greatest}; they must be finite, and distances 0 or more."
        )
        raise _bad_member(name, problem, least=least, greatest=greatest)
    return scores


def _bad_member(name: str, problem: str, remedy: str = "", **fields: Any) -> InputError:
    problem = "Member {member!r} " + problem
    return InputError("bad_member", problem, remedy, argument="estimators", member=name, **fields)


def count_rows(X: Any) -> int:
    return X.shape[0] if hasattr(X, "shape") else len(X)


def triangles(scores: list[list[Doubles]], rows: slice) -> Doubles:
    """The least, median and greatest of each member's clones: (members, 3, classes, rows)."""
    ratings = np.empty((len(scores), 3, *scores[0][0][rows].T.shape))
    for (lower, middle, upper), clones in zip(ratings, scores, strict=True):
        ranked = _sorted([np.array(output[rows].T, order="C") for output in clones])
        lower[:], middle[:], upper[:] = ranked[0], ranked[len(ranked) // 2], ranked[-1]
        if len(ranked) % 2 == 0:
            middle += (ranked[len(ranked) // 2 - 1] - middle) / 2
    return ratings


def _sorted(layers: list[Doubles]) -> list[Doubles]:
    """Sorts across the layers, entry by entry, and overwrites them."""
    if len(layers) > _MOST_IN_NETWORK:
        return list(np.sort(layers, axis=0))
    spare = np.empty_like(layers[0])
    for end in range(1, len(layers)):
        for at in range(end, 0, -1):
            np.minimum(layers[at - 1], layers[at], out=spare)
            np.maximum(layers[at - 1], layers[at], out=layers[at])
            layers[at - 1], spare = spare, layers[at - 1]
    return layers


def _distances(member: Any, X: Any) -> Any:
    if not isinstance(member, Pipeline):
        return member.class_distances(X)
    return _distances(member[-1], member[:-1].transform(X) if len(member) > 1 else X)
