"""A report as one web page, which needs no other file and runs no script."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from string import Template

from workbench.engine.runtime.progress import Progress
from workbench.figures import style
from workbench.figures.drawing import Drawing
from workbench.paths import RESOURCES
from workbench.report.document import Figure, Paragraph, Report, Table, mark_of

_TAGS = {"title": "h1", "h1": "h2", "h2": "h3", "h3": "h4", "code": "pre"}
_MOST_ROOMY = 10
"""A table with more columns is set in smaller type."""


def as_html(report: Report, drawings: dict[Figure, list[Drawing]], progress: Progress) -> bytes:
    body = []
    for block in report.page_blocks():
        progress.check()
        if isinstance(block, Paragraph):
            tag = _TAGS.get(block.look, "p")
            body.append(f'<{tag} class="{block.look}">{escape(block.text)}</{tag}>')
        elif isinstance(block, Table):
            body.append(_table(block))
        else:
            images = "".join(_image(drawing, block.caption) for drawing in drawings[block])
            body.append(f"<figure>{images}</figure>")
    page = Template((RESOURCES / "report.html").read_text(encoding="utf-8"))
    text = page.substitute(vars(style), title=escape(report.title), body="\n".join(body))
    return text.encode(errors="replace")


def _image(drawing: Drawing, words: str) -> str:
    source = f"data:image/svg+xml;base64,{b64encode(drawing.svg()).decode()}"
    return f'<img alt="{escape(words)}" width="{drawing.size.width()}" src="{source}">'


def _table(table: Table) -> str:
    numeric = table.numeric

    def element(tag: str, cell: object, right: bool) -> str:
        classes = f"number {mark_of(cell)}".strip()
        look = f' class="{classes}"' if right else ""
        return f"<{tag}{look}>{escape(str(cell))}</{tag}>"

    def line(tag: str, cells: Iterable[object], strong: bool = False) -> str:
        inside = "".join(element(tag, *pair) for pair in zip(cells, numeric, strict=True))
        return f'<tr class="strong">{inside}</tr>' if strong else f"<tr>{inside}</tr>"

    head = line("th", table.header)
    rows = "\n".join(line("td", row, place == table.strong) for place, row in enumerate(table.rows))
    start = '<table class="dense">' if len(table.header) > _MOST_ROOMY else "<table>"
    return f'<div class="table">{start}<thead>{head}</thead><tbody>\n{rows}\n</tbody></table></div>'
