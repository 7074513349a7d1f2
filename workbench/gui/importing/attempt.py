"""A read, as it comes back from the background: with a table, or with a refusal."""

from dataclasses import dataclass
from pathlib import Path

from workbench.engine.data.reading import ReadError, Reading, ReadOptions, read_source
from workbench.engine.data.table import Table
from workbench.engine.runtime.progress import Progress

Source = Path | str
"""A file's path, or pasted text."""


@dataclass(frozen=True)
class Attempt:
    source: Source
    reading: Reading
    outcome: Table | ReadError


def attempt(
    source: Source, options: ReadOptions, headings: frozenset[str] | None, progress: Progress
) -> Attempt:
    reading = Reading(options, progress, headings)
    try:
        return Attempt(source, reading, read_source(source, reading))
    except ReadError as refusal:
        # Its traceback would keep all the file's text in memory.
        return Attempt(source, reading, refusal.with_traceback(None))


def title_of(source: Source) -> str:
    return source.name if isinstance(source, Path) else "the pasted table"
