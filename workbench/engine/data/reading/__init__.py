"""Files into tables. Importing this package is cheap: pandas loads with the first file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.engine.data.reading.options import Fix, ReadError, ReadOptions
from workbench.engine.data.reading.reading import Reading, headings_of
from workbench.engine.data.table import Column, Origin, Table
from workbench.engine.runtime.progress import Progress

__all__ = [
    "FILE_FILTER",
    "SUFFIXES",
    "Fix",
    "ReadError",
    "ReadOptions",
    "Reading",
    "headings_of",
    "read_new_rows",
    "read_source",
    "read_table",
]

SUFFIXES = (
    *(".arff", ".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".gz"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
    *(".libsvm", ".svm", ".svmlight", ".idx", "-ubyte"),
)
FILE_FILTER = f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"


def read_table(
    path: Path | str, options: ReadOptions | None = None, progress: Progress | None = None
) -> Table:
    """Read any supported file, or raise `ReadError`. Guesses and repairs are in `notes`."""
    return read_source(Path(path), Reading(options or ReadOptions(), progress or Progress()))


def read_new_rows(
    source: Path | str, training: Iterable[Column], options: ReadOptions, progress: Progress
) -> Table:
    """Read rows that are to meet a model. Their cells stay as typed, for `NewRows` to read."""
    return read_source(source, Reading(options, progress, headings_of(training)))


def read_source(source: Path | str, reading: Reading) -> Table:
    """Read the file at a path, or pasted text, and leave in `reading` what was found out."""
    from workbench.engine.data.reading.source import read

    chosen, table = reading.options.differences(ReadOptions()), read(source, reading)
    sheet = reading.options.sheet or reading.found.get("sheet", "")
    others = tuple(other for other in reading.sheets if other != sheet)
    return replace(
        table,
        origin=None if isinstance(source, str) else Origin(source.absolute(), sheet, others),
        file="" if isinstance(source, str) else source.name,
        read_options=chosen,
        substitutions=tuple(dict.fromkeys(reading.substitutions)),
    )
