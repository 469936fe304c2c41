"""Coello's comparison: weights from the fuzzy quality against the crisp one at each threshold."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from fuzzycore.similarity import FeatureWeights, WeightedMLPClassifier, WeightedMLPRegressor

from ._shared import class_tables, numeric_tables, print_table
from .weights import Fit, cross_validate, is_numeric, neighbors

THRESHOLDS = 0.6, 0.7, 0.8, 0.9, 0.95
WEIGHTS = {
    "uniform": "uniform",
    "neighborhood": "neighborhood",
    "fuzzy": "fuzzy",
    **{f"crisp {t}": FeatureWeights("crisp", threshold=t, target_threshold=t) for t in THRESHOLDS},
}


def network(weights: Any) -> Fit:
    def fit(X: pd.DataFrame, y: np.ndarray) -> Any:
        model = WeightedMLPRegressor if is_numeric(y) else WeightedMLPClassifier
        settings = {"learning_rate_init": 0.01, "max_iter": 60, "random_state": 0}
        return model((16,), feature_weights=weights, **settings).fit(X, y)

    return fit


def main(data: Path | None) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    rows = []
    for kind, tables in {"classes": class_tables(data), "numeric": numeric_tables(data)}.items():
        for name, model in {"5-NN": neighbors, "MLP": network}.items():
            means = [
                np.mean(
                    [cross_validate(model(weights), table, folds=3, repeats=1) for table in tables]
                )
                for weights in WEIGHTS.values()
            ]
            rows.append([f"{name}, {kind}", *(f"{mean:.1f}" for mean in means)])
    print_table(["Mean score", *WEIGHTS], rows)
