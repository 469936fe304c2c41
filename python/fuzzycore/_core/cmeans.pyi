"""The c-means engine."""

from collections.abc import Callable, Sequence
from typing import Self, TypeAlias, final

from .._data.rows import Rows
from ..cluster._engine import Iteration, Outputs, Rule
from . import _Doubles, _Jobs

_Model: TypeAlias = tuple[_Doubles, _Doubles | None]
_Requests: TypeAlias = list[tuple[_Model, tuple[_Model, float] | None, list[int]]]
_Outcome: TypeAlias = tuple[_Model, _Doubles, int, bool]

__all__ = ["Driver", "Sums", "assign", "descend", "seed_centers", "sum_passes"]

@final
class Sums:
    def __new__(cls, values: _Doubles, ends: list[int]) -> Self: ...
    def __getnewargs__(self) -> tuple[_Doubles, list[int]]: ...
    def plus(self, other: Sums) -> Sums: ...
    def totals(self, rule: Rule, single: bool) -> tuple[float, list[float]]: ...
    def radii(self) -> list[float]: ...
    def normalizers(self) -> tuple[list[float], list[float]]: ...

@final
class Driver:
    def __new__(cls, rule: Rule, starts: Sequence[_Model], iteration: Iteration) -> Self: ...
    def requests(self) -> _Requests: ...
    def advance(self, sums: list[Sums]) -> None: ...
    def take_best(self) -> _Outcome: ...

def seed_centers(
    rows: Rows,
    n_clusters: int,
    starts: tuple[int, int],
    noise: float | None,
    seed: int,
    n_jobs: _Jobs,
) -> _Doubles: ...
def descend(
    rows: Rows,
    rule: Rule,
    starts: Sequence[_Model],
    iteration: Iteration,
    progress: Callable[[int], None] | None,
) -> _Outcome: ...
def sum_passes(rows: Rows, rule: Rule, requests: _Requests, n_jobs: _Jobs) -> list[Sums]: ...
def assign(rows: Rows, rule: Rule, model: _Model, out: Outputs, n_jobs: _Jobs) -> Sums: ...
