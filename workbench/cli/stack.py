"""`ensemble-workbench stack`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli import common, printing, reporting
from workbench.engine.data.table import Table
from workbench.engine.errors import UserError
from workbench.engine.parameters import Parameter
from workbench.engine.stacking.settings import PRESETS, StackSettings

_LEVEL_1 = "meta."
_THRESHOLD = Parameter("--threshold", "", 0.5, high=1)


def add_arguments(parser: ArgumentParser) -> None:
    common.add_file_options(parser)
    common.add_role_options(parser)
    common.add_save_option(parser)
    reporting.add_options(parser)
    parser.add_argument(
        "--preset",
        choices=list(PRESETS),
        default="recommended",
        help="sets the learners, what level 1 sees, and the folds (default: recommended)",
    )
    parser.add_argument("--learners", metavar="NAMES", help="level-0 learners, such as nb,c45,rf")
    parser.add_argument(
        "--meta", metavar="NAMES", help="level-1 learners, or auto; each fold picks its best"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="LEARNER.PARAMETER=VALUE",
        help=f"such as rf.trees=200, or {_LEVEL_1}smo.cost=10 at level 1",
    )
    parser.add_argument("--test-file", type=Path, metavar="FILE", help="test on this file's rows")
    parser.add_argument(
        "--threshold",
        metavar="VALUE",
        help="for two classes, call a row positive from this probability on; counts as hindsight",
    )
    common.add_declared(parser, StackSettings)


def run(arguments: Namespace) -> None:
    from workbench.cli import stack_output
    from workbench.engine.predicting.keeping import keep_stack
    from workbench.engine.stacking.run import run_stack, with_threshold

    common.check_output(arguments.save, arguments)
    reporting.check(arguments)
    source, recipe, table = opened = common.open_problem(arguments)
    settings = settings_for(table, arguments).changed(steps=recipe.learned_steps)
    threshold = _threshold(arguments.threshold, table, settings)
    with printing.terminal_progress() as progress:
        result = run_stack(table, settings, progress)
        if threshold is not None:
            result = with_threshold(result, threshold)
        notes = (*table.notes, *result.notes)
        if arguments.save:
            notes += common.save_model(keep_stack(result, source, recipe, progress), arguments.save)
    if arguments.json:
        printing.print_json(stack_output.as_json(result, notes))
    else:
        stack_output.print_tables(result, notes)
    reporting.write(arguments, opened, result)


def _threshold(text: str | None, table: Table, settings: StackSettings) -> float | None:
    from workbench.engine.evaluation.plan import make_plan
    from workbench.engine.stacking.choosing import two_classes

    if text is None:
        return None
    if not _THRESHOLD.accepts(threshold := _THRESHOLD.parse(text)):
        raise _THRESHOLD.refusal(text)
    if not two_classes(make_plan(table, settings), settings):
        raise UserError("--threshold needs two classes. Leave it out, or merge labels.")
    return float(threshold)


def settings_for(table: Table, arguments: Namespace) -> StackSettings:
    from workbench.engine.learners.catalogue import learners_named
    from workbench.engine.stacking.catalogue import metas_named
    from workbench.engine.stacking.presets import preset_settings

    settings = preset_settings(arguments.preset, table)
    if arguments.test_file:
        test_table = common.open_table(arguments, arguments.test_file).table
        settings = settings.changed(test="file", test_table=test_table)
    settings = common.with_options(settings, arguments)
    for name in settings.parameters():
        if getattr(arguments, name) is not None and not settings.uses(name):
            option = name.replace("_", "-")
            raise UserError(f"--{option} has no effect with --test {settings.test}. Leave it out.")
    if arguments.test_file and settings.test != "file":
        raise UserError(f"--test-file has no effect with --test {settings.test}. Leave one out.")

    members, metas = settings.members, settings.metas
    if arguments.learners is not None:
        members = learners_named(arguments.learners)
    if arguments.meta is not None:
        metas = metas_named(arguments.meta)
    for_metas = [text.removeprefix(_LEVEL_1) for text in arguments.set if text.startswith(_LEVEL_1)]
    for_members = [text for text in arguments.set if not text.startswith(_LEVEL_1)]
    return settings.changed(
        members=common.adjusted(members, for_members), metas=common.adjusted(metas, for_metas)
    )
