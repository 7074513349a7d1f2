"""How the predictions did on the rows whose class is given."""

from typing import NamedTuple

from workbench.engine.predicting.predict import Predicted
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


def scores_of(predicted: Predicted) -> Scores | None:
    if not predicted.scored:
        return None
    met, counts = classes_met(predicted.scored.confusion)
    return Scores(predicted.scores, [predicted.labels[at] for at in met], counts)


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
