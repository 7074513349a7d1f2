"""`ensemble-workbench stack`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from workbench.cli import common, printing
from workbench.engine.diversity import MEASURES
from workbench.engine.errors import UserError
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.result import Score, StackResult
from workbench.engine.stacking.settings import StackSettings

_LEVEL_1 = "meta."


def add_arguments(parser: ArgumentParser) -> None:
    common.add_file_options(parser)
    common.add_role_options(parser)
    parser.add_argument("--preset", choices=["paper"], default="paper", help="learners to use")
    parser.add_argument("--learners", metavar="NAMES", help="level-0 learners, such as nb,c45,rf")
    parser.add_argument("--meta", metavar="NAMES", help="level-1 learners; the best one is used")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="LEARNER.PARAMETER=VALUE",
        help=f"such as rf.trees=200, or {_LEVEL_1}smo.cost=10 at level 1",
    )
    common.add_declared(parser, StackSettings)


def run(arguments: Namespace) -> None:
    from workbench.engine.stacking.presets import PRESETS
    from workbench.engine.stacking.run import run_stack

    settings = common.with_options(PRESETS[arguments.preset], arguments)
    for_metas = [text.removeprefix(_LEVEL_1) for text in arguments.set if text.startswith(_LEVEL_1)]
    for_members = [text for text in arguments.set if not text.startswith(_LEVEL_1)]
    settings = settings.changed(
        members=_learners(settings.members, arguments.learners, for_members),
        metas=_learners(settings.metas, arguments.meta, for_metas),
    )
    table, steps = common.open_problem(arguments)
    with printing.terminal_progress() as progress:
        result = run_stack(table, settings.changed(steps=steps), progress)
    (_print_json if arguments.json else _print_tables)(result, (*table.notes, *result.notes))


def _learners(
    preset: Sequence[Learner], names: str | None, assignments: list[str]
) -> tuple[Learner, ...]:
    from workbench.engine.learners.catalogue import learner_named

    chosen = list(preset if names is None else map(learner_named, names.split(",")))
    for assignment in assignments:
        key, _, text = assignment.partition("=")
        name, _, parameter = key.partition(".")
        if name not in (learner.name for learner in chosen):
            raise UserError(f"--set {assignment} names no learner of this run.")
        chosen = [
            common.with_texts(learner, {parameter: text}) if learner.name == name else learner
            for learner in chosen
        ]
    return tuple(chosen)


def _print_json(result: StackResult, notes: Sequence[str]) -> None:
    def accuracies(scores: Sequence[Score]) -> dict[str, object]:
        return {score.learner.name: {"accuracy": score.accuracy} for score in scores}

    values = result.members.diversity.values
    printing.print_json(
        {
            "protocol": result.settings.protocol,
            "base": accuracies(result.members.scores),
            "meta": accuracies(result.metas),
            "stack": {"meta": result.meta.name, "accuracy": result.accuracy},
            "gain": printing.defined(result.gain),
            "diversity": {key: printing.defined(value) for key, value in values.items()},
            "standardised": {
                key: printing.defined(MEASURES[key].standardised(value))
                for key, value in values.items()
            },
            "verdict": result.verdict,
            "notes": notes,
            "seconds": result.seconds,
        }
    )


def _print_tables(result: StackResult, notes: Sequence[str]) -> None:
    def number(value: float) -> str:
        return "undefined" if printing.defined(value) is None else f"{value:.3f}"

    optimistic = " (optimistic)" if result.settings.protocol == "paper" else ""
    print(result.verdict, end="\n\n")
    for level, scores in (
        ("Level 0", result.members.scores),
        (f"Level 1{optimistic}", result.metas),
    ):
        rows = [(score.learner.title, f"{score.accuracy:.2%}") for score in scores]
        printing.print_table((level, "Accuracy"), rows)
    diversity = result.members.diversity
    printing.print_table(
        ("Diversity", "Value", "On 0 to 1", "More diverse if"),
        (
            (
                measure.title,
                number(diversity.values[key]),
                number(measure.standardised(diversity.values[key])),
                "higher" if measure.rises_with_diversity else "lower",
            )
            for key, measure in MEASURES.items()
        ),
    )
    if None in map(printing.defined, diversity.values.values()):
        notes = (*notes, diversity.why_undefined())
    gain = "undefined" if printing.defined(result.gain) is None else f"{result.gain:+.2%}"
    print(f"Gain G{optimistic}: {gain}. Level 1 used most: {result.meta.short_title}.")
    printing.print_notes(notes)
