"""`ensemble-workbench study stack` and `study prune`"""

from __future__ import annotations

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from workbench.cli import common, outputs, printing, prune, reporting, stack
from workbench.engine.data.reading import ReadOptions
from workbench.engine.data.task import Task
from workbench.engine.pruning.settings import preset_named
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.outputs import Content, same_file
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile

if TYPE_CHECKING:
    from workbench.engine.data.recipe import Recipe

T = TypeVar("T")

_KINDS = {
    "stack": (stack, StackOptions, "Stack on each file, and relate the gain to diversity."),
    "prune": (prune, PruneOptions, "Prune on each file, and compare the methods."),
}


def add_arguments(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", metavar="stack|prune", required=True)
    for name, (command, options, summary) in _KINDS.items():
        kind = kinds.add_parser(name, help=summary, description=summary)
        kind.add_argument(
            "files", type=Path, nargs="+", metavar="FILE", help="tables, or folders of them"
        )
        kind.add_argument(
            "--output",
            type=Path,
            required=True,
            metavar="DIR",
            help="a folder for the tables and the finished pieces; name it again to resume",
        )
        common.add_reading_options(kind)
        common.add_role_options(kind)
        for option, value in (("target", "COLUMN"), ("group", "COLUMN"), ("task", "TASK")):
            kind.add_argument(
                f"--{option}-of",
                action="append",
                nargs=2,
                default=[],
                metavar=("FILE", value),
                help=f"as --{option}, for one file",
            )
        kind.add_argument(
            "--log-scale-of",
            action="append",
            default=[],
            metavar="FILE",
            help="as --log-scale, for one file",
        )
        kind.add_argument(
            "--base",
            default="",
            metavar="NAME",
            help="the learner or method that the others are tested against "
            f"(default: {'mbpep' if name == 'prune' else 'stack'})",
        )
        reporting.add_option(kind)
        command.add_settings(kind)
        common.add_declared(kind.add_argument_group("the study"), options)


def run(arguments: Namespace) -> None:
    from workbench.cli import study_folder
    from workbench.cli.study_output import StudyJson
    from workbench.engine.native.compiling import compile_for
    from workbench.engine.startup import start_engine
    from workbench.engine.study.duels import check_base
    from workbench.engine.study.result import PastStudy
    from workbench.engine.study.run import run_study
    from workbench.engine.study.verdict import verdict
    from workbench.report.views.registry import printed_blocks
    from workbench.report.views.study_sets import data_tables

    study, folder = study_from(arguments), arguments.output
    check_base(study)
    study_folder.prepare(study, folder)  # first, as the report may be meant to go there
    outputs.check(arguments, (Path(file.path) for file in study.files), report=Content.REPORT)
    reporting.prepare(arguments)
    pieces = folder / study_folder.PIECES
    as_json = StudyJson(pieces)
    with printing.terminal_progress() as progress:
        settings = study.settings.changed(steps=study.recipe.learned_steps)
        compile_for(settings.exercises, settings.jobs, progress)
        start_engine()
        result = run_study(study, pieces, progress, as_json.rescue if arguments.json else None)
    if not any(row.figures for row in result.rows):
        reasons = [f"{row.name}: {row.message}" for row in result.rows]
        raise UserError("\n  ".join(["No file could be run.", *reasons]))
    blocks = [*data_tables(result), *printed_blocks(result, Progress())]
    arguments.failures += [f"{row.name}: {row.unsaved}" for row in result.rows if row.unsaved]
    past, all_written = PastStudy("Study from the command line", time.time(), result), False
    try:
        all_written = study_folder.write_tables(arguments, blocks)
        reporting.write(arguments, studies=[past])
    finally:
        if arguments.json:
            printing.print_json(as_json.of(result, arguments.failures))
        else:
            printing.print_result(verdict(result), blocks, f"{study.kind}-")
            if all_written:
                print(f"The tables are in '{folder}'.")
            if result.reused:
                print(f"Sets taken from an earlier run: {result.reused:,}.")


def study_from(arguments: Namespace) -> Study:
    """The study is for the commonest kind of target among its files that the options suit."""
    from workbench.engine.study.targets import tasks_among

    files, recipe = _files(arguments), common.given_recipe(arguments)
    with printing.terminal_progress() as progress:
        tasks = tasks_among(files, recipe, progress)
    refusals = []
    for task in tasks:
        try:
            return _study_for(task, files, recipe, arguments)
        except UserError as error:
            refusals.append(error)
    raise refusals[0]


def _study_for(
    task: Task, files: tuple[StudyFile, ...], recipe: Recipe, arguments: Namespace
) -> Study:
    from workbench.engine.study.sizing import preset_for_study

    if arguments.kind == "prune":
        options = common.with_options(PruneOptions(), arguments)
        if arguments.noise is None and (arguments.noise_levels or arguments.noise_repeats):
            options = options.changed(noise=True)
        return Study(
            files,
            prune.settings_from(preset_named(arguments.preset, task), arguments).for_task(task),
            options,
            recipe=recipe,
            base=arguments.base,
        )
    pinned = [text.partition("=")[0] for text in arguments.set]
    given = {"members": arguments.learners, "folds": arguments.folds}
    pinned += [name for name, text in given.items() if text is not None]
    return Study(
        files,
        stack.settings_from(preset_for_study(arguments.preset, task), arguments).for_task(task),
        common.with_options(StackOptions(), arguments),
        sized=arguments.preset == "recommended",
        pinned=tuple(pinned),
        recipe=recipe,
        base=arguments.base,
    )


def _files(arguments: Namespace) -> tuple[StudyFile, ...]:
    from workbench.engine.study.files import set_names, tables_in

    paths, folder = tables_in(arguments.files), arguments.output
    if any(same_file(path.resolve().parent, folder) for path in paths):
        raise UserError(
            f"'{folder}' holds the data, which the results must not be mixed with. "
            f"Choose another output folder, such as '{folder / 'results'}'."
        )
    names = set_names([StudyFile(str(path)) for path in paths])

    def for_each(default: T, named: Iterable[tuple[str, T]]) -> list[T]:
        chosen = [default] * len(paths)
        for file, value in named:
            places = [
                place
                for place, path in enumerate(paths)
                if file in (names[place], path.name) or Path(file).resolve() == path.resolve()
            ]
            if not places:
                raise UserError(f"'{file}' is not one of the study's files. Check its name.")
            for place in places:
                chosen[place] = value
        return chosen

    reading = common.with_options(ReadOptions(), arguments).differences(ReadOptions())
    choices = (
        for_each(arguments.target or "", arguments.target_of),
        for_each(arguments.group or "", arguments.group_of),
        for_each(arguments.task, ((file, _task_named(name)) for file, name in arguments.task_of)),
        for_each(arguments.log_scale, ((file, True) for file in arguments.log_scale_of)),
    )
    return tuple(
        StudyFile(str(path), target, group, reading, task, log_scale)
        for path, target, group, task, log_scale in zip(paths, *choices, strict=True)
    )


def _task_named(name: str) -> Task:
    try:
        return Task(name)
    except ValueError:
        raise UserError(f"There is no task '{name}'. Use {' or '.join(Task)}.") from None
