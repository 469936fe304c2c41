import pytest

from .jobs import calm


@pytest.fixture(autouse=True)
def _calm():
    with calm():
        yield
