"""`--report` and `--predictions`, which `stack` and `prune` share."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import common, printing
from workbench.engine.data.writing import check_suffix

if TYPE_CHECKING:
    from workbench.engine.pruning.result import PruneResult
    from workbench.engine.stacking.result import StackResult


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="write a report, as .html, .pdf or .xlsx"
    )
    parser.add_argument(
        "--predictions",
        type=Path,
        metavar="FILE",
        help="write the test rows with their predictions, as .csv, .xlsx or .arff",
    )


def check(arguments: Namespace) -> None:
    """Before the run, so that none is lost to a file that cannot be written."""
    from workbench.report.writing import prepare_without_window

    if arguments.predictions:
        common.check_output(arguments.predictions, arguments)
        check_suffix(arguments.predictions)
    if arguments.report:
        common.check_output(arguments.report, arguments)
        prepare_without_window(arguments.report)


def write(arguments: Namespace, opened: common.Opened, result: "StackResult | PruneResult") -> None:
    from workbench.engine.history import PastRun

    run = PastRun("Run from the command line", time.time(), opened.source, opened.recipe, result)
    with printing.terminal_progress() as progress:
        if arguments.predictions:
            from workbench.report.held_out import held_out_table
            from workbench.report.spreadsheets import save_for_spreadsheets

            save_for_spreadsheets(held_out_table(run), arguments.predictions, progress)
        if arguments.report:
            from workbench.report.rerun import Origin
            from workbench.report.runs import report_on
            from workbench.report.writing import write_report

            report = report_on({run: Origin(arguments.target, arguments.group)}, progress)
            write_report(report, arguments.report, progress)
