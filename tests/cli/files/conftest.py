import pytest

from fuzzycore.cli.files.reader import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as the file table.csv."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return read
