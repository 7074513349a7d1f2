"""The Stack panel's left side: a preset, and everything else under Advanced."""

from typing import cast

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from workbench.engine.data.reading import FILE_FILTER
from workbench.engine.data.table import Kind, Role, Table
from workbench.engine.data.wording import counted, shortened
from workbench.engine.evaluation.options import SCHEMES
from workbench.engine.stacking.presets import PAPER, preset_settings
from workbench.engine.stacking.settings import PRESETS, StackSettings
from workbench.engine.study.sizing import preset_for_study
from workbench.gui.background.jobs import JobRunner
from workbench.gui.importing.importer import Importer
from workbench.gui.runs.learner_list import LearnerList
from workbench.gui.stack.level_1 import Level1List, level_1_text
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.file_dialogs import ask_which_to_open
from workbench.gui.widgets.forms import AdvancedButton, Form
from workbench.gui.widgets.messages import Notice, caption, label
from workbench.gui.widgets.theme import GAP

_OPTIMISTIC = "Test rows help to shape the stack, so it will look better than it is."
_ABOUT = {
    "recommended": "Varied learners, sized to this table.",
    "paper": "The paper's six learners, at both levels.",
    None: "Choose a preset to go back.",
}
_FIELDS = (
    *("meta_input", "test", "folds", "repeats", "time_column", "test_percent", "protocol"),
    *("metric", "positive", "tune_threshold", "balance", "seed", "jobs"),
)
_MOST_TIMES = 1000
_CHOOSE_FILE = "Choose the test file…"


class StackChoices(QWidget):
    """A preset is its learners and what level 1 sees. It also suggests the folds."""

    changed = Signal()

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._presets = {name: preset_for_study(name) for name in PRESETS}
        self._two_classes = False
        self._first_date = self._group = ""
        self.preset = DropDown("Preset")
        self.preset.setPlaceholderText("Your own settings")
        self.preset.fill(PRESETS.items())
        self.preset.activated.connect(self._apply_preset)
        self.summary = label(look="muted", wrap=True)
        self.warning = Notice()
        self.advanced_button = AdvancedButton(advanced := QWidget())

        self.members = LearnerList("Members (level 0)", "Each learns from the table.", ())
        self.metas = Level1List()
        self.form = Form(PAPER, _FIELDS, offered=("time_column", "positive"))
        self.test_file = Importer(jobs, self)
        self.test_file.opened.connect(self._take_test_table)
        self.file_button = squeezable(QPushButton())
        self.file_button.clicked.connect(self._choose_test_file)
        for part_of_test in (self.file_button, self.form.refusal):
            self.form.add_below("test", part_of_test)
        self.form.add_below("meta_input", label("Testing", "heading"))
        _stack_up(advanced, self.members, self.metas, self.form)
        for part in (self.members, self.metas, self.form):
            part.changed.connect(self._follow)
        cast(DropDown, self.form.editors["test"]).activated.connect(self._suggest_time)
        parts = (self.preset, self.summary, self.warning, self.advanced_button, advanced)
        column = _stack_up(self, label("Preset", "heading"), *parts)
        column.setSpacing(6)
        column.addStretch(1)
        self.set_settings(self._presets["recommended"])

    def settings(self, *, typing: bool = False) -> StackSettings:
        """Its test table is as it was read, without the recipe's edits.

        `typing` leaves alone a number that the user is in the middle of.
        """
        if not typing:
            self.form.commit()
        settings = self.form.settings
        return settings.changed(
            members=self.members.chosen,
            metas=self.metas.chosen,
            test_table=settings.test_table if settings.test == "file" else None,
        )

    def set_settings(self, settings: StackSettings) -> None:
        """Whatever names a class or column that the open table lacks is left at its default."""
        self.members.set_chosen(settings.members)
        self.metas.set_chosen(settings.metas)
        tuned = settings.tune_threshold and self._two_classes
        self.form.set_settings(settings.changed(tune_threshold=tuned, steps=()))
        self._follow()

    def follow_table(self, table: Table) -> None:
        name, earlier = self.preset.currentData(), self._presets
        self._presets = {name: preset_settings(name, table) for name in PRESETS}
        target = table.with_role(Role.CLASS)[0]
        known = target.values[~target.is_missing]
        ends = {known.min(), known.max()} if len(known) else set()
        self._two_classes = len(ends) == 2 and bool(np.isin(known, list(ends)).all())
        classes = [target.text(int(np.argmax(target.values == end))) for end in sorted(ends)]
        times = [c.name for c in table.columns if c.kind is Kind.DATE]
        self._first_date = times[0] if times else ""
        self._group = "".join(column.name for column in table.with_role(Role.GROUP))
        times += [c.name for c in table.columns if c.kind is Kind.NUMERIC and c is not target]
        self.form.offer(
            "positive", {"": "The rarer one"} | {c: c for c in classes if self._two_classes}
        )
        self.form.offer(
            "time_column", {"": "The file's order"} | {name: name for name in times[:_MOST_TIMES]}
        )
        if not self._two_classes:
            self.form.set_settings(self.form.settings.changed(tune_threshold=False))
        if name and self._presets[name] != earlier[name]:
            self._apply_preset(keep_folds=self.form.settings.folds != earlier[name].folds)
        self._follow()

    def _apply_preset(self, *_: object, keep_folds: bool = False) -> None:
        preset, own = self._presets[self.preset.currentData()], self.form.settings
        self.set_settings(
            own.changed(
                members=preset.members,
                metas=preset.metas,
                meta_input=preset.meta_input,
                folds=own.folds if keep_folds else preset.folds,
            )
        )

    def _suggest_time(self) -> None:
        """A table with dates is seldom meant to be taken in the file's order."""
        settings = self.form.settings
        if settings.test == "time" and not settings.time_column:
            self.form.set_settings(settings.changed(time_column=self._first_date))
            self._follow()

    def _choose_test_file(self) -> None:
        ask_which_to_open(self, "Open the test file", FILE_FILTER, self.test_file.open_file)

    def _take_test_table(self, table: Table) -> None:
        self.form.set_settings(self.form.settings.changed(test_table=table))
        self._follow()

    def _follow(self) -> None:
        settings, members, metas = self.form.settings, self.members.chosen, self.metas.chosen
        own = (members, metas, settings.meta_input)
        same = [n for n, p in self._presets.items() if (p.members, p.metas, p.meta_input) == own]
        self.preset.setCurrentIndex(self.preset.findData(same[0]) if same else -1)
        applies = {
            "meta_input": not all(meta.encoding for meta in metas),
            "protocol": settings.test in ("folds", "leave-one-out"),
            "positive": self._two_classes,
            "tune_threshold": self._two_classes,
        }
        self.form.show_only(lambda name: applies.get(name, settings.uses(name)))
        self.file_button.setVisible(settings.test == "file")
        test_table = settings.test_table
        self.file_button.setText(caption(test_table.name) if test_table else _CHOOSE_FILE)
        test = SCHEMES[settings.test].lower()
        if settings.test == "folds":
            test = (
                f"{settings.repeats} × " * (settings.repeats > 1) + f"{settings.folds}-fold {test}"
            )
        if self._group:
            test += f", keeping each '{shortened(self._group, 20)}' together"
        self.summary.setText(
            f"{_ABOUT[self.preset.currentData()]}\n"
            f"{counted(len(members), 'member')}, merged by: {level_1_text(metas)}.\nTest: {test}."
        )
        self.warning.say(_OPTIMISTIC if settings.protocol == "paper" else "", "warning")
        self.changed.emit()


def _stack_up(parent: QWidget, *parts: QWidget) -> QVBoxLayout:
    column = QVBoxLayout(parent)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(GAP)
    for part in parts:
        column.addWidget(part)
    return column
