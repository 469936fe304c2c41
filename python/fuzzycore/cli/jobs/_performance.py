"""How well held-out rows were classified: the figures, the verdict and the picture."""

import numpy as np
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix, roc_auc_score

from ..._utils.text import printable
from ..._utils.types import Doubles, Integers
from ..report import Report, listed

# Without a relation, the AUC exceeds 0.5 by this many standard errors once in a hundred tables.
_STANDARD_ERRORS = 2.33
_MOST_NUMBERED_CLASSES = 20


def describe(
    classes: list[str], y: Integers, scores: Doubles, folds: int, balanced: bool, report: Report
) -> None:
    confusion = confusion_matrix(y, scores.argmax(axis=1))
    # Of each class against all others.
    aucs = np.array([roc_auc_score(y == code, own) for code, own in enumerate(scores.T)])
    sizes, right = confusion.sum(axis=1), confusion.diagonal()
    accuracy, baseline = right.sum() / sizes.sum(), sizes.max() / sizes.sum()
    recalls, auc = right / sizes, aucs.mean()
    # That of the Mann-Whitney statistic. The classes' errors are not independent.
    error = np.sqrt((sizes.sum() + 1) / (12 * sizes * (sizes.sum() - sizes)))
    helps = bool(
        np.average(aucs - 0.5, weights=error**-2)
        > _STANDARD_ERRORS * np.average(error, weights=error**-2)
    )
    missed = [
        repr(name)
        for name, recall, size in zip(classes, recalls, sizes, strict=True)
        if recall < 0.5 and 2 * size < sizes.max()
    ]
    report.say(
        f"Accuracy: {accuracy:.1%} on held-out rows ({folds}-fold cross-validation).",
        f"Always answering {classes[sizes.argmax()]!r} would get {baseline:.1%}.",
        f"Balanced accuracy: {recalls.mean():.1%}, where guessing gets {1 / len(sizes):.1%}.",
        f"AUC: {auc:.3f}, where guessing gets 0.5. "
        + (
            "The columns help to tell the classes apart."
            if helps
            else "That is within chance, so there is no sign that the columns help."
        ),
        f"Most rows of {listed(missed, 5)} are missed. "
        "--balanced finds more rows of small classes, with more false alarms."
        if helps and missed and not balanced
        else "",
    )
    mistakes = confusion - np.diag(right)
    rows = (
        [
            name,
            f"{sizes[c]:,}",
            f"{recalls[c]:.1%}",
            f"{aucs[c]:.3f}",
            f"{classes[wrong.argmax()]} ({wrong.max():,})" if wrong.any() else "",
        ]
        for c, (name, wrong) in enumerate(zip(classes, mistakes, strict=True))
    )
    report.table(
        ["class", "rows", "recall", "AUC", "most often taken for"], rows, len(sizes), "<>>><"
    )
    report.data |= {
        "accuracy": accuracy,
        "baseline": baseline,
        "balanced_accuracy": recalls.mean(),
        "auc": auc,
        "recall": dict(zip(classes, recalls, strict=True)),
        "columns_help": helps,
        "confusion": confusion,
    }


def draw(classes: list[str], confusion: Integers) -> None:
    """Colours are shares of the true class, so a small class shows as much as a large one."""
    # matplotlib reads what lies between dollar signs as a formula.
    labels = [printable(name[:30]).replace("$", r"\$") for name in classes]
    shares = confusion / confusion.sum(axis=1, keepdims=True)
    numbered = len(labels) <= _MOST_NUMBERED_CLASSES
    shown = ConfusionMatrixDisplay(shares, display_labels=labels).plot(
        cmap="Blues",
        include_values=numbered,
        xticks_rotation="vertical",
        im_kw={"vmin": 0, "vmax": 1},
    )
    for cell, text in np.ndenumerate(shown.text_ if numbered else []):
        share = f"\n{shares[cell]:.0%}" if len(labels) <= 6 else ""
        text.set(
            text=f"{confusion[cell]:,}{share}",
            color="white" if shares[cell] > 0.5 else "black",
        )
    shown.im_.colorbar.set_label("share of the true class")
    shown.ax_.set(xlabel="predicted", ylabel="true class", title="Held-out rows")
