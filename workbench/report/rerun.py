"""What reproduces a run: the data's checksum, the versions, and a command."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from workbench.engine.data.checksum import checksum
from workbench.engine.data.privacy import WITHHELD
from workbench.engine.data.reading import ReadOptions
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.file import recipe_to_json
from workbench.engine.data.roles import ChosenColumn
from workbench.engine.data.table import Role
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.pairs import asked
from workbench.engine.explaining.kept import explanations_of
from workbench.engine.learners.learner import Learner
from workbench.engine.pruning import settings as pruning
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.parameters import Configurable
from workbench.engine.stacking import settings as stacking
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.result import StackResult
from workbench.report import document
from workbench.report.document import Paragraph, Part
from workbench.report.shells import command_to_paste, in_lines
from workbench.report.sources import named_sources

RECIPE_FILE = "recipe.json"


def reproduction(run: PastRun[Any]) -> Iterator[Part]:
    settings = run.result.settings
    sources = named_sources(run.source, run.recipe)
    facts = [
        (f"Table as read{f' from {name}' if sources[1:] else ''} (SHA-256)", checksum(table))
        for name, table in sources
    ]
    unknown = [] if run.source.file else [f"FILE with the file that '{run.source.name}' came from"]
    if settings.test == "file":
        facts.append(("Edited test table (SHA-256)", checksum(settings.test_table)))
        if not settings.test_table.file:
            unknown.append(f"TEST_FILE with the file that '{settings.test_table.name}' came from")
    facts += software_facts(settings.seed, run.versions)
    caption = "The checksum is of the table's contents. The versions are those that made the run."
    yield document.Table("Data and software", ("What", "Value"), facts, caption)
    words = "This command repeats the run, in the folder that holds the data."
    if any(explanations_of(run.result)) or asked(run.result).pair or asked(run.result).plain:
        words += " Comparisons, odds ratios and explanations must be asked for again in the window."
    if getattr(run.result, "hindsight", False):
        words += " Its report cannot know that this variant was picked in hindsight, so say so."
    if unknown:
        words += f" Replace {', and '.join(unknown)}."
    if not run.source.file:
        words += " An example or a pasted table can be saved as ARFF, unedited, from the Data tab."
    yield Paragraph(f"{words} The same checksum in its report shows that the table is the same.")
    yield from command_to_paste([*command(run), "--report=rerun.html"])
    yield from recipe_to_save(run.recipe)


def software_facts(seed: int, versions: dict[str, str]) -> list[tuple[str, str]]:
    libraries = dict(versions)
    return [
        ("Random seed", str(seed)),
        ("Ensemble Workbench", libraries.pop("ensemble-workbench")),
        ("Python", libraries.pop("python")),
        ("Libraries", ", ".join(f"{name} {number}" for name, number in libraries.items())),
    ]


def recipe_to_save(recipe: Recipe) -> Iterator[Part]:
    if recipe.steps:
        stored = recipe_to_json(recipe)
        steps = ",\n".join(map(_step_text, stored["steps"]))
        yield Paragraph(f"It needs this recipe, saved as {RECIPE_FILE} in that folder:")
        yield Paragraph(json.dumps(stored | {"steps": []}).replace("[]", f"[\n{steps}\n]"), "code")
        if WITHHELD in steps:
            yield Paragraph(
                "The ids that it names are withheld. Put them back, or save the recipe from the "
                "Data tab."
            )


def command(run: PastRun[Any]) -> list[str]:
    result, file = run.result, run.source.file or "FILE"
    shared = changed_options(ReadOptions().changed(**run.source.read_options), ReadOptions())
    if run.recipe.steps:
        shared.append(f"--recipe={RECIPE_FILE}")
    by_recipe = {
        s.role: s.columns for s in run.recipe.steps if isinstance(s, SetRole) and s.enabled
    }
    for option, role in (("target", Role.CLASS), ("group", Role.GROUP)):
        named = [one.name for one in result.table.with_role(role) if isinstance(one, ChosenColumn)]
        shared += [f"--{option}={name}" for name in named if by_recipe.get(role) != (name,)]
    own = min(_WAYS[result.kind](result), key=len)
    if result.settings.test == "file":
        own.append(f"--test-file={result.settings.test_table.file or 'TEST_FILE'}")
    own += [f"--subgroups={column}" for column in run.subgroups]
    file = f"./{file}" if file.startswith("-") else file
    return ["ensemble-workbench", result.kind, file, *shared, *own]


def _stack_ways(result: StackResult) -> Iterator[list[str]]:
    threshold = result.threshold_by_hand
    for name in stacking.presets_for(result.task):
        options = stack_options(result.settings, name, preset_settings(name, result.table))
        yield options if threshold is None else [*options, f"--threshold={threshold}"]


def _prune_ways(result: PruneResult) -> Iterator[list[str]]:
    numbers = ",".join(str(member + 1) for member in result.picked)
    settings = result.settings.changed(repeats=result.settings.repeats or len(result.plan.repeats))
    for name in pruning.presets_for(settings.task):
        options = prune_options(settings, name)
        yield [*options, f"--keep={numbers}"] if numbers else options


_WAYS: dict[str, Callable[[Any], Iterator[list[str]]]] = {
    "stack": _stack_ways,
    "prune": _prune_ways,
}
"""For each kind of run, the options that repeat it, starting from each of its presets."""


def stack_options(
    settings: stacking.StackSettings, name: str, preset: stacking.StackSettings
) -> list[str]:
    """What turns the preset of that name into these settings."""
    options = [f"--preset={name}", *changed_options(settings, preset)]
    options += _learner_options("learners", "", settings.members, preset.members)
    usual = preset.with_learners(settings.members, preset.metas).metas
    return [*options, *_learner_options("meta", "meta.", settings.metas, usual)]


def prune_options(settings: pruning.PruneSettings, name: str) -> list[str]:
    preset = pruning.preset_named(name, settings.task)
    options = [f"--preset={name}", *changed_options(settings, preset)]
    if settings.methods != preset.methods:
        options.append(f"--methods={','.join(settings.methods)}")
    if settings.pool == "learners":
        options += _learner_options("learners", "", settings.learners, ())
    return options


def _learner_options(
    option: str, prefix: str, learners: Sequence[Learner], preset: Sequence[Learner]
) -> Iterator[str]:
    keys = [learner.key for learner in learners]
    if keys != [learner.key for learner in preset]:
        yield f"--{option}={','.join(keys)}"
        preset = [type(learner)() for learner in learners]
    for learner, base in zip(learners, preset, strict=True):
        for name, value in learner.differences(base).items():
            yield f"--set={prefix}{learner.key}.{name}={option_text(value)}"


def changed_options(settings: Configurable, base: Configurable) -> list[str]:
    changed = settings.differences(base).items()
    matter = [(name, value) for name, value in changed if name != "jobs" and settings.uses(name)]
    return [f"--{name.replace('_', '-')}={option_text(value)}" for name, value in matter]


def option_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _step_text(step: dict[str, Any]) -> str:
    """Breaks a step's JSON between its values, as a page could wrap it inside a name."""
    return "\n ".join(in_lines(json.dumps(step, ensure_ascii=False, indent=0).split("\n")))
