"""Several runs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.engine.evaluation.history import PastRun, setting_texts
from workbench.engine.stacking.result import StackResult
from workbench.report.document import Cell, Row, Table
from workbench.report.views.scores import INTERVAL, doubts_label, estimated

Run = PastRun[Any]
KIND_TITLES = {"stack": "Stacking", "prune": "Pruning"}


def kind_title(run: Run) -> str:
    alone = isinstance(run.result, StackResult) and run.result.alone
    return "One learner" if alone else KIND_TITLES[run.result.kind]


def run_title(run: Run) -> str:
    return f"{run.name}: {kind_title(run).lower()} on {run.source.name}"


def distinct_names(runs: Sequence[Run]) -> list[str]:
    """Stack and Prune each number their own runs, so a mixture also needs the kinds."""
    if len({run.result.kind for run in runs}) == 1:
        return [run.name for run in runs]
    return [f"{run.name} ({KIND_TITLES[run.result.kind].lower()})" for run in runs]


def runs_table(runs: Sequence[Run]) -> Table:
    rows = [
        (run_title(run), metric.title + doubts_label(doubts), *estimated(metric, score))
        for run in runs
        for metric, score, doubts in [run.result.claim]
    ]
    caption = "Each has its own test. Picking the best of many runs flatters it."
    return Table("The runs", ("Run", "Score", "Value", INTERVAL), rows, caption)


def aligned(columns: Sequence[Mapping[str, Cell]]) -> list[Row]:
    """A row for each title that any of the columns has."""
    titles = dict.fromkeys(title for column in columns for title in column)
    return [(title, *(column.get(title, "–") for column in columns)) for title in titles]


def differing_settings(runs: Sequence[Run]) -> Table:
    """The settings in which runs of one kind differ."""
    rows = [row for row in aligned(list(map(setting_texts, runs))) if len(set(row[1:])) > 1]
    title = f"{KIND_TITLES[runs[0].result.kind]}: settings that differ"
    header = ("Setting", *(run.name for run in runs))
    return Table(title, header, rows, most_shown=60 if len(runs) <= 4 else 0)
