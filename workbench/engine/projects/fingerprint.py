"""Telling whether a file is still as it was when it was last read or written."""

import hashlib
from pathlib import Path

from workbench.engine.runtime.progress import Progress

_BLOCK_BYTES = 1 << 22


def fingerprint(path: Path, progress: Progress) -> str | None:
    """Return a digest of the file, or None if there is none to read.

    Its time would not do: syncing changes that alone, and some drives keep it only roughly.
    """
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                progress.check()
                digest.update(block)
    except OSError:
        return None
    return digest.hexdigest()
