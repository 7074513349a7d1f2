"""Finds the largest block of like lines in a file, which is its table."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import fmean, median_high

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


@lru_cache(10_000)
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
    blocks = [[row for row in rows if start <= row.place < stop] for start, stop in bounds]
    # Names with one value each are nothing to learn from, so they give way to another table.
    tables = [block for block in blocks if cuts and len(block) > 1 and not _is_list(block)]
    if tables and (any(map(_has_header, tables)) or not any(map(_is_one_variable, blocks))):
        blocks = tables
    return max(blocks, key=lambda block: _size(block, block[-1].place - block[0].place + 1))


def usual_rows(block: list[Row]) -> list[Row]:
    """The largest set of rows that are alike in their width, and in where their cells end."""
    alike = defaultdict(list)
    for row in block:
        alike[len(row.cells), row.used].append(row)
    return max(alike.values(), key=lambda rows: _size(rows, len(rows)))


def _starts_table(rows: list[Row], at: int) -> bool:
    """Whether this row has new names, above rows of their own."""
    row, above, below = rows[at], rows[max(0, at - 4) : at], rows[at + 1 : at + 5]
    is_apart = row.place > above[-1].place + 1
    # A width that an earlier line has, as the header does, only shows cells that were left empty.
    is_new_width = all(rows[place].used != row.used for place in reversed(range(at)))
    is_wide = is_new_width and min(other.used for other in [row, *below]) > 2
    if is_wide and is_apart and at > 3 and _is_list(above):
        return True  # after settings, even numbers may be names
    if any(map(is_value, row.cells[:30])) or len(set(row.cells) - {""}) < row.filled:
        return False
    is_plain = is_apart and above[-1].values() and row.words(_valued(below)) > 1
    is_header = is_plain or (at > 1 and _breaks_pattern(row, above, below, is_new_width))
    return is_header and all(other.cells != row.cells for other in rows[:at])


def _breaks_pattern(row: Row, above: list[Row], below: list[Row], is_new_width: bool) -> bool:
    """Whether it is more than a row of units, or a row of data with words for its numbers."""
    last, columns = above[-1], range(min(row.used, 30))
    is_under_names = row.place == last.place + 1 and last.used >= row.used and not last.values()
    if is_under_names or row.used != median_high(other.used for other in below):
        return False
    if any(row[c] == other[c] != "" for other in above + below for c in columns):
        return False
    before, after = _valued(above), _valued(below)
    named = row.words(after) if before else 0
    if is_new_width:
        return named > 0 or (row.used > 2 and _is_list(above))
    recurring = sum(len({other[c] for other in above}) < len(above) for c in {*columns} - after)
    return named > 0 and (named == row.used or named + recurring + len(before ^ after) > 2)


def _valued(rows: list[Row]) -> set[int]:
    """The columns in which any of these rows has a value."""
    return {c for row in rows for c, cell in enumerate(row.cells[:30]) if is_value(cell)}


def _has_header(block: list[Row]) -> bool:
    usual = usual_rows(block)[0].used
    return usual > 1 and not next(row for row in block if row.used >= usual).values()


def _is_one_variable(block: list[Row]) -> bool:
    """Whether it has a header above like values, as settings have not."""
    return _has_header(block) and sum(row.values() > 0 for row in block) > 0.8 * len(block)


def _is_list(rows: list[Row]) -> bool:
    """Whether nearly all are a name with at most one value, as settings are."""
    names = [row[0] for row in rows if row.used <= 2 and not is_value(row[0])]
    return len(names) > 0.8 * len(rows) and len(set(names)) > min(10, len(rows) / 2)


def _size(rows: list[Row], lines: int) -> float:
    """Titles and settings are mostly words, in one or two cells, so those count for little."""
    some = rows[:: len(rows) // 5 + 1]
    weight = fmean((row.values() + 0.15) * min(row.filled, 3) ** 2 for row in some)
    return (lines - 0.9) * weight  # one line is hardly a block
