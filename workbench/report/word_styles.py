"""The page and the styles of a Word report. Lengths are in twips: twentieths of a point."""

from typing import NamedTuple

from workbench.figures.style import ACCENT, ACCENT_TINT, BLANK, CONTRAST_TINT, INK, LINE, MUTED
from workbench.report.document import Look

_A4_WIDTH, _A4_HEIGHT, _MARGIN = 11906, 16838, 1134
TEXT_WIDTH = _A4_WIDTH - 2 * _MARGIN
PADDING = 70
CELL_POINTS = 8.5
_HANGING = '<w:ind w:left="360" w:hanging="360"/>'


class _Style(NamedTuple):
    name: str
    """Word knows its own styles, such as "heading 1", by these names in every language."""
    points: float
    above: int = 0
    below: int = 120
    colour: str = ""
    bold: bool = False
    leads: bool = False
    """Whether it stays with what follows."""
    fill: str = ""
    font: str = "Arial"
    more: str = ""
    """Paragraph properties that come after the spacing."""


def _heading(level: int, points: float, above: int, colour: str = INK) -> _Style:
    outline = f'<w:outlineLvl w:val="{level - 1}"/>'
    return _Style(f"heading {level}", points, above, 100, colour, True, True, more=outline)


PARAGRAPH_STYLES: dict[Look, _Style] = {
    "body": _Style("Normal", 10),
    "title": _Style("Title", 20, colour=INK, bold=True, leads=True),
    "h1": _heading(1, 15, 400, ACCENT),
    "h2": _heading(2, 12, 280),
    "h3": _heading(3, 10, 200),
    "lead": _Style("Verdict", 10.5, fill=ACCENT_TINT),
    "warning": _Style("Warning", 10, fill=CONTRAST_TINT),
    "note": _Style("Note", 9, colour=MUTED),
    "caption": _Style("caption", 9, 160, 80, MUTED, leads=True),
    "reference": _Style("Bibliography", 9, below=60, more=_HANGING),
    "code": _Style("Code", 8, fill=BLANK, font="Courier New"),
}
_OTHERS = (
    _Style("Table Text", CELL_POINTS, 30, 30),
    _Style("After Table", 4, below=40),
    _Style("Figure", 10),
    _Style("footer", 8, below=0, colour=MUTED),
)


def style_id(name: str) -> str:
    return name.title().replace(" ", "")


def page_xml() -> str:
    margins = " ".join(f'w:{side}="{_MARGIN}"' for side in ("top", "right", "bottom", "left"))
    return (
        f'<w:pgSz w:w="{_A4_WIDTH}" w:h="{_A4_HEIGHT}"/>'
        f'<w:pgMar {margins} w:header="567" w:footer="567" w:gutter="0"/>'
    )


def styles_xml() -> str:
    language = '<w:rPrDefault><w:rPr><w:lang w:val="en-GB"/></w:rPr></w:rPrDefault>'
    paragraphs = "".join(map(_paragraph_style, (*PARAGRAPH_STYLES.values(), *_OTHERS)))
    return f"<w:docDefaults>{language}</w:docDefaults>{paragraphs}{_table_style()}"


def _paragraph_style(style: _Style) -> str:
    is_default = style.name == "Normal"
    layout = "<w:keepNext/><w:keepLines/>" if style.leads else ""
    layout += "<w:widowControl/>"
    more = style.more
    if style.fill:  # A border of the same colour gives the text room within its shade.
        sides = (_rule(side, style.fill, 4, 5) for side in ("top", "left", "bottom", "right"))
        layout += f"<w:pBdr>{''.join(sides)}</w:pBdr>"
        layout += f'<w:shd w:val="clear" w:fill="{style.fill[1:]}"/>'
        more = '<w:ind w:left="110" w:right="110"/>'
    if style.name == "footer":
        layout += f'<w:tabs><w:tab w:val="right" w:pos="{TEXT_WIDTH}"/></w:tabs>'
    line = 264 if style.points > CELL_POINTS else 240
    layout += (
        f'<w:spacing w:before="{style.above}" w:after="{style.below}" w:line="{line}" '
        f'w:lineRule="auto"/>{more}'
    )
    letters = (
        f'<w:rFonts w:ascii="{style.font}" w:hAnsi="{style.font}" w:cs="{style.font}"/>'
        f"{'<w:b/>' if style.bold else ''}"
        f'<w:color w:val="{style.colour[1:] or "auto"}"/><w:sz w:val="{round(2 * style.points)}"/>'
    )
    based = "" if is_default else '<w:basedOn w:val="Normal"/>'
    return (
        f'<w:style w:type="paragraph" w:default="{int(is_default)}" '
        f'w:styleId="{style_id(style.name)}"><w:name w:val="{style.name}"/>{based}<w:qFormat/>'
        f"<w:pPr>{layout}</w:pPr><w:rPr>{letters}</w:rPr></w:style>"
    )


def _table_style() -> str:
    """As journals set them: rules above, below and under the header, and none down the page."""
    rules = _rule("top", INK, 8) + _rule("bottom", INK, 8) + _rule("insideH", LINE, 4)
    room = "".join(f'<w:{side} w:w="{PADDING}" w:type="dxa"/>' for side in ("left", "right"))
    return (
        '<w:style w:type="table" w:styleId="ReportTable"><w:name w:val="Report Table"/>'
        f"<w:tblPr><w:tblBorders>{rules}</w:tblBorders><w:tblCellMar>{room}</w:tblCellMar>"
        '</w:tblPr><w:tblStylePr w:type="firstRow"><w:tcPr>'
        f'<w:tcBorders>{_rule("bottom", INK, 4)}</w:tcBorders><w:vAlign w:val="bottom"/>'
        "</w:tcPr></w:tblStylePr></w:style>"
    )


def _rule(side: str, colour: str, eighths: int, space: int = 0) -> str:
    """Its thickness is in eighths of a point, and the space beside it in points."""
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{colour[1:]}"/>'
