"""`ensemble-workbench prune`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from workbench.cli import common, printing
from workbench.engine.evaluation.scores import Estimate
from workbench.engine.pruning.result import METHOD_TITLES, PruneResult
from workbench.engine.pruning.settings import PRESETS, PruneSettings


def add_arguments(parser: ArgumentParser) -> None:
    common.add_file_options(parser)
    common.add_role_options(parser)
    parser.add_argument("--preset", choices=list(PRESETS), default="paper", help="method to use")
    common.add_declared(parser, PruneSettings)


def run(arguments: Namespace) -> None:
    from workbench.engine.pruning.run import run_prune

    settings = common.with_options(PRESETS[arguments.preset], arguments)
    table, steps = common.open_problem(arguments)
    with printing.terminal_progress() as progress:
        result = run_prune(table, settings.changed(steps=steps), progress)
    (_print_json if arguments.json else _print_tables)(result, (*table.notes, *result.notes))


def _print_json(result: PruneResult, notes: Sequence[str]) -> None:
    def tested(error: Estimate) -> dict[str, object]:
        return {"test_error": error.mean, "interval": [error.low, error.high]}

    printing.print_json(
        {
            "front": [
                {"size": point.size, "error": point.error, "members": point.members}
                | tested(result.held_out[point.size - 1])
                for point in result.pool.front
            ],
            "methods": {
                name: tested(score.test_error) | {"size": score.size, "consulted": score.consulted}
                for name, score in result.methods.items()
            },
            "verdict": result.verdict,
            "notes": notes,
            "seconds": result.seconds,
        }
    )


def _print_tables(result: PruneResult, notes: Sequence[str]) -> None:
    def tested(error: Estimate) -> tuple[str, str]:
        return f"{error.mean:.1%}", f"{error.low:.1%} to {error.high:.1%}"

    print(result.verdict, end="\n\n")
    printing.print_table(
        ("Method", "Test error", "95% interval", "Trees kept", "Consulted"),
        (
            (METHOD_TITLES[name], *tested(s.test_error), f"{s.size:.1f}", f"{s.consulted:.1f}")
            for name, s in result.methods.items()
        ),
    )
    printing.print_table(
        ("Front: trees", "Search error (optimistic)", "Test error", "95% interval"),
        (
            (point.size, f"{point.error:.1%}", *tested(result.held_out[point.size - 1]))
            for point in result.pool.front
        ),
    )
    printing.print_notes(notes)
