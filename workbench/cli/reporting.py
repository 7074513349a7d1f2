"""`--report`, which `stack`, `prune` and `study` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench.cli import outputs
from workbench.engine.runtime.progress import Progress


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="write a report, as .html, .docx, .pdf or .xlsx"
    )


def prepare(arguments: Namespace) -> None:
    """Refuses a format that cannot be written, before a run could be lost to it."""
    from workbench.report.writing import prepare_without_window

    if arguments.report:
        prepare_without_window(arguments.report)


def write(
    arguments: Namespace, runs: Sequence[Any] = (), studies: Sequence[Any] = ()
) -> Sequence[str]:
    """Writes the report on these past runs and studies, if one was asked for. Returns any notes."""

    def write_it(progress: Progress) -> None:
        from workbench.report.runs import report_on
        from workbench.report.writing import write_report

        write_report(report_on(runs, progress, studies), arguments.report, progress)

    return outputs.attempt(arguments, arguments.report, write_it)
