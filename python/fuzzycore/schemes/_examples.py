"""Examples and queries, and their form as arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._core import schemes as kernel
from .._data.inputs import unknown_class
from .._data.mixed import is_missing
from .._utils.checks import (
    as_floats,
    check_range,
    first_outside,
    first_place,
    is_integer,
    without_rounding,
)
from .._utils.messages import InputError
from .._utils.require import require, require_one_per, require_type
from .._utils.types import Doubles
from ._arguments import as_degree, as_list
from ._definition import Class, Definition
from ._features import Feature
from ._transforms import greatest_of_others

_MISSING = -1


@dataclass(frozen=True)
class Example:
    """Something to learn from.

    Parameters
    ----------
    x : sequence
        For each feature: its value, a sequence of one degree per value, or None or NaN if missing.
    label : class or mapping
        The class, or how possible each class is. Classes left out get 0.
    weight : float in [0, 1], default=1
        How far the example is trusted. It multiplies the example's degrees.
    contra : mapping, optional
        The evidence against each class. By default, the greatest degree of the other classes.

    Examples
    --------
    >>> Example([2, (0, 0.5, 1), None], {"flu": 1, "cold": 0.4}, weight=0.8).weight
    0.8
    """

    x: Sequence[Any]
    label: Class | Mapping[Class, float]
    weight: float = 1.0
    contra: Mapping[Class, float] | None = None


class Sets(NamedTuple):
    """Rows of one code per feature: a value, -1 if missing, or -2 - its start in `degrees`."""

    codes: NDArray[np.int64]
    degrees: Doubles


class Batch(NamedTuple):
    """Examples. A row of `evidence` holds the PRO degrees and then the CONTRA ones."""

    sets: Sets
    sizes: Sequence[int]
    thresholds: Sequence[float]
    weights: Doubles
    evidence: Doubles


class Support(NamedTuple):
    """The represented points in ascending order, with `evidence` as in `Batch`."""

    points: NDArray[np.uint16]
    evidence: Doubles

    @classmethod
    def empty(cls, definition: Definition) -> Self:
        features, classes = len(definition.features), len(definition.classes)
        return cls(np.empty((0, features), np.uint16), np.empty((0, 2 * classes)))

    def merge(self, batch: Batch) -> Self:
        return type(self)(*kernel.merge_support(self, batch))


def crisp_batch(definition: Definition, points: NDArray[Any], evidence: Doubles) -> Batch:
    sets = Sets(np.ascontiguousarray(points, np.int64), np.empty(0))
    return Batch(sets, definition.sizes, definition.threshold, np.ones(len(points)), evidence)


def read_query(x: Any, definition: Definition) -> Sets:
    return _read_sets([x], definition, lambda _: "x")


def read_queries(X: Any, definition: Definition) -> Sets:
    rows = X.to_numpy() if hasattr(X, "columns") else X
    is_table = type(rows) is np.ndarray and rows.shape[1:] == (len(definition.sizes),)
    if is_table and rows.dtype.kind in "iuf":
        missing = np.isnan(rows)
        valid = (rows >= 0) & (rows < np.array(definition.sizes)) & (rows == np.trunc(rows))
        if not (valid := valid | missing).all():
            row, f = first_place(~valid)
            _as_set(rows[row, f].item(), definition.features[f], f"X[{row}][{f}]")
        codes = np.where(missing, np.int8(_MISSING), rows)
        return Sets(np.ascontiguousarray(codes, np.int64), np.empty(0))
    return _read_sets(as_list(rows, "X"), definition, "X[{}]".format)


def read_examples(examples: Any, definition: Definition) -> Batch:
    """`examples` as arrays, after checking that they expand into few enough points."""
    listed: list[Example] = as_list(examples, "examples")
    for row, example in enumerate(listed):
        if not isinstance(example, Example):
            require_type(False, f"examples[{row}]", "be an Example(x, label)", example)
    sets = _read_sets([example.x for example in listed], definition, "examples[{}].x".format)
    weights = [
        as_degree(example.weight, f"examples[{row}].weight") for row, example in enumerate(listed)
    ]
    evidence = _read_evidence(listed, definition.classes)
    batch = Batch(sets, definition.sizes, definition.threshold, np.array(weights), evidence)
    if (vague := (sets.codes < 0).any(axis=1)).any():
        counts = kernel.expansions(batch) * vague
        if counts.sum() > definition.max_points:
            raise InputError(
                "too_large",
                "The fuzzy and missing entries expand into {total:,.15g} points, over "
                "max_points={limit}; examples[{row}] alone gives {most:,.15g}.",
                "Raise threshold, use fewer values, or raise max_points.",
                argument="max_points",
                total=counts.sum(),
                limit=definition.max_points,
                row=counts.argmax(),
                most=counts.max(),
            )
    return batch


def _read_evidence(examples: list[Example], classes: tuple[Class, ...]) -> Doubles:
    places = {label: place for place, label in enumerate(classes)}

    def place_of(label: Any, row: int, field: str) -> int:
        try:
            return places[label]
        except (KeyError, TypeError):
            raise unknown_class(f"examples[{row}].{field}", label, list(classes)) from None

    def write(out: Doubles, row: int, field: str, given: Any) -> None:
        require(
            isinstance(given, Mapping), f"examples[{row}].{field}", "map classes to degrees", given
        )
        out[row] = 0.0
        for label, degree in given.items():
            name = f"examples[{row}].{field}[{label!r:.80}]"
            out[row, place_of(label, row, field)] = as_degree(degree, name)

    pro = np.zeros((len(examples), len(classes)))
    for row, example in enumerate(examples):
        if isinstance(example.label, str | int) or not isinstance(example.label, Mapping):
            pro[row, place_of(example.label, row, "label")] = 1.0
        else:
            write(pro, row, "label", example.label)
    contra = greatest_of_others(pro)
    for row, example in enumerate(examples):
        if example.contra is not None:
            write(contra, row, "contra", example.contra)
    return np.hstack([pro, contra])


def _read_sets(rows: list[Any], definition: Definition, name: Callable[[int], str]) -> Sets:
    features, entries = definition.features, []
    for row, x in enumerate(rows):
        listed = x if type(x) in (list, tuple) else _as_entries(x, name(row))
        if len(listed) != len(features):
            require_one_per("feature", np.empty(len(listed)), name(row), len(features))
        entries.append(listed)
    codes, sets, length = list(chain.from_iterable(entries)), [], 0

    def describe(place: int) -> str:
        row, f = divmod(place, len(features))
        return f"{name(row)}[{f}]"

    # Any other than a plain integer in range needs a closer look.
    sizes = definition.sizes * len(rows)
    for place, (entry, size) in enumerate(zip(codes, sizes, strict=True)):
        if type(entry) is int and 0 <= entry < size:
            continue
        if is_missing(entry):
            codes[place] = _MISSING
        elif not (is_integer(entry) and 0 <= entry < size):
            if not (isinstance(entry, list | tuple | np.ndarray) and np.shape(entry) == (size,)):
                entry = _as_set(entry, features[place % len(features)], describe(place))
            sets.append(entry)
            codes[place], length = -2 - length, length + size
    table = np.array(codes, np.int64).reshape(len(rows), len(features))
    if not sets:
        return Sets(table, np.empty(0))
    join = np.ma.concatenate if np.ma.MaskedArray in map(type, sets) else np.concatenate
    degrees = as_floats(join(sets), "Each fuzzy set").astype(np.float64, copy=False)
    if first_outside(degrees, 1.0, 1):
        degrees = without_rounding(degrees).astype(np.float64, copy=False)
    if (outside := first_outside(degrees, 1.0, 1)) is not None:
        starts = -2 - table.ravel()
        (place,) = first_place(starts == starts[starts <= outside[0]].max())
        check_range(degrees[starts[place] :], describe(place))
    return Sets(table, degrees)


def _as_entries(x: Any, name: str) -> list[Any]:
    # Masked entries become None.
    return x.tolist() if isinstance(x, np.ndarray) and x.ndim else as_list(x, name)


def _as_set(entry: Any, feature: Feature, name: str) -> Any:
    has_units = feature.edges is not None or feature.categories is not None
    require(
        hasattr(entry, "__len__") and np.shape(entry) == (feature.size,),
        name,
        "be an integer from 0 to {last}, a sequence of {size} degrees, or None "
        "for feature {column!r:.80}",
        entry,
        "Its encode method turns a measurement into degrees." * has_units,
        column=feature.name,
        last=feature.size - 1,
        size=feature.size,
    )
    return as_floats(entry, name)
