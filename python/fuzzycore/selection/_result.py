"""What a selection hands back, and how it prints."""

import math
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._utils.checks import check_choice
from .._utils.messages import Note
from .._utils.text import format_table
from ._structure import StructureTest

# Each index that can choose, and whether higher is better.
INDICES = {
    "auto": True,
    "polynomial": False,
    "partition_coefficient": True,
    "modified_partition_coefficient": True,
    "partition_entropy": False,
    "xie_beni": False,
    "fukuyama_sugeno": False,
    "kwon": False,
    "silhouette": True,
    "fuzzy_silhouette": True,
    "calinski_harabasz": True,
}
_CANDIDATES_PER_LINE = 10
# These two choose only words. A rival has this share of the best score. Beside plain clusters,
# another count has under a tenth.
_CLOSE = 0.4
# Memberships are crisp if this share of the rows has this share of its membership in one cluster.
_CRISP = 0.75


class Scores(dict[str, NDArray[Any]]):
    """Every index for every candidate: a dict of arrays, ascending in ``scores["n_clusters"]``.

    It prints as a table. ``pandas.DataFrame(scores)`` makes a frame of it, and
    ``plot(scores["n_clusters"], scores["silhouette"])`` draws a curve. NaN is an index that a
    partition does not have, such as the silhouette of a single class. "auto" is the default
    criterion, and "capped_silhouette", "persistence" and "likelihood_gain" are its parts.
    """

    @property
    def indices(self) -> dict[str, bool]:
        """The entries that can choose a candidate, each with whether higher is better."""
        return dict(INDICES)

    def best(self, index: str) -> int:
        """The candidate that `index` chooses; of equals, the smallest."""
        values = self[check_choice(index, "index", INDICES)]
        merits = np.where(np.isnan(values), -np.inf, values if INDICES[index] else -values)
        if index == "polynomial" and self["is_quality"].any():
            merits[~self["is_quality"]] = -np.inf
        return int(self["n_clusters"][merits.argmax()])

    def to_dict(self) -> dict[str, list[Any]]:
        """Plain lists for `json.dumps`, with None for NaN and infinity."""
        return {
            name: [value if math.isfinite(value) else None for value in values.tolist()]
            for name, values in self.items()
        }

    def __repr__(self) -> str:
        counts, rows = self["n_clusters"].tolist(), []
        for name, values in self.items():
            best = self.best(name) if name in INDICES else None
            marks = ["*" if count == best else " " for count in counts]
            rows.append([name, *map(str.__add__, map(_cell, values.tolist()), marks)])
        tables = []
        for start in range(1, len(counts) + 1, _CANDIDATES_PER_LINE):
            header, *body = ([row[0], *row[start : start + _CANDIDATES_PER_LINE]] for row in rows)
            tables.append(format_table(header, body, "<" + ">" * (len(header) - 1)))
        return "\n\n".join(tables) + "\n* the candidate that this index chooses"


def _cell(value: float) -> str:
    if isinstance(value, int):
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)
    size = abs(value)
    if 1e-3 <= size < 1e6:
        return f"{value:.{max(0, 4 - len(str(int(size))))}f}"
    return f"{value:.2e}" if size else "0"


def crisp_share(memberships: Any, weights: Any = None) -> float:
    """The share of the rows that have three quarters of their membership in one cluster."""
    memberships = np.asarray(memberships)
    top = memberships.max(axis=1)
    return float(np.average((top > 0) & (top >= _CRISP * memberships.sum(axis=1)), weights=weights))


def describe_memberships(share: float) -> str:
    """A `crisp_share` in words."""
    kind = "are crisp" if share >= _CRISP else "overlap"
    return f"The memberships {kind}: {share:.0%} of the data belong mainly to one cluster."


@dataclass(frozen=True, repr=False, eq=False)
class Selection:
    """What `select_n_clusters` found. Print it for the verdict and the table of scores.

    Attributes
    ----------
    n_clusters : int
        The best candidate. It means little unless `has_structure`.
    model : estimator
        Fitted to all rows but the outliers, with that many clusters and the m that suits them.
    scores : Scores
        Every index for every candidate, as a dict of arrays that prints as a table.
    structure : StructureTest
        The result of `structure_test`.
    index : str
        The index that chose.
    m : float
        The fuzzifier at which all candidates were scored, or 1 if the estimator has none.
    crisp_share : float
        The share of the rows that have three quarters of their membership in one cluster.
    outliers : array of int
        The numbers of the rows that were set apart.
    notes : tuple of str
        What else to know, such as that more clusters may be better.
    """

    n_clusters: int
    model: Any
    scores: Scores
    structure: StructureTest
    index: str
    m: float
    crisp_share: float
    outliers: NDArray[np.intp]
    notes: tuple[Note, ...]

    @property
    def has_structure(self) -> bool:
        """False if the data could be a single cluster."""
        return self.structure.has_structure

    @property
    def p_value(self) -> float:
        """That of `structure`."""
        return self.structure.p_value

    @property
    def rivals(self) -> tuple[int, ...]:
        """The other counts that the default index also finds plausible, best first."""
        counts, scores = self.scores["n_clusters"], self.scores["auto"]
        # A count whose neighbours were not tried looks better than it is.
        judged = np.diff(counts, prepend=counts[0] - 1) == 1
        least = scores[counts == self.n_clusters][0]
        close = judged & (counts != self.n_clusters) & (scores >= min(least, _CLOSE * least))
        return tuple(counts[close][np.argsort(-scores[close])][:3].tolist())

    @property
    def choice(self) -> str:
        """The count and its rivals, in a sentence."""
        by = "" if self.index == "auto" else f" by {self.index}"
        rivals = () if by else self.rivals
        listed = " or ".join(", ".join(map(str, sorted(rivals))).rsplit(", ", 1))
        close = f", but {listed} would also be plausible" if rivals else ""
        if self.has_structure:
            return f"{self.n_clusters} clusters fit best{by}{close}."
        return f"If they must be cut, {self.n_clusters} parts do best{by}."

    @property
    def verdict(self) -> str:
        """The evidence for clusters, their number, and how much they overlap."""
        crispness = [describe_memberships(self.crisp_share)] * self.has_structure
        return " ".join([self.structure.verdict, self.choice, *crispness])

    def to_dict(self) -> dict[str, Any]:
        """All but the model as plain Python values, ready for `json.dumps`."""
        names = "n_clusters", "has_structure", "p_value", "index", "m", "crisp_share"
        return {
            **{name: getattr(self, name) for name in names},
            "rivals": list(self.rivals),
            "outliers": self.outliers.tolist(),
            "notes": list(self.notes),
            "scores": self.scores.to_dict(),
        }

    def __repr__(self) -> str:
        lines = [textwrap.fill(line, 88) for line in (f"Selection: {self.verdict}", *self.notes)]
        return "\n".join([*lines, "", repr(self.scores)])
