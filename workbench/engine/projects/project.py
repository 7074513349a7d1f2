"""All of a window's work, as one value."""

from dataclasses import dataclass, field
from typing import Any

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Table
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.study.definition import PruneOptions, StudyFile
from workbench.engine.study.result import PastStudy


@dataclass(frozen=True)
class StudyDraft:
    """The next study, as it stands in its panel. Its settings are those of Stack or Prune."""

    files: tuple[StudyFile, ...] = ()
    kind: str = "stack"
    pruning: PruneOptions = field(default_factory=PruneOptions)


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
