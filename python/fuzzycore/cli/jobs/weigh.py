"""`fuzzycore weigh`."""

import numpy as np

from ...similarity import FeatureWeights
from .._progress import doing
from ..commands.learning import Weigh
from ..files.writer import write_table
from ..report import Report
from ._examples import read_examples
from .outputs import save_plot

_BAR = 30


def run(options: Weigh, report: Report) -> None:
    examples = read_examples(options, options.target_kind, report)
    doing("Weighing the columns")
    kind = "class" if examples.has_classes else "numeric"
    model = FeatureWeights(options.objective, options.seed, target=kind).fit(*examples.known())

    order = np.argsort(-model.feature_importances_, kind="stable")
    names = [examples.features.columns[at] for at in order]
    shares, weights = model.feature_importances_[order], model.weights_[order]
    examples.describe(report, f"by the {options.objective} objective")
    rows = (
        [name, f"{share:.1%}", f"{weight:.3f}", "#" * round(_BAR * share / shares[0])]
        for name, share, weight in zip(names, shares, weights, strict=True)
    )
    report.table(["column", "importance", "weight", ""], rows, len(names), "<>><")
    report.say(
        "Importance is a column's share in telling rows apart. Shares add up to 100% even if no "
        "column predicts the target, and a column that repeats another may get none."
    )
    report.data |= {
        "importances": dict(zip(names, shares, strict=True)),
        "weights": dict(zip(names, weights, strict=True)),
    }
    save_plot(options.plot, lambda plot: plot.feature_weights(model))
    if options.output:
        write_table(options.output, {"column": names, "importance": shares, "weight": weights})
