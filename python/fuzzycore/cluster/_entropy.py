"""C-means made fuzzy by an entropy term, in place of a fuzzifier."""

from dataclasses import dataclass

import numpy as np

from .._core import cmeans
from .._data.rows import Data
from .._utils.checks import check_positive
from ._arguments import unless_auto
from ._base import CMeansBase
from ._engine import Membership, Rule, total
from ._fitted import Fitted
from ._problem import Problem
from ._starts import crisp_fit


@dataclass(eq=False, repr=False, kw_only=True)
class EntropyFuzzyCMeans(CMeansBase):
    """Entropy-regularised c-means (Li and Mukaidono, 1995): memberships fall off exponentially.

    With D the squared distance, it minimises the sum of u D + temperature × u ln u, so that u is
    in proportion to exp(-D / temperature). A far row goes to its nearest cluster, where
    `FuzzyCMeans` shares it equally among all.

    It also has the parameters and attributes of `FuzzyCMeans`, but for `m` and `m_`.

    Parameters
    ----------
    temperature : float or "auto", default="auto"
        A squared distance, above 0; higher is softer. "auto" is twice the variance per column
        within crisp clusters. Memberships are then the posterior probabilities of round
        Gaussian clusters with that variance.

    Attributes
    ----------
    temperature_ : float
        The temperature used.

    Examples
    --------
    >>> model = EntropyFuzzyCMeans(2, init=[[0], [9]]).fit([[0], [2], [8], [10]])
    >>> round(model.temperature_, 2)
    2.0
    >>> model.predict_proba([[5], [5.25], [100]]).round(2).tolist()
    [[0.5, 0.5], [0.12, 0.88], [0.0, 1.0]]
    """

    temperature: float | str = "auto"

    def _make_rule(self, problem: Problem) -> Rule:
        given = unless_auto(self.temperature, "temperature", check_positive)
        unit = problem.rows.transform.unit
        temperature = given / unit / unit if given else 2 * _variance_within(problem)
        return problem.rule._replace(membership=Membership("entropy", temperature))

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        assert isinstance(fitted.rule.membership, Membership)
        unit = fitted.transform.unit
        self.temperature_ = fitted.rule.membership.parameter * unit * unit


def _variance_within(problem: Problem) -> float:
    """The variance within crisp clusters, per column that varies. It is never zero."""
    rows, hard = problem.inliers, Rule.plain(1 + 1e-6, problem.noise)
    sums = total(rows, hard, crisp_fit(problem, rows, problem.noise), problem.n_jobs)
    masses = np.array(sums.totals(hard, rows.dtype == np.float32)[1])
    squares = np.square(sums.radii()) @ masses / (masses.sum() or 1.0)
    least = (problem.iteration.epsilon * (problem.iteration.spread or 1.0)) ** 2
    return float(max(squares / max(1, np.count_nonzero(problem.statistics.variance)), least))
