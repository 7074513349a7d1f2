"""An ordered list of steps."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.engine.data.recipe.step import Edit, Learned, Step
from workbench.engine.data.table import Table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.registry import stored


@stored("recipe")
@dataclass(frozen=True)
class Recipe:
    steps: tuple[Step, ...] = ()
    """In the order in which they act, so edits always stand before learned steps."""

    def __post_init__(self) -> None:
        ordered = sorted(self.steps, key=lambda step: isinstance(step, Learned))
        object.__setattr__(self, "steps", tuple(ordered))

    @property
    def learned_steps(self) -> tuple[Learned, ...]:
        """The learned steps that are switched on."""
        return tuple(step for step in self.steps if isinstance(step, Learned) and step.enabled)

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

    def edit(self, table: Table) -> Table:
        """The table after every edit that is switched on."""
        edited, misfits = self.attempt(table, Progress())
        if misfits:
            raise UserError(next(iter(misfits.values())))
        return edited

    def attempt(self, table: Table, progress: Progress) -> tuple[Table, dict[int, str]]:
        """Make the edits that fit. For each other, by position, say why it does not."""
        misfits = {}
        for position, step in enumerate(self.steps):
            if isinstance(step, Edit) and step.enabled:
                progress.report(position / len(self.steps), step.describe())
                try:
                    table = step.apply(table)
                except UserError as error:
                    misfits[position] = (
                        f"Step {position + 1} of the recipe ({step.describe()}) "
                        f"does not fit this table. {error}"
                    )
        return table, misfits
