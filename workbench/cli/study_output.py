"""A study's result as JSON, or as tables for people."""

import textwrap
from dataclasses import asdict
from pathlib import Path

from workbench.cli import prune, stack_output
from workbench.cli.printing import print_notes, print_table
from workbench.engine.study import comparison, gains
from workbench.engine.study.definition import StackOptions
from workbench.engine.study.pieces import load_run
from workbench.engine.study.result import StackFigures, StudyResult, StudyRow
from workbench.engine.study.verdict import verdict
from workbench.report import document


def as_json(result: StudyResult, pieces: Path) -> dict[str, object]:
    options = result.study.options
    return {
        "datasets": [_dataset(row, pieces) for row in result.rows],
        **(
            _of_stacking(result, options)
            if isinstance(options, StackOptions)
            else _of_pruning(result)
        ),
        "verdict": verdict(result),
        "notes": [f"{row.name}: {row.message}" for row in result.rows if row.message],
        "reused": result.reused,
        "seconds": result.seconds,
    }


def _dataset(row: StudyRow, pieces: Path) -> dict[str, object]:
    named: dict[str, object] = {"name": row.name, "file": row.file.path}
    if row.figures is None:
        return named | {"error": row.message}
    named["target"], result = row.target, load_run(pieces, row).result
    if isinstance(row.figures, StackFigures):
        by_protocol = {protocol: one.gain for protocol, one in row.figures.stacked.items()}
        return named | stack_output.as_json(result, row.notes) | {"gains": by_protocol}
    return named | prune.as_json(result, row.notes) | {"noise": list(map(asdict, row.noise))}


def _of_stacking(result: StudyResult, options: StackOptions) -> dict[str, object]:
    table, both = gains.gain_table(result), gains.optimism(result)
    return {
        "mean": table.mean,
        "protocols": both and both._asdict(),
        "correlations": {key: one._asdict() for key, one in gains.correlations(table).items()},
        "regressions": list(map(asdict, gains.regressions(table, options.least_gain))),
    }


def _of_pruning(result: StudyResult) -> dict[str, object]:
    table = comparison.method_table(result)
    ranking = comparison.ranking(table)
    return {
        "wins": {name: duel._asdict() for name, duel in comparison.duels(table).items()},
        "ranking": ranking and asdict(ranking),
    }


def print_tables(result: StudyResult, tables: dict[str, document.Table], folder: Path) -> None:
    print(verdict(result), end="\n\n")
    for name, table in tables.items():
        if table.most_shown:
            print(
                f"{table.title} ({result.study.kind}-{name}.csv)",
                *textwrap.wrap(table.caption, 100),
                sep="\n",
            )
            for part in table.page_parts():
                left = [place for place, right in enumerate(part.numeric) if not right]
                print_table(part.header, [list(map(_marked, row)) for row in part.rows], left)
    print_notes(_notes(result))
    reused = f" Sets taken from an earlier run: {result.reused:,}." * bool(result.reused)
    print(f"A star stands for bold or shading. The tables are in '{folder}'.{reused}")


def _notes(result: StudyResult) -> list[str]:
    """What no table holds."""
    if result.study.kind == "stack":
        problem = gains.regress(gains.gain_table(result), "linear", "df", None).problem
        return [problem] if problem else []
    ranking = comparison.ranking(comparison.method_table(result))
    if ranking is None:
        return []
    return [f"Friedman's test: chi-squared = {ranking.statistic:.1f}, p = {ranking.p:.2g}."]


def _marked(cell: document.Cell) -> str:
    return f"*{cell}" if document.mark_of(cell) else str(cell)
