"""EDAS: evaluation by the distance from the average solution."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .._utils.types import Doubles
from ._method import TIE
from ._problem import contributions, quotient, read_problem
from ._ranking import Ranking
from ._table import centroid


def edas(
    matrix: Any,
    weights: Any = None,
    *,
    benefit: Any = None,
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
) -> Ranking:
    """Rank alternatives by EDAS (Keshavarz Ghorabaee et al., 2015; fuzzy: 2016).

    An alternative gains where it is better than the average rating, and loses where it is worse.
    The score runs from 0 to 1; higher is better.

    Parameters
    ----------
    matrix, weights, benefit, scale, weight_scale
        As for `topsis`.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> edas([[1], [2], [3]]).score.tolist()
    [0.0, 0.5, 1.0]
    """
    problem = read_problem(matrix, weights, benefit, scale, weight_scale)
    ratings = problem.as_benefits()
    # The average itself, unless signs are mixed: then it could be zero or of the wrong sign.
    count = ratings.shape[2]
    sizes = abs(centroid(ratings)).sum(axis=1)[:, None, None] / count
    ratings -= ratings.sum(axis=2, keepdims=True)[:, ::-1] / count
    ratings /= np.where(sizes > 0, sizes, 1)
    return EDASRanking(problem, "fuzzy" if problem.is_fuzzy else "crisp", ratings)


@dataclass(frozen=True, eq=False, repr=False)
class EDASRanking(Ranking):
    # Relative to the average, and positive where better.
    _gaps: Doubles

    method, score_name = "EDAS", "score"

    def rescore(self, factors: Doubles) -> Doubles:
        gains, losses = _over_largest(factors @ self._terms)
        return (gains + 1 - losses) / 2

    @property
    def _sides(self) -> tuple[Any, Any]:
        """Where a rating is better than the average, and where it is worse."""
        gaps = centroid(self._gaps)
        return gaps > TIE, gaps < -TIE

    @cached_property
    def _terms(self) -> Doubles:
        """Each criterion's part in the gains, and in the losses."""
        shares, (better, worse) = self._problem.shares, self._sides
        terms = np.empty((2, *better.shape))
        np.multiply(contributions(self._gaps, shares), better, out=terms[0])
        # Reversing the weights equals reversing the gaps, as negating a fuzzy number does.
        np.multiply(contributions(self._gaps, -shares[:, ::-1]), worse, out=terms[1])
        return terms

    def _figures(self) -> dict[str, Doubles]:
        gains, losses = (terms.sum(axis=0) for terms in self._terms)
        scaled = {"NSP": _over_largest(gains), "NSN": 1 - _over_largest(losses)}
        return {"score": self.score, "SP": gains, "SN": losses} | scaled

    def _steps(self) -> dict[str, Any]:
        problem, (better, worse) = self._problem, self._sides
        return {
            "average": problem.by_criterion({"average": problem.ratings.mean(axis=2).T}),
            "positive distances": problem.by_cell(np.where(better[:, None], self._gaps, 0)),
            "negative distances": problem.by_cell(
                np.where(worse[:, None], -self._gaps[:, ::-1], 0)
            ),
        }


def _over_largest(values: Doubles) -> Doubles:
    return quotient(values, values.max(axis=-1, keepdims=True))
