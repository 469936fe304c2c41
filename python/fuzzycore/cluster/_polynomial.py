"""C-means in which far clusters get a membership of exactly zero."""

from dataclasses import dataclass

from .._utils.checks import check_number
from .._utils.require import require
from ._base import CMeansBase
from ._engine import Membership, Rule
from ._problem import Problem


@dataclass(eq=False, repr=False, kw_only=True)
class PolynomialFuzzyCMeans(CMeansBase):
    """C-means with a polynomial fuzzifier (Klawonn and Höppner, 2003): fuzzy only near borders.

    ((1 - beta) u**2 + 2 beta u) / (1 + beta) takes the place of u**m. Rows near a centre have a
    membership of exactly 1, so a large cluster does not draw a small one's centre towards it.

    It also has the parameters and attributes of `FuzzyCMeans`, but for `m` and `m_`.

    Parameters
    ----------
    beta : float, default=0.5
        At least 0 and below 1; higher is crisper, and 0 is `FuzzyCMeans` with m=2. A row has no
        membership in a cluster whose squared distance is over 1 / beta times the least.

    Examples
    --------
    >>> model = PolynomialFuzzyCMeans(2, init=[[0], [9]]).fit([[0], [2], [8], [10]])
    >>> model.predict_proba([[3], [4.5], [5]]).round(2).tolist()
    [[1.0, 0.0], [0.87, 0.13], [0.5, 0.5]]
    """

    beta: float = 0.5

    def _make_rule(self, problem: Problem) -> Rule:
        beta, remedy = check_number(self.beta, "beta"), "Try {@beta:0.9} for nearly crisp clusters."
        require(0 <= beta < 1, "beta", "be at least 0 and below 1", self.beta, remedy)
        return problem.rule._replace(membership=Membership("polynomial", beta))
