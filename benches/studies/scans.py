"""How well `segment` finds the tissues of a brain template and a chest phantom, under noise."""

from pathlib import Path
from typing import Any

import numpy as np
from nilearn import datasets
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from examples.chest_phantom import PADDING, TISSUES, chest_phantom
from fuzzycore.image import segment

from ._shared import print_table

Array = NDArray[Any]


def brain() -> tuple[Array, Array]:
    """The MNI152 T1 template at 1 mm, 0 outside the brain, and where white matter is likeliest."""
    template = datasets.load_mni152_template(resolution=1).get_fdata(dtype=np.float32)
    return template, datasets.load_mni152_wm_template(resolution=1).get_fdata() > 0.5


def with_noise(template: Array, white: Array, share: float) -> Array:
    """Gaussian noise whose deviation is a share of white matter's mean."""
    noise = np.random.default_rng(0).standard_normal(template.shape, np.float32)
    return template + share * template[white].mean() * noise


def dice(found: Array, true: Array) -> float:
    return 2 * np.count_nonzero(found & true) / (np.count_nonzero(found) + np.count_nonzero(true))


def contenders(scan: Array, inside: Array, classes: int, **smoothing: Any) -> list[Array]:
    """The labels of k-means, of `segment`, and of `segment` with smoothing."""
    kmeans = KMeans(classes, random_state=0).fit(scan[inside].astype(np.float32)[:, None])
    crisp = np.full(scan.shape, -1)
    crisp[inside] = kmeans.cluster_centers_[:, 0].argsort().argsort()[kmeans.labels_]
    results = (
        segment(scan, classes, mask=inside, random_state=0, **how) for how in ({}, smoothing)
    )
    return [crisp, *(result.labels for result in results)]


def main(data: Path | None) -> None:
    (template, white), rows = brain(), []
    for share in (0, 0.03, 0.09, 0.15):
        found = contenders(with_noise(template, white, share), template > 0, 3, spatial=1)
        rows.append([f"{share:.0%}", *(f"{dice(labels == 2, white):.3f}" for labels in found)])
    print_table(["Noise", "KMeans", "`segment`", "`spatial=1`"], rows)

    rows = []
    for noise in (0, 30, 60, 120):
        scan, truth, spacing = chest_phantom(48, 256, noise)
        found = contenders(scan, scan != PADDING, len(TISSUES), spatial=2, spacing=spacing)
        worst = (
            min(dice(labels == k, truth == k) for k in range(len(TISSUES))) for labels in found
        )
        rows.append([f"{noise} HU", *(f"{score:.3f}" for score in worst)])
    print_table(["Noise", "KMeans", "`segment`", "`spatial=2` mm"], rows)
