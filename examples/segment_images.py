"""Segments a photograph and a chest scan, and compares every index for 2 to 6 classes."""

from pathlib import Path

import numpy as np
from chest_phantom import PADDING, TISSUES, chest_phantom
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.datasets import load_sample_image

from fuzzycore import segment

OUTPUT = Path("demo-output")
CANDIDATES = range(2, 7)


def save(name: str, panels: dict[str, NDArray], size: tuple[float, float]) -> None:
    """Colour pictures, or grey ones from 0 to 1 with NaN where there is no data."""
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(2, len(panels) // 2, subplot_kw={"xticks": [], "yticks": []})
    for axes, (title, picture) in zip(grid.flat, panels.items(), strict=True):
        axes.imshow(picture, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
        axes.set(title=title, facecolor="lightsteelblue")
    OUTPUT.mkdir(exist_ok=True)
    figure.savefig(OUTPUT / name, dpi=110)
    print(f"Saved {OUTPUT / name}\n")


def photograph() -> None:
    photo = load_sample_image("flower.jpg")
    chosen = segment(photo, candidates=CANDIDATES, random_state=0)
    print(chosen, chosen.selection.scores, sep="\n\n")
    panels = {"Photograph (vultilion, CC BY 2.0)": photo}
    for count in CANDIDATES:
        result = segment(photo, count, random_state=0)
        title = f"{count} classes{', chosen' * (count == chosen.n_clusters)}"
        panels[title] = result.centers[result.labels] / 255
    save("photo-classes.png", panels, (12, 6))


def scan() -> None:
    volume, truth, spacing = chest_phantom(noise=90)
    # 2 mm reaches the neighbours within a slice, but not the next slice.
    smoothing = {"nodata": PADDING, "spatial": 2, "spacing": spacing, "random_state": 0}
    chosen = segment(volume, candidates=CANDIDATES, **smoothing)
    print(chosen, chosen.selection.scores, sep="\n\n")
    plain = segment(volume, len(TISSUES), nodata=PADDING, random_state=0)
    smooth = segment(volume, len(TISSUES), **smoothing)

    inside, middle = truth >= 0, len(volume) // 2
    shades = np.array([*np.linspace(0, 1, len(TISSUES)), np.nan])  # The last is for label −1.
    panels = {
        "A slice of a chest phantom": np.where(inside, (volume + 1100) / 1900, np.nan)[middle],
        f"Its tissues: {', '.join(TISSUES)}": shades[truth[middle]],
        f"{chosen.n_clusters} classes, chosen": np.append(
            np.linspace(0, 1, chosen.n_clusters), np.nan
        )[chosen.labels[middle]],
    }
    for name, result in {"4 classes": plain, "4 classes, spatial=2 mm": smooth}.items():
        right = (result.labels == truth)[inside].mean()
        panels[f"{name}: {right:.1%} right"] = shades[result.labels[middle]]
    panels["Membership of the lung class"] = smooth.memberships[middle, ..., 1]
    save("scan-classes.png", panels, (11, 7.8))


if __name__ == "__main__":
    photograph()
    scan()
