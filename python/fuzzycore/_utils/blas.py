"""Keeping numpy's threads from those of the kernels."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
# The limit holds for the whole process, so the last of the threads that asked for it lifts it.
_limit, _lock, _holders = ExitStack(), threading.Lock(), 0


@contextmanager
def serial_blas() -> Iterator[None]:
    """For small matrix products between kernels. After a product, BLAS keeps its threads spinning
    for a tenth of a second, and a kernel would then have half of its cores."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
