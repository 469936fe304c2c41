"""The sums that silhouettes are made of."""

from .._space import Rows
from . import _Doubles, _Indices, _Jobs

__all__ = ["distance_sums"]

def distance_sums(
    x: Rows, y: Rows, distance: str, groups: _Indices, count: int, out: _Doubles, n_jobs: _Jobs
) -> None: ...
