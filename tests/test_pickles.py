"""A fitted estimator works after Dask has sent it, which leaves its arrays at any address."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import BaseEstimator
from sklearn.datasets import load_iris

import fuzzycore as fc

KINDS = [getattr(fc, name) for name in fc.__all__]
ESTIMATORS = [
    kind
    for kind in KINDS
    if isinstance(kind, type)
    and issubclass(kind, BaseEstimator)
    and kind is not fc.ClosureClustering
]


def misaligned(value):
    buffers = []
    stream = pickle.dumps(value, 5, buffer_callback=buffers.append)
    shifted = [memoryview(bytearray(b"x" + buffer.raw().tobytes()))[1:] for buffer in buffers]
    return pickle.loads(stream, buffers=shifted)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", ESTIMATORS)
def test_misaligned_arrays_change_no_prediction(kind):
    X, y = load_iris(return_X_y=True)
    assert not misaligned(X).flags.aligned
    model = kind().fit(X, y)
    method = "predict" if hasattr(model, "predict") else "transform"
    expected = getattr(model, method)(X)
    assert_array_equal(np.asarray(getattr(misaligned(model), method)(misaligned(X))), expected)
