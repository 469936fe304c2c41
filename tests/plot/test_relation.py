import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from fuzzycore import plot

from .drawn import texts

R = pd.DataFrame([[1, 0.1, 0.8], [0.1, 1, 0.5], [0.8, 0.5, 1]], list("abc"), list("abc"))


def joins(ax):
    """Each fork's left end, right end and height."""
    return [(*sorted(fork[1:3, 0]), fork[1, 1]) for fork in ax.collections[0].get_segments()]


def test_cells_names_and_branches_share_one_order(ax):
    branches, cells = plot.relation(R, level=0.6, ax=ax)
    names = texts(cells.get_yticklabels())
    assert texts(cells.get_xticklabels()) == names
    assert_array_equal(cells.images[0].get_array(), R.loc[names, names])
    a, b, c = map(names.index, "abc")
    assert_allclose(joins(branches), [(*sorted([a, c]), 0.8), (*sorted([b, (a + c) / 2]), 0.5)])
    assert branches.get_xlim() == cells.get_xlim() == (-0.5, 2.5)
    assert branches.get_ylim()[0] > 1 > 0.5 > branches.get_ylim()[1]
    boxes = {(box.get_x() + 0.5, box.get_width()) for box in cells.patches}
    assert boxes == {(min(a, c), 2), (b, 1)}


def test_asymmetric_nodes_join_where_each_reaches_the_other(ax):
    # A ring of three, and a node that is reached but reaches none.
    arcs = np.zeros((4, 4))
    arcs[[0, 1, 2, 0], [1, 2, 0, 3]] = 0.9, 0.7, 0.6, 1
    branches, cells = plot.relation(arcs, ax=ax)
    assert_allclose([height for *_, height in joins(branches)], [0.6, 0.6, 0])
    order = list(map(int, texts(cells.get_yticklabels())))
    assert_array_equal(cells.images[0].get_array(), arcs[np.ix_(order, order)])
    assert (cells.get_ylabel(), cells.get_xlabel()) == ("from", "to")


def test_a_long_sparse_chain_keeps_its_arcs(ax):
    chain = sparse.diags([np.linspace(0.1, 0.9, 1499)] * 2, [1, -1])
    branches, cells = plot.relation(chain, ax=ax)
    assert len(joins(branches)) == 1499
    assert cells.images[0].get_array().shape == (375, 375)
    assert cells.images[0].get_array().max() == 0.9
    assert len(cells.get_yticks()) <= 40


def test_one_node_has_a_cell_and_no_branch(ax):
    branches, cells = plot.relation([[True]], level=1, ax=ax)
    assert (joins(branches), texts(cells.texts)) == ([], ["1"])


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        (R * 2, {}, r"matrix\[0, 0\] is 2"),
        (R[:2], {}, "square"),
        (R[::-1], {}, "another order"),
        (R, {"labels": ["a"]}, "name the 3 nodes, got 1"),
        (R, {"level": 2}, "level must lie in .*got 2"),
        (sparse.eye(10**6), {}, "the limit is 10,000"),
    ],
)
def test_bad_input_is_refused(ax, matrix, options, message):
    with pytest.raises(ValueError, match=message):
        plot.relation(matrix, ax=ax, **options)
