"""Checks that the parts of a loaded model fit together, which checksums cannot show."""

import warnings
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from .._data.base import Estimator
from .._utils.messages import InputError, MalformedError

_WIDEST_TRIAL = 2**27
_MODELS_FAULTS = "wrong_shape", "wrong_columns", "empty", "not_finite"


def check_part(name: str, part: Any) -> None:
    """A part whose arrays hold positions in one another says itself whether it `_is_consistent`."""
    if not (getattr(part, "_is_consistent", lambda: True)() and _fits_its_clusters(name, part)):
        raise MalformedError(f"the arrays of its {name} do not fit together")
    takes_rows = isinstance(part, Estimator | StandardScaler) and hasattr(part, "n_features_in_")
    if takes_rows and part.n_features_in_ <= _WIDEST_TRIAL:
        _try_one_row(part)


def _fits_its_clusters(name: str, part: Any) -> bool:
    if name == "image.Classes":
        centers = part.model.cluster_centers_
        return sorted(part.order) == [*range(len(centers))] and part.centers.shape == centers.shape
    # The lists in a rule of c-means have one number per cluster.
    names = "scales", "totals", "volumes"
    lists = [getattr(own, one, None) for own in getattr(part, "_rule", ()) for one in names]
    return all(
        len(own) == len(part.cluster_centers_) for own in lists if own is not None and len(own)
    )


def _try_one_row(model: Any) -> None:
    """Prediction uses every field, so it fails if one has the wrong shape or type."""
    row = np.linspace(0.27, 0.73, model.n_features_in_)[None]
    with warnings.catch_warnings(action="ignore"):  # The row has no names, and may be far out.
        try:
            for method in "predict", "predict_proba", "predict_possibility", "transform":
                if hasattr(model, method):
                    getattr(model, method)(row)
        except InputError as error:
            # A sound model may refuse the values of this row, but not its shape.
            if error.argument != "X" or error.kind in _MODELS_FAULTS:
                raise
