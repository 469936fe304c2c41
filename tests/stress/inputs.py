"""What the jobs are given: one ordinary array of each form, and hostile ones."""

import numpy as np
from hypothesis import strategies as st

from ..kernel_inputs import generators, sizes


def ordinary(form, rows=60, columns=3, random=None):
    """A "table" of three clusters, a "partition" of its rows, or a symmetric "relation"."""
    random = random or np.random.default_rng(0)
    if form == "table":
        return random.normal(size=(rows, columns)) + 8 * (np.arange(rows) % 3)[:, None] + 9
    if form == "partition":
        shares = random.random((rows, columns)) ** 4
        return shares / shares.sum(axis=1, keepdims=True)
    degrees = random.random((rows, rows))
    return np.maximum(np.minimum(degrees, degrees.T), np.eye(rows))


def read_only(X):
    return np.broadcast_to(X, X.shape)


def misaligned(X):
    return np.frombuffer(b"x" + X.tobytes(), X.dtype, offset=1).reshape(X.shape)


# The same values, laid out otherwise.
LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=-1)[..., ::2],
    "reversed": lambda X: X[::-1].copy()[::-1],
    "big-endian": lambda X: X.astype(X.dtype.newbyteorder(">")),
    "read-only": read_only,
    "misaligned": misaligned,
}

# Other values in the same shape.
PATTERNS = {
    "as it is": lambda X: X,
    "constant": np.ones_like,
    "zero": np.zeros_like,
    "equal rows": lambda X: np.broadcast_to(X[:1], X.shape),
    "two rows": lambda X: X[np.arange(len(X)) % 2],
    "equal columns": lambda X: np.broadcast_to(X[:, :1], X.shape),
    "constant column": lambda X: np.where(np.arange(X.shape[1]) == 0, 1, X),
    "rounded": np.round,
    "centred": lambda X: X - 17,
    "offset": lambda X: X + 1e15,
}

DTYPES = ["f8"] * 6 + ["f4"] * 4 + ["f2", "g", "i1", "u1", "i2", "u2", "i4", "i8", "u8", "?"]


def extremes(dtype):
    floats = np.finfo(np.float32 if dtype == "f4" else np.float64)
    ends = [floats.max, floats.tiny, floats.smallest_subnormal]
    return [float(end) ** power for end in ends for power in (1, 0.9, 0.5)]


def mostly(usual, others):
    """Each input is hostile in a few ways only, or the first check would refuse them all."""
    return st.sampled_from([usual] * 2 * len(others) + list(others))


@st.composite
def hostile(draw, form):
    random, dtype = draw(generators), draw(st.sampled_from(DTYPES))
    rows = draw(sizes(70, 6) | sizes(70, 6) | st.integers(0, 5))
    X = ordinary(form, rows, draw(mostly(3, [1, 2, 8, 17, 0])), random)
    X = PATTERNS[draw(mostly("as it is", PATTERNS))](X)
    far = extremes(dtype)
    with np.errstate(all="ignore"):
        if (scale := draw(mostly(None, far))) and X.any():
            X = X / np.abs(X).max() * scale
        odd = draw(mostly(None, [np.nan, np.inf, -np.inf, -0.0, -far[0], *far]))
        if odd is not None and X.size:
            X = X.copy()
            cell = tuple(random.integers(X.shape))
            X[draw(st.sampled_from([cell, cell[0], (slice(None), cell[1])]))] = odd
        X = X.astype(dtype)
    X = draw(st.sampled_from([X] * 17 + [X.ravel(), X[..., None], X.T]))
    layout = draw(st.sampled_from([None, *LAYOUTS]))
    return LAYOUTS[layout](X) if layout else X
