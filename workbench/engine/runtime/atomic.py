"""Writing a file so that a full disk or a kill never harms the one that was there."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep
from uuid import uuid4

from workbench.engine.runtime.errors import Held, Unwritable

_DENIED, _IN_USE, _PART_LOCKED = 5, 32, 33
"""Windows' codes. It gives the first for replacing a file that is open, and for a read-only one."""
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
"""Seconds between attempts. An antivirus or OneDrive holds a new file for a moment."""
_USUAL_PROGRAMS = {".csv": "Excel", ".xlsx": "Excel", ".docx": "Word", ".pdf": "a PDF reader"}


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` once it is complete and on the disk."""
    with _draft_of(path) as draft:
        yield draft
        _patiently(lambda: _flush(draft))
        if path.exists():
            shutil.copymode(path, draft)
        _patiently(lambda: draft.replace(path))


def check_writable(path: Path) -> None:
    """Refuse a path that could not be written now. Only trying can tell that on Windows."""
    with _draft_of(path):
        if sys.platform == "win32" and path.is_file():
            _patiently(lambda: path.rename(path))  # It changes nothing, but fails if that is open.


def remove(path: Path) -> None:
    """Delete a file, if it is there, or say what stands in the way."""
    try:
        _patiently(lambda: path.unlink(missing_ok=True))
    except OSError as error:
        raise _refusal(path, "removed", error) from None


def write_atomically(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.parent / f".{uuid4().hex}.part{path.suffix}"
    try:
        draft.touch()
        try:
            yield draft
        finally:
            _discard(draft)
    except OSError as error:
        raise _refusal(path, "written", error) from None


def _discard(draft: Path) -> None:
    with suppress(OSError):  # Windows deletes no file that is read-only.
        draft.chmod(stat.S_IREAD | stat.S_IWRITE)
    with suppress(OSError):  # It must not hide why the draft was given up.
        _patiently(draft.unlink)


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        if sys.platform == "darwin":  # There, fsync leaves the data in the drive's own cache.
            import fcntl

            with suppress(OSError):  # Some network drives have only fsync.
                fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)
                return
        os.fsync(file.fileno())


def _patiently(act: Callable[[], object]) -> None:
    for pause in _PAUSES:
        try:
            act()
            return
        except PermissionError:
            if sys.platform != "win32":  # Elsewhere an open file stands in nobody's way.
                raise
        sleep(pause)
    act()


def _refusal(path: Path, verb: str, error: OSError) -> Unwritable:
    start, code = f"'{path}' cannot be {verb}", getattr(error, "winerror", None)
    mode = 0
    with suppress(OSError):
        mode = path.stat().st_mode
    if code not in (_DENIED, _IN_USE, _PART_LOCKED) or not stat.S_ISREG(mode):
        return Unwritable(f"{start}: {str(error.strerror or error).rstrip('.')}.")
    if not mode & stat.S_IWRITE:
        return Held(
            f"{start}, as it is marked read-only. Remove that mark in the file's Properties, "
            "or choose another name."
        )
    usual = _USUAL_PROGRAMS.get(path.suffix.lower())
    program = f"another program, such as {usual}" if usual else "another program"
    return Held(
        f"{start}, probably because it is open in {program}. Close it there and try again, "
        "or choose another name."
    )
