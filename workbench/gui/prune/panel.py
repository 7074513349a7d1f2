"""The Prune tab."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QTabWidget, QWidget

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Table
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PoolSearch, PruneResult
from workbench.engine.pruning.run import run_prune
from workbench.engine.runtime.progress import Growing, Progress
from workbench.figures.layers import layers_of
from workbench.gui.prune.compare import CompareView
from workbench.gui.prune.explain import ExplainView
from workbench.gui.prune.front import FrontView
from workbench.gui.prune.members import MemberDialog, MembersView
from workbench.gui.prune.selection import SelectionCard
from workbench.gui.prune.settings import PruneChoices
from workbench.gui.runs.layers import LayersView
from workbench.gui.runs.panel import RunPanel
from workbench.gui.widgets.cards import TabsCard
from workbench.gui.widgets.enabling import show_tab


class PrunePanel(RunPanel[PruneResult]):
    verb = "Run pruning"
    doing = "Pruning"
    invitation = (
        "How few members do as well as the whole pool?",
        "Pruning trains a pool of decision trees, and searches it for small subsets that vote well "
        "together. The method is MBPEP, margin-based Pareto ensemble pruning. You will see the "
        "best subset of each size, which members it keeps, and the error to expect on new rows.",
    )

    def build(self, views: QGridLayout) -> QWidget:
        self._pool: PoolSearch | None = None
        self._growing = False
        self.choices = PruneChoices()
        self.form = self.choices.form
        self.front_view, self.members = FrontView(), MembersView()
        self.explain, self.compare = ExplainView(), CompareView()
        self.selection = SelectionCard()
        self.main_view = self.front = self.front_view.plot
        self.tabs = QTabWidget()
        self.tabs.addTab(self.front_view, "Pareto front")
        self.tabs.addTab(self.members, "Members")
        self.tabs.addTab(self.explain, "Explain a row")
        self.tabs.addTab(self.compare, "Compare")
        self.layers = LayersView(self.tabs)
        self.tabs.currentChanged.connect(self._fill_tab)
        self.front.selection_changed.connect(self._show_selection)
        for view in (self.selection.pool_map, self.members):
            view.toggled.connect(self._toggle)
            view.opened.connect(self._open_member)
        views.addWidget(TabsCard(self.tabs), 0, 0)
        views.addWidget(self.selection, 0, 1)
        views.setColumnStretch(0, 2)
        views.setColumnStretch(1, 1)
        return self.choices

    def prepare(self, table: Table, recipe: Recipe) -> Callable[[Progress], PruneResult]:
        settings = self.choices.settings().changed(steps=recipe.learned_steps)
        self._show(None, None)
        deep = settings.pool == "deep-forest"
        self.layers.show_layers(() if deep else None)
        # The front stays empty until the last layer is there.
        self.tabs.setCurrentWidget(self.layers if deep else self.front_view)
        self._growing = deep
        return partial(run_prune, table, settings)

    def show_partial(self, partial: object) -> None:
        if isinstance(partial, Growing):
            self.layers.show_layers(partial.layers)
            partial = partial.partial
        if isinstance(partial, PoolSearch) and partial is not self._pool:
            self._show(partial, None)

    def show_result(self, result: PruneResult) -> None:
        self._show(result.pool, result)
        self.layers.show_layers(layers_of(result) or None)

    def figures(self, result: PruneResult) -> dict[str, str]:
        return {
            METHODS[name].title: f"{score.test_error.mean:.1%} error, {score.size:.0f} kept"
            for name, score in result.methods.items()
        }

    def _show(self, pool: PoolSearch | None, result: PruneResult | None) -> None:
        self._pool = pool
        if pool and self._growing:
            self._growing = False
            self.tabs.setCurrentWidget(self.front_view)
        for view, known in ((self.members, pool), (self.explain, pool), (self.compare, result)):
            show_tab(self.tabs, view, known is not None)
        self.front_view.show_front(pool, result)
        if result:
            self.compare.show_methods(result)

    def _show_selection(self) -> None:
        if self._pool and (point := self.front.selected):
            self.selection.show_point(self._pool, point, self.front.held_out_error(point))
            self._fill_tab()
        else:
            self.selection.show_nothing()

    def _fill_tab(self) -> None:
        view, point = self.tabs.currentWidget(), self.front.selected
        if self._pool and point and isinstance(view, MembersView | ExplainView):
            view.show_subset(self._pool, point.members)

    def _toggle(self, member: int) -> None:
        point = self.front.selected
        if self._pool and point and (members := set(point.members) ^ {member}):
            self.front.select(self._pool.final.judged.point(tuple(sorted(members))))

    def _open_member(self, member: int) -> None:
        if self._pool:
            MemberDialog(self, self._pool.final, member).show()
