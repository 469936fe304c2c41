"""Clustering from dissimilarities."""

from collections.abc import Callable

from . import _Floats, _Jobs

__all__ = ["descend", "move_medoids", "swap_medoids", "to_memberships"]

def to_memberships(table: _Floats, m: float) -> None: ...
def descend(
    matrix: _Floats,
    weights: _Floats,
    start: _Floats,
    settings: tuple[float, int, float],
    n_jobs: _Jobs,
    progress: Callable[[int], None] | None,
) -> tuple[_Floats, list[float], _Floats, float, int, bool]: ...
def move_medoids(
    lines: _Floats, weights: _Floats, count: int, m: float, n_jobs: _Jobs
) -> list[int]: ...
def swap_medoids(
    lines: _Floats, weights: _Floats, starts: list[list[int]], m: float, n_jobs: _Jobs
) -> list[tuple[list[int], float]]: ...
