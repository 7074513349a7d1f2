"""From a study's settings to those of one table's run."""

import numpy as np

from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Scale, Task
from workbench.engine.learners.learner import Learner
from workbench.engine.pruning.methods import METHODS, SELECTORS, STAGES
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study.definition import PruneOptions, Study

ABLATIONS = {selector: tuple(stage + selector for stage in STAGES) for selector in SELECTORS}
"""Each dynamic selector's methods, in the order of `STAGES`."""
_SHAPES = ((100, 100), (1000, 1))
"""Tables of so many rows and columns get, between them, every member of the recommended stack."""


def preset_for_study(name: str, task: Task = Task.CLASSIFICATION) -> StackSettings:
    """Return the preset as for a small table. A `sized` study adapts it to each table."""
    return preset_settings(name, _blank_table(1, 1, task))


def _blank_table(rows: int, predictors: int, task: Task) -> Table:
    """A table with so many rows and predictors, for a preset to be sized to."""
    columns = [Column(str(n), Kind.NUMERIC, np.zeros(rows)) for n in range(predictors)]
    scale = Scale.LINEAR if task is Task.REGRESSION else None
    target = Column("target", Kind.NUMERIC, np.zeros(rows), role=Role.CLASS, scale=scale)
    return Table("", (*columns, target))


def further_members(study: Study) -> tuple[Learner, ...]:
    """Return the members that only this study's tables of many columns or rows can get."""
    if not (isinstance(study.settings, StackSettings) and study.sized) or "members" in study.pinned:
        return ()
    usual = {member.key for member in study.settings.members}
    presets = (preset_settings("recommended", _blank_table(*size, study.task)) for size in _SHAPES)
    members = (member for preset in presets for member in preset.members)
    return tuple({member.key: member for member in members if member.key not in usual}.values())


def settings_for(study: Study, table: Table) -> StackSettings | PruneSettings:
    """Return the settings with which the study runs this table."""
    settings = study.settings.changed(steps=study.recipe.learned_steps)
    if isinstance(settings, StackSettings):
        return _sized(settings, study.pinned, table) if study.sized else settings
    if isinstance(study.options, PruneOptions) and study.options.ablation:
        return settings.changed(methods=(*settings.methods, *_ablation_only(study)))
    return settings


def compared_methods(study: Study) -> list[str]:
    """List the methods that a pruning study ranks, without those only for the ablation.

    A method that these settings make the same as another is left out, as it would count twice.
    """
    settings = study.settings
    assert isinstance(settings, PruneSettings)
    twins = {
        "pool": settings.pool == "cart",
        "pareto": settings.margin == "never",
        "pareto+mcp": settings.margin == "always",
    }
    return [name for name in settings.tested_methods if not twins.get(name)]


def method_title(name: str, task: Task) -> str:
    """MBPEP is named after the margins of votes, which a continuous target does not have."""
    return "Pruned model" if name == "mbpep" and task is Task.REGRESSION else METHODS[name].title


def _ablation_only(study: Study) -> list[str]:
    compared = compared_methods(study)
    return [name for names in ABLATIONS.values() for name in names if name not in compared]


def _sized(settings: StackSettings, pinned: tuple[str, ...], table: Table) -> StackSettings:
    preset = preset_settings("recommended", table)
    own = {member.key: member for member in settings.members}

    def with_pins(member: Learner) -> Learner:
        names = [name for name in member.parameters() if f"{member.key}.{name}" in pinned]
        return member.changed(**{name: getattr(own[member.key], name) for name in names})

    return settings.changed(
        members=settings.members if "members" in pinned else tuple(map(with_pins, preset.members)),
        folds=settings.folds if "folds" in pinned else preset.folds,
    )
