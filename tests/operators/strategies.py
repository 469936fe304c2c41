import math
import sys

import numpy as np
from hypothesis import strategies as st

from fuzzycore import operators as op

degrees = st.floats(0, 1).map(abs)
# Away from the ends, where 1 − x loses the digits that steep operators depend on.
round_degrees = st.integers(0, 64).map(lambda count: count / 64)
EDGES = np.array([0, 5e-324, 1e-300, 1e-30, 1e-9, 0.1, 0.3, 0.5, 0.7, 1 - 1e-9, 1 - 2**-53, 1])

FAMILIES = [op.Hamacher, op.Yager, op.Frank]
NAMED = [op.minimum, op.product, op.lukasiewicz, op.drastic, op.einstein]
PARAMETERS = [0, 5e-324, 1e-300, 1e-9, 0.01, 0.4, 1 - 2**-53, 1, 1 + 2**-52, 2, 50, 1e9, 1e300]
PARAMETERS += [sys.float_info.max, math.inf]
T_NORMS = NAMED + [family(value) for family in FAMILIES for value in PARAMETERS]


def log_uniform(least, most):
    return st.floats(math.log(least), math.log(most)).map(math.exp)


t_norms = st.sampled_from(NAMED) | st.builds(
    lambda family, value: family(value), st.sampled_from(FAMILIES), log_uniform(0.3, 30)
)
negations = st.just(op.standard_negation) | st.builds(
    op.SugenoYager, st.floats(-0.9, 10), st.just(1) | st.floats(0.5, 2)
)
