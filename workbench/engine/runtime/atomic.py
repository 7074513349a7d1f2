"""Writing a file so that a full disk or a kill never harms the one that was there."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from workbench.engine.runtime.errors import Unwritable


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` once it is complete and on the disk."""
    with _draft_of(path) as draft:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def check_writable(path: Path) -> None:
    """Refuse a path in a folder that takes no new file. Only trying can tell that on Windows."""
    with _draft_of(path):
        pass


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.parent / f".{uuid4().hex}.part{path.suffix}"
    try:
        draft.touch()
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Unwritable(f"'{path}' cannot be written: {error.strerror or error}.") from None


def write_atomically(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)
