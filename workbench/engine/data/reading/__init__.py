"""Files into tables. Importing this package is cheap: pandas loads with the first file."""

from dataclasses import replace
from pathlib import Path

from workbench.engine.data.reading.options import Fix, ReadError, ReadOptions
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.table import Table
from workbench.engine.runtime.progress import Progress

__all__ = [
    "FILE_FILTER",
    "SUFFIXES",
    "Fix",
    "ReadError",
    "ReadOptions",
    "Reading",
    "read_source",
    "read_table",
]

SUFFIXES = (
    *(".arff", ".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".gz"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".idx", "-ubyte"),
)
FILE_FILTER = f"Tables ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"


def read_table(
    path: Path | str, options: ReadOptions | None = None, progress: Progress | None = None
) -> Table:
    """Read any supported file, or raise `ReadError`. Guesses and repairs are in `notes`."""
    return read_source(Path(path), Reading(options or ReadOptions(), progress or Progress()))


def read_source(source: Path | str, reading: Reading) -> Table:
    """Read the file at a path, or pasted text, and leave in `reading` what was found out."""
    from workbench.engine.data.reading.source import read

    chosen, table = reading.options.differences(ReadOptions()), read(source, reading)
    table = replace(table, substitutions=tuple(dict.fromkeys(reading.substitutions)))
    return (
        table if isinstance(source, str) else replace(table, file=source.name, read_options=chosen)
    )
