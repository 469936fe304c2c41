import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture
def own_figures():
    """For the plots that make their own figure."""
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")
