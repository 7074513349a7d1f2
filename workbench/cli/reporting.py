"""`--report`, which `stack` and `prune` share."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import common, printing
from workbench.engine.data.reading import ReadOptions

if TYPE_CHECKING:
    from workbench.engine.pruning.result import PruneResult
    from workbench.engine.stacking.result import StackResult


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="write a report, as .html, .pdf or .xlsx"
    )


def check(arguments: Namespace) -> None:
    """Before the run, so that none is lost to a report that cannot be written."""
    from workbench.report.writing import prepare_without_window

    if arguments.report:
        common.check_output(arguments.report, arguments)
        prepare_without_window(arguments.report)


def write(arguments: Namespace, opened: common.Opened, result: "StackResult | PruneResult") -> None:
    if not arguments.report:
        return
    from workbench.engine.history import PastRun
    from workbench.report.rerun import Origin
    from workbench.report.runs import report_on
    from workbench.report.writing import write_report

    run = PastRun("Run from the command line", time.time(), opened.source, opened.recipe, result)
    origin = Origin(
        arguments.file.name,
        common.with_options(ReadOptions(), arguments),
        arguments.target,
        arguments.group,
        (getattr(arguments, "test_file", None) or Path()).name,
    )
    with printing.terminal_progress() as progress:
        write_report(report_on({run: origin}, progress), arguments.report, progress)
