"""A small fitted model of every kind, and what each predicts."""

import warnings

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

import fuzzycore as fc
from fuzzycore import classifiers
from fuzzycore.image import ImageClassification
from fuzzycore.inference import RuleSystem
from fuzzycore.operators import Hamacher
from tests.inference import systems

ESTIMATORS = {
    name: kind
    for module in (fc, classifiers)
    for name in module.__all__
    if isinstance(kind := getattr(module, name), type) and issubclass(kind, BaseEstimator)
}
SMALL = {"n_clusters": 3, "n_estimators": 4, "hidden_layer_sizes": (4,), "random_state": 0}
METHODS = "predict", "predict_proba", "predict_possibility", "predict_necessity", "transform"

IRIS, SPECIES = load_iris(return_X_y=True)
# The training rows can be recognised in a file by their digits, and have no ties.
NUMBERS = IRIS + np.sin(np.arange(600)).reshape(150, 4) / 30
MIXED = pd.DataFrame(NUMBERS, columns=list("abcd")).assign(
    gaps=np.where(np.arange(150) % 7 == 0, np.nan, NUMBERS[:, 2] ** 2),
    colour=np.array(["red", "green", "blå", None])[(SPECIES + (np.arange(150) % 5 == 0))],
    size=pd.Categorical.from_codes((IRIS[:, 0] // 2 - 2).astype(int), ["S", "L"], ordered=True),
    day=pd.date_range("2020-01-01", periods=150),
)
TRAIN, NEW = slice(0, None, 3), slice(1, None, 15)
NAMES = np.array(["setosa", "versicolor", "virginica"])[SPECIES]
PICTURE = NUMBERS.reshape(10, 15, 4)[..., :3]


def fitted(name, X=None, y=None, **options):
    """The estimator, and new rows for it. By default the table is mixed, if it takes one."""
    model = ESTIMATORS[name]()
    small = {key: value for key, value in SMALL.items() if key in model.get_params()}
    model.set_params(**small | options)
    X = table_for(name) if X is None else X
    if y is None:
        y = NUMBERS[:, 3] if get_tags(model).estimator_type == "regressor" else NAMES
    with warnings.catch_warnings(action="ignore"):
        return model.fit(X[TRAIN], y[TRAIN]), X[NEW]


def table_for(name):
    parameters = ESTIMATORS[name]().get_params()
    takes_mixed = "nominal" in parameters and parameters.get("metric", "auto") == "auto"
    return MIXED if takes_mixed else NUMBERS


def rule_system():
    inputs = [systems.SERVICE, systems.FOOD]
    return RuleSystem(inputs, [systems.TIP], systems.RULES, conjunction=Hamacher(0.5))


def pipeline():
    return make_pipeline(StandardScaler(), fc.FuzzyCMeans(3, random_state=0)).fit(NUMBERS)


OTHERS = {
    "Pipeline": (pipeline, NUMBERS[NEW]),
    "Segmentation": (lambda: fc.segment(PICTURE, spatial=1, random_state=0), PICTURE[4:8, :3]),
    "ImageClassification": (
        lambda: fc.classify_image(PICTURE[::2], SPECIES.reshape(10, 15)[::2]),
        PICTURE[4:8, :3],
    ),
    "RuleSystem": (rule_system, NUMBERS[NEW, :2]),
    "GraphScheme": (
        lambda: fitted("GraphSchemeClassifier", NUMBERS)[0].scheme_,
        np.arange(40).reshape(10, 4) % 16,
    ),
}
KINDS = [*ESTIMATORS, *OTHERS]


def example(name):
    return OTHERS[name][0]() if name in OTHERS else fitted(name)[0]


def new_rows(name):
    return OTHERS[name][1] if name in OTHERS else table_for(name)[NEW]


def answers(model, X):
    """All that the model says about X, as arrays."""
    if isinstance(model, RuleSystem):
        return model.evaluate(X)
    if isinstance(model, ImageClassification):
        return {name: getattr(model.apply(X), name) for name in ("labels", "memberships")}
    if isinstance(model, fc.GraphScheme):
        return {"possibility": model.classify_many(X).possibility}
    if isinstance(model, fc.ClosureClustering):
        return {"labels": model.labels_, "linkage": model.linkage()}
    found = {name: getattr(model, name)(X) for name in METHODS if hasattr(model, name)}
    assert found
    return {name: np.asarray(values) for name, values in found.items()}
