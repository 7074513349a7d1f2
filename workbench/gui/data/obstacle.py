"""The strip that says why the table cannot be run on yet, and offers ways on."""

from functools import partial

from PySide6.QtCore import Signal

from workbench.engine.data.recipe.columns import BinColumn, TakeDatePart
from workbench.engine.data.recipe.join import Join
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
        elif workspace.class_problem:
            turning = workspace.turning
            words = turning.text if turning else workspace.class_problem
            if may_join := not turning and self._has_unjoined_sheet():
                words += " If the classes are on another sheet, join that instead."
            self.say(words, "warning")
            if may_join:
                self.offer("Join another sheet…", partial(self.proposed.emit, NEW_JOIN, True))
            for words, step in (turning.fixes if turning else workspace.class_fixes).items():
                asks = isinstance(step, BinColumn | TakeDatePart)
                self.offer(words, partial(self.proposed.emit, step, asks))
            self.offer("Choose another class", self.other_class_requested.emit)
        else:
            self.clear()

    def _has_unjoined_sheet(self) -> bool:
        """The class may be on it."""
        source, steps = self._workspace.source, self._workspace.recipe.steps
        joined = any(isinstance(step, Join) for step in steps)
        return bool(source and source.origin and source.origin.other_sheets) and not joined
