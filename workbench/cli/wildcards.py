"""Patterns such as data\\*.csv, which the shells of Windows leave for the program to expand."""

import os
from argparse import Namespace
from pathlib import Path

from workbench.engine.runtime.errors import UserError

_SINGLE_INPUTS = ("file", "model", "test_file", "recipe")
"""Only inputs are expanded. A pattern must never choose which file is overwritten."""
_HIDDEN = (".", "~$")
"""Excel marks an open workbook with a file ~$NAME."""


def expand_wildcards(arguments: Namespace) -> None:
    if patterns := getattr(arguments, "files", None):
        arguments.files = [path for pattern in patterns for path in _matches(pattern)]
    for name in _SINGLE_INPUTS:
        if isinstance(pattern := getattr(arguments, name, None), Path):
            first, *others = _matches(pattern)
            if others:
                raise UserError(
                    f"'{pattern}' matches {len(others) + 1:,} files, but only one can be used "
                    "here. Name that one, or use the command `study` for many."
                )
            setattr(arguments, name, first)


def _matches(pattern: Path) -> list[Path]:
    rest = str(pattern.relative_to(pattern.anchor))  # A long path begins with \\?\.
    if not {"*", "?"} & set(rest) or os.path.lexists(pattern):
        return [pattern]
    try:  # Brackets are ordinary in names, and no wildcard on Windows.
        found = list(Path(pattern.anchor).glob(rest.replace("[", "[[]")))
    except (OSError, ValueError):
        found = []
    if not pattern.name.startswith(_HIDDEN):
        found = [path for path in found if not path.name.startswith(_HIDDEN)]
    if not found:
        raise UserError(f"No file matches '{pattern}'. Check the folder and the name.")
    return sorted(found, key=lambda path: str(path).casefold())
