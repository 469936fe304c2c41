"""Accuracy, log loss, rules and necessity on the held-out rows of real mixed tables."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split

import fuzzycore

from ._data import bundled, r_table
from ._figure import Figure, at_least, at_most

TABLES = [
    ("modeldata", "credit_data", "Status"),
    ("modeldata", "mlc_churn", "churn"),
    ("carData", "TitanicSurvival", "survived"),
    ("ISLR", "Default", "default"),
    ("carData", "Chile", "vote"),
    ("dslabs", "olive", "area", "region"),
]
MOST_TRAINING_ROWS = 1000
# The least mean accuracy and the greatest mean log loss.
LIMITS = {
    "GraphSchemeForest": (0.835, 0.395),
    "GraphSchemeClassifier": (0.815, 0.445),
    "WeightedKNeighborsClassifier": (0.828, 0.43),
    "FuzzyRoughClassifier": (0.835, 0.395),
    "WeightedMLPClassifier": (0.838, 0.39),
    "TOPSISClassifier": (0.835, 0.41),
    "FuzzyCMeansClassifier": (0.82, 0.43),
    "SelfOrganizingMap": (0.825, 0.42),
    "LearningVectorQuantization": (0.825, 0.42),
}


def splits() -> Iterator[list]:
    for table in TABLES:
        _, X, y = r_table(*table)
        size = min(len(y) // 2, MOST_TRAINING_ROWS)
        yield train_test_split(X, y, train_size=size, stratify=y, random_state=0)


def figures(data: Path | None) -> Iterator[Figure]:
    parts = list(splits())
    for name, (least_accuracy, most_loss) in LIMITS.items():
        model, accuracies, losses = getattr(fuzzycore, name)(), [], []
        if "random_state" in model.get_params():
            model.set_params(random_state=0)
        for X, new, y, truth in parts:
            accuracies.append(model.fit(X, y).score(new, truth))
            losses.append(log_loss(truth, model.predict_proba(new)))
        yield at_least(least_accuracy, f"{name}, mean accuracy on 6 tables", np.mean(accuracies))
        yield at_most(most_loss, f"{name}, mean log loss", np.mean(losses))

    models = [fuzzycore.GraphSchemeClassifier().fit(X, y) for X, _, y, _ in parts]
    yield at_most(15, "rules of one scheme, median", np.median([len(m.rules()) for m in models]))
    for model in fuzzycore.GraphSchemeClassifier(), fuzzycore.GraphSchemeForest(random_state=0):
        sure, right, name = [], [], type(model).__name__
        for X, new, y, truth in parts:
            certain = model.fit(X, y).predict_necessity(new).max(axis=1) >= 0.9
            sure.append(certain.mean())
            right.append(np.mean(certain & (model.predict(new) == truth)))
        yield at_least(0.33, f"{name}, share of rows with necessity 0.9", np.mean(sure))
        yield at_least(0.96, f"{name}, share of those that are right", sum(right) / sum(sure))

    _, X, y = r_table("ISLR", "Caravan", "Purchase")
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    forest = fuzzycore.GraphSchemeForest(random_state=0)
    area = cross_val_score(forest, X, y, cv=folds, scoring="roc_auc").mean()
    yield at_least(0.715, "AUC of the forest for a rare, noisy class (Caravan)", area)

    areas = []
    for _, X, y in bundled("wine"), bundled("digits"), r_table(*TABLES[-1]):
        X, new, y, truth = train_test_split(X, y, test_size=0.5, stratify=y, random_state=0)
        for unseen in np.unique(y)[:3]:
            forest = fuzzycore.GraphSchemeForest(random_state=0).fit(X[y != unseen], y[y != unseen])
            areas.append(
                roc_auc_score(truth != unseen, forest.predict_possibility(new).max(axis=1))
            )
    yield at_least(0.94, "AUC of the forest's possibility for an unseen class", np.mean(areas))
