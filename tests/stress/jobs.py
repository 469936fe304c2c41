"""Small public calls, each on one array, that together reach every kernel.

A job returns arrays or numbers. Those that it passes through `degrees` must lie in [0, 1].
"""

import pickle
import warnings
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import dask
import dask.array as da
import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import fuzzycore as fc
from fuzzycore import classifiers, decision, relations, rough, sets, similarity, validity
from fuzzycore._data.inputs import as_table
from fuzzycore.inference import RuleSystem, Variable
from fuzzycore.schemes import Example, Feature

from .inputs import ordinary


class Job(NamedTuple):
    form: str
    call: Callable
    # Whether NaN is a missing value, and not an error.
    allows_nan: bool

    def __call__(self, X=None):
        results = self.call(ordinary(self.form) if X is None else X)
        return [np.asarray(result, np.float64) for result in results]


JOBS = {}


def job(form, name=None, allow_nan=False):
    def add(call):
        JOBS[name or call.__name__] = Job(form, call, allow_nan)
        return call

    return add


@contextmanager
def quiet_and_serial():
    """Lets advice to the user pass, but not numpy's warnings, and keeps Dask on one thread."""
    with warnings.catch_warnings(), dask.config.set(scheduler="synchronous"):
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", UserWarning)
        yield


def answers(names=JOBS):
    with quiet_and_serial():
        return {name: JOBS[name]() for name in names}


def assert_same(found, expected, tolerance=0.0, name=""):
    for one, other in zip(found, expected, strict=True):
        assert_allclose(one, other, tolerance, tolerance, equal_nan=False, err_msg=name)


def degrees(values):
    values = np.asarray(values)
    assert ((values >= 0) & (values <= 1)).all(), f"not degrees: {values}"
    return values


def shares(values):
    assert_allclose(degrees(values).sum(axis=-1), 1, atol=1e-4)
    return values


def classes(X):
    return np.arange(np.shape(X)[0] if np.ndim(X) else 0) % 3


def ramp(X):
    return np.linspace(0, 1, len(classes(X)))


def cluster(kind, options, X):
    model = kind(3, random_state=0, **options).fit(X)
    check = degrees if "noise" in options else shares
    return check(model.memberships_), model.cluster_centers_, check(model.predict_proba(X))


for name, (kind, options) in {
    "cmeans": (fc.FuzzyCMeans, {}),
    "mahalanobis": (fc.FuzzyCMeans, {"metric": "mahalanobis"}),
    "correlation": (fc.FuzzyCMeans, {"metric": "correlation"}),
    "cosine": (fc.FuzzyCMeans, {"metric": "cosine"}),
    "noise": (fc.FuzzyCMeans, {"noise": "auto"}),
    "partial_distances": (fc.FuzzyCMeans, {"missing": "partial"}),
    "entropy_rule": (fc.EntropyFuzzyCMeans, {}),
    "polynomial_rule": (fc.PolynomialFuzzyCMeans, {}),
    "gustafson_kessel": (fc.GustafsonKessel, {}),
    "gath_geva": (fc.GathGeva, {}),
    "varieties": (fc.FuzzyCVarieties, {}),
    "possibilistic": (fc.PossibilisticCMeans, {}),
    "fuzzy_possibilistic": (fc.FuzzyPossibilisticCMeans, {}),
    "possibilistic_fuzzy": (fc.PossibilisticFuzzyCMeans, {}),
}.items():
    job("table", name, allow_nan="missing" in options)(partial(cluster, kind, options))


def from_dissimilarities(kind, options, X):
    model = kind(3, random_state=0, **options).fit(X)
    return shares(model.memberships_), shares(model.predict_proba(X))


job("table", "relational")(partial(from_dissimilarities, fc.RelationalFuzzyCMeans, {}))
job("table", "medoids", allow_nan=True)(
    partial(from_dissimilarities, fc.FuzzyCMedoids, {"metric": "gower"})
)


@job("table")
def sparse_fit(X):
    return cluster(fc.FuzzyCMeans, {}, csr_array(as_table(X)))


@job("table", allow_nan=True)
def prototypes(X):
    model = fc.FuzzyKPrototypes(3, random_state=0).fit(as_table(X))
    return shares(model.memberships_), shares(model.predict_proba(X))


def enlarged(X):
    """Enough rows to be sampled and shared among threads, and columns to have m worked out."""
    return np.tile(X, (1 + 20_000 // max(len(X), 1), 2))


@job("table")
def wide_fit(X):
    return cluster(fc.FuzzyCMeans, {}, np.tile(X, 3))


@job("table")
def fit_in_fewer_coordinates(X):
    """So few rows and so many columns that the search runs in their span."""
    few = np.tile(X[:40], 30)
    factors = np.random.default_rng(0).uniform(0.5, 1, few.shape).astype(np.float32)
    return cluster(fc.FuzzyCMeans, {}, few * factors)


@job("table")
def sampled_medoids(X):
    many = np.tile(X, (1 + 600 // max(len(X), 1), 1))
    return (shares(fc.FuzzyCMedoids(3, m=2, n_init=1, random_state=0).fit(many).memberships_),)


@job("table")
def sampled_fit(X):
    many = enlarged(X)
    model = fc.FuzzyCMeans(3, n_init=1, max_iter=5, random_state=0, n_jobs=2).fit(many)
    return shares(model.memberships_[::999]), model.cluster_centers_


@job("table")
def lazy_fit(X):
    lazy = da.from_array(enlarged(X), chunks=(12_000, -1))
    model = fc.FuzzyCMeans(3, m=2, n_init=1, max_iter=3, random_state=0).fit(lazy)
    return shares(np.asarray(model.memberships_)[::999]), model.cluster_centers_


@job("table")
def stream(X):
    model = fc.FuzzyCMeans(3, random_state=0).partial_fit(X).partial_fit(X)
    return shares(model.predict_proba(X)), model.cluster_centers_


@job("table")
def unusual_rows(X):
    model = fc.FuzzyCMeans(3, random_state=0).fit(ordinary("table"))
    return (shares(model.predict_proba(X)),)


@job("partition")
def weighted_fit(U):
    X = ordinary("table", len(U))
    model = fc.FuzzyCMeans(3, random_state=0).fit(X, sample_weight=U.ravel()[: len(U)])
    return shares(model.memberships_), model.cluster_centers_


@job("table")
def selection(X):
    found = fc.select_n_clusters(X, [2, 3], random_state=0)
    inliers = found.model.memberships_[found.model.labels_ >= 0]
    return found.n_clusters, found.has_structure, shares(inliers)


@job("table")
def single_linkage(X):
    return (fc.ClosureClustering(3).fit(X).labels_,)


@job("table", allow_nan=True)
def similarity_linkage(X):
    return (fc.ClosureClustering(3, metric="similarity").fit(X).labels_,)


@job("table", allow_nan=True)
def density(X):
    model = fc.FuzzyDensityClustering().fit(X)
    return degrees(model.memberships_), model.labels_, degrees(model.predict_proba(X))


def indices(X, U):
    kinds = "xie_beni", "fukuyama_sugeno", "kwon", "silhouette", "fuzzy_silhouette"
    # Centres that coincide make an index infinite.
    return [np.arctan(getattr(validity, kind)(X, U)) for kind in kinds]


job("table", "indices_of_rows", allow_nan=True)(lambda X: indices(X, ordinary("partition", len(X))))
job("partition", "indices_of_memberships")(lambda U: indices(ordinary("table", len(U)), U))


@job("partition")
def quality(U):
    found = fc.partition_quality(U)
    return degrees(found.similarity), found.distance


@job("partition")
def agreement(U):
    V = ordinary("partition", len(U))
    found = validity.fuzzy_rand(U, V), validity.fuzzy_jaccard(U, V)
    return *map(degrees, found), validity.fuzzy_adjusted_rand(U, V)


@job("partition")
def entropy(U):
    return validity.partition_entropy(U), validity.partition_coefficient(U)


@job("partition")
def compose(R):
    return [degrees(fc.compose(R, np.transpose(R), kind=k)) for k in ("max-min", "max-product")]


@job("relation")
def closure(R):
    return [degrees(fc.closure(R, kind=kind)) for kind in ("max-min", "max-product")]


@job("relation")
def properties(R):
    found = relations.properties(R)
    return found.reflexive, found.symmetric, found.transitive


@job("relation")
def tree_and_path(R):
    tree, path = relations.similarity_tree(R), relations.strongest_path(R, 0, 1)
    return degrees(tree.to_array()), tree.strength(0, 1), tree.cut(0.5), degrees(path.strength)


job("relation", "sparse")(lambda R: tree_and_path(csr_array(np.asarray(R, np.float64))))


@job("partition")
def set_algebra(U):
    yager = fc.operators.Yager(3)
    found = sets.intersection(U, U, operator=yager), sets.hedge(U, 0.3), sets.similarity(U, U)
    return [degrees(values) for values in (*found, fc.operators.Frank(9).reduce(U))]


@job("table")
def membership_functions(X):
    found = sets.triangular(X, 0, 9, 30), sets.gaussian(X, 9, 2), sets.bell(X, 9, 2, 3)
    return [degrees(values) for values in (*found, sets.sigmoid(X, 9, 4), sets.s_shaped(X, 0, 9))]


@job("table", allow_nan=True)
def pairwise_similarity(X):
    return (degrees(fc.pairwise_similarity(X)),)


@job("table", allow_nan=True)
def rough_sets(X):
    return degrees(rough.upper_approximation(X, ramp(X))), degrees(rough.dependency(X, classes(X)))


@job("table", allow_nan=True)
def similarity_quality(X):
    return (degrees(similarity.similarity_quality(X, ramp(X), kind="crisp")),)


def weigh(objective, X):
    model = fc.FeatureWeights(objective, 0, n_particles=5, max_iter=3).fit(X, classes(X))
    return (shares(model.weights_),)


for objective in ("neighborhood", "fuzzy", "crisp"):
    job("table", f"{objective}_weights", allow_nan=True)(partial(weigh, objective))


@job("table", allow_nan=True)
def indexed_neighbors(X):
    """Enough rows for a k-d tree, and a query that is searched for alone.

    Each copy of the table is a class, as equal rows of one class are merged.
    """
    model = fc.WeightedKNeighborsClassifier(feature_weights="uniform")
    rows = np.tile(np.arange(len(X)), 1 + 600 // max(len(X), 1))
    copies = np.cumsum(rows == 0)
    return (shares(model.fit(X[rows], copies).predict_proba(X[:1])),)


def classify(model, X):
    return (shares(model().fit(X, classes(X)).predict_proba(X)),)


for name, model in {
    "neighbors": partial(fc.WeightedKNeighborsClassifier, random_state=0),
    "fuzzy_rough": partial(fc.FuzzyRoughClassifier, random_state=0),
    "network": partial(fc.WeightedMLPClassifier, max_iter=2, random_state=0),
    "scheme_classifier": fc.GraphSchemeClassifier,
    "scheme_forest": partial(fc.GraphSchemeForest, 3, 0),
    "cmeans_classifier": classifiers.FuzzyCMeansClassifier,
    "gaussian_bayes": classifiers.GaussianBayes,
    "parzen_bayes": classifiers.ParzenBayes,
    "lvq": classifiers.LearningVectorQuantization,
    "som": partial(classifiers.SelfOrganizingMap, calibrate=False),
    "topsis_classifier": partial(fc.TOPSISClassifier, cv=1),
}.items():
    job("table", name, allow_nan=True)(partial(classify, model))


@job("table", allow_nan=True)
def reduct(X):
    return (degrees(fc.FuzzyRoughSelector(random_state=0).fit(X, classes(X)).dependencies_),)


@job("table", allow_nan=True)
def scheme_batches(X):
    model = fc.GraphSchemeClassifier().fit(X, classes(X)).partial_fit(X, classes(X))
    return degrees(model.predict_possibility(X)), len(model.scheme_.features)


@job("partition")
def scheme(U):
    rows = np.atleast_2d(U)[:6]
    query = [rows.max(axis=0)]
    examples = [Example([row], label % 2) for label, row in enumerate(rows)]
    learned = fc.GraphScheme.learn([Feature("x", rows.shape[-1])], [0, 1], examples)
    loaded = fc.GraphScheme.from_json(learned.reorder(learned.order[::-1]).minimize().to_json())
    answer = pickle.loads(pickle.dumps(loaded)).classify(query)
    loaded.to_relation(query)
    loaded.classify_many([query] * 200)
    return degrees(answer.possibility), degrees(answer.necessity)


@job("table")
def topsis(X):
    rankings = fc.topsis(X), fc.topsis(X, normalization="vector")
    return [degrees(ranking.closeness) for ranking in rankings]


@job("table")
def other_rankings(X):
    methods = decision.vikor, decision.waspas, decision.edas, decision.promethee
    return [method(X).score for method in methods]


@job("table")
def objective_weights(X):
    return [shares(weigh(X)) for weigh in (decision.entropy_weights, decision.critic_weights)]


@job("table")
def sensitivity(X):
    return (shares(decision.weight_sensitivity(X, n_draws=5).first_share),)


@job("table")
def swarm(X):
    bounds = np.sort(np.atleast_2d(X)[:, :2])
    found = fc.optimize.particle_swarm(lambda x: x[..., 0], bounds, max_iter=3, random_state=0)
    assert ((bounds[:, 0] <= found.x) & (found.x <= bounds[:, 1])).all()
    return found.x, found.fun


@job("table", allow_nan=True)
def rule_system(X):
    inputs = [Variable.uniform(name, 0, 9, ["low", "high"], clip=True) for name in "xyz"]
    curved = Variable("curved", (0, 1), {"low": ("gaussian", 0, 1), "high": ("sigmoid", 1, 2)})
    rules = [
        f"if x is {term} or y is very {term} then z is {term} and curved is {term}"
        for term in ("low", "high")
    ]
    system = RuleSystem(inputs, [inputs[2], curved], rules)
    found = *system.evaluate(X).values(), *system.evaluate([1.0, 2.0, 3.0]).values()
    return [np.nan_to_num(values) for values in found]


@job("table")
def learned_rules(X):
    return (fc.FuzzyRuleRegressor(2, random_state=0).fit(X, ramp(X)).predict(X),)


def rounded(X):
    return X.round() if X.dtype.kind == "f" else X


def segment(spatial, image):
    found = fc.segment(image, 2, spatial=spatial, random_state=0)
    return shares(found.memberships[found.labels >= 0]), found.centers, found.labels


job("table", "segment", allow_nan=True)(partial(segment, 0))
job("table", "smooth", allow_nan=True)(partial(segment, 1))
job("table", "segment_counts", allow_nan=True)(lambda X: segment(0, rounded(X)))


@job("table", allow_nan=True)
def bias_field(image):
    found = fc.segment(image, 2, bias_field=True, random_state=0)
    return shares(found.memberships[found.labels >= 0]), found.centers
