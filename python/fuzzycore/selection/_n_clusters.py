"""The number of clusters."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .._utils.checks import check_choice, check_integer
from .._utils.deferred import warn
from .._utils.messages import InputError, Note
from .._utils.require import require, require_type
from ..operators import DeMorganTriple, OperatorLike, as_triple
from ._outliers import fit_inliers
from ._problem import Problem, prepare
from ._result import INDICES, Selection, crisp_share
from ._sample import SEARCH_ROWS, spread_evenly, take
from ._search import USUAL, CountSearch
from ._structure import compare_with_null

_MOST_CLUSTERS = 1_000
# Every candidate's memberships are held until one has won.
_MOST_CLUSTERS_IN_ALL = 20_000


def select_n_clusters(
    X: Any,
    candidates: Iterable[int] | None = None,
    *,
    estimator: BaseEstimator | None = None,
    index: str = "auto",
    triple: DeMorganTriple | OperatorLike | None = None,
    outliers: bool = True,
    sample_weight: ArrayLike | None = None,
    random_state: int | np.random.Generator | np.random.RandomState | None = None,
    n_jobs: int | None = None,
) -> Selection:
    """Test whether there are clusters at all, choose their number, and fit them.

    Large data are searched on a sample, and only the winner is fitted to all rows.

    Parameters
    ----------
    X : table of shape (n_samples, n_features)
        Anything that the estimator takes.
    candidates : iterable of int, optional
        Each from 2 to 1,000, and 20,000 in all. Those that X has too few distinct rows for are
        left out. By default the search tries 2 to 10, and widens while the evidence improves.
    estimator : a `Clusterer`, or a Pipeline that ends in one, optional
        Its settings serve every candidate. It is not changed. The default is `FuzzyCMeans`.
    index : str, default="auto"
        What chooses. "auto" seeks separate clusters, after which more stop raising the likelihood.
        The others are "polynomial", "calinski_harabasz", and the indices of `fuzzycore.validity`.
    triple : DeMorganTriple, conjunction or its name, optional
        For the polynomial, as in `partition_quality`.
    outliers : bool, default=True
        Leave out the rows that `find_outliers` names, and label them -1.
    sample_weight : array of shape (n_samples,), optional
        A weight counts as that many copies of its row.
    random_state : int, Generator, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. For both, None leaves the estimator's own setting.

    Returns
    -------
    Selection
        With `has_structure`, `n_clusters`, the fitted `model` and the table of `scores`.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.preprocessing import scale
    >>> selection = select_n_clusters(scale(load_wine().data), random_state=0)
    >>> selection.has_structure, selection.n_clusters, selection.scores.best("partition_entropy")
    (True, 3, 2)
    """
    index, rules = check_choice(index, "index", INDICES), as_triple(triple)
    asked = [*range(2, USUAL + 1)] if candidates is None else _as_candidates(candidates)
    task = prepare(X, estimator, sample_weight, outliers, random_state=random_state, n_jobs=n_jobs)
    if not isinstance(task.settings.get("init", ""), str):
        problem = "The estimator's init is an array of centres, which fits only one count."
        raise InputError("fixed_start", problem, "Use init='k-means++'.", argument="estimator")
    search = CountSearch(task, asked[-1], rules)
    most = search.sound if candidates is None else search.most
    if not (counts := [count for count in asked if count <= most]):
        raise _too_few_rows(asked[0], search)

    search.begin(counts)
    structure = compare_with_null(task)
    if structure and candidates is None:
        counts = search.widen(counts, _MOST_CLUSTERS, index)
    search.look_at(min(counts[-1] + 1, search.most))
    improving = search.improves_beyond(counts[-1]) and candidates is not None
    search.merge_down(counts)
    scores = search.scores(counts)

    best = scores.best(index)
    own, start = task.settings, search.start(best)
    model, warnings = fit_inliers(task, n_clusters=best, **start)
    if "init" in start:
        model.set_params(init=own["init"])
    # That clusters collapse where there are none is no news, unless a given m is the cause.
    for warning in warnings if structure or own.get("m", "auto") != "auto" else []:
        warn(warning)

    more = improving or counts[0] < best == counts[-1] < search.most
    notes = _notes(task, search, bool(structure and more), asked[-1] > most == search.most)
    crispness = _crisp_share(model, task)
    if task.pipeline is not None:
        model = task.pipeline.set_params(**{task.pipeline.steps[-1][0]: model})
    outlying = np.flatnonzero(task.outliers)
    return Selection(
        best, model, scores, structure, index, search.judge.m, crispness, outlying, notes
    )


def _notes(task: Problem, search: CountSearch, more: bool, cut_short: bool) -> tuple[Note, ...]:
    notes, rows, sampled = [], np.flatnonzero(task.outliers), len(search.weights)
    if len(rows):
        problem = "Outliers, set apart with the label -1: {value:,} of the {@rows} ({listed})."
        listed = ", ".join([*map(str, rows[:10]), *["..."] * (len(rows) > 10)])
        notes.append(Note("outliers", problem, value=len(rows), listed=listed))
    if more:
        problem = "The evidence still improves at the largest count, so there may be more clusters."
        notes.append(Note("largest_won", problem, "Try larger candidates."))
    if cut_short:
        problem = "More than {value} clusters were not tried: {@X} has too few distinct {@rows}."
        notes.append(Note("candidates_left_out", problem, value=search.most))
    if sampled < np.count_nonzero(task.counts):
        problem = "Scored on a sample of {value:,} of {total:,} {@rows}."
        notes.append(Note("sampled", problem, value=sampled, total=len(task.counts)))
    return tuple(notes)


def _crisp_share(model: Any, task: Problem) -> float:
    picks, weights = spread_evenly(task.counts, SEARCH_ROWS)
    return crisp_share(take(model.memberships_, picks), weights)


def _too_few_rows(count: int, search: CountSearch) -> InputError:
    return InputError(
        "too_few_rows",
        "{@X} has too few {@rows} to judge {value} clusters: {distinct} distinct among "
        "{total:,.0f}.",
        "It needs as many distinct {@rows} as clusters, and more {@rows} in all.",
        argument="X",
        value=count,
        distinct=search.distinct,
        total=search.problem.counts.sum(),
    )


def _as_candidates(candidates: Any) -> list[int]:
    is_list = np.iterable(candidates) and not isinstance(candidates, str)
    require_type(is_list, "candidates", "list counts, as range(2, 11) does", candidates)
    given = itertools.islice(candidates, _MOST_CLUSTERS + 1)
    counts = sorted({check_integer(one, "Each of candidates", 1, _MOST_CLUSTERS) for one in given})
    require(counts, "candidates", "list at least one count", candidates)
    remedy = "No index judges a single cluster: has_structure is False when the data are one."
    require(counts[0] > 1, "candidates", "start at 2", 1, remedy)
    rule, remedy = "sum to at most {most:,}", "Search in steps first, as range(10, 500, 10) does."
    total, most = sum(counts), _MOST_CLUSTERS_IN_ALL
    require(total <= most, "candidates", rule, total, remedy, "too_large", most=most)
    return counts
