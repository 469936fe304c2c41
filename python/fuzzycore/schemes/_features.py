"""A scheme's features, and what their values stand for."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .._data.mixed import as_python, is_missing
from .._utils.checks import as_floats, check_flag, check_integer
from .._utils.messages import InputError, located
from .._utils.require import require, require_at_most, require_shape, require_type
from .._utils.text import printable
from .._utils.types import Doubles
from ..sets import triangular
from ._arguments import as_degree, as_list
from ._decimals import write_cut

MOST_VALUES = 65_536

Category = str | int | float | bool


class Interval(NamedTuple):
    """The numbers above `low`, up to and including `high`."""

    low: float
    high: float


@dataclass(frozen=True)
class Feature:
    """A feature that takes the values 0 to ``size - 1``.

    Parameters
    ----------
    name : str
    size : int
        At most 65,536.
    ordered : bool, default=True
        Whether neighbouring values are alike. If not, the feature is nominal.
    edges, centers, categories : tuple, optional
        What the values stand for. `from_edges`, `from_data` and `from_categories` set them.

    Examples
    --------
    >>> fever = Feature.from_edges("fever", [35, 37, 38, 39, 42])
    >>> fever.encode(37.5), fever.encode((37.5, 38.5, 39.5))
    (array([0., 1., 0., 0.]), array([0. , 0.5, 1. , 0.5]))
    """

    name: str
    size: int
    ordered: bool = True
    _: KW_ONLY
    edges: tuple[float, ...] | None = None
    categories: tuple[tuple[Category, ...], ...] | None = None
    centers: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        require_type(isinstance(self.name, str), "A feature's name", "be a string", self.name)
        with _about(self.name):
            self._check()

    def _check(self) -> None:
        # The fields are frozen, so their checked forms are set directly.
        state, size = vars(self), check_integer(self.size, "size", 1)
        require_at_most(size, MOST_VALUES, "size", "values", "Use wider bins.")
        state.update(name=str(self.name), size=size, ordered=check_flag(self.ordered, "ordered"))
        if self.centers is not None:
            state["centers"] = centers = _read_centers(self.centers)
            middles = (low / 2 + high / 2 for low, high in pairwise(centers))
            state["edges"] = -math.inf, *middles, math.inf
        if self.edges is not None:
            require(self.categories is None, "categories", "be None beside edges", self.categories)
            state["edges"] = _read_edges(self.edges)
        if self.categories is not None:
            state["categories"] = _read_categories(self.categories)
        for name, count in {"centers": size, "edges": size + 1, "categories": size}.items():
            if state[name] is not None and len(state[name]) != count:
                require(
                    False, name, "have {count} items for this size", len(state[name]), count=count
                )

    @classmethod
    def from_edges(cls, name: str, edges: ArrayLike) -> Self:
        """A quantity in bins: value v holds the numbers in ``(edges[v], edges[v + 1]]``.

        So n + 1 ascending edges make n bins, as in `pandas.cut`. The outer bins also take
        whatever lies beyond them. Equal edges make an empty bin.
        """
        with _about(name):
            checked = _read_edges(edges)
        return cls(name, len(checked) - 1, edges=checked)

    @classmethod
    def from_data(cls, name: str, values: ArrayLike, n_intervals: int = 3) -> Self:
        """A quantity in overlapping fuzzy intervals, whose centres fuzzy c-means finds in `values`.

        A number has degree 1 in the interval of the nearest centre, and (d₁ / d₂)² in that of
        the centre on its other side: c-means' two memberships, divided by the greater. Missing
        values are left out. ``Feature(name, size, centers=...)`` takes centres of your own.

        Examples
        --------
        >>> size = Feature.from_data("size", [0, 0, 10, 10, 40])
        >>> size.encode(4).round(2)
        array([1.  , 0.44, 0.  ])
        """
        from ..cluster import FuzzyCMeans  # It loads scikit-learn.

        numbers = as_floats(values, "values").astype(np.float64)
        is_column = numbers.shape[1:] in ((), (1,)) and not np.isnan(numbers).all()
        require_shape(
            is_column, "values", "be one column of numbers, not all missing", numbers.shape
        )
        centers, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
        if len(centers) > check_integer(n_intervals, "n_intervals", 1) or np.isinf(centers).any():
            model = FuzzyCMeans(min(n_intervals, len(centers)), m=2, random_state=0)
            centers = np.unique(model.fit(centers[:, None], sample_weight=counts).cluster_centers_)
        return cls(name, len(centers), centers=tuple(centers))

    @classmethod
    def from_categories(cls, name: str, categories: Iterable[Any], ordered: bool = False) -> Self:
        """A feature whose value v stands for ``categories[v]``: one category or a list of them.

        Examples
        --------
        >>> Feature.from_categories("colour", ["red", "green", "blue"]).encode("green")
        array([0., 1., 0.])
        """
        with _about(name):
            groups = _read_categories(categories)
        return cls(name, len(groups), ordered, categories=groups)

    @property
    def bits(self) -> int:
        """How many levels test the feature when it is binarised."""
        return max(1, (self.size - 1).bit_length())

    def encode(self, value: Any) -> Doubles:
        """The fuzzy set of a measurement: its greatest degree in each bin or fuzzy interval.

        Parameters
        ----------
        value : number, (low, high) or (left, peak, right)
            A number, a closed interval or a triangle. A feature with categories takes one, a
            list of them, or a mapping to degrees. None, NaN and NA make every value possible.

        Returns
        -------
        array of shape (size,)
        """
        if is_missing(value):
            return np.ones(self.size)
        if self.categories is not None:
            return self._encode_categories(value, self.categories)
        corners = (
            np.empty(0) if isinstance(value, str) else as_floats(value, "value").astype(np.float64)
        )
        rule = "be a number, (low, high) or (left, peak, right)"
        require(corners.shape in ((), (2,), (3,)), "value", rule, value, kind="wrong_shape")
        left, right = corners.flat[0], corners.flat[-1]
        is_valid = (np.diff(corners.ravel()) >= 0).all() and left < math.inf and right > -math.inf
        require(is_valid, "value", "be finite and in ascending order", value)
        if self.centers is not None:
            return _meet_intervals(np.array(self.centers), corners)
        lows, highs = self._bounds()
        touched = (lows < highs) & (lows < right) & (left <= highs)
        degrees = touched.astype(np.float64)
        if corners.size == 3:
            nearest = np.clip(corners[1], lows[touched], highs[touched])
            degrees[touched] = triangular(nearest, *corners)
        return degrees

    def _encode_categories(self, value: Any, groups: Sequence[Sequence[Category]]) -> Doubles:
        places = {category: place for place, group in enumerate(groups) for category in group}
        given = value.items() if isinstance(value, Mapping) else [(c, 1) for c in _as_group(value)]
        degrees = np.zeros(self.size)
        for category, degree in given:
            is_known = isinstance(category, Hashable) and category in places
            rule = "be one of {known!r:.200} for feature {column!r}"
            require(is_known, "value", rule, category, known=list(places), column=self.name)
            place = places[category]
            degrees[place] = max(degrees[place], as_degree(degree, f"value[{category!r:.80}]"))
        return degrees

    def _bounds(self) -> tuple[Doubles, Doubles]:
        if self.edges is None:
            raise InputError(
                "no_encoding",
                "Feature {column!r} has no edges or categories to encode by.",
                "Make it with Feature.from_edges, or give its value as an integer.",
                argument="value",
                column=self.name,
            )
        edges = np.array([-math.inf, *self.edges[1:-1], math.inf])
        return edges[:-1], edges[1:]

    def meaning(self, values: Sequence[int]) -> tuple[Any, ...]:
        """What ascending `values` stand for: `Interval`s, categories, or else themselves."""
        if self.categories is not None:
            return tuple(category for value in values for category in self.categories[value])
        if self.edges is None:
            return tuple(values)
        intervals: list[Interval] = []
        for value in values:
            low = self.edges[value] if value else -math.inf
            high = self.edges[value + 1] if value + 1 < self.size else math.inf
            if intervals and intervals[-1].high == low:
                low = intervals.pop().low
            if low < high:
                intervals.append(Interval(low, high))
        return tuple(intervals)

    def describe(self, values: Sequence[int], write: Callable[[float], str] | None = None) -> str:
        """That the feature takes one of ascending `values`. `write` turns an edge into text."""
        name, parts = printable(self.name), self.meaning(values)
        if self.edges is not None and parts:
            text = " or ".join(_describe_interval(name, part, write or write_cut) for part in parts)
            return text if len(parts) == 1 else f"({text})"
        listed = ", ".join(map(printable, parts)) if self.categories else list_numbers(parts)
        return f"{name} = {listed}" if len(parts) == 1 else f"{name} in {{{listed}}}"


def _meet_intervals(centers: Doubles, corners: Doubles) -> Doubles:
    """The height at which a number, an interval or a triangle meets each fuzzy interval."""

    @np.errstate(all="ignore")
    def degrees_at(x: Doubles) -> Doubles:
        """Each interval's degree at its own entry of `x`."""
        below, above = np.r_[-np.inf, centers[:-1]], np.r_[centers[1:], np.inf]
        to_neighbor = np.where(x < centers, x - below, above - x)
        return np.clip(to_neighbor / np.abs(x - centers), 0, 1) ** 2

    left, right = corners.flat[0], corners.flat[-1]
    if corners.size < 3:
        return degrees_at(centers.clip(left, right))
    # Bisection, for the highest cut of the triangle that reaches the same cut of the interval.
    heights, peak = np.zeros(len(centers)), corners[1]
    for step in 0.5 ** np.arange(53):
        trial = np.minimum(heights + step, 1)
        ends = (peak + (1 - trial) * (end - peak) for end in (left, right))
        heights = np.where(degrees_at(centers.clip(*ends)) >= trial, trial, heights)
    return heights


def _read_centers(centers: Any) -> tuple[float, ...]:
    values = as_floats(centers, "centers").astype(np.float64)
    rises = values.ndim == 1 and np.isfinite(values).all() and (values[:-1] < values[1:]).all()
    require(rises, "centers", "be finite and rising", centers)
    return tuple((values + 0.0).tolist())


def list_numbers(numbers: Sequence[int]) -> str:
    """Ascending whole numbers, with runs shortened: 0, 2..5."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return ", ".join(
        f"{run[0]}..{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs
    )


def _describe_interval(name: str, interval: Interval, write: Callable[[float], str]) -> str:
    low, high = map(write, interval)
    if interval.low == -math.inf:
        return f"{name} <= {high}"
    return f"{name} > {low}" if interval.high == math.inf else f"{low} < {name} <= {high}"


def _about(name: Any) -> AbstractContextManager[None]:
    return located("Feature {column!r:.80}: ", column=name)


def _read_edges(edges: Any) -> tuple[float, ...]:
    values = as_floats(edges, "edges").astype(np.float64)
    rises = values.ndim == 1 and len(values) > 1 and (values[:-1] <= values[1:]).all()
    require(rises, "edges", "be two or more ascending numbers", edges)
    return tuple((values + 0.0).tolist())


def _as_group(value: Any) -> list[Any]:
    if isinstance(value, set | frozenset):
        # A set's own order changes from one run to the next.
        return sorted(value, key=str)
    value = value.tolist() if isinstance(value, np.ndarray) else value
    return list(value) if isinstance(value, list | tuple) else [value]


def _read_categories(categories: Any) -> tuple[tuple[Category, ...], ...]:
    groups = [
        tuple(map(as_python, _as_group(group))) for group in as_list(categories, "categories")
    ]
    flat = [category for group in groups for category in group]
    is_valid = all(map(is_category, flat)) and len(set(flat)) == len(flat)
    require(is_valid, "categories", "be distinct strings or finite numbers", flat)
    return tuple(groups)


def is_category(value: Any) -> bool:
    """Whether JSON can hold `value` as a category."""
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
