"""The Study tab."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from workbench.engine.data.wording import counted
from workbench.engine.projects.project import StudyDraft
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress, Update
from workbench.engine.study.definition import StackOptions, Study
from workbench.engine.study.result import (
    DONE,
    FAILED,
    RUNNING,
    WAITING,
    PastStudy,
    StudyResult,
    unstarted,
)
from workbench.engine.study.run import run_study
from workbench.engine.study.verdict import verdict
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import Job, JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.study.choices import StudyChoices
from workbench.gui.study.history import StudyHistory
from workbench.gui.study.store import full_run, make_room, pieces_folder
from workbench.gui.study.views import StudyViews
from workbench.gui.widgets.cards import Card, scrolling
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.messages import Notice
from workbench.gui.widgets.theme import GAP, MARGIN, SETTINGS_WIDTH, styled

_STALE = "The files or settings have changed since this study. Run it again to bring it up to date."
_BUSY = "A study is running. Wait for it, or stop it."
_KEEP_MILLISECONDS = 60_000


class StudyPanel(QWidget):
    """A study joins the history when it starts, so that a crash or Stop leaves it to resume."""

    draft_changed = Signal()
    run_opened = Signal(object)
    """A set's full run, for its own panel to show."""

    def __init__(self, choices: StudyChoices, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self.job: Job | None = None
        self.choices = choices
        self._jobs, self._compiler = jobs, compiler
        self._judging, self._opening = Latest(jobs), Latest(jobs, "Opening the run")
        self.views = StudyViews(jobs, compiler)
        self.files = self.views.files
        self.history = StudyHistory()
        self.notice, self.stale, self.unfinished = Notice(), Notice(), Notice()
        self.run_button = styled(QPushButton("Run the study"), "primary")
        self.resume_button = QPushButton("Resume")
        self.unfinished.row.addWidget(self.resume_button)
        # So that the copy that a crash leaves is not far behind.
        self._keeping = QTimer(self, interval=_KEEP_MILLISECONDS)
        self._lay_out()

        self._keeping.timeout.connect(self.history.changed)
        self.run_button.clicked.connect(self.run)
        self.resume_button.clicked.connect(self.resume)
        self.views.verdict.stop_button.clicked.connect(self.stop)
        self.views.opened.connect(self._open_run)
        self.views.equations.options_changed.connect(self._set_options)
        self.history.selected.connect(self._show_current)
        self.history.restore_requested.connect(self._restore_current)
        self.files.refused.connect(lambda why: self.notice.say(why, "error"))
        self.files.changed.connect(self.notice.clear)
        self.files.checked.connect(self._show_state)
        for changed in (self.files.changed, choices.changed):
            changed.connect(self._show_state)
            changed.connect(self.draft_changed)
        self._show_state()

    @property
    def result(self) -> StudyResult | None:
        return self.history.current.result if self.history.current else None

    @property
    def draft(self) -> StudyDraft:
        return StudyDraft(self.files.files, self.choices.kind, self.choices.pruning.settings)

    def restore(self, draft: StudyDraft, studies: Sequence[PastStudy]) -> None:
        self.stop()
        self._opening.stop()
        self.choices.set_choices(draft.kind, draft.pruning)
        self.files.set_files(draft.files)
        self.history.set_studies([replace(past, result=_at_rest(past.result)) for past in studies])
        self.views.go_to_results()

    def add(self, paths: Sequence[Path]) -> None:
        self.views.tabs.setCurrentWidget(self.files)
        self.files.add(paths)

    def choose_folder(self) -> None:
        self.views.tabs.setCurrentWidget(self.files)
        self.files.choose_folder()

    def run(self) -> None:
        if self.job or not self.files.files:
            return
        try:
            study = self.choices.study(self.files.files)
        except UserError as error:
            self._fail(error)
            return
        if not self.result or self.result.finished or not _alike(study, self.result.study):
            names = " ".join(past.name for past in self.history.studies)
            number = max(map(int, re.findall(r"\bStudy (\d{1,9})\b", names)), default=0) + 1
            past = PastStudy(f"Study {number}", time.time(), unstarted(study))
            self.history.set_studies([*self.history.studies, past])
        self.resume()

    def resume(self) -> None:
        """The study in view, with its own files and settings."""
        assert self.result
        study = self.result.study
        # The ablation and a recipe call kernels that the settings do not name.
        needs = study.settings if study.kind == "stack" and not study.recipe.steps else None

        def work(progress: Progress) -> StudyResult:
            self._compiler.wait(progress, needs)
            progress.report(0, "Starting")
            make_room()
            return run_study(study, pieces_folder(), progress)

        self._judging.stop()
        self.job = self._jobs.start(
            work,
            title="Running the study",
            on_result=self._take,
            on_update=self._update,
            on_error=self._fail,
        )
        self.job.ended.connect(self._end)
        self._keeping.start()
        self.notice.clear()
        self.files.read_again()
        self._show_state()
        self._update(self.job.latest)
        self.views.go_to_results()
        self.views.tabs.setFocus()

    def stop(self) -> None:
        if self.job:
            self.job.stop()

    def _update(self, update: Update) -> None:
        assert self.job
        self.views.verdict.follow(self.job)
        if isinstance(update.partial, StudyResult):
            self._take(update.partial)

    def _take(self, result: StudyResult) -> None:
        past = self.history.current
        assert past
        if result.rows is past.result.rows:
            return
        # On resuming, a set keeps its figures until the study has found them again.
        pairs = zip(result.rows, past.result.rows, strict=True)
        rows = tuple(old if new.state == WAITING and not new.key else new for new, old in pairs)
        if rows != past.result.rows or result.finished:
            result = replace(result, study=past.result.study, rows=rows)
            self.history.update_current(PastStudy(past.name, time.time(), result))
            self.views.show_result(result, live=True)

    def _fail(self, error: UserError) -> None:
        self.notice.say(str(error), "error")

    def _end(self) -> None:
        job, self.job = self.job, None
        assert job
        self._keeping.stop()
        if job.stopped and isinstance(job.latest.partial, StudyResult):
            self._take(job.latest.partial)
        past = self.history.current
        assert past
        self.history.replace_current(replace(past, result=_at_rest(past.result)))

    def _set_options(self, options: StackOptions) -> None:
        """They only steer the regressions, so nothing is run again."""
        past, self.choices.stacking = self.history.current, options
        assert past
        study = replace(past.result.study, options=options)
        self.history.replace_current(replace(past, result=replace(past.result, study=study)))

    def _open_run(self, name: str) -> None:
        assert self.result
        study, [row] = self.result.study, (row for row in self.result.rows if row.name == name)
        if row.figures is None:
            self.notice.say(f"'{name}' has no run to open. {row.message}".strip())
            return

        def work(progress: Progress) -> object:
            self._compiler.wait(progress)
            return replace(full_run(study, row, progress), name=run_name)

        assert self.history.current
        run_name = f"From {self.history.current.name}"
        self.notice.clear()
        self._opening.start(work, self.run_opened.emit, self._fail)

    def _restore_current(self) -> None:
        if self.result:
            self.choices.restore(self.result.study)
            self.files.set_files(self.result.study.files)

    def _show_current(self) -> None:
        result = self.result
        self.views.show_result(result)
        self._judging.stop()
        self._show_state()
        if result and not self.job:
            self._judging.start(lambda _: verdict(result), self.views.verdict.say)

    def _show_state(self) -> None:
        running, files, result = self.job is not None, self.files, self.result
        lack = _BUSY if running else "Add some files first."
        allow(self.run_button, files.files and not running, lack)
        allow(self.history, not running, _BUSY)
        self.views.verdict.set_running(running)
        self.views.setCurrentIndex(int(bool(files.files or result)))
        waiting = result and not running and not result.finished
        self.unfinished.say(_how_far(result) if result and waiting else "")
        self.stale.say(
            _STALE if result and not running and self._outdated(result) else "", "warning"
        )
        if not result:
            self.views.verdict.say(_readiness(len(files.files), files.unread, files.unusable))

    def _outdated(self, result: StudyResult) -> bool:
        if self.files.files and self.choices.kind == result.study.kind and result.finished:
            with suppress(UserError):  # The settings say what is wrong with them.
                return not _alike(self.choices.study(self.files.files, typing=True), result.study)
        return False

    def _lay_out(self) -> None:
        card = Card()
        card.body.addWidget(scrolling(self.choices), 1)
        card.body.addWidget(self.run_button)
        left, right, row = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        left.addWidget(card, 1)
        left.addWidget(self.history)
        for part in (card, self.history):
            part.setFixedWidth(SETTINGS_WIDTH)
        for strip in (self.notice, self.unfinished, self.stale):
            right.addWidget(strip)
        right.addWidget(self.views, 1)
        row.setContentsMargins(MARGIN, MARGIN, MARGIN, 0)
        row.setSpacing(GAP)
        row.addLayout(left)
        row.addLayout(right, 1)


def _alike(first: Study, second: Study) -> bool:
    """Whether they give the same runs."""

    def causes(study: Study) -> object:
        options = None if study.kind == "stack" else study.options
        return study.files, study.settings.changed(jobs=0), options, study.sized, study.pinned

    return causes(first) == causes(second)


def _at_rest(result: StudyResult) -> StudyResult:
    rows = tuple(
        replace(row, state=WAITING) if row.state == RUNNING else row for row in result.rows
    )
    return replace(result, rows=rows)


def _how_far(result: StudyResult) -> str:
    done = sum(row.state in (DONE, FAILED) for row in result.rows)
    return (
        f"This study stopped with {done:,} of {counted(len(result.rows), 'set')} done. "
        "Nothing that it finished will be run again."
    )


def _readiness(files: int, unread: int, unusable: int) -> str:
    advice = "Check that each has the right class column, and press Run the study."
    if unusable:
        advice += f" {unusable:,} cannot be used as {'they are' if unusable > 1 else 'it is'}."
    if unread:
        advice += f" Still reading {unread:,}; you need not wait."
    return f"{counted(files, 'file')} to study. {advice}"
