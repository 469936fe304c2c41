"""Values that are not missing at random, such as the incomes of children."""

import numpy as np

from .._data.rows import Data
from .._data.sparse import SparseTable
from ._engine import Descent, assign
from ._problem import Problem

# Standard errors by which a cluster's share of observed values must be short, besides being under
# half the table's. Chance seldom does that, even among a thousand clusters and columns.
_BEYOND_CHANCE = 4


def fill_informative(rows: Data, problem: Problem, descent: Descent) -> "Data | None":
    """`rows`, with the median for the missing values of each column that one cluster mostly lacks;
    or None if there is no such column.

    A few rows decide that coordinate of the cluster's centre, and the others pay nothing for it.
    So the centre drifts to extreme rows that have little else in common with the cluster.
    """
    partial = rows.values.missing if rows.is_sparse else problem.plan.partial
    if not (partial and problem.iteration.tol):
        return None
    sample, clusters = problem.inliers, problem.n_clusters
    seen = sample.values.observed if sample.is_sparse else ~np.isnan(sample.values)
    labels = assign(sample, descent.rule, descent.model, "labels", problem.n_jobs)
    weights = sample.relative_weights()
    members = (
        (labels == np.arange(clusters)[:, None]) * weights * weights.sum() / (weights @ weights)
    )
    observed, sizes = members @ seen, members.sum(axis=1, keepdims=True)
    share = observed.sum(axis=0) / max(sizes.sum(), 1)
    error = np.sqrt(sizes * share * np.maximum(1 - share, 0))
    lacking = 2 * observed + 1e-9 < sizes * share
    columns = (lacking & (sizes * share - observed > _BEYOND_CHANCE * error)).any(axis=0)
    if not columns.any():
        return None
    if sample.is_sparse:
        # A number without an entry is at its mean. Shares of categories cannot drift far.
        table, numbers = rows.values, columns & (np.diff(rows.values.bounds) == 1)
        missing = table.missing._replace(observed=table.observed | numbers)
        filled = SparseTable(table.matrix, table.bounds, missing)
        return rows._replace(values=filled) if numbers.any() else None
    medians = np.zeros(len(columns), rows.dtype)
    medians[columns] = np.nanmedian(sample.values[:, columns], axis=0)
    return rows._replace(values=np.where(np.isnan(rows.values) & columns, medians, rows.values))
