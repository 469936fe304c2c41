"""The ranking methods by name, and their results side by side."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._utils.checks import check_choice
from .._utils.require import require, require_distinct
from .._utils.text import format_table, printable
from .._utils.types import Doubles
from ._edas import edas
from ._frames import Names, criterion_frame
from ._problem import Problem, read_problem
from ._promethee import promethee
from ._ranking import MOST_SHOWN, Ranking, directions, omitted
from ._table import as_list
from ._topsis import topsis
from ._vikor import vikor
from ._waspas import waspas

Ranker = Callable[..., Ranking]
METHODS: dict[str, Ranker] = {f.__name__: f for f in (topsis, vikor, waspas, edas, promethee)}


def compare(
    matrix: Any,
    weights: Any = None,
    *,
    benefit: Any = None,
    methods: Any = None,
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
) -> "Comparison":
    """Rank one problem by several methods, to see whether the choice depends on the method.

    Parameters
    ----------
    matrix, weights, benefit, scale, weight_scale
        As for `topsis`.
    methods : list of names or functions, or dict of title to one, default=all five
        Use ``functools.partial(topsis, preset="chen2000")`` to give a method options.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> compare([[9, 2], [6, 6], [1, 8]]).to_frame()
       topsis  vikor  waspas  edas  promethee
    0       2      2       2     2          1
    1       1      1       1     1          1
    2       3      2       3     3          1
    """
    if not isinstance(methods, Mapping):
        items = as_list(list(METHODS) if methods is None else methods, "{@methods} must be a list")
        titles = [getattr(getattr(item, "func", item), "__name__", str(item)) for item in items]
        require_distinct(titles, "method")
        methods = dict(zip(titles, items, strict=True))
    require(methods, "methods", "not be empty", methods, kind="empty")
    problem = read_problem(matrix, weights, benefit, scale, weight_scale)
    rankings = {title: read_method(method)(problem) for title, method in methods.items()}
    return Comparison(rankings, problem)


def read_method(method: str | Ranker) -> Ranker:
    return method if callable(method) else METHODS[check_choice(method, "method", METHODS)]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Several methods' ranks. It prints as a table, by mean rank, with the correlations.

    Attributes
    ----------
    rankings : dict of title to Ranking
    ranks : array of shape (n_alternatives, n_methods)
    correlation : array of shape (n_methods, n_methods)
        Spearman's, with tied ranks averaged. NaN for a method under which all alternatives tie.
    order : array of shape (n_alternatives,)
        The alternatives' indices, by their mean rank.
    labels : sequence
    tables : dict of name to data frame
        The ranks and the correlations, labelled.
    """

    rankings: dict[str, Ranking]
    _problem: Problem

    @property
    def labels(self) -> Names:
        return self._problem.table.labels

    @property
    def ranks(self) -> Any:
        return np.transpose([ranking.rank for ranking in self.rankings.values()])

    @property
    def order(self) -> Any:
        return self.ranks.sum(axis=1).argsort(kind="stable")

    @property
    def correlation(self) -> Doubles:
        averaged = [rank + (np.bincount(rank)[rank] - 1) / 2 for rank in self.ranks.T]
        centred = np.array(averaged) - (len(self.labels) + 1) / 2
        products = centred @ centred.T
        with np.errstate(invalid="ignore"):
            return products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))

    @property
    def tables(self) -> dict[str, Any]:
        columns = dict(zip(self.rankings, self.correlation, strict=True))
        frame = criterion_frame(columns, list(columns), self._problem.table.layout, "method")
        return {"comparison": self.to_frame(), "correlation": frame}

    def to_frame(self) -> Any:
        """A column of ranks per method, in a frame like that of `Ranking.to_frame`."""
        return self._problem.by_alternative(dict(zip(self.rankings, self.ranks.T, strict=True)))

    def __repr__(self) -> str:
        titles, ranks, align = list(self.rankings), self.ranks, "<" + ">" * len(self.rankings)
        rows = [(self.labels[at], *ranks[at]) for at in self.order[:MOST_SHOWN]]
        table = format_table(["alternative", *titles], rows, align) + omitted(len(ranks))
        rows = [
            (title, *(f"{value:z.2f}" for value in row))
            for title, row in zip(titles, self.correlation, strict=True)
        ]
        correlations = format_table(["Spearman", *titles], rows, align)
        return "\n".join([table, correlations, printable(directions(self._problem))])
