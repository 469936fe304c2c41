"""What `cluster` and `segment` share: the estimator, the counts to try and the verdict."""

from typing import Any

import numpy as np

from ... import cluster
from ..._data.sampling import some_of
from ...exceptions import InputError
from ...selection import Selection, describe_memberships
from ...validity import PartitionQuality
from ..commands.clustering import Fitting
from ..glossary import METHODS, for_command
from ..report import Report

# Far more than the search for clusters looks at.
_SAMPLE_ROWS = 100_000


def estimator(options: Fitting, method: str, **settings: Any) -> Any:
    model = getattr(cluster, METHODS[method][0])(**settings)
    known = model.get_params()
    usual = {"max_iter": options.max_passes, "random_state": options.seed}
    asked = {"m": options.fuzzifier, "noise": "auto" if options.noise else None}
    for name, value in asked.items():
        # The density method always sets noise apart.
        if value is not None and name not in known and (name, method) != ("noise", "density"):
            problem, remedy = "Clustering by {value} cannot take {argument}.", "Leave it out."
            raise InputError("conflict", problem, remedy, argument=name, value=METHODS[method][1])
    given = {name: value for name, value in (usual | asked).items() if value is not None}
    return model.set_params(**{name: given[name] for name in given.keys() & known})


def candidates(options: Fitting) -> list[int] | None:
    """They are tried even if the count is given, to say how it compares."""
    if options.max_clusters is None:
        return None
    return sorted({*range(2, options.max_clusters + 1), options.clusters or 2})


def sample(rows: Any, options: Fitting) -> Any:
    """Enough for that search, which would otherwise end by fitting its winner to all rows."""
    return rows[some_of(np.arange(len(rows)), _SAMPLE_ROWS, options.seed)]


def describe_fit(method: str, model: Any, count: int, report: Report) -> str:
    m = getattr(model, "m_", None)
    report.data |= {"method": method, "m": m, "n_clusters": count}
    return f"by {METHODS[method][1]}" + (f" at m = {m:.3g}" if m else "")


def judge(
    options: Fitting,
    selection: Selection | None,
    quality: PartitionQuality,
    share: float,
    report: Report,
) -> None:
    """Give the verdict. Memberships can be crisp on any data, so the evidence comes first.
    `share` is their `crisp_share`."""
    has_structure = len(quality.relevance) > 1 if selection is None else selection.has_structure
    lines = [] if selection is None else [f"Verdict: {selection.structure.verdict}"]
    if selection is not None and not has_structure:
        lines.append("This is only one of many ways to cut them.")
    elif selection is not None:
        chosen = options.clusters in (None, selection.n_clusters)
        lines += [selection.choice + f" You asked for {options.clusters}." * (not chosen)]
        lines.append(describe_memberships(share))
        # The command names the outliers itself, and the library's sample would only puzzle.
        notes = selection.notes if options.clusters is None else ()
        report.notes += (
            for_command(note) for note in notes if note.message.kind not in ("sampled", "outliers")
        )
    report.say(*lines)
    report.data |= verdict_data(has_structure, share, quality, selection)


def verdict_data(
    has_structure: bool, share: float, quality: PartitionQuality | None, selection: Selection | None
) -> dict[str, Any]:
    return {
        "verdict": "clusters" if has_structure else "no clusters",
        "has_structure": has_structure,
        "crisp_share": share,
        # Its flags speak of crispness alone, and a script must not take them for the verdict.
        "quality": quality.to_dict() if quality is not None and has_structure else None,
        "selection": selection and selection.to_dict(),
    }
