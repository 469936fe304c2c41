"""Fuzzy TOPSIS and the Parzen sums, as their formulas read. A fuzzy number is a list."""

import math
from statistics import fmean


def widen(number, width):
    if len(number) == 1:
        return list(number) * width
    return [number[0], number[1], number[1], number[2]] if len(number) < width else list(number)


def normalize(column, benefit, normalization, bounds):
    lo, hi = min(x[0] for x in column), max(x[-1] for x in column)
    if bounds is not None:
        low, high = bounds
    elif normalization == "vector":
        norm = math.sqrt(sum(fmean(v * v for v in x) for x in column))
        return [[v / norm if norm else 0 for v in x] for x in column]
    elif normalization == "ratio" and not benefit:
        return [[lo / v if v else 1 for v in reversed(x)] for x in column]
    else:
        low, high = (lo, hi) if normalization == "minmax" else (min(lo, 0), max(hi, 0))
    scaled = [[(v - low) / (high - low) if high > low else 0 for v in x] for x in column]
    return scaled if benefit else [[1 - t for t in reversed(x)] for x in scaled]


def ideals(column, ideal):
    best, worst = ([pick(vertex) for vertex in zip(*column, strict=True)] for pick in (max, min))
    if ideal == "componentwise":
        return best, worst
    top, bottom = max(best), min(worst)
    if ideal == "unit":
        top, bottom = max(top, 1), min(bottom, 0)
    return [top] * len(best), [bottom] * len(best)


def vertex_distance(x, y):
    return math.sqrt(fmean((a - b) ** 2 for a, b in zip(x, y, strict=True)))


def topsis(
    matrix,
    weights,
    benefit,
    ideal="componentwise",
    normalization="linear",
    distance="sum",
    bounds=None,
):
    """Closeness, the distances to the best and the distances to the worst."""
    width = max(3, *(len(x) for row in [*matrix, weights] for x in row))
    heaviest = max(weight[-1] for weight in weights)
    if ideal == "unit" and heaviest > 1:
        weights, heaviest = [[v / heaviest for v in weight] for weight in weights], 1
    gaps = [([], []) for _ in matrix]
    for j, weight in enumerate(widen(weight, width) for weight in weights):
        column = normalize(
            [widen(row[j], width) for row in matrix], benefit[j], normalization, bounds
        )
        column = [[v * w for v, w in zip(x, weight, strict=True)] for x in column]
        best, worst = ideals(column if bounds is None else [[0] * width, weight], ideal)
        if normalization == "vector" and bounds is None and not benefit[j]:
            best, worst = worst, best
        for x, (to_best, to_worst) in zip(column, gaps, strict=True):
            to_best.append(vertex_distance(x, best))
            to_worst.append(vertex_distance(x, worst))
    total = sum if distance == "sum" else lambda parts: math.hypot(*parts)
    plus, minus = ([total(gap[side]) for gap in gaps] for side in (0, 1))
    closeness = [
        m / (p + m) if p + m > 1e-12 * heaviest else 0.5 for p, m in zip(plus, minus, strict=True)
    ]
    return closeness, plus, minus


def pool(numbers, say, method):
    """One cell from its experts' numbers, of one width."""
    vertices = list(zip(*numbers, strict=True))
    means = [fmean(vertex, say) for vertex in vertices]
    return means if method == "mean" else [min(vertices[0]), *means[1:-1], max(vertices[-1])]


def log_density(row, points, rate):
    exponents = [-rate * math.dist(row, point) ** 2 for point in points]
    top = max(exponents)
    return top + math.log(sum(math.exp(exponent - top) for exponent in exponents))
