"""What a report is made of. All text is plain: each writer keeps it so."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from math import ceil
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from workbench.figures.plot import Plot

FIGURE_WIDTH = 800
"""In the plot's pixels. Each writer scales that to the width of its text."""

Look = Literal[
    "title", "h1", "h2", "h3", "lead", "body", "note", "warning", "caption", "reference", "code"
]  # fmt: skip


class Number(NamedTuple):
    """Pages show its text. A spreadsheet gets the value, in full."""

    value: float
    text: str
    mark: Literal["", "best", "better"] = ""
    """The best is bold, and one that is better than others is shaded."""

    def __str__(self) -> str:
        return self.text


class Interval(NamedTuple):
    low: Number
    high: Number

    def __str__(self) -> str:
        return self.low.text if self.low.value != self.low.value else f"{self.low} to {self.high}"


Cell = str | Number | Interval


def number(value: float | None, form: str = ",.0f") -> Number:
    if value is None or value != value:
        return Number(float("nan"), "undefined")
    return Number(float(value), format(value, form))


def moment_text(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%d %B %Y, %H:%M}".removeprefix("0")


def mark_of(cell: object) -> str:
    return cell.mark if isinstance(cell, Number) else ""


@dataclass(frozen=True)
class Paragraph:
    text: str
    look: Look = "body"


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    strong: int | None = None
    """The row that matters most."""
    most_shown: int = 60
    """On pages. A spreadsheet has every row."""
    meanings: Sequence[str] = ()
    """Of the columns, for the window's tooltips."""
    most_across: int = 0
    """If set, pages cut it into parts of at most so many columns, besides the first."""

    def page_parts(self) -> Iterator["Table"]:
        others = len(self.header) - 1
        step = ceil(others / ceil(others / self.most_across)) if self.most_across else others
        for start in range(1, max(others, 1) + 1, max(step, 1)):
            lines = (self.header, *self.rows[: self.most_shown])
            header, *rows = ((line[0], *line[start : start + step]) for line in lines)
            yield replace(self, header=list(map(str, header)), rows=rows)

    @property
    def numeric(self) -> list[bool]:
        """Which columns are set to the right."""
        columns = range(len(self.header))
        right = [any(not isinstance(row[c], str) for row in self.rows) for c in columns]
        # Words that began where a number ends would seem to belong to it.
        return [right[c] or (c > 0 and right[c - 1]) for c in columns]


@dataclass(frozen=True)
class Figure:
    caption: str
    plots: tuple[Callable[[], "Plot"], ...]
    """Side by side. Each is made on the GUI thread, so anything slow is computed beforehand."""
    height: int
    width: int = FIGURE_WIDTH
    """Of all together."""


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence["Part"]


Block = Paragraph | Table | Figure
Part = Block | Section


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    parts: Sequence[Part]

    def walk(self) -> Iterator[tuple[tuple[str, ...], Part]]:
        """Every part in reading order, with the titles of the sections around it."""
        return _walk(self.parts, ())

    def page_blocks(self) -> Iterator[Block]:
        """With headings and numbered captions as paragraphs, and long tables cut short."""
        tables, figures = count(1), count(1)
        headings: tuple[Look, ...] = ("h1", "h2", "h3")
        yield Paragraph(self.title, "title")
        yield Paragraph(self.subtitle, "note")
        for around, part in self.walk():
            if isinstance(part, Section):
                yield Paragraph(part.title, headings[min(len(around), 2)])
            elif isinstance(part, Paragraph):
                yield part
            elif isinstance(part, Figure):
                yield Paragraph(f"Figure {next(figures)}. {part.caption}", "caption")
                yield part
            elif part.most_shown:
                caption = f"Table {next(tables)}. {part.title}. {part.caption}".strip()
                if len(part.rows) > part.most_shown:
                    caption += (
                        f" These are the first {part.most_shown} of {len(part.rows):,} rows; "
                        "the report as XLSX has them all."
                    )
                yield Paragraph(caption, "caption")
                yield from part.page_parts()


def _walk(parts: Sequence[Part], around: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Part]]:
    for part in parts:
        yield around, part
        if isinstance(part, Section):
            yield from _walk(part.parts, (*around, part.title))
