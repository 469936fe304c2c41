"""Jobs that keep one kernel busy for seconds or for ever. Run as a script, it interrupts each."""

import os
import signal
import sys
import threading
import time

import numpy as np
from scipy.sparse import csr_array

import fuzzycore as fc
from fuzzycore import _core
from fuzzycore._data.rows import Rows
from fuzzycore._distance.kdtree import RowMetric
from fuzzycore._distance.neighbors import Neighborhoods
from fuzzycore.classifiers import ParzenBayes, SelfOrganizingMap, VectorQuantizer
from fuzzycore.classifiers._prototypes import Codebook
from fuzzycore.schemes import Example, Feature


def table(rows=200_000, columns=2):
    return np.random.default_rng(0).random((rows, columns))


def classes(rows=200_000):
    return np.arange(rows) % 2


def relation():
    return np.random.default_rng(0).random((4000, 4000), np.float32)


def weigh(objective):
    fc.FeatureWeights(objective, max_iter=10**9, patience=None).fit(table(99), classes(99))


def compose():
    # No middle node can be skipped: each improves on the last.
    rising = np.tile(np.linspace(0.1, 0.9, 4000, dtype=np.float32), (4000, 1))
    fc.compose(rising, rising.T, kind="max-product", n_jobs=1)


def neighbors(columns, count):
    model = fc.WeightedKNeighborsClassifier(count, feature_weights="uniform", n_jobs=1)
    profile = sys.getprofile()
    sys.setprofile(None)  # The fit makes a brief search of its own.
    model.fit(table(columns=columns), classes())
    sys.setprofile(profile)
    model.predict(table(columns=columns))


def build():
    features = [Feature(f"f{f}", 16) for f in range(30)]
    fc.GraphScheme.learn(features, [0], [Example([3] * 30, 0)], decay=0.9, max_nodes=50_000_000)


def predict_long(model):
    model.fit(table(20_000), classes(20_000)).predict(table(2_000_000))


def smallest_order():
    points = np.random.default_rng(0).integers(16, size=(1000, 100)).tolist()
    features = [Feature(f"f{f}", 16) for f in range(100)]
    fc.GraphScheme.learn(features, [0], [Example(point, 0) for point in points]).minimize()


def paint():
    shape = (101, 600, 600)
    codes, labels = np.zeros(np.prod(shape), np.int32), np.zeros(shape, np.int32)
    out = np.empty((*shape, 2), np.float32), labels
    _core.image.paint(np.array([[0.0, 1]]), [0, 1], False, codes, [50] * 3, out, 1)


def infer():
    x = fc.inference.Variable("x", (0, 1), {"t": ("gaussian", 0, 1)})
    rules, options = ["if x is t then x is t"] * 500, {"aggregation": "sum", "resolution": 10_000}
    fc.inference.RuleSystem([x], [x], rules, **options).evaluate(table(columns=1))


def fit(rows, clusters, **options):
    fc.FuzzyCMeans(clusters, m=2, tol=0, max_iter=10**15, **options).fit(table(rows))


def relational():
    fc.RelationalFuzzyCMeans(2, tol=0, max_iter=10**15).fit(table(99))


def search_neighborhoods():
    metric, values = RowMetric.learn(table(columns=32), "euclidean", None, None, None)
    (rows,) = metric.place(values)
    Neighborhoods.search(rows, rows, 20, None)


def random_neighborhoods(rows=1_000_000, count=32):
    distances = np.tile(np.arange(count, dtype=np.float32), (rows, 1))
    others = np.random.default_rng(0).integers(rows, size=(rows, count), dtype=np.uint32)
    return Neighborhoods(distances, others), np.ones(rows)


def find_peaks():
    no_bridges = np.empty((0, 2), np.uint32), np.empty(0)
    _core.density.find_peaks(*random_neighborhoods(), no_bridges, None, 1)


def vote():
    neighbors, weights = random_neighborhoods()
    labels = np.arange(len(weights), dtype=np.uint32)
    _core.density.vote(neighbors, weights, 2.5, labels, labels + 1, 1)


def codebook_pass():
    codebook = Codebook(table(20_000), np.zeros(20_000), [0, 10_000, 20_000])
    labels = classes(10**6).astype(np.uintp)
    _core.decision.glvq_pass(table(10**6), labels, np.ones(10**6), codebook, 10, None)


def deviations():
    return _core.Deviations(Rows.of(relation()), np.full(4000, 0.5), False, 1)


# Each under its kernel's name, and after a comma what sets it apart.
ENDLESS = {
    "descend, on the caller's thread": lambda: fit(9, 2, init=table(2)),
    "descend, on sparse rows": lambda: fc.FuzzyCMeans(
        9, m=2, init=table(9), tol=0, max_iter=10**15
    ).fit(csr_array(table())),
    "descend, on the pool": lambda: fit(10**5, 9, init=table(9)),
    "seed_centers": lambda: fit(20_000, 5_000, n_init=100),
    "span": lambda: deviations().span(),
    "scores": lambda: deviations().scores(np.ones((4000, 4000))),
    "descend, relational": relational,
    "swap_medoids": lambda: fc.FuzzyCMedoids(200, m=2, n_init=1000).fit(table(2000)),
    "closure": lambda: fc.closure(relation(), kind="max-product", n_jobs=1),
    "compose": compose,
    "table_dendrogram": lambda: fc.ClosureClustering().fit(table(columns=32)),
    "spanning_tree": lambda: fc.FuzzyDensityClustering().fit(table(columns=32)),
    "nearest, for densities": search_neighborhoods,
    "number_distinct": lambda: _core.density.number_distinct(table(10**7), 1),
    "find_peaks": find_peaks,
    "vote": vote,
    "class_sums": lambda: fc.validity.silhouette(table(), np.eye(2)[classes()]),
    "nearest": lambda: neighbors(16, 5),
    "search_index": lambda: neighbors(6, 200),
    "least_degrees": lambda: fc.rough.dependency(table(), table()[:, 0]),
    "positive_regions": lambda: fc.FuzzyRoughSelector(n_jobs=1).fit(
        table(2048, 2000), classes(2048)
    ),
    "qualities": lambda: fc.similarity.similarity_quality(table(), table()[:, 0], kind="crisp"),
    "search_crisp": lambda: weigh("crisp"),
    "search_fuzzy": lambda: weigh("fuzzy"),
    "log_densities": lambda: predict_long(ParzenBayes(1, max_kernels=20_000, calibrate=False)),
    "class_squares": lambda: predict_long(VectorQuantizer(10_000, calibrate=False)),
    "winner_pass": lambda: SelfOrganizingMap((256, 256)).fit(table()),
    "glvq_pass": codebook_pass,
    "split_cells": lambda: _core.decision.split_cells(table(10**6, 8), np.ones(10**6), 10**6),
    "build": build,
    "smallest_order": smallest_order,
    "grow_trees": lambda: fc.GraphSchemeForest(2_000, n_jobs=1).fit(table(50_000), classes(50_000)),
    "blend": lambda: fc.segment(table(2000, 2000), 2, spatial=25, n_jobs=1),
    "paint": paint,
    "evaluate": infer,
}


def interrupt(job, kernel):
    """How the kernel ended, and whether it went on working after the signal.

    A Python thread sends that once the kernel is entered, which shows that the GIL is free.
    """
    events, sent = [], []

    def send():
        sent.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    def watch(_, event, function):
        if event.startswith("c_") and function.__name__ == kernel:
            if not events:
                threading.Timer(0.02, send).start()
            events.append(event)

    sys.setprofile(watch)
    try:
        job()
    except KeyboardInterrupt:
        # Processor time, which a busy machine does not stretch: a quarter second on two threads.
        return events[-1] if events else "before", time.process_time() - sent[0] > 0.5
    finally:
        sys.setprofile(None)


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "2"
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name, job in ENDLESS.items():
        # On a busy machine the signal can come before the kernel, or between two batches.
        for _ in range(5):
            ending = interrupt(job, name.split(",")[0])
            if ending and ending[0] == "c_exception":
                break
        print(name, *ending, fc.closure(np.tri(700)).sum(), flush=True)
