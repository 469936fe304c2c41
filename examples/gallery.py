"""Draws the pictures of docs/images, from made-up data and tables that ship with scikit-learn."""

from pathlib import Path

import numpy as np
from chest_phantom import PADDING, TISSUES, chest_phantom
from choose_supplier import decide, draw_decision
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from sklearn.datasets import load_iris, make_blobs, make_moons
from weigh_and_classify import machines

from fuzzycore import FuzzyCMeans, FuzzyDensityClustering, GathGeva, plot
from fuzzycore.cluster import select_n_clusters
from fuzzycore.image import segment
from fuzzycore.similarity import FeatureWeights
from fuzzycore.validity import partition_quality

FOLDER = Path(__file__).parents[1] / "docs" / "images"


def overview(figure: Figure) -> None:
    scatter, scan, bars = figure.subplots(1, 3, width_ratios=[1.3, 1, 0.8])
    X, _ = make_blobs(450, centers=[(0, 0), (4, 0.5), (1.8, 3.6)], random_state=0)
    plot.memberships(X, FuzzyCMeans(3, random_state=0).fit(X).memberships_, ax=scatter)
    scatter.set(title="Clusters, and uncertain rows", xlabel="", ylabel="", xticks=[], yticks=[])

    chest = chest_phantom()
    tissues = segment(
        chest.scan, 4, nodata=PADDING, spatial=2, spacing=chest.spacing, random_state=0
    )
    plot.class_map(tissues, class_names=TISSUES, ax=scan)
    scan.set(title="Tissues of a made-up scan", xticks=[], yticks=[])
    scan.set_title("", loc="right")

    table, failures = machines()
    importances = FeatureWeights(random_state=0).fit(table, failures).feature_importances_
    plot.feature_weights(importances, feature_names=table.columns, ax=bars)
    bars.set(title="Columns that matter", xlabel="importance")


def expression_profiles(figure: Figure) -> None:
    random, hours = np.random.default_rng(0), np.arange(0, 24, 3)
    peaks = random.choice([3, 11, 18], (360, 1)) + random.normal(0, 2, (360, 1))
    X = np.cos((hours - peaks) * np.pi / 12) + random.normal(0, 0.25, (360, len(hours)))
    U = FuzzyCMeans(3, metric="correlation", random_state=0).fit(X).memberships_
    names = [f"{hour} h" for hour in hours]
    plot.profiles(X, U, feature_names=names, scale="rows", ax=figure.subplots(1, 3))


def index_curves(figure: Figure) -> None:
    selection = select_n_clusters(load_iris().data, range(2, 11), random_state=0)
    plot.index_curves(selection, ax=figure.subplots(2, 3))


def polynomials(figure: Figure) -> None:
    X = load_iris().data
    fits = {f"m = {m}": FuzzyCMeans(3, m=m, random_state=0).fit(X) for m in (1.5, 2, 3)}
    qualities = {name: partition_quality(fit.memberships_) for name, fit in fits.items()}
    plot.polynomials(qualities, ax=figure.subplots())


def relation(figure: Figure) -> None:
    places = np.random.default_rng(0).random((8, 2))
    nearness = np.exp(-3 * np.linalg.norm(places[:, None] - places, axis=2))
    plot.relation(nearness, labels=list("ABCDEFGH"), level=0.4, ax=figure.subplots())


def suppliers(figure: Figure) -> None:
    draw_decision(figure, *decide())


def which_method(figure: Figure) -> None:
    centers = [(0, 0), (4, 0.5), (1.8, 3.6)]
    bars = make_blobs(600, centers=[(0, 0), (0, 6), (0, 12)], random_state=0)[0]
    background = np.random.default_rng(0).uniform((-2, -1.5), (3, 2), (90, 2))
    tables = {
        "round, overlapping": (
            make_blobs(450, centers=centers, cluster_std=1.25, random_state=0)[0],
            3,
        ),
        "elongated": (bars @ [[2, 1.6], [0, 0.25]], 3),
        "curved, with noise": (
            np.vstack([make_moons(600, noise=0.06, random_state=0)[0], background]),
            2,
        ),
    }
    for row, (name, (X, count)) in zip(figure.subplots(3, 3), tables.items(), strict=True):
        models = (
            FuzzyCMeans(count, random_state=0),
            GathGeva(count, random_state=0),
            FuzzyDensityClustering(),
        )
        for ax, model in zip(row, models, strict=True):
            labels, degrees = model.fit_predict(X), model.memberships_.max(axis=1)
            colors = [f"C{label}" if label >= 0 else "0.5" for label in labels]
            ax.scatter(
                *X.T, s=9, c=colors, alpha=np.where(labels < 0, 0.6, degrees**2), linewidths=0
            )
            ax.set(xticks=[], yticks=[], title=type(model).__name__ * name.startswith("round"))
        row[0].set_ylabel(name)


def cluster_tree(figure: Figure) -> None:
    centers = [(0, 0), (4.5, 0), (9, 4), (0, 8)]
    X, _ = make_blobs([500, 350, 250, 120], centers=centers, random_state=0)
    model = FuzzyDensityClustering().fit(X)
    scatter, tree = figure.subplots(1, 2)
    plot.memberships(X=X, U=model.memberships_, ax=scatter)
    plot.cluster_tree(model, ax=tree)


INCHES = {
    which_method: (8, 6.5),
    cluster_tree: (10, 3.8),
    overview: (13, 3.5),
    expression_profiles: (10, 2.8),
    index_curves: (9.6, 4.6),
    polynomials: (7, 3.4),
    relation: (5.2, 5.2),
    suppliers: (11, 2.6),
}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for draw, size in INCHES.items():
        canvas = FigureCanvasAgg(Figure(figsize=size, dpi=110, layout="constrained"))
        draw(canvas.figure)
        canvas.draw()
        path = FOLDER / f"{draw.__name__.replace('_', '-')}.png"
        # A palette makes the files a third of the size.
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)
        print(f"Saved {path.name}, {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
