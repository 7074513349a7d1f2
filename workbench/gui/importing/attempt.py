"""A read, as it comes back from the background: with a table, or with a refusal."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.engine.data.new_rows import NewRows, matches_in
from workbench.engine.data.reading import ReadError, Reading, ReadOptions, headings_of, read_source
from workbench.engine.data.table import Column, Table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

Source = Path | str
"""A file's path, or pasted text."""


@dataclass(frozen=True)
class Attempt:
    source: Source
    reading: Reading
    outcome: Table | ReadError
    training: Sequence[Column] | None
    """For new rows, which are left as typed: the columns that they are to meet."""


def attempt(
    source: Source, options: ReadOptions, training: Sequence[Column] | None, progress: Progress
) -> Attempt:
    reading = Reading(options, progress, None if training is None else headings_of(training))
    try:
        table = read_source(source, reading)
        _raise_doubts(table, training or ())
        return Attempt(source, reading, table, training)
    except ReadError as refusal:
        # Its traceback would keep all the file's text in memory.
        return Attempt(source, reading, refusal.with_traceback(None), training)


def _raise_doubts(table: Table, training: Sequence[Column]) -> None:
    """Ask now, while the import options are at hand, what the training file leaves open too."""
    # A model keeps no values of the columns that it does not need.
    measured = [like for like in training if len(like.values) and not like.labels]
    new = NewRows(table, matches_in(table, measured), {})
    for like in new.matches:
        try:
            new.read(like)
        except UserError as refusal:
            if isinstance(refusal, ReadError):  # no option mends the others, which can wait
                raise


def title_of(source: Source) -> str:
    return source.name if isinstance(source, Path) else "the pasted table"
