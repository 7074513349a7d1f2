"""The Study panel's left side: the kind of study, and the settings that it takes over."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from workbench.engine.data.task import Task
from workbench.engine.data.wording import joined
from workbench.engine.pruning.settings import preset_named
from workbench.engine.runtime.errors import UserError
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile
from workbench.engine.study.sizing import preset_for_study, settings_for
from workbench.gui.data.workspace import Workspace
from workbench.gui.prune.settings import PruneChoices
from workbench.gui.runs.choices import Choices, S, defaults, tested_as
from workbench.gui.stack.settings import StackChoices
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.report.study_methods import settings_line

_KINDS = {
    "stack": ("Stacking", "Does stacking gain more where the members are more diverse?"),
    "prune": ("Pruning", "Which way of pruning an ensemble does best over all the files?"),
}


class StudyChoices(QWidget):
    """It keeps no settings of a run: the preset here is that of the Stack or Prune panel."""

    changed = Signal()
    settings_wanted = Signal(str)
    """The user asks to be taken to the panel of this kind."""

    def __init__(self, workspace: Workspace, stack: StackChoices, prune: PruneChoices) -> None:
        super().__init__()
        self.stacking = StackOptions()
        self._files_task: Task | None = None
        self._workspace, self._stack, self._prune = workspace, stack, prune
        self.kinds = {kind: QRadioButton(title) for kind, (title, _) in _KINDS.items()}
        self.kinds["stack"].setChecked(True)
        self.kinds["stack"].toggled.connect(self._follow)
        self._question = label(look="muted", wrap=True)
        self.preset = DropDown("Preset")
        self.preset.setPlaceholderText("Your own settings")
        self.preset.activated.connect(lambda: self._panel.apply_preset(self.preset.currentData()))
        self.summary = label(look="muted", wrap=True)
        self.warning = Notice()
        self.protocol_button = push_button("", stack.switch_protocol, "link")
        self.change_button = push_button("", lambda: self.settings_wanted.emit(self.kind), "link")
        self.pruning = Form(PruneOptions())
        self.pruning.changed.connect(self._follow)
        links = (self.protocol_button, self.change_button)
        column = stacked(on=self)
        for heading, widgets in (
            ("Study", (*self.kinds.values(), self._question)),
            ("Settings", (self.preset, self.summary, self.warning, *links)),
        ):
            for widget in (label(heading, "heading"), *widgets):
                column.addWidget(widget)
            column.addSpacing(6)
        column.addWidget(self.pruning)
        column.addStretch(1)
        for changed in (stack.changed, prune.changed, workspace.recipe_changed):
            changed.connect(self._follow)
        self._follow()

    @property
    def kind(self) -> str:
        return "stack" if self.kinds["stack"].isChecked() else "prune"

    @property
    def task(self) -> Task:
        """That of the study's files, or that of the panel as long as they do not tell."""
        return self._files_task or self._panel.task

    def set_task(self, task: Task | None) -> None:
        """With no table open, Stack and Prune follow, so that they offer what suits the files."""
        if task is not self._files_task:
            self._files_task = task
            if task and not self._workspace.table:
                self._stack.set_task(task)
                self._prune.set_task(task)
            self._follow()

    def study(self, files: Sequence[StudyFile], *, typing: bool = False) -> Study:
        """Raises UserError if the panel's settings cannot be run."""
        settings, _ = _for_any_table(self._panel.settings(typing=typing))
        suggested, usual = self._panel.presets["recommended"], self._recommended()
        pinned = ("folds",) if settings.folds != suggested.folds else ()
        if other_task := settings.task is not self.task:
            settings = tested_as(usual, settings, suggested)
        if self.kind == "prune":
            if not typing:
                self.pruning.commit()
            options = self.pruning.settings
            staged = options.ablation and self._applies("ablation")
            return Study(tuple(files), settings, options.changed(ablation=staged))
        if self._stack.learners_preset != "recommended" and not other_task:
            return Study(tuple(files), settings, self.stacking)
        folds = settings.folds if pinned else usual.folds
        settings = settings.changed(members=usual.members, folds=folds)
        return Study(tuple(files), settings, self.stacking, sized=True, pinned=pinned)

    def set_choices(self, kind: str, pruning: PruneOptions | None) -> None:
        self.kinds[kind].setChecked(True)
        self.pruning.set_settings(pruning or self.pruning.settings)
        self._follow()

    def restore(self, study: Study) -> None:
        table, options = self._workspace.table, study.options
        self.set_choices(study.kind, options if isinstance(options, PruneOptions) else None)
        self._panel.set_settings(settings_for(study, table) if table else study.settings)

    @property
    def _panel(self) -> Choices[Any]:
        return self._stack if self.kind == "stack" else self._prune

    def _recommended(self) -> Any:
        preset = preset_for_study if self.kind == "stack" else preset_named
        return preset("recommended", self.task)

    def _applies(self, name: str) -> bool:
        """Whether that option of a pruning study has any effect."""
        if name in ("noise_levels", "noise_repeats"):
            return self.pruning.settings.noise
        return PruneOptions.parameters()[name].only in ("", self.task)

    def _follow(self) -> None:
        stacking, presets = self.kind == "stack", self._panel.preset
        same_task = self._panel.task is self.task
        self.preset.setVisible(same_task)
        self._question.setText(_KINDS[self.kind][1])
        self.preset.fill(
            (presets.itemData(at), presets.itemText(at)) for at in range(presets.count())
        )
        self.preset.setCurrentIndex(presets.currentIndex())
        self.change_button.setText(f"Change them on the {self.kind.title()} tab")
        self.protocol_button.setText(self._stack.protocol_offer)
        self.protocol_button.setVisible(stacking and same_task and bool(self._stack.protocol_offer))
        self.pruning.setVisible(not stacking)
        self.pruning.show_only(self._applies)
        try:
            self.summary.setText(settings_line(self.study((), typing=True)))
            own = _for_any_table(self._panel.settings(typing=True))[1]
        except UserError as error:
            self.summary.clear()
            self.warning.say(str(error), "error")
        else:
            if self._workspace.recipe.steps:
                own.append("recipe")
            unused = f"The open table's {joined(own)} will not be used." if own else ""
            self.warning.say(unused if same_task else f"{self._other_task_text} {unused}".strip())
        self.changed.emit()

    @property
    def _other_task_text(self) -> str:
        return (
            f"The {self.kind.title()} tab is set up for another kind of target. The study takes "
            "only its way of testing. To choose the rest, open one of the study's files."
        )


def _for_any_table(settings: S) -> tuple[S, list[str]]:
    """The settings without what fits only the open table, and the names of those things."""
    limit = getattr(settings, "limit", None)
    own = {
        "test file": settings.test == "file",
        "time column": settings.test == "time" and settings.time_column,
        "coordinate columns": settings.test == "place"
        and (settings.east_column or settings.north_column),
        "positive class": settings.positive,
        "tuned threshold": getattr(settings, "tune_threshold", False),
        "costs of mistakes": settings.mistake_costs,
        "pruning by prediction time": limit and limit.prices,
    }
    reset = ["time_column", "positive", "tune_threshold", "costs", "east_column", "north_column"]
    if own["test file"] or own["time column"]:
        reset.append("test")
    if own["pruning by prediction time"]:
        reset.append("prune")
    usual = defaults(settings, reset)
    return settings.changed(test_table=None, **usual), [name for name in own if own[name]]
