"""Files that cannot be loaded, and models that cannot be saved."""

import io
import json
import zipfile

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import fuzzycore as fc
from fuzzycore.exceptions import InputError, InputTypeError
from fuzzycore.storage import _archive

from .edits import edited_files
from .models import NUMBERS, answers, fitted

MODEL = fitted("FuzzyCMeans")[0]


@pytest.fixture
def path(tmp_path):
    fc.save(MODEL, tmp_path / "model.fuzzy")
    return tmp_path / "model.fuzzy"


def rewrite(path, document=(), members=(), compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        content = {name: archive.read(name) for name in archive.namelist()}
    content["model.json"] = json.dumps(json.loads(content["model.json"]) | dict(document))
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in (content | dict(members)).items():
            archive.writestr(name, data)


def npy(array, **header):
    stream = io.BytesIO()
    if header:
        np.lib.format.write_array_header_1_0(stream, {"fortran_order": False, **header})
    else:
        np.save(stream, array)
    return stream.getvalue()


def refusal(path):
    with pytest.raises(InputError, match=path.name) as caught:
        fc.load(path)
    return caught.value.kind


def test_a_file_that_was_cut_short(path):
    whole = path.read_bytes()
    for length in range(0, len(whole), 61):
        path.write_bytes(whole[:length])
        assert refusal(path) == "damaged_file"


def test_a_changed_byte_is_refused_or_changes_nothing(path):
    whole, expected, refused = path.read_bytes(), MODEL.predict_proba(NUMBERS), 0
    for place in range(0, len(whole), 7):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        try:
            loaded = fc.load(path)
        except InputError:
            refused += 1
        else:
            np.testing.assert_array_equal(loaded.predict_proba(NUMBERS), expected)
    assert refused > len(whole) / 14


def test_a_newer_file(path):
    rewrite(path, {"version": _archive.VERSION + 1, "fuzzycore": "7.1.0"})
    with pytest.raises(InputError, match=r"from fuzzycore 7\.1\.0.*Upgrade"):
        fc.load(path)


@pytest.mark.parametrize("limit", ["_MOST_BYTES", "_MOST_JSON_BYTES"])
def test_the_limits_hold_for_reading_and_for_writing(limit, path, monkeypatch):
    monkeypatch.setattr(_archive, limit, 500)
    assert refusal(path) == "too_large"
    with pytest.raises(InputError, match="limit is 500"):
        fc.save(MODEL, path)


@pytest.mark.parametrize(
    "change",
    [
        {"document": {"format": "other"}},
        {"document": {"model": 3}},
        {"document": {"model": {"part": ["pathlib.Path", {}]}}},
        {"document": {"model": {"part": ["cluster.describe", {}]}}},
        {"document": {"model": {"part": ["cluster.FuzzyCMeans", {}]}}},
        {"document": {"notes": {"dict": [["a", {"array": 99}]]}}},
        {"document": {"notes": {"dict": [["a", {"tuple": {"array": 0}}]]}}},
        {"document": {"notes": {"dict": [["a", {"scalar": ["O", "00" * 8]}]]}}},
        {"members": {"model.json": "[" * 100_000}},
        {"members": {"0.npy": npy(np.array([{}]))}},
        {"members": {"0.npy": npy(None, descr="<f8", shape=(10**12,))}},
        {"compression": zipfile.ZIP_DEFLATED},
    ],
)
def test_a_file_that_save_did_not_write(change, path):
    rewrite(path, **change)
    assert refusal(path) == "damaged_file"


def test_a_tree_with_a_cycle(path):
    model = fitted("GraphSchemeClassifier")[0]
    model._members.trees[0].nodes[1:, 0] = 0
    fc.save(model, path)
    assert refusal(path) == "damaged_file"


def indexed_neighbors():
    X = np.random.default_rng(0).normal(size=(3000, 2))
    model = fc.WeightedKNeighborsClassifier(feature_weights="uniform").fit(X, X[:, 0] > 0)
    assert model._voters.search.kd_tree is not None
    return model, X[:40]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "make",
    [
        lambda: fitted("GraphSchemeClassifier", NUMBERS),
        lambda: fitted("GraphSchemeForest", NUMBERS, n_estimators=1, decay=0.9),
        lambda: fitted("FuzzyDensityClustering", NUMBERS),
        lambda: fitted("GustafsonKessel"),
        lambda: fitted("PossibilisticFuzzyCMeans"),
        indexed_neighbors,
    ],
)
def test_an_edited_file_is_refused_at_load_or_predicts_and_rust_never_panics(make, path, capfd):
    (model, X), edited, refused = make(), path.with_name("edited.fuzzy"), 0
    fc.save(model, path)
    for _ in edited_files(path, edited):
        try:
            loaded = fc.load(edited)
        except InputError:
            refused += 1
        else:
            answers(loaded, X)
    assert refused > 10
    assert "panicked" not in capfd.readouterr().err


class Subclass(fc.FuzzyCMeans):
    pass


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: make_pipeline(PCA(), MODEL), r"model\.steps is a sklearn.*PCA"),
        (lambda: Subclass(2).fit(NUMBERS), "Subclass"),
        (
            lambda: fitted("TOPSISClassifier", NUMBERS, estimators=[("nb", GaussianNB())])[0],
            r"model\.estimators is a .*GaussianNB",
        ),
        (lambda: [MODEL], "must be a fitted estimator"),
    ],
)
def test_a_foreign_part_is_named_and_the_old_file_stays(make, named, path):
    before = path.read_bytes()
    with pytest.raises(InputTypeError, match=named):
        fc.save(make(), path)
    assert path.read_bytes() == before


def test_an_unfitted_model_and_a_bad_place(path):
    with pytest.raises(NotFittedError):
        fc.save(fc.FuzzyCMeans(), path)
    with pytest.raises(OSError, match="it is a folder"):
        fc.save(MODEL, path.parent)
    with pytest.raises(FileNotFoundError, match=r"model\.fuzzy: cannot write it"):
        fc.save(MODEL, path.parent / "absent" / "model.fuzzy")


def test_an_interrupted_write_keeps_the_old_file(path, monkeypatch):
    def interrupt(member, *_, **__):
        member.write(b"half of an array")
        raise KeyboardInterrupt

    before = path.read_bytes()
    monkeypatch.setattr(_archive.npy, "write_array", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fc.save(MODEL, path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
