"""Variants of a finished stack, from its stored predictions."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFormLayout

from workbench.engine.catalogue import LEARNERS, another_copy
from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.evaluation.uncertainty import Difference
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult, member_title
from workbench.engine.stacking.settings import ENCODINGS, StackSettings
from workbench.engine.stacking.standings import contributions
from workbench.figures.heat_map import measure_text
from workbench.figures.style import INK, MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.learner_list import add_button
from workbench.gui.stack.level_1 import Level1Choice
from workbench.gui.stack.page import Page
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import Cell, ResultTable
from workbench.report.stack_tables import change_text, gain_text

_HINT = (
    "Untick a member, or change level 1: no member is refitted. A variant is picked with the test "
    "results in view, so it is marked as such. The original stays in History."
)


class WhatIfPage(Page):
    varied = Signal(object)
    """The `StackSettings` to try."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, "Finding what each member adds")
        self.original: StackResult | None = None
        self._listed: list[Learner] = []
        self._alone: dict[Learner, str] = {}
        self._adds: dict[str, Difference] = {}
        self.members = ResultTable(("", "", "", ""), row_height=25)
        self.members.setAccessibleName("Members")
        self.members.toggled.connect(self._toggle)
        self.add_button = add_button("Add a member", LEARNERS.values(), self._add)
        self.level_1 = Level1Choice()
        self.level_1.chosen.connect(lambda metas: self._vary(metas=metas))
        self.encoding = DropDown("Level 1 sees")
        self.encoding.setToolTip(StackSettings.parameters()["meta_input"].help)
        self.encoding.activated.connect(lambda: self._vary(meta_input=self.encoding.currentData()))
        self.figures = ResultTable(("", "As run", "Now"))
        self.figures.setAccessibleName("The variant beside the run")
        members = Card(flat=True)
        members.body.addWidget(self.members, 1)
        members.header.addWidget(self.add_button)
        members.header.addStretch()
        members.body.addLayout(members.header)
        fields = QFormLayout(horizontalSpacing=10, verticalSpacing=6)
        fields.addRow("Level 1", self.level_1)
        fields.addRow("Level 1 sees", self.encoding)
        self.grid.addWidget(members, 0, 0, 2, 1)
        self.grid.addLayout(fields, 0, 1)
        self.grid.addWidget(self.figures, 1, 1)
        self.grid.addWidget(label(_HINT, "muted", wrap=True), 2, 0, 1, 2)
        self.grid.setColumnStretch(0, 5)
        self.grid.setColumnStretch(1, 4)
        self.grid.setRowStretch(1, 1)

    def draw(self, result: StackResult) -> None:
        self._settings = result.settings.changed(members=tuple(r.learner for r in result.runs))
        self._listed = [run.learner for run in result.stored]
        self._alone, self._adds = {}, {}
        self.level_1.show_metas(result.settings.metas)
        self.encoding.fill(ENCODINGS.items(), result.settings.meta_input)
        free = not all(meta.encoding for meta in result.settings.metas)
        allow(self.encoding, free, "This level 1 always sees the same. Choose another to use this.")
        self.members.set_headers(
            ("Member", "Alone", "Adds", "95% interval"),
            (
                "",
                f"{result.metric.title} of this member alone.",
                "How much better the stack is with it than without. Bold if that is beyond chance.",
            ),
        )
        self._show_members()
        self.work.start(partial(_summarise, self.original or result, result), self._take_summary)

    def _take_summary(self, summary: tuple[list[list[Cell]], dict[Learner, str]]) -> None:
        rows, self._alone = summary
        self.figures.show_rows(rows)
        self._show_members()
        assert self.result
        self.work.start(partial(contributions, self.result), self._take_contributions)

    def _take_contributions(self, adds: dict[str, Difference]) -> None:
        self._adds = adds
        self._show_members()

    def _show_members(self) -> None:
        assert self.result
        change, rows = partial(change_text, self.result.metric), []
        for learner in self._listed:
            ticked = learner in self._settings.members
            row = [
                Cell(
                    member_title(learner), learner.summary, INK if ticked else MUTED, ticked=ticked
                ),
                Cell(self._alone.get(learner, "")),
            ]
            if adds := self._adds.get(learner.key):
                interval = f"{change(adds.size.low)} to {change(adds.size.high)}"
                row += [
                    Cell(change(adds.size.mean), strong=adds.clear),
                    Cell(interval, colour=MUTED),
                ]
            rows.append(row)
        current = self.members.currentRow()
        self.members.show_rows(rows)
        self.members.setCurrentCell(current, 0)

    def _toggle(self, row: int) -> None:
        if kept := set(self._settings.members) ^ {self._listed[row]}:
            self._vary(members=tuple(learner for learner in self._listed if learner in kept))
        else:  # The last one stays. Later, because its check box is still handling the click.
            QTimer.singleShot(0, self, self._show_members)

    def _add(self, learner: Learner) -> None:
        self._listed.append(another_copy(learner, self._listed))
        self._toggle(len(self._listed) - 1)
        self._show_members()

    def _vary(self, **changes: object) -> None:
        self._settings = self._settings.changed(**changes)
        self.work.stop()
        self.varied.emit(self._settings)


def _summarise(
    original: StackResult, result: StackResult, progress: Progress
) -> tuple[list[list[Cell]], dict[Learner, str]]:
    metric = result.metric

    def figures(one: StackResult) -> dict[str, str]:
        progress.check()
        diversity = one.members.diversity.values
        return {
            f"{metric.title} of the stack": metric.text(metric.of(one.stack)),
            f"{metric.title} of its best member": metric.text(
                metric.of(one.best_member.predictions)
            ),
            "Gain G": gain_text(one),
            "Members": str(len(one.members.scores)),
        } | {MEASURES[key].title: measure_text(value, 3) for key, value in diversity.items()}

    before, now = figures(original), figures(result)
    rows = [
        [Cell(title), Cell(text, colour=MUTED), Cell(now[title], strong=now[title] != text)]
        for title, text in before.items()
    ]
    return rows, {s.learner: metric.text(metric.of(s.predictions)) for s in result.members.scores}
