"""What reproduces a study: its tables' checksums, the versions, and a command."""

import os
from collections.abc import Iterator
from pathlib import Path

from workbench.engine.data.reading import ReadOptions
from workbench.engine.evaluation.history import settings_in_words
from workbench.engine.pruning import settings as pruning
from workbench.engine.stacking.settings import StackSettings, presets_for
from workbench.engine.study.definition import Study
from workbench.engine.study.result import PastStudy
from workbench.engine.study.sizing import preset_for_study
from workbench.report import rerun
from workbench.report.document import Paragraph, Part, Table
from workbench.report.shells import command_to_paste


def study_reproduction(past: PastStudy) -> Iterator[Part]:
    study, rows = past.result.study, [row for row in past.result.rows if row.figures]
    facts = rerun.software_facts(study.settings.seed, past.versions)
    yield Table("Software", ("What", "Value"), facts, "The versions are those that made the study.")
    yield Paragraph("This command repeats the study, in the folder that holds the data.")
    words = [*study_command(study), "--output=rerun", "--report=rerun.html"]
    yield from command_to_paste(words)
    yield from rerun.recipe_to_save(study.recipe)
    caption = "A learner is at its defaults, but for what is listed."
    if study.sized:
        caption += " Members and folds are those for a small table."
    settings = list(settings_in_words(study.settings, study.recipe).items())
    yield Table("Settings", ("Setting", "Value"), settings, caption)
    sums = [(row.name, row.checksum) for row in rows]
    caption = "Of the tables' contents. The same ones in another report show the same data."
    yield Table("Checksums", ("Data set", "Table as read (SHA-256)"), sums, caption)


def study_command(study: Study) -> list[str]:
    names = _from_their_folder([Path(file.path) for file in study.files])
    reading = ReadOptions().changed(**study.files[0].read_options)
    options = rerun.changed_options(reading, ReadOptions())
    if study.recipe.steps:
        options.append(f"--recipe={rerun.RECIPE_FILE}")
    for option in ("target", "group", "task"):
        values = [str(getattr(file, option) or "") for file in study.files]
        if len(set(values)) == 1:
            options += [f"--{option}={values[0]}"] if values[0] else []
        else:
            for name, value in zip(names, values, strict=True):
                options += [f"--{option}-of", name, value] if value else []
    logged = [name for name, file in zip(names, study.files, strict=True) if file.log_scale]
    options += ["--log-scale"] if logged == names else [f"--log-scale-of={n}" for n in logged]
    options += _settings_options(study)
    if study.base:
        options.append(f"--base={study.base}")
    # A noise level alone would switch the noise on.
    idle = {} if getattr(study.options, "noise", True) else {"noise_levels", "noise_repeats"}
    usual = type(study.options)()
    own = study.options.changed(**{name: getattr(usual, name) for name in idle})
    options += rerun.changed_options(own, usual)
    return ["ensemble-workbench", "study", study.kind, *names, *options]


def _from_their_folder(paths: list[Path]) -> list[str]:
    try:
        folder = os.path.commonpath([path.parent for path in paths])
    except ValueError:  # on several drives, or only some of them absolute
        return list(map(str, paths))
    names = [path.relative_to(folder).as_posix() for path in paths]
    return [f"./{name}" if name.startswith("-") else name for name in names]


def _settings_options(study: Study) -> list[str]:
    settings = study.settings
    if not isinstance(settings, StackSettings):
        presets = pruning.presets_for(study.task)
        return min((rerun.prune_options(settings, name) for name in presets), key=len)
    name = "paper" if not study.sized and "paper" in presets_for(study.task) else "recommended"
    preset, pinned = preset_for_study(name, study.task), study.pinned
    if name == "recommended" and not study.sized:  # Nothing of that preset may follow the tables.
        plain = tuple(type(member)().changed(copy=member.copy) for member in settings.members)
        preset, pinned = preset.changed(members=plain), ("members", "folds")
    options = rerun.stack_options(settings, name, preset)
    # What is pinned must be named even where it is as for a small table.
    pins = {f"--folds={settings.folds}"} if "folds" in pinned else set()
    for member in settings.members:
        for key in member.parameters():
            if f"{member.key}.{key}" in pinned:
                pins.add(f"--set={member.key}.{key}={rerun.option_text(getattr(member, key))}")
    if "members" in pinned:
        pins.add(f"--learners={','.join(member.key for member in settings.members)}")
    return [*options, *sorted(pins - set(options))]
