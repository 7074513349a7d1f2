"""The health check's findings, each with its fixes."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from workbench.engine.checks.advice import Advice
from workbench.engine.data.recipe.step import Learned, Step
from workbench.engine.data.task import Task
from workbench.gui.data.panes import SideCard
from workbench.gui.data.workspace import Workspace
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import caption, label, tooltip
from workbench.gui.widgets.scrolling import Scroller
from workbench.gui.widgets.theme import styled

_CHECKING = "The table has changed, and is being checked again."


def _purposes(steps: Iterable[Step]) -> set[object]:
    """What the learned steps among these do, and to which columns, whatever their settings."""
    return {(step.key, step.named_columns) for step in steps if isinstance(step, Learned)}


class HealthCard(SideCard):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Health check")
        self.findings: list[Advice] = []
        self._workspace = workspace
        self.status = label("", "muted")
        self.header.addWidget(self.status)
        self._scroller = Scroller(QWidget())
        self._scroller.needs_changed.connect(self.needs_changed)
        self.body.addWidget(self._scroller, 1)
        workspace.recipe_changed.connect(self._outdate)
        workspace.changed.connect(self._show)

    def needed_height(self) -> int:
        around = self.height() - self._scroller.viewport().height()
        return around + self._scroller.least_size.height()

    def _outdate(self) -> None:
        allow(self._scroller, False, _CHECKING)
        self.status.setText("checking…")

    def _show(self) -> None:
        # A learned step leaves the table as it is, so the check cannot see that it was taken.
        taken = _purposes(self._workspace.recipe.learned_steps)
        self.findings = findings = [
            one for one in self._workspace.advice if taken.isdisjoint(_purposes(one.fixes.values()))
        ]
        self.status.setText(f"{len(findings)} to look at" if findings else "")
        page = QWidget()
        column = stacked(on=page)
        for finding in findings:
            column.addWidget(self._box(finding))
        if not findings:
            column.addWidget(label(self._without_findings(), "muted", wrap=True))
        column.addStretch()
        self._scroller.setWidget(page)
        allow(self._scroller, True, _CHECKING)
        self.needs_changed.emit()

    def _without_findings(self) -> str:
        if self._workspace.class_problem:
            return "The target comes first. Then the check can be finished."
        if self._workspace.task is Task.REGRESSION:
            return "Nothing to fix: no related rows, leaks or useless columns."
        return "Nothing to fix: no related rows, leaks, useless columns or rare classes."

    def _box(self, finding: Advice) -> QFrame:
        box = styled(QFrame(), "warning" if finding.serious else "info")
        column = stacked(on=box, margins=(10, 7, 10, 6), spacing=2)
        for text in (label(finding.title, "heading", wrap=True), label(finding.text, wrap=True)):
            text.setMinimumWidth(1)  # A long name is cut off, rather than widening every box.
            column.addWidget(text)
        for words, step in finding.fixes.items():
            fix = styled(QPushButton(caption(words)), "link")
            fix.setToolTip(tooltip(f"Adds to the recipe: {step.describe()}"))
            fix.clicked.connect(lambda _=False, step=step: self._workspace.add(step))
            column.addWidget(fix, alignment=Qt.AlignmentFlag.AlignLeft)  # Two do not fit a line.
        return box
