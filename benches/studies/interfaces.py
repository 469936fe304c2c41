"""Every public function, estimator and command, beside the cost of reading its input once."""

import inspect
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.base import BaseEstimator, is_regressor

import fuzzycore as fc
from fuzzycore import (
    decision,
    groups,
    operators,
    relations,
    rough,
    schemes,
    selection,
    sets,
    validity,
)
from fuzzycore.inference import RuleSystem, Variable

from ..harness import _with_peak_memory
from ._shared import print_table

TINY, COLUMNS, CLASSES = 37, 11, 3
MODULES = [fc.cluster, decision, groups, fc.image, fc.optimize, relations, rough, schemes, sets]
MODULES += [fc.similarity, fc.storage, selection, validity]
FORMS = {"x": ["float32"]} | {
    table: ["float32", "frame"] for table in ("X", "U", "R", "ratings", "edges")
}
# These read one cell or title, or are what `save` and `load` call.
UNTIMED = {"fuzzy_number", "role_of", "setting_of", "save_with_notes", "load_with_notes"}
# These compare every pair of rows, or train a network, so they get fewer rows.
SLOW_ESTIMATORS = ("Closure", "FuzzyRough", "FuzzyDensity", "Weighted", "Relational", "FuzzyCMed")
# Runs the command, and writes the peak of its memory. A child's `rusage` would count its parent's.
COMMAND = """
import atexit, runpy, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
runpy.run_module("fuzzycore", run_name="__main__")
"""


class Input:
    """`size` rows, points or entries of everything that an interface may ask for."""

    def __init__(self, size: int, form: str) -> None:
        self.size, self.form, self.random = size, form, np.random.default_rng(0)
        self.dtype = np.float32 if form == "float32" else np.float64
        self.y = self.random.integers(CLASSES, size=size)

    def table(self, values: Any) -> Any:
        values = values.astype(self.dtype)
        return pd.DataFrame(values).add_prefix("x") if self.form == "frame" else values

    @cached_property
    def X(self) -> Any:
        means = 4 * self.random.normal(size=(CLASSES, COLUMNS))
        return self.table(means[self.y] + self.random.normal(size=(self.size, COLUMNS)))

    @cached_property
    def ratings(self) -> Any:
        return self.table(self.random.uniform(1, 9, (self.size, COLUMNS)))

    @cached_property
    def edges(self) -> Any:
        ends = self.random.integers(self.size // 5, size=(self.size, 2))
        return self.table(np.column_stack([ends, self.random.random(self.size)]))

    @cached_property
    def marks(self) -> Any:
        """The classes of about 2,000 pixels of `image`."""
        shape = self.image.shape[:2]
        classes = self.y[: np.prod(shape)].reshape(shape)
        return np.where(self.random.random(shape) < 2000 / self.size, classes, -1)

    @cached_property
    def model(self) -> Any:
        return fc.FuzzyCMeans(CLASSES, random_state=0).fit(self.X)

    @cached_property
    def U(self) -> Any:
        return self.table(self.random.dirichlet([0.3] * CLASSES, self.size))

    @cached_property
    def R(self) -> Any:
        degrees = self.random.random((round(self.size**0.5),) * 2)
        return self.table(np.maximum(np.minimum(degrees, degrees.T), np.eye(len(degrees))))

    @cached_property
    def x(self) -> Any:
        return np.linspace(0, 1, self.size, dtype=self.dtype)

    @cached_property
    def image(self) -> Any:
        shades = self.y[:, None] * 70 + self.random.integers(40, size=(self.size, 3))
        side = int(self.size**0.5)
        return shades[: side * side].reshape(side, side, 3).astype(np.uint8)


class Interface(NamedTuple):
    name: str
    # The attribute of `Input` that is read, and the usual size.
    reads: str
    size: int
    # From the input to the call that is timed.
    prepare: Callable[[Input], Callable[[], Any]]


def call(
    function: Any, reads: str, size: int, rest: Callable[[Input], Any] = lambda _: ()
) -> Interface:
    def prepare(given: Input) -> Callable[[], Any]:
        return partial(function, getattr(given, reads), *rest(given))

    return Interface(
        f"{function.__module__.split('.')[1]}.{function.__name__}", reads, size, prepare
    )


def estimator_interfaces(kind: Any) -> list[Interface]:
    parameters = inspect.signature(kind).parameters
    settings = {"n_clusters": CLASSES, "random_state": 0} | (
        {"max_iter": 5} if "alpha" in parameters and "m" not in parameters else {}
    )
    make = partial(kind, **{name: settings[name] for name in settings if name in parameters})

    def fit(given: Input) -> Callable[[], Any]:
        y = given.y + given.x if is_regressor(make()) else given.y
        return lambda: make().fit(given.X, y)

    method = "predict" if hasattr(kind, "predict") else "transform"
    size = 1000 if kind.__name__.startswith(SLOW_ESTIMATORS) else 10_000
    interfaces = [Interface(f"{kind.__name__}.fit", "X", size, fit)]
    if hasattr(kind, method):
        use = lambda given: partial(getattr(fit(given)(), method), given.X)  # noqa: E731
        interfaces.append(Interface(f"{kind.__name__}.{method}", "X", size, use))
    return interfaces


def on_group(function: Any, square: bool) -> Interface:
    def prepare(given: Input) -> Callable[[], Any]:
        order = round(given.size**0.5)
        degrees = np.eye(order, dtype=given.dtype)
        return partial(function, groups.cyclic_group(order), degrees if square else degrees[0])

    return Interface(f"groups.{function.__name__}", "R", 40_000, prepare)


def scheme_interface(given: Input) -> Callable[[], Any]:
    features = [schemes.Feature(f"x{index}", 8) for index in range(5)]
    points = given.random.integers(8, size=(given.size, 5)).tolist()
    examples = list(map(schemes.Example, points, given.y.tolist()))
    return lambda: fc.GraphScheme.learn(features, range(CLASSES), examples).classify(points[0])


def rule_system() -> RuleSystem:
    terms = ["low", "middle", "high"]
    inputs = [Variable.uniform(f"x{index}", -20, 20, terms) for index in range(COLUMNS)]
    rules = [f"if {x.name} is {term} then y is {term}" for x in inputs for term in terms]
    return RuleSystem(inputs, [Variable.uniform("y", 0, 1, terms)], rules)


def command_interface(name: str, reads: str, size: int, folder: Path, *options: str) -> Interface:
    def prepare(given: Input) -> Callable[[], Any]:
        path, first = folder / ("image.png" if reads == "image" else "table.csv"), []
        if reads == "image":
            Image.fromarray(given.image).save(path)
            Image.fromarray((given.marks + 1).astype(np.uint8)).save(folder / "marks.png")
        elif reads == "R":
            pd.DataFrame(given.R).add_prefix("x").add_prefix("x", axis=0).to_csv(path)
        else:
            words = {"name": np.char.add("n", np.arange(given.size).astype(str))}
            words |= {"kind": np.array(list("abc"))[given.y]} if options else {}
            pd.DataFrame(words).join(pd.DataFrame(given.X).add_prefix("x")).to_csv(
                path, index=False
            )
        if name == "apply":
            first = ["model.fuzzy"]
            fc.save(Input(1000, "frame").model, folder / first[0])
        elif name == "infer":
            first = ["system.fll"]
            rule_system().write(folder / first[0])
        command = [sys.executable, "-c", COMMAND, name, *first, path.name, *options]
        return partial(subprocess.run, command, check=True, capture_output=True, cwd=folder)

    return Interface(f"fuzzycore {name}", reads, size, prepare)


def judgement_interfaces() -> list[Interface]:
    """Consistent judgements of as many criteria as a relation of this size has rows."""

    def ahp(given: Input) -> Callable[[], Any]:
        weights = np.linspace(1, 9, len(given.R))
        return partial(decision.ahp, np.divide.outer(weights, weights))

    def bwm(given: Input) -> Callable[[], Any]:
        weights = np.linspace(1, 9, len(given.R))
        return partial(decision.bwm, 9 / weights, weights)

    return [Interface(f"decision.{prepare.__name__}", "R", 100, prepare) for prepare in (ahp, bwm)]


def model_interfaces(path: Path) -> list[Interface]:
    """What is done with a fitted model or a rule system."""

    def load(given: Input) -> Callable[[], Any]:
        fc.save(given.model, path)
        return partial(fc.load, path)

    calls: dict[str, Callable[[Input], Callable[[], Any]]] = {
        "cluster.describe": lambda given: partial(fc.cluster.describe, given.model, given.X),
        "selection.stability": lambda given: partial(
            selection.stability, given.model, given.X, random_state=0
        ),
        "storage.save": lambda given: partial(fc.save, given.model, path),
        "storage.load": load,
        "RuleSystem.evaluate": lambda given: partial(rule_system().evaluate, given.X),
    }
    return [Interface(name, "X", 10_000, prepare) for name, prepare in calls.items()]


def all_interfaces(folder: Path) -> list[Interface]:
    points, pairs, rows = 100_000, 2000, 20_000
    shapes = {
        (0.1, 0.4, 0.9): [sets.triangular, sets.bell],
        (0.1, 0.3, 0.4, 0.9): [sets.trapezoidal, sets.pi_shaped, sets.two_sided_gaussian],
        (0.2, 9, 0.8, 7): [sets.sigmoid_difference, sets.sigmoid_product],
        ((0, 0.4, 1), (0, 1, 0)): [sets.piecewise_linear],
        (0.4, 0.7): [sets.gaussian, sets.sigmoid, sets.s_shaped, sets.z_shaped],
        (0.5,): [sets.alpha_cut, sets.hedge],
        (): [
            *(sets.cardinality, sets.complement, sets.core, sets.height, sets.intensify),
            *(sets.normalize, sets.somewhat, sets.support, sets.very),
            *(schemes.possibility_from_probability, schemes.necessity_from_probability),
        ],
    }
    of_two = [sets.defuzzify, sets.inclusion, sets.intersection, sets.similarity, sets.union]
    of_concept = [rough.lower_approximation, rough.upper_approximation, rough.boundary]
    of_concept += [rough.accuracy, rough.quality, rough.membership]
    of_target = [rough.positive_region, rough.dependency, fc.similarity.similarity_quality]
    of_memberships = [validity.partition_coefficient, validity.modified_partition_coefficient]
    of_memberships += [validity.partition_entropy, validity.partition_quality]
    of_memberships += [validity.overlap]
    of_two_partitions = [validity.fuzzy_rand, validity.fuzzy_adjusted_rand, validity.fuzzy_jaccard]
    of_ratings = [
        decision.topsis,
        decision.vikor,
        decision.waspas,
        decision.edas,
        decision.promethee,
    ]
    of_ratings += [decision.compare, decision.entropy_weights, decision.critic_weights]
    of_rows = [selection.select_n_clusters, selection.structure_test, selection.find_outliers]
    of_partition = [validity.xie_beni, validity.fukuyama_sugeno, validity.kwon]
    silhouettes = [validity.silhouette, validity.fuzzy_silhouette]
    norms = ["minimum", "product", "lukasiewicz", "einstein", "drastic", "goguen"]
    kinds = [getattr(fc, name) for name in fc.__all__]
    return [
        command_interface("cluster", "X", pairs, folder),
        command_interface("weigh", "X", pairs, folder, "--target", "kind"),
        command_interface("classify", "X", pairs, folder, "--target", "kind"),
        command_interface("rank", "X", pairs, folder),
        command_interface("closure", "R", 10_000, folder),
        command_interface("segment", "image", 250_000, folder),
        command_interface("classify-image", "image", 100_000, folder, "--labels", "marks.png"),
        command_interface("apply", "X", rows, folder),
        command_interface("infer", "X", rows, folder),
        *judgement_interfaces(),
        *model_interfaces(folder / "saved.fuzzy"),
        *(call(f, "x", points, lambda _, rest=rest: rest) for rest in shapes for f in shapes[rest]),
        *(call(f, "x", points, lambda given: [given.x]) for f in of_two),
        call(schemes.possibility_from_poll, "x", points, lambda given: [1 - given.x]),
        *(call(f, "X", pairs, lambda given: [given.y == 0]) for f in of_concept),
        *(call(f, "X", pairs, lambda given: [given.y]) for f in of_target),
        *(call(f, "U", points) for f in of_memberships),
        *(call(f, "X", rows, lambda given: [given.U]) for f in of_partition),
        *(call(f, "X", pairs, lambda given: [given.U]) for f in silhouettes),
        *(
            call(f, "R", 250_000)
            for f in (fc.closure, relations.properties, relations.similarity_tree)
        ),
        call(fc.compose, "R", 250_000, lambda given: [given.R]),
        call(relations.strongest_path, "R", 250_000, lambda _: [0, 1]),
        *(
            on_group(f, False)
            for f in (groups.is_fuzzy_subgroup, groups.is_normal, groups.subgroup_to_similarity)
        ),
        *(on_group(f, True) for f in (groups.is_invariant, groups.similarity_to_subgroup)),
        call(fc.pairwise_similarity, "X", 500),
        *(call(f, "X", rows) for f in of_rows),
        call(selection.estimate_fuzzifier, "X", rows, lambda _: [CLASSES]),
        *(call(f, "U", pairs, lambda given: [given.U[::-1]]) for f in of_two_partitions),
        call(relations.from_edges, "edges", points),
        *(
            Interface(
                f"groups.{f.__name__}",
                "R",
                40_000,
                lambda given, f=f, rest=rest: partial(f, np.eye(len(given.R)), *rest),
            )
            for f, rest in [(groups.cut_classes, [0.5]), (groups.group_from_similarity, [])]
        ),
        call(fc.classify_image, "image", 100_000, lambda given: [given.marks]),
        call(fc.segment, "image", 250_000, lambda _: [CLASSES]),
        *(call(f, "ratings", rows) for f in of_ratings),
        call(decision.weight_sensitivity, "X", pairs),
        Interface(
            "decision.aggregate",
            "X",
            pairs,
            lambda given: partial(decision.aggregate, [given.X] * 3),
        ),
        Interface("GraphScheme.learn", "y", pairs, scheme_interface),
        Interface(
            "optimize.particle_swarm",
            "x",
            100,
            lambda given: partial(
                fc.optimize.particle_swarm, partial(np.sum, axis=1), [(0, 1)] * given.size
            ),
        ),
        *(
            Interface(
                f"operators.{name}",
                "x",
                points,
                lambda given, name=name: partial(getattr(operators, name), given.x, given.x),
            )
            for name in norms
        ),
        *(
            interface
            for kind in kinds
            if isinstance(kind, type) and issubclass(kind, BaseEstimator)
            for interface in estimator_interfaces(kind)
        ),
    ]


def seconds(job: Callable[[], Any]) -> float:
    """The best of the runs that fit in 40 ms, and of at least two unless one takes 0.3 s."""
    times: list[float] = []
    while sum(times) < (0.3 if len(times) < 2 else 0.04):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def milliseconds(time: float) -> str:
    return f"{time * 1e3:,.0f}" if time >= 0.01 else f"{time * 1e3:.2g}"


def seconds_and_megabytes(job: Callable[[], Any]) -> tuple[float, str]:
    """The memory is what a call adds to its input, and for a command the whole process."""
    start = time.perf_counter()
    result, peak = _with_peak_memory(job)
    first = time.perf_counter() - start
    if isinstance(result, subprocess.CompletedProcess):
        peak = 1024 * int(result.stderr.split(b"VmHWM:")[1].split()[0])
    return first if first > 1 else seconds(job), "" if peak is None else f"{peak / 1e6:,.0f}"


def measure(interface: Interface) -> tuple[float, list[str]]:
    def timed(size: int, form: str = "float64") -> float:
        return seconds(interface.prepare(Input(size, form)))

    usual = timed(interface.size)
    values = getattr(Input(interface.size, "float64"), interface.reads)
    gap = usual / seconds(values.sum)
    forms = [] if interface.name.startswith("fuzzycore ") else FORMS.get(interface.reads, [])
    with mock.patch.dict(os.environ, OMP_NUM_THREADS="1"):
        serial = f"{timed(interface.size) / usual:.1f}"
    ratios = [f"{timed(interface.size, form) / usual:.1f}" for form in forms] + [""] * (
        2 - len(forms)
    )
    cells = [
        f"`{interface.name}`",
        "×".join(f"{side:,}" for side in values.shape),
        milliseconds(usual),
    ]
    tiny = timed(max(TINY, 400 * (interface.reads == "image")))
    large, memory = seconds_and_megabytes(interface.prepare(Input(10 * interface.size, "float64")))
    cells += [f"{gap:,.0f}", milliseconds(tiny), f"{large / usual:.0f}", memory, serial]
    return gap, cells + ratios


def main(data: Path | None) -> None:
    warnings.simplefilter("ignore")
    folder = tempfile.TemporaryDirectory()
    interfaces = all_interfaces(Path(folder.name))
    timed = {interface.name.split(".")[-1] for interface in interfaces} | UNTIMED
    functions = [
        name
        for module in MODULES
        for name in module.__all__
        if inspect.isfunction(getattr(module, name))
    ]
    missing = [name for name in functions if name not in timed and not name.endswith("_group")]
    assert not missing, f"These are not timed: {missing}"
    results = sorted(map(measure, interfaces), reverse=True)
    folder.cleanup()
    header = [
        "Call",
        "Input",
        "ms",
        "Readings",
        "Tiny, ms",
        "10× input",
        "MB at 10×",
        "1 thread",
        "float32",
        "Frame",
    ]
    print_table(header, (cells for _, cells in results))
