"""The front of a stack's members, on What if."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget

from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.front import (
    Prices,
    SmallerStack,
    StackFront,
    stack_front,
    time_prices,
)
from workbench.engine.stacking.limit import AUTO
from workbench.engine.stacking.result import StackResult
from workbench.figures.stack_front import StackFrontPlot
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.cards import Card, yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.layouts import fill
from workbench.gui.widgets.messages import label

_AXES = {False: "By members", True: "By prediction time"}
_HOW = "Click a point to keep its members. The band is the 95% interval."
_ALONE = "One learner cannot be pruned. Add a member."
_UNTIMED = "This run is from an earlier release, which did not time its members. Run it again."


class FrontCard(Card):
    picked = Signal(str)
    """The setting `prune` of the stack that the user wants."""

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__("Prune the stack", flat=True)
        self._work, self._compiler = Latest(jobs, "Testing smaller stacks"), compiler
        self._result: StackResult | None = None
        self._searched: object = None
        """What the front in view belongs to."""
        self.axis = DropDown("What to save")
        self.axis.fill(_AXES.items())
        self.axis.activated.connect(self._search)
        self.header.addWidget(self.axis)
        self.plot, self.message = yielding(StackFrontPlot()), label(look="muted", wrap=True)
        self.plot.picked.connect(self._pick)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.plot.setMinimumHeight(250)
        self._faces = QStackedWidget()
        self._faces.addWidget(self.message)
        self._faces.addWidget(self.plot)
        self.caption = label(_HOW, "muted", wrap=True)
        fill(self.body, (self._faces, 1), self.caption)

    def show_result(self, result: StackResult) -> None:
        self._result, limit = result, result.settings.limit
        timed = bool(time_prices(result)) and not result.alone
        allow(self.axis, timed, _ALONE if result.alone else _UNTIMED)
        if not timed or (limit and limit.most):
            self.axis.setCurrentIndex(self.axis.findData(bool(timed and limit and limit.prices)))
        self._search()

    def showEvent(self, event: object) -> None:
        if self._result and self._searched is None and not self._work.running:
            self._search()

    def _search(self) -> None:
        result = self._result
        assert result
        self._work.stop()
        if result.alone:
            self._say(_ALONE)
            return
        prices = time_prices(result) if self.axis.currentData() else ()
        wanted = result.plan, result.settings.changed(prune=""), prices
        if wanted != self._searched:
            self._say("Testing smaller stacks…")

        def draw(front: StackFront) -> None:
            self._searched = wanted
            self.plot.show_front(front, front.point_for(result))
            self._faces.setCurrentWidget(self.plot)

        find = partial(self._find, result, prices)
        job = self._work.start(find, draw, lambda error: self._say(str(error)))
        job.ended.connect(partial(self._admit_stopped, job))

    def _find(self, result: StackResult, prices: Prices, progress: Progress) -> StackFront:
        self._compiler.wait(progress, result.settings.changed(prune=AUTO))
        return stack_front(result, progress, prices)

    def _admit_stopped(self, job: Job) -> None:
        if job.stopped and self._searched is None:
            self._say("This was not finished. Open the tab again to try once more.")

    def _say(self, words: str) -> None:
        self._searched = None
        self.message.setText(words)
        self._faces.setCurrentWidget(self.message)

    def _pick(self, point: SmallerStack) -> None:
        self._work.stop()
        self.picked.emit(point.prune)
