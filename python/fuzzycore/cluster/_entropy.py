"""C-means made fuzzy by an entropy term, in place of a fuzzifier."""

from dataclasses import dataclass

import numpy as np

from .._core import cmeans
from .._data.rows import Data
from .._utils.checks import check_positive
from ._arguments import Plan, is_auto
from ._base import CMeansBase
from ._engine import Membership, Rule, descend_roughly, rough_centers, total
from ._fitted import Fitted
from ._search import Search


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

    def _given_temperature(self) -> float | None:
        automatic = is_auto(self.temperature, "temperature")
        return None if automatic else check_positive(self.temperature, "temperature")

    def _plan(self) -> Plan:
        self._given_temperature()
        return super()._plan()

    def _make_rule(self, rule: Rule, search: Search) -> Rule:
        given, unit = self._given_temperature(), search.rows.transform.unit
        temperature = given / unit / unit if given else 2 * _variance_within(search)
        return rule._replace(membership=Membership("entropy", temperature))

    def _describe(self, fitted: Fitted, sums: cmeans.Sums, rows: Data) -> None:
        assert isinstance(fitted.rule.membership, Membership)
        unit = fitted.transform.unit
        self.temperature_ = fitted.rule.membership.parameter * unit * unit


def _variance_within(search: Search) -> float:
    """The variance within crisp clusters, per column that varies. It is never zero."""
    rows, iteration, crisp = search.inliers, search.iteration, Rule.plain(1 + 1e-6, search.noise)
    if search.given:
        model = descend_roughly(rows, iteration, search.noise, [search.given])
    else:
        model = rough_centers(rows, iteration, search.noise, search.seed)
    sums = total(rows, crisp, model, iteration.n_jobs)
    masses = np.array(sums.totals(crisp, rows.dtype == np.float32)[1])
    squares = np.square(sums.radii()) @ masses / (masses.sum() or 1.0)
    least = (iteration.epsilon * (search.spread or 1.0)) ** 2
    return float(max(squares / max(1, np.count_nonzero(search.statistics.variance)), least))
