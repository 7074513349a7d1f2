"""A study's result as JSON."""

from dataclasses import asdict
from pathlib import Path

from workbench.cli.json_results import prune_json, stack_json
from workbench.engine.study import comparison, gains
from workbench.engine.study.definition import StackOptions
from workbench.engine.study.pieces import load_run
from workbench.engine.study.result import StackFigures, StudyResult, StudyRow
from workbench.engine.study.verdict import verdict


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
        return named | stack_json(result, row.notes) | {"gains": by_protocol}
    return named | prune_json(result, row.notes) | {"noise": list(map(asdict, row.noise))}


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
