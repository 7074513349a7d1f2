"""How MCP treats one row: its neighbours, the votes on them, and whom it consults."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QPushButton, QSpinBox

from workbench.engine.data.task import Task
from workbench.engine.data.wording import listed
from workbench.engine.pruning.ballot import NO_VOTE
from workbench.engine.pruning.final import Explanation
from workbench.engine.pruning.result import PoolSearch
from workbench.engine.runtime.arrays import Bools
from workbench.engine.runtime.progress import Progress
from workbench.figures.region import RegionMap, VoteGrid
from workbench.gui.runs.page import Page
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import label, tooltip
from workbench.report.views.subset import Subset


class ExplainPage(Page[Subset, Subset]):
    title, quick, task = "Explain", True, Task.CLASSIFICATION

    def build(self, grid: QGridLayout) -> None:
        self._search: PoolSearch | None = None
        self._members: tuple[int, ...] = ()
        self._row = 0
        self.number = QSpinBox()
        self.number.setKeyboardTracking(False)
        self.number.setAccessibleName("Row")
        self.number.setToolTip(tooltip("Only the validation rows can be explained."))
        self.number.setMinimumWidth(84)
        self.number.valueChanged.connect(self._go_to_number)
        self.disputed, self.safe = QPushButton("Most disputed"), QPushButton("Safest")
        self.disputed.clicked.connect(lambda: self._go_to_rank(0))
        self.safe.clicked.connect(lambda: self._go_to_rank(-1))
        self.story = label(wrap=True)
        self.key = label(look="muted", wrap=True)
        self.map, self.grid = RegionMap(), VoteGrid()
        self.map.picked.connect(self._go_to)
        hint = label("or click the map of similar rows", "muted")
        controls = side_by_side(label("Row"), self.number, self.disputed, self.safe, None, hint)
        column = stacked(controls, self.story, (self.map, 4), (self.grid, 5), self.key, spacing=6)
        grid.addLayout(column, 0, 0)

    def analyse(self, subset: Subset, progress: Progress) -> Subset:
        return subset

    def draw(self, found: Subset) -> None:
        search, members = found
        known = self._search and self._search.final is search.final
        self._search, self._members = search, members
        if known:
            self._go_to(self._row)
        else:
            self._go_to_rank(0)

    def _go_to_rank(self, rank: int) -> None:
        if self._search:
            self._go_to(int(self._search.final.disputed_rows(self._members)[rank]))

    def _go_to_number(self, number: int) -> None:
        """Goes to the next validation row in the direction of the change."""
        if self._search:
            numbers = self._search.final.table_rows + 1
            back = bool(number < numbers[self._row])
            self._go_to(int(np.searchsorted(numbers, number + back)) - back)

    def _go_to(self, row: int) -> None:
        if not self._search:
            return
        pool, self._row = self._search.final, row
        told = pool.explain(self._members, row)
        with QSignalBlocker(self.number):
            self.number.setRange(*(int(end) + 1 for end in pool.table_rows[[0, -1]]))
            self.number.setValue(int(pool.table_rows[row]) + 1)
        self.story.setText(_story(self._search, told))
        self.map.show_region(pool, told.rows)
        self.grid.show_votes(pool, self._members, told)
        pale = " Pale: trained on that row." if (told.votes == NO_VOTE).any() else ""
        self.key.setText(f"A column for each member. Point at a vote for its class.{pale}")


def _story(search: PoolSearch, told: Explanation) -> str:
    pool, row, kept = search.final, told.rows[0], len(told.consulted)
    names, votes = pool.target.labels, told.votes[0]

    def winner(voters: Bools) -> str:
        return listed([names[np.bincount(votes[voters]).argmax()]])

    voters = votes != NO_VOTE
    plain = f" The kept members not trained on it vote {winner(voters)}." if voters.any() else ""
    voters &= told.consulted
    near = f"its {len(told.rows) - 1} nearest rows"
    where = (
        f"a safe region: the members agree on {near}"
        if told.safe
        else f"an indecision region: the members disagree on some of {near}"
    )
    consults = "consults" if search.margin else "is off in this model; it would consult"
    outcome = f", who vote {winner(voters)}" if voters.any() else ""
    true = listed([names[pool.validated.validation_rows.classes[row]]])
    return (
        f"Row {pool.table_rows[row] + 1:,} (the triangle) is {true}.{plain} It lies in {where}. "
        f"Margin criterion pruning (MCP) {consults} {told.consulted.sum()} of the {kept}{outcome}."
    )
