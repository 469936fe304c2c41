"""Any input gets a sound result or a clear refusal, from every kernel."""

import inspect
import sys

import numpy as np
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from fuzzycore import _core

from .inputs import hostile
from .jobs import JOBS, answers

# No public call leads to this. tests/test_runtime.py has it.
INTERNAL = {"fuzzycore._core.simd_lanes"}


def full_name(function):
    """With the module, since several have a `nearest`, a `vote` or a `descend`."""
    module = getattr(function, "__module__", None)
    return f"{module}.{function.__qualname__}" if module else function.__qualname__


def kernels(owner):
    for name, member in vars(owner).items():
        if name.startswith("_"):
            continue
        if inspect.ismodule(member) or inspect.isclass(member):
            yield from kernels(member)
        elif callable(member):
            yield full_name(getattr(owner, name))


def test_the_jobs_reach_every_kernel():
    reached = set()

    def watch(_, event, function):
        if event == "c_call":
            reached.add(full_name(function))

    sys.setprofile(watch)
    try:
        answers()
    finally:
        sys.setprofile(None)
    assert set(kernels(_core)) - reached == INTERNAL


@pytest.mark.parametrize("name", JOBS)
@settings(max_examples=settings().max_examples // 5)
@given(st.data())
def test_hostile_input_gets_a_sound_result_or_a_refusal(name, data):
    X = data.draw(hostile(JOBS[name].form))
    note(f"{X.dtype.str}, shape {X.shape}, strides {X.strides}")
    before = X.tobytes()
    try:
        results = JOBS[name](X)
    except (ValueError, TypeError, MemoryError) as error:
        # That is a ValueError too, but tells the user nothing.
        assert not isinstance(error, np.linalg.LinAlgError)  # noqa: PT017
    else:
        assert all(np.isfinite(result).all() for result in results)
    assert X.tobytes() == before
