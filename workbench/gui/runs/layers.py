"""The plot in which a deep forest is seen to grow, on the first tab of Stack and of Prune."""

from PySide6.QtCore import Signal

from workbench.figures.layers import HOW_TO_READ, Layers, LayersPlot
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.layouts import fill
from workbench.gui.widgets.messages import label

_WAITING = "The first layer will show here once it is grown."


class LayersView(Card):
    offered = Signal(bool)
    """Whether the run in view has a deep forest."""

    def __init__(self) -> None:
        super().__init__("Layers of the deep forest", flat=True)
        self.layers: Layers | None = None
        self.plot = yielding(LayersPlot())
        self.about = label(look="muted", wrap=True)
        fill(self.body, (self.plot, 1), self.about)

    def show_layers(self, layers: Layers | None) -> None:
        """None stands for a run with no deep forest. With no layers yet, it waits for them."""
        if layers == self.layers:
            return
        self.layers = layers
        self.plot.show_layers(layers or ())
        self.about.setText(HOW_TO_READ if any(layers or ()) else _WAITING)
        self.offered.emit(layers is not None)
