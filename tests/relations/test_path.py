from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from fuzzycore.relations import StrongestPath, strongest_path

from ..kernel_inputs import squares
from ..reference import relations as oracle


@given(squares(20), st.sampled_from([np.asarray, sparse.csr_array, sparse.coo_matrix]), st.data())
def test_the_path_is_the_shortest_of_the_closures_strength(relation, container, data):
    source = data.draw(st.integers(0, len(relation) - 1))
    for target, strength in enumerate(oracle.closure(relation.tolist())[source]):
        path = strongest_path(container(relation), source, target)
        if strength == 0:
            assert path == StrongestPath(0, [])
            continue
        assert path.strength == strength == min(relation[arc] for arc in pairwise(path.nodes))
        assert (path.nodes[0], path.nodes[-1]) == (source, target)
        assert len(path.nodes) - 1 == oracle.hops((relation >= strength).tolist(), source)[target]


def test_a_long_sparse_chain():
    chain = sparse.diags_array(np.full(199_999, 0.5), offsets=1)
    assert strongest_path(chain, 0, -1) == StrongestPath(0.5, list(range(200_000)))


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_bad_input_is_explained(container):
    with pytest.raises(ValueError, match="target must be at most 1, got 2"):
        strongest_path(container(np.eye(2)), 0, 2)
    with pytest.raises(TypeError, match="source must be a whole number"):
        strongest_path(container(np.eye(2)), 0.5, 1)
    with pytest.raises(ValueError, match=r"R\[2, 1\] is 7.0; degrees"):
        strongest_path(container(np.array([[1, 0, 0], [0, 0, 0], [0, 7.0, 1]])), 0, 1)
