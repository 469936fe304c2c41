import json
from typing import NamedTuple

import pytest

from fuzzycore.cli.app import main


class Runner(NamedTuple):
    """The command in this process, which spares each run the second that imports take."""

    capsys: pytest.CaptureFixture

    def text(self, *arguments):
        status = main(list(map(str, arguments)))
        out, err = self.capsys.readouterr()
        assert status == 0, err
        return out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"), parse_constant=pytest.fail)

    def error(self, *arguments):
        status = main(list(map(str, arguments)))
        out, err = self.capsys.readouterr()
        assert status in (1, 2)
        assert not out
        [line] = err.splitlines()
        assert line.startswith("Error: ")
        assert "bug" not in line
        return line


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Runner(capsys)
