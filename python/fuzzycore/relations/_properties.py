"""Which laws a relation or a dissimilarity obeys, and what that makes it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._data.relations import as_square, checked_values, first_pair, rounding, row_blocks
from .._utils.checks import allocate, check_choice, check_n_jobs, first_place
from .._utils.types import Flags, Floats
from ._closure import closure, fill_composition

Counterexample = tuple[int, ...] | None

_LAWS = ("reflexive", "symmetric", "antisymmetric", "transitive")
_AXIOMS = ("symmetric", "non-degenerate", "triangle inequality", "ultrametric inequality")
# What any matrix with a zero diagonal and no negative entry satisfies.
_GIVEN_AXIOMS = ("minimal on the diagonal", "non-negative", "zero on the diagonal")
# The first name whose needs are all met applies.
_NAMES = {
    "similarity": {"reflexive", "symmetric", "transitive"},
    "order": {"reflexive", "antisymmetric", "transitive"},
    "preorder": {"reflexive", "transitive"},
    "proximity": {"reflexive", "symmetric"},
    "ultrametric": {
        "zero on the diagonal",
        "symmetric",
        "non-degenerate",
        "ultrametric inequality",
    },
    "metric": {"zero on the diagonal", "symmetric", "non-degenerate", "triangle inequality"},
    "semimetric": {"zero on the diagonal", "symmetric", "triangle inequality"},
    "quasimetric": {"zero on the diagonal", "symmetric", "non-degenerate"},
    "premetric": {"zero on the diagonal", "symmetric"},
}
# Two steps combined, up to a constant: enough to tell which middle node is best.
_STEPS: dict[str, np.ufunc] = {
    "max-min": np.minimum,
    "max-product": np.multiply,
    "max-lukasiewicz": np.add,
    "min-max": np.maximum,
    "min-plus": np.add,
}


@dataclass(frozen=True, repr=False)
class RelationProperties:
    """What `properties` returns.

    Attributes
    ----------
    reflexive, symmetric, antisymmetric, transitive : bool
    name : str or None
        "proximity", "similarity", "preorder" or "order" for a reflexive relation; "premetric",
        "quasimetric", "semimetric", "metric" or "ultrametric" for a dissimilarity.
    axioms : tuple of str
        The axioms of a dissimilarity that hold; empty unless the diagonal is zero.
    counterexamples : dict
        For each law or axiom that fails, the nodes that break it: one, a pair, or a path
        (i, k, j) that does better than the arc (i, j).
    """

    reflexive: bool
    symmetric: bool
    antisymmetric: bool
    transitive: bool
    name: str | None
    axioms: tuple[str, ...]
    counterexamples: dict[str, tuple[int, ...]]

    def __repr__(self) -> str:
        laws = dict.fromkeys(_LAWS + _GIVEN_AXIOMS + _AXIOMS if self.axioms else _LAWS)
        lines = [f"RelationProperties: {self.name or 'no special name'}"]
        for law in laws:
            nodes = self.counterexamples.get(law)
            lines.append(f"  {law}: {f'no, at {list(nodes)}' if nodes else 'yes'}")
        return "\n".join(lines)


def properties(R: Any, *, kind: str = "max-min", n_jobs: int | None = None) -> RelationProperties:
    """Which laws `R` obeys, with a counterexample for each that it breaks, and its name.

    A matrix with a zero diagonal is also read as a dissimilarity, and may then exceed 1, in
    which case transitive means under "min-max". Dissimilarities are named after Castiblanco
    (2020, section 1.2), whose quasimetric may break the triangle inequality and whose semimetric
    may put different nodes at distance zero.
    Differences as small as rounding break no law.

    Parameters
    ----------
    R : array of shape (n, n)
    kind : {"max-min", "max-product", "max-lukasiewicz"}, default="max-min"
        The composition by which R must be transitive.
    n_jobs : int or None, default=None
        Threads. None uses every core, up to OMP_NUM_THREADS.

    Examples
    --------
    >>> properties([[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]])
    RelationProperties: proximity
      reflexive: yes
      symmetric: yes
      antisymmetric: no, at [0, 1]
      transitive: no, at [0, 1, 2]
    >>> properties([[0, 3, 4], [3, 0, 5], [4, 5, 0]]).name
    'metric'
    """
    check_choice(kind, "kind", ("max-min", "max-product", "max-lukasiewicz"))
    n_jobs = check_n_jobs(n_jobs)
    values, _ = as_square(R, "R")
    largest = float(values.max())
    tolerance = rounding(values.dtype) * min(1.0, largest)
    zero_diagonal = bool((values.diagonal() <= tolerance).all())
    values = checked_values(values, "R", "min-max" if zero_diagonal else "max-min", n_jobs)

    broken = {
        "reflexive": _first(np.abs(values.diagonal() - 1) > tolerance),
        "symmetric": first_pair(values, lambda arcs, mirror: _exceeds(arcs, mirror, tolerance)),
        "antisymmetric": first_pair(values, lambda arcs, mirror: (arcs > 0) & (mirror > 0)),
        "transitive": _shortcut(
            values,
            kind if largest <= 1 + tolerance or not zero_diagonal else "min-max",
            tolerance,
            n_jobs,
        ),
    }
    if zero_diagonal:
        broken["non-degenerate"] = first_pair(values, lambda arcs, _: arcs == 0)
        broken["ultrametric inequality"] = shortcut = _shortcut(
            values, "min-max", tolerance, n_jobs
        )
        # The ultrametric inequality implies the triangle's, which costs n³ to check.
        broken["triangle inequality"] = shortcut and _shortcut(
            values, "min-plus", tolerance, n_jobs
        )
    axioms = tuple(law for law in _GIVEN_AXIOMS + _AXIOMS if zero_diagonal and not broken.get(law))
    held = {*axioms, *(law for law in _LAWS if not broken[law])}
    return RelationProperties(
        **{law: law in held for law in _LAWS},
        name=next((name for name, needs in _NAMES.items() if needs <= held), None),
        axioms=axioms,
        counterexamples={law: nodes for law, nodes in broken.items() if nodes},
    )


def _exceeds(one: Floats, other: Floats, tolerance: float) -> Flags:
    """Where `one` is greater by more than rounding, which grows with the values."""
    return one * (1 - rounding(one.dtype)) > other + tolerance


def _first(mask: Flags) -> Counterexample:
    return first_place(mask) if mask.any() else None


def _shortcut(values: Floats, kind: str, tolerance: float, n_jobs: int | None) -> Counterexample:
    """A path (i, k, j) that does better than the arc (i, j)."""
    degrees = kind.startswith("max")

    def beats(paths: Floats, arcs: Floats) -> Flags:
        return _exceeds(paths, arcs, tolerance) if degrees else _exceeds(arcs, paths, tolerance)

    closed = None
    for rows in row_blocks(len(values)):
        candidates = np.arange(rows.start, rows.stop)
        if rows.start and kind in ("max-min", "min-max"):
            # With no early counterexample, a closure finds the rows to try in about n², not n³.
            closed = closure(values, kind=kind, n_jobs=n_jobs) if closed is None else closed
            candidates = candidates[beats(closed[candidates], values[candidates]).any(axis=1)]
        if not candidates.size:
            continue
        paths = allocate((len(candidates), len(values)), values.dtype)
        fill_composition(values[candidates], values, kind, paths, n_jobs)
        if place := _first(beats(paths, values[candidates])):
            i, j = int(candidates[place[0]]), place[1]
            with np.errstate(over="ignore"):
                through = _STEPS[kind](values[i], values[:, j])
            return i, int(through.argmax() if degrees else through.argmin()), j
    return None
