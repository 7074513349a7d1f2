"""Says beside the Run button how long a run will take, if that is long."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.runtime.time_left import duration_text
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.widgets.messages import label

_LONG_RUN_SECONDS = 10
_PAUSE_MILLISECONDS = 500


class Forecast(QObject):
    def __init__(
        self,
        panel: QWidget,
        jobs: JobRunner,
        work: Callable[[], Callable[[Progress], float] | None],
    ) -> None:
        """`work` gives the job that times the settings, or None if they cannot be run now."""
        super().__init__(panel)
        self.label = label(look="muted", wrap=True)
        self._work, self._timing, self._known = work, Latest(jobs), False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._start)
        self.label.hide()

    def renew(self) -> None:
        """Forgets the time, and finds it again once the settings have been left alone a while."""
        self.stop()
        self._known = False
        self.label.hide()
        self.catch_up()

    def catch_up(self) -> None:
        if not self._known:
            self._pause.start()

    def stop(self) -> None:
        self._pause.stop()
        self._timing.stop()

    def _start(self) -> None:
        with suppress(UserError):  # Run will say what is wrong, here and in the job.
            if work := self._work():
                self._timing.start(work, self._show, lambda _: None)

    def _show(self, seconds: float) -> None:
        self._known = True
        self.label.setText(f"It will take about {duration_text(seconds)}.")
        self.label.setVisible(seconds >= _LONG_RUN_SECONDS)
