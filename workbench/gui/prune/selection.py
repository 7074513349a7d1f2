"""The selected subset: which members it keeps, and what to expect of it."""

import math

from PySide6.QtCore import QLocale

from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.pruning.final import Profile
from workbench.engine.pruning.front import FrontPoint
from workbench.engine.pruning.result import PoolSearch
from workbench.figures.front import interval_text
from workbench.figures.pool import PoolMap
from workbench.figures.style import MUTED
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import Cell, ResultTable

_FIGURES = {
    "Disagreement": "The share of rows on which one of a pair of members is right and "
    "the other wrong.",
    "Size in memory": "A saved file is smaller. With MCP, it includes the rows that MCP needs.",
    "Time for 1,000 rows": "To predict them, on one core of this computer.",
}
_FINAL = (
    "Of the final pool, which is built from all the rows. Each test repeat has a pool of its own, "
    "so the size at the top can differ."
)
_OPTIMISTIC = (
    "A score for comparing subsets, and no estimate of the real error: the members were picked for "
    "doing well on it. The smooth one counts a near miss as only part of an error."
)


def size_text(size: int) -> str:
    return QLocale.c().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


class SelectionCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._drawn: object = None
        self.count = label(look="lead")
        self.count.setToolTip(tooltip(_FINAL))
        self.real_error = label(wrap=True)
        self.real_error.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.search_error = label(look="muted", wrap=True)
        self.search_error.setToolTip(tooltip(_OPTIMISTIC))
        self.pool_map = PoolMap()
        self.pool_map.setMinimumHeight(120)
        self.figures = ResultTable(("", "Whole pool", "Kept"), row_height=21)
        self.figures.setAccessibleName("Before and after pruning")
        self.figures.setMinimumHeight(94)
        for widget in (self.count, self.real_error, self.search_error):
            self.body.addWidget(widget)
        self.body.addWidget(self.pool_map, 1)
        self._hint = label(look="muted", wrap=True)
        self.body.addWidget(self._hint)
        self.body.addWidget(self.figures)

    def show_point(self, search: PoolSearch, point: FrontPoint, held_out: Estimate | None) -> None:
        pool, size = search.final, search.final.settings.pool_size
        margin = ", and vote by MCP" if search.margin else ""
        self.count.setText(f"Your model keeps {point.size:,} of {size:,}")
        last = " Only the last layer is pruned." * bool(pool.judged.cascade)
        self._hint.setText(f"Blue members stay{margin}. Click one to drop or keep it.{last}")
        if held_out:
            self.real_error.setText(
                f"Expect {held_out.mean:.1%} error on new rows at this size "
                + f"(95% interval {interval_text(held_out)}).".replace(" ", "\N{NO-BREAK SPACE}")
            )
        elif point in search.front:
            self.real_error.setText("The error to expect on new rows follows when the tests end.")
        else:
            self.real_error.setText("A subset made by hand has not been tested on new rows.")
        kind = "Smooth search" if pool.settings.loss == "smooth" else "Search"
        self.search_error.setText(f"{kind} error {point.error:.2%} (optimistic)")
        # A live search reports the same subset many times, and a large pool is slow to draw.
        if self._drawn == (drawn := (pool, point, search.margin)):
            return
        self._drawn = drawn
        self.pool_map.show_pool(pool, point.members)
        before = _texts(pool.profile(tuple(range(size)), False))
        after = _texts(pool.profile(point.members, search.margin))
        self.figures.show_rows(
            [
                [Cell(title, meaning), Cell(whole, colour=MUTED), Cell(kept)]
                for (title, meaning), whole, kept in zip(
                    _FIGURES.items(), before, after, strict=True
                )
            ]
        )

    def show_nothing(self) -> None:
        self._drawn = None
        self.count.setText("Members kept")
        self.real_error.setText("They show here once the pool is trained.")
        self.search_error.clear()
        self.pool_map.show_tiles({}, 1, 1)
        self.figures.show_rows([[Cell(title, meaning)] for title, meaning in _FIGURES.items()])


def _texts(profile: Profile) -> tuple[str, str, str]:
    diversity = "–" if math.isnan(profile.disagreement) else f"{profile.disagreement:.3f}"
    return diversity, size_text(profile.bytes), f"{1e6 * profile.seconds:,.1f} ms"
