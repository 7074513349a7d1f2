"""The plot in which a deep forest is seen to grow, on the first tab of Stack and of Prune."""

from functools import cached_property

from PySide6.QtCore import Signal

from workbench.figures.layers import HOW_TO_READ, Layers, LayersPlot
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.messages import label

_WAITING = "The first layer will show here once it is grown."


class LayersView(Card):
    offered = Signal(bool)
    """Whether the run in view has a deep forest."""

    def __init__(self) -> None:
        super().__init__("Layers of the deep forest", flat=True)
        self.layers: Layers | None = None
        self.about = label(look="muted", wrap=True)
        self.body.addWidget(self.about)

    @cached_property
    def plot(self) -> LayersPlot:
        """It is slow to make, and few runs need it."""
        self.body.insertWidget(1, plot := yielding(LayersPlot()), 1)
        return plot

    def show_layers(self, layers: Layers | None) -> None:
        """None stands for a run with no deep forest. With no layers yet, it waits for them."""
        if layers == self.layers:
            return
        self.layers = layers
        self.plot.show_layers(layers or ())
        self.about.setText(HOW_TO_READ if any(layers or ()) else _WAITING)
        self.offered.emit(layers is not None)
