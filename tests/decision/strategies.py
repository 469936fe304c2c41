"""Decision problems with zeros, negative ratings, ties and constant criteria."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from fuzzycore.decision import topsis
from tests.kernel_inputs import generators

IDEALS = ["componentwise", "extreme", "unit"]
NORMALIZATIONS = ["linear", "ratio", "minmax", "vector"]
widths = st.sampled_from([1, 3, 4])


class Problem(NamedTuple):
    """Fuzzy numbers lie on the last axis, crisp ones too."""

    matrix: np.ndarray
    weights: np.ndarray
    benefit: np.ndarray
    options: dict
    random: np.random.Generator

    def solve(self, solver=topsis, **changes):
        matrix, weights, benefit, options, _ = self._replace(**changes)
        return solver(plain(matrix), plain(weights), benefit=benefit, **options)


def plain(numbers):
    return numbers[..., 0] if numbers.shape[-1] == 1 else numbers


def fuzzy_numbers(random, shape, least, coarse):
    values = random.integers(least, 3, shape) if coarse else random.uniform(least, 9, shape)
    return np.sort(values.astype(float))


@st.composite
def problems(draw, ideals=IDEALS, normalizations=NORMALIZATIONS, bounded=(False, False, True)):
    random, n, k = draw(generators), draw(st.integers(1, 7)), draw(st.integers(1, 5))
    options = {
        "ideal": draw(st.sampled_from(ideals)),
        "normalization": draw(st.sampled_from(normalizations)),
        "distance": draw(st.sampled_from(["sum", "euclidean"])),
        "bounds": (-3, 10) if draw(st.sampled_from(bounded)) else None,
    }
    least, coarse = draw(st.sampled_from([-3, 0, 1])), draw(st.booleans())
    matrix = fuzzy_numbers(random, (n, k, draw(widths)), least, coarse)
    matrix[:, random.random(k) < 0.15] = random.choice([0, 2])
    benefit = random.random(k) < 0.6
    if options["normalization"] == "ratio":
        matrix[:, ~benefit] = np.maximum(matrix[:, ~benefit], 0)
    weights = fuzzy_numbers(random, (k, draw(widths)), 0, coarse)
    weights[0, -1] += 1
    return Problem(matrix, weights * draw(st.sampled_from([0.03, 1, 50])), benefit, options, random)
