"""Each variant against its plain-Python formulas, with noise, holes and weights in every mix."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import fuzzycore as fc

from ..kernel_inputs import dtypes, generators, orders, sizes
from ..reference import cmeans as plain
from ..reference import variants as oracle

exponents = st.sampled_from([2.0, 1.4, 3.0])
noises = st.sampled_from([None, 2.5])
passes = st.integers(1, 3)
few = settings(max_examples=settings().max_examples // 2)


@st.composite
def problems(draw, columns=18, holes=True, least_rows=12):
    random, width = draw(generators), draw(sizes(columns))
    X = random.normal(size=(draw(sizes(270, least_rows)), width)) * random.uniform(0.5, 2, width)
    if holes and draw(st.booleans()):
        hidden = random.random(X.shape) < 0.3
        hidden[:4] = hidden[np.arange(len(X)), random.integers(width, size=len(X))] = False
        X[hidden] = np.nan
    start = random.normal(size=(draw(st.integers(1, 4)), width)) * 0.7 + 5
    weights = random.integers(4, size=len(X)) if draw(st.booleans()) else np.ones(len(X))
    weights[:least_rows] += 1
    X = np.asarray(X + 5, draw(dtypes), order=draw(orders))
    return X, start.astype(X.dtype), weights


def fit(kind, problem, passes, **options):
    X, start, weights = problem
    missing = "partial" if np.isnan(X).any() else "error"
    textbook = {"init": start, "max_iter": passes, "tol": 0, "accelerate": False}
    return kind(len(start), missing=missing, **textbook, **options).fit(X, sample_weight=weights)


def lists(problem):
    X, start, weights = problem
    return X.tolist(), weights.tolist(), start.tolist()


def assert_same(model, expected, problem):
    X, start, weights = problem
    close = {"rtol": 1e-7, "atol": 1e-7} if X.dtype == np.float64 else {"rtol": 5e-3, "atol": 5e-3}
    degrees, count = np.array(expected.U), len(start)
    assert_allclose(model.cluster_centers_, expected.centers, **close)
    assert_allclose(model.memberships_, degrees[:, :count], **close)
    assert_allclose(model.objective_, expected.objective(), **close)
    ours = model.memberships_
    if model.noise:
        assert_allclose(model.noise_membership_, degrees[:, count], **close)
        ours = np.column_stack([ours, model.noise_membership_])
    assert_array_equal(model.labels_, np.where(ours.argmax(1) == count, -1, ours.argmax(1)))
    if hasattr(expected, "typicalities"):
        typicalities = np.transpose([expected.typicalities(k) for k in range(count)])
        assert_allclose(model.typicalities_, typicalities, **close)
        assert_array_equal(model.predict_typicality(X), model.typicalities_)
    if isinstance(expected, oracle.Shaped):
        assert_allclose(model.covariances_, expected.covariances, **close)
    if isinstance(expected, oracle.GathGeva):
        assert_allclose(model.priors_, expected.priors, **close)
    else:
        assert_allclose(model.transform(X) ** 2, expected.D, **close)
    assert_array_equal(model.predict_proba(X), model.memberships_)
    assert_array_equal(model.predict(X), model.labels_)
    assert model.score(X, sample_weight=weights) == -model.objective_
    assert model.memberships_.dtype == X.dtype


@given(problems(), exponents, noises, passes)
def test_noise_and_partial_distances(problem, m, noise, passes):
    expected = oracle.CMeans(*lists(problem), m, noise).fit(passes)
    assert_same(fit(fc.FuzzyCMeans, problem, passes, m=m, noise=noise), expected, problem)


@few
@given(problems(), exponents, noises, passes, st.sampled_from([1, 0.3]))
def test_possibilistic(problem, m, noise, passes, scale):
    start = oracle.CMeans(*lists(problem), m, noise).fit(passes)
    expected = oracle.Possibilistic(start, m, 0, 1, scale).fit(passes)
    model = fit(fc.PossibilisticCMeans, problem, passes, m=m, noise=noise, gamma_scale=scale)
    assert_same(model, expected, problem)
    assert_allclose(model.gamma_, expected.gammas, rtol=5e-3)


@few
@given(problems(), exponents, exponents, noises, passes, st.sampled_from([(1, 1), (0.5, 3)]))
def test_possibilistic_fuzzy(problem, m, eta, noise, passes, balance):
    (a, b), start = balance, oracle.CMeans(*lists(problem), m, noise).fit(passes)
    expected = oracle.Possibilistic(start, eta, a, b, 1).fit(passes)
    model = fit(fc.PossibilisticFuzzyCMeans, problem, passes, m=m, eta=eta, a=a, b=b, noise=noise)
    assert_same(model, expected, problem)


@few
@given(problems(), exponents, exponents, noises, passes)
def test_fuzzy_possibilistic(problem, m, eta, noise, passes):
    start = oracle.CMeans(*lists(problem), m, noise).fit(passes)
    expected = oracle.FuzzyPossibilistic(start, eta).fit(passes)
    # A row all but on a centre takes the whole typicality, by a ratio of two rounding errors.
    assume(problem[0].dtype == np.float64 or np.min(expected.D) > 1e-3)
    model = fit(fc.FuzzyPossibilisticCMeans, problem, passes, m=m, eta=eta, noise=noise)
    assert_same(model, expected, problem)


shaped_problems = problems(columns=5, holes=False, least_rows=60)


@few
@given(shaped_problems, exponents, noises, passes, st.booleans())
def test_gustafson_kessel(problem, m, noise, passes, unequal):
    expected = oracle.GustafsonKessel(*lists(problem), m, noise)
    expected.volumes = [1, 2, 0.5, 3][: len(problem[1])] if unequal else None
    model = fit(fc.GustafsonKessel, problem, passes, m=m, noise=noise, volumes=expected.volumes)
    assert_same(model, expected.fit(passes), problem)


@few
@given(shaped_problems, exponents, passes)
def test_gath_geva(problem, m, passes):
    expected = oracle.GathGeva(*lists(problem), m).fit(passes)
    assume(np.linalg.cond(expected.covariances).max() < 1e3)
    assert_same(fit(fc.GathGeva, problem, passes, m=m), expected, problem)


@few
@given(shaped_problems, exponents, noises, passes, st.integers(1, 2), st.sampled_from([0.9, 1, 0]))
def test_varieties(problem, m, noise, passes, components, alpha):
    assume(components + 2 * (alpha == 1) <= problem[0].shape[1])
    expected = oracle.Varieties(*lists(problem), m, noise)
    expected.components, expected.alpha = components, alpha
    options = {"m": m, "noise": noise, "n_components": components, "alpha": alpha}
    model = fit(fc.FuzzyCVarieties, problem, passes, **options)
    assert_same(model, expected.fit(passes), problem)
    axes = [oracle.principal_axes(spread)[:components] for spread in expected.covariances]
    assert_allclose(np.abs((model.components_ * axes).sum(axis=2)), 1, atol=1e-3)


@pytest.mark.parametrize("holes", [False, True])
def test_sums_over_many_chunks_equal_the_oracle(holes):
    random = np.random.default_rng(0)
    X = random.normal(size=(26_000, 2))
    X[::3, 1] = np.nan if holes else X[::3, 1]
    problem = X, np.array([[-1.0, 0.0], [1.0, 0.5]]), random.random(len(X)) + 1
    if holes:
        expected = oracle.FuzzyPossibilistic(oracle.CMeans(*lists(problem), 2).fit(1), 2)
    else:
        expected = oracle.GustafsonKessel(*lists(problem), 2)
    kind = fc.FuzzyPossibilisticCMeans if holes else fc.GustafsonKessel
    assert_same(fit(kind, problem, 1, m=2, n_jobs=2), expected.fit(1), problem)


@few
@given(problems(), exponents, noises, passes, generators)
def test_conditioned_memberships_sum_to_the_condition(problem, m, noise, passes, random):
    X, start, weights = problem
    condition = random.choice([0, 0.3, 0.8, 1], len(X), p=[0.1, 0.3, 0.3, 0.3])
    condition[:4] = 1
    expected = oracle.CMeans(
        X.tolist(), (weights * condition**m).tolist(), start.tolist(), m, noise
    )
    model = fit(fc.FuzzyCMeans, problem, passes, m=m, noise=noise)
    model.fit(X, sample_weight=weights, condition=condition)
    degrees = np.array(expected.fit(passes).U) * condition[:, None]
    assert_allclose(model.cluster_centers_, expected.centers, atol=2e-3)
    assert_allclose(model.memberships_, degrees[:, : len(start)], atol=2e-3)
    total = model.memberships_.sum(axis=1) + (model.noise_membership_ if noise else 0)
    assert_allclose(total, condition, atol=1e-6)


@pytest.mark.parametrize("metric", ["diagonal", "correlation"])
def test_metrics_use_the_observed_values(metric):
    random = np.random.default_rng(0)
    X, start = random.normal(size=(70, 9)) * np.arange(1, 10) + 3, random.normal(size=(3, 9)) + 9
    X[random.random(X.shape) < 0.2] = np.nan
    if metric == "diagonal":
        unit = np.nanstd(X, axis=0)
        rows, centers = X / unit, (start / unit).tolist()
    else:
        unit, centers = 1, [plain.standardize(center) for center in start]
        rows = (X - np.nanmean(X, axis=1, keepdims=True)) / np.nanstd(X, axis=1, keepdims=True)
    expected = oracle.CMeans(rows.tolist(), [1] * 70, centers, 2).fit(3)
    model = fit(fc.FuzzyCMeans, (X, start, None), 3, m=2, metric=metric)
    assert_allclose(model.cluster_centers_ / unit, expected.centers, atol=1e-9)
    assert_allclose(model.memberships_, expected.U, atol=1e-9)
    assert model.objective_ == pytest.approx(expected.objective())
