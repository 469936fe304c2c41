"""The scatter of a fuzzy partition."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.extmath import randomized_svd

from .._data.sampling import some_of
from .._data.scaling import Standardizer
from .._utils.checks import check_integer
from .._utils.messages import InputError
from .._utils.types import Doubles, Flags, Floats, Indices
from ._canvas import one_axes
from ._clustered import NOISE, Clustered, column_means, not_noise
from ._labels import LITERAL, MOST_LISTED, as_class_names, note, short, side_legend
from ._style import GREY, color, marker, open_frame

_FEWEST_PER_CLUSTER = 20
_MOST_ON_A_SMALL_FIGURE = 12
_MOST_WITH_CLEAR_SHAPES = 1000
# In square points. A smaller hollow marker would look solid.
_LEAST_HOLLOW_AREA = 13
# As a share of the axes' sides.
_NUMBER_ROOM = 0.042
# Noise is far at this many times the extent of the clusters from them.
_FAR = 2


class Plane(NamedTuple):
    points: Doubles
    centers: Doubles | None
    titles: list[str]


def memberships(
    X: Any,
    U: ArrayLike,
    *,
    labels: ArrayLike | None = None,
    centers: ArrayLike | None = None,
    feature_names: Any = None,
    cluster_names: Any = None,
    standardize: bool = False,
    max_points: int = 5000,
    ax: Axes | None = None,
) -> Axes:
    """A scatter of the rows that shows which of them have an uncertain cluster.

    Colour and shape give a row's cluster, and size its membership. The mark is hollow if another
    cluster has over half as much. Each cluster's number stands at its centre. Beyond 1,000
    marks, whose shapes are small, an ellipse encloses half of each cluster.

    Parameters
    ----------
    X : array or data frame of shape (n_samples, n_features)
        Two columns are drawn as they are, one against the membership, and more on their first
        two principal components. For those, NaN is filled from the row's clusters; with one or
        two columns, its row is left out.
    U : array of shape (n_samples, n_clusters)
    labels : array of shape (n_samples,), default=each row's greatest membership
        −1 is noise, drawn as a grey cross: at the edge, if it lies far out.
    centers : array of shape (n_clusters, n_features), default=the median of each cluster's marks
    feature_names, cluster_names : sequences, optional
        A frame names its own features. The legend lists up to 20 clusters.
    standardize : bool, default=False
        Divide columns by their standard deviations before taking components.
    max_points : int, default=5000
        Larger data are sampled to about this many rows, with at least 20 per cluster.
    ax : Axes, optional

    Returns
    -------
    Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> X, U = [[0, 0], [1, 2], [2, 3]], [[1, 0], [0.4, 0.6], [0, 1]]
    >>> memberships(X, U, feature_names=["age", "dose"], ax=Figure().subplots()).get_ylabel()
    'dose'
    """
    data = Clustered.of(X, U, labels, centers, feature_names)
    (total, columns), count = data.values.shape, data.memberships.shape[1]
    names = None
    if cluster_names is not None:
        names = as_class_names(cluster_names, count, "cluster_names", "clusters")
    members, missing = data.members(), np.isnan(data.values)
    placeable = np.count_nonzero(missing, axis=1) < (columns if columns > 2 else 1)
    rows = _sample(members, placeable, check_integer(max_points, "max_points", 1))
    shown, degrees = data.labels[rows], data.memberships[rows]
    own = np.where(shown == NOISE, degrees.max(axis=1), degrees[np.arange(len(rows)), shown])
    uncertain = _second_memberships(degrees, shown) > own / 2
    plane = _components(data, rows, standardize) if columns > 2 else _as_given(data, rows, own)
    far = _move_to_edge(plane.points[:, :columns], not_noise(shown))

    ax = one_axes(ax, (7.5, 4.8) if count <= _MOST_ON_A_SMALL_FIGURE else (9.5, 7))
    areas = np.clip(1100 / math.sqrt(len(rows)), 14, 50) * (0.3 + 0.7 * own)
    areas[uncertain] = areas[uncertain].clip(_LEAST_HOLLOW_AREA)
    middles = {}
    for cluster in np.unique(shown).tolist():
        mine = shown == cluster
        _scatter(ax, cluster, plane.points[mine], areas[mine], uncertain[mine])
        if cluster != NOISE:
            middles[cluster] = np.median(plane.points[mine], axis=0)
            if len(rows) > _MOST_WITH_CLEAR_SHAPES and columns > 1:
                _ring(ax, cluster, plane.points[mine])
    _number(ax, middles if plane.centers is None else dict(enumerate(plane.centers)))
    ax.set_xlabel(plane.titles[0], **LITERAL)
    ax.set_ylabel(plane.titles[1], **LITERAL)
    open_frame(ax)
    side_legend(ax, _key(members, names))
    filled, unplaced = missing[rows].any(axis=1).sum(), total - placeable.sum()
    note(
        ax,
        f"{len(rows):,} of {total:,} rows" if len(rows) < total else "",
        f"{unplaced:,} left out for missing values" if unplaced else "",
        f"missing values filled in {filled:,}" if filled else "",
        f"{far:,} far out, drawn at the edge" if far else "",
    )
    return ax


def _sample(members: dict[int, Indices], placeable: Flags, most: int) -> Indices:
    if not placeable.any():
        problem = "No row of X can be drawn: each has a missing value where a coordinate is needed."
        raise InputError("missing_value", problem, argument="X")
    share = most / placeable.sum()
    groups = (rows[placeable[rows]] for rows in members.values())
    return np.concatenate(
        [some_of(rows, max(round(share * len(rows)), _FEWEST_PER_CLUSTER)) for rows in groups]
    )


def _second_memberships(degrees: Floats, labels: NDArray[Any]) -> Floats:
    """Each row's greatest membership of a cluster that is not its own."""
    return degrees.max(axis=1, where=labels[:, None] != np.arange(degrees.shape[1]), initial=0)


def _as_given(data: Clustered, rows: Indices, own: Floats) -> Plane:
    points, centers = data.values[rows].astype(np.float64), data.centers
    names = data.feature_names or [f"x{at}" for at in range(points.shape[1])]
    titles = [short(name, 44) for name in names]
    if len(titles) == 2:
        return Plane(points, centers, titles)
    if centers is not None:
        centers = np.column_stack([centers, np.ones(len(centers))])
    return Plane(np.column_stack([points, own]), centers, [*titles, "membership"])


def _components(data: Clustered, rows: Indices, standardize: bool) -> Plane:
    values, degrees = data.values[rows].astype(np.float64), data.memberships[rows]
    kept = not_noise(data.labels[rows])
    origin, deviations, _ = Standardizer.learn(values[kept])
    units = deviations if standardize else 1
    values = (values - origin) / units
    if (missing := np.isnan(values)).any():
        # A column's mean would move the row towards the middle, where it would look uncertain.
        means = np.nan_to_num([column_means(values, weights**2) for weights in degrees.T])
        shares = degrees / degrees.sum(axis=1, keepdims=True).clip(1e-30)
        values[missing] = (shares @ means)[missing]
    middle = values[kept].mean(axis=0)
    values -= middle
    _, lengths, found = randomized_svd(values[kept], 2, random_state=0, transpose=False)
    # A single row has a single component.
    directions, shares = np.zeros((2, values.shape[1])), np.zeros(2)
    directions[: len(found)] = found
    shares[: len(found)] = (lengths / (np.linalg.norm(values[kept]) or 1)) ** 2
    centers = data.centers
    if centers is not None:
        centers = (np.nan_to_num((centers - origin) / units) - middle) @ directions.T
    titles = [f"component {at} ({share:.0%} of variance)" for at, share in enumerate(shares, 1)]
    return Plane(values @ directions.T, centers, titles)


def _move_to_edge(points: Doubles, kept: Flags) -> int:
    """Move the points that are far from the `kept` to the edge of the rest, and count them."""
    low, high = points[kept].min(axis=0), points[kept].max(axis=0)
    reach = np.where(low < high, _FAR * (high - low), np.inf)
    far = ((points < low - reach) | (points > high + reach)).any(axis=1)
    low, high = points[~far].min(axis=0), points[~far].max(axis=0)
    margin = np.where(low < high, (high - low) / 10, np.inf)
    points[far] = points[far].clip(low - margin, high + margin)
    return int(far.sum())


def _scatter(ax: Axes, cluster: int, points: Doubles, areas: Floats, uncertain: Flags) -> None:
    x, y = points.T
    if cluster == NOISE:
        ax.scatter(x, y, s=14, marker="x", color=GREY, linewidths=0.8, gid="noise")
        return
    # Hollow marks go on top, or the solid ones of the next cluster would hide them.
    solid = {"facecolors": color(cluster), "edgecolors": "white", "linewidths": 0.25}
    hollow = {"facecolors": "white", "edgecolors": color(cluster), "linewidths": 0.9, "zorder": 2}
    looks: dict[str, tuple[Any, dict[str, Any]]]
    looks = {"sure": (~uncertain, solid), "uncertain": (uncertain, hollow)}
    for name, (rows, look) in looks.items():
        shape, gid = marker(cluster), f"{name}-{cluster}"
        ax.scatter(x[rows], y[rows], s=areas[rows], marker=shape, gid=gid, **look)


def _ring(ax: Axes, cluster: int, points: Doubles) -> None:
    """An ellipse around half of a cluster's marks, which separates clusters in grey print."""
    center = np.median(points, axis=0)
    whitened, lengths, directions = np.linalg.svd(points - center, full_matrices=False)
    if len(points) > 2:
        turn = np.linspace(0, 2 * np.pi, 65)
        radius = np.median(np.linalg.norm(whitened, axis=1))
        x, y = (center + radius * np.c_[np.cos(turn), np.sin(turn)] * lengths @ directions).T
        ax.plot(x, y, color="black", linewidth=0.6, zorder=2.5, gid=f"ring-{cluster}")


def _number(ax: Axes, centers: dict[int, Doubles]) -> None:
    """Write each cluster's number at its centre, or on a short leader if that place is taken."""
    ax.update_datalim(list(centers.values()))
    spans, taken = ax.dataLim.size, np.empty(0, complex)
    rings = _NUMBER_ROOM * np.outer([1.1, 1.6, 2.2], np.exp(2j * np.pi * np.arange(12) / 12))
    moves = np.append(0, rings)
    for cluster, (x, y) in centers.items():
        place = complex(x / (spans[0] or 1), y / (spans[1] or 1))
        free = (np.abs(place + moves[:, None] - taken) >= _NUMBER_ROOM).all(axis=1)
        move = moves[free.argmax()]
        taken = np.append(taken, place + move)
        ax.annotate(
            str(cluster),
            (x, y),
            (x + move.real * spans[0], y + move.imag * spans[1]),
            ha="center",
            va="center",
            size="small",
            color="black",
            bbox={"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": "black"},
            arrowprops={"arrowstyle": "-", "shrinkA": 0, "shrinkB": 0} if move else None,
        )


def _key(members: dict[int, Indices], names: list[Any] | None) -> list[tuple[Artist, str]]:
    def mark(shape: Any, shade: str, **look: Any) -> Artist:
        return Line2D([], [], linestyle="", marker=shape, color=shade, **look)

    count, entries = len(members) - 1, []
    if count <= MOST_LISTED:
        for at in range(count):
            name = f"{at}: {names[at]}" if names else f"cluster {at}"
            entries.append((mark(marker(at), color(at)), f"{name} ({len(members[at]):,})"))
    if noise := len(members[NOISE]):
        entries.append((mark("x", GREY), f"noise ({noise:,})"))
    return [
        *entries,
        (mark("o", "0.2", markersize=3.5), "small: belongs less"),
        (mark("o", "0.2", markerfacecolor="white"), "hollow: uncertain"),
    ]
