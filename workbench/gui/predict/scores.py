"""How the predictions did on the rows whose class is given."""

from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy

from workbench.engine.evaluation.metrics import METRICS, Predictions
from workbench.engine.runtime.arrays import Floats
from workbench.figures.confusion import ConfusionMatrix, classes_met
from workbench.gui.predict.model_view import score_rows
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable


class Scores(NamedTuple):
    by_metric: dict[str, float]
    labels: list[str]
    confusion: Floats


def scores_of(scored: Predictions, labels: tuple[str, ...]) -> Scores:
    met, counts = classes_met(scored.confusion)
    by_metric = {key: metric.of(scored) for key, metric in METRICS.items()}
    return Scores(by_metric, [labels[at] for at in met], counts)


class ScoresCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.table = ResultTable(("On this file", ""), row_height=21)
        self.matrix = ConfusionMatrix()
        self.matrix.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.matrix.setMinimumHeight(110)
        self.body.addWidget(self.table)
        self.body.addWidget(label("Confusion matrix", "heading"))
        self.body.addWidget(label("True class down, predicted class across", "muted", wrap=True))
        self.body.addWidget(self.matrix, 100)
        self.body.addStretch(1)

    def show_scores(self, scores: Scores) -> None:
        self.table.show_rows(score_rows(scores.by_metric))
        self.matrix.setMaximumHeight(110 + 50 * len(scores.labels))
        self.matrix.show_counts(scores.labels, scores.confusion)
