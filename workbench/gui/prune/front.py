"""The front, with the rules that choose a point of it and the rivals' curves to switch on."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QMenu, QPushButton, QSpinBox, QWidget

from workbench.engine.pruning.front import (
    FrontPoint,
    best_of_at_most,
    knee,
    smallest_within,
    smallest_within_share,
)
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PoolSearch, PruneResult
from workbench.figures.front import CURVE_COLOURS, FrontPlot
from workbench.gui.runs.layers import LayersView
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.theme import styled
from workbench.gui.widgets.undo import leave_undo_to_window

AT_MOST, WITHIN, KNEE, LOWEST = range(4)
_RULES = ("The best of at most", "The smallest within", "The knee", "The lowest search error")


class FrontView(QWidget):
    def __init__(self, layers: LayersView) -> None:
        super().__init__()
        self.plot = FrontPlot()
        self.plot.selection_changed.connect(self._name_rule)
        self._pool: PoolSearch | None = None
        self.rule = named(QComboBox(placeholderText="Your own pick"), "Choose")
        self.rule.addItems(_RULES)
        self.rule.setCurrentIndex(LOWEST)
        self.rule.setToolTip(tooltip("Every rule goes by search error, so none sees a test row."))
        self.most = named(QSpinBox(minimum=1, suffix=" members"), "At most")
        self.excess = named(QDoubleSpinBox(value=0.5, singleStep=0.1), "Within")
        for changed in (self.rule.activated, self.most.valueChanged, self.excess.valueChanged):
            changed.connect(self._follow_rule)
        for field in (self.most, self.excess):
            field.setKeyboardTracking(False)
            leave_undo_to_window(field)
        self.reset_zoom = push_button("Reset zoom", self.plot.reset_zoom, "link")
        self.plot.zoom_changed.connect(self.reset_zoom.setVisible)
        self.rivals = styled(QPushButton("Rivals"), "menu")
        self.rivals.setToolTip(tooltip("Draw other methods' errors on new rows."))
        self.rivals.setMenu(menu := QMenu(self))
        self.curve_actions = {name: menu.addAction(METHODS[name].title) for name in CURVE_COLOURS}
        for name, action in self.curve_actions.items():
            action.setCheckable(True)
            action.toggled.connect(partial(self.plot.show_curve, name))

        rules = label("Choose"), self.rule, self.most, self.excess
        controls = side_by_side(*rules, None, self.reset_zoom, self.rivals)
        self._front, self._layers = QWidget(), layers
        stacked((self.plot, 1), controls, on=self._front)
        self.turn_button = push_button("", lambda: self.turn_to_layers(layers.isHidden()), "link")
        turning = side_by_side(self.turn_button, None)
        stacked((self._front, 1), (layers, 1), turning, on=self, spacing=0)
        layers.setContentsMargins(0, 8, 0, 0)
        layers.offered.connect(self._offer_layers)
        self._offer_layers(False)
        self.show_front(None, None)

    def show_front(self, pool: PoolSearch | None, result: PruneResult | None) -> None:
        # Without a pick, the rule shown is the one by which the run chose.
        unnamed = result and not result.picked and self.rule.currentIndex() < 0
        if pool and (unnamed or not (self._pool and pool.final is self._pool.final)):
            with QSignalBlocker(self.most):
                self.most.setMaximum(pool.final.settings.pool_size)
                self.most.setValue(pool.final.settings.most_kept)
            self.rule.setCurrentIndex(
                AT_MOST if self.most.value() < self.most.maximum() else LOWEST
            )
        self._pool = pool
        self.excess.setSuffix("% of the best" if self._in_units else " points of the best")
        for widget in (self.rule, self.most, self.excess):
            allow(widget, pool, "There is a front to choose from once the pool is trained.")
        allow(self.rivals, result, "Their errors are known when the run has ended.")
        for name, action in self.curve_actions.items():
            action.setVisible(result is not None and name in result.methods)
        self.plot.show_front(pool, result)

    def turn_to_layers(self, shown: bool) -> None:
        """Shows a deep forest's layers in place of the front, or the front again."""
        self._front.setVisible(not shown)
        self._layers.setVisible(shown)
        self.turn_button.setText("Show the front" if shown else "Show the deep forest's layers")

    def _offer_layers(self, offered: bool) -> None:
        self.turn_button.setVisible(offered)
        if not offered:
            self.turn_to_layers(False)

    @property
    def _in_units(self) -> bool:
        return bool(self._pool and self._pool.final.settings.plain_metric.in_units)

    def _ruled_point(self) -> FrontPoint | None:
        front, rule = self.plot.front, self.rule.currentIndex()
        if not front or rule < 0:
            return None
        within = smallest_within_share if self._in_units else smallest_within
        return (
            best_of_at_most(front, self.most.value()),
            within(front, self.excess.value() / 100),
            knee(front),
            front[-1],
        )[rule]

    def _follow_rule(self) -> None:
        if point := self._ruled_point():
            self.plot.select(point)
        self._name_rule()

    def _name_rule(self) -> None:
        if self._ruled_point() != self.plot.selected:
            self.rule.setCurrentIndex(-1)
        self.most.setVisible(self.rule.currentIndex() == AT_MOST)
        self.excess.setVisible(self.rule.currentIndex() == WITHIN)
