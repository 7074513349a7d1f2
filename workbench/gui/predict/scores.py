"""How the predictions did on the rows whose class is given."""

from typing import NamedTuple

from workbench.engine.data.table import Column
from workbench.engine.evaluation.metrics import Predictions, metrics_for
from workbench.engine.runtime.arrays import Floats
from workbench.figures.confusion import ConfusionMatrix, classes_met
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.layouts import fill
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.views.scores import metrics_table


class Scores(NamedTuple):
    by_metric: dict[str, float]
    labels: list[str]
    confusion: Floats


def scores_of(scored: Predictions, labels: tuple[str, ...], target: Column) -> Scores:
    met, counts = classes_met(scored.confusion)
    by_metric = {key: metric.of(scored) for key, metric in metrics_for(target).items()}
    return Scores(by_metric, [labels[at] for at in met], counts)


class ScoresCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.table = ResultTable(row_height=21)
        self.matrix = yielding(ConfusionMatrix())
        self.matrix.setMinimumHeight(110)
        fill(
            self.body,
            self.table,
            label("Confusion matrix", "heading"),
            label("True class down, predicted class across", "muted", wrap=True),
            (self.matrix, 100),
            None,
        )

    def show_scores(self, scores: Scores) -> None:
        self.table.show_table(metrics_table("On this file", scores.by_metric))
        self.matrix.setMaximumHeight(110 + 50 * len(scores.labels))
        self.matrix.show_counts(scores.labels, scores.confusion)
