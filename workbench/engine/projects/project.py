"""All of a window's work, as one value."""

from dataclasses import dataclass, field, replace
from typing import Any

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.table import Table
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.pairs import Comparisons
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.explaining.kept import Explanations
from workbench.engine.storage.codec import build
from workbench.engine.storage.registry import Former, migration, stored
from workbench.engine.study.definition import PruneOptions, StudyFile
from workbench.engine.study.result import PastStudy


@stored("study-draft")
@dataclass(frozen=True)
class StudyDraft:
    """The next study, as it stands in its panel. Its settings are those of Stack or Prune."""

    files: tuple[StudyFile, ...] = ()
    kind: str = "stack"
    pruning: PruneOptions = field(default_factory=PruneOptions)


@stored(
    "project",
    former={
        "studies": (),
        "draft": StudyDraft(),
        "test_files": (),
        "explained": (),
        "compared": (),
    },
)
@dataclass(frozen=True, eq=False)
class Project:
    source: Table | None
    """As it was read, before the recipe. A study needs none."""
    recipe: Recipe
    settings: tuple[RunSettings, ...]
    """As they stand in the panels. A panel finds its own by their type."""
    runs: tuple[PastRun[Any], ...]
    studies: tuple[PastStudy, ...] = ()
    draft: StudyDraft = field(default_factory=StudyDraft)
    test_files: tuple[tuple[Table, Table], ...] = ()
    """The runs' test tables, each with the table that was read before the recipe edited it."""
    explained: tuple[tuple[RunResult, Explanations], ...] = ()
    """The results whose columns or cases the user has had explained, each with what was found."""
    compared: tuple[tuple[Plan, Comparisons], ...] = ()
    """The comparisons that the user has asked for, by the plan of their run."""

    def check(self) -> None:
        for plan, comparisons in self.compared:
            comparisons.check_against(plan)
        for result, explanations in self.explained:
            for _, importance in explanations.importances:
                importance.check_problem(result.plan.problem)


@migration("project", before=3)
def _migrate(old: Former) -> Project:
    """Format 1 has only the edited table of a test file, but the settings may have the file."""
    project: Project = build(Project, old)
    held = [table for one in project.settings if (table := getattr(one, "test_table", None))]
    files = dict(project.test_files)
    for run in project.runs:
        if tested := getattr(run.result.settings, "test_table", None):
            edited = any(isinstance(step, Edit) and step.enabled for step in run.recipe.steps)
            for table in held if edited else [replace(tested)]:
                if (table.name, table.file) == (tested.name, tested.file):
                    files.setdefault(tested, table)
    # Settings of the base type belong to no panel.
    settings = tuple(one for one in project.settings if type(one) is not RunSettings)
    return replace(project, settings=settings, test_files=tuple(files.items()))
