"""The Study tab."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted
from workbench.engine.projects.project import StudyDraft
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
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
from workbench.engine.study.targets import tasks_among
from workbench.engine.study.verdict import verdict_sentences
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.runs.history import History
from workbench.gui.runs.page import Page
from workbench.gui.runs.panel import Panel
from workbench.gui.runs.verdict import Invitation
from workbench.gui.study.choices import StudyChoices
from workbench.gui.study.files import FilesView
from workbench.gui.study.pruning import AblationPage, NoisePage, TestsPage
from workbench.gui.study.results import ResultsPage
from workbench.gui.study.stacking import EquationsPage, ScatterPage
from workbench.gui.study.store import full_run, make_room, pieces_folder
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.enabling import show_tab
from workbench.gui.widgets.messages import Notice
from workbench.report.views.study_sets import subject

_STALE = "The files or settings have changed since this study. Run it again to bring it up to date."
_KEEP_MILLISECONDS = 60_000


_INVITATION = (
    "Does it hold on more than one table?",
    "A study runs stacking or pruning on many files, and compares the results with statistical "
    "tests. You can stop it at any time, and go on later.",
    "Add a folder of tables, or drop it on this window.",
)


class StudyPanel(Panel[PastStudy]):
    """A study joins the history when it starts, so that a crash or Stop leaves it to resume."""

    verb = "Run the study"
    doing = "Running the study"
    run_opened = Signal(object)
    """A set's full run, for its own panel to show."""

    def __init__(self, choices: StudyChoices, jobs: JobRunner, compiler: Compiler) -> None:
        folder_button = push_button("Add a folder…", lambda: self.choose_folder(), "primary")
        files_button = push_button("Add files…", lambda: self.files.choose_files())
        history = History[PastStudy]("study", lambda past: subject(past.result))
        invitation = Invitation(*_INVITATION, folder_button, files_button)
        super().__init__(history, invitation, jobs, compiler)
        self.choices, self.folder_button = choices, folder_button
        self._summing_up, self._opening = Latest(jobs), Latest(jobs, "Opening the run")
        self._deciding = Latest(jobs, "Reading the files")
        self.files = FilesView(jobs)
        self.tabs.addTab(self.files, "Files")
        self.results, self.scatter = ResultsPage(jobs), ScatterPage(jobs)
        self.equations, self.tests = EquationsPage(jobs, compiler), TestsPage(jobs)
        self.ablation, self.noise = AblationPage(jobs), NoisePage(jobs)
        self._pages: dict[Page[StudyResult, Any], tuple[str, ...]] = {
            self.results: ("stack", "prune"),
            **dict.fromkeys((self.scatter, self.equations), ("stack",)),
            **dict.fromkeys((self.tests, self.ablation, self.noise), ("prune",)),
        }
        for page in self._pages:
            show_tab(self.tabs, self.add_page(page), False)
            page.opened.connect(self._open_run)
        self.unfinished, self.resume_button = Notice(), push_button("Resume", self.resume)
        self.unfinished.row.addWidget(self.resume_button)
        self.right.insertWidget(1, self.unfinished)
        self.settings_area.setWidget(choices)
        # So that the copy that a crash leaves is not far behind.
        self._keeping = QTimer(self, interval=_KEEP_MILLISECONDS)

        self._keeping.timeout.connect(self.history.changed)
        self.equations.options_changed.connect(self._set_options)
        self.results.base_chosen.connect(self._set_base)
        self.files.refused.connect(lambda why: self.notice.say(why, "error"))
        self.files.changed.connect(self.notice.clear)
        self.files.changed.connect(self._deciding.stop)
        for changed in (self.files.checked, self.files.changed):
            changed.connect(self._follow_files)
        choices.changed.connect(self._show_state)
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
        resting = [replace(past, result=_at_rest(past.result)) for past in studies]
        self.history.set_runs(resting, resting[-1] if resting else None)
        self.tabs.setCurrentWidget(self.results if resting else self.files)

    def add(self, paths: Sequence[Path]) -> None:
        self.tabs.setCurrentWidget(self.files)
        self.files.add(paths)

    def choose_folder(self) -> None:
        self.tabs.setCurrentWidget(self.files)
        self.files.choose_folder()

    def run(self) -> None:
        if self.job or not (files := self.files.files):
            return
        if task := self.files.task:
            self._start(task)
        else:  # Most of the files are still unread, and the settings depend on their targets.
            self._deciding.start(lambda told: tasks_among(files, Recipe(), told)[0], self._start)

    def _start(self, task: Task) -> None:
        self.choices.set_task(task)
        try:
            study = self.choices.study(self.files.files)
        except UserError as error:
            self._fail(error)
            return
        if not self.result or self.result.finished or not _alike(study, self.result.study):
            past = PastStudy(self.history.next_name(), time.time(), unstarted(study))
            self.history.add(past)
        self.resume()

    def resume(self) -> None:
        """The study in view, with its own files and settings."""
        assert self.result
        study = self.result.study
        # The ablation and a recipe call kernels that the settings do not name.
        needs = study.settings if study.kind == "stack" and not study.recipe.steps else None

        def work(progress: Progress) -> StudyResult:
            make_room()
            return run_study(study, pieces_folder(), progress)

        self._summing_up.stop()
        self._deciding.stop()
        self._launch(work, needs, self._take)
        self._keeping.start()
        self.files.read_again()
        self.tabs.setCurrentWidget(self.results)
        self.tabs.setFocus()

    def show_partial(self, partial: object) -> None:
        if isinstance(partial, StudyResult):
            self._take(partial)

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
            self._hand_out(result, live=True)

    def _end(self) -> None:
        job, self.job = self.job, None
        self._keeping.stop()
        if job and job.stopped:
            self.show_partial(job.latest.partial)
        assert self.result
        self._replace_result(_at_rest(self.result))

    def _set_options(self, options: StackOptions) -> None:
        """They only steer the regressions, so nothing is run again."""
        assert self.result
        self.choices.stacking, study = options, replace(self.result.study, options=options)
        self._replace_result(replace(self.result, study=study))

    def _set_base(self, base: str) -> None:
        """Every pair has been tested, so nothing is run again."""
        assert self.result
        self._replace_result(replace(self.result, study=replace(self.result.study, base=base)))

    def _replace_result(self, result: StudyResult) -> None:
        assert self.history.current
        self.history.update_current(replace(self.history.current, result=result))
        self.history.select(self.history.current)
        self.history.changed.emit()

    def _open_run(self, name: str) -> None:
        assert self.result
        study, row = self.result.study, next((r for r in self.result.rows if r.name == name), None)
        if row is None:  # The table is not one of sets.
            return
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
        self._hand_out(result)
        self._summing_up.stop()
        self._show_state()
        if result and not self.job:
            self._summing_up.start(
                lambda _: verdict_sentences(result), lambda said: self.verdict.say(*said)
            )

    def _hand_out(self, result: StudyResult | None, *, live: bool = False) -> None:
        """Gives the result to the pages for its kind of study, and hides the others."""
        earlier, in_view = self.results.result, self.tabs.currentWidget()
        task = result.task if result else None
        same = result and earlier and result.study.files is earlier.study.files
        for page, kinds in self._pages.items():
            own = result is not None and result.study.kind in kinds and page.task in (None, task)
            if page is in_view and not own:
                self.tabs.setCurrentWidget(self.results if result else self.files)
            if not same:
                page.say("")
            show_tab(self.tabs, page, own)
            page.show_result(result if own else None, live=live)

    def _follow_files(self) -> None:
        if self.files.task or not self.files.files:
            self.choices.set_task(self.files.task)
        self._show_state()

    def _show_state(self) -> None:
        running, files, result = self.job is not None, self.files, self.result
        self._show_readiness("" if files.files else "Add some files first.", files.files or result)
        waiting = result and not running and not result.finished
        self.unfinished.say(_how_far(result) if result and waiting else "")
        self.stale.say(
            _STALE if result and not running and self._outdated(result) else "", "warning"
        )
        if not result:
            self.verdict.say(*_readiness(len(files.files), files.unread, files.unusable))

    def _outdated(self, result: StudyResult) -> bool:
        if self.files.files and self.choices.kind == result.study.kind and result.finished:
            with suppress(UserError):  # The settings say what is wrong with them.
                return not _alike(self.choices.study(self.files.files, typing=True), result.study)
        return False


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


def _readiness(files: int, unread: int, unusable: int) -> tuple[str, str]:
    advice = "Check that each has the right target, and press Run the study."
    if unusable:
        advice += f" {unusable:,} cannot be used as {'they are' if unusable > 1 else 'it is'}."
    if unread:
        advice += f" Still reading {unread:,}; you need not wait."
    return f"{counted(files, 'file')} to study.", advice
