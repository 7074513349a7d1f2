"""The open table and its recipe, which every panel works from."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workbench.engine.checks.advice import Advice
from workbench.engine.checks.examine import examine
from workbench.engine.checks.orientation import samples_in_columns
from workbench.engine.checks.target import class_fixes
from workbench.engine.data.findings import serious
from workbench.engine.data.problem import task_of
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import BinColumn, MakeNominal, PredictNumber, SetRole
from workbench.engine.data.recipe.placing import before_classing, with_step
from workbench.engine.data.recipe.rows import GroupRows
from workbench.engine.data.recipe.step import Edit, Stage, Step
from workbench.engine.data.recipe.turn import Turn
from workbench.engine.data.roles import class_problem, holds_classes
from workbench.engine.data.table import Kind, Role, Table
from workbench.engine.data.task import Task
from workbench.engine.runtime.progress import Progress
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.widgets.messages import ask, show_error
from workbench.gui.widgets.undo import Change, UndoStack

PREPARING = "The table is being prepared."


@dataclass(frozen=True)
class _Edited:
    table: Table
    advice: list[Advice]
    misfits: dict[int, str]
    class_problem: str | None
    class_fixes: dict[str, Step]
    reshaped: Table
    turning: Advice | None
    classed: str | None


class Workspace(QObject):
    """The recipe changes at once. The table follows, remade from `source` in the background."""

    changed = Signal()
    """`table`, `misfits` and `class_problem` now match the recipe."""
    recipe_changed = Signal()
    stalled = Signal()
    """The work on the table was stopped, or failed. `refresh` takes it up again."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self.source: Table | None = None
        self.table: Table | None = None
        self.reshaped: Table | None = None
        """The table after the reshaping steps, and before the other edits."""
        self.turning: Advice | None = None
        """The offer to turn the table, if its samples seem to be in columns."""
        self.classed: str | None = None
        """The target's name, if the recipe has made classes of its numbers."""
        self.recipe = Recipe()
        self.earlier_recipe = Recipe()
        """That of the last table to have one, so that opening a file never loses it."""
        self.advice: list[Advice] = []
        self.misfits: dict[int, str] = {}
        """Why steps of the recipe had to be skipped, by their positions."""
        self.class_problem: str | None = None
        self.class_fixes: dict[str, Step] = {}
        self.up_to_date = True
        self.undo_stack = UndoStack(self)
        self._jobs = jobs
        self._job: Job | None = None
        self._waiting: Callable[[], None] | None = None

    @property
    def task(self) -> Task:
        """That of the table, or classification while there is none."""
        return task_of(self.table) if self.table else Task.CLASSIFICATION

    def open(self, table: Table | None, recipe: Recipe | None = None) -> None:
        if self.recipe.steps:
            self.earlier_recipe = self.recipe
        self.source, self.table, self.classed, self._waiting = table, None, None, None
        self.undo_stack.clear()
        self._adopt(recipe or Recipe())

    def change(self, recipe: Recipe, text: str) -> None:
        """Changes the recipe in one step for Undo, which `text` names."""
        if recipe != self.recipe:
            self.undo_stack.make(Change(text, self._adopt, recipe))

    def recipe_before(self, step: Step) -> Recipe:
        """The recipe that the step joins. A new way to predict numbers replaces their classes."""
        name = self.classed
        anew = isinstance(step, PredictNumber | BinColumn) and step.column == name
        if name and (anew or step == MakeNominal((name,))):
            return before_classing(self.recipe, name) or self.recipe
        return self.recipe

    def add(self, step: Step) -> None:
        recipe = self.recipe_before(step)
        steps = recipe.steps
        last = max((p for p, earlier in enumerate(steps) if isinstance(earlier, Edit)), default=0)
        if steps and _overrides(step, steps[last]):
            self.change(recipe.spliced(last, step), step.describe())
        else:
            self.change(with_step(recipe, step), step.describe())

    def refresh(self) -> None:
        source, recipe = self.source, self.recipe
        self.up_to_date = source is None
        if self._job:
            self._job.ended.disconnect(self._end)
            self._job.stop()
            self._job = None
        if source is None:
            return

        def work(progress: Progress) -> _Edited:
            reshaped, misfits = recipe.attempt(source, progress, Stage.RESHAPE)
            table, later_misfits = recipe.attempt(reshaped, progress, Stage.EDIT)
            table, advice = examine(table, progress)
            problem = class_problem(target := table.with_role(Role.CLASS)[0])
            turned = any(isinstance(step, Turn) for step in recipe.reshapes)
            turning = None if turned else samples_in_columns(reshaped)
            if turning and holds_classes(target):  # Otherwise the strip above the table offers it.
                advice = [turning, *advice]
            fixes = class_fixes(table) if problem else {}
            misfits |= later_misfits | recipe.unsuited_to(target.task)
            classed = target.name if _was_numeric(target.name, recipe, reshaped, progress) else None
            return _Edited(table, advice, misfits, problem, fixes, reshaped, turning, classed)

        self._job = self._jobs.start(work, title="Preparing the table", on_result=self._take)
        self._job.ended.connect(self._end)

    def when_ready(self, parent: QWidget, start: Callable[[], None]) -> None:
        """Call `start` once the table is fit to run on; otherwise say why it is not."""
        if not self.up_to_date:
            self._waiting = lambda: self.when_ready(parent, start)
            if not self._job:
                self.refresh()
        elif self.table is None:
            show_error(parent, "Open a file first.")
        elif problem := next(iter(self.misfits.values()), self.class_problem):
            show_error(parent, f"{problem}\n\nThe Data tab offers a way on.")
        elif self.table.independent is None and (evidence := _evidence_of_groups(self.table)):
            self._ask_about_groups(parent, evidence, start)
        else:
            start()

    def _ask_about_groups(self, parent: QWidget, evidence: str, start: Callable[[], None]) -> None:
        def answer(together: bool) -> None:
            self.add(GroupRows(together=together))
            self.when_ready(parent, start)

        ask(
            parent,
            "Keep related rows together?",
            f"{evidence}\n\nOrdinary folds would test on rows whose relatives were trained on, and "
            "the scores would be too good.",
            {
                "Keep them together": lambda: answer(True),
                "Rows are independent": lambda: answer(False),
                "Cancel": None,
            },
        )

    def _adopt(self, recipe: Recipe) -> Recipe:
        """Returns the recipe that it replaces."""
        earlier, self.recipe, self.misfits = self.recipe, recipe, {}
        self.refresh()
        self.recipe_changed.emit()
        return earlier

    def _take(self, edited: _Edited) -> None:
        self.table, self.advice, self.misfits = edited.table, edited.advice, edited.misfits
        self.class_problem, self.class_fixes = edited.class_problem, edited.class_fixes
        self.reshaped, self.turning, self.classed = edited.reshaped, edited.turning, edited.classed
        self.up_to_date = True
        self.changed.emit()

    def _end(self) -> None:
        waiting, self._waiting, self._job = self._waiting, None, None
        if not self.up_to_date:
            self.stalled.emit()
        elif waiting:
            waiting()


def _was_numeric(name: str, recipe: Recipe, reshaped: Table, progress: Progress) -> bool:
    """Whether the column would hold numbers, but for a step that makes classes of it."""
    if (without := before_classing(recipe, name)) is None:
        return False
    columns = without.attempt(reshaped, progress, Stage.EDIT)[0].columns
    return any(column.name == name and column.kind is Kind.NUMERIC for column in columns)


def _overrides(step: Step, last: Step) -> bool:
    """Whether the step chooses the target or its scale anew, so that the last one is needless."""
    if isinstance(step, PredictNumber) and isinstance(last, PredictNumber):
        return step.column == last.column
    return _chooses_target(last) and (_chooses_target(step) or isinstance(step, PredictNumber))


def _chooses_target(step: Step) -> bool:
    return isinstance(step, SetRole) and step.role == Role.CLASS


def _evidence_of_groups(table: Table) -> str:
    return " ".join(found.text for found in serious(table.findings) if found.kind == "groups")
