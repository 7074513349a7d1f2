"""The selected point of the front: which trees it keeps, and what to expect of it."""

from workbench.engine.evaluation.scores import Estimate
from workbench.engine.pruning.result import FrontPoint, PoolSearch
from workbench.figures.front import interval_text
from workbench.figures.pool import PoolMap
from workbench.gui.cards import Card
from workbench.gui.messages import label


class SelectionCard(Card):
    def __init__(self) -> None:
        super().__init__("Final pool, built from all rows")
        self.count = label(look="lead")
        self.real_error = label(wrap=True)
        self.search_error = label(look="muted", wrap=True)
        self.pool_map = PoolMap()
        self.body.addWidget(self.count)
        self.body.addWidget(self.real_error)
        self.body.addWidget(self.search_error)
        self.body.addSpacing(4)
        self.body.addWidget(self.pool_map, 1)
        self.body.addWidget(label("Blue trees stay; grey ones go.", "muted"))

    def show_point(self, pool: PoolSearch, point: FrontPoint, held_out: Estimate | None) -> None:
        self.count.setText(f"{point.size} of {len(pool.member_accuracies):,} trees kept")
        self.real_error.setText(
            f"Expect {held_out.mean:.1%} error on new rows at this size\n"
            f"(95% interval {interval_text(held_out)})."
            if held_out
            else "The error to expect on new rows will show here once the tests are done."
        )
        self.search_error.setText(
            f"The search error, {point.error:.1%}, is no estimate of that: these trees were "
            "picked for doing well on the same rows."
        )
        self.pool_map.show_pool(pool, point)

    def show_nothing(self) -> None:
        for words in (self.count, self.real_error, self.search_error):
            words.clear()
        self.pool_map.show_tiles({}, 1, 1)
