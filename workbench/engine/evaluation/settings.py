"""What every kind of run is told."""

from dataclasses import dataclass
from typing import Self

from workbench.engine.data.samples import LearnedStep
from workbench.engine.data.task import Task
from workbench.engine.evaluation.costs import Costs
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Configurable, parameter
from workbench.engine.storage.registry import stored


@stored("settings", former={"task": Task.CLASSIFICATION})
@dataclass(frozen=True, kw_only=True)
class RunSettings(Configurable):
    steps: tuple[LearnedStep, ...] = ()
    """Refitted on every set of training rows."""
    task: Task = Task.CLASSIFICATION
    """That of the table's target. `for_task` sets it."""
    balance: bool = parameter(
        False,
        "Balance the classes",
        "Gives a rare class as much say as a common one, within the training rows. More of its "
        "rows are found, at the price of more false alarms.",
        only=Task.CLASSIFICATION,
    )
    seed: int = parameter(
        1, "Random seed", "The same seed gives the same result.", high=2_000_000_000
    )
    jobs: int = parameter(
        0,
        "Processor cores",
        "0 uses them all. The result is the same for any number.",
        high=1024,
        special=(0, "All"),
    )

    def __post_init__(self) -> None:
        if any(step.balances for step in self.steps):
            object.__setattr__(self, "balance", True)
        super().__post_init__()

    def for_task(self, task: Task) -> Self:
        """Return the settings for this kind of target. Refuse one that was set for the other."""
        for name, declared in self.parameters().items():
            if declared.only not in ("", task) and getattr(self, name) != declared.default:
                raise UserError(
                    f"'{declared.label}' is for {Task(declared.only).target_words}, and not for "
                    f"{task.target_words}. Leave it out."
                )
        return self.changed(task=task)

    def uses(self, name: str) -> bool:
        declared = self.parameters().get(name)
        return (not declared or declared.only in ("", self.task)) and super().uses(name)

    def text_of(self, name: str) -> str:
        """Return that setting's value as reports and comparisons show it."""
        return self.parameters()[name].text(getattr(self, name))

    @property
    def mistake_costs(self) -> Costs | None:
        """None if every mistake counts alike."""
        return None

    @property
    def exercises(self) -> list[str]:
        """The exercises of `warmup` that compile the kernels which this run will call."""
        return ["steps"] if self.steps else []
