"""Operators as their formulas read, in decimals with enough digits to survive cancellation."""

import functools
import itertools
import math
from decimal import Decimal, localcontext

ZERO, ONE = Decimal(0), Decimal(1)


def evaluate(formula, *degrees, digits=60):
    with localcontext(prec=digits, Emax=10**15, Emin=-(10**15)):
        return float(formula(*(+Decimal(float(degree)) for degree in degrees)))


def fold(pair):
    return lambda *degrees: functools.reduce(pair, degrees)


def standard_negation(x):
    return 1 - x


def sugeno_yager(lam, w):
    lam, w = Decimal(lam), Decimal(w)
    return lambda x: ((1 - x**w) / (1 + lam * x**w)) ** (1 / w)


def dual(formula, negation=standard_negation):
    return lambda *degrees: negation(formula(*map(negation, degrees)))


def minimum(a, b):
    return min(a, b)


def product(a, b):
    return a * b


def lukasiewicz(a, b):
    return max(ZERO, a + b - 1)


def drastic(a, b):
    return b if a == 1 else a if b == 1 else ZERO


def einstein(a, b):
    return a * b / (2 - (a + b - a * b))


def hamacher(gamma):
    gamma = Decimal(gamma)
    return lambda a, b: a * b / (gamma + (1 - gamma) * (a + b - a * b)) if a and b else ZERO


def yager(p):
    p = Decimal(p)
    return lambda a, b: max(ZERO, 1 - ((1 - a) ** p + (1 - b) ** p) ** (1 / p))


def frank(s):
    s = Decimal(s)
    return lambda a, b: (1 + (s**a - 1) * (s**b - 1) / (s - 1)).ln() / s.ln()


IMPLICATORS = {
    "lukasiewicz": lambda a, b: min(1, 1 - a + b),
    "kleene_dienes": lambda a, b: max(1 - a, b),
    "reichenbach": lambda a, b: 1 - a + a * b,
    "godel": lambda a, b: 1 if a <= b else b,
    "goguen": lambda a, b: 1 if a <= b else b / a,
}


def weighted_average(weights):
    weights = [Decimal(weight) for weight in weights]
    return lambda *degrees: sum(w * x for w, x in zip(weights, degrees, strict=True)) / sum(weights)


def owa(weights):
    return lambda *degrees: weighted_average(weights)(*sorted(degrees, reverse=True))


def del_amo_conjunction(*degrees):
    p = math.prod(degrees)
    return 3 * p / (1 + 2 * p)


def del_amo_disjunction(*degrees):
    q = math.prod(1 - x for x in degrees)
    return (1 - q) / (1 + 2 * q)


def laws(f, grid):
    """Which laws a function of two degrees obeys, exactly, on an ascending grid."""
    pairs = list(itertools.product(grid, repeat=2))
    triples = list(itertools.product(grid, repeat=3))
    neutral = [e for e in grid if all(f(x, e) == x == f(e, x) for x in grid)]
    return {
        "boundary": f(0, 0) == 0 and f(1, 1) == 1,
        "monotone": all(
            f(x, y) <= f(u, v) for x, y in pairs for u, v in pairs if x <= u and y <= v
        ),
        "symmetric": all(f(x, y) == f(y, x) for x, y in pairs),
        "associative": all(f(f(x, y), z) == f(x, f(y, z)) for x, y, z in triples),
        "idempotent": all(f(x, x) == x for x in grid),
        "compensative": all(min(x, y) <= f(x, y) <= max(x, y) for x, y in pairs),
        "self_dual": all(f(x, y) + f(1 - x, 1 - y) == 1 for x, y in pairs),
        "neutral_element": neutral[0] if neutral else None,
    }
