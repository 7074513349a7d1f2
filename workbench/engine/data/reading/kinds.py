"""Chooses the kind of each column, when the file does not declare it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.engine.data.reading import date_columns
from workbench.engine.data.reading.cells import Cells, Spelled, texts_of
from workbench.engine.data.reading.dates import from_day_numbers, order_shown, parse_date
from workbench.engine.data.reading.label_columns import label_column, labelled
from workbench.engine.data.reading.number_columns import number_column, without_codes
from workbench.engine.data.reading.options import items_of
from workbench.engine.data.reading.reading import Reading
from workbench.engine.data.table import Column, Kind, Notation
from workbench.engine.runtime.arrays import Floats, Ints


@dataclass
class Kinds:
    """Tries numbers, then dates, then labels. What one column shows settles doubts in others."""

    reading: Reading
    line_numbers: Ints
    decimal: str
    """`point` or `comma`; empty if nothing shows which."""
    marks: set[str]
    """The file's own marks for a missing value, such as R's NA. They count among labels too."""

    def columns(self, names: Sequence[str], read: Sequence[Floats | Cells]) -> list[Column]:
        reading, notation = self.reading, Notation(decimal=self.decimal)
        as_labels, missing = items_of(reading.options.as_labels), items_of(reading.options.missing)
        typed, rest = {}, []
        for name, cells in zip(names, read, strict=True):
            reading.progress.check()
            if not isinstance(cells, Cells):
                values = without_codes(name, cells, reading)
                typed[name] = Column(name, Kind.NUMERIC, values, notation=notation)
                if date_columns.are_days(name, values, reading):
                    typed[name] = Column(name, Kind.DATE, from_day_numbers(values))
                continue
            texts = ["" if t in missing else t for t in texts_of(cells.spellings, reading)]
            if name in as_labels:
                typed[name] = labelled(name, cells, [text or None for text in texts])
                continue
            column = Spelled(name, cells, texts, self.line_numbers, reading, name == names[-1])
            bare = date_columns.days_spelled_out(replace(column, texts=list(map(str.strip, texts))))
            if numbers := number_column(bare, self.decimal, self.marks):
                typed[name] = numbers
            else:
                rest.append((column, bare, bare.parse_most(parse_date)))
        order = order_shown(date for *_, dates in rest for date in dates or ())
        for column, bare, dates in rest:
            typed[column.name] = (
                date_columns.date_column(bare, dates, order)
                if dates
                else label_column(column, self.marks)
            )
        reading.note_remarks()
        return [typed[name] for name in names]
