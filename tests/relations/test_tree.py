import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, dendrogram, is_valid_linkage, linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from fuzzycore.relations import closure, similarity_tree, strongest_path

from ..kernel_inputs import squares
from ..reference import relations as oracle

containers = st.sampled_from([np.asarray, sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
PROXIMITY = np.array([[1, 0.8, 0, 0.1], [0.8, 1, 0.4, 0], [0, 0.4, 1, 0], [0.1, 0, 0, 1]])


@given(squares(34, ["symmetric"]), containers, st.sampled_from([0, 0.125, 0.7, 1]))
def test_the_tree_answers_as_the_oracle(relation, container, level):
    tree, nodes = similarity_tree(container(relation)), np.arange(len(relation))
    expected = np.array(oracle.closure(relation.tolist()), relation.dtype)
    assert_array_equal(tree.to_array(), expected, strict=True)
    assert_array_equal(tree.strength(nodes[:, None], nodes), expected, strict=True)
    assert tree.cut(level).tolist() == oracle.classes((relation >= level).tolist())


@given(squares(300, ["symmetric"]).filter(lambda relation: len(relation) > 1), containers)
def test_the_linkage_is_scipys_single_linkage(relation, container):
    tree = similarity_tree(container(relation))
    expected = linkage(squareform(1 - relation.astype(float), checks=False), "single")
    assert is_valid_linkage(tree.linkage())
    assert_array_equal(cophenet(tree.linkage()), cophenet(expected))
    assert_array_equal(tree.to_array(), closure(relation))


def test_worked_example_cuts_pickles_and_draws():
    tree = pickle.loads(pickle.dumps(similarity_tree(PROXIMITY)))
    assert tree.cut(0.5).tolist() == [0, 0, 1, 2]
    assert (tree.strength(0, 2), tree.strength(-1, 1)) == (0.4, 0.1)
    assert repr(tree) == "SimilarityTree(4 nodes in 1 connected part(s))"
    drawing = dendrogram(tree.linkage(), no_plot=True)
    assert drawing["leaves"] == [3, 2, 0, 1]
    assert [bracket[1] for bracket in drawing["dcoord"]] == pytest.approx([0.2, 0.6, 0.9])


def test_a_million_nodes_and_five_million_arcs():
    random, n = np.random.default_rng(0), 10**6
    arcs = random.random(5 * n) / 2, tuple(random.integers(n, size=(2, 5 * n)))
    relation = sparse.csr_array(arcs, shape=(n, n))
    relation = relation.maximum(relation.T)
    tree = similarity_tree(relation)
    labels = connected_components(relation >= 0.42, directed=False)[1]
    assert_array_equal(tree.cut(0.42), labels)
    i, j = random.integers(n, size=(2, n))
    assert_array_equal((tree.strength(i, j) >= 0.42)[i != j], (labels[i] == labels[j])[i != j])
    assert tree.strength(1, 2) == strongest_path(relation, 1, 2).strength
    with pytest.raises(MemoryError, match="7,450.6 GiB"):
        tree.to_array()


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_rounding_is_forgiven_and_asymmetry_is_not(container):
    relation = PROXIMITY.copy()
    relation[1, 2] += 1e-15
    assert similarity_tree(container(relation)).cut(0.3).tolist() == [0, 0, 0, 1]
    relation[1, 2] = 0.5
    with pytest.raises(ValueError, match=r"R\[1, 2\] is 0.5 and R\[2, 1\] is 0.4.*maximum"):
        similarity_tree(container(relation))
    with pytest.raises(ValueError, match="must be symmetric"):
        similarity_tree(container(np.triu(PROXIMITY)))


def test_unsorted_repeated_and_boolean_sparse_entries():
    arcs = [0.25, 0.5, 0.25, 0.5, 0.5], [2, 1, 2, 0, 0], [0, 3, 4, 5]
    relation = sparse.csr_array(arcs, shape=(3, 3))
    assert similarity_tree(relation).strength(1, 2) == 0.5
    assert relation.indices.tolist() == arcs[1]
    assert similarity_tree(sparse.csr_array(PROXIMITY > 0.5)).cut(1).tolist() == [0, 0, 1, 2]


def test_bad_questions_are_explained():
    tree = similarity_tree(PROXIMITY)
    with pytest.raises(ValueError, match="j must hold nodes from 0 to 3, got 4"):
        tree.strength(0, [1, 4])
    with pytest.raises(TypeError, match="i must hold whole node numbers"):
        tree.strength([0.5], 1)
    with pytest.raises(ValueError, match="level must lie in .*got 1.5"):
        tree.cut(1.5)
    assert tree.strength([], []).shape == (0,)


def test_no_positive_level_joins_disconnected_parts():
    assert similarity_tree(np.eye(2, dtype=np.float32)).cut(1e-50).tolist() == [0, 1]
