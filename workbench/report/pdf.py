"""A report on A4 pages. Everything is cut into strips of one line, which are then dealt to pages.

Qt's own documents cannot hold vector figures, nor keep a caption with what it describes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QLineF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPen,
    QTextLayout,
    QTextOption,
)

from workbench.engine.data.wording import shortened
from workbench.engine.runtime.progress import Progress
from workbench.figures.drawing import Drawing, pdf_writer
from workbench.figures.style import ACCENT, ACCENT_TINT, BLANK, INK, LINE, MUTED
from workbench.report.document import (
    FIGURE_WIDTH,
    SHORT_TABLE,
    Cell,
    Figure,
    Look,
    Paragraph,
    Report,
    Table,
    mark_of,
)

_LEFT, _TOP, _WIDTH, _HEIGHT = 67, 64, 660, 980
_ZOOM = _WIDTH / FIGURE_WIDTH
_PAD = 5


class _Style(NamedTuple):
    size: int
    above: int
    colour: str = INK
    strong: bool = False
    leads: bool = False
    """Whether it stays with what follows."""
    fill: str = ""
    family: str = "Inter"

    @property
    def font(self) -> QFont:
        font = QFont([self.family, "Consolas", "Menlo"] if self.family != "Inter" else ["Inter"])
        font.setPixelSize(self.size)
        font.setWeight(QFont.Weight.DemiBold if self.strong else QFont.Weight.Normal)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # Alternative glyphs have no character of their own, so they could not be found or copied.
        font.setFeature(QFont.Tag("calt"), 0)
        return font


_STYLES: dict[Look, _Style] = {
    "title": _Style(24, 0, strong=True, leads=True),
    "h1": _Style(17, 24, ACCENT, strong=True, leads=True),
    "h2": _Style(14, 16, strong=True, leads=True),
    "h3": _Style(12, 12, strong=True, leads=True),
    "lead": _Style(13, 8, fill=ACCENT_TINT),
    "warning": _Style(12, 8, fill="#fdf1e3"),
    "body": _Style(12, 7),
    "note": _Style(11, 5, MUTED),
    "caption": _Style(11, 16, MUTED, leads=True),
    "reference": _Style(11, 4),
    "code": _Style(10, 7, fill=BLANK, family="monospace"),
}
_CELL, _STRONG_CELL = _Style(10, 0), _Style(10, 0, strong=True)


class _Text(NamedTuple):
    text: str
    left: float = 0
    width: float = _WIDTH
    right: bool = False
    mark: str = ""
    """As that of a `Number`."""


@dataclass(frozen=True)
class _Strip:
    height: float
    paint: Callable[[QPainter], None] | None = None
    leads: bool = False
    header: Sequence["_Strip"] = ()
    """Repeated above it, if it starts a page."""


def as_pdf(report: Report, drawings: dict[Figure, list[Drawing]], progress: Progress) -> bytes:
    strips: list[_Strip] = []
    for block in report.page_blocks():
        progress.check()
        if isinstance(block, Paragraph):
            strips += _paragraph(block)
        elif isinstance(block, Table):
            strips += _table(block)
        else:
            strips.append(_Strip(_ZOOM * block.height + 6, partial(_paint_figure, drawings[block])))
    pages, buffer, name = _pages(strips), QBuffer(), shortened(report.title, 60)
    writer = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.A4))
    writer.setTitle(report.title)
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            progress.check()
            if number > 1:
                writer.newPage()
            foot = _Text(name), _Text(f"{number} of {len(pages)}", right=True)
            gap = _Strip(_HEIGHT + 18 - sum(strip.height for strip in page))
            painter.resetTransform()
            painter.translate(_LEFT, _TOP)
            for strip in (*page, gap, _line(foot, _Style(9, 0, MUTED))):
                if strip.paint:
                    strip.paint(painter)
                painter.translate(0, strip.height)
    return bytes(buffer.data().data())


def _pages(strips: list[_Strip]) -> list[list[_Strip]]:
    needs = [0.0] * (len(strips) + 1)  # the height of each, with all that must follow it
    for place, strip in reversed(list(enumerate(strips))):
        needs[place] = strip.height + strip.leads * needs[place + 1]
    pages: list[list[_Strip]] = [[]]
    room, led = float(_HEIGHT), False
    for strip, need in zip(strips, needs, strict=False):
        if strip.height > room or (not led and room < need <= _HEIGHT):
            pages.append(list(strip.header))
            room = _HEIGHT - sum(line.height for line in strip.header)
        pages[-1].append(strip)
        room, led = room - strip.height, strip.leads
    return pages


def _paragraph(paragraph: Paragraph) -> Iterator[_Strip]:
    style = _STYLES[paragraph.look]
    inset = 12 if style.fill else 0
    lines = _wrapped(paragraph.text, style, _WIDTH - 2 * inset)
    edge = _line((), style, 0.7 * inset)
    yield _Strip(style.above, leads=True)
    yield replace(edge, leads=True)
    for number, line in enumerate(lines, 1):
        lone = number in (1, len(lines) - 1, len(lines))  # No line is left alone on a page.
        yield replace(_line([_Text(line, inset)], style), leads=style.leads or lone)
    yield replace(edge, leads=style.leads)


def _table(table: Table) -> Iterator[_Strip]:
    rows = [[str(cell) for cell in row] for row in table.rows]
    widths, numeric = _widths(table, rows), table.numeric
    lefts = [sum(widths[:column]) + _PAD for column in range(len(widths))]
    inner = [width - 2 * _PAD for width in widths]

    def strips(cells: Sequence[Cell], style: _Style, rule: str) -> list[_Strip]:
        pairs, marks = zip(cells, inner, strict=True), list(map(mark_of, cells))
        wrapped = [_wrapped(str(cell), style, width + 1) for cell, width in pairs]
        lines = [
            _line(list(map(_Text, texts, lefts, inner, numeric, marks)), style, 13)
            for texts in zip_longest(*wrapped, fillvalue="")
        ]
        return [_Strip(3), *lines, _Strip(3, partial(_paint_rule, rule, sum(widths)))]

    header = [replace(strip, leads=True) for strip in strips(table.header, _STRONG_CELL, INK)]
    yield from header
    for place, row in enumerate(table.rows):
        *lines, rule = strips(row, _STRONG_CELL if place == table.strong else _CELL, LINE)
        yield from (replace(line, leads=True, header=header) for line in lines)
        held = len(rows) <= SHORT_TABLE or place in (0, 1, len(rows) - 2)
        yield replace(rule, leads=held and place < len(rows) - 1)
    yield _Strip(4)


def _widths(table: Table, rows: list[list[str]]) -> list[float]:
    """What each column needs. If that is too much, the widest are cut to one width, and wrap."""
    measure = QFontMetricsF(_STRONG_CELL.font).horizontalAdvance
    needs = [
        max(map(measure, ["", *title.split(), *cells])) + 2 * _PAD
        for title, *cells in zip(table.header, *rows, strict=True)
    ]
    most = 0.65 * _WIDTH
    while sum(min(need, most) for need in needs) > _WIDTH:
        most *= 0.99
    spare = _WIDTH - sum(min(need, most) for need in needs)
    return [min(need, most) + min(spare / len(needs), 70) for need in needs]


def _wrapped(text: str, style: _Style, width: float) -> list[str]:
    text = text.replace("\n", "\N{LINE SEPARATOR}")
    layout, option = QTextLayout(text, style.font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    units, lines = text.encode("utf-16-le", "replace"), []  # Qt counts in these.
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        part = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
        lines.append(part.decode("utf-16-le").rstrip())
    layout.endLayout()
    return lines


def _line(texts: Sequence[_Text], style: _Style, height: float | None = None) -> _Strip:
    tall = 1.5 * style.size if height is None else height

    def paint(painter: QPainter) -> None:
        if style.fill:  # It starts a little early, or viewers show seams between the strips.
            painter.fillRect(QRectF(0, -1, _WIDTH, tall + 1), QColor(style.fill))
        font = style.font
        painter.setPen(style.colour)
        for text, left, width, right, mark in texts:
            if mark == "better":
                painter.fillRect(QRectF(left - 3, -2, width + 6, tall + 4), QColor(ACCENT_TINT))
            painter.setFont(_STRONG_CELL.font if mark == "best" else font)
            side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
            flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(QRectF(left, 0, width, tall), flags, text)

    return _Strip(tall, paint)


def _paint_rule(colour: str, width: float, painter: QPainter) -> None:
    painter.setPen(QPen(QColor(colour), 0.6))
    painter.drawLine(QLineF(0, 3, width, 3))


def _paint_figure(drawings: list[Drawing], painter: QPainter) -> None:
    painter.save()
    painter.translate(0, 6)
    painter.scale(_ZOOM, _ZOOM)
    for drawing in drawings:
        drawing.paint(painter)
        painter.translate(drawing.size.width(), 0)
    painter.restore()
