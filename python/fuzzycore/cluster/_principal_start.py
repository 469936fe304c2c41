"""The start of a wide table, found on its first principal axes."""

import numpy as np

from .._data.rows import Rows
from .._distance.principal import principal_scores
from ._engine import Model, Rule, label, seed_starts


def principal_start(rows: Rows, n_clusters: int, seed: int, n_jobs: int | None) -> Model | None:
    """The centres span no more axes than there are clusters, so the other axes only add noise and
    time. None where too few axes would be saved, or the rows are not whole."""
    # The search for two or three clusters is shorter than that for the axes.
    wide = n_clusters > 3 and rows.transform.dimensions >= 8 * (n_clusters + 12)
    weights = rows.relative_weights()
    if (
        not (wide and isinstance(rows.values, np.ndarray) and weights.all())
        or rows.transform.partial
    ):
        return None
    values, roots = rows.embed(n_jobs), np.sqrt(weights)[:, None]
    mean = weights @ values / weights.sum()
    values -= mean
    scores = principal_scores(np.multiply(values, roots, dtype=np.float32), n_clusters)
    lengths = np.linalg.norm(scores, axis=0)
    if len(lengths) < n_clusters or not lengths[-1] > 3e-3 * lengths[0]:
        return None  # Beside a far outlier, the other axes are lost to rounding.
    points = Rows.of((scores / roots).astype(np.float32), rows.weights)
    [start] = seed_starts(points, n_clusters, 1, None, seed, n_jobs)
    members = weights * (
        label(points, Rule.plain(2.0), start, n_jobs) == np.arange(n_clusters)[:, None]
    )
    sizes = members.sum(axis=1, keepdims=True)
    return Model(mean + members @ values / sizes) if sizes.all() else None
