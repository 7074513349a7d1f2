"""What a report is made of. All text is plain: each writer keeps it so."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count, zip_longest
from math import ceil, inf, nan
from typing import TYPE_CHECKING, Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

if TYPE_CHECKING:
    from workbench.figures.plot import Plot

P = TypeVar("P", bound="Plot")
Shown = ParamSpec("Shown")

FIGURE_WIDTH = 800
"""In the plot's pixels. Each writer scales that to the width of its text."""

SHORT_TABLE = 14
"""Up to so many rows stay on one page."""

Look = Literal[
    "title", "h1", "h2", "h3", "lead", "body", "note", "warning", "caption", "reference", "code"
]  # fmt: skip


class Number(NamedTuple):
    """A value with its format. Pages show it rounded, and a spreadsheet gets it in full."""

    value: float
    form: str = ",.0f"
    """As `format` takes it."""
    mark: Literal["", "best", "better"] = ""
    """The best is bold, and one that is better than others is shaded."""
    undefined: str = "undefined"
    """What stands for NaN."""
    prefix: str = ""
    """A sign that pages put before it, and that the table's caption explains."""
    least: float = -inf
    """Of a smaller value, pages say only that it is below this."""

    def __str__(self) -> str:
        if self.value < self.least:
            return f"< {self.least:g}"
        return self.prefix + format(self.value, self.form) if self.defined else self.undefined

    @property
    def defined(self) -> bool:
        return self.value == self.value

    def best_if(self, condition: object) -> "Number":
        return self._replace(mark="best") if condition else self


class Interval(NamedTuple):
    low: Number
    high: Number

    def __str__(self) -> str:
        return f"{self.low} to {self.high}" if self.low.defined else str(self.low)


class Name(NamedTuple):
    """The first cell of a row, with what the window adds to that row. Pages show only its text."""

    text: str
    key: Any = None
    """What the row is about. The window goes by this, and never by the text."""
    tip: str = ""
    tone: Literal["", "muted", "busy", "failed"] = ""
    bar: float | None = None
    """From 0 to 1. It is drawn beside the next cell."""
    ticked: bool | None = None
    """Gives the row a check box."""

    def __str__(self) -> str:
        return self.text


Cell = str | Name | Number | Interval
Row = Sequence[Cell]
"""In the window a row can be short. Its last cell then takes the rest of the width."""


def number(value: float | None, form: str = ",.0f") -> Number:
    """A cell from any kind of number. None is undefined."""
    return Number(nan if value is None else float(value), form)


def p_cell(p_value: float) -> Number:
    """A p-value as journals print it."""
    return Number(p_value, ".2g", undefined="–", least=0.001)


def name_of(row: Row) -> Name:
    return row[0] if isinstance(row[0], Name) else Name(str(row[0]), row[0])


def moment_text(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%d %B %Y, %H:%M}".removeprefix("0")


def mark_of(cell: object) -> str:
    return cell.mark if isinstance(cell, Number) else ""


@dataclass(frozen=True)
class Paragraph:
    text: str
    look: Look = "body"


@dataclass(frozen=True)
class Caption(Paragraph):
    """Its text begins with its kind and its number, as in "Table 3"."""

    look: Look = "caption"
    kind: str = ""
    number: int = 0


def _caption(kind: str, number: int, words: str) -> Caption:
    return Caption(f"{kind} {number}. {words}", kind=kind, number=number)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    caption: str = ""
    strong: int | None = None
    """The row that matters most."""
    most_shown: int = 60
    """On pages. A spreadsheet has every row."""
    meanings: Sequence[str] = ()
    """Of the columns, for the window's tooltips."""
    most_across: int = 0
    """If set, pages cut it into parts of at most so many columns, besides the first."""
    has_means: bool = False
    """Whether the last row holds means. The window keeps that row in view."""
    name: str = ""
    """A short one that suits a file, and stays the same whatever the title says."""
    dots: bool = False
    """Whether the window draws the second column as dots, with the third's intervals."""

    def dotted(self) -> "Table":
        return replace(self, dots=True)

    def only(self, *columns: int) -> "Table":
        """The same table with just the columns at these places."""
        header, *rows = ([line[at] for at in columns] for line in (self.header, *self.rows))
        meanings = [self.meanings[at] for at in columns] if self.meanings else ()
        return replace(self, header=list(map(str, header)), rows=rows, meanings=meanings)

    def explained(self) -> "Table":
        """The same table with its rows' tooltips written out in a last column."""
        rows = [(*row, name_of(row).tip) for row in self.rows]
        return replace(self, header=(*self.header, "Meaning"), rows=rows)

    def spreadsheet_columns(self) -> Iterator[tuple[str, Sequence[Cell]]]:
        """Each column's title and cells. The two ends of an interval get a column each."""
        for title, *cells in zip_longest(self.header, *self.rows, fillvalue=""):
            if any(isinstance(cell, Interval) for cell in cells):
                ends = [cell if isinstance(cell, Interval) else (cell, "") for cell in cells]
                yield f"{title}: from", [low for low, _ in ends]
                yield f"{title}: to", [high for _, high in ends]
            else:
                yield str(title), cells

    def page_parts(self) -> Iterator["Table"]:
        """The table as pages show it: cut short if it is long, and into parts if it is wide."""
        others = len(self.header) - 1
        step = ceil(others / ceil(others / self.most_across)) if self.most_across else others
        shown = replace(self, rows=self.rows[: self.most_shown])
        for start in range(1, max(others, 1) + 1, max(step, 1)):
            yield shown.only(0, *range(start, min(start + step, others + 1)))

    @property
    def numeric(self) -> list[bool]:
        """Which columns are set to the right."""
        columns = range(len(self.header))
        right = [
            any(isinstance(cell, Number | Interval) for row in self.rows for cell in row[c : c + 1])
            for c in columns
        ]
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
    title: str = ""
    """A short one, for a list in the window."""


def plot_of(
    make: Callable[[], P],
    show: Callable[Concatenate[P, Shown], object],
    *args: Shown.args,
    **kwargs: Shown.kwargs,
) -> Callable[[], P]:
    """One plot of a figure: how to make it, and the method that shows it the other arguments."""

    def drawn() -> P:
        show(plot := make(), *args, **kwargs)
        return plot

    return drawn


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

    def page_blocks(self, cut_across: bool = True) -> Iterator[Block]:
        """Yields what pages show: headings and captions as paragraphs, and tables cut to size.

        A writer that measures the columns itself can have wide tables left whole.
        """
        tables, figures = count(1), count(1)
        headings: tuple[Look, ...] = ("h1", "h2", "h3")
        yield Paragraph(self.title, "title")
        yield Paragraph(self.subtitle, "note")
        for around, part in self.walk():
            heading = headings[min(len(around), 2)]
            if isinstance(part, Section):
                yield Paragraph(part.title, heading)
            elif isinstance(part, Paragraph):  # A view cannot know how deep its heading stands.
                yield replace(part, look=heading) if part.look == "h2" else part
            elif isinstance(part, Figure):
                yield _caption("Figure", next(figures), part.caption)
                yield part
            elif part.most_shown:
                caption = f"{part.title}. {part.caption}".strip()
                if len(part.rows) > part.most_shown:
                    caption += (
                        f" These are the first {part.most_shown} of {len(part.rows):,} rows; "
                        "the report as XLSX has them all."
                    )
                yield _caption("Table", next(tables), caption)
                yield from (part if cut_across else replace(part, most_across=0)).page_parts()


def _walk(parts: Sequence[Part], around: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Part]]:
    for part in parts:
        yield around, part
        if isinstance(part, Section):
            yield from _walk(part.parts, (*around, part.title))
