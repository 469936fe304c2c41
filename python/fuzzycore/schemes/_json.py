"""The stored form of a scheme. docs/methods/graph-scheme-format.md defines it.

Every later release must read versions 1 and 2, so a change to what is written needs a new version.
"""

import json
import math
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import schemes as kernel
from .._utils.checks import check_integer
from .._utils.messages import InputError, MalformedError
from .._utils.require import require_at_most, require_type
from ._definition import Definition, read_order
from ._examples import Support, crisp_batch
from ._features import Feature
from ._nodes import LEAF, Nodes

FORMAT, VERSION = "fuzzycore.graph-scheme", 2
_SETTINGS = {"threshold", "fill", "decay", "plan", "max_points", "max_nodes"}
_KEYS = {
    *_SETTINGS,
    "format",
    "version",
    "features",
    "classes",
    "order",
    "support",
    "nodes",
    "roots",
}
# JSON has no such numbers.
_INFINITIES = {"-Infinity": -math.inf, "Infinity": math.inf}
_SPELLINGS = {value: text for text, value in _INFINITIES.items()}


def write(nodes: Nodes, support: Support) -> str:
    definition, decay = nodes.definition, nodes.definition.decay
    pro, contra = (side.tolist() for side in np.hsplit(support.evidence, 2))
    content = {
        "format": FORMAT,
        "version": _least_version(definition),
        "features": [_write_feature(feature) for feature in definition.features],
        "classes": definition.classes,
        "threshold": definition.threshold,
        "fill": definition.fill,
        "decay": decay[0] if len(set(decay)) == 1 and isinstance(decay[0], float) else decay,
        "plan": definition.plan,
        "order": definition.order,
        "max_points": definition.max_points,
        "max_nodes": definition.max_nodes,
        "support": [
            {"point": row[0], "pro": row[1], "contra": row[2]}
            for row in zip(support.points.tolist(), pro, contra, strict=True)
        ],
        "nodes": [
            {"leaf": nodes.leaf(node)}
            if level == LEAF
            else {"level": level, "next": nodes.children(node)}
            for node, level in enumerate(nodes.levels.tolist())
        ],
        "roots": {"pro": nodes.roots[0], "contra": nodes.roots[1]},
    }
    return json.dumps(content, allow_nan=False)


def _least_version(definition: Definition) -> int:
    """What version 1 can hold is written in it, so that older releases read it too."""
    tabled = any(isinstance(decay, tuple) for decay in definition.decay)
    overlapping = any(feature.centers for feature in definition.features)
    return 2 if definition.fill == "possibility" or tabled or overlapping else 1


def _write_feature(feature: Feature) -> dict[str, Any]:
    content: dict[str, Any] = {"name": feature.name, "size": feature.size}
    content["ordered"] = feature.ordered
    if feature.edges is not None:
        content["edges"] = [_SPELLINGS.get(edge, edge) for edge in feature.edges]
    if feature.centers is not None:
        content["centers"] = feature.centers
    if feature.categories is not None:
        content["categories"] = feature.categories
    return content


def read(text: Any, max_length: Any) -> tuple[Definition, Support, kernel.Diagram]:
    is_text = isinstance(text, str | bytes | bytearray)
    require_type(is_text, "text", "be the JSON itself", text, "Read the file first.")
    most = check_integer(max_length, "max_length", 0)
    require_at_most(
        len(text), most, "text", "characters", "Raise max_length if you trust the file."
    )
    try:
        content = json.loads(text, parse_constant=_refuse_constant, object_pairs_hook=_as_object)
    except (ValueError, RecursionError) as error:
        raise _damaged("The text is not the JSON of a graph-scheme: {reason}", error) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise _damaged('The JSON is no graph-scheme: it lacks "format": "{reason}".', FORMAT)
    if type(version := content.get("version")) is not int or not 1 <= version <= VERSION:
        raise InputError(
            "newer_file",
            "The graph-scheme has version {value!r:.80}, and this release reads up to {version}.",
            "If a later release wrote it, upgrade fuzzycore.",
            argument="text",
            value=version,
            version=VERSION,
        )
    try:
        return _read_content(content)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise _damaged("The graph-scheme is damaged: {reason}", error) from None


def _damaged(problem: str, reason: object) -> InputError:
    return InputError("damaged_file", problem, argument="text", reason=str(reason))


def _refuse_constant(name: str) -> None:
    raise MalformedError(f"{name} is not a JSON number")


def _as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Parsers differ in which of the two they keep, so the file would have two meanings.
    if len(content := dict(pairs)) < len(pairs):
        raise MalformedError(f"an object has a key twice, among {list(content)!r:.200}")
    return content


def _read_content(content: dict[str, Any]) -> tuple[Definition, Support, kernel.Diagram]:
    _object(content, "the top level", _KEYS)
    _check_types(_listed(content["threshold"]), "threshold", float)
    for decay in _listed(content["decay"]):
        _check_types(_listed(decay), "decay", float)
    _array(content["plan"], "plan")
    features = [_read_feature(item) for item in _array(content["features"], "features")]
    settings = {key: content[key] for key in _SETTINGS}
    definition = Definition.read(features, content["classes"], **settings)
    if _least_version(definition) > content["version"]:
        raise MalformedError("its fill, decay or centers need version 2.")
    order = read_order(_array(content["order"], "order"), definition)
    definition = replace(definition, order=order)
    support = _read_support(_array(content["support"], "support"), definition)
    diagram = _read_nodes(_array(content["nodes"], "nodes"), content["roots"], definition)
    # By default, a point with evidence for no class is answered from its neighbours.
    answered = np.asarray(support.evidence[:, : len(definition.classes)].any(axis=1))
    answered |= definition.fill != "possibility"
    own = Support(support.points[answered], support.evidence[answered])
    if (row := diagram.first_mismatch(own)) is not None:
        raise MalformedError(f"the nodes and the support differ at {own.points[row].tolist()}.")
    return definition, support, diagram


def _object(item: Any, name: str, keys: set[str], optional: tuple[str, ...] = ()) -> None:
    if type(item) is not dict:
        raise MalformedError(f"{name} must be an object, got {item!r:.80}.")
    if item.keys() != keys:
        if absent := keys - item.keys():
            raise MalformedError(f"{name} lacks {sorted(absent)}.")
        if unknown := item.keys() - keys - set(optional):
            raise MalformedError(f"{name} has the unknown keys {sorted(unknown)!r:.200}.")


def _listed(item: Any) -> list[Any]:
    return item if type(item) is list else [item]


def _array(item: Any, name: str) -> list[Any]:
    if type(item) is not list:
        raise MalformedError(f"{name} must be an array, got {item!r:.80}.")
    return item


def _check_types(values: list[Any], name: str, kind: type) -> None:
    if not set(map(type, values)) <= {int, kind}:
        raise MalformedError(f"{name} must hold {'whole ' * (kind is int)}numbers.")


def _numbers(rows: list[Any], widths: Any, name: str, kind: type, top: Any) -> NDArray[Any]:
    """The entries of `rows`, end to end, after checking that each lies in [0, top]."""
    lengths = np.array([len(row) if type(row) is list else -1 for row in rows], np.int64)
    if (wrong := lengths != widths).any():
        raise MalformedError(f"{name} has the wrong length: {rows[wrong.argmax()]!r:.80}.")
    flat = list(chain.from_iterable(rows))
    _check_types(flat, name, kind)
    values: NDArray[Any] = np.array(flat, np.float64).reshape(-1, np.size(top))
    if (outside := (values < 0) | (values > top)).any():
        raise MalformedError(f"{name} holds {flat[outside.argmax()]!r:.80}, which is out of range.")
    return values.ravel()


def _read_feature(item: Any) -> Feature:
    _object(item, "a feature", {"name", "size", "ordered"}, ("edges", "centers", "categories"))
    _check_types(_array(item.get("centers", []), "centers"), "centers", float)
    if "edges" in item:
        given = _array(item["edges"], "edges")
        item["edges"] = [_INFINITIES.get(e, e) if type(e) is str else e for e in given]
        _check_types(item["edges"], "edges", float)
    for group in _array(item.get("categories", []), "categories"):
        _array(group, "a group of categories")
    return Feature(**item)


def _read_support(rows: list[Any], definition: Definition) -> Support:
    keys = {"point", "pro", "contra"}
    for row in rows:
        _object(row, "a row of support", keys)
    sizes, classes = np.array(definition.sizes), len(definition.classes)
    points = _numbers([row["point"] for row in rows], len(sizes), "a point", int, sizes - 1)
    sides = [row[side] for row in rows for side in ("pro", "contra")]
    evidence = _numbers(sides, classes, "a point's evidence", float, 1).reshape(-1, 2 * classes)
    batch = crisp_batch(definition, points.reshape(-1, len(sizes)), evidence)
    support = Support.empty(definition).merge(batch)
    if len(support.points) < len(rows):
        raise MalformedError("support lists a point twice.")
    return support


def _read_nodes(nodes: list[Any], roots: Any, definition: Definition) -> kernel.Diagram:
    if len(nodes) > definition.max_nodes:
        raise MalformedError(f"it has {len(nodes):,} nodes, over max_nodes={definition.max_nodes}.")
    is_leaf = [type(node) is dict and "leaf" in node for node in nodes]
    for node, leaf in zip(nodes, is_leaf, strict=True):
        _object(node, "a node", {"leaf"} if leaf else {"level", "next"})
    tests = [node for node in nodes if "level" in node]
    order, classes, last = definition.order, len(definition.classes), len(nodes) - 1
    tested = _numbers([[node["level"] for node in tests]], len(tests), "level", int, len(order) - 1)
    widths = np.array([*map(definition.width, order)])[tested.astype(np.intp)]
    children = _numbers([node["next"] for node in tests], widths, "next", int, last)
    leaves = _numbers(
        [node["leaf"] for node in nodes if "leaf" in node], classes, "a leaf", float, 1
    )
    levels = np.full(len(nodes), LEAF, np.uint32)
    levels[~np.array(is_leaf, bool)] = tested
    _object(roots, "roots", {"pro", "contra"})
    _numbers([[roots["pro"], roots["contra"]]], 2, "roots", int, last)
    return kernel.Diagram.load(
        definition.sizes,
        definition.for_kernel(order),
        (levels, children.astype(np.uint32), leaves.reshape(-1, classes)),
        (roots["pro"], roots["contra"]),
        definition.max_nodes,
    )
