"""What an output would replace. The commands and Python refuse a loss, and the window asks."""

import os
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from pathlib import Path

from workbench.engine.runtime.errors import UserError


class Content(Enum):
    """What a file holds. The values complete the words "It is"."""

    MODEL = "a saved model"
    PROJECT = "a saved project"
    REPORT = "a report"
    PREDICTIONS = "a table of predictions"
    TABLE = "a table of data"
    FOLDER = "a folder"
    OTHER = "another kind of file"


_NAME = "Ensemble Workbench"
_MARKS = {
    Content.MODEL: rb'\{"format": "ensemble-workbench-model"',
    Content.PROJECT: rb'\{"format": "ensemble-workbench-project"',
    Content.REPORT: b"|".join(
        (
            rb"<!DOCTYPE html>.*\. %b\.</" % _NAME.encode(),
            rb"%%PDF.*/Creator \(\xfe\xff%b\)" % _NAME.encode("utf-16-be"),
            rb"<\?xml.*\. %b\.</" % _NAME.encode(),
            # Word changes this on saving, so a report that the user has worked on is safe.
            rb"<\?xml.*<cp:lastModifiedBy>%b</" % _NAME.encode(),
        )
    ),
    # A column of that name, in the header of a CSV, an ARFF or an Excel file.
    Content.PREDICTIONS: (
        rb"""(?:[^\n]*,"?|@relation.*\n@attribute '?|<\?xml.*<t>)predicted_*(?: \(|[,<]| \{)"""
    ),
}
"""How the files that this program writes begin. A suffix cannot tell a report from data."""
_SUFFIXES = {
    ".ewmodel": Content.MODEL,
    ".ewproject": Content.PROJECT,
    **dict.fromkeys((".arff", ".csv", ".xlsx"), Content.TABLE),
}
_MAIN_PARTS = ("contents.json", "xl/worksheets/sheet1.xml", "docProps/core.xml")
"""The first that an archive has tells what it is."""
_STUDIED_BYTES = 1 << 23
"""Enough for the header of a very wide table."""


def same_file(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file, through any link or spelling. Neither need exist."""
    return _identity(first) == _identity(second)


def content_of(path: Path) -> Content | None:
    """Return what writing to this path would replace, or None if nothing would be lost."""
    try:
        size = path.stat().st_size
    except OSError:
        return None
    if not path.is_file():  # Reading a device or a pipe might never end.
        return Content.FOLDER if path.is_dir() else Content.OTHER
    if not size:
        return None
    beginning = _beginning(path)
    for content, mark in _MARKS.items():
        if re.match(mark, beginning, re.DOTALL):
            return content
    return _SUFFIXES.get(path.resolve().suffix.lower(), Content.OTHER)


def refuse_loss(path: Path, content: Content, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write `content` over an input, or over a file that holds anything else."""
    if any(same_file(path, one) for one in inputs):
        raise UserError(f"'{path}' is an input, and would be overwritten. Choose another name.")
    present = content_of(path)
    if content is Content.TABLE and present is Content.PREDICTIONS:
        return  # Converting a table of predictions gives one again.
    if present is Content.FOLDER:
        raise UserError(f"'{path}' is a folder, and cannot be written. Name a file.")
    if present and present is not content:
        raise UserError(
            f"'{path}' is {present.value}, and would be overwritten with {content.value}. "
            "Choose another name, or delete that file first."
        )


def _identity(path: Path) -> object:
    with suppress(OSError):
        facts = path.stat()
        if facts.st_ino:  # Some network drives give their files no number.
            return facts.st_dev, facts.st_ino
    return os.path.realpath(path).casefold()  # Windows and macOS ignore case.


def _beginning(path: Path) -> bytes:
    """The first bytes of a file, or of an archive's main part."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                name = next(name for name in _MAIN_PARTS if name in archive.namelist())
                with archive.open(name) as part:
                    return part.read(_STUDIED_BYTES)
        with path.open("rb") as file:
            return file.read(_STUDIED_BYTES)
    except Exception:  # a damaged or foreign file can fail in any way at all
        return b""
