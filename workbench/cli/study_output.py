"""A study's result as JSON."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from workbench.cli.json_results import prune_json, stack_json
from workbench.engine.evaluation.history import PastRun
from workbench.engine.runtime.errors import UserError
from workbench.engine.study import comparison, duels, gains
from workbench.engine.study.definition import StackOptions
from workbench.engine.study.pieces import load_run
from workbench.engine.study.result import StackFigures, StudyResult, StudyRow
from workbench.engine.study.verdict import verdict


class StudyJson:
    def __init__(self, pieces: Path) -> None:
        self._pieces = pieces
        self._rescued: dict[str, dict[str, object]] = {}

    def rescue(self, row: StudyRow, run: PastRun[Any]) -> None:
        """Takes what is needed of a run that could not be stored."""
        self._rescued[row.key] = _of_run(row, run)

    def of(self, result: StudyResult, failures: list[str]) -> dict[str, object]:
        """A stored run that cannot be read joins the `failures`."""
        options = result.study.options
        return {
            "task": result.task.value,
            "datasets": [self._dataset(row, failures) for row in result.rows],
            **(
                _of_stacking(result, options)
                if isinstance(options, StackOptions)
                else _of_pruning(result)
            ),
            "learners": _of_learners(result),
            "verdict": verdict(result),
            "notes": [*(f"{r.name}: {r.message}" for r in result.rows if r.message), *failures],
            "reused": result.reused,
            "seconds": result.seconds,
        }

    def _dataset(self, row: StudyRow, failures: list[str]) -> dict[str, object]:
        named: dict[str, object] = {"name": row.name, "file": row.file.path}
        if row.figures is None:
            return named | {"error": row.message}
        try:
            run = self._rescued.get(row.key) or _of_run(row, load_run(self._pieces, row))
        except UserError as error:
            failures.append(str(error))
            return named | {"error": str(error)}
        named |= {"target": row.target, "comparable": row.comparable, **run}
        if isinstance(row.figures, StackFigures):
            return named | {"gains": {key: one.gain for key, one in row.figures.stacked.items()}}
        return named | {"noise": list(map(asdict, row.noise))}


def _of_run(row: StudyRow, run: PastRun[Any]) -> dict[str, object]:
    if isinstance(row.figures, StackFigures):
        return stack_json(run.result, row.notes)
    return prune_json(run.result, row.notes)


def _of_learners(result: StudyResult) -> dict[str, object] | None:
    if not (table := duels.learner_table(result)):
        return None

    def cell(line: duels.Line, key: str) -> dict[str, object]:
        if not (found := line.differences.get(key)):
            return {"score": line.scores[key]}
        return {
            "score": line.scores[key],
            "lead": found.size.mean,
            "interval": [found.size.low, found.size.high],
            "p": found.p_value,
            "outcome": duels.outcome(found).value if line.row.comparable else None,
        }

    return {
        "base": table.base,
        "datasets": {
            line.row.name: {key: cell(line, key) for key in line.scores} for line in table.lines
        },
        "totals": {
            key: dict(zip(("wins", "ties", "losses"), table.tally(key), strict=True))
            for key in table.titles
            if key != table.base
        },
    }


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
