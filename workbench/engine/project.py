"""All of a window's work, as one value."""

from dataclasses import dataclass
from typing import Any

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Table
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.history import PastRun


@dataclass(frozen=True, eq=False)
class Project:
    source: Table
    """As it was read, before the recipe."""
    recipe: Recipe
    settings: tuple[RunSettings, ...]
    """As they stand in the panels. A panel finds its own by their type."""
    runs: tuple[PastRun[Any], ...]
