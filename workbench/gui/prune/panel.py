"""The Prune tab."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Table
from workbench.engine.progress import Progress
from workbench.engine.pruning.result import METHOD_TITLES, MethodScore, PoolSearch, PruneResult
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.figures.front import FrontPlot, interval_text
from workbench.figures.style import MUTED
from workbench.gui.cards import Card
from workbench.gui.forms import Form
from workbench.gui.messages import label
from workbench.gui.prune.selection import SelectionCard
from workbench.gui.run_panel import RunPanel
from workbench.gui.tables import Cell, ResultTable

_COLUMNS = ("Tested on new rows", "Error", "95% interval", "Trees kept", "Asked per row")


class PrunePanel(RunPanel[PruneResult]):
    verb = "Run pruning"
    doing = "Pruning"
    invitation = (
        "How few trees do as well as the whole pool?",
        "Pruning grows a pool of decision trees, and searches it for small subsets that vote well "
        "together. The method is MBPEP, margin-based Pareto ensemble pruning. You will see the "
        "best subset of each size, which trees it keeps, and the error to expect on new rows.",
    )

    def build(self, views: QGridLayout) -> QWidget:
        self._pool: PoolSearch | None = None
        self.form = Form(PruneSettings(), ("pool_size", "repeats"), explained=True, advanced=True)
        self.main_view = self.front = FrontPlot()
        self.front.selection_changed.connect(self._show_selection)
        self.selection = SelectionCard()
        self.methods = ResultTable(_COLUMNS)
        front_card, methods_card = Card("Pareto front: the best subset of each size"), Card()
        front_card.header.addWidget(label("Click a point, or use the arrow keys", "muted"))
        front_card.body.addWidget(self.front, 1)
        methods_card.body.addWidget(self.methods)
        views.addWidget(front_card, 0, 0)
        views.addWidget(methods_card, 1, 0)
        views.addWidget(self.selection, 0, 1, 2, 1)
        views.setRowStretch(0, 1)
        views.setColumnStretch(0, 9)
        views.setColumnStretch(1, 5)
        return self.form

    def prepare(self, table: Table, recipe: Recipe) -> Callable[[Progress], PruneResult]:
        self.form.commit()
        self._show(None, None)
        return partial(run_prune, table, self.form.settings.changed(steps=recipe.learned_steps))

    def show_partial(self, partial: PoolSearch) -> None:
        self._show(partial, None)

    def show_result(self, result: PruneResult) -> None:
        self._show(result.pool, result)

    def _show(self, pool: PoolSearch | None, result: PruneResult | None) -> None:
        self._pool = pool
        self.front.show_front(pool, result)
        self.methods.show_rows(
            [
                [Cell(title), *(_figures(result.methods[name]) if result else [Cell()])]
                for name, title in METHOD_TITLES.items()
            ]
        )

    def _show_selection(self) -> None:
        if self._pool and (point := self.front.selected):
            self.selection.show_point(self._pool, point, self.front.held_out_error(point))
        else:
            self.selection.show_nothing()


def _figures(score: MethodScore) -> list[Cell]:
    return [
        Cell(f"{score.test_error.mean:.1%}"),
        Cell(interval_text(score.test_error), colour=MUTED),
        Cell(f"{score.size:.1f}", "The mean over the test repeats."),
        Cell(f"{score.consulted:.1f}", "How many of the kept trees vote on a row, on average."),
    ]
