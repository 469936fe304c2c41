"""The fuzzifier changes smoothly, and is the one that a fit takes."""

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from fuzzycore import FuzzyCMeans
from fuzzycore.selection import estimate_fuzzifier

DIGITS = load_digits()


@pytest.mark.parametrize("metric", ["euclidean", "correlation"])
@pytest.mark.parametrize("X", [DIGITS.data[:600], scale(load_wine().data)], ids=["digits", "wine"])
def test_it_is_smooth_in_the_count_and_in_the_rows(X, metric):
    softness = np.array([estimate_fuzzifier(X, count, metric=metric) - 1 for count in range(2, 14)])
    assert (softness[:-1] / softness[1:]).max() < 1.3
    assert FuzzyCMeans(6, metric=metric, random_state=0).fit(X).m_ == 1 + softness[4]
    for seed in range(3):
        fewer = X[np.random.default_rng(seed).random(len(X)) > 0.01]
        assert estimate_fuzzifier(fewer, 6, metric=metric) - 1 == pytest.approx(
            softness[4], rel=0.1
        )


def test_on_wide_noise_it_does_not_depend_on_the_count():
    X = np.random.default_rng(0).normal(size=(30, 2000))
    assert len({estimate_fuzzifier(X, count) for count in range(2, 9)}) == 1


def test_faint_clusters_of_ten_rows_in_many_columns_do_not_collapse():
    random, truth = np.random.default_rng(0), np.arange(200) % 20
    X = 0.33 * random.normal(size=(20, 500))[truth] + random.normal(size=(200, 500))
    assert adjusted_rand_score(truth, FuzzyCMeans(20, random_state=0).fit_predict(X)) > 0.6


def test_a_far_group_does_not_make_the_near_ones_collapse():
    X = np.vstack([DIGITS.data, DIGITS.data[DIGITS.target == 0] + 100])
    labels = FuzzyCMeans(11, random_state=0).fit_predict(X)
    assert adjusted_rand_score(DIGITS.target, labels[: len(DIGITS.data)]) > 0.6


def test_many_small_clusters_in_many_columns_do_not_collapse():
    random, truth = np.random.default_rng(0), np.arange(500) % 50
    X = 0.6 * random.normal(size=(50, 200))[truth] + random.normal(size=(500, 200))
    assert adjusted_rand_score(truth, FuzzyCMeans(50, random_state=0).fit_predict(X)) > 0.9


def test_hundreds_of_clusters_of_five_rows_do_not_collapse():
    random, truth = np.random.default_rng(0), np.arange(1500) % 300
    X = 1.3 * random.normal(size=(300, 30))[truth] + random.normal(size=(1500, 30))
    assert adjusted_rand_score(truth, FuzzyCMeans(300, random_state=0).fit_predict(X)) > 0.8
