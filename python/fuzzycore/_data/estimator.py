"""How estimators take in X and y, with checks in scikit-learn's wording."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import exceptions
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .._utils.checks import is_frame
from .._utils.deferred import warn
from .._utils.messages import InputError, Message
from .._utils.types import Doubles, Floats, Indices
from .base import Estimator
from .mixed import (
    Column,
    Encoder,
    keep_informative_missing,
    read_table,
    read_target,
    target_classes,
)


def last_step(estimator: Any) -> Any:
    """That of a Pipeline, or else the estimator itself."""
    return estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator


def match_columns(estimator: BaseEstimator, X: Any, values: Any = None, *, reset: bool) -> None:
    """Record the count and names of X's columns or, without `reset`, check them.

    `values` is X as an array, if that is at hand.
    """
    X = X if values is None or is_frame(X) else values
    # scikit-learn's general check costs as much as a small prediction.
    unnamed = type(X) is np.ndarray and not hasattr(estimator, "feature_names_in_")
    if unnamed and reset:
        estimator.n_features_in_ = X.shape[1]
    if unnamed and estimator.n_features_in_ == X.shape[1]:
        return
    in_pandas = is_frame(X) and type(X).__module__.startswith("pandas")
    names = list(X.columns) if reset and in_pandas else []
    if names and len(names) == len({name for name in names if type(name) is str}):
        estimator.n_features_in_, estimator.feature_names_in_ = len(names), np.array(names, object)
        return
    table = X if hasattr(X, "shape") else np.asarray(X)
    try:
        validate_data(estimator, table, reset=reset, skip_check_array=True)
    except ValueError as error:
        # scikit-learn's checks need its text with its line breaks, which a field would not keep.
        problem = str(error).replace("{", "{{").replace("}", "}}")
        raise InputError("wrong_columns", problem, argument="X") from None


class MixedTableEstimator(Estimator):
    """An estimator with a `nominal` parameter. Its X may hold categories and missing values."""

    nominal: Any
    _encoder: Encoder

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        """Around the body of `fit`: a failure or an interrupt leaves the earlier model whole."""
        before = dict(vars(self))
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

    def _learn_table(self, X: Any, default_nominal: Any = None) -> Floats:
        """X encoded, for `fit`. Sets `_encoder`, `n_features_in_` and `feature_names_in_`."""
        encoder, values = Encoder.learn(
            X, default_nominal if self.nominal is None else self.nominal
        )
        match_columns(self, X, values, reset=True)
        self._encoder = encoder
        return values

    def _learn_missing(self, values: Floats, target: Any, counts: Doubles | None = None) -> Floats:
        """After `_learn_table`: makes "missing" a value wherever it predicts `target`."""
        self._encoder, marked = keep_informative_missing(self._encoder, values, target, counts)
        return marked

    def _encode_table(self, X: Any) -> Floats:
        """X encoded as at `fit`, after checking that there was one and that the columns match."""
        if not hasattr(self, "_encoder"):
            check_is_fitted(self, "_encoder")
        table = read_table(X)
        match_columns(self, X, table.array, reset=False)
        return self._encoder.encode(table)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class DataConversionWarning(Message, exceptions.DataConversionWarning):
    """scikit-learn's warning, with fields. Its checks look for this name."""


def as_target(y: Any, n_samples: int) -> Column:
    """`y` as one column, with scikit-learn's warning if it came as a table."""
    column = read_target(y, n_samples)
    if len(y.shape if hasattr(y, "shape") else np.asarray(y).shape) == 2:
        problem = "A column-vector y was passed when a 1d array was expected."
        remedy = "Please change the shape of y to (n_samples,), for example using ravel()."
        warn(DataConversionWarning("wrong_shape", problem, remedy, argument="y"))
    return column


def as_classes(y: Any, n_samples: int) -> tuple[NDArray[Any], Indices]:
    """A classifier's `classes_`, and each row's place among them."""
    classes, codes = target_classes(as_target(y, n_samples))
    if classes.dtype.kind == "f" and (fractions := classes[classes % 1 != 0]).size:
        raise InputError(
            "continuous_target",
            "Unknown label type: continuous. {argument} holds {value}, "
            "and a classifier needs classes.",
            "Use a regressor, or turn the values into strings.",
            argument="y",
            value=fractions[0],
        )
    return classes, codes


def check_enough_rows(n_clusters: int, n_samples: int) -> None:
    if n_clusters > n_samples:
        raise InputError(
            "too_few_rows",
            "n_samples={rows} should be >= {@n_clusters:{value}}.",
            "Ask for fewer clusters, or transpose {@X} if its columns are the samples.",
            argument="n_clusters",
            value=n_clusters,
            rows=n_samples,
        )
