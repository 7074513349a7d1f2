"""A model with all that it needs to meet new data, and to say where it came from."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from workbench.engine.data.findings import Finding
from workbench.engine.data.samples import Samples
from workbench.engine.data.size import Size
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.task import Task
from workbench.engine.evaluation.costs import COST
from workbench.engine.evaluation.metrics import Predictions, metrics_for
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.evaluation.threshold import Origin, threshold_of_weights
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.predicting.background import Background, background_of
from workbench.engine.predicting.distribution import Distribution, distribution_of
from workbench.engine.predicting.relatives import GroupNames
from workbench.engine.predicting.schema import Schema
from workbench.engine.pruning.model import PrunedModel
from workbench.engine.runtime.arrays import Floats, Records
from workbench.engine.runtime.blocks import row_blocks
from workbench.engine.runtime.parallel import running
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.versions import versions
from workbench.engine.stacking.model import StackModel
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored


@stored(
    "trained-model",
    former={
        "findings": (),
        "distribution": None,
        "group_names": None,
        "background": None,
        "target_mean": None,
        "coverage": None,
    },
)
@dataclass(frozen=True, eq=False)
class TrainedModel:
    title: str
    table_name: str
    schema: Schema
    model: StackModel | PrunedModel
    settings: RunSettings
    scores: dict[str, float]
    """From the run's test rows, by the metrics' keys. Empty if this model was not tested."""
    summary: str
    threshold: float | None = None
    """For the record: it is already a part of `model`."""
    findings: tuple[Finding, ...] = ()
    """The serious findings about its training table."""
    distribution: Distribution | None = None
    """Of its training rows. Older files have none."""
    group_names: GroupNames | None = None
    background: Background | None = None
    """What a case is compared with when it is explained. Older files have none."""
    target_mean: float | None = None
    """Of a continuous target in training. It is the guess that new rows' scores must beat."""
    coverage: Estimate | None = None
    """The share of the run's test values that its prediction intervals held, if it was tested."""
    made: str = field(default_factory=lambda: datetime.now().astimezone().isoformat("T", "seconds"))
    versions: dict[str, str] = field(default_factory=versions)

    @property
    def task(self) -> Task:
        return self.schema.target.task

    @property
    def size(self) -> Size:
        """That of one row, as the model takes it."""
        return Size(1, self.model.preprocessing.label_counts, self.schema.target.output_count)

    @property
    def output_names(self) -> tuple[str, ...]:
        """Each class's probability, or the predicted value and the ends of its interval."""
        if self.task is Task.REGRESSION:
            return "predicted", "lower", "upper"
        return tuple(f"p({label})" for label in self.schema.target.labels)

    @property
    def holds_rows(self) -> bool:
        """Whether rows of the training table can be read from it."""
        return self.model.holds_rows or self.schema.holds_rows

    @property
    def cut(self) -> str:
        """Say where the predicted class changes, unless the most probable class always wins."""
        if not isinstance(self.model, StackModel) or self.task is Task.REGRESSION:
            return ""
        weights, labels = self.model.decision_weights, self.schema.target.labels
        if self.settings.mistake_costs and self.threshold is None:
            return "It predicts the class of least expected cost, which need not be the likeliest."
        if np.ptp(weights[weights > 0]) < 1e-6:
            return ""
        if np.count_nonzero(weights) > 2:
            return "The classes are weighted, so the predicted one need not be the most probable."
        negative, positive = np.argsort(weights)[-2:].tolist()
        return threshold_of_weights(weights, (positive, negative), labels, Origin.MODEL).sentence

    def scores_of(self, scored: Predictions, labels: tuple[str, ...]) -> dict[str, float]:
        """Score new rows by every metric. `labels` are its classes, then any others they have."""
        metrics = metrics_for(self.schema.target)
        if costs := self.settings.mistake_costs:
            metrics[COST] = costs.metric(labels)
        return {key: metric.of(scored) for key, metric in metrics.items()}

    def learned_from(self, training: Samples) -> "TrainedModel":
        """Return it with what it must know of its training rows, and no need of unused columns."""
        ranges, used = self.schema.ranges, self.model.columns_used
        if used is not None and len(used):  # Even a model that uses none needs rows to count.
            ranges = np.where(np.isin(np.arange(ranges.shape[1]), used), ranges, np.nan)
        schema = self.schema.with_ranges(ranges)
        return replace(
            self,
            schema=schema,
            distribution=distribution_of(training.values, ~np.isnan(ranges[0])),
            background=background_of(training, schema, self.expected),
            target_mean=None if training.targets is None else float(training.mean_outputs[0]),
        )

    def predict(self, values: Floats, progress: Progress, jobs: int = 0) -> tuple[Records, Floats]:
        """Each row's class or value, and its outputs. It works in blocks, to keep memory small."""
        outputs = np.empty((len(values), len(self.output_names)))
        blocks = row_blocks(len(values), self.size.inputs + outputs.shape[1])

        def work(block: slice) -> None:
            progress.check()
            outputs[block] = self.model.outputs(values[block])

        with running(work, blocks, jobs, progress) as finished:
            for done, _ in enumerate(finished):
                progress.report(done / len(blocks), "Predicting")
        return self.model.decide(outputs), outputs

    def expected(self, values: Floats) -> Floats:
        """The outputs without any interval: the probabilities, or the predicted value."""
        return self.predict(values, Progress(), 1)[1][:, : self.schema.target.output_count]

    def check(self) -> None:
        schema = self.schema
        labels = np.array([len(column.labels) for column in schema.predictors])
        shaped(schema.ranges, "f8", 2, len(labels))
        if self.distribution:
            self.distribution.check_columns(labels)
        if self.background:
            self.background.check_columns(labels)
        self.model.check_model(labels, schema.target.output_count)
        need(self.task is Task.CLASSIFICATION or self.target_mean is not None)
        need(math.isfinite(self.target_mean or 0))
        empty = tuple(Column(c.name, Kind.NUMERIC, np.full(1, np.nan)) for c in schema.sources)
        with np.errstate(all="ignore"):
            values = schema.encode(Table("", empty), {}).values
            need(np.isfinite(self.predict(values, Progress(), 1)[1]))
