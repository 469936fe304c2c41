"""Folding a batch of rows into a fit."""

from typing import Any

import numpy as np

from .._core import cmeans
from .._data.rows import AffineTransform, Data, Rows
from .._data.sparse import SparseTable
from .._utils.types import Doubles
from ._arguments import Plan
from ._engine import Descent, Model, Rule, descend, seed_starts, total
from ._fitted import Fitted
from ._problem import Problem
from ._search import descend_all

# A fresh start must lower J by this share, so that rounding never moves a cluster.
_GAIN = 1e-3


def center_weights(sums: cmeans.Sums, rule: Rule, rows: Data) -> Doubles:
    """What each centre must weigh to count as its rows do: their Σ w·uᵐ or, for directions, the
    length of their sum."""
    masses = np.array(sums.totals(rule, rows.dtype == np.float32)[1]) * rows.weight_unit
    if rule.distance == "cosine":
        masses *= np.maximum(1 - np.square(sums.radii()) / 2, 0)
    return masses


def fold_in(fitted: Fitted, masses: Doubles, batch: Rows, plan: Plan) -> tuple[Descent, Doubles]:
    """The clusters of the batch and of the centres so far, and their `center_weights`."""
    from scipy.optimize import linear_sum_assignment
    from scipy.sparse import csr_array, vstack
    from scipy.spatial.distance import cdist

    past, rule, n_jobs = fitted.model(batch.dtype), fitted.rule, plan.iteration.n_jobs
    weights = np.concatenate([masses, batch.relative_weights() * batch.weight_unit])
    transform = AffineTransform.identity(past.centers.shape[1])._replace(
        partial=fitted.transform.partial
    )
    if batch.is_sparse:
        values: Any = SparseTable.of(vstack([csr_array(past.centers), batch.embed()]))
    else:
        values = np.vstack([past.centers, batch.embed(n_jobs)])
    rows = Rows.of(values, weights).within(transform)
    problem = Problem(rows, plan._replace(init=past.centers))

    def settle(start: Model) -> tuple[Descent, cmeans.Sums]:
        descent = descend_all(problem, rule, [start])
        return descent, total(rows, rule, descent.model, n_jobs)

    descent, sums = settle(past)
    if isinstance(plan.init, str):
        # In a sorted stream, the first batches spend every centre on the first cluster.
        starts = seed_starts(problem.sample, len(masses), 1, rule.noise, plan.seed, n_jobs)
        fresh = descend(problem.sample, rule, starts, problem.iteration).model
        cost = total(rows, rule, fresh, n_jobs).totals(rule, False)[0]
        if cost < (1 - _GAIN) * sums.totals(rule, False)[0]:
            order = linear_sum_assignment(cdist(past.centers, fresh.centers))[1]
            descent, sums = settle(fresh.pick(order))
    return descent, center_weights(sums, rule, rows)
