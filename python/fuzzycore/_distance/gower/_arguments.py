"""Weights, ranges, thresholds and targets, from what users pass."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..._data.inputs import WEIGHT_RULE, check_weights
from ..._data.mixed import FEW_VALUES, Column, Encoder, is_nominal, target_classes, target_numbers
from ..._utils.checks import (
    as_floats,
    check_choice,
    check_degree,
    entry_error,
)
from ..._utils.indices import rows_by_label
from ..._utils.messages import InputError
from ..._utils.require import (
    require_at_most,
    require_distinct,
    require_one_per,
    require_type,
)
from ..._utils.types import Doubles, Flags, Floats, Indices
from ._measure import GowerSimilarity
from ._scales import Scales

# The metric's names. They differ where a level is given: as a distance, or as a degree.
GOWER = "gower", "similarity"

_TOLERANCE = 1e-9
# A threshold of 1 asks for equal rows, and two times a second apart differ by less than the above.
_TOLERANCE_AT_ONE = 1e-15
_MOST_ROWS = 2_000_000


class Target(NamedTuple):
    """The target as a table of one column: the codes of classes, or numbers."""

    values: Doubles
    scales: Scales

    @classmethod
    def of(cls, values: Any, *, classes: bool) -> Self:
        column = np.asarray(values, np.float64)[:, None]
        return cls(column, Scales.of(column, np.array([classes])))

    @classmethod
    def read(cls, column: Column, kind: str) -> Self:
        """Under "auto", floats are numbers, and so are integers of many distinct values."""
        kind = check_choice(kind, "target", ("auto", "class", "numeric"))
        if kind == "class" or (kind == "auto" and is_nominal(column)):
            return cls.of(target_classes(column)[1], classes=True)
        if kind == "auto" and not (isinstance(column, np.ndarray) and column.dtype.kind == "f"):
            labels, codes = target_classes(column)
            if labels.dtype.kind in "iu" and len(labels) <= FEW_VALUES:
                return cls.of(codes, classes=True)
        return cls.of(target_numbers(column), classes=False)

    @property
    def has_classes(self) -> bool:
        return bool(self.scales.nominal[0])

    @property
    def column(self) -> NDArray[Any]:
        """Integers for classes, and floats for numbers."""
        return self.values[:, 0].astype(np.intp if self.has_classes else np.float64)

    def members(self) -> list[Indices]:
        """The rows of each class, in order."""
        return rows_by_label(self.column)

    @property
    def gower(self) -> GowerSimilarity:
        return GowerSimilarity.of(self.scales, np.ones(1))


def as_feature_weights(weights: Any, encoder: Encoder, name: str = "weights") -> Doubles:
    """One weight per column, summing to 1. None is uniform; a column not named has no weight."""
    if weights is None:
        return np.full(len(encoder.categories), 1 / len(encoder.categories))
    values = _by_column(weights, encoder, name, 0)
    _refuse(~np.isfinite(values) | (values < 0), values, encoder, name, WEIGHT_RULE)
    values = values / check_weights(values, name).max()
    return values / values.sum()


def as_ranges(ranges: Any, encoder: Encoder, scales: Scales) -> Doubles | None:
    """One range per column, NaN where the observed one stands."""
    if ranges is None:
        return None
    values = _by_column(ranges, encoder, "ranges", np.nan)
    wrong = (values < 0) | np.isinf(values) | ((values == 0) & scales.varying & ~scales.nominal)
    rule = "a range must be positive and finite, or NaN for the observed range"
    _refuse(wrong, values, encoder, "ranges", rule)
    return values


def _refuse(wrong: Flags, values: Doubles, encoder: Encoder, name: str, rule: str) -> None:
    if wrong.any():
        at = int(wrong.argmax())
        error = entry_error(name, (at,), values[at], rule)
        raise (
            error.within("Column {column!r}: ", column=encoder.names[at])
            if encoder.names
            else error
        )


def _by_column(values: Any, encoder: Encoder, name: str, otherwise: float) -> Doubles:
    """A sequence in the columns' order, or a mapping or pandas series by their names."""
    names = encoder.names or encoder.column_names
    require_type(not isinstance(values, str), name, "hold one number per column", values)
    keys = list(values.keys()) if hasattr(values, "keys") else []
    known = set(names)
    unknown = [key for key in keys if key not in known]
    # A series that is merely numbered goes by position, unless the columns bear those numbers.
    named = encoder.names and keys and (not unknown or any(isinstance(key, str) for key in keys))
    if isinstance(values, Mapping) or named:
        if unknown:
            raise InputError(
                "unknown_column",
                "{argument} names {column!r}, which {@X} lacks; its columns are {names!r:.200}.",
                argument=name,
                column=unknown[0],
                names=list(names),
            )
        require_distinct(keys, f"In {name}, column")
        given = dict(values.items())
        values = [given.get(column, otherwise) for column in names]
    floats = as_floats(values, name).astype(np.float64)
    require_one_per("column", floats, name, len(names))
    return floats


def as_reach(threshold: Any, name: str) -> float:
    """The greatest distance at which the similarity meets `threshold`, allowing for rounding."""
    degree = check_degree(threshold, name)
    return 1 - degree + (_TOLERANCE if degree < 1 else _TOLERANCE_AT_ONE)


def check_pairs(rows: int, remedy: str = "Take a sample of the rows.") -> None:
    require_at_most(rows, _MOST_ROWS, "X", "rows to compare pair by pair", remedy)


def learn_gower(
    encoder: Encoder, values: Floats, feature_weights: Any, *, final: bool = False
) -> GowerSimilarity:
    """The similarity of an encoded table's rows. `final` is as in `Scales.of`."""
    weights = as_feature_weights(feature_weights, encoder, "feature_weights")
    return GowerSimilarity.of(Scales.of(values, encoder.nominal, final=final), weights)


def check_mixed_options(metric: str, nominal: Any, feature_weights: Any) -> None:
    if metric not in ("auto", *GOWER) and not (feature_weights is None and nominal is None):
        problem = "{@feature_weights} and {@nominal} need {@metric:'gower'}, not {value!r}."
        raise InputError("conflict", problem, argument="metric", value=metric)
