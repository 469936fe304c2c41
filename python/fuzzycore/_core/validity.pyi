"""The sums that silhouettes are made of."""

from . import _Doubles, _Jobs

__all__ = ["class_sums"]

def class_sums(
    values: _Doubles,
    weights: _Doubles,
    bounds: list[int],
    measure: str,
    out: _Doubles,
    n_jobs: _Jobs,
) -> None: ...
