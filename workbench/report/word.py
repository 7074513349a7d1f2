"""A report as a Word document, with Word's own headings, captions and tables."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Twips
from PySide6.QtGui import QFont, QFontMetricsF

from workbench.engine.data.wording import shortened
from workbench.engine.runtime.progress import Progress
from workbench.figures.drawing import Drawing
from workbench.figures.style import ACCENT_TINT
from workbench.report.document import (
    FIGURE_WIDTH,
    SHORT_TABLE,
    Caption,
    Cell,
    Figure,
    Interval,
    Number,
    Paragraph,
    Report,
    Table,
    mark_of,
)
from workbench.report.word_styles import (
    CELL_POINTS,
    PADDING,
    PARAGRAPH_STYLES,
    TEXT_WIDTH,
    page_xml,
    style_id,
    styles_xml,
)

_PROGRAM = "Ensemble Workbench"
_NO_TEXT = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # XML cannot hold these
_WIDEST_WORD = 2400
"""In twips, as all lengths are: twentieths of a point. A longer word is broken across lines."""
_LETTERS = 1.06
"""Widths are measured in Inter, which is always at hand. Words in bold Arial can be wider."""
_WORD = re.compile(r"(?:^\s+)?[^\s-]+-?")
_MOST_LINES = 25
"""Word cuts off a row that is taller than the page, unless the row may be split."""
_WORD_2013 = (
    '<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/>'
)


def as_word(report: Report, drawings: dict[Figure, list[Drawing]], progress: Progress) -> bytes:
    document = _empty_document(report.title)
    end = document.element.body.sectPr
    for block in report.page_blocks(cut_across=False):
        progress.check()
        if isinstance(block, Figure):
            _add_figure(document, block, drawings[block])
            continue
        xml = _paragraph(block) if isinstance(block, Paragraph) else "".join(_tables(block))
        for element in _parsed(xml):
            end.addprevious(element)
    document.save(content := io.BytesIO())
    return content.getvalue()


def _empty_document(title: str) -> Document:
    """python-docx's template, with our own page and styles, and no trace of who made it."""
    document = docx.Document()
    package = document.part.package
    for key, link in list(package.rels.items()):
        if link.reltype in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES):
            del package.rels[key]
    facts = document.core_properties
    facts.title, facts.comments = shortened(_plain(title), 200), ""
    # Word puts the user's name here on saving, so `runtime.outputs` can tell an edited report.
    facts.author = facts.last_modified_by = _PROGRAM
    facts.created = facts.modified = datetime.now(UTC)
    document.styles.element[:] = _parsed(styles_xml())
    document.element.body.sectPr[:] = _parsed(page_xml())
    for compatibility in document.settings.element.xpath("w:compat"):
        compatibility[:] = _parsed(_WORD_2013)
    foot = _runs(f"{shortened(title, 60)}\t") + _field("PAGE", 1)
    footer = document.sections[0].footer.part.element
    footer[:] = _parsed(_styled("footer", foot))
    return document


def _parsed(xml: str) -> list[BaseOxmlElement]:
    """Tables are written as XML, which is many times quicker than going cell by cell."""
    return list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))


def _plain(text: str) -> str:
    return _NO_TEXT.sub(" ", text)


def _runs(text: str, bold: bool = False) -> str:
    opening = '<w:t xml:space="preserve">'
    inside = escape(_plain(text))
    for sign, tag in (("\n", "br"), ("\t", "tab")):
        inside = inside.replace(sign, f"</w:t><w:{tag}/>{opening}")
    return f"<w:r>{'<w:rPr><w:b/></w:rPr>' if bold else ''}{opening}{inside}</w:t></w:r>"


def _field(code: str, value: int) -> str:
    return f'<w:fldSimple w:instr="{code}">{_runs(str(value))}</w:fldSimple>'


def _styled(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style_id(style)}"/>{properties}</w:pPr>{runs}</w:p>'


def _paragraph(paragraph: Paragraph) -> str:
    runs = _runs(paragraph.text)
    if isinstance(paragraph, Caption):  # Word renumbers these when they are pasted into a paper.
        kind, number = paragraph.kind, paragraph.number
        words = paragraph.text.removeprefix(f"{kind} {number}")
        runs = _runs(f"{kind} ") + _field(rf"SEQ {kind} \* ARABIC", number) + _runs(words)
    return _styled(PARAGRAPH_STYLES[paragraph.look].name, runs)


def _add_figure(document: Document, figure: Figure, drawings: list[Drawing]) -> None:
    paragraph = document.add_paragraph(style="Figure")
    scale = 0.99 * TEXT_WIDTH / max(FIGURE_WIDTH, sum(one.size.width() for one in drawings))
    for drawing in drawings:
        width = Twips(int(scale * drawing.size.width()))
        paragraph.add_run().add_picture(io.BytesIO(drawing.png()), width)
    for picture in paragraph._p.xpath(".//wp:inline"):
        picture.docPr.set("descr", _plain(figure.caption))
        for side in "TBLR":  # Otherwise LibreOffice adds margins, and two no longer fit a line.
            picture.set(f"dist{side}", "0")


def _tables(table: Table) -> Iterator[str]:
    """A table too wide for the page goes on below, with its first column repeated."""
    least, full = _needs(table)
    is_interval = [
        any(isinstance(c, Interval) for c in cells)
        for cells in zip(table.header, *table.rows, strict=True)
    ]
    fewest = len(_parts(least, is_interval, TEXT_WIDTH))
    rooms = range(TEXT_WIDTH, 0, -200)[::-1]  # The least that gives so few makes them even.
    cuts = (_parts(least, is_interval, room) for room in rooms)
    for columns in next(parts for parts in cuts if len(parts) == fewest):
        widths = _widths([least[at] for at in columns], [full[at] for at in columns])
        yield _table(table.only(*columns), widths)
        yield _styled("After Table", "")  # Word joins two tables that touch.


def _parts(needs: list[float], is_interval: list[bool], room: int) -> list[list[int]]:
    """The columns of each part. An interval stays with the value that it is about."""
    parts = [[0]]
    for column in range(1, len(needs)):
        if parts[-1][1:] and sum(needs[at] for at in (*parts[-1], column)) > room:
            parts.append([0, parts[-1].pop()] if is_interval[column] and parts[-1][2:] else [0])
        parts[-1].append(column)
    return parts


def _needs(table: Table) -> tuple[list[float], list[float]]:
    """Each column's width if its text wraps between words, and if only its header does."""
    font = QFont("Inter", weight=QFont.Weight.DemiBold)
    font.setPixelSize(200)
    font.setFeature(QFont.Tag("tnum"), 1)
    metrics = QFontMetricsF(font)

    def width(texts: Sequence[str], share: float = 1) -> float:
        widest = max(map(metrics.horizontalAdvance, map(_plain, texts)), default=0)
        return share * widest * CELL_POINTS / 10 + 2 * PADDING

    least, full = list[float](), list[float]()
    for title, *cells in zip(table.header, *table.rows, strict=True):
        texts = [str(cell) for cell in cells if not isinstance(cell, Number | Interval)]
        words = width(
            [word for text in (str(title), *texts) for word in _WORD.findall(text)], _LETTERS
        )
        numbers = width([str(c) for c in cells if isinstance(c, Number | Interval)])
        whole = width(texts, _LETTERS)
        # Only the first column wraps early. A later text may be figures, as "3 (-1 to 5)" is.
        wrapped = max(words, whole if least else max(whole / 2, min(whole, _WIDEST_WORD / 2)))
        least.append(max(min(wrapped, _WIDEST_WORD), numbers))
        full.append(max(least[-1], min(whole, TEXT_WIDTH)))
    return least, full


def _widths(least: list[float], full: list[float]) -> list[int]:
    spare = TEXT_WIDTH - sum(full)
    if spare >= 0:
        return [int(need + min(spare / len(full), 900)) for need in full]
    share = max(TEXT_WIDTH - sum(least), 0) / (sum(full) - sum(least) or 1)
    return [int(low + share * (high - low)) for low, high in zip(least, full, strict=True)]


def _table(table: Table, widths: list[int]) -> str:
    numeric, last = table.numeric, len(table.rows) - 1

    def cell(value: Cell, width: int, right: bool, bold: bool, held: bool) -> str:
        mark = mark_of(value)
        shade = f'<w:shd w:val="clear" w:fill="{ACCENT_TINT[1:]}"/>' if mark == "better" else ""
        layout = ("<w:keepNext/>" if held else "") + ('<w:jc w:val="right"/>' if right else "")
        text = _styled("Table Text", _runs(str(value), bold or mark == "best"), layout)
        return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade}</w:tcPr>{text}</w:tc>'

    def row(cells: Sequence[Cell], bold: bool, held: bool, repeats: bool = False) -> str:
        columns = list(zip(cells, widths, numeric, strict=True))
        short = all(_lines(str(value), width) <= _MOST_LINES for value, width, _ in columns)
        whole = "<w:cantSplit/><w:tblHeader/>" if repeats else "<w:cantSplit/>"
        inside = "".join(cell(*column, bold, held and short) for column in columns)
        return f"<w:tr><w:trPr>{whole if short else ''}</w:trPr>{inside}</w:tr>"

    rows = [row(table.header, bold=True, held=True, repeats=True)]
    for place, cells in enumerate(table.rows):
        held = place < last and (last < SHORT_TABLE or place in (0, 1, last - 1))
        rows.append(row(cells, place == table.strong, held))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="ReportTable"/><w:tblW w:w="{sum(widths)}" '
        'w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblLook w:val="0620" w:firstRow="1"/>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _lines(text: str, width: int) -> float:
    """At most about so many, as no letter is much wider than it is tall."""
    return text.count("\n") + len(text) * 20 * CELL_POINTS / width
