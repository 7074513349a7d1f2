"""Files that another program has open. Away from Windows, its rules for them are imitated."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from workbench.engine.runtime import atomic


def _refusal(code):
    error = PermissionError(13, "Access is denied")
    error.winerror = code
    return error


@contextmanager
def as_on_windows(pause=lambda _: None):
    """Gives a dictionary of open files by their paths, which then cannot be moved or replaced.

    `pause` is called in place of each wait between attempts.
    """
    opened = {}

    def is_open(path):
        return path in opened and not opened[path].closed

    def guarded(act):
        def attempt(path, *target, **options):
            if is_open(path):
                raise _refusal(32)
            lost = target[0] if target else path
            if is_open(lost) or (lost.exists() and not lost.stat().st_mode & 0o200):
                raise _refusal(5)
            return act(path, *target, **options)

        return attempt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(atomic, "sleep", pause)
        if os.name != "nt":
            patch.setattr(atomic, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
            for name in ("replace", "rename", "unlink"):
                patch.setattr(Path, name, guarded(getattr(Path, name)))
        try:
            yield opened
        finally:
            for file in opened.values():
                file.close()
