"""Finished runs, as the window lists them and a project keeps them."""

from dataclasses import dataclass, field, fields
from typing import Generic, TypeVar

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.step import Edit
from workbench.engine.data.table import Table
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.learners.learner import Learner
from workbench.engine.runtime.parameters import Configurable
from workbench.engine.runtime.versions import versions
from workbench.engine.storage.registry import stored

Result = TypeVar("Result", bound=RunResult)

_LISTS = {"metas": "Level 1", "methods": "Methods compared"}


@stored("run", former={"subgroups": ()})
@dataclass(frozen=True, eq=False)
class PastRun(Generic[Result]):
    name: str
    time: float
    """When it ended, in seconds since 1970."""
    source: Table
    """As it was read, before the recipe. Its name is the file's."""
    recipe: Recipe
    result: Result
    versions: dict[str, str] = field(default_factory=versions)
    subgroups: tuple[str, ...] = ()
    """The columns by which the user has asked to see the scores."""


def setting_texts(run: PastRun[Result]) -> dict[str, str]:
    """Return everything that shaped a run, as a text for each label."""
    return {"Table": run.source.name} | settings_in_words(run.result.settings, run.recipe)


def settings_in_words(settings: RunSettings, recipe: Recipe) -> dict[str, str]:
    """Return the recipe's steps and the settings in use, as a text for each label."""
    texts = {}
    for step in recipe.steps:
        if step.enabled:
            texts[f"{'Edit' if isinstance(step, Edit) else 'Step'}: {step.describe()}"] = "yes"
    for name in (part.name for part in fields(settings)):
        value = getattr(settings, name)
        if name != "steps" and isinstance(value, tuple):
            for item in value:
                title = _LISTS.get(name, "Member")
                if isinstance(item, Learner):
                    texts[f"{title}: {item.label}"] = ", ".join(changes(item)) or "at its defaults"
                else:
                    texts[f"{title}: {item}"] = "yes"
    for name, declared in settings.parameters().items():
        if settings.uses(name):
            texts[declared.label] = settings.text_of(name)
    if isinstance(settings, EvaluationSettings) and settings.test == "file" and settings.test_table:
        texts["Test file"] = settings.test_table.name
    return texts


def changes(settings: Configurable) -> list[str]:
    """Describe each parameter that is not at its default."""
    return [
        f"{declared.label}: {declared.text(getattr(settings, name))}"
        for name, declared in settings.parameters().items()
        if getattr(settings, name) != declared.default
    ]
