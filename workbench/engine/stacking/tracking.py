"""Reports how far a stacking run has come."""

import time

from workbench.engine.runtime.progress import Growing, Progress
from workbench.engine.stacking.forecast import Forecast
from workbench.engine.stacking.result import MemberResults

_QUICK_SECONDS = 0.5  # a run that is over by then is not worth the trial fits
_JUST_BEGUN = 0.001


class Tracker:
    """Only the run's own thread reports. Fits may set `remark` and `layers` from theirs."""

    def __init__(self, forecast: Forecast, progress: Progress) -> None:
        self.forecast, self.progress = forecast, progress
        self.message = self.remark = ""
        self.members: MemberResults | None = None
        self.layers: dict[object, tuple[float, ...]] = {}
        self._began, self._tried = time.perf_counter(), False

    def report(self) -> None:
        waited = time.perf_counter() - self._began > _QUICK_SECONDS
        if waited and self.progress.is_heard and not self._tried:
            self._tried = True
            self.forecast.try_out(self.progress)
        fraction = self.forecast.workload.fraction() if self._tried else 0
        self._send(max(fraction, _JUST_BEGUN))

    def begin_level1(self, members: MemberResults) -> None:
        self.message, self.remark, self.members = "Testing level 1", "", members
        self.report()

    def finish(self) -> None:
        self._send(1)

    def _send(self, fraction: float) -> None:
        layers = tuple(self.layers.copy().values())
        partial = Growing(layers, self.members) if layers else self.members
        self.progress.report(fraction, self.remark or self.message, partial)
