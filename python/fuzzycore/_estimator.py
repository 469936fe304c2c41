"""What estimators share: checks in scikit-learn's wording, seeds and progress bars."""

import secrets
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import DataConversionWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ._checks import Floats, as_floats, check_integer, check_range
from ._mixed import Column, Encoder, read_table, read_target, target_classes
from ._space import Doubles

Progress = Callable[[int], None]

WEIGHT_RULE = "weights must be finite and not negative"


def as_table(X: Any) -> Floats:
    """`X` as a float matrix that is not empty. Its values are not looked at."""
    values = as_floats(X, "X")
    check_table_shape(values.shape)
    return values


def check_table_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(
            f"X must be a 2D array with one row a sample, got shape {shape}. Reshape your "
            "data: X.reshape(-1, 1) for one feature, X.reshape(-1, X.shape[-1]) for pixels."
        )
    if 0 in shape:
        raise ValueError(
            f"X has 0 {'feature' if shape[0] else 'sample'}(s) (shape={shape}) "
            "while a minimum of 1 is required."
        )


def match_columns(estimator: BaseEstimator, X: Any, *, reset: bool) -> None:
    """Record the count and names of X's columns or, without `reset`, check them."""
    # scikit-learn's general check costs as much as a small prediction.
    unnamed = type(X) is np.ndarray and not hasattr(estimator, "feature_names_in_")
    if unnamed and reset:
        estimator.n_features_in_ = X.shape[1]
    if unnamed and estimator.n_features_in_ == X.shape[1]:
        return
    table = X if hasattr(X, "shape") else np.asarray(X)
    validate_data(estimator, table, reset=reset, skip_check_array=True)


class MixedTableEstimator(BaseEstimator):
    """An estimator with a `nominal` parameter, whose X may hold categories and holes."""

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
        match_columns(self, X if hasattr(type(X), "columns") else values, reset=True)
        self._encoder = encoder
        return values

    def _encode_table(self, X: Any) -> Floats:
        """X encoded as at `fit`, after checking that there was one and that the columns match."""
        if not hasattr(self, "_encoder"):
            check_is_fitted(self, "_encoder")
        table = read_table(X)
        match_columns(self, X if hasattr(type(X), "columns") else table.array, reset=False)
        return self._encoder.encode(table)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def as_target(y: Any, n_samples: int) -> Column:
    """`y` as one column, with scikit-learn's warning if it came as a table."""
    column = read_target(y, n_samples)
    if len(y.shape if hasattr(y, "shape") else np.asarray(y).shape) == 2:
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected. "
            "Please change the shape of y to (n_samples,), for example using ravel().",
            DataConversionWarning,
            stacklevel=3,
        )
    return column


def as_classes(y: Any, n_samples: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """A classifier's `classes_`, and each row's place among them."""
    classes, codes = target_classes(as_target(y, n_samples))
    if classes.dtype.kind == "f" and (fractions := classes[classes % 1 != 0]).size:
        raise ValueError(
            f"Unknown label type: continuous. y holds {fractions[0]}, and a classifier needs "
            "classes. Use a regressor, or turn the values into strings."
        )
    return classes, codes


def as_weights(sample_weight: Any, n_samples: int) -> Doubles | None:
    if sample_weight is None:
        return None
    weights = as_floats(sample_weight, "sample_weight")
    if weights.ndim == 0:
        weights = np.full(n_samples, weights)
    if weights.shape != (n_samples,):
        raise ValueError(
            f"sample_weight must have one weight a row, shape {(n_samples,)}; "
            f"got shape {weights.shape}."
        )
    largest = float(np.finfo(weights.dtype).max)
    check_range(weights, "sample_weight", largest, WEIGHT_RULE)
    if not weights.any():
        raise ValueError("sample_weight is all zero; at least one weight must be positive.")
    return np.require(weights, np.float64, ["C", "A"])


def check_enough_rows(n_clusters: int, n_samples: int) -> None:
    if n_clusters > n_samples:
        raise ValueError(
            f"n_samples={n_samples} should be >= n_clusters={n_clusters}. Ask for fewer "
            "clusters, or transpose X if its columns are the samples."
        )


def draw_seed(random_state: Any) -> int:
    """A 64-bit seed from `random_state` alone: no global generator is read."""
    if random_state is None:
        return secrets.randbits(64)
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes(random_state.bytes(8))
    return check_integer(random_state, "random_state", 0, 2**64 - 1)


@contextmanager
def progress_bar(shown: bool, title: str, most: int) -> Iterator[Progress | None]:
    """A callback that takes the passes done so far, out of `most` at the most."""
    if not shown:
        yield None
        return
    from tqdm.auto import tqdm

    with tqdm(desc=title, total=most, unit="pass") as bar:

        def advance(done: int) -> None:
            bar.update(done - bar.n)

        yield advance
        bar.total = bar.n
