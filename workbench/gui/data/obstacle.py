"""The strip that says why the table is not ready for a run, and offers ways on."""

from functools import partial

from PySide6.QtCore import Signal

from workbench.engine.data.recipe.columns import SetRole, TakeDatePart
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.roles import ChosenColumn, class_column, holds_classes
from workbench.engine.data.table import Role
from workbench.engine.data.task import Task
from workbench.gui.data.reshaping import NEW_JOIN
from workbench.gui.data.workspace import PREPARING, Workspace
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.messages import Notice


class Obstacle(Notice):
    proposed = Signal(object, bool)
    """A step, and whether its settings must be asked for first."""
    change_requested = Signal(int)
    removal_requested = Signal(int)
    other_class_requested = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        workspace.changed.connect(self._explain)
        workspace.recipe_changed.connect(lambda: allow(self, False, PREPARING))
        workspace.stalled.connect(self._explain)

    def _explain(self) -> None:
        allow(self, True, PREPARING)
        workspace = self._workspace
        if not workspace.up_to_date:
            self.say("Preparing the table was stopped, so what you see is out of date.", "warning")
            self.offer("Carry on", workspace.refresh)
        elif workspace.misfits:
            position, why = next(iter(workspace.misfits.items()))
            self.say(why, "error")
            self.offer("Change the step…", lambda: self.change_requested.emit(position))
            self.offer("Remove the step", lambda: self.removal_requested.emit(position))
        elif words := self._doubt_about_target():
            turning = workspace.turning
            if may_join := not turning and self._has_unjoined_sheet():
                words += " If the target is on another sheet, join that instead."
            self.say(words, "warning")
            if may_join:
                self.offer("Join another sheet…", partial(self.proposed.emit, NEW_JOIN, True))
            for words, step in (turning.fixes if turning else workspace.class_fixes).items():
                self.offer(words, partial(self.proposed.emit, step, isinstance(step, TakeDatePart)))
            if not (turning or workspace.class_problem) and workspace.table:
                confirmed = SetRole((class_column(workspace.table).name,), Role.CLASS.value)
                self.offer("It is the target", partial(self.proposed.emit, confirmed, False))
            self.offer("Choose another target", self.other_class_requested.emit)
        else:
            self.clear()

    def _doubt_about_target(self) -> str | None:
        """A last column of numbers can be run on, but is often just one more gene or wavelength."""
        workspace = self._workspace
        if not workspace.table:
            return None
        target = class_column(workspace.table)
        by_default = target.task is Task.REGRESSION and not isinstance(target, ChosenColumn)
        if workspace.turning and not holds_classes(target):
            return workspace.turning.text
        if by_default and self._has_unjoined_sheet() and not workspace.class_problem:
            return f"'{target.name}' is the target because it comes last."
        return workspace.class_problem

    def _has_unjoined_sheet(self) -> bool:
        """The target may be on it."""
        source, steps = self._workspace.source, self._workspace.recipe.steps
        joined = any(isinstance(step, Join) for step in steps)
        return bool(source and source.origin and source.origin.other_sheets) and not joined
