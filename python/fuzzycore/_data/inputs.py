"""Numeric tables, sample weights and seeds, free of scikit-learn."""

from typing import Any

import numpy as np

from .._utils.checks import as_floats, check_integer, check_range, is_sparse
from .._utils.messages import InputError
from .._utils.require import require_one_per, require_shape
from .._utils.types import Doubles, Floats
from .sparse import SparseTable

WEIGHT_RULE = "weights must be finite and not negative"


def as_table(X: Any) -> Floats:
    """`X` as a float matrix that is not empty. Its values are not looked at."""
    values = as_floats(X, "X")
    check_table_shape(values.shape)
    return values


def as_dense_or_sparse(X: Any) -> Any:
    """As `as_table`, but a sparse matrix becomes a `SparseTable`."""
    if is_sparse(X):
        check_table_shape(X.shape)
        return SparseTable.of(X)
    return X if isinstance(X, SparseTable) else as_table(X)


def check_table_shape(shape: tuple[int, ...], name: str = "X") -> tuple[int, int]:
    remedy = (
        "Reshape your data: {argument}.reshape(-1, 1) for one feature, {argument}.reshape(1, -1) "
        "for one sample, {argument}.reshape(-1, {argument}.shape[-1]) for pixels."
    )
    require_shape(len(shape) == 2, name, "be a 2D array with one row per sample", shape, remedy)
    if 0 in shape:
        raise InputError(
            "empty",
            "{argument} has 0 {what}(s) (shape={shape}) while a minimum of 1 is required.",
            argument=name,
            what="feature" if shape[0] else "sample",
            shape=shape,
        )
    return shape[0], shape[1]


def as_weights(sample_weight: Any, n_samples: int) -> Doubles | None:
    if sample_weight is None:
        return None
    weights = as_floats(sample_weight, "sample_weight")
    if weights.ndim == 0:
        weights = np.full(n_samples, weights)
    require_one_per("row", weights, "sample_weight", n_samples)
    return np.require(check_weights(weights, "sample_weight"), np.float64, ["C", "A"])


def check_weights(weights: Floats, name: str) -> Floats:
    """Finite, not negative, and not all zero."""
    check_range(weights, name, float(np.finfo(weights.dtype).max), WEIGHT_RULE)
    if not weights.any():
        problem = "{argument} is all zero; at least one weight must be positive."
        raise InputError("zero_weights", problem, argument=name)
    return weights


def unknown_class(name: str, label: Any, classes: list[Any], remedy: str = "") -> InputError:
    problem = "{argument} holds {value!r:.80}, which is not among the classes {classes!r:.200}."
    return InputError("unknown_class", problem, remedy, argument=name, value=label, classes=classes)


def draw_seed(random_state: Any) -> int:
    """A 64-bit seed from `random_state`. None draws it from NumPy's global generator, so that
    `np.random.seed` works as it does in scikit-learn."""
    if random_state is None:
        return int(np.random.random() * 2**64)  # noqa: NPY002
    if isinstance(random_state, np.random.Generator | np.random.RandomState):
        return int.from_bytes(random_state.bytes(8))
    return check_integer(random_state, "random_state", 0, 2**64 - 1)
