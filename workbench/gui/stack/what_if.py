"""Variants of a finished stack, from its stored predictions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QGridLayout

from workbench.engine.catalogue import LEARNERS_FOR, another_copy
from workbench.engine.data.task import Task
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.uncertainty import Difference
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import AUTO_FOR
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.settings import ENCODINGS, StackSettings
from workbench.engine.stacking.variants import contributions
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.learner_list import add_button, list_learners
from workbench.gui.runs.page import Analysis, Page, stretch_columns
from workbench.gui.stack.front import FrontCard
from workbench.gui.stack.level_1 import Level1Choice
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Table
from workbench.report.views.stacking import contributions_table, variant_tables

_HINT = (
    "No member is refitted, and the original stays in History. A variant that you pick with the "
    "test results in view is marked as such."
)


_Summary = tuple[tuple[Table, Table], dict[Learner, float]]


class WhatIfPage(Page[StackResult, _Summary]):
    title = "What if"
    doing = "Finding what each member adds"
    varied = Signal(str, object)
    """The change in words, and the `StackSettings` to try."""

    def __init__(
        self,
        jobs: JobRunner,
        compiler: Compiler,
        original: Callable[[StackResult], PastRun[StackResult]],
    ) -> None:
        """`original` finds the run that a variant came from."""
        super().__init__(jobs)
        self._compiler, self._original = compiler, original

    def build(self, grid: QGridLayout) -> None:
        self.members, self.figures = ResultTable(whole=True), ResultTable(whole=True)
        self.diversity = ResultTable(whole=True)
        self.members.toggled.connect(self._toggle)
        self.add_button = add_button("Add a member")
        self.level_1 = Level1Choice()
        self.level_1.chosen.connect(lambda metas: self._vary("Change level 1", metas=metas))
        self.encoding = DropDown("Level 1 sees")
        self.encoding.setToolTip(StackSettings.parameters()["meta_input"].help)
        self.encoding.activated.connect(
            lambda: self._vary("Change what level 1 sees", meta_input=self.encoding.currentData())
        )
        fields = self._fields = QFormLayout(horizontalSpacing=10, verticalSpacing=6)
        fields.addRow("Level 1", self.level_1)
        fields.addRow("Level 1 sees", self.encoding)
        self.front = FrontCard(self.jobs, self._compiler)
        self.front.picked.connect(self._prune)
        adding = side_by_side(self.add_button, None)
        # The scores come first, so that the effect of a change shows however many members follow.
        grid.addLayout(stacked(self.figures, self.members, adding, 6, fields, None), 0, 0)
        grid.addWidget(self.front, 0, 1)
        grid.addWidget(label(_HINT, "muted", wrap=True), 1, 0, 1, 2)
        grid.addWidget(self.diversity, 2, 0)
        grid.setRowStretch(0, 1)
        stretch_columns(grid, 1, 1)

    def analysis(self) -> Analysis[StackResult, _Summary]:
        result = self.result
        assert result
        original, members = self._original(result).result, tuple(r.learner for r in result.runs)
        self._settings = result.settings.changed(members=members)
        if result.alone:
            self._settings = self._settings.changed(metas=())
        # What a learner alone is stacked under, once another joins it.
        self._metas = result.settings.metas or original.settings.metas or AUTO_FOR[result.task][:1]
        self._listed = [run.learner for run in result.stored]
        list_learners(self.add_button.menu(), LEARNERS_FOR[result.task].values(), self._add)
        self.level_1.show_metas(self._settings.metas, result.task)
        self._fields.setRowVisible(self.encoding, result.task is Task.CLASSIFICATION)
        allow(self.level_1, not result.alone, "One learner has no level 1. Add a member.")
        self.encoding.fill(ENCODINGS.items(), result.settings.meta_input)
        free = not all(meta.encoding for meta in result.settings.metas)
        fixed = "This level 1 always sees the same. Choose another to use this."
        allow(self.encoding, free, "One learner has no level 1." if result.alone else fixed)
        self._ticked = {run.learner for run in result.kept()}
        self._show_members({}, {})
        self.front.show_result(result)
        return partial(_summarise, original)

    def draw(self, found: _Summary) -> None:
        assert self.result
        (figures, diversity), alone = found
        self.figures.show_table(figures)
        self.diversity.show_table(diversity)
        self.diversity.setVisible(bool(diversity.rows))
        self._show_members(alone, {})
        self.work.start(partial(contributions, self.result), partial(self._show_members, alone))

    def _show_members(self, alone: dict[Learner, float], adds: dict[str, Difference]) -> None:
        assert self.result
        self._known = alone, adds
        ticked = {learner: learner in self._ticked for learner in self._listed}
        self.members.show_table(contributions_table(self.result, ticked, alone, adds))

    def _toggle(self, member: Learner) -> None:
        if kept := self._ticked ^ {member}:  # The last one stays.
            self._ticked = kept
            text = f"{'Add' if member in kept else 'Leave out'} {member.label}"
            members = tuple(learner for learner in self._listed if learner in kept)
            self._settings = self._settings.with_learners(
                members, self._settings.metas or self._metas
            )
            self._vary(text, prune="")  # From here on the members are the ticked ones.
        self._show_members(*self._known)

    def _add(self, learner: Learner) -> None:
        self._listed.append(another_copy(learner, self._listed))
        self._toggle(self._listed[-1])

    def _prune(self, prune: str) -> None:
        self._vary("Prune the stack" if prune else "Keep all members", prune=prune)

    def _vary(self, text: str, **changes: object) -> None:
        self._settings = self._settings.changed(**changes)
        self.work.stop()
        self.varied.emit(text, self._settings)


def _summarise(original: StackResult, result: StackResult, _: Progress) -> _Summary:
    alone = {one.learner: result.score_of(one.predictions) for one in result.members.scores}
    return variant_tables(original, result), alone
