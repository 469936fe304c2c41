"""Does `segment` find the tissues of brain scans?"""

import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from nilearn import datasets

from fuzzycore import segment

from ._figure import Figure, at_least


def dice(found: np.ndarray, true: np.ndarray) -> float:
    return 2 * np.count_nonzero(found & true) / (np.count_nonzero(found) + np.count_nonzero(true))


def mni152() -> tuple[np.ndarray, ...]:
    """Every second voxel of the T1 template, and where grey and white matter are likeliest."""
    loaders = (
        datasets.load_mni152_template,
        datasets.load_mni152_gm_template,
        datasets.load_mni152_wm_template,
    )
    scan, grey, white = (
        load(resolution=1).get_fdata(dtype=np.float32)[::2, ::2, ::2] for load in loaders
    )
    return scan, grey > 0.5, white > 0.5


def brainweb(data: Path, name: str) -> np.ndarray:
    # The gzip module refuses the stray bytes at the end of the mask's file.
    raw = zlib.decompress((data / "brainweb" / f"{name}.rawb.gz").read_bytes(), wbits=31)
    return np.frombuffer(raw, np.uint8, 91 * 109 * 91).reshape(91, 109, 91)


def figures(data: Path | None) -> Iterator[Figure]:
    scan, grey, white = mni152()
    options = {"mask": scan > 0, "random_state": 0}
    labels = segment(scan, 3, **options).labels
    yield at_least(0.9, "MNI152, Dice of grey matter", dice(labels == 1, grey))
    yield at_least(0.93, "MNI152, Dice of white matter", dice(labels == 2, white))

    noise = np.random.default_rng(0).standard_normal(scan.shape, np.float32)
    labels = segment(scan + 0.09 * scan[white].mean() * noise, 3, spatial=1, **options).labels
    yield at_least(
        0.89, "MNI152 with 9% noise, spatial=1, Dice of white matter", dice(labels == 2, white)
    )

    uneven = scan * np.linspace(0.6, 1.4, scan.shape[1])[:, None]
    labels = segment(uneven, 3, bias_field=True, **options).labels
    yield at_least(
        0.87, "MNI152 under a ±40% field, Dice of white matter", dice(labels == 2, white)
    )

    labels = segment(scan, 3, bias_field=True, **options).labels
    yield at_least(0.93, "MNI152 as it is, bias_field=True, white matter", dice(labels == 2, white))

    result = segment(scan, **options)
    brightest = result.labels == result.n_clusters - 1
    yield at_least(
        0.93, "MNI152 with the count chosen, Dice of white matter", dice(brightest, white)
    )

    if data:
        mask = brainweb(data, "mask") > 0
        truth = np.argmax([brainweb(data, tissue) for tissue in ("csf", "gm", "wm")], axis=0)
        for floor, spatial in (0.895, 0), (0.905, 1):
            labels = segment(
                brainweb(data, "t1"), 3, mask=mask, spatial=spatial, random_state=0
            ).labels
            mean = np.mean([dice(labels == k, mask & (truth == k)) for k in range(3)])
            yield at_least(floor, f"BrainWeb, spatial={spatial}, mean Dice of the tissues", mean)
        uneven = brainweb(data, "t1") * np.linspace(0.6, 1.4, 109)[:, None]
        labels = segment(uneven, 3, mask=mask, bias_field=True, random_state=0).labels
        least = min(dice(labels == k, mask & (truth == k)) for k in range(3))
        yield at_least(0.875, "BrainWeb under a ±40% field, bias_field=True, least Dice", least)
