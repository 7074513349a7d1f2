"""`--report`, which `stack`, `prune` and `study` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench.cli import common
from workbench.cli.printing import terminal_progress


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="write a report, as .html, .pdf or .xlsx"
    )


def check(arguments: Namespace) -> None:
    """Refuses a report that cannot be written, before a run could be lost to it."""
    from workbench.report.writing import prepare_without_window

    if arguments.report:
        common.check_output(arguments.report, arguments)
        prepare_without_window(arguments.report)


def write(arguments: Namespace, runs: Sequence[Any] = (), studies: Sequence[Any] = ()) -> None:
    """Writes the report on these past runs and studies, if one was asked for."""
    if arguments.report:
        from workbench.report.runs import report_on
        from workbench.report.writing import write_report

        with terminal_progress() as progress:
            write_report(report_on(runs, progress, studies), arguments.report, progress)
