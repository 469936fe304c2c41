import pytest
from sklearn.datasets import load_digits, load_iris


@pytest.fixture(scope="session")
def iris():
    rows = load_iris().data
    rows.flags.writeable = False
    return rows


@pytest.fixture(scope="session")
def digits():
    return load_digits(return_X_y=True)
