"""Where the table lies among a file's lines: under titles and units, above totals and notes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, pairwise

from workbench.engine.data.formulas import unguarded
from workbench.engine.data.reading.dates import parse_date
from workbench.engine.data.reading.hiding import CONTINUED, reveal
from workbench.engine.data.reading.lines import Lines
from workbench.engine.data.reading.numbers import PLAIN, is_mark, parse_number
from workbench.engine.data.reading.options import AUTO, Fix, ReadError
from workbench.engine.data.reading.reading import Reading, check_size
from workbench.engine.data.reading.units import as_unit

NO_ROWS = "The file has no rows of data. Save or export the table again."

_COMMENT = re.compile(r"#+(?:\s(?!of )|$)|##|```|% |// ")
_USUAL_NAME = re.compile(r"class|label|target|y|id|name|sample|species|group|type", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|sd|std|st\.? ?dev)[:.]?",
    re.IGNORECASE,
)


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_blank(line: str, delimiter: str) -> bool:
    return not line.strip(f"{delimiter} \t\xa0{CONTINUED}")


def sample_size(width: int) -> int:
    """Return how many lines to study. Titles are long only above narrow tables."""
    return max(8, min(200, 800 // width))


@dataclass(frozen=True)
class Row:
    place: int
    cells: list[str]

    @property
    def used(self) -> int:
        """Its width without the empty cells at its end."""
        return next((i for i in range(len(self.cells), 0, -1) if self.cells[i - 1]), 0)

    @property
    def filled(self) -> int:
        """The number of cells that are not empty."""
        return len(self.cells) - self.cells.count("")

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Layout:
    """Finds `header`, `width`, and the lines from `start` to `stop` that hold the rows."""

    def __init__(self, lines: Lines, delimiter: str, reading: Reading) -> None:
        self._lines, self._delimiter, self._reading = lines, delimiter, reading
        self._first = max(0, reading.options.first_line - 1)
        places = range(self._first, len(lines))
        widths = [lines[p].count(delimiter) + 1 for p in islice(self._content(places), 400)]
        if not widths:
            raise ReadError(NO_ROWS)
        # The later lines speak for the table, since titles come first.
        counts = Counter(widths[len(widths) // 4 :])
        if len(set(widths[-4:])) == 1 and widths[-1] > 1:
            del counts[1]
        self.width = max(counts, key=lambda width: (counts[width] * min(width, 3), width))
        check_size(len(lines), self.width)
        skipped = next(i for i, width in enumerate(widths) if width == self.width)
        self._rows = self._split(places, skipped + sample_size(self.width))
        self._study_columns()
        self._data = [row for row in self._rows if not self.measured or self._has_values(row)]
        self.header: Row | None = None
        self.subheadings: list[Row] = []
        self.remarks: set[int] = set()
        """The places of the totals and notes that stay among new rows, but are not scored."""
        self.start = self._find_start()
        self.stop = self._find_stop()
        self.sample = [row for row in self._rows if self.start <= row.place < self.stop]
        self.names = self._names()

    def _content(self, places: range) -> Iterable[int]:
        lines = self._lines
        return (
            p for p in places if not (is_blank(lines[p], self._delimiter) or is_comment(lines[p]))
        )

    def _split(self, places: range, most: int) -> list[Row]:
        return [self._row(p, self._lines[p]) for p in islice(self._content(places), most)]

    def _row(self, place: int, line: str) -> Row:
        cells = line.split(self._delimiter)
        return Row(place, [reveal(cell).strip() for cell in cells])

    def _study_columns(self) -> None:
        full = [row for row in self._rows if len(row.cells) == self.width]
        body = full[len(full) // 2 :][-30:] if len(full) > 8 else full[1:] or full
        self._usual_fill = sorted(row.filled for row in body)[len(body) // 2]
        self.measured: list[int] = []
        """The columns of numbers or dates. Words in them give a header away."""
        self.labelled: list[int] = []
        # The ends of a wide table tell all that there is to know.
        for column in (c for c in range(self.width) if min(c, self.width - c) < 100):
            votes = [_is_value(row[column]) for row in body if not is_mark(row[column])]
            if votes:
                is_measured = 2 * sum(votes) >= len(votes)
                (self.measured if is_measured else self.labelled).append(column)

    def _words(self, row: Row) -> int:
        return sum(not (is_mark(row[c]) or _is_value(row[c])) for c in self.measured)

    def _has_values(self, row: Row) -> bool:
        return any(_is_value(row[column]) for column in self.measured)

    def _recurring(self, row: Row) -> int:
        """How many of its labels other rows have too. A header's names occur once."""
        others = [other for other in self._data if other.cells != row.cells]
        return sum(any(other[c] == row[c] for other in others) for c in self.labelled if row[c])

    def _spans(self, row: Row) -> bool:
        return len(row.cells) >= self.width - 1 and 2 * row.filled > self._usual_fill

    def _find_start(self) -> int:
        options, rows = self._reading.options, self._rows
        known = self._known_header()
        top = 0 if options.first_line else self._top() if known is None else known
        first, below = rows[top], rows[top + 1 :]
        is_header = top == known or self._is_header(first, below)
        if options.header == "yes" or (options.header == AUTO and is_header):
            self.header = first
        elif options.header == AUTO:
            self.header = self._commented_header(first)
            above = rows[top - 1]
            next_to = top and above.place == first.place - 1
            if not self.header and next_to and self._fails_as_header(above):
                raise ReadError(
                    f"This looks like a header of {above.used} names, but the rows below it have "
                    f"{self.width} cells. Give every column a name, or check the separator.",
                    Fix("Read the rows without names", "header", "no"),
                    line=above.place + 1,
                )
        if options.header == AUTO:
            self._reading.found["header"] = "yes" if self.header else "no"
            if not self.header:
                self._reading.notes.append(
                    "The first row looks like data, so columns were numbered."
                )
        titles = range(self._first, (self.header or first).place)
        self._reading.note_lines("Text above the table was left out", self._written(titles))
        if self.header is not first:
            return first.place
        for row in below[: min(3, len(below) - 1 + self._reading.as_typed)]:
            if not (self._is_units(row, first) and self._may_leave_out(row)):
                break
            self.subheadings.append(row)
        self._reading.note_lines(
            "Units or notes under the header were left out", [r.place + 1 for r in self.subheadings]
        )
        return [first, *self.subheadings][-1].place + 1

    def _known_header(self) -> int | None:
        """Among new rows, the first row with most names of the training file, if it has enough."""
        headings = self._reading.headings
        if not headings or self._reading.options.header == "no":
            return None
        counts = [self._reading.count_headings(r.cells) * self._spans(r) for r in self._rows]
        best = counts.index(max(counts))
        return best if 2 * counts[best] > min(len(headings), self._rows[best].filled) else None

    def _may_leave_out(self, row: Row) -> bool:
        """A new row may have words in place of all its numbers, so it takes more to be units."""
        if not self._reading.as_typed or self.subheadings or not self._words(row):
            return True
        cells = [row[column] for column in self.measured]
        is_unit = (as_unit(cell) or cell.startswith(("(", "[")) for cell in cells)
        return any(is_unit) or self._reading.count_headings(cells) > 0

    def _top(self) -> int:
        """Of the rows down to the first row of data, the one that names most columns."""
        rows = self._rows
        spanning = [i for i, row in enumerate(rows) if self._spans(row)] or [0]
        if not self.measured:
            # Nothing tells a header from data here, but a title leaves cells empty.
            wanted = min(self._usual_fill, max(2, self._usual_fill - 1))
            return next((i for i in spanning if rows[i].filled >= wanted), spanning[0])
        data = (
            i
            for i, after in pairwise([*spanning, spanning[-1]])
            if not self._words(rows[i])
            and self._has_values(rows[i])
            and (self._has_values(rows[after]) or not self._words(rows[after]))
        )
        first_data = next(data, spanning[0])
        above = [i for i in spanning if i < first_data and self._words(rows[i])]
        fallback = next(i for i in spanning if len(rows[i].cells) == self.width or i >= first_data)
        return max(
            above,
            key=lambda i: (
                rows[i].filled + (not rows[i][0]),
                not self._has_values(rows[i]),
                self._is_named(rows[i]),
            ),
            default=fallback,
        )

    def _is_named(self, row: Row) -> bool:
        """Names differ from each other; the group names that may stand above them repeat."""
        return 3 * len(set(row.cells)) > 2 * len(row.cells)

    def _is_header(self, row: Row, below: list[Row]) -> bool:
        recurring = self._recurring(row)
        if not self.measured:
            if self._reading.count_headings(["column_1", "column_2"]) == 2:
                return False  # nor had the training file a header
            return 2 * recurring < len(self.labelled) or not recurring
        if words := self._words(row):
            return not recurring or 2 * words > len(self.measured)
        if recurring:
            return False
        # Years and wavelengths make names too.
        if any(_USUAL_NAME.fullmatch(row[column]) for column in self.labelled):
            return True
        if not self._has_values(row):
            return bool(self.labelled)
        steps = self._steps(row)
        return _is_series(steps) and not any(_is_series(self._steps(other)) for other in below[:5])

    def _steps(self, row: Row) -> list[float]:
        numbers = (parse_number(cell) for cell in row.cells)
        return [b - a for a, b in pairwise(n.value("point") for n in numbers if n)]

    def _is_units(self, row: Row, header: Row) -> bool:
        if self._has_values(row) or self._recurring(row):
            return False
        words = self._words(row)
        labels = [row[c] for c in self.labelled if not is_mark(row[c]) and row[c] != header[c]]
        if not words:
            return not labels and all(set(cell) <= set("-–") for cell in row.cells)
        # One word could as well be a stray cell in the first row of data.
        return words > 1 or all(label[0] in "([" for label in labels)

    def _commented_header(self, first: Row) -> Row | None:
        line = self._lines[first.place - 1] if first.place > self._first else ""
        row = self._row(first.place - 1, line.lstrip("#% \t"))
        return row if is_comment(line) and row.used == first.used > 1 else None

    def _fails_as_header(self, row: Row) -> bool:
        return self._delimiter != " " and row.filled > 1 and not any(map(_is_value, row.cells))

    def _find_stop(self) -> int:
        ending = self._split(
            range(len(self._lines) - 1, self.start - 1, -1), sample_size(self.width)
        )
        stop = len(self._lines)
        for count, row in enumerate(ending[:-1], 1):
            if not self._is_footer(row, ending[count:]):
                break
            is_total = len(row.cells) == self.width and self._has_values(row)
            if self._reading.as_typed and (is_total or self.remarks):
                self.remarks.add(row.place)
            else:
                stop = row.place
        below = self._written(range(stop, len(self._lines)))
        self._reading.note_lines("Totals or notes below the table were left out", below)
        return stop

    def _is_footer(self, row: Row, above: list[Row]) -> bool:
        column, text = next(((c, cell) for c, cell in enumerate(row.cells) if cell), (0, ""))
        if self.width == 1 or _is_value(text) or any(other[column] == text for other in above):
            return False
        if _SUMMARY.fullmatch(text):
            labels = [c for c in self.labelled if c != column and not is_mark(row[c])]
            return bool(self.measured) and not labels
        is_sentence = text.count(" ") > 2 or ": " in text or text.endswith(":")
        if len(row.cells) >= self.width:
            return is_sentence and row.filled == 1 and column == 0
        # A short last row could also be one that was cut off, which must not go unnoticed.
        is_remark = " " in text or 0 in self.measured or row.place > above[0].place + 1
        has_data = self._has_values(row) if self.measured else row.filled > 1
        return is_sentence or (is_remark and not has_data)

    def _written(self, places: range) -> list[int]:
        return [p + 1 for p in places if not is_blank(self._lines[p], self._delimiter)]

    def _names(self) -> list[str]:
        """One for each column; empty where the file gives none."""
        if not self.sample:
            raise ReadError(NO_ROWS)
        if not self.header:
            return [""] * self.width
        names = [" ".join(name.split()) for name in self.header.cells]
        if self._reading.form == "text":
            names = list(map(unguarded, names))
        used, firsts = self.header.used, [row[0] for row in self.sample]
        distinct = len(set(firsts)) == len(firsts)
        longer = [len(row.cells) > len(names) and row.used > used for row in self.sample]
        if len(names) == self.width - 1 and distinct and 2 * sum(longer) > len(longer):
            names.insert(0, "")  # R leaves out the name of its row names
        elif len(names) < self.width:
            self.width = len(names)
        self.width = max(self.width, used)
        if not names[0] and distinct and all(firsts):
            names[0] = "row_id"
            self._reading.notes.append("The unnamed first column names the rows: it is 'row_id'.")
        return (names + [""] * self.width)[: self.width]

    def sampled_numbers(self) -> list[str]:
        """The sampled cells of the columns that hold numbers or dates."""
        return [row[column] for row in self.sample for column in self.measured]


def _is_value(text: str) -> bool:
    if PLAIN.fullmatch(text):
        return True
    number = parse_number(text)
    # "450 nm" may well be a name, but then the cells below it have no unit.
    return not number.unit.isalpha() if number else parse_date(text) is not None


def _is_series(steps: list[float]) -> bool:
    """Evenly spaced, or rising or falling for longer than chance allows."""
    if len(steps) < 2 or not (min(steps) > 0 or max(steps) < 0):
        return False
    return len(steps) > 7 or max(steps) - min(steps) < 1e-6
