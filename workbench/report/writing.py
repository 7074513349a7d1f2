"""A report into the format that its file's suffix names."""

import os
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from workbench.engine.runtime.atomic import replacing
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Figure, Report

if TYPE_CHECKING:
    from workbench.figures.drawing import Drawing
    from workbench.figures.plot import Plot

FORMATS = {
    ".html": "Web page (HTML)",
    ".docx": "Word document",
    ".pdf": "PDF",
    ".xlsx": "Excel workbook of the tables",
}

Steps = Generator[None, None, "Drawing"]
OnGuiThread = Callable[[Steps], "Drawing"]


def _at_once(steps: Steps) -> "Drawing":
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return cast("Drawing", end.value)


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UserError(
            f"'{path.name}' must end in .html, .docx, .pdf or .xlsx, to say which to write."
        )


def prepare_without_window(path: Path) -> None:
    """Refuse what `write_report` would, and start Qt if the format has figures."""
    check_suffix(path)
    if path.suffix.lower() == ".xlsx":
        return
    from PySide6.QtWidgets import QApplication

    if not QApplication.instance():
        # Windows always has a desktop, and its offscreen platform finds no system fonts.
        QApplication(["report"] if os.name == "nt" else ["report", "-platform", "offscreen"])
        from workbench.figures.font import use_own_font

        use_own_font()


def write_report(
    report: Report, path: Path, progress: Progress, on_gui_thread: OnGuiThread = _at_once
) -> None:
    check_suffix(path)
    if path.suffix.lower() == ".xlsx":
        from workbench.report.xlsx import write_xlsx

        return write_xlsx(report, path, progress)
    figures = [part for _, part in report.walk() if isinstance(part, Figure)]
    drawings = {}
    for done, figure in enumerate(figures):
        progress.report(0.5 + 0.4 * done / len(figures), "Drawing the figures")
        drawings[figure] = [on_gui_thread(_draw(figure, plot)) for plot in figure.plots]
    content = _page_writer(path.suffix.lower())(report, drawings, progress)
    with replacing(path) as draft:
        draft.write_bytes(content)
        return progress.check()


def _page_writer(suffix: str) -> Callable[[Report, dict[Figure, list["Drawing"]], Progress], bytes]:
    if suffix == ".docx":
        from workbench.report.word import as_word

        return as_word
    from workbench.report.html import as_html
    from workbench.report.pdf import as_pdf

    return as_pdf if suffix == ".pdf" else as_html


def _draw(figure: Figure, make: Callable[[], "Plot"]) -> Steps:
    """Draws in three steps, as a figure of thousands of tiles would stall the window in one."""
    from PySide6.QtCore import QCoreApplication, QEvent, Qt

    from workbench.figures.drawing import Drawing

    plot = make()
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    plot.setFixedSize(figure.width // len(figure.plots), figure.height)
    yield
    plot.show()
    plot.grab()  # Axes learn how much room their labels need by being painted.
    yield
    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    drawing = Drawing(plot)
    plot.hide()
    plot.deleteLater()
    return drawing
