"""How far a job has come, with a way to stop it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.engine.runtime.time_left import time_left_text
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.theme import MARGIN


class JobBar(QProgressBar):
    def __init__(self) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName("Progress")

    def follow(self, job: Job) -> None:
        # Left alone, the bar would paint all that waits in the window, at once and each time.
        self.setUpdatesEnabled(False)
        # With no range, the bar just shows that something is going on.
        self.setMaximum(1000 if job.latest.fraction else 0)
        self.setValue(round(1000 * job.latest.fraction))
        self.setUpdatesEnabled(True)


class JobStatus(QWidget):
    """The newest job that has a title, for the status bar."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self.text = label(look="muted")
        self._bar = JobBar()
        self._bar.setFixedWidth(160)
        self.stop_button = push_button("Stop", self.stop, "link")
        side_by_side(
            None,
            self.text,
            self._bar,
            self.stop_button,
            on=self,
            margins=(0, 0, MARGIN, 0),
            spacing=MARGIN,
        )
        jobs.changed.connect(self._refresh)
        self.hide()

    @property
    def newest(self) -> Job | None:
        return next((job for job in reversed(self._jobs.running) if job.title), None)

    def _refresh(self) -> None:
        job = self.newest
        self.setVisible(job is not None)
        if job:
            self.text.setText(
                ", ".join(filter(None, (job.title, time_left_text(job.seconds_left))))
            )
            self._bar.follow(job)

    def stop(self) -> None:
        if job := self.newest:
            job.stop()
