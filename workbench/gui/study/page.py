"""What the sub-tabs of a study's result share."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import FAILED, RUNNING, StudyResult
from workbench.figures.style import ACCENT, CONTRAST, MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.sorted_table import Grid, Line, SortedTable, grid_of
from workbench.report.document import Table

T = TypeVar("T")
Analysis = Callable[[StudyResult, Progress], T | str]

NOTHING_YET = "No set has finished yet."
OPEN_HINT = "Double-click a set to open its run."
_REST_MILLISECONDS = 400


class Page(QWidget, Generic[T]):
    """It is built and worked out only once it is looked at, and then in the background."""

    opened = Signal(str)
    """The name of a set whose run the user wants to see."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.result: StudyResult | None = None
        self.message = label(look="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._work = Latest(jobs)
        self._drawn: StudyResult | None = None
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._catch_up)
        self._layers = QStackedLayout(self)
        self._layers.addWidget(self.message)

    def build(self, column: QVBoxLayout) -> None:
        raise NotImplementedError

    def analysis(self) -> Analysis[T]:
        """What a job does to a result. Words say why there is nothing to draw."""
        raise NotImplementedError

    def draw(self, found: T) -> None:
        raise NotImplementedError

    def show_result(self, result: StudyResult, *, live: bool = False) -> None:
        """A `live` one is the last with more done, and may wait its turn."""
        if not self.result or self.result.study.files is not result.study.files:
            self._take("")
        self.result = result
        if not live:
            self.redraw()
        elif not (self._work.running or self._rest.isActive()):
            self._catch_up()

    def redraw(self) -> None:
        self._drawn = None
        self._work.stop()
        self._catch_up()

    def showEvent(self, event: object) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        result = self.result
        if not result or result is self._drawn or self._work.running or not self.isVisible():
            return
        if self._layers.count() == 1:
            content = QWidget()
            column = QVBoxLayout(content)
            column.setContentsMargins(0, 8, 0, 0)
            self.build(column)
            self._layers.addWidget(content)
        analyse = self.analysis()

        def take(found: T | str) -> None:
            self._drawn = result
            self._take(found)
            self._rest.start()

        self._work.start(partial(analyse, result), take)

    def _take(self, found: T | str) -> None:
        if isinstance(found, str):
            self.message.setText(found)
            self._layers.setCurrentIndex(0)
        else:
            self._layers.setCurrentIndex(1)
            self.draw(found)


class Captioned(QWidget):
    """A table under its caption. Small controls go in `bar`, beside that."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.caption = label(look="muted", wrap=True)
        self.table = SortedTable(name)
        self.bar = QHBoxLayout()
        self.bar.setSpacing(16)
        self.bar.addWidget(self.caption, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(self.bar)
        column.addWidget(self.table, 1)

    def show_grid(self, grid: Grid, hint: str = "") -> None:
        self.caption.setText(f"{grid.table.caption} {hint}".strip())
        self.table.show_grid(grid)


def by_set(table: Table, result: StudyResult) -> Grid:
    """The table has the sets with figures. Each of the others gets a row that says why not."""
    rows, grid = {row.name: row for row in result.rows}, grid_of(table)
    lines = []
    for line in grid.lines:
        row = rows.pop(str(line.cells[0]))
        tip = "\n".join(filter(None, (f"Class: {row.target}", row.message, *row.notes)))
        lines.append(line._replace(tip=tip))
    for row in sorted(rows.values(), key=lambda row: (row.state != FAILED, row.state != RUNNING)):
        if row.state == FAILED:
            lines.append(Line((row.name, row.message), CONTRAST))
        elif row.state == RUNNING:
            lines.append(Line((row.name, "Running…"), ACCENT))
        else:
            lines.append(Line((row.name, "Not run yet"), MUTED))
    return grid_of(table, lines)
