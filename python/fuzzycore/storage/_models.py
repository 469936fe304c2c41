"""`save` and `load`."""

import os
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._utils.drafts import AnyPath, naming_file, replacing_file
from .._utils.messages import InputError, MalformedError
from .._utils.require import require_type
from ._archive import read_archive, write_archive
from ._parts import name_of
from ._values import Arrays, decode, encode

_OTHER_MODELS = ["image.Segmentation", "image.ImageClassification"]
_OTHER_MODELS += ["inference.RuleSystem", "schemes.GraphScheme"]


def save(model: Any, path: AnyPath) -> None:
    """Write a fitted model to a file that holds only JSON and plain arrays.

    The file is written whole or not at all. It holds what prediction needs, so the results for
    the training rows, such as `memberships_` and `labels_`, are left out.

    Parameters
    ----------
    model : a fitted fuzzycore estimator, Segmentation, RuleSystem or GraphScheme
        Or an ImageClassification, or a Pipeline of these estimators and StandardScaler.
        Any other part is refused.
    path : str or path

    Examples
    --------
    >>> from fuzzycore import FuzzyCMeans
    >>> path = getfixture("tmp_path") / "clusters.fuzzy"
    >>> save(FuzzyCMeans(2, init=[[0], [9]]).fit([[0], [1], [9], [10]]), path)
    >>> load(path).predict([[2], [8]]).tolist()
    [0, 1]
    """
    save_with_notes(model, path, {})


def load(path: AnyPath) -> Any:
    """Read a model that `save` wrote, in this release or an earlier one.

    It runs no code from the file, and refuses one whose parts do not fit together. The model
    predicts exactly as the saved one did.
    """
    return load_with_notes(path)[0]


def save_with_notes(model: Any, path: AnyPath, notes: dict[str, Any]) -> None:
    """As `save`, with plain values of your own beside the model."""
    arrays: Arrays = {}
    content = {"model": encode(model, arrays, "model"), "notes": encode(notes, arrays, "notes")}
    require_type(_is_model(model), "model", "be a fitted estimator or a segmentation", model)
    if isinstance(model, BaseEstimator):
        check_is_fitted(model)
    with replacing_file(path) as draft, draft.open("wb") as file:
        write_archive(file, content, [array for _, array in arrays.values()])
        file.flush()
        os.fsync(file.fileno())


def load_with_notes(path: AnyPath) -> tuple[Any, dict[str, Any]]:
    """The model and the notes that `save_with_notes` wrote."""
    name = os.fspath(path)
    with naming_file(name, "read"), open(name, "rb") as file:
        try:
            document, arrays = read_archive(file, name)
            model, notes = (decode(document[key], arrays) for key in ("model", "notes"))
            if not (_is_model(model) and isinstance(notes, dict)):
                raise MalformedError("it holds no model")
            if isinstance(model, BaseEstimator):
                check_is_fitted(model)
        except Exception as error:  # zipfile, json and numpy each fail on damage in their own ways.
            is_limit = getattr(error, "kind", "") in ("too_large", "newer_file")
            if is_limit or isinstance(error, ImportError | MemoryError):
                raise
            problem = "{name} is damaged, or is not a fuzzycore model file ({reason:.120})."
            reason = f"{type(error).__name__}: {error}"
            raise InputError("damaged_file", problem, name=name, reason=reason) from error
    return model, notes


def _is_model(model: Any) -> bool:
    return isinstance(model, BaseEstimator) or name_of(type(model)) in _OTHER_MODELS
