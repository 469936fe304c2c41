"""Where a descent starts, and the quick fits that the screening of outliers asks for."""

from typing import NamedTuple

import numpy as np

from .._core import cmeans
from .._data.rows import AffineTransform, Rows
from .._utils.types import Doubles, Floats
from ._arguments import Plan
from ._engine import Iteration, Model, Outcome, Outputs, Rule, descend_roughly, rough_centers


def start_sample_size(rows: int, n_clusters: int) -> int:
    """At most an eighth of the rows, as the search for a start makes some twenty passes over
    them; but enough for every cluster."""
    ample = min(rows // 8, 8192, max(256 * n_clusters, rows // 64))
    return max(ample, min(1024, 128 * n_clusters), 48 * n_clusters)


def in_single_precision(rows: Rows, n_jobs: int | None) -> Rows:
    """A float32 copy of the rows' coordinates."""
    identity = AffineTransform.identity(rows.transform.dimensions)
    transform = identity._replace(partial=rows.transform.partial)
    return rows._replace(values=rows.embed(n_jobs).astype(np.float32), transform=transform)


def resolves(outcome: Outcome, epsilon: float) -> bool:
    """Whether most clusters are far wider than the rounding of the largest coordinate."""
    return bool(np.median(outcome.radii) > 1e3 * epsilon * np.abs(outcome.model.centers).max())


def random_starts(rows: Rows, plan: Plan, count: int, m: float) -> list[Model]:
    """The centres that random memberships give."""
    generator, weights = np.random.default_rng(plan.seed), rows.relative_weights()
    rows, weights = rows.only(weights > 0), weights[weights > 0]
    points, observed = rows.embed(plan.iteration.n_jobs, missing=0), rows.observed()
    starts = []
    for _ in range(count):
        memberships = 1 - generator.random((plan.iteration.n_clusters, len(weights)))
        memberships /= memberships.sum(axis=0)
        shares = weights * (memberships / memberships.max(axis=1, keepdims=True)) ** m
        masses = shares.sum(axis=1, keepdims=True) if observed is None else shares @ observed
        means = shares @ points / np.maximum(masses, np.finfo(float).tiny)
        starts.append(Model(np.ascontiguousarray(means)))
    return starts


def distances(rows: Rows, rule: Rule, model: Model, n_jobs: int | None) -> Floats:
    out = np.empty((len(rows.values), len(model.centers)), rows.dtype)
    cmeans.assign(rows, rule, model, Outputs(distances=out), n_jobs)
    return out


class QuickFits(NamedTuple):
    """The `selection.RoughClusterer` of one fit."""

    iteration: Iteration
    seed: int
    given: Model | None

    def fit(self, rows: Rows, noise: float | None) -> Doubles:
        if self.given:
            return descend_roughly(rows, self.iteration, noise, [self.given]).centers
        return rough_centers(rows, self.iteration, noise, self.seed).centers

    def distances(self, rows: Rows, centers: Doubles) -> Floats:
        return distances(rows, Rule.plain(2.0), Model(centers), self.iteration.n_jobs)
