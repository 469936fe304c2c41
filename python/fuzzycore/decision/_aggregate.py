"""Several experts' opinions as one."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from .._utils.checks import check_choice, check_number, first_place, is_frame
from .._utils.messages import InputError, located
from .._utils.require import require, require_distinct
from .._utils.types import Doubles, Flags
from ._cells import RATING_SCALE, WEIGHT_SCALE, read_scale
from ._criteria import EXPERT, in_weight, is_named, one_each, read_importance
from ._frames import Layout, Names, is_pandas, make_frame, read_frame
from ._sheets import split_experts
from ._table import Locate, RatingTable, as_list, read_table, widen
from ._verdicts import with_note


def aggregate(
    ratings: Any,
    importance: Any = None,
    *,
    method: str = "mean",
    expert_weights: Any = None,
    missing: str = "error",
    scale: Mapping[str, Any] | None = None,
    weight_scale: Mapping[str, Any] | None = None,
) -> tuple[Any, Any]:
    """Combine several experts' ratings and weights, for `topsis` (Chen, 2000).

    Parameters
    ----------
    ratings : sequence with one item per expert, or dict of them by expert
        Each is a `matrix` as `topsis` takes it. Frames are aligned by their labels. One frame
        may hold several experts, if its column "expert" names them.
    importance : the same, or a frame with one row per expert, optional
        Each is `weights` as `topsis` takes them. By default, the frames' rows of weights.
    method : {"mean", "min-mean-max"}, default="mean"
        "mean" averages each vertex. "min-mean-max" keeps the least lower vertex and the greatest
        upper one, so that disagreement widens the result.
    expert_weights : one number per expert, default=ones
        Their weights in the means. An expert of weight 0 is left out.
    missing : {"error", "skip"}, default="error"
        "skip" lets an expert leave a cell blank: None, NaN, masked or empty text.
    scale, weight_scale : dict of term to fuzzy number, optional
        As for `topsis`.

    Returns
    -------
    matrix : array of shape (n_alternatives, n_criteria, 3 or 4)
        Or, from frames, a frame whose cells hold the vertices. It keeps their row of directions.
    weights : array of shape (n_criteria, 3 or 4)
        Or a dict, if `importance` names the criteria; None if there are no weights.

    Examples
    --------
    >>> matrix, weights = aggregate([[["good"], ["fair"]], [["very good"], [4]]])
    >>> matrix.tolist()
    [[[8.0, 9.5, 10.0]], [[3.5, 4.5, 5.5]]]
    """
    check_choice(method, "method", ("mean", "min-mean-max"))
    blanks = check_choice(missing, "missing", ("error", "skip")) == "skip"
    rating_terms = read_scale(scale, "scale", RATING_SCALE)
    weight_terms = read_scale(weight_scale, "weight_scale", WEIGHT_SCALE)
    experts, matrices = _unstacked(ratings)
    shares = read_expert_weights(expert_weights, experts)

    tables = []
    for expert, matrix in zip(experts, matrices, strict=True):
        with naming(expert):
            tables.append(read_table(matrix, rating_terms, blanks))
    template = _template_of(tables)
    opinions, verdicts, costs = [], {}, None
    for expert, table, weight in zip(experts, tables, shares, strict=True):
        with naming(expert):
            rows = positions(table.labels, template.labels, "alternative")
            columns = positions(table.criteria, template.criteria, "criterion")
            if table.costs:
                costs = _same_costs(np.array(table.costs)[columns], costs, template.criteria)
        opinions.append(table.vertices[columns][..., rows])
        for criterion, own in enumerate(np.arange(len(template.criteria))[columns].tolist()):
            if weight and criterion not in verdicts and (found := table.verdicts.get(own)):
                verdicts[criterion] = found._replace(expert=repr(expert))
    vertices = _pool(opinions, shares, method, template.locate)
    matrix = with_note(_as_matrix(vertices, template, costs), verdicts, template.criteria, vertices)
    if importance is None:
        if not any(table.weights for table in tables):
            return matrix, None
        # The weights of the experts who gave any stand for all.
        blanks = blanks or not all(table.weights for table in tables)
        importance = [dict(zip_longest(table.criteria, table.weights or ())) for table in tables]
    items = one_each(
        _rows_of(importance, experts, template.criteria), experts, "importance", "expert"
    )
    criteria, opinions = _weighed_criteria(items, template.criteria), []
    for expert, item in zip(experts, items, strict=True):
        with naming(expert):
            opinions.append(read_importance(item, criteria, weight_terms, blanks=blanks)[..., None])
    pooled = _pool(opinions, shares, method, partial(in_weight, criteria, "criterion"))
    weights = pooled[..., 0]
    if any(is_named(item, template.criteria) for item in items):
        return matrix, dict(zip(template.criteria, map(tuple, weights.tolist()), strict=True))
    return matrix, weights


def naming(expert: object) -> AbstractContextManager[None]:
    return located(EXPERT, expert=repr(expert))


def _unstacked(ratings: Any) -> tuple[Names, list[Any]]:
    """The experts and their tables, of which one frame may hold several."""
    if is_frame(ratings) and (own := split_experts(read_frame(ratings))):
        ratings = own
    experts, matrices = by_expert(ratings, "ratings")
    tables: dict[Any, Any] = {}
    for name, matrix in zip(experts, matrices, strict=True):
        with naming(name):
            own = split_experts(read_frame(matrix)) if is_frame(matrix) else {}
        tables.update({f"{name}: {expert}": part for expert, part in own.items()})
        if not own:
            tables[name] = matrix
    return (experts, matrices) if list(tables) == list(experts) else by_expert(tables, "ratings")


def _same_costs(own: Flags, others: Flags | None, criteria: Names) -> Flags:
    if others is not None and (own != others).any():
        problem = "The direction of criterion {column!r} differs from another expert's."
        raise InputError("invalid_direction", problem, column=criteria[(own != others).argmax()])
    return own


def by_expert(ratings: Any, argument: str) -> tuple[Names, list[Any]]:
    rule = "{argument} must hold one table for each expert"
    if isinstance(ratings, Mapping):
        matrices = list(ratings.values())
    elif isinstance(ratings, np.ndarray) and ratings.ndim > 2:
        matrices = list(ratings)
    elif is_frame(ratings):
        remedy = "Put the experts' frames in a list, or name them in a column 'expert'."
        raise InputError("wrong_shape", rule + "; got one frame.", remedy, argument=argument)
    else:
        matrices = as_list(ratings, rule, argument=argument)
    if not matrices:
        raise InputError("empty", rule + "; got none.", argument=argument)
    return tuple(ratings) if isinstance(ratings, Mapping) else range(len(matrices)), matrices


def read_expert_weights(expert_weights: Any, experts: Names) -> Doubles:
    if expert_weights is None:
        return np.ones(len(experts))
    items = one_each(expert_weights, experts, "expert_weights", "expert")
    shares = np.array([check_number(item, "Each of expert_weights") for item in items])
    require(
        shares.min() >= 0 and shares.any(), "expert_weights", "not be negative, nor all zero", items
    )
    return shares / shares.max()


def _rows_of(importance: Any, experts: Names, criteria: Names) -> Any:
    """A frame's rows, by expert if both sides name them. Anything else as it is."""
    if not is_frame(importance):
        return importance
    frame = read_frame(importance)
    labels, names = frame.labels, frame.criteria
    rows: list[Any] = list(zip(*frame.columns(), strict=True))
    if not isinstance(criteria, range):
        rows = [dict(zip(names, row, strict=True)) for row in rows]
    if labels is None or isinstance(experts, range) or labels == tuple(range(len(rows))):
        return rows
    require_distinct(labels, "In importance, expert")
    return dict(zip(labels, rows, strict=True))


def _weighed_criteria(items: list[Any], criteria: Names) -> Names:
    """Where the tables name no criteria, Series of weights must still line up with each other."""
    unnamed = isinstance(criteria, range) and all(map(is_pandas, items))
    return tuple(items[0].index) if unnamed and len(items[0]) == len(criteria) else criteria


def _template_of(tables: list[RatingTable]) -> RatingTable:
    """The first frame, with the first labels that any table has."""
    template = next((table for table in tables if table.layout), tables[0])
    named = (table.labels for table in tables if not isinstance(table.labels, range))
    return template._replace(labels=next(named, template.labels))


def positions(own: Names, wanted: Names, kind: str) -> slice | list[int]:
    """Where each of `wanted` stands among `own`."""
    if own == wanted or (isinstance(own, range) and len(own) == len(wanted)):
        return slice(None)
    if isinstance(own, range):
        problem = "The {noun} count is {value}, where another expert's is {count}."
        raise InputError("wrong_shape", problem, noun=kind, value=len(own), count=len(wanted))
    require_distinct(own, kind)
    require_distinct(wanted, kind)
    return one_each({name: at for at, name in enumerate(own)}, wanted, "the table", kind)


def _pool(opinions: list[Doubles], shares: Doubles, method: str, locate: Locate) -> Doubles:
    width = max(3, *(opinion.shape[1] for opinion in opinions))
    stack = np.array(
        [widen(x, width) for x, weight in zip(opinions, shares, strict=True) if weight]
    )
    blank = np.isnan(stack[:, :, :1])
    if (unrated := blank.all(axis=0)).any():
        criterion, _, row = first_place(unrated)
        error = InputError("missing_value", "Every expert who counts left it blank.")
        raise locate(error, criterion, row)
    least, greatest = np.fmin.reduce(stack), np.fmax.reduce(stack)
    counted = ~blank * shares[shares > 0, None, None, None]
    stack *= counted
    np.copyto(stack, 0, where=blank)
    # Rounding must not carry a mean past every opinion, and so perhaps past a bound.
    pooled = np.clip(stack.sum(axis=0) / counted.sum(axis=0), least, greatest)
    if method == "min-mean-max":
        pooled[:, 0], pooled[:, -1] = least[:, 0], greatest[:, -1]
    return pooled


def _as_matrix(vertices: Doubles, template: RatingTable, costs: Flags | None) -> Any:
    if template.layout is None:
        return vertices.transpose(2, 0, 1)
    columns = {
        name: list(zip(*column, strict=True))
        for name, column in zip(template.criteria, vertices.tolist(), strict=True)
    }
    labels = None if isinstance(template.labels, range) else template.labels
    layout = template.layout
    if costs is not None and labels:
        labels, layout = (*labels, "direction"), Layout(layout.library)
        for column, cost in zip(columns.values(), costs, strict=True):
            column.append((-1.0 if cost else 1.0,) * vertices.shape[1])
    matrix = make_frame(columns, labels, layout)
    if template.layout.columns is not None:
        matrix.columns = template.layout.columns
    return matrix
