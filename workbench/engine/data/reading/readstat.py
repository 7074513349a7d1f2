"""Runs pyreadstat in a process of its own, since its C code can crash on a damaged file."""

import logging
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from workbench.engine.data.reading.options import AUTO, ReadError
from workbench.engine.data.reading.reading import MAX_CELLS, MAX_ROWS, Reading

HELPER_OPTION = "--readstat"
COMMAND = (
    sys.executable,
    *(() if getattr(sys, "frozen", False) else ("-m", "workbench.engine.data.reading.readstat")),
    HELPER_OPTION,
)
LEAST_PATIENCE = 60.0
"""Seconds. A file gets one more for each `_SLOWEST_RATE` bytes, and then counts as damaged."""
_SLOWEST_RATE = 50_000
_ICONV_NAMES = {
    "mac-roman": "macintosh",
    "iso8859-2": "iso-8859-2",
    "euc_jis_2004": "euc-jp",
    "big5hkscs": "big5-hkscs",
}
_WESTERN = "cp1252"


def parse(file: BinaryIO, form: str, reading: Reading) -> tuple[Any, Any] | None:
    """The data frame and metadata from pyreadstat's `read_FORM`, or None if it failed."""
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            # A copy, since the file may have been unpacked from gzip.
            given, answer = Path(folder, "given"), Path(folder, "answer")
            with given.open("wb") as copy:
                copyfileobj(file, copy)
            patience = LEAST_PATIENCE + given.stat().st_size / _SLOWEST_RATE
            arguments = [form, reading.options.encoding, str(given), str(answer)]
            if not _succeeds([*COMMAND, *arguments], patience, reading):
                return None
            with answer.open("rb") as written:
                frame, metadata, guessed = pickle.load(written)
    except OSError as error:
        raise ReadError(
            f"This file is read through a temporary copy, and that failed: {error.strerror}. "
            "Check that the disk has room."
        ) from None
    if guessed:
        reading.note_encoding(_WESTERN)
    return frame, metadata


def _succeeds(command: list[str], patience: float, reading: Reading) -> bool:
    deadline = time.monotonic() + patience
    with subprocess.Popen(
        command,
        cwd=Path(__file__).parents[4],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        try:
            while time.monotonic() < deadline:
                reading.progress.report(0, "Reading the file")
                with suppress(subprocess.TimeoutExpired):
                    complaint = process.communicate(timeout=0.05)[1].decode(errors="replace")
                    if process.returncode:
                        logging.getLogger(__name__).info("pyreadstat failed: %s", complaint)
                    return process.returncode == 0
            return False
        finally:
            process.kill()


def main(arguments: list[str]) -> int:
    """The helper process."""
    _, form, encoding, given, answer = arguments
    try:
        Path(answer).write_bytes(pickle.dumps(_read(Path(given), form, encoding)))
    except Exception as error:  # Uncaught, a bundle on Windows would show it in a dialog.
        print(repr(error), file=sys.stderr)
        return 1
    return 0


def _read(path: Path, form: str, encoding: str) -> tuple[Any, Any, bool]:
    """The last part says whether the encoding had to be guessed."""
    import pyreadstat

    def read(**options: object) -> tuple[Any, Any]:
        reader = getattr(pyreadstat, f"read_{form}")
        with path.open("rb") as file:
            if form == "sas7bcat":
                return tuple(reader(file, **options))
            width = len(reader(file, metadataonly=True, **options)[1].column_names)
            file.seek(0)
            # One row too many is enough for a refusal.
            options["row_limit"] = min(MAX_ROWS, MAX_CELLS // max(width, 1)) + 1
            if form == "sav":  # so that it tells which codes mean missing
                options["user_missing"] = True
            return tuple(reader(file, disable_datetime_conversion=True, **options))

    if form == "por":  # It has a character table of its own.
        return *read(), False
    if encoding != AUTO:
        return *read(encoding=_ICONV_NAMES.get(encoding, encoding)), False
    try:
        return *read(), False
    except (UnicodeError, pyreadstat.ReadstatError):
        # Older files do not name their encoding. One that is damaged fails again.
        return *read(encoding=_WESTERN), True


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
