"""The sums that silhouettes are made of."""

from . import _Doubles, _Jobs

__all__ = ["class_sums", "find_leaders", "gap_sums"]

def gap_sums(
    degrees: tuple[NDArray[np.float64], ...], weights: NDArray[np.float64]
) -> list[list[float]]: ...
def find_leaders(
    lines: NDArray[np.float64], weights: NDArray[np.float64], out: NDArray[np.float64]
) -> None: ...
def class_sums(
    values: _Doubles,
    weights: _Doubles,
    bounds: list[int],
    measure: str,
    out: _Doubles,
    n_jobs: _Jobs,
) -> None: ...
