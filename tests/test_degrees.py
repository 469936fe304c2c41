"""An argument that is one degree may carry rounding, as an array of degrees may."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fuzzycore as fc

X = np.random.default_rng(0).random((20, 2))
Y = X[:, 0] > 0.5
R = fc.closure(fc.pairwise_similarity(X[:5]))
CALLS = {
    "alpha_cut": lambda d: fc.sets.alpha_cut([0, 0.5, 1], d),
    "cut_classes": lambda d: len(fc.groups.cut_classes(R, d)),
    "tree": lambda d: fc.relations.similarity_tree(R).cut(d),
    "closure": lambda d: fc.ClosureClustering(level=d, metric="similarity").fit(X).labels_,
    "relation": lambda d: fc.ClosureClustering(level=d, metric="precomputed").fit(R).labels_,
    "rough": lambda d: fc.rough.upper_approximation(X, Y, threshold=d),
    "quality": lambda d: fc.similarity.similarity_quality(X, Y, threshold=d),
    "varieties": lambda d: fc.FuzzyCVarieties(2, alpha=d, random_state=0).fit(X).memberships_,
    "vikor": lambda d: fc.decision.vikor(X, [1, 2], v=d).score,
    "waspas": lambda d: fc.decision.waspas(X, [1, 2], lambda_=d).score,
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", CALLS)
def test_rounding_is_removed_and_more_is_refused(name):
    call = CALLS[name]
    assert_array_equal(call(1 + 2e-16), call(1))
    assert_array_equal(call(-2e-16), call(0))
    for degree in (1.001, -0.001):
        with pytest.raises(ValueError, match=r"\[0, 1\]|negative"):
            call(degree)


def test_a_scheme_keeps_its_degrees_without_rounding():
    def learned(degree):
        examples = [fc.schemes.Example([0], "yes", weight=degree), fc.schemes.Example([2], "no")]
        features = [fc.schemes.Feature("size", 4)]
        options = {"threshold": degree, "decay": degree}
        return fc.GraphScheme.learn(features, ["no", "yes"], examples, **options).to_json()

    assert learned(1 + 2e-16) == learned(1.0)


def test_a_dask_condition_may_carry_rounding():
    da = pytest.importorskip("dask.array")

    def centers(condition):
        model = fc.FuzzyCMeans(2, random_state=0)
        lazy = da.from_array(condition, 10)
        return model.fit(da.from_array(X, 10), condition=lazy).cluster_centers_

    assert_array_equal(centers(np.where(Y, 1 + 2e-16, -2e-16)), centers(1.0 * Y))
    with pytest.raises(ValueError, match=r"condition is 1\.001"):
        centers(np.full(20, 1.001))
