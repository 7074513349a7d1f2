"""From a path or a paste to text, and on to the reader for its form. Content decides the form."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TextIO

import chardet

from workbench.engine.data.reading.arff import read_arff
from workbench.engine.data.reading.delimited import read_delimited
from workbench.engine.data.reading.hiding import RESERVED
from workbench.engine.data.reading.idx import is_idx, read_idx
from workbench.engine.data.reading.libsvm import is_libsvm, read_libsvm
from workbench.engine.data.reading.options import AUTO, ENCODINGS, Fix, ReadError
from workbench.engine.data.reading.orange import orange_header, read_orange
from workbench.engine.data.reading.packages import package_format, read_package
from workbench.engine.data.reading.reading import Reading, check_bytes
from workbench.engine.data.reading.workbook import read_workbook
from workbench.engine.data.table import Table

# Text moves in pieces, so that no single call holds the interpreter for long.
_PIECE = 1 << 21
_FIRST_PIECE = 1 << 18
_LEAST_LINES = 300  # pandas pays for every column of every piece
_STUDIED = 1 << 23
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ARFF = re.compile(r"^[ \t]*@(?:relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_DOCUMENT = re.compile(
    r'\s*(?:\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html|<table|%PDF|\{\\rtf)', re.IGNORECASE
)
NO_TABLE = "This file is not a table. Save the data as CSV, ARFF or an Excel workbook."


def read(source: Path | str, reading: Reading) -> Table:
    """Read a file or pasted text with the reader that suits its content."""
    if isinstance(source, str):
        reading.options = reading.options.changed(encoding="utf-8")
        return _read("Pasted table", io.BytesIO(source.encode(errors="replace")), reading)
    name = Path(source.stem).stem if source.suffix.lower() == ".gz" else source.stem
    opened = partial(_opened, reading=reading)
    with opened(source) as file:
        if is_idx(file):
            return read_idx(source, file, opened, reading)
        if form := package_format(file):
            return read_package(name, source, file, form, opened, reading)
        return _read(name, file, reading)


@contextmanager
def _opened(path: Path, reading: Reading) -> Iterator[BinaryIO]:
    try:
        check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            yield _unpacked(file, reading) if file.peek(2).startswith(b"\x1f\x8b") else file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ReadError(f"'{path.name}' is damaged or cut short. Get a new copy.") from None
    except OSError as error:
        raise ReadError(f"'{path}' cannot be opened: {error.strerror or error}.") from None


def _read(name: str, file: BinaryIO, reading: Reading) -> Table:
    start, size = file.read(4), file.seek(0, io.SEEK_END)
    file.seek(0)
    if start in _WORKBOOKS:
        return read_workbook(name, file.read(), reading)
    reading.form = "text"
    with _decode(file, reading) as text:
        return _read_text(name, _pieces(text, reading, size), reading)


def _read_text(name: str, pieces: Iterator[str], reading: Reading) -> Table:
    first = next(pieces, "").lstrip("\ufeff")
    if not first.strip():
        raise ReadError("The file is empty. Save or export the table again.")
    reading.excerpt = dict(enumerate(first.split("\n", 100)[:100], 1))
    if _DOCUMENT.match(first):
        raise ReadError(NO_TABLE)
    pieces = chain([first], pieces)
    if "@" in first and _ARFF.search(first):
        return read_arff(name, pieces, reading)
    if is_libsvm(first):
        return read_libsvm(name, pieces, reading)
    if header := orange_header(first):
        return read_orange(name, header, pieces, reading)
    return read_delimited(name, pieces, reading)


def _unpacked(file: BinaryIO, reading: Reading) -> BinaryIO:
    unpacked = io.BytesIO()
    with gzip.open(file) as packed:
        while piece := packed.read(_PIECE):
            reading.progress.check()
            unpacked.write(piece)
            check_bytes(unpacked.tell())
    unpacked.seek(0)
    return unpacked


def _decode(file: BinaryIO, reading: Reading) -> TextIO:
    encoding: str | None = reading.options.encoding
    if encoding == AUTO:
        known, data = (*_UNICODE, *ENCODINGS), file.read(_STUDIED)
        file.seek(0)
        encoding = chardet.detect(data, max_bytes=_STUDIED, include_encodings=known)["encoding"]
        if encoding is None:
            raise ReadError(NO_TABLE, Fix("Read it as text anyway", "encoding", "utf-8"))
        reading.found["encoding"] = encoding
        if encoding.lower() not in _UNICODE:
            reading.note_encoding(encoding)
    # ASCII is a part of UTF-8, and the first accent may come after the bytes that were studied.
    return io.TextIOWrapper(file, "utf-8" if encoding == "ascii" else encoding)


def _pieces(text: TextIO, reading: Reading, size: int) -> Iterator[str]:
    """Whole lines, each ending in a line feed. No piece ends inside a quoted cell."""
    done = 0
    try:
        while piece := text.read(_PIECE if done else _FIRST_PIECE):
            piece += "".join(islice(iter(text.readline, ""), _LEAST_LINES))
            if '"' in piece and piece.count('"') % 2:
                # An inch mark opens no cell, so do not look for its partner for ever.
                for line in islice(iter(text.readline, ""), 1000):
                    piece += line
                    if line.count('"') % 2:
                        break
            done += len(piece)
            reading.progress.report(0.3 * done / size, "Reading the file")
            for control in RESERVED:
                if control in piece:
                    piece = piece.replace(control, "")
            yield piece if piece.endswith("\n") else piece + "\n"
    except UnicodeError:
        raise ReadError(
            f"The file is not {text.encoding} text throughout. Choose its encoding.",
            Fix("Read it as Western text", "encoding", "cp1252"),
        ) from None
