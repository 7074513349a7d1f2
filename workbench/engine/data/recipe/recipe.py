"""An ordered list of steps."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from workbench.engine.data.recipe.step import Edit, Learned, Reshape, Stage, Step
from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.storage.registry import stored


@stored("recipe")
@dataclass(frozen=True)
class Recipe:
    steps: tuple[Step, ...] = ()
    """In the order in which they act, which is by `Stage` first."""

    def __post_init__(self) -> None:
        ordered = sorted(self.steps, key=lambda step: step.stage)
        object.__setattr__(self, "steps", tuple(ordered))

    @property
    def learned_steps(self) -> tuple[Learned, ...]:
        """The learned steps that are switched on."""
        return tuple(step for step in self.steps if isinstance(step, Learned) and step.enabled)

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The edits that are switched on, with the reshaping."""
        return tuple(step for step in self.steps if isinstance(step, Edit) and step.enabled)

    @property
    def reshapes(self) -> tuple[Reshape, ...]:
        """The reshaping steps that are switched on."""
        return tuple(step for step in self.steps if isinstance(step, Reshape) and step.enabled)

    @property
    def other_tables(self) -> list[Table]:
        """The joined and appended tables that it holds."""
        return [table for step in self.reshapes for table in step.held_tables]

    @property
    def after_reshaping(self) -> "Recipe":
        return Recipe(tuple(step for step in self.steps if not isinstance(step, Reshape)))

    def reshaped(self, table: Table) -> Table:
        return self.edit(table, Stage.RESHAPE)

    def around(self, position: int) -> tuple[Edit, ...]:
        """What a reshaping step at this position must know: see `Reshape.apply_after`."""
        return (*Recipe(self.steps[:position]).reshapes, *self.after_reshaping.edits)

    def holding_tables(self, data: Table, progress: Progress = UNWATCHED) -> "Recipe":
        """Read the other files that it names. A step whose file fails says why once it is tried."""
        steps = list(self.steps)
        for position, step in enumerate(steps):
            if isinstance(step, Reshape):
                around = Recipe(tuple(steps)).around(position)
                before = Recipe(around if step.reads_like_table else ())
                table = before.attempt(data, progress, Stage.RESHAPE)[0]
                with suppress(UserError):
                    steps[position] = step.holding_tables(table, around, progress)
        return Recipe(tuple(steps))

    def for_model(self, needed: set[str]) -> "Recipe":
        """Without the rows of other tables, but for those that supply these reshaped columns."""
        steps = self.after_reshaping.for_new_rows.steps
        for step in reversed(self.reshapes):
            least, needed = step.for_model(needed)
            steps = (least, *steps) if least else steps
        return Recipe(steps)

    @property
    def for_new_rows(self) -> "Recipe":
        """The recipe without the edits that belong to the training table alone."""
        return Recipe(tuple(s for s in self.steps if not isinstance(s, Edit) or s.for_new_rows))

    def spliced(self, position: int, *steps: Step) -> "Recipe":
        """Return the recipe with these steps, or none, in place of the one at `position`."""
        return Recipe((*self.steps[:position], *steps, *self.steps[position + 1 :]))

    def source_names(self, names: Iterable[str]) -> set[str]:
        """The columns, as named before the edits, from which these edited ones come."""
        for step in reversed(self.steps):
            if isinstance(step, Edit) and step.enabled:
                made = step.sources()
                names = {source for name in names for source in made.get(name, (name,))}
        return set(names)

    def edit(self, table: Table, stage: Stage | None = None) -> Table:
        """The table after every edit that is switched on, of all stages or one."""
        edited, misfits = self.attempt(table, Progress(), stage)
        if misfits:
            raise UserError(next(iter(misfits.values())))
        return edited

    def attempt(
        self, table: Table, progress: Progress, stage: Stage | None = None
    ) -> tuple[Table, dict[int, str]]:
        """Make the edits that fit, of all stages or one. By position, say why others do not."""
        misfits = {}
        for position, step in enumerate(self.steps):
            if isinstance(step, Edit) and step.enabled and stage in (None, step.stage):
                progress.report(position / len(self.steps), step.describe())
                try:
                    if isinstance(step, Reshape):
                        table = step.apply_after(table, self.around(position))
                    else:
                        table = step.apply(table)
                except UserError as error:
                    misfits[position] = self._misfit(position, str(error))
        return table, misfits

    def unsuited_to(self, task: Task) -> dict[int, str]:
        """By position, say why learned steps do not fit a table with this kind of target."""
        return {
            position: self._misfit(position, why)
            for position, step in enumerate(self.steps)
            if isinstance(step, Learned) and step.enabled and (why := step.task_problem(task))
        }

    def _misfit(self, position: int, why: str) -> str:
        step = self.steps[position].describe()
        return f"Step {position + 1} of the recipe ({step}) does not fit this table. {why}"
