"""The classes that a model file may name. Loading makes these and no others.

Their fields are the stored format. If you rename one or change its meaning, raise the format's
version and convert older fields in `assemble`; tests/storage/files shows when that is needed.
"""

from importlib import import_module
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

# A class is stored as its package and its name, so it may move between a package's modules.
_PARTS = {
    "_data.calibration": ["Calibration"],
    "_data.mixed._encoder": ["Encoder", "Placeholder"],
    "_data.rows": ["AffineTransform"],
    "_data.scaling": ["Standardizer"],
    "_distance.dissimilarity": ["Dissimilarity"],
    "_distance.gower._index": ["Index"],
    "_distance.gower._measure": ["GowerSimilarity", "Placed", "Rules"],
    "_distance.gower._scales": ["Scales"],
    "_distance.gower._voters": ["Voters"],
    "_distance.indicators": ["Indicators"],
    "_distance.kdtree": ["RowMetric"],
    "classifiers._bayes": ["GaussianBayes", "Kernels", "ParzenBayes", "_Gaussian"],
    "classifiers._coordinates": ["Coordinates"],
    "classifiers._map": ["SelfOrganizingMap"],
    "classifiers._prototypes": [
        "Codebook",
        "FuzzyCMeansClassifier",
        "LearningVectorQuantization",
        "VectorQuantizer",
    ],
    "cluster._closure": ["ClosureClustering"],
    "cluster._cmeans": ["FuzzyCMeans"],
    "cluster._density": ["FuzzyDensityClustering", "_MatrixSearch", "_TableSearch"],
    "cluster._ellipsoids": ["GathGeva", "GustafsonKessel"],
    "cluster._engine": ["Membership", "Possibilistic", "Rule", "Shape"],
    "cluster._entropy": ["EntropyFuzzyCMeans"],
    "cluster._fitted": ["Fitted"],
    "cluster._medoids": ["FuzzyCMedoids"],
    "cluster._peaks": ["Peaks"],
    "cluster._polynomial": ["PolynomialFuzzyCMeans"],
    "cluster._possibilistic": [
        "FuzzyPossibilisticCMeans",
        "PossibilisticCMeans",
        "PossibilisticFuzzyCMeans",
    ],
    "cluster._prototypes": ["FuzzyKPrototypes"],
    "cluster._relational": ["RelationalFuzzyCMeans"],
    "cluster._varieties": ["FuzzyCVarieties"],
    "decision._classifier": ["TOPSISClassifier"],
    "image._classes": ["Classes"],
    "image._segmentation": ["Reading", "Segmentation", "Summary"],
    "inference._learners": ["FuzzyRuleClassifier", "FuzzyRuleRegressor"],
    "inference._system": ["RuleSystem"],
    "inference._variable": ["Variable"],
    "operators._averages": ["OWA", "WeightedAverage"],
    "operators._duality": ["DeMorganTriple", "_DelAmo", "_Dual"],
    "operators._families": ["Frank", "Hamacher", "Yager"],
    "operators._negations": ["SugenoYager", "_Standard"],
    "operators._norms": [
        "TConorm",
        "_Drastic",
        "_Einstein",
        "_Lukasiewicz",
        "_Minimum",
        "_Product",
    ],
    "schemes._estimators": ["GraphSchemeClassifier", "GraphSchemeForest"],
    "schemes._members": ["Bins", "Labelled", "Members", "Settings", "Tree"],
    "schemes._scheme": ["GraphScheme"],
    "similarity._feature_weights": ["FeatureWeights"],
    "similarity._fuzzy_rough": ["FuzzyRoughClassifier"],
    "similarity._inputs": ["Inputs"],
    "similarity._mlp": [
        "WeightedMLPClassifier",
        "WeightedMLPRegressor",
        "_Classifier",
        "_Regressor",
    ],
    "similarity._neighbors": ["WeightedKNeighborsClassifier", "WeightedKNeighborsRegressor"],
    "similarity._selector": ["FuzzyRoughSelector"],
}
_MODULES = {
    f"{module.split('.')[0].lstrip('_')}.{name}": f"fuzzycore.{module}"
    for module, names in _PARTS.items()
    for name in names
}
_MODULES |= {
    "sklearn.Pipeline": "sklearn.pipeline",
    "sklearn.StandardScaler": "sklearn.preprocessing",
}
_NAMES = {(module, name.split(".")[1]): name for name, module in _MODULES.items()}
_CONSTRUCTED = "inference.RuleSystem", "inference.Variable", "sklearn.Pipeline"


def name_of(kind: type) -> str | None:
    if kind in (Pipeline, StandardScaler):
        return f"sklearn.{kind.__name__}"
    return _NAMES.get((kind.__module__, kind.__qualname__))


def fields_of(part: Any) -> dict[str, Any]:
    """What is stored of a part."""
    if isinstance(part, tuple):
        return part._asdict()  # type: ignore[attr-defined]
    match name_of(type(part)):
        case "schemes.GraphScheme":
            return {"json": part.to_json()}
        case "sklearn.Pipeline":
            return {"steps": part.steps}
        case "sklearn.StandardScaler":
            return dict(vars(part))
        case "similarity._Classifier" | "similarity._Regressor":
            # scikit-learn's private state serves training only, and changes between its releases.
            return {name: value for name, value in vars(part).items() if name[0] != "_"}
    fields = part._saved_state() if hasattr(part, "_saved_state") else part.__getstate__() or {}
    if isinstance(fields.get("random_state"), np.random.Generator | np.random.RandomState):
        return fields | {"random_state": None}
    return fields


def assemble(name: str, fields: dict[str, Any]) -> Any:
    """The part that `fields_of` took apart."""
    if name == "cluster.Typicality":  # Of version 1, where its rule completes it.
        return fields
    if name == "cluster.Rule" and "m" in fields:
        fields = _rule_of_version_1(fields)
    kind = getattr(import_module(_MODULES[name]), name.split(".")[1])
    if name == "schemes.Tree":
        kind(**fields).check_links()
    if issubclass(kind, tuple) or name in _CONSTRUCTED:
        return kind(**fields)
    if name == "schemes.GraphScheme":
        return kind.from_json(fields["json"])
    # The defaults supply any parameter that a later release adds.
    part = kind() if hasattr(kind, "get_params") else object.__new__(kind)
    vars(part).update(fields)
    return part


def _rule_of_version_1(old: dict[str, Any]) -> dict[str, Any]:
    if old["typicality"]:
        power = assemble("cluster.Possibilistic", {"m": old["m"], **old["typicality"]})
    else:
        power = assemble("cluster.Membership", {"name": "power", "parameter": old["m"]})
    distance = old["shape"] or ("cosine" if old["spherical"] else "euclidean")
    return {"distance": distance, "membership": old["membership"] or power, "noise": old["noise"]}
