"""Fuzzy c-means as its formulas read. `form` is the matrix A, or None for the identity."""

import math

import numpy as np


def squared_distance(x, v, form=None):
    gap = [a - b for a, b in zip(x, v, strict=True)]
    if form is None:
        return sum(g * g for g in gap)
    return sum(gap[i] * form[i][j] * gap[j] for i in range(len(gap)) for j in range(len(gap)))


def memberships(rows, centers, m, form=None):
    result = []
    for x in rows:
        distances = [squared_distance(x, v, form) for v in centers]
        least = min(distances)
        if least == 0:
            shares = [float(distance == 0) for distance in distances]
        else:
            shares = [(least / distance) ** (1 / (m - 1)) for distance in distances]
        total = sum(shares)
        result.append([share / total for share in shares])
    return result


def step(rows, weights, centers, m, form=None):
    u = memberships(rows, centers, m, form)
    moved = []
    for k, center in enumerate(centers):
        u_m = [w * row[k] ** m for w, row in zip(weights, u, strict=True)]
        moved.append(mean(rows, u_m) if sum(u_m) else list(center))
    return moved


def objective(rows, weights, centers, m, form=None):
    u = memberships(rows, centers, m, form)
    return sum(
        weights[i] * u[i][k] ** m * squared_distance(rows[i], centers[k], form)
        for i in range(len(rows))
        for k in range(len(centers))
    )


def mean(rows, weights):
    total = sum(weights)
    return [
        sum(w * x[j] for w, x in zip(weights, rows, strict=True)) / total
        for j in range(len(rows[0]))
    ]


def covariance(rows, weights):
    middle, total = mean(rows, weights), sum(weights)
    gaps = [[a - b for a, b in zip(x, middle, strict=True)] for x in rows]
    return [
        [
            sum(w * g[i] * g[j] for w, g in zip(weights, gaps, strict=True)) / total
            for j in range(len(middle))
        ]
        for i in range(len(middle))
    ]


def inverse(matrix):
    """Gauss-Jordan, for a positive definite matrix."""
    n = len(matrix)
    rows = [[*row, *(float(i == j) for j in range(n))] for i, row in enumerate(matrix)]
    for k in range(n):
        rows[k] = [value / rows[k][k] for value in rows[k]]
        for i in range(n):
            if i != k:
                rows[i] = [a - rows[i][k] * b for a, b in zip(rows[i], rows[k], strict=True)]
    return [row[n:] for row in rows]


def standardize(x):
    middle = sum(x) / len(x)
    deviation = math.sqrt(sum((a - middle) ** 2 for a in x) / len(x))
    return [(a - middle) / deviation for a in x]


def fuzzifier(rows, weights, clusters):
    """m="auto", for distinct rows of full rank."""
    d, middle = len(rows[0]), mean(rows, weights)
    units = [[(a - b) / math.dist(x, middle) for a, b in zip(x, middle, strict=True)] for x in rows]
    # With their opposites the directions have mean zero, so this is their mean outer product.
    outer = covariance(units + [[-a for a in unit] for unit in units], weights * 2)
    shares = sorted(np.linalg.eigvalsh(outer), reverse=True)
    n = sum(weights) ** 2 / sum(w * w for w in weights)
    noise = (1 / math.sqrt(d) + 1 / math.sqrt(n)) ** 2

    def limit(share):
        return 1 / (1 - 2 * share) - 1 if share < 1 / 2 else math.inf

    dimensions = sum(sum(shares[j:]) / shares[j] for j in range(4)) / 4
    small_clusters = min(limit(noise) + min(clusters, 12) / n, 3 * limit(noise))
    small_clusters *= min(1, noise / shares[0]) ** 4
    return min(2, 1 + max(limit(1 / dimensions) / clusters**0.5, limit(noise), small_clusters))
