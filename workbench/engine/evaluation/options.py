"""How a run is to be tested. Cheap to import."""

from dataclasses import dataclass
from typing import Self

from workbench.engine.data.table import Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.costs import COST
from workbench.engine.evaluation.metrics import METRICS, USUAL_METRIC, Metric
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners.learner import ALL_ROWS
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import parameter

SCHEMES = {
    "folds": "Cross-validation",
    "leave-one-out": "Leave one out",
    "split": "One random split",
    "time": "Earlier, then later",
    "place": "Place (map blocks)",
    "file": "A separate test file",
}
THIRDS = {"thirds": "Repeated random thirds"}
"""Hu et al.'s way of testing, which only a pruning run offers."""
_USED_BY = {
    "folds": {"folds", "place"},
    "repeats": {"folds", "thirds"},
    "test_percent": {"split", "time"},
    "time_column": {"time"},
    "east_column": {"place"},
    "north_column": {"place"},
}


@dataclass(frozen=True, kw_only=True)
class EvaluationSettings(RunSettings):
    test: str = parameter(
        "folds", "Test by", "Which rows are held out to measure the result.", choices=SCHEMES
    )
    folds: int = parameter(
        10, "Folds", "The rows are cut into this many parts, each tested once.", low=2, high=100
    )
    repeats: int = parameter(
        1, "Repeats", "Cross-validate this often, on new folds each time.", low=1, high=100
    )
    test_percent: int = parameter(
        33, "Rows tested (%)", "The rest are for training.", low=1, high=90
    )
    time_column: str = parameter(
        "", "Time column", "The date or number that orders the rows. Empty means the file's order."
    )
    east_column: str = parameter(
        "", "East column", "The longitude, easting or x. Empty finds it by its name.", former=""
    )
    north_column: str = parameter(
        "", "North column", "The latitude, northing or y. Empty finds it by its name.", former=""
    )
    test_table: Table | None = None
    """For testing by file, with the recipe's edits made."""
    metric: str = parameter(
        "accuracy",
        "Metric",
        "The score behind the verdict and the comparisons, and behind a stack's automatic choices.",
        choices={key: metric.title for key, metric in METRICS.items()},
    )
    positive: str = parameter(
        "",
        "Positive class",
        "Of two classes, the one to detect. Empty means the rarer one.",
        only=Task.CLASSIFICATION,
    )

    def for_task(self, task: Task) -> Self:
        settings, metric = super().for_task(task), METRICS[self.metric]
        if metric.task is task:
            return settings
        if self.metric != USUAL_METRIC[self.task]:
            suited = ", ".join(key for key, one in METRICS.items() if one.task is task)
            raise UserError(f"{metric.title} is no metric for {task.target_words}. Use {suited}.")
        return settings.changed(metric=USUAL_METRIC[task])

    @property
    def tests_every_row(self) -> bool:
        return self.test in ("folds", "leave-one-out", "place")

    @property
    def accuracy(self) -> Metric:
        """The accuracy, or the balanced accuracy if the run balances the classes."""
        return METRICS["balanced-accuracy" if self.balance else "accuracy"]

    @property
    def plain_metric(self) -> Metric:
        """What the task is judged by where no metric is chosen: `accuracy`, or the RMSE."""
        return self.accuracy if self.task is Task.CLASSIFICATION else METRICS["rmse"]

    @property
    def metric_key(self) -> str:
        """The key of the metric that judges the run. Where there are costs, it is their mean."""
        return COST if self.mistake_costs else self.metric

    def metric_for(self, labels: tuple[str, ...]) -> Metric:
        """The metric that judges a run with these classes."""
        return costs.metric(labels) if (costs := self.mistake_costs) else METRICS[self.metric]

    @property
    def most_tested(self) -> int:
        """The most rows of a random third that are tested."""
        return ALL_ROWS

    def repeats_for(self, units: int) -> int:
        """How often a table of so many rows, or groups of rows, is tested."""
        return self.repeats

    def uses(self, name: str) -> bool:
        """Whether that parameter has any effect under the chosen test."""
        return self.test in _USED_BY.get(name, {self.test}) and super().uses(name)
