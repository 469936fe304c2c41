"""The Parzen sums of the TOPSIS panel."""

from .._space import Rows
from . import _Doubles, _Jobs

__all__ = ["log_densities"]

def log_densities(
    x: Rows, y: Rows, edges: list[int], rate: float, out: _Doubles, n_jobs: _Jobs
) -> None: ...
