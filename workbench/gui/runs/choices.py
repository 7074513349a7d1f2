"""What the left sides of Stack and Prune share: a preset, and the way of testing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Generic, TypeVar, cast

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.engine.data.problem import task_of
from workbench.engine.data.reading import FILE_FILTER
from workbench.engine.data.table import Kind, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.runtime.errors import UserError
from workbench.gui.background.jobs import JobRunner
from workbench.gui.importing.importer import Importer
from workbench.gui.widgets.cards import squeezable
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.file_dialogs import ask_which_to_open
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import caption, label

S = TypeVar("S", bound=EvaluationSettings)
_PLACE = ("east_column", "north_column")
TESTING = ("test", "folds", "repeats", "time_column", "test_percent", *_PLACE)
"""The fields that say which rows are held out."""
_OF_ONE_TABLE = (
    "time_column",
    *_PLACE,
    "positive",
    "balance",
    "tune_threshold",
    "costs",
    "prune",
    "scan",
    "height",
    "width",
    "windows",
)
_TESTS_OF_ONE_TABLE = ("file", "time", "place")
_MOST_TIMES = 1000
_CHOOSE_FILE = "Choose the test file…"


class Choices(QWidget, Generic[S]):
    changed = Signal()

    def __init__(
        self,
        jobs: JobRunner,
        usual: S,
        fields: Sequence[str],
        advanced: Sequence[str] = (),
        joined: Sequence[str] = (),
    ) -> None:
        """The form opens on `fields`. The others are behind a link, with `advanced` first."""
        super().__init__()
        self.presets: dict[str, S] = {}
        self.two_classes = False
        self._has_table = False
        self._first_date = ""
        self.preset = DropDown("Preset")
        self.preset.setPlaceholderText("Your own settings")
        self.preset.activated.connect(lambda: self.apply_preset(self.preset.currentData()))
        self.preset_row = side_by_side(label("Preset", "heading"), (self.preset, 1), spacing=12)
        self.summary = label(look="muted", wrap=True)
        offered = ("time_column", "positive", *_PLACE)
        self.form = Form(usual, fields, advanced=advanced, offered=offered, joined=joined)
        self.advanced_button = self.form.advanced_button
        self.form.changed.connect(self.follow)
        cast(DropDown, self.form.editors["test"]).activated.connect(self._suggest_time)
        self.test_file = Importer(jobs, self, new_rows=True)
        self.test_file.opened.connect(lambda table: self.change(test_table=table))
        self.file_button = squeezable(QPushButton())
        self.file_button.clicked.connect(self._choose_test_file)
        self.form.add_below("test", self.file_button)
        self.form.add_below("test", self.form.refusal)
        self._offer_metrics(usual.task)

    @property
    def task(self) -> Task:
        """That of the open table. With none, it is that of the last settings."""
        return self.form.settings.task

    def offer_task(self, task: Task) -> None:
        """Fills `presets` and every list with what suits that task. New settings follow."""
        raise NotImplementedError

    def set_task(self, task: Task) -> None:
        """Goes to that task's recommended preset, but keeps the user's way of testing."""
        if task is not self.task:
            own, earlier = self.form.settings, self.presets["recommended"]
            self._offer_metrics(task)
            self.offer_task(task)
            self.show_settings(tested_as(self.presets["recommended"], own, earlier))

    def settings(self, *, typing: bool = False) -> S:
        """The settings as they stand. Their test table is as it was read, without any edits.

        `typing` leaves alone a number that the user is in the middle of.
        """
        if not typing:
            self.form.commit()
        settings = self.form.settings
        return settings if settings.test == "file" else settings.changed(test_table=None)

    def set_settings(self, settings: S) -> None:
        """Of settings for another task than the open table's, it takes the way of testing."""
        if not self._has_table:
            self.set_task(settings.task)
        if settings.task is not self.task:
            usual = self.presets["recommended"]
            settings = tested_as(usual, settings, usual)
        self.show_settings(settings)

    def show_settings(self, settings: S) -> None:
        """Whatever names a class or column that the open table lacks is left at its default."""
        self.form.set_settings(settings.changed(steps=()))
        self.follow()

    def change(self, **values: object) -> None:
        self.form.set_settings(self.form.settings.changed(**values))
        self.follow()

    def apply_preset(self, name: str) -> None:
        """A preset replaces every setting but the cores, which change no result."""
        self.test_file.stop()
        self.set_settings(self.presets[name].changed(jobs=self.form.settings.jobs))

    def leave_table(self) -> None:
        """Puts back what was chosen for the table that is being closed, and any doubtful test."""
        self.test_file.stop()
        settings, self._has_table = self.form.settings, False
        names = [*_OF_ONE_TABLE, "protocol"]
        if settings.test in _TESTS_OF_ONE_TABLE:
            names.append("test")
        self.change(test_table=None, **defaults(settings, names))

    def is_preset(self, settings: S, name: str) -> bool:
        preset = self.presets[name]
        idle = [key for key in settings.parameters() if key == "jobs" or not settings.uses(key)]
        return settings.changed(**{key: getattr(preset, key) for key in idle}) == preset

    def name_preset(self) -> str | None:
        """Shows which preset the settings are, if any, and returns its name."""
        name = None
        with suppress(UserError):  # Settings that cannot be run are no preset.
            settings = self.settings(typing=True)
            name = next((name for name in self.presets if self.is_preset(settings, name)), None)
        self.preset.setCurrentIndex(self.preset.findData(name) if name else -1)
        return name

    def applies(self, name: str) -> bool:
        """Whether that field is worth showing."""
        return self.two_classes if name == "positive" else self.form.settings.uses(name)

    def follow(self) -> None:
        """Brings all that is shown into line with the settings, and emits `changed`."""
        settings = self.form.settings
        self.form.show_only(lambda name: self._suits_task(name) and self.applies(name))
        self.file_button.setVisible(settings.test == "file")
        tested = settings.test_table
        self.file_button.setText(caption(tested.name) if tested else _CHOOSE_FILE)
        self.changed.emit()

    def follow_table(self, table: Table) -> None:
        """Offers that table's classes, and the columns that could order or place its rows."""
        self.set_task(task_of(table))
        target, self._has_table = table.with_role(Role.CLASS)[0], True
        known = target.values[~target.is_missing]
        ends = (
            sorted({known.min(), known.max()})
            if len(known) and self.task is Task.CLASSIFICATION
            else []
        )
        self.two_classes = len(ends) == 2 and bool(np.isin(known, ends).all())
        classes = [target.text(int(np.argmax(target.values == end))) for end in ends]
        date, number = Kind.DATE, Kind.NUMERIC  # An enum is slow to look up 20,000 times.
        times = [c.name for c in table.columns if c.kind is date]
        self._first_date = times[0] if times else ""
        numbers = [c.name for c in table.columns if c.kind is number and c is not target]
        times += numbers
        for name in _PLACE:
            self.form.offer(name, {"": "Found by its name"} | {n: n for n in numbers[:_MOST_TIMES]})
        self.form.offer(
            "positive", {"": "The rarer one"} | {c: c for c in classes if self.two_classes}
        )
        self.form.offer(
            "time_column", {"": "The file's order"} | {t: t for t in times[:_MOST_TIMES]}
        )
        self.follow()

    def _suits_task(self, name: str) -> bool:
        return self.form.settings.parameters()[name].only in ("", self.task)

    def _offer_metrics(self, task: Task) -> None:
        self.form.narrow("metric", [key for key, one in METRICS.items() if one.task is task])

    def _suggest_time(self) -> None:
        """A table with dates is seldom meant to be taken in the file's order."""
        if self.form.settings.test == "time" and not self.form.settings.time_column:
            self.change(time_column=self._first_date)

    def _choose_test_file(self) -> None:
        ask_which_to_open(self, "Open the test file", FILE_FILTER, self.test_file.open_file)


def tested_as(settings: S, other: S, usual: S) -> S:
    """The settings with the other's way of testing, as far as that is not the usual one."""
    kept = {*TESTING, "seed", "jobs"}
    chosen = {name: value for name, value in other.differences(usual).items() if name in kept}
    return settings.changed(test_table=other.test_table, **chosen)


def defaults(settings: EvaluationSettings, names: Sequence[str]) -> dict[str, object]:
    """The default of each of these parameters that the settings have."""
    declared = settings.parameters()
    return {name: declared[name].default for name in names if name in declared}
