"""Relations as their definitions read."""

from itertools import product

# Each kind's way to choose among paths, and to chain two arcs.
KINDS = {
    "max-min": (max, min),
    "min-max": (min, max),
    "max-product": (max, lambda a, b: a * b),
    "max-lukasiewicz": (max, lambda a, b: max(0, a + b - 1)),
}


def compose(left, right, kind="max-min"):
    best, chain = KINDS[kind]
    columns = list(zip(*right, strict=True))
    return [[best(map(chain, row, column)) for column in columns] for row in left]


def closure(relation, kind="max-min"):
    """Unites the relation with its square until that covers paths of n arcs."""
    best, closed = KINDS[kind][0], relation
    for _ in range(len(relation).bit_length()):
        square = compose(closed, closed, kind)
        closed = [list(map(best, *rows)) for rows in zip(closed, square, strict=True)]
    return closed


def hops(arcs, source):
    """The fewest arcs, one at the least, to each node that can be reached."""
    found, frontier, length = {}, {source}, 0
    while frontier:
        length += 1
        frontier = {j for i in frontier for j, arc in enumerate(arcs[i]) if arc} - found.keys()
        found |= dict.fromkeys(frontier, length)
    return found


def classes(arcs):
    """Labels of a symmetric crisp relation's connected parts, in order of first appearance."""
    firsts = [min([node, *hops(arcs, node)]) for node in range(len(arcs))]
    numbers = {first: number for number, first in enumerate(sorted(set(firsts)))}
    return [numbers[first] for first in firsts]


def violations(r, kind="max-min"):
    """Every set of nodes that breaks each law."""
    chain, nodes = KINDS[kind][1], range(len(r))
    pairs = [(i, j) for i, j in product(nodes, repeat=2) if i != j]
    paths = list(product(nodes, repeat=3))
    return {
        "reflexive": {(i,) for i in nodes if r[i][i] != 1},
        "symmetric": {(i, j) for i, j in pairs if r[i][j] != r[j][i]},
        "antisymmetric": {(i, j) for i, j in pairs if r[i][j] > 0 and r[j][i] > 0},
        "transitive": {(i, k, j) for i, k, j in paths if chain(r[i][k], r[k][j]) > r[i][j]},
        "non-degenerate": {(i, j) for i, j in pairs if r[i][j] == 0},
        "triangle inequality": {(i, k, j) for i, k, j in paths if r[i][k] + r[k][j] < r[i][j]},
        "ultrametric inequality": {
            (i, k, j) for i, k, j in paths if max(r[i][k], r[k][j]) < r[i][j]
        },
    }
