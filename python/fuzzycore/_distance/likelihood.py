"""How likely the rows are if each class of a partition is a Gaussian of its own shape."""

import math

import numpy as np

from .._data.rows import Rows
from .._utils.types import Doubles, Integers
from .centroids import weighted_mean
from .principal import principal_axes

# No class is thinner than this share of the whole's variance, so that flat ones compare too.
_LEAST_VARIANCE = 1e-8


def likelihood_gain(points: Rows, labels: Integers, counts: Doubles, classes: int) -> float:
    """How much likelier a row is, in nats, under one Gaussian per class than under one for all.

    Naming a row's class costs what cutting an even cloud would gain, and each class pays for its
    parameters. No linear map of the rows changes it. `counts` has each row's effective
    sample size.
    """
    total = float(counts.sum())
    centered = points.embed(missing=0) - weighted_mean(points, counts)
    axes, variances = principal_axes(centered * np.sqrt(counts / total)[:, None])
    kept = variances > 1e-14 * variances.max()  # Above rounding.
    white, columns = centered @ (axes[kept].T / np.sqrt(variances[kept])), int(kept.sum())
    members = [labels == label for label in np.unique(labels)]
    sizes = np.array([counts[rows].sum() for rows in members])
    covariances = np.array([_covariance(white[rows], counts[rows]) for rows in members])
    # A class of few rows would look thin by chance, so it borrows some from the others.
    pooled, own = np.tensordot(sizes / total, covariances, 1), sizes / (sizes + columns + 1)
    covariances = pooled + own[:, None, None] * (covariances - pooled)
    volumes = np.linalg.slogdet(covariances + _LEAST_VARIANCE * np.eye(columns))[1] / 2
    price = (columns + 1) * (columns + 2) / 2 + 2 * math.log(total)
    return float(sizes @ (np.log(sizes / total) - volumes) - (classes - 1) * price) / total


def _covariance(values: Doubles, counts: Doubles) -> Doubles:
    shares = counts / counts.sum()
    residues = values - shares @ values
    return residues.T * shares @ residues
