"""Rows whose number of clusters is known."""

import numpy as np

THREE = [[0, 0, 0], [8, 0, 3], [0, 8, -3]]


def blobs(centers, rows=50, spread=1.0, seed=0):
    means = np.repeat(np.asarray(centers, float), rows, axis=0)
    return means + spread * np.random.default_rng(seed).normal(size=means.shape)


def histogram(*peaks):
    """The grey values of an image of millions of pixels, and their counts."""
    greys = np.arange(256.0)
    counts = sum(size * np.exp(-(((greys - mean) / 10) ** 2) / 2) for mean, size in peaks)
    return greys[:, None], counts.round()
