"""Distances between rows as their formulas read."""

import math


def _cosine(x, y):
    return 1 - sum(a * b for a, b in zip(x, y, strict=True)) / math.hypot(*x) / math.hypot(*y)


def _centered(x):
    return [a - sum(x) / len(x) for a in x]


def _gaps(x, y):
    return [abs(a - b) for a, b in zip(x, y, strict=True)]


DISTANCES = {
    "euclidean": lambda x, y: math.sqrt(sum(gap * gap for gap in _gaps(x, y))),
    "sqeuclidean": lambda x, y: sum(gap * gap for gap in _gaps(x, y)),
    "manhattan": lambda x, y: sum(_gaps(x, y)),
    "chebyshev": lambda x, y: max(_gaps(x, y)),
    "cosine": _cosine,
    "correlation": lambda x, y: _cosine(_centered(x), _centered(y)),
}


def matrix(xs, ys, metric):
    return [[DISTANCES[metric](x, y) for y in ys] for x in xs]
