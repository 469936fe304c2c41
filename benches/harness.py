"""Checks that contenders agree, then times them."""

import ctypes
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Contest:
    """One job. `ours` takes n_jobs; `agree` raises unless a peer's result matches ours."""

    ours: Callable[[int | None], Any]
    peers: dict[str, Callable[[], Any]]
    agree: Callable[[Any, Any], None]
    # Timed for scale, though they do another job.
    yardsticks: dict[str, Callable[[], Any]] = field(default_factory=dict)
    memory_bound: float | None = None
    # To time one step: the same job with `steps` fewer of them. Its times are subtracted.
    shorter: "Contest | None" = None
    steps: int = 1


@dataclass(frozen=True)
class Case:
    name: str
    target: float | None
    prepare: Callable[[], Contest]


@dataclass(frozen=True)
class Result:
    """Times in seconds, memory in bytes."""

    ours: float
    one_thread: float
    two_threads: float
    peers: dict[str, float]
    yardsticks: dict[str, float]
    memory: int | None
    memory_bound: float | None


def measure(case: Case) -> Result:
    """Call this in a fresh process, so that the peak memory is the job's own."""
    contest = case.prepare()
    expected, memory = _with_peak_memory(lambda: contest.ours(None))
    firsts = {}
    for name, peer in contest.peers.items():
        began, theirs = time.perf_counter(), peer()
        firsts[name] = [time.perf_counter() - began]
        try:
            contest.agree(expected, theirs)
        except AssertionError as error:
            raise AssertionError(f"{case.name}: {name} gives another result. {error}") from None
        del theirs
    del expected
    runs = 4 if contest.shorter else 2  # A difference has the noise of both its times.
    if contest.shorter:
        _keep_freed_memory()
    times = _times(contest, firsts, runs)
    if contest.shorter:
        fixed = _times(contest.shorter, {}, runs)
        times = [(time - less) / contest.steps for time, less in zip(times, fixed, strict=True)]
    return Result(
        times[0],
        times[1],
        times[2],
        dict(zip(contest.peers, times[3:], strict=True)),
        {name: best_time(other) for name, other in contest.yardsticks.items()},
        memory,
        contest.memory_bound,
    )


def _times(contest: Contest, firsts: dict[str, list[float]], runs: int) -> list[float]:
    """Ours on all, one and two threads, and then each peer's."""
    ours = [best_time(partial(contest.ours, n_jobs), runs=runs) for n_jobs in (None, 1, 2)]
    peers = contest.peers.items()
    return ours + [best_time(peer, *firsts.get(name, []), runs=runs) for name, peer in peers]


def best_time(job: Callable[[], Any], *earlier: float, runs: int = 2) -> float:
    """The best of at least three runs and 0.5 s, or of `runs` that take over a second each.
    `earlier` are the times of runs already made."""
    time.sleep(0.2)  # BLAS and OpenMP threads spin for a while after the previous contender.
    times, began = list(earlier), time.perf_counter()
    while time.perf_counter() - began < 0.5 or len(times) < max(runs, 2 + (min(times) <= 1)):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


def _keep_freed_memory() -> None:
    """The time to get fresh memory for a large result varies, and would enter a difference."""
    if sys.platform == "linux":
        trim_threshold, most_mappings = -1, -4  # As in malloc.h.
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(most_mappings, 0)


def _with_peak_memory(job: Callable[[], Any]) -> tuple[Any, int | None]:
    """The job's result, and on Linux how far resident memory rose while it ran."""
    process = Path("/proc/self")
    if not process.exists():
        return job(), None

    def peak() -> int:
        return 1024 * int((process / "status").read_text().split("VmHWM:")[1].split()[0])

    ctypes.CDLL(None).malloc_trim(0)  # Or the job would reuse freed memory unseen.
    (process / "clear_refs").write_text("5")
    before = peak()
    return job(), peak() - before
