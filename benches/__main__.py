"""Prints a Markdown table of times, ratios and memory. Fails if a target is missed."""

import argparse
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from pkgutil import iter_modules

from threadpoolctl import threadpool_info

from fuzzycore import _core

from .harness import Case, Result, measure

MODULES = [name for _, name, _ in iter_modules([str(Path(__file__).parent)]) if name[0] != "_"]
LIBRARIES = [
    "numpy",
    "scipy",
    "scikit-learn",
    "numba",
    "scikit-fuzzy",
    "fuzzy-c-means",
    "tribble-clustering",
    "faiss-cpu",
    "pyfuzzylite",
    "pyfdm",
    "pymcdm",
    "pyDecision",
    "pyswarms",
    "lightgbm",
    "fuzzy-rough-learn",
    "minisom",
    "sklvq",
    "kmodes",
]
COLUMNS = [
    "Job",
    "fuzzycore",
    "Fastest peer",
    "Ratio",
    "Target",
    "1→2 threads",
    "Peak MB",
    "Others",
]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.0f} ms" if seconds >= 0.1 else f"{seconds * 1e3:.3g} ms"


def report(case: Case, result: Result) -> tuple[list[str], bool]:
    """The case's cells, and whether it met its targets."""
    peers = sorted(result.peers.items(), key=lambda peer: peer[1])
    times = [f"{name} {milliseconds(time)}" for name, time in [*peers, *result.yardsticks.items()]]
    ratio = peers[0][1] / result.ours if peers else None
    fast = not (ratio and case.target and ratio < case.target)
    small = not (result.memory and result.memory_bound and result.memory > result.memory_bound)
    memory = "" if result.memory is None else f"{result.memory / 1e6:,.0f}"
    if result.memory_bound:
        memory += f" of {result.memory_bound / 1e6:,.0f}" + ("" if small else " MISSED")
    cells = [
        case.name,
        milliseconds(result.ours),
        times.pop(0) if peers else "",
        f"{ratio:,.1f}×" if ratio else "",
        (f"{case.target:g}×" if case.target else "") + ("" if fast else " MISSED"),
        f"{result.one_thread / result.two_threads:.2f}×",
        memory,
        "; ".join(times),
    ]
    return cells, fast and small


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="benches", description=__doc__)
    parser.add_argument("only", nargs="*", help="run the jobs whose name holds one of these")
    parser.add_argument("--module", nargs="+", choices=MODULES, default=MODULES)
    arguments = parser.parse_args()
    only = arguments.only
    # The OpenBLAS inside faiss takes slow kernels on a processor newer than itself, so the jobs
    # are given those that numpy's has chosen.
    import_module("numpy")
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    if len(kernels) == 1:
        os.environ.setdefault("OPENBLAS_CORETYPE", *kernels)
    modules = [import_module(f"benches.{name}") for name in arguments.module]
    jobs = [case for module in modules for case in getattr(module, "CASES", [])]
    cases = [case for case in jobs if not only or any(part in case.name for part in only)]
    if not cases:
        parser.error("no job has such a name")

    print(
        f"{os.cpu_count()} cores, {platform.machine()}, {64 * _core.simd_lanes()}-bit vectors, "
        f"BLAS kernels for {', '.join(kernels)}; Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in LIBRARIES)}\n"
    )
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    missed = 0
    for case in cases:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            try:
                cells, met = report(case, process.submit(measure, case).result())
            except AssertionError as error:  # The other jobs are still worth their time.
                cells, met = [case.name, f"DIFFERS: {' '.join(str(error).split())}"], False
        print_row(cells)
        missed += not met
    print(f"\n{len(cases) - missed} of {len(cases)} jobs met their targets.")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
