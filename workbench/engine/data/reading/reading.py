"""One attempt to read a file: its limits, and what it has found out so far."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from workbench.engine.data.reading.options import Fix, ReadError, ReadOptions
from workbench.engine.data.reading.units import split_unit
from workbench.engine.data.table import Column
from workbench.engine.data.wording import listed, trimmed
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.progress import Progress

MAX_BYTES = 2_000_000_000
MAX_CELLS = 250_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 100_000


@dataclass
class Reading:
    """The state of one attempt. The import dialog reads it, even if the file was refused."""

    options: ReadOptions = field(default_factory=ReadOptions)
    progress: Progress = field(default_factory=Progress)
    headings: frozenset[str] | None = None
    """Given for new rows: the `headings_of` their training columns. Cells then stay as typed."""
    notes: list[str] = field(default_factory=list)
    substitutions: list[str] = field(default_factory=list)
    remarks: dict[str, list[str]] = field(default_factory=dict)
    """The columns that each note still to be written is about, so a wide table gets few notes."""
    found: dict[str, str] = field(default_factory=dict)
    """The value found for each option that was left open."""
    form: str = ""
    """`text`, `workbook`, `arff`, `orange`, `libsvm`, `idx`, or `package` for SPSS and the like."""
    sheets: tuple[str, ...] = ()
    """A workbook's sheets that hold anything."""
    excerpt: dict[int, str] = field(default_factory=dict)
    """Lines by number: the first ones, and those around the table's ends or a refusal."""
    table_lines: tuple[int, int, int] = (0, 0, 0)
    """The numbers of the lines with the header, the first row and the last row; 0 for none."""

    @property
    def as_typed(self) -> bool:
        return self.headings is not None

    def count_headings(self, cells: Iterable[str]) -> int:
        """How many different headings of the training file are among these cells."""
        return len({_heading(cell) for cell in cells} & self.headings) if self.headings else 0

    def note_encoding(self, guess: str) -> None:
        self.notes.append(f"The encoding was taken to be {guess}. Check the accents.")

    def note_lines(self, what: str, lines: Sequence[int] | Ints) -> None:
        """Add a note that ends in these line numbers, if there are any."""
        if len(lines):
            noun = "lines" if len(lines) > 1 else "line"
            self.notes.append(f"{what}: {noun} {some(map(str, lines))}.")

    def note_marks(self, marks: set[str]) -> None:
        if marks:
            self.notes.append(f"Among numbers, {listed(sorted(marks))} was read as missing.")

    def remark(self, what: str, name: str, detail: str = "", *, substituted: bool = False) -> None:
        """Say this of a column. `substituted` means that cells got other values than they spell."""
        self.remarks.setdefault(what, []).append(f"'{name}' ({detail})" if detail else f"'{name}'")
        if substituted:
            self.substitutions.append(f"{what}.")

    def note_remarks(self) -> None:
        self.notes += [f"{what}: {some(where)}." for what, where in self.remarks.items()]
        self.remarks.clear()

    def adding(self, words: str, option: str, *items: str) -> Fix:
        """The fix that adds these items to a comma-separated option."""
        return Fix(words, option, ",".join(filter(None, (getattr(self.options, option), *items))))

    def distinct_names(self, names: Sequence[str]) -> list[str]:
        """Return the names with repeats numbered, and add a note of those."""
        taken, seen, result = set(names), Counter[str](), []
        if len(taken) == len(names):
            return list(names)
        for name in names:
            seen[name] += 1
            while seen[name] > 1 and f"{name}_{seen[name]}" in taken:
                seen[name] += 1
            result.append(f"{name}_{seen[name]}" if seen[name] > 1 else name)
            taken.add(result[-1])
        renamed = [new for new, old in zip(result, names, strict=True) if new != old]
        self.notes.append(f"Repeated column names were numbered: {listed(renamed)}.")
        return result


def headings_of(training: Iterable[Column]) -> frozenset[str]:
    """What stands above these columns, by which the header of a file of new rows is known."""
    texts = (text for column in training for text in (column.name, *column.notation.subheadings))
    return frozenset(map(_heading, texts)) - {""}


def _heading(text: str) -> str:
    return trimmed(split_unit(text)[0]).casefold()


def check_size(rows: int, columns: int) -> None:
    limits = {"rows": (rows, MAX_ROWS), "columns": (columns, MAX_COLUMNS)}
    for what, (count, limit) in (limits | {"cells": (rows * columns, MAX_CELLS)}).items():
        if count > limit:
            raise ReadError(
                f"The table has {count:,} {what} or more, and the limit is {limit:,}. "
                "Save a part of it, and open that."
            )


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise ReadError(
            f"The file holds more than {MAX_BYTES / 1e9:g} GB, which is the limit. "
            "Save a part of the table, and open that."
        )


def some(items: Iterable[str], most: int = 5) -> str:
    """Join the first few items with commas, and say how many more there are."""
    every = list(items)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more
