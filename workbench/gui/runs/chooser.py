"""The control that names the model in view, and changes it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.engine.evaluation.result import Entrant, Identity, RunResult
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label, tooltip

CHOOSING = "Click a line to see that model on the other tabs."


class ModelChooser(QWidget):
    picked = Signal(object)
    """The identity of an entrant."""

    def __init__(self) -> None:
        super().__init__()
        self._identities: list[Identity] = []
        self.list = DropDown("Model shown", 20)
        self.list.setToolTip(tooltip("The model that this tab shows. The other tabs follow it."))
        self.list.currentIndexChanged.connect(lambda row: self.picked.emit(self._identities[row]))
        side_by_side(label("Showing", "heading"), self.list, on=self, spacing=8)

    def offer(self, result: RunResult, chosen: Entrant) -> None:
        entrants = [
            one
            for one in result.entrants
            if one.identity == chosen.identity or not result.repeats_main(one)
        ]
        self._identities = [entrant.identity for entrant in entrants]
        titles = (entrant.title for entrant in entrants)
        self.list.fill(enumerate(titles), self._identities.index(chosen.identity))
