"""Clusters iris, handwritten digits and a photograph, all of which ship with scikit-learn."""

import time
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.datasets import load_digits, load_iris, load_sample_image
from sklearn.metrics import adjusted_rand_score

from fuzzycore import FuzzyCMeans

PICTURE = Path("demo-output/segmented.png")


def cluster(name: str, X: NDArray, n_clusters: int, truth: NDArray | None = None) -> FuzzyCMeans:
    start = time.perf_counter()
    model = FuzzyCMeans(n_clusters, random_state=0).fit(X)
    milliseconds = 1e3 * (time.perf_counter() - start)
    result = f"m = {model.m_:.2f}, J = {model.objective_:,.3f}"
    if truth is not None:
        result += f", adjusted Rand {adjusted_rand_score(truth, model.labels_):.2f}"
    shape = f"{len(X):,}×{X.shape[1]}"
    print(f"{name:7}{shape:>10} in {n_clusters:2} clusters, {milliseconds:5.1f} ms: {result}")
    return model


def draw(photo: NDArray, model: FuzzyCMeans) -> None:
    figure = Figure(figsize=(13, 3.2), layout="constrained")
    original, segmented, certainty = figure.subplots(1, 3, subplot_kw={"xticks": [], "yticks": []})
    original.imshow(photo)
    original.set_title("Photograph (danielbuechele, CC BY 2.0)")
    segmented.imshow(model.cluster_centers_[model.labels_].reshape(photo.shape).astype(np.uint8))
    segmented.set_title("Each pixel in its cluster's colour")
    greatest = model.memberships_.max(axis=1).reshape(photo.shape[:2])
    figure.colorbar(certainty.imshow(greatest, vmin=1 / model.n_clusters, vmax=1), shrink=0.85)
    certainty.set_title("Its membership of that cluster")
    PICTURE.parent.mkdir(exist_ok=True)
    figure.savefig(PICTURE, dpi=120)
    print(f"Saved {PICTURE}")


def main() -> None:
    iris, digits, photo = load_iris(), load_digits(), load_sample_image("china.jpg")
    cluster("iris", iris.data, 3, iris.target)
    cluster("digits", digits.data, 10, digits.target)
    draw(photo, cluster("photo", photo.reshape(-1, 3), 5))


if __name__ == "__main__":
    main()
