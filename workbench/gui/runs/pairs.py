"""The control that picks two models to compare."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.engine.evaluation.pairs import (
    candidates,
)
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label


class PairChoice(QWidget):
    """A list of models for each side of a comparison."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lists = DropDown("Model A"), DropDown("Model B")
        self._offered: Sequence[Sequence[Entrant]] = (), ()
        for one in self.lists:
            one.currentIndexChanged.connect(self.changed)
        a, b = label("A", "heading"), label("B", "heading")
        side_by_side(a, (self.lists[0], 1), 8, b, (self.lists[1], 1), on=self, spacing=8)

    @property
    def chosen(self) -> list[Entrant]:
        return [own[one.currentIndex()] for one, own in zip(self.lists, self._offered, strict=True)]

    def offer(
        self,
        results: Sequence[RunResult],
        chosen: Sequence[Entrant],
        runs: Sequence[str] = ("", ""),
    ) -> None:
        """`runs` names the two runs, if they differ."""
        offered = [candidates(result) for result in results]
        self._offered = [list(own.values()) for own in offered]
        for one, own, entrant, run in zip(self.lists, offered, chosen, runs, strict=True):
            titles = (": ".join(filter(None, (run, e.title))) for e in own.values())
            one.fill(enumerate(titles), list(own).index(entrant.identity))
