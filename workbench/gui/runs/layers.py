"""The sub-tab in which a deep forest is seen to grow, in Stack and in Prune."""

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.figures.layers import HOW_TO_READ, Layers, LayersPlot
from workbench.gui.widgets.enabling import show_tab
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label

_WAITING = "The first layer will show here once it is grown."


class LayersView(QWidget):
    def __init__(self, tabs: QTabWidget) -> None:
        """It joins the tabs, hidden until there is a deep forest."""
        super().__init__()
        self._tabs = tabs
        self.layers: Layers | None = None
        self.plot = LayersPlot()
        self.about = label(look="muted", wrap=True)
        stacked(self.plot, self.about, on=self, margins=(0, 8, 0, 0))
        tabs.setTabVisible(tabs.addTab(self, "Layers"), False)

    def show_layers(self, layers: Layers | None) -> None:
        """Draws the layers. None hides the tab, and with no layers yet it waits for them."""
        if layers == self.layers:
            return
        self.layers = layers
        if layers is None and self._tabs.currentWidget() is self:
            self._tabs.setCurrentIndex(0)
        show_tab(self._tabs, self, layers is not None)
        self.plot.show_layers(layers or ())
        self.about.setText(HOW_TO_READ if any(layers or ()) else _WAITING)
