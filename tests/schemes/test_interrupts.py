"""Ctrl-C stops the long kernels."""

import os
import signal
import sys
import threading

import numpy as np
import pytest

from fuzzycore.schemes import Example, Feature, GraphScheme, GraphSchemeForest


def build():
    features = [Feature(f"f{f}", 16) for f in range(30)]
    GraphScheme.learn(features, [0], [Example([3] * 30, 0)], decay=0.9, max_nodes=50_000_000)


def grow():
    X = np.random.default_rng(0).random((50_000, 2))
    GraphSchemeForest(2_000, n_jobs=1).fit(X, np.arange(len(X)) % 2)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("job", "kernel"), [(build, "build"), (grow, "grow_trees")])
def test_ctrl_c_stops_the_kernel_itself(job, kernel):
    events, timer = [], threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))

    def watch(_, event, function):
        if event.startswith("c_") and function.__name__ == kernel:
            events.append(event)
            if event == "c_call":
                timer.start()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.setprofile(watch)
    try:
        with pytest.raises(KeyboardInterrupt):
            job()
    finally:
        sys.setprofile(None)
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    assert events == ["c_call", "c_exception"]
