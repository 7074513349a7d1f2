"""Finds the largest block of like lines in a file, which is its table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from workbench.engine.data.reading.dates import parse_date
from workbench.engine.data.reading.hiding import CONTINUED, reveal
from workbench.engine.data.reading.lines import Lines
from workbench.engine.data.reading.numbers import PLAIN, is_mark, parse_number
from workbench.engine.data.reading.options import ReadError

NO_ROWS = "The file has no rows of data. Save or export the table again."

_COMMENT = re.compile(r"#+(?:\s(?!of )|$)|##|```|% |// ")
_STUDIED_CELLS = 25_000


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_blank(line: str, delimiter: str) -> bool:
    return not line.strip(f"{delimiter} \t\xa0{CONTINUED}")


def is_value(text: str) -> bool:
    if PLAIN.fullmatch(text):
        return True
    number = parse_number(text)
    # "450 nm" may well be a name, but then the cells below it have no unit.
    return not number.unit.isalpha() if number else parse_date(text) is not None


def sample_size(width: int) -> int:
    """Return how many rows to study cell by cell."""
    return max(8, min(200, 800 // width))


class Row:
    def __init__(self, place: int, line: str, delimiter: str) -> None:
        self.place, self.cells = place, line.split(delimiter)
        if not (line.isascii() and "".join(self.cells).isprintable()) or " " in line:
            self.cells = [reveal(cell).strip() for cell in self.cells]
        self.filled = len(self.cells) - self.cells.count("")
        self.used = next((i for i in range(len(self.cells), 0, -1) if self.cells[i - 1]), 0)
        """Its width without the empty cells at its end."""

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def values(self, columns: Iterable[int] = range(30)) -> int:
        """The number of these cells that are numbers or dates."""
        return sum(is_value(self[column]) for column in columns if self[column])

    def words(self, columns: Iterable[int]) -> int:
        return sum(not (is_mark(self[column]) or is_value(self[column])) for column in columns)


def rows_at(lines: Lines, places: Iterable[int], delimiter: str) -> Iterator[Row]:
    """The first of these lines that are neither blank nor comments, as many as are studied."""
    rows = cells = 0
    for place in places:
        if not (is_blank(line := lines[place], delimiter) or is_comment(line)):
            yield (row := Row(place, line, delimiter))
            rows, cells = rows + 1, cells + row.filled + 10  # a line costs as much as ten cells
            if rows > 20 and cells > _STUDIED_CELLS:
                return


def table_block(rows: list[Row], pinned: Sequence[int]) -> list[Row]:
    """Cut the rows at each new header. Return the largest part, or that with the pinned lines."""
    if not rows:
        raise ReadError(NO_ROWS)
    wide = [row for row in rows if row.filled > 1]
    cuts = [row.place for i, row in enumerate(wide[1:-1], 1) if _starts_table(wide, i)]
    cuts = [cut for cut in cuts if not (pinned and min(pinned) < cut <= max(pinned))]
    bounds = list(pairwise([0, *cuts, rows[-1].place + 1]))
    if pinned:
        bounds = [(start, stop) for start, stop in bounds if start <= min(pinned)][-1:]
    blocks = ([row for row in rows if start <= row.place < stop] for start, stop in bounds)
    return max(blocks, key=lambda block: _size(block, block[-1].place - block[0].place + 1))


def usual_rows(block: list[Row]) -> list[Row]:
    """The largest set of rows that are alike in their width, and in where their cells end."""
    alike = defaultdict(list)
    for row in block:
        alike[len(row.cells), row.used].append(row)
    return max(alike.values(), key=lambda rows: _size(rows, len(rows)))


def _starts_table(rows: list[Row], at: int) -> bool:
    """Whether, after values and a gap, new names stand above values."""
    above, row, below = rows[at - 1 : at + 2]
    if row.place == above.place + 1 or row.values() or not above.values():
        return False
    named = row.words(c for c, cell in enumerate(below.cells[:30]) if is_value(cell))
    is_header = named > 1 and len(set(row.cells) - {""}) == row.filled
    return is_header and all(other.cells != row.cells for other in rows[:at])


def _size(rows: list[Row], lines: int) -> float:
    """Titles and settings are mostly words, in one or two cells, so those count for little."""
    some = rows[:: len(rows) // 5 + 1]
    weight = fmean((row.values() + 0.15) * min(row.filled, 3) ** 2 for row in some)
    return (lines - 0.9) * weight  # one line is hardly a block
