"""`--report`, which `stack`, `prune` and `study` share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli import common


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
