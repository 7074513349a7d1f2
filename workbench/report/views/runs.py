"""Several runs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.engine.evaluation.history import PastRun, setting_texts
from workbench.engine.evaluation.pairs import target_text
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
    if len(set(targets := [target_text(run.result) for run in runs])) == 1:
        return Table("The runs", ("Run", "Score", "Value", INTERVAL), rows, caption)
    lines = [(row[0], target, *row[1:]) for row, target in zip(rows, targets, strict=True)]
    caption += " Scores for different targets cannot be compared."
    return Table("The runs", ("Run", "Predicts", "Score", "Value", INTERVAL), lines, caption)


def figures_by_target(runs: Sequence[Run], figures: Sequence[Mapping[str, Cell]]) -> list[Row]:
    """The runs' figures side by side. Those of different targets never share a row."""
    targets = [target_text(run.result) for run in runs]
    if len(set(targets)) == 1:
        return aligned(figures)
    blank = ["–"] * len(runs)
    return [
        ("Predicts", *targets),
        *(
            (title, *blank[:at], cell, *blank[at + 1 :])
            for at, own in enumerate(figures)
            for title, cell in own.items()
        ),
    ]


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
