"""The classes that a model file may name. Loading makes these and no others.

Their fields are the stored format. If you rename one or change its meaning, raise the format's
version and convert older fields in `assemble`; tests/storage/files shows when that is needed.
"""

from importlib import import_module
from typing import Any

import numpy as np

from .._utils.messages import MalformedError

# The parts, beside the classes in `fuzzycore.__all__`. A class is stored as its package and its
# name, so it may move between a package's modules.
_PARTS = {
    "_data.calibration": ["Calibration"],
    "_data.mixed._encoder": ["Encoder", "Placeholder"],
    "_data.rows": ["AffineTransform"],
    "_data.scaling": ["Standardizer"],
    "_distance.dissimilarity": ["Dissimilarity"],
    "_distance.gower": ["GowerSimilarity", "Index", "Placed", "Rules", "Scales", "Voters"],
    "_distance.indicators": ["Indicators"],
    "_distance.kdtree": ["RowMetric"],
    "classifiers._bayes": ["Kernels", "_Gaussian"],
    "classifiers._coordinates": ["Coordinates"],
    "classifiers._prototypes": ["Codebook"],
    "cluster._density": ["_MatrixSearch", "_TableSearch"],
    "cluster._engine": ["Membership", "Possibilistic", "Rule", "Shape"],
    "cluster._fitted": ["Fitted"],
    "cluster._peaks": ["Peaks"],
    "image._classes": ["Classes"],
    "image._classify": ["ImageClassification"],
    "image._segmentation": ["Reading", "Segmentation", "Summary"],
    "inference": ["RuleSystem", "Variable"],
    "operators": ["OWA", "Frank", "Hamacher", "SugenoYager", "TConorm", "WeightedAverage", "Yager"],
    "operators._duality": ["DeMorganTriple", "_DelAmo", "_Dual"],
    "operators._negations": ["_Standard"],
    "operators._norms": ["_Named"],
    "schemes._members": ["Bins", "Labelled", "Members", "Settings", "Tree"],
    "similarity._inputs": ["Inputs"],
    "similarity._mlp": ["_Classifier", "_Regressor"],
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
_T_NORMS_OF_VERSION_1 = [
    f"operators._{name}" for name in ("Drastic", "Einstein", "Lukasiewicz", "Minimum", "Product")
]
_CONSTRUCTED = "inference.RuleSystem", "inference.Variable", "sklearn.Pipeline"


def name_of(kind: type) -> str | None:
    """What a model file calls the class, or None if it cannot hold one."""
    library, package, *_ = *kind.__module__.split("."), ""
    name = f"{package.lstrip('_') if library == 'fuzzycore' else library}.{kind.__qualname__}"
    return name if _class_of(name) is kind else None


def _class_of(name: str) -> Any:
    own, home = name.split(".")[1], import_module(_MODULES.get(name, "fuzzycore"))
    is_listed = name in _MODULES or (own[:1].isupper() and own in home.__all__)
    return getattr(home, own) if is_listed else None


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
    if name in _T_NORMS_OF_VERSION_1:
        name, fields = "operators._Named", {"name": name.removeprefix("operators._").lower()}
    if name == "cluster.Typicality":  # Of version 1, where its rule completes it.
        return fields
    if name == "cluster.Rule" and "m" in fields:
        fields = _rule_of_version_1(fields)
    if (kind := _class_of(name)) is None:
        raise MalformedError(f"it names the unknown class {name!r}")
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
