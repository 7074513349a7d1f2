"""The tabs, and the one open table that they share."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.engine.data.examples import Example
from workbench.engine.data.table import Table
from workbench.engine.evaluation.pairs import ASKED
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.explaining.kept import keep_all, kept_with
from workbench.engine.projects.project import Project
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import UserError
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study.result import PastStudy
from workbench.gui.background.building import build_soon
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.data.panel import DataPanel
from workbench.gui.data.workspace import Workspace
from workbench.gui.importing.importer import Importer
from workbench.gui.predict.panel import PredictPanel
from workbench.gui.prune.panel import PrunePanel
from workbench.gui.reporting.exports import Exports
from workbench.gui.runs.panel import Panel
from workbench.gui.runs.run_panel import RunPanel
from workbench.gui.stack.panel import StackPanel
from workbench.gui.study.choices import StudyChoices
from workbench.gui.study.panel import StudyPanel
from workbench.gui.widgets.enabling import OPEN_FIRST, allow_tab
from workbench.gui.widgets.messages import ask
from workbench.gui.widgets.undo import UndoStack
from workbench.report.views.runs import Run


class Panels(QTabWidget):
    built = Signal()
    opened = Signal(object)
    """A table was opened: its file, or None."""
    runs_changed = Signal()
    """Or the studies."""
    settings_changed = Signal()
    settings_restored = Signal()
    view_changed = Signal()
    """`current_run` may be another, or what can be undone."""

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self._jobs = jobs
        self._example = Latest(jobs)
        self._restoring: tuple[RunSettings, ...] = ()
        """A project's settings name classes and columns, so they wait for its table."""
        self._visiting: Run | None = None
        """The run last opened from a study. The next replaces it, unless it was worked on."""
        self._run_tabs_wanted = False
        self._no_edits = UndoStack(self)
        self.imported = False
        """Whether the open table has import options."""
        self.workspace = Workspace(jobs)
        self.importer = Importer(jobs, self)
        self.importer.opened.connect(self._open)
        self._building = self._build(compiler)
        self._build_next()

    @property
    def runs(self) -> list[Run]:
        return [*self.stack.history.runs, *self.prune.history.runs]

    @property
    def studies(self) -> list[PastStudy]:
        return self.study.history.runs

    @property
    def reportable(self) -> list[Run | PastStudy]:
        ended = [past for past in self.studies if any(row.figures for row in past.result.rows)]
        return [*self.runs, *ended]

    @property
    def help_page(self) -> str:
        """The page of the manual for the panel in view."""
        return f"{self.currentWidget().objectName()}.md"

    @property
    def has_work(self) -> bool:
        """Whether a project would hold anything."""
        return bool(self.workspace.source or self.study.files.files or self.studies or self.runs)

    @property
    def can_run(self) -> bool:
        on_study = self.currentWidget() is self.study
        return bool(self.study.files.files if on_study else self.workspace.source)

    @property
    def running(self) -> bool:
        """Whether a run on the open table is going on."""
        return bool(self.stack.job or self.prune.job)

    @property
    def current_study(self) -> PastStudy | None:
        """The one in view, if it is at rest and has results."""
        past, job = self.study.history.current, self.study.job
        at_rest = self.currentWidget() is self.study and not (job and job.running)
        return past if at_rest and past in self.reportable else None

    @property
    def current_run(self) -> Run | None:
        """The finished run in view."""
        panel = self.currentWidget()
        if isinstance(panel, RunPanel):
            return None if panel.job and panel.job.running else panel.history.current
        return panel.current_run if isinstance(panel, PredictPanel) else None

    @property
    def undo_stack(self) -> UndoStack:
        """The edits of the tab in view. While it is running, its runs are out of sight."""
        panel = self.currentWidget()
        if isinstance(panel, Panel) and not panel.job:
            return panel.history.undo_stack
        return self.workspace.undo_stack if panel is self.data else self._no_edits

    def project(self, *, typing: bool = True) -> Project | None:
        """`typing` leaves alone a number that the user is in the middle of."""
        if not self.has_work:
            return None
        settings = self._restoring or self._settings(typing)
        unedited = {**self.stack.unedited, **self.prune.unedited}
        tested = (run.result.settings.test_table for run in self.runs)
        plans = dict.fromkeys(run.result.plan for run in self.runs)
        return Project(
            self.workspace.source,
            self.workspace.recipe,
            settings,
            tuple(self.runs),
            tuple(self.studies),
            self.study.draft,
            tuple((table, unedited[table]) for table in tested if table and table in unedited),
            kept_with(run.result for run in self.runs),
            tuple((plan, ASKED[plan]) for plan in plans if plan in ASKED),
        )

    def restore(self, project: Project) -> None:
        self._stop_opening()
        self._leave_table()
        self.workspace.open(project.source, project.recipe)
        self._show_table(imported=False)
        self._restoring = project.settings
        keep_all(project.explained)
        ASKED.update(project.compared)
        for kind, panel in self._by_settings.items():
            panel.unedited.update(project.test_files)
            runs = [run for run in project.runs if isinstance(run.result.settings, kind)]
            own = [run for run in runs if run.source is project.source]
            panel.history.set_runs(runs, own[-1] if own else None)
        self.study.restore(project.draft, project.studies)
        if project.source is None:
            self._restore_settings()
        own = [run for run in project.runs if run.source is project.source]
        latest = {run.time: self._by_settings[type(run.result.settings)] for run in own}
        latest |= {past.time: self.study for past in project.studies}
        if latest or project.source is None:
            self.setCurrentWidget(latest[max(latest)] if latest else self.study)

    def show_study(self, paths: Sequence[Path] = ()) -> None:
        """These files and folders are added to it."""
        self.setCurrentWidget(self.study)
        if paths:
            self.study.add(paths)

    def open_example(self, example: Example) -> None:
        self._stop_opening()
        self._example.start(
            lambda _: example.load(),
            lambda table: self._open(table, None, imported=False),
            title=f"Opening {example.name}",
        )

    def paste(self) -> None:
        """Ctrl+V is easily pressed by mistake, and must not cost a long run."""
        if any(panel.result or panel.job for panel in (self.stack, self.prune)):
            loss = "It will replace the open one. Finished runs stay in History."
            ask(self, "Paste a new table?", loss, {"Paste": self.importer.paste, "Cancel": None}, 1)
        else:
            self.importer.paste()

    def run(self) -> None:
        """Runs the panel in view. From the Data tab, the next step is to stack."""
        others = (self.prune, self.study)
        panel: Any = self.currentWidget() if self.currentWidget() in others else self.stack
        self.setCurrentWidget(panel)
        panel.run()

    def _build(self, compiler: Compiler) -> Iterator[tuple[QWidget, str, str]]:
        """Yields each panel, with the name of its page in the manual and its title."""
        self.data = DataPanel(self.workspace, self._jobs)
        self.data.import_options_requested.connect(self.importer.reopen_with_options)
        yield self.data, "data", "Data"
        self.stack = StackPanel(self.workspace, self._jobs, compiler)
        yield self.stack, "stack", "Stack"
        self.prune = PrunePanel(self.workspace, self._jobs, compiler)
        yield self.prune, "prune", "Prune"
        self.predict = PredictPanel(self._jobs, compiler)
        yield self.predict, "predict", "Predict"
        choices = StudyChoices(self.workspace, self.stack.choices, self.prune.choices)
        self.study = StudyPanel(choices, self._jobs, compiler)
        yield self.study, "study", "Study"

    def _build_next(self) -> None:
        """A turn of the event loop to make a panel, and one to add it: more would stall it."""
        if tab := next(self._building, None):
            panel, name, title = tab
            panel.setObjectName(name)
            build_soon(self, lambda: self.addTab(panel, title))
            build_soon(self, self._build_next)
        else:
            self._connect()
            Exports(self, self._jobs)
            self._enable_tabs()
            self.built.emit()

    def _connect(self) -> None:
        self._by_settings: dict[type, Any] = {StackSettings: self.stack, PruneSettings: self.prune}
        self.workspace.changed.connect(self._restore_settings)
        self.predict.report_changed.connect(self.runs_changed)  # A project keeps the cases.
        self.runs_changed.connect(lambda: self.predict.set_runs(self.runs))
        for moved in (self.currentChanged, self._jobs.changed, self.predict.view.changed):
            moved.connect(self.view_changed)
        for panel in (self.stack, self.prune, self.study):
            panel.history.changed.connect(self.runs_changed)
            panel.history.selected.connect(self.view_changed)
            panel.history.undo_stack.changed.connect(self.view_changed)
            panel.choices.changed.connect(self.settings_changed, Qt.ConnectionType.QueuedConnection)
        for runner, other in ((self.stack, self.prune), (self.prune, self.stack)):
            runner.compare_also_with(other)
        self.workspace.undo_stack.changed.connect(self.view_changed)
        self.runs_changed.connect(self._enable_tabs)
        self.study.files.changed.connect(self.settings_changed, Qt.ConnectionType.QueuedConnection)
        self.study.files.changed.connect(self.view_changed)
        self.study.run_opened.connect(self._visit)
        self.study.choices.settings_wanted.connect(self._show_settings)

    def _show_settings(self, kind: str) -> None:
        self._run_tabs_wanted = True
        self._enable_tabs()
        self.setCurrentWidget(self.stack if kind == "stack" else self.prune)

    def _visit(self, run: Run) -> None:
        """It joins the history. The open table, the settings and the other runs are left alone."""
        earlier, self._visiting = self._visiting, run
        panel = self._by_settings[type(run.result.settings)]
        alone = earlier and sum(other.source is earlier.source for other in panel.history.runs) == 1
        panel.history.add(run, instead_of=earlier if alone else None)
        self.setCurrentWidget(panel)
        if panel.job:
            panel.notice.say(f"The run on {run.source.name} is in History once this one has ended.")

    def _settings(self, typing: bool) -> tuple[RunSettings, ...]:
        settings = []
        for panel in self._by_settings.values():
            with suppress(UserError):  # Such as no learner ticked, which must not stop a save.
                settings.append(panel.choices.settings(typing=typing))
        return tuple(settings)

    def _restore_settings(self) -> None:
        waiting, self._restoring = self._restoring, ()
        for settings in waiting:
            self._by_settings[type(settings)].choices.set_settings(settings)
        if waiting:
            self.settings_restored.emit()

    def _open(self, table: Table, path: Path | None, imported: bool = True) -> None:
        self._stop_opening()
        again = imported and self.importer.reopening
        if not again:
            self._leave_table()
        self.workspace.open(table, self.workspace.recipe if again else None)
        self._show_table(imported)
        self.opened.emit(path)

    def _leave_table(self) -> None:
        for panel in (self.stack, self.prune):
            panel.choices.leave_table()

    def _show_table(self, imported: bool) -> None:
        self.imported, self._restoring = imported, ()
        self.data.import_options_button.setVisible(imported)
        self._enable_tabs()
        self.setCurrentWidget(self.data)

    def _enable_tabs(self) -> None:
        """A saved model and a study need no table. A study takes its settings from Stack or Prune,
        and opens its runs there."""
        table = self.workspace.source is not None
        allow_tab(self, self.indexOf(self.data), table, OPEN_FIRST)
        if self.runs or self.studies:  # for good, so that deleting the last one can be undone
            self._run_tabs_wanted = True
        for panel in (self.stack, self.prune):
            allow_tab(self, self.indexOf(panel), table or self._run_tabs_wanted, OPEN_FIRST)

    def _stop_opening(self) -> None:
        self.importer.stop()
        self._example.stop()
