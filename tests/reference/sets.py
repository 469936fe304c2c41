"""Fuzzy sets as their formulas read, on plain lists."""

import itertools
import math
from fractions import Fraction


def trapezoidal(x, left, start, end, right):
    if start <= x <= end:
        return 1
    if left < x < start:
        return (x - left) / (start - left)
    if end < x < right:
        return (right - x) / (right - end)
    return 0


def triangular(x, left, peak, right):
    return trapezoidal(x, left, peak, peak, right)


def s_shaped(x, left, right):
    if x >= right:
        return 1
    if x <= left:
        return 0
    if x <= (left + right) / 2:
        return 2 * ((x - left) / (right - left)) ** 2
    return 1 - 2 * ((x - right) / (right - left)) ** 2


def z_shaped(x, left, right):
    return s_shaped(-x, -right, -left)


def gaussian(x, center, sigma):
    return math.exp(-((x - center) ** 2) / (2 * sigma**2))


def bell(x, center, width, slope):
    return 1 / (1 + abs((x - center) / width) ** (2 * slope))


def sigmoid(x, center, slope):
    return 1 / (1 + math.exp(-slope * (x - center)))


def alpha_cut(a, alpha, strong=False):
    return [x > alpha or (x == alpha and not strong) for x in a]


def hedge(a, power):
    return [x**power for x in a]


def intensify(a):
    return [2 * x**2 if x <= 0.5 else 1 - 2 * (1 - x) ** 2 for x in a]


def normalize(a):
    return [x / max(a) for x in a]


def inclusion(a, b):
    return sum(map(min, a, b)) / sum(a) if any(a) else 1


def similarity(a, b, kind):
    pairs = list(zip(a, b, strict=True))
    if kind == "jaccard":
        return sum(map(min, pairs)) / sum(map(max, pairs)) if any(a + b) else 1
    if kind == "ratio":
        return sum(min(x, y) / max(x, y) if x or y else 1 for x, y in pairs) / len(pairs)
    return sum(1 - abs(x - y) for x, y in pairs) / len(pairs)


def defuzzify(universe, degrees, method, discrete=False):
    nodes = [(Fraction(x), Fraction(y)) for x, y in zip(universe, degrees, strict=True)]
    pieces = [(*p, *q) for p, q in itertools.pairwise(nodes) if p[0] < q[0] and not discrete]
    top = max(degrees)
    peaks = [x for x, y in nodes if y == top]
    if method == "smallest_of_maxima":
        return min(peaks)
    if method == "largest_of_maxima":
        return max(peaks)
    if method == "mean_of_maxima":
        plateaus = [(x0, y0, x1, y1) for x0, y0, x1, y1 in pieces if y0 == y1 == top]
        return centroid(plateaus) if plateaus else sum(peaks) / len(peaks)
    if area(pieces, nodes[-1][0]):
        return centroid(pieces) if method == "centroid" else bisector(pieces)
    total = sum(y for _, y in nodes)
    if method == "centroid":
        return sum(x * y for x, y in nodes) / total
    lower = min(t for t, _ in nodes if sum(y for x, y in nodes if x <= t) >= total / 2)
    upper = max(t for t, _ in nodes if sum(y for x, y in nodes if x >= t) >= total / 2)
    return (lower + upper) / 2


def area(pieces, until):
    total = 0
    for x0, y0, x1, y1 in pieces:
        width = min(max(until, x0), x1) - x0
        total += y0 * width + (y1 - y0) / (x1 - x0) * width**2 / 2
    return total


def centroid(pieces):
    moment = 0
    for x0, y0, x1, y1 in pieces:
        slope = (y1 - y0) / (x1 - x0)
        moment += (y0 - slope * x0) * (x1**2 - x0**2) / 2 + slope * (x1**3 - x0**3) / 3
    return moment / area(pieces, pieces[-1][2])


def bisector(pieces):
    """Midway between the first and the last point that halve the area, each found by bisection."""
    half = area(pieces, pieces[-1][2]) / 2
    ends = []
    for is_past in (lambda part: part >= half, lambda part: part > half):
        low, high = pieces[0][0], pieces[-1][2]
        for _ in range(40):
            middle = (low + high) / 2
            low, high = (low, middle) if is_past(area(pieces, middle)) else (middle, high)
        ends.append(low)
    return sum(ends) / 2
