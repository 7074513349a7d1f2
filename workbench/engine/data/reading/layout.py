"""Where the table lies among a file's lines: under titles and units, above totals and notes."""

import re
from itertools import accumulate, dropwhile, pairwise, takewhile
from statistics import median_high

from workbench.engine.data.formulas import unguarded
from workbench.engine.data.reading.blocks import (
    NO_ROWS,
    Row,
    is_blank,
    is_comment,
    is_value,
    rows_at,
    sample_size,
    table_block,
    usual_rows,
)
from workbench.engine.data.reading.lines import Lines
from workbench.engine.data.reading.numbers import is_mark, parse_number
from workbench.engine.data.reading.options import AUTO, Fix, ReadError
from workbench.engine.data.reading.reading import Reading, check_size
from workbench.engine.data.reading.units import as_unit

_USUAL_NAME = re.compile(r"class|label|target|y|id|name|sample|species|group|type", re.IGNORECASE)
SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|mittelwert|moyenne|median|s\.?d"
    r"|std|st(?:andard|d)?\.? ?(?:dev(?:iation)?|err(?:or)?)"
    # These may as well name a sample, so they count only beside another.
    r"|(?P<weak>min(?:imum)?|max(?:imum)?|n|count|sem?|%? ?(?:cv|rsd) ?%?|var(?:iance)?|range"
    r"|q[13]|iqr))[:.]?(?: ?[(±].*)?",
    re.IGNORECASE,
)
SUMMARY_WORD = re.compile(r"\b(?:(?:sub)?totals?$|mean|average|median|sd|(?:over)?all)\b", re.I)
_MOST_SUBHEADINGS = 10


class Layout:
    """Finds `header`, `width`, and the lines from `start` to `stop` that hold the rows."""

    def __init__(self, lines: Lines, delimiter: str, reading: Reading) -> None:
        self._lines, self._delimiter, self._reading = lines, delimiter, reading
        options = reading.options
        self._first = max(0, options.first_line - 1)
        end = min(options.last_row or len(lines), len(lines))
        pinned = [n - 1 for n in (options.first_line, options.first_row, options.last_row) if n]
        if pinned != sorted(pinned) or options.first_row > len(lines):
            raise ReadError(
                "The file must have the table's start, first row and last row, in that order.",
                Fix("Find the first row", "first_row", 0),
                Fix("Find the last row", "last_row", 0),
            )
        body = range(max(self._first, options.first_row - 1), end)
        parts = dict.fromkeys((range(self._first, end), body, body[::-1]))
        found = {part: list(rows_at(lines, part, delimiter)) for part in parts}
        studied = {row.place: row for rows in found.values() for row in rows}
        self._block = table_block([studied[place] for place in sorted(studied)], pinned)
        early = {row.place for row in found[body]}
        self._study_columns([row for row in self._block if row.place in early] or self._block)
        check_size(len(lines), self.width)
        self.header: Row | None = None
        self.subheadings: list[Row] = []
        self.remarks: set[int] = set()
        """The places of the totals and notes that stay among new rows, but are no cases."""
        self.start = self._find_start()
        if not (rows := [row for row in self._block if row.place >= self.start]):
            raise ReadError(NO_ROWS)
        self.stop = end if options.last_row else self._find_stop(rows)
        while is_blank(lines[self.stop - 1], delimiter):
            self.stop -= 1
        below = self._written(self.stop, len(lines))
        reading.note_lines("Totals or notes below the table were left out", below)
        self.inner_totals = [r.place + 1 for r in rows if r.place < self.stop and self._sums_up(r)]
        """The lines between rows of data that are laid out like totals."""
        self.sample = [row for row in rows[: sample_size(self.width)] if row.place < self.stop]
        self.names = self._names()
        header_line = self.header.place + 1 if self.header else 0
        reading.table_lines = (header_line, self.start + 1, self.stop)

    def _study_columns(self, rows: list[Row]) -> None:
        usual = usual_rows(rows)
        self.width, self._usual_fill = len(usual[0].cells), median_high(r.filled for r in usual)
        full = [row for row in rows if len(row.cells) == self.width and self._spans(row)] or usual
        body = full[len(full) // 2 :][:30] if len(full) > 8 else full[1:] or full
        if body[-1].values() > 1:
            body = list(dropwhile(lambda row: not row.values(), body))  # units, in a short table
        self.measured: list[int] = []
        """The columns of numbers or dates. Words in them give a header away."""
        self.labelled: list[int] = []
        # The ends of a wide table tell all that there is to know.
        for column in (c for c in range(self.width) if min(c, self.width - c) < 100):
            if votes := [is_value(row[column]) for row in body if not is_mark(row[column])]:
                (self.measured if 2 * sum(votes) >= len(votes) else self.labelled).append(column)
        early = full[: sample_size(self.width)]
        self._data = [row for row in early if not self.measured or self._has_values(row)]

    def _words(self, row: Row) -> int:
        return row.words(self.measured)

    def _has_values(self, row: Row) -> bool:
        return any(is_value(row[column]) for column in self.measured)

    def _recurring(self, row: Row) -> int:
        """How many of its labels other rows have too. A header's names occur once."""
        others = [other for other in self._data if other.cells != row.cells]
        return sum(any(other[c] == row[c] for other in others) for c in self.labelled if row[c])

    def _spans(self, row: Row) -> bool:
        return len(row.cells) >= self.width - 1 and 2 * row.filled > self._usual_fill

    def _find_start(self) -> int:
        reading, options = self._reading, self._reading.options
        known = self._known_header()
        first = self._block[0] if options.first_line else known or self._top()
        below = [row for row in self._block if row.place > first.place]
        if first.place + 1 >= options.first_row > 0:
            first = next((row for row in self._block if row.place + 1 >= options.first_row), first)
        elif options.header == "yes":
            self.header = first
        elif options.header == AUTO:
            is_header = first is known or self._is_header(first, below)
            self.header = first if is_header else self._header_above(first)
        if options.header == AUTO:
            reading.found["header"] = "yes" if self.header else "no"
            if not self.header:
                reading.notes.append("The first row looks like data, so columns were numbered.")
        start = max(first.place, options.first_row - 1)
        titles = self._written(self._first, self.header.place if self.header else start)
        reading.note_lines("Text above the table was left out", titles)
        if self.header is not first:
            return start
        if options.first_row:
            under = [row for row in below if row.place < start]
        else:
            most = min(_MOST_SUBHEADINGS, len(below) - 1 + reading.as_typed)
            under = list(
                takewhile(lambda r: self._is_subheading(r, first, r is not below[0]), below[:most])
            )
            start = [first, *under][-1].place + 1
        self.subheadings = under[:_MOST_SUBHEADINGS]
        what = "Units or notes under the header were left out"
        reading.note_lines(what, [row.place + 1 for row in under])
        return start

    def _known_header(self) -> Row | None:
        """Among new rows, the first row with most names of the training file, if it has enough."""
        headings, count = self._reading.headings, self._reading.count_headings
        if not headings or self._reading.options.header == "no":
            return None
        rows = list(filter(self._spans, self._block))[: sample_size(self.width)] or self._block
        best = max(rows, key=lambda row: count(row.cells))
        return best if 2 * count(best.cells) > min(len(headings), best.filled) else None

    def _top(self) -> Row:
        """Of the rows down to the first row of data, the one that names most columns."""
        spanning = list(filter(self._spans, self._block)) or self._block
        if not self.measured:
            # Nothing tells a header from data here, but a title leaves cells empty.
            wanted = min(self._usual_fill, max(2, self._usual_fill - 1))
            return next((row for row in spanning if row.filled >= wanted), spanning[0])
        data = (
            row
            for row, after in pairwise([*spanning, spanning[-1]])
            if not self._words(row)
            and self._has_values(row)
            and (self._has_values(after) or not self._words(after))
        )
        first = next(data, spanning[0])
        captions = accumulate(row.used == 1 for row in self._block)
        ranks = {
            row: (
                row.used <= self.width,
                bool(row[0]) or not self._recurring(row),  # a survey's answers, under its questions
                sum(bool(row[c]) or not c for c in self.measured + self.labelled),
                not self._has_values(row),
                3 * len(set(row.cells)) > 2 * row.filled,  # group names repeat, and names do not
                captions_above,  # a caption parts the table from the lines above it
            )
            for row, captions_above in zip(self._block, captions, strict=True)
            if row.place < first.place and self._spans(row) and self._words(row)
        }
        even = next((row for row in spanning if len(row.cells) == self.width), first)
        return max(ranks, key=ranks.__getitem__, default=min(even, first, key=lambda r: r.place))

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

    def _is_subheading(self, row: Row, header: Row, follows_another: bool) -> bool:
        is_training = not self._reading.as_typed
        if self._has_values(row):
            return is_training and self._sums_up(row)
        # A survey lists its answers under its questions, and has nothing under the first name.
        is_indented = not row[0] and row.filled > 1 and all(other[0] for other in self._data[1:])
        if is_indented and len(self.measured) > 1:
            return is_training or self._reading.count_headings(row.cells) > 1
        if self._recurring(row):
            return False
        cells = [row[column] for column in self.measured or self.labelled]
        words = self._words(row) + sum(" " in cell and cell[-1] == "?" for cell in row.cells)
        labels = [row[c] for c in self.labelled if not is_mark(row[c]) and row[c] != header[c]]
        if follows_another and is_training and len(labels) > 1 and not any(cells):
            return True  # more about the columns of labels
        if not words:
            return not labels and all(set(cell) <= set("-–") for cell in row.cells)
        # A new row may have words in place of all its numbers, so it takes more to be units.
        units = (as_unit(cell) or cell.startswith(("(", "[", "{")) for cell in cells)
        if not (is_training or any(units) or self._reading.count_headings(cells)):
            return False
        # One word could as well be a stray cell in the first row of data.
        return words > 1 or all(label[0] in "([" for label in labels)

    def _header_above(self, first: Row) -> Row | None:
        """The line above a row of data may be a header in a comment, or one that does not fit."""
        line = self._lines[first.place - 1] if first.place > self._first else ""
        row = Row(first.place - 1, line.lstrip("#% \t"), self._delimiter)
        if is_comment(line):
            return row if row.used == first.used > 1 else None
        if row.filled > 1 and not row.values(range(row.used)):
            raise ReadError(
                f"This looks like a header of {row.used} names, but the rows below it have "
                f"{self.width} cells. Give every column a name, or check the separator.",
                Fix("Read the rows without names", "header", "no"),
                line=row.place + 1,
            )
        return None

    def _find_stop(self, rows: list[Row]) -> int:
        """After the last full row, the first total or remark starts the footer."""
        totals, at = set[Row](), len(rows) - 1
        while at > 0 and (self._is_total(rows, at) or not self._is_full(rows[at])):
            totals.update([rows[at]] if self._is_total(rows, at) else ())
            at -= 1
        gaps = (i for i in range(at + 1, len(rows)) if rows[i].place > rows[i - 1].place + 1)
        gap = next(gaps, len(rows))
        for i, row in enumerate(rows[at + 1 :], at + 1):
            is_list = i == gap < len(rows) - 1 and not any(map(self._spans, rows[i:]))
            if row in totals or is_list or self._is_remark(row, rows[:i], is_apart=i >= gap):
                footer = rows[min(i, gap) :]
                break
        else:
            return rows[-1].place + 1
        even = [r.place for r in totals if len(r.cells) == self.width and self._has_values(r)]
        if self._reading.as_typed and even:
            self.remarks.update(row.place for row in footer if row.place <= max(even))
            return max(even) + 1
        return footer[0].place

    def _is_full(self, row: Row) -> bool:
        values, is_filled = row.values(self.measured), row.filled >= self._usual_fill
        if not self.measured:
            return is_filled
        return values > self._words(row) and (is_filled or values > 1)

    def _sums_up(self, row: Row) -> bool:
        """Whether it has only numbers and a title such as "Mean wet", where data has labels."""
        labels = [row[column] for column in self.labelled if row[column]]
        if len(labels) > 1 or len(self.labelled) < 2 or row.filled >= self._usual_fill:
            return False
        return bool(SUMMARY_WORD.search(labels[0] if labels else row[0]))

    def _is_total(self, rows: list[Row], at: int) -> bool:
        def title(row: Row) -> re.Match[str] | None:
            words = [cell for cell in row.cells[:100] if not (is_mark(cell) or is_value(cell))]
            return SUMMARY.fullmatch(words[0]) if len(words) == 1 else None

        if self.measured and (self._sums_up(rows[at]) or self._is_unnamed_apart(rows, at)):
            return True
        if not self.measured or not (own := title(rows[at])):
            return False
        is_new = not any(own[0] in row.cells for row in rows[:at])
        return is_new and (not own["weak"] or sum(map(bool, map(title, rows[at - 1 : at + 2]))) > 1)

    def _is_unnamed_apart(self, rows: list[Row], at: int) -> bool:
        """Whether it is among a few rows after a gap that lack the first cell and all labels."""
        while at > 0 and not any(rows[at][column] for column in (0, *self.labelled)):
            if rows[at].place > rows[at - 1].place + 1:
                return len(rows) - at < 5 and all(row[0] for row in rows[:at])
            at -= 1
        return False

    def _is_remark(self, row: Row, above: list[Row], is_apart: bool) -> bool:
        column, text = next(((c, cell) for c, cell in enumerate(row.cells) if cell), (0, "0"))
        if self.width == 1 or is_value(text) or any(other[column] == text for other in above):
            return False
        is_sentence = text.count(" ") > 2 or ": " in text or text[-1] == ":" or text[0] in "!*(~["
        if len(row.cells) >= self.width:
            is_alone = row.used == 1 and (is_sentence or (is_apart and " " in text))
            is_setting = text[-1] == ":" or (is_apart and self._words(row) > 0)
            return is_alone or (is_setting and not self._spans(row))
        # A short last row could also be one that was cut off, which must not go unnoticed.
        has_data = self._has_values(row) if self.measured else row.filled > 1
        return is_sentence or ((is_apart or " " in text or 0 in self.measured) and not has_data)

    def _written(self, start: int, stop: int) -> list[int]:
        return [p + 1 for p in range(start, stop) if not is_blank(self._lines[p], self._delimiter)]

    def _names(self) -> list[str]:
        """One for each column; empty where the file gives none."""
        if not self.header:
            return [""] * self.width
        names = [" ".join(name.split()) for name in self.header.cells]
        for row in self.subheadings[:1]:
            names[1:] = [name or row[column] for column, name in enumerate(names[1:], 1)]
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


def _is_series(steps: list[float]) -> bool:
    """Evenly spaced, or rising or falling for longer than chance allows."""
    if len(steps) < 2 or not (min(steps) > 0 or max(steps) < 0):
        return False
    return len(steps) > 7 or max(steps) - min(steps) < 1e-6
