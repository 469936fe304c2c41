"""Groups and fuzzy subgroups as their definitions read."""

from itertools import product


def identity(table):
    elements = range(len(table))
    neutral = [e for e in elements if all(table[e][x] == x == table[x][e] for x in elements)]
    return neutral[0] if neutral else None


def inverse(table, x):
    return table[x].index(identity(table))


def is_group(table):
    return (
        identity(table) is not None
        and all(identity(table) in row for row in table)
        and all(
            table[table[x][y]][z] == table[x][table[y][z]]
            for x, y, z in product(range(len(table)), repeat=3)
        )
    )


def is_fuzzy_subgroup(table, mu):
    return all(
        mu[table[x][y]] >= min(mu[x], mu[y]) and mu[inverse(table, x)] >= mu[x]
        for x, y in product(range(len(table)), repeat=2)
    )


def is_normal(table, mu):
    pairs = product(range(len(table)), repeat=2)
    return is_fuzzy_subgroup(table, mu) and all(
        mu[table[x][y]] == mu[table[y][x]] for x, y in pairs
    )


def similarity(table, mu):
    elements = range(len(table))
    return [[mu[table[x][inverse(table, y)]] for y in elements] for x in elements]


def is_invariant(table, v, side="right"):
    def moved(x, z):
        return table[x][z] if side == "right" else table[z][x]

    return all(
        abs(v[moved(x, z)][moved(y, z)] - v[x][y]) < 1e-12
        for x, y, z in product(range(len(table)), repeat=3)
    )
