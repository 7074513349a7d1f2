"""How the predictions did on the rows whose class or value is given."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from workbench.engine.data.summaries import MOST_POINTS, some_rows
from workbench.engine.data.table import Column
from workbench.engine.evaluation.residuals import Points, predicted_points
from workbench.engine.predicting.predict import Predicted
from workbench.engine.runtime.arrays import Floats
from workbench.figures.confusion import ConfusionMatrix, classes_met
from workbench.figures.residuals import DiagonalPlot
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.layouts import fill
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.views.scores import metrics_table


class Confusion(NamedTuple):
    labels: list[str]
    counts: Floats


class Scores(NamedTuple):
    by_metric: dict[str, float]
    errors: Confusion | Points


def scores_of(predicted: Predicted, target: Column) -> Scores | None:
    if not (scored := predicted.scored):
        return None
    if not predicted.labels:
        drawn = some_rows(len(scored.weights), MOST_POINTS)
        points = predicted_points(target, scored.take(drawn), predicted.scored_rows[drawn])
        return Scores(predicted.scores, points)
    met, counts = classes_met(scored.confusion)
    return Scores(predicted.scores, Confusion([predicted.labels[at] for at in met], counts))


class ScoresCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.table = ResultTable(row_height=21)
        self.matrix, self.plot = yielding(ConfusionMatrix()), yielding(DiagonalPlot())
        self.matrix.setMinimumHeight(110)
        self.plot.setMinimumHeight(170)
        self._heading, self._hint = label(look="heading"), label(look="muted", wrap=True)
        fill(
            self.body,
            self.table,
            self._heading,
            self._hint,
            (self.matrix, 100),
            (self.plot, 100),
            None,
        )
        self._show_only(self.matrix, "", "")

    def show_scores(self, scores: Scores) -> None:
        self.table.show_table(metrics_table("On this file", scores.by_metric))
        if isinstance(errors := scores.errors, Points):
            self._show_only(self.plot, "", "Orange: the interval misses the true value.")
            self.plot.show_points(errors)
        else:
            self._show_only(
                self.matrix, "Confusion matrix", "True class down, predicted class across"
            )
            self.matrix.setMaximumHeight(110 + 50 * len(errors.labels))
            self.matrix.show_counts(*errors)

    def _show_only(self, figure: QWidget, heading: str, hint: str) -> None:
        for one in (self.matrix, self.plot):
            one.setVisible(one is figure)
        self._heading.setText(heading)
        self._heading.setVisible(bool(heading))
        self._hint.setText(hint)
