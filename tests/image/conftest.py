import numpy as np
import pytest


@pytest.fixture
def truth():
    """Blocks of three classes."""
    return np.kron(np.random.default_rng(0).integers(3, size=(5, 6)), np.ones((8, 8), int))


@pytest.fixture
def grey(truth):
    noise = np.random.default_rng(1).integers(-15, 16, truth.shape)
    return (40 + 80 * truth + noise).astype(np.uint8)


@pytest.fixture
def colour(truth):
    noise = np.random.default_rng(2).integers(-15, 16, (*truth.shape, 3))
    return (np.array([[30, 20, 90], [200, 60, 40], [190, 220, 160]])[truth] + noise).astype("u1")
