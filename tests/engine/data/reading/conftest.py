import pytest

from workbench.engine.data.reading import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Call it with a file's text or bytes, and any read options."""

    def read_content(content, **options):
        path = tmp_path / "sample"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, ReadOptions(**options))

    return read_content
