"""What a pruning run is told. The defaults are the recommended preset."""

from dataclasses import dataclass
from typing import Self

from workbench.engine.data.table import Column
from workbench.engine.data.task import Task
from workbench.engine.data.wording import amount_format
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.evaluation.options import SCHEMES, THIRDS, EvaluationSettings
from workbench.engine.learners.learner import ALL_ROWS, NO_LIMIT, Learner, require_task
from workbench.engine.pruning.methods import methods_to_test
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import AUTOMATIC, parameter
from workbench.engine.storage.registry import stored

MOST_MEMBERS = 1000
USUAL_REPEATS = 10
LONG = 15_000
"""From so many independent rows on, one test is precise enough. Its interval comes from its rows,
and so is narrower than that from a few repeats, whose spread is itself uncertain."""
_POOL_TASKS = {"deep-forest": Task.CLASSIFICATION}
"""The pools that suit only one task."""
# Format 1 had no deep forest and no limit on rows, and format 2 had only one way of testing.
_FORMER = {
    **{"trees": 10, "most_layers": 10, "scan": "none", "height": 0, "width": 0, "windows": ""},
    **{"most_rows": ALL_ROWS, "test": "thirds", "metric": "accuracy", "positive": ""},
    **{"folds": 10, "test_percent": 33, "time_column": "", "test_table": None},
}


@stored("prune-settings", former=_FORMER)
@dataclass(frozen=True, kw_only=True)
class PruneSettings(CascadeOptions, EvaluationSettings):
    methods: tuple[str, ...] = ()
    """Tested besides those of every run."""
    learners: tuple[Learner, ...] = ()
    """They take turns in a pool of learners."""
    pool: str = parameter(
        "mixed",
        "Pool",
        "What the members are. A mixed pool has plain trees, and members that also use weighted "
        "sums of columns.",
        choices={
            "mixed": "Mixed",
            "cart": "Bagged CARTs",
            "rf": "Forest trees",
            "extra-trees": "Extra trees",
            "deep-forest": "Deep forest",
            "learners": "Other learners",
        },
    )
    pool_size: int = parameter(
        100, "Members", "How many members are trained before pruning.", low=2, high=MOST_MEMBERS
    )
    most_kept: int = parameter(
        20,
        "Keep at most",
        "The default choice is the best subset of at most this many members.",
        low=1,
        high=MOST_MEMBERS,
    )
    test: str = parameter(
        "thirds",
        "Test by",
        "Which rows are held out to measure the result. Each split trains and prunes a new pool.",
        choices=THIRDS | SCHEMES,
    )
    repeats: int = parameter(
        0,
        "Test repeats",
        "How many times the test is made, on new random splits. More give a more stable estimate. "
        f"0 means {USUAL_REPEATS}, or one for a table of {LONG:,} independent rows or more.",
        high=1000,
        special=AUTOMATIC,
    )
    most_rows: int = parameter(
        50_000,
        "Maximum rows",
        "Of a longer table, each member draws its own random part of this size, and at most so "
        "many rows of a third are tested. More rows give slightly better and much larger members.",
        low=100,
        high=ALL_ROWS,
        special=NO_LIMIT,
    )
    validation: str = parameter(
        "out-of-bag",
        "Validate on",
        "Out of bag, all rows are for training, and a member is validated on those that its "
        "bootstrap missed. With rows set aside, half are for training and half for validation.",
        choices={"out-of-bag": "Out-of-bag rows", "set-aside": "Rows set aside"},
    )
    loss: str = parameter(
        "smooth",
        "Minimise",
        "The Brier score also counts how close each vote is, so the search is misled less by "
        "luck. The error rate only counts the rows that the majority gets wrong.",
        choices={"smooth": "Brier score", "votes": "Error rate"},
        only=Task.CLASSIFICATION,
    )
    margin: str = parameter(
        "if-helpful",
        "Use MCP",
        "Margin criterion pruning (MCP) consults, for each new row, only the members that did "
        "well on similar rows. A model that uses it is slower, and holds rows of your table.",
        choices={"if-helpful": "If it helps", "always": "Always", "never": "Never"},
        only=Task.CLASSIFICATION,
    )
    neighbours: int = parameter(
        7,
        "Neighbours",
        "How many similar rows decide which members are consulted on a new row.",
        low=1,
        high=100,
        only=Task.CLASSIFICATION,
    )
    threshold: float = parameter(
        0.0,
        "MCP threshold",
        "A member is consulted if it is right on more than this share of the neighbours that the "
        "members dispute, counting the closest votes most.",
        high=0.99,
        only=Task.CLASSIFICATION,
    )

    def for_task(self, task: Task) -> Self:
        methods_to_test(self.methods, task)
        pools = self.parameters()["pool"].choices
        if self.pool not in (suited := pools_for(task)):
            raise UserError(
                f"The pool '{dict(pools)[self.pool]}' is not for {task.target_words}. Use "
                f"{', '.join(suited)}."
            )
        require_task(self.learners, task)
        return super().for_task(task)

    @property
    def tested_methods(self) -> list[str]:
        return methods_to_test(self.methods, self.task)

    @property
    def error_noun(self) -> str:
        if self.plain_metric.sign < 0:
            return self.plain_metric.noun
        return "balanced error" if self.balance else "error"

    def error_text(self, error: float) -> str:
        """Write a test error, which is a share of the rows or an RMSE."""
        return self.plain_metric.text(error)

    def error_words(self, error: float, target: Column) -> str:
        """As in "expect 4.1% error" or "expect an RMSE of 2.31 kg"."""
        if self.plain_metric.in_units:
            return f"an {self.error_noun} of {target.amount(error)}"
        return f"{self.error_text(error)} {self.error_noun}"

    def search_format(self, error: float) -> str:
        """The format of a search error. It has one more digit, as those of a front lie close."""
        return amount_format(error, 4) if self.plain_metric.in_units else ".2%"

    @property
    def loss_title(self) -> str:
        """The name of what the search minimises."""
        if not self.uses("loss"):
            return self.plain_metric.title
        return dict(self.parameters()["loss"].choices)[self.loss]

    @property
    def method_title(self) -> str:
        """The name of what is run. It is MBPEP only if MCP always follows the search."""
        return "MBPEP" if self.margin == "always" else "The pruned model"

    @property
    def most_tested(self) -> int:
        return self.most_rows

    @property
    def exercises(self) -> list[str]:
        rivals = ["rivals"] if self.methods or self.loss == "votes" else []
        own = ["prune", *rivals] if self.task is Task.CLASSIFICATION else [f"{self.task}-prune"]
        return [
            *own,
            *(learner.exercise for learner in self.learners),
            *super().exercises,
        ]

    def repeats_for(self, units: int) -> int:
        return self.repeats or (1 if units >= LONG else USUAL_REPEATS)

    def uses(self, name: str) -> bool:
        deep = self.pool == "deep-forest"
        return (deep or name not in CascadeOptions.parameters()) and super().uses(name)

    def members_numbered(self, text: str) -> tuple[int, ...]:
        """Return the positions in the pool of members written as "3,17,42", which counts from 1."""
        numbers = [int(part) if part.strip().isdecimal() else 0 for part in text.split(",")]
        if not all(1 <= number <= self.pool_size for number in numbers):
            raise UserError(
                f"The members to keep must be numbers from 1 to {self.pool_size}, with commas "
                f"between them, not '{text}'."
            )
        return tuple(number - 1 for number in numbers)


PRESETS = {
    "recommended": PruneSettings(),
    "paper": PruneSettings(
        methods=("reduced-error", "kappa", "complementarity", "margin-distance", "ea"),
        repeats=30,
        pool="cart",
        most_kept=MOST_MEMBERS,
        most_rows=ALL_ROWS,
        validation="set-aside",
        loss="votes",
        margin="always",
        threshold=0.25,
    ),
}


def pools_for(task: Task) -> dict[str, str]:
    """Return the titles of the pools that suit a task, by name."""
    choices = PruneSettings.parameters()["pool"].choices
    return {name: title for name, title in choices if _POOL_TASKS.get(name, task) is task}


def presets_for(task: Task) -> dict[str, PruneSettings]:
    """Return the presets that suit a task. That of Hu et al. is about votes."""
    if task is Task.CLASSIFICATION:
        return PRESETS
    return {"recommended": PRESETS["recommended"].for_task(task)}


def preset_named(name: str, task: Task) -> PruneSettings:
    if name not in (suited := presets_for(task)):
        raise UserError(
            f"The preset '{name}' is not for {task.target_words}. Use {' or '.join(suited)}."
        )
    return suited[name]
