"""The project that the window's work belongs to: whether it is saved, and where."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.engine.projects.files import PROJECT
from workbench.engine.projects.fingerprint import fingerprint
from workbench.engine.projects.project import Project
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.engine.startup import start_engine
from workbench.engine.study.result import PastStudy
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.shell.panels import Panels
from workbench.gui.shell.projects.recovery import Copy, Recovery, claim_abandoned
from workbench.gui.widgets.file_dialogs import ask_where_to_keep, save_or_offer
from workbench.gui.widgets.messages import ask
from workbench.report.document import moment_text
from workbench.report.views.runs import Run

Act = Callable[[], object]

_RUNNING = "A run is still going, and will be stopped."


class ProjectKeeper(QObject):
    changed = Signal()
    """`path` or `modified` may have changed."""
    opened = Signal(object)
    """The project's file, or None for recovered work."""
    saved = Signal(Path)

    def __init__(self, panels: Panels, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__(panels)
        self.path: Path | None = None
        self.recovery = Recovery(jobs)
        self._panels, self._jobs, self._compiler = panels, jobs, compiler
        self._opening = Latest(jobs, "Opening the project")
        self._saved: Project | None = None
        self._fingerprints: dict[Path, str | None] = {}
        """Of each project file, as this window last read or wrote it."""
        panels.opened.connect(self._leave_file)
        panels.workspace.recipe_changed.connect(self.changed)
        panels.settings_changed.connect(self.changed)
        panels.settings_restored.connect(self._take_settings)
        panels.runs_changed.connect(self._keep_copy)

    @property
    def title(self) -> str:
        """What the work is called. Empty if there is none."""
        named = self.path or self._panels.workspace.source
        if named:
            return named.name
        return "Study" if self._panels.has_work else ""

    @property
    def modified(self) -> bool:
        """Until there is a file, only edits, runs and studies are worth asking about."""
        if self.path and self._saved:
            now = self._panels.project()
            return now is not None and _contents(now) != _contents(self._saved)
        return bool(self._panels.workspace.recipe.steps) or self._has_unsaved_runs()

    def save(self, then: Act = lambda: None) -> None:
        if self.path:
            save_or_offer(
                self._panels, self.path, partial(self._save, then), partial(self.save_as, then)
            )
        else:
            self.save_as(then)

    def save_as(self, then: Act = lambda: None, stem: str = "") -> None:
        if self._panels.has_work:
            stem = stem or (self.path.stem if self.path else self.title)
            save = partial(self._save, then)
            ask_where_to_keep(self._panels, PROJECT.noun, stem, PROJECT.suffix, save)

    def open(self, path: Path) -> None:
        """It is read first, so that a damaged file never costs the open work."""
        self._load(path, partial(self._take, path))

    def before_losing_all(self, act: Act) -> None:
        if self._put_off(lambda: self.before_losing_all(act)):
            return
        running = _RUNNING if self._panels.running or self._panels.study.job else ""
        if self.modified:
            lost = "Your unsaved results, edits and settings will otherwise be lost."
            self._offer_saving(f"{lost} {running}", act, self.before_losing_all)
        elif running:
            ask(self._panels, running, "", {"Stop It": act, "Cancel": None})
        else:
            act()

    def before_replacing_table(self, act: Act) -> None:
        """Runs outlive their table, and each holds its recipe. Other edits do not."""
        self._opening.stop()
        recipe = self._panels.workspace.recipe
        held = [run.recipe for run in self._panels.runs]
        if recipe.steps and recipe not in (*held, self._saved and self._saved.recipe):
            loss = "The new table will replace the one that you have edited."
            self._offer_saving(loss, act, self.before_replacing_table)
        elif self._panels.running:
            ask(self._panels, _RUNNING, "", {"Stop It": act, "Cancel": None})
        else:
            act()

    def offer_recovery(self) -> None:
        if not (copy := claim_abandoned()):
            return

        def discard() -> None:
            copy.discard()
            self.offer_recovery()

        when = moment_text(copy.file.stat().st_mtime)
        ask(
            self._panels,
            "Recover your unsaved runs?",
            "Ensemble Workbench did not close properly. The runs that had finished by "
            f"{when} were kept, with their data. A study that "
            "was running can be resumed.",
            {
                "Recover": lambda: self._load(copy.file, partial(self._recover, copy)),
                "Discard": discard,
                "Not Now": copy.lock.unlock,
            },
        )

    def _offer_saving(self, loss: str, act: Act, check: Callable[[Act], None]) -> None:
        """`check` comes again after the save, because work can go on during it."""
        name = f"'{self.path.name}'" if self.path else "your work as a project"
        answers = {"Save": lambda: self.save(lambda: check(act)), "Don't Save": act, "Cancel": None}
        ask(self._panels, f"Save {name} first?", loss, answers)

    def _put_off(self, retry: Act) -> bool:
        """A file that is being written gets finished first."""
        job = next((job for job in self._jobs.running if job.saving), None)
        if job:
            job.ended.connect(lambda: retry())
        return job is not None

    def _save(self, then: Act, path: Path, given_up: str | None = None) -> None:
        """`given_up` is the fingerprint of a changed file that the user has agreed to replace."""
        project = self._panels.project(typing=False)
        if not project or self._put_off(lambda: self._save(then, path, given_up)):
            return
        known = self._fingerprints.get(path.resolve())

        def work(progress: Progress) -> tuple[bool, str | None]:
            found = fingerprint(path, progress) if known else None
            if found not in (None, known, given_up):
                return False, found
            PROJECT.save(project, path, progress)
            return True, fingerprint(path, UNWATCHED)

        def finish(outcome: tuple[bool, str | None]) -> None:
            written, found = outcome
            if not written:
                self._ask_about_changed_file(then, path, found)
                return
            self._saved, self._fingerprints[path.resolve()] = project, found
            if project.source is self._panels.workspace.source:
                self.path = path
            self._keep_copy()
            self.saved.emit(path)
            then()

        self._jobs.save(path, work, finish)

    def _ask_about_changed_file(self, then: Act, path: Path, found: str | None) -> None:
        ask(
            self._panels,
            f"Another window or program has changed '{path.name}'.",
            "Save your work under another name to keep both. If you replace the file, the changes "
            "that were made there will be lost.",
            {
                "Save Under Another Name…": lambda: self.save_as(then, f"{path.stem} (copy)"),
                "Replace It": lambda: self._save(then, path, found),
                "Cancel": None,
            },
        )

    def _load(self, path: Path, take: Callable[[Project], None]) -> None:
        def work(progress: Progress) -> tuple[Project, str | None]:
            found = fingerprint(path, progress)  # first, so that a change meanwhile is noticed
            project = PROJECT.load(path, progress)
            if project.runs:  # Their views call compiled code.
                self._compiler.wait(progress)
                start_engine()
            for run in project.runs:
                progress.check()
                run.result.ready_to_show()
            pools = [run.result.pool for run in project.runs if isinstance(run.result, PruneResult)]
            for pool in pools:
                pool.final.prepare(progress)
            # Or the GUI thread would be the one to load these kernels.
            for pool in [pool for pool in pools if pool.final.has_margins][-1:]:
                pool.final.margin_use(pool.choice.members)
            return project, found

        def adopt(project: Project, found: str | None) -> None:
            self._fingerprints[path.resolve()] = found
            take(project)

        self._opening.start(work, lambda read: self.before_losing_all(lambda: adopt(*read)))

    def _take(self, path: Path | None, project: Project) -> None:
        # Or the recovery copy would be renewed from half of the runs.
        self._panels.runs_changed.disconnect(self._keep_copy)
        self._panels.restore(project)
        self._panels.runs_changed.connect(self._keep_copy)
        self.path, self._saved = path, self._panels.project() if path else None
        self._keep_copy()
        self.opened.emit(path)

    def _take_settings(self) -> None:
        """Notes the settings as the panels give them back, which is no change by the user."""
        if self._saved and (now := self._panels.project()):
            self._saved = replace(self._saved, settings=now.settings)
            self.changed.emit()

    def _recover(self, copy: Copy, project: Project) -> None:
        self.recovery.adopt(copy)
        self._take(None, project)

    def _leave_file(self) -> None:
        """Save must not put another table in the place of the project's own."""
        if not self._saved or self._saved.source:
            self.path = None
        self.changed.emit()

    def _has_unsaved_runs(self) -> bool:
        saved = _named(self._saved.runs) + _named(self._saved.studies) if self._saved else []
        return not {*_named(self._panels.runs), *_named(self._panels.studies)} <= set(saved)

    def _keep_copy(self) -> None:
        self.recovery.keep(self._panels.project() if self._has_unsaved_runs() else None)
        self.changed.emit()


def _contents(project: Project) -> dict[str, object]:
    return vars(project) | {"runs": _named(project.runs), "studies": _named(project.studies)}


def _named(runs: Iterable[Run | PastStudy]) -> list[tuple[str, object]]:
    """What makes runs the same. After Undo, a run is a new object with its old name and result."""
    return [(run.name, run.result) for run in runs]
