"""The command as a process of its own: streams, exit statuses and signals."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sklearn.datasets
from PIL import Image

from .samples import CLOSED, RATINGS, RELATION, read, write

COMMAND = [sys.executable, "-m", "fuzzycore"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, pipes or a terminal")


def fuzzycore(*arguments, command=COMMAND, **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **settings}
    return subprocess.run([*command, *map(str, arguments)], text=True, timeout=100, **settings)


def answer(*arguments):
    done = fuzzycore(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def without(module):
    hide = f"import sys; sys.modules[{module!r}] = None"
    return [sys.executable, "-c", f"{hide}; from fuzzycore.cli.app import main; sys.exit(main())"]


@pytest.fixture
def iris(tmp_path):
    data = sklearn.datasets.load_iris()
    rows = zip(data.data.tolist(), data.target_names[data.target], strict=True)
    header = [*data.feature_names, "species"]
    return write(tmp_path / "iris.csv", [header, *([*x, name] for x, name in rows)])


@pytest.fixture
def relation(tmp_path):
    return write(tmp_path / "relation.csv", RELATION)


def test_cluster_finds_setosa(iris, tmp_path):
    found = answer("cluster", iris, "--clusters", 3, "--output", tmp_path / "out.csv")
    labels = read(tmp_path / "out.csv")["cluster"]
    assert set(labels[:50]) == {labels[0]}
    assert labels[0] not in labels[50:]
    assert found["centers"][int(labels[0])] == pytest.approx([5.01, 3.43, 1.46, 0.25], abs=0.05)


def test_segment_sorts_a_photograph_from_dark_to_bright(tmp_path):
    photo = Path(sklearn.datasets.__file__).parent / "images" / "flower.jpg"
    found = answer("segment", photo, "--clusters", 3, "--output", tmp_path / "out.png")
    with Image.open(tmp_path / "out.png") as labels, Image.open(photo) as colours:
        labels, brightness = np.asarray(labels), np.asarray(colours).mean(axis=2)
    assert np.bincount(labels.ravel()).tolist() == found["sizes"]
    assert (np.diff([brightness[labels == label].mean() for label in range(3)]) > 20).all()


def test_weigh_puts_the_petals_first(iris):
    first, second, *_ = answer("weigh", iris, "--target", "species")["importances"]
    assert {first, second} == {"petal length (cm)", "petal width (cm)"}


def test_classify_tells_irises_apart(iris):
    found = answer("classify", iris, "--target", "species")
    assert 0.9 < found["accuracy"] < 1
    assert found["confusion"][0] == [50, 0, 0]


def test_rank_prints_names_that_the_terminal_lacks(tmp_path):
    path, ascii_only = write(tmp_path / "cafes.csv", RATINGS), {"PYTHONIOENCODING": "ascii"}
    done = fuzzycore("rank", path, "--cost", "price", env=os.environ | ascii_only)
    assert (done.returncode, done.stderr) == (0, "")
    assert "1  Nest" in done.stdout
    assert r"Zo\xeb's" in done.stdout


def test_closure(relation):
    assert answer("closure", relation)["closure"] == CLOSED


def test_help_loads_no_heavy_library():
    done = fuzzycore(
        "cluster", "--help", command=[sys.executable, "-X", "importtime", *COMMAND[1:]]
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "typer" in loaded
    assert not loaded & {"numpy", "polars", "rich", "sklearn", "fuzzycore._core"}


@pytest.mark.parametrize(
    ("module", "extra"), [("typer", "cli"), ("chardet", "cli"), ("matplotlib", "plot")]
)
def test_a_missing_extra_is_named(module, extra, relation, tmp_path):
    done = fuzzycore("closure", relation, "--plot", tmp_path / "x.png", command=without(module))
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert f'pip install ".[{extra}]"' in line


@posix_only
@pytest.mark.parametrize("asks_for_help", [False, True])
def test_a_closed_pipe_ends_quietly(relation, asks_for_help):
    reader, writer = os.pipe()
    os.close(reader)
    done = fuzzycore("closure", "--help" if asks_for_help else relation, stdout=writer)
    os.close(writer)
    assert done.returncode != 0
    assert done.stderr == ""


@posix_only
def test_with_standard_output_closed_the_files_are_still_written(relation, tmp_path):
    done = fuzzycore("closure", relation, "-o", tmp_path / "o.csv", preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "o.csv").exists()


@posix_only
def test_ctrl_c_ends_in_one_line_and_writes_nothing(tmp_path):
    os.mkfifo(path := tmp_path / "slow.csv")
    process = subprocess.Popen(
        [*COMMAND, "closure", path, "--output", tmp_path / "out.csv"],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with path.open("w"):  # This returns once the command has opened it too.
        process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=30)[1] == "Interrupted.\n"
    assert process.returncode == 130
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_progress_shows_on_a_terminal_and_stays_out_of_the_json(relation):
    screen, terminal = os.openpty()
    settings = {"stderr": terminal, "env": os.environ | {"TERM": "xterm"}}
    done = fuzzycore("closure", relation, "--json", **settings)
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Closing the relation" in shown
    assert json.loads(done.stdout)["closure"] == CLOSED
