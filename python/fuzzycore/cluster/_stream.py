"""Folding a batch of rows into a fit."""

from typing import Any

import numpy as np

from .._core import cmeans
from .._data.rows import AffineTransform, Data, Rows
from .._data.sparse import SparseTable
from .._data.statistics import column_statistics, sample
from .._utils.types import Doubles
from ._arguments import Plan
from ._engine import Rule, descend, sample_size, seed_starts, total
from ._fitted import Fitted
from ._search import Descent

# A fresh start must lower J by this share, so that rounding never moves a cluster.
_GAIN = 1e-3


def center_weights(sums: cmeans.Sums, rule: Rule, rows: Data) -> Doubles:
    """What each centre must weigh to count as its rows do: their Σ w·uᵐ or, for directions, the
    length of their sum."""
    masses = np.array(
        [mass * rows.weight_unit for mass in sums.totals(rule, rows.dtype == np.float32)[1]]
    )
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
    known = column_statistics(rows, n_jobs)
    iteration = plan.iteration._replace(
        spread=float(np.sqrt(known.variance.sum())), epsilon=float(np.finfo(float).eps)
    )
    outcome = descend(rows, rule, [past], iteration)
    sums = total(rows, rule, outcome.model, n_jobs)
    if isinstance(plan.init, str):
        # In a sorted stream, the first batches spend every centre on the first cluster.
        some = sample(rows, sample_size(len(masses)), plan.seed, n_jobs, known=known)
        starts = seed_starts(some, len(masses), 1, rule.noise, plan.seed, n_jobs)
        fresh = descend(some, rule, starts, iteration).model
        cost = total(rows, rule, fresh, n_jobs).totals(rule, False)[0]
        if cost < (1 - _GAIN) * sums.totals(rule, False)[0]:
            order = linear_sum_assignment(cdist(past.centers, fresh.centers))[1]
            outcome = descend(rows, rule, [fresh.pick(order)], iteration)
            sums = total(rows, rule, outcome.model, n_jobs)
    descent = Descent(outcome.model, rule, outcome.passes, outcome.converged, 0)
    return descent, center_weights(sums, rule, rows)
