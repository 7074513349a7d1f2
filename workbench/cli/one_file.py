"""What `stack` and `prune` do alike: open a file, run on it, and hand the result out."""

from __future__ import annotations

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from workbench.cli import common, outputs, printing, reporting
from workbench.engine.data.privacy import without_ids
from workbench.engine.data.reading import ReadOptions, read_new_rows
from workbench.engine.data.writing import check_suffix, write_table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.outputs import Content
from workbench.engine.runtime.progress import Progress

if TYPE_CHECKING:
    from workbench.engine.data.table import Table
    from workbench.engine.evaluation.options import EvaluationSettings
    from workbench.engine.evaluation.result import RunResult
    from workbench.engine.predicting.trained import TrainedModel

Settings = TypeVar("Settings", bound="EvaluationSettings")
Result = TypeVar("Result", bound="RunResult")


def add_options(parser: ArgumentParser) -> None:
    common.add_file_options(parser)
    common.add_role_options(parser)
    parser.add_argument("--test-file", type=Path, metavar="FILE", help="test on this file's rows")
    parser.add_argument(
        "--subgroups",
        action="append",
        default=[],
        metavar="COLUMN",
        help="also give the scores by this column, such as sex or site; repeat it for more",
    )
    parser.add_argument("--save", type=Path, metavar="MODEL", help="keep the model, as .ewmodel")
    reporting.add_option(parser)
    parser.add_argument(
        "--predictions",
        type=Path,
        metavar="FILE",
        help="write the test rows with their predictions, as .csv, .xlsx or .arff",
    )


def open_problem(arguments: Namespace) -> common.Opened:
    """Checks the outputs, starts the engine, and opens the table with every column's role."""
    from workbench.engine.checks.examine import assign_roles
    from workbench.engine.data.problem import task_of
    from workbench.engine.startup import start_engine

    outputs.check(
        arguments, save=Content.MODEL, predictions=Content.PREDICTIONS, report=Content.REPORT
    )
    if arguments.predictions:
        check_suffix(arguments.predictions)
    reporting.prepare(arguments)
    start_engine()
    opened = common.with_asked_roles(common.open_table(arguments), arguments)
    table = assign_roles(opened.table)
    if misfits := opened.recipe.unsuited_to(task_of(table)):
        raise UserError(f"{next(iter(misfits.values()))} Take it out of the recipe.")
    if not arguments.test_file:
        _check_subgroups(arguments, table, table)
    return opened._replace(table=table)


def with_test_file(preset: Settings, arguments: Namespace, opened: common.Opened) -> Settings:
    """The preset, set to test on the file of `--test-file` if that is given."""
    from workbench.engine.evaluation.supplied import prepared

    if not arguments.test_file:
        return preset
    if arguments.test not in (None, "file"):
        raise UserError(f"--test-file has no effect with --test {arguments.test}. Leave one out.")
    # The test file is laid out like the training file, but has its own length.
    options = common.with_options(ReadOptions(), arguments).changed(last_row=0)
    with printing.terminal_progress() as progress:
        test = read_new_rows(arguments.test_file, opened.source.columns, options, progress)
    test = prepared(test, *opened)
    _check_subgroups(arguments, test, opened.table)
    return preset.changed(test="file", test_table=test)


def _check_subgroups(arguments: Namespace, tested: Table, training: Table) -> None:
    """A misspelled name is refused before the run, and not after it."""
    from workbench.engine.data.roles import class_column
    from workbench.engine.evaluation.subgroups import subgroup_column

    target = class_column(training).name
    names = (subgroup_column(tested, name, target).name for name in arguments.subgroups)
    arguments.subgroups = list(dict.fromkeys(names))


def compute(
    opened: common.Opened, settings: Settings, run: Callable[[Table, Settings, Progress], Result]
) -> Result:
    from workbench.engine.native.compiling import compile_for

    settings = settings.changed(steps=opened.recipe.learned_steps)
    with printing.terminal_progress() as progress:
        compile_for(settings.exercises, settings.jobs, progress)
        return run(opened.table, settings, progress)


def deliver(
    arguments: Namespace,
    opened: common.Opened,
    result: Result,
    keep: Callable[[Progress], TrainedModel],
    as_json: Callable[[Result, Sequence[str]], dict[str, object]],
) -> None:
    """Writes the files and prints the result, which no failure or Ctrl+C there can take away."""
    from workbench.cli.json_results import subgroups_json
    from workbench.engine.evaluation.history import PastRun

    run = PastRun("Run from the command line", time.time(), opened.source, opened.recipe, result)
    run = replace(run, subgroups=tuple(arguments.subgroups))
    notes = [*without_ids(opened.table.notes, opened.table), *result.notes]
    model, predictions = arguments.save, arguments.predictions
    try:
        notes += outputs.attempt(arguments, model, lambda p: _save_model(keep(p), model))
        notes += outputs.attempt(
            arguments, predictions, lambda p: _save_predictions(result, predictions, p)
        )
        notes += reporting.write(arguments, [run])
    finally:
        if arguments.json:
            asked = {"subgroups": subgroups_json(result, run.subgroups)} if run.subgroups else {}
            printing.print_json(as_json(result, notes) | asked)
        else:
            _print(result, run.subgroups, notes)


def _print(result: RunResult, subgroups: Sequence[str], notes: Sequence[str]) -> None:
    from workbench.engine.data.findings import serious
    from workbench.report.views.registry import printed_blocks
    from workbench.report.views.subgroups import subgroup_tables

    found = printing.findings_text(serious(result.findings))
    blocks = [*printed_blocks(result, Progress()), *subgroup_tables(result, subgroups, Progress())]
    printing.print_result(f"{result.verdict}\n{found}".strip(), blocks)
    printing.print_notes(notes)


def _save_predictions(result: RunResult, path: Path, progress: Progress) -> None:
    from workbench.report.held_out import held_out_table

    write_table(held_out_table(result), path, progress)


def _save_model(trained: TrainedModel, path: Path) -> tuple[str, ...]:
    """Return what the user should know of the file."""
    from workbench.engine.projects.files import MODEL

    MODEL.save(trained, path)
    return (
        (f"'{path}' holds rows of your table. Share it with care.",) if trained.holds_rows else ()
    )
