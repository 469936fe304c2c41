"""The sums that silhouettes and partition quality are made of."""

from . import _Doubles, _Jobs

__all__ = ["class_sums", "find_leaders", "gap_sums"]

def gap_sums(degrees: tuple[_Doubles, ...], weights: _Doubles) -> list[list[float]]: ...
def find_leaders(lines: _Doubles, weights: _Doubles, out: _Doubles) -> None: ...
def class_sums(
    values: _Doubles,
    weights: _Doubles,
    bounds: list[int],
    measure: str,
    out: _Doubles,
    n_jobs: _Jobs,
) -> None: ...
