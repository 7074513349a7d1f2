"""`ensemble-workbench stack`"""

from argparse import ArgumentParser, Namespace
from functools import partial

from workbench.cli import common, one_file
from workbench.engine.data.task import Task
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Parameter
from workbench.engine.stacking.settings import PRESETS, StackSettings

_LEVEL_1 = "meta."
_THRESHOLD = Parameter("--threshold", "", 0.5, high=1)


def add_arguments(parser: ArgumentParser) -> None:
    one_file.add_options(parser)
    parser.add_argument(
        "--threshold",
        metavar="VALUE",
        help="for two classes, call a row positive from this probability on; counts as hindsight",
    )
    add_settings(parser)


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--preset",
        choices=list(PRESETS),
        default="recommended",
        help="sets the learners, what level 1 sees, and the folds (default: recommended)",
    )
    common.add_learner_options(
        parser,
        "level-0 learners, such as nb,c45,rf",
        f"such as rf.trees=200, or {_LEVEL_1}smo.cost=10 at level 1",
    )
    parser.add_argument(
        "--meta",
        metavar="NAMES",
        help="level-1 learners, or auto; each fold picks its best (default for one member: none)",
    )
    common.add_declared(parser, StackSettings)


def run(arguments: Namespace) -> None:
    from workbench.cli.json_results import stack_json
    from workbench.engine.predicting.keeping import keep_stack
    from workbench.engine.stacking.presets import preset_settings
    from workbench.engine.stacking.run import run_stack

    threshold = (
        None if arguments.threshold is None else float(_THRESHOLD.parse(arguments.threshold))
    )
    opened = one_file.open_problem(arguments)
    preset = preset_settings(arguments.preset, opened.table)
    if threshold is not None and preset.task is Task.REGRESSION:
        raise UserError("--threshold is for two classes, and the target is a number. Leave it out.")
    settings = settings_from(one_file.with_test_file(preset, arguments, opened), arguments)
    result = one_file.compute(opened, settings, partial(run_stack, threshold=threshold))
    keep = partial(keep_stack, result, opened.source, opened.recipe)
    one_file.deliver(arguments, opened, result, keep, stack_json)


def settings_from(preset: StackSettings, arguments: Namespace) -> StackSettings:
    """`preset`, changed by the options of `add_settings`."""
    from workbench.engine.catalogue import LEARNERS_FOR, learners_named
    from workbench.engine.stacking.catalogue import metas_named

    settings = common.with_options(preset, arguments).for_task(preset.task)
    if settings.costs and arguments.metric is not None:
        raise UserError("With --costs, the metric is the mean cost. Leave --metric out.")
    common.refuse_unused(settings, arguments, f"with --test {settings.test}", StackSettings)
    members, metas = settings.members, settings.metas
    if arguments.learners is not None:
        members = learners_named(arguments.learners, LEARNERS_FOR[preset.task])
    if arguments.meta is not None:
        metas = metas_named(arguments.meta, preset.task)
        if not metas:
            raise UserError("Choose at least one level-1 learner.")
    elif not any(text.startswith(_LEVEL_1) for text in arguments.set):
        metas = settings.with_learners(members, metas).metas
    for_metas = [text.removeprefix(_LEVEL_1) for text in arguments.set if text.startswith(_LEVEL_1)]
    for_members = [text for text in arguments.set if not text.startswith(_LEVEL_1)]
    return settings.changed(
        members=common.adjusted(members, for_members), metas=common.adjusted(metas, for_metas)
    )
