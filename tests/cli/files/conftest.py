import pytest

from fuzzycore.cli.commands.shared import Reading
from fuzzycore.cli.files.image import ImageOptions
from fuzzycore.cli.files.images import Scene
from fuzzycore.cli.files.reader import read_table


def read_image(paths, options=None, mask=None):
    return Scene(
        paths if isinstance(paths, list) else [paths], options or ImageOptions(), mask
    ).read()


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as the file table.csv."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, Reading(**options))

    return read
