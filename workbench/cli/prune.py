"""`ensemble-workbench prune`"""

from argparse import ArgumentParser, Namespace
from functools import partial

from workbench.cli import common, one_file
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.pruning.methods import METHOD_NAMES
from workbench.engine.pruning.settings import PRESETS, PruneSettings, preset_named
from workbench.engine.runtime.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    one_file.add_options(parser)
    parser.add_argument(
        "--keep", metavar="NUMBERS", help="keep these members, such as 3,17,42; counts as hindsight"
    )
    add_settings(parser)


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--preset",
        choices=list(PRESETS),
        default="recommended",
        help="recommended (the default), or paper: Hu et al.'s, for classes. Options change it",
    )
    parser.add_argument("--methods", metavar="NAMES", help=f"more methods to test: {METHOD_NAMES}")
    common.add_learner_options(
        parser,
        "a pool of these, such as nb,c45",
        "changes one of those learners, such as cart.depth=3",
    )
    common.add_declared(parser, PruneSettings)


def settings_from(settings: PruneSettings, arguments: Namespace) -> PruneSettings:
    """A preset's `settings`, changed by the options of `add_settings`."""
    from workbench.engine.catalogue import LEARNERS_FOR, learners_named

    if arguments.methods is not None:
        settings = settings.changed(methods=tuple(filter(None, arguments.methods.split(","))))
    if arguments.learners:
        learners = learners_named(arguments.learners, LEARNERS_FOR[settings.task])
        settings = settings.changed(pool="learners", learners=learners)
    if arguments.set and not arguments.learners:
        raise UserError("--set changes a pool of learners. Name them with --learners.")
    settings = settings.changed(learners=common.adjusted(settings.learners, arguments.set))
    settings = common.with_options(settings, arguments).for_task(settings.task)
    for name, declared in settings.parameters().items():
        if getattr(arguments, name) is not None and declared.only not in ("", settings.task):
            option, target = name.replace("_", "-"), settings.task.target_words
            raise UserError(f"--{option} has no effect for {target}. Leave it out.")
    common.refuse_unused(settings, arguments, f"with --test {settings.test}", EvaluationSettings)
    deep = settings.pool == "deep-forest"
    when = f"with --scan {settings.scan}" if deep else "without --pool deep-forest"
    common.refuse_unused(settings, arguments, when, PruneSettings)
    return settings


def run(arguments: Namespace) -> None:
    from workbench.cli.json_results import prune_json
    from workbench.engine.data.problem import task_of
    from workbench.engine.predicting.keeping import keep_pruned
    from workbench.engine.pruning.run import run_prune

    opened = one_file.open_problem(arguments)
    preset = preset_named(arguments.preset, task_of(opened.table))
    settings = settings_from(one_file.with_test_file(preset, arguments, opened), arguments)
    kept = () if arguments.keep is None else settings.members_numbered(arguments.keep)
    result = one_file.compute(opened, settings, run_prune).keeping(kept)
    keep = partial(keep_pruned, result, opened.source, opened.recipe)
    one_file.deliver(arguments, opened, result, lambda _: keep(), prune_json)
