"""The selected subset: which members it keeps, and what to expect of it."""

from PySide6.QtWidgets import QPushButton

from workbench.engine.data.task import Task
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.evaluation.verdict import interval_text
from workbench.engine.pruning.front import FrontPoint
from workbench.engine.pruning.result import PoolSearch
from workbench.figures.pool import PoolMap
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.layouts import fill, side_by_side
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import ResultTable
from workbench.gui.widgets.theme import styled
from workbench.report.views.subset import Subset, profile_table

_FINAL = "Of the final pool, which is built from all the rows."
_OPTIMISTIC = (
    "A score for comparing subsets, and no estimate of the real error: the members were picked for "
    "doing well on it."
)
_BRIER = " The Brier score counts a near miss as only part of an error."


class SelectionCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._drawn: object = None
        self.count = label(look="lead")
        self.count.setToolTip(tooltip(_FINAL))
        self.real_error = label(wrap=True)
        self.search_error = label(look="muted", wrap=True)
        self.pool_map = PoolMap()
        self.pool_map.setMinimumHeight(120)
        self.figures = ResultTable(row_height=21, whole=True)
        self.back_button = styled(QPushButton("Reset"), "link")
        self.back_button.setToolTip("Go back to the subset that the run chose by itself.")
        heading = side_by_side((self.count, 1), self.back_button)
        fill(self.body, heading, self.real_error, self.search_error, (self.pool_map, 1))
        self._hint = label(look="muted", wrap=True)
        fill(self.body, self._hint, self.figures)

    def show_point(self, search: PoolSearch, point: FrontPoint, held_out: Estimate | None) -> None:
        pool, settings = search.final, search.final.settings
        size, metric = settings.pool_size, settings.plain_metric
        margin = ", and vote by MCP" if search.margin else ""
        self.count.setText(f"Your model keeps {point.size:,} of {size:,}")
        self.back_button.setVisible(point != search.choice)
        last = " Only the last layer is pruned." if pool.validated.cascade else ""
        self._hint.setText(f"Blue members stay{margin}. Click a tile to change it.{last}")
        if held_out:
            error = f"Expect {settings.error_words(held_out.mean, pool.target)} on new rows"
            interval = interval_text(metric, held_out).strip().replace(" ", "\N{NO-BREAK SPACE}")
            doubt = "" if point == search.choice else ", or a little more"
            self.real_error.setText(f"{error} {interval}{doubt}.")
        elif point in search.front:
            self.real_error.setText("The error to expect on new rows follows when the tests end.")
        else:
            self.real_error.setText("A subset made by hand has not been tested on new rows.")
        error = format(point.error, settings.search_format(point.error))
        self.search_error.setText(f"{settings.loss_title} in the search: {error} (not a test)")
        self.search_error.setToolTip(tooltip(_OPTIMISTIC + (_BRIER if pool.has_margins else "")))
        # A live search reports the same subset many times, and a large pool is slow to draw.
        if self._drawn == (drawn := (pool, point, search.margin)):
            return
        self._drawn = drawn
        self.pool_map.show_pool(pool, point.members)
        self.figures.show_table(profile_table(Subset(search, point.members), settings.task))

    def show_nothing(self, task: Task) -> None:
        self._drawn = None
        self.back_button.hide()
        self.count.setText("Members kept")
        self.real_error.setText("They show here once the pool is trained.")
        self.search_error.clear()
        self.pool_map.show_tiles({}, 1, 1)
        self.figures.show_table(profile_table(None, task))
