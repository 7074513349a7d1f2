"""A run's result as the object that `--json` prints."""

from collections.abc import Sequence

from workbench.cli.printing import findings_json
from workbench.engine.data.task import Scale, Task
from workbench.engine.evaluation.benefit import net_benefit, round_thresholds
from workbench.engine.evaluation.curves import detection_rates
from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.evaluation.metrics import USUAL_METRIC, by_class
from workbench.engine.evaluation.reliability import calibration_line, classes_to_calibrate
from workbench.engine.evaluation.residuals import interval_bands
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.standings import Standing, by_group, estimates, leaderboard
from workbench.engine.evaluation.subgroups import by_subgroup
from workbench.engine.evaluation.uncertainty import Estimate, estimate
from workbench.engine.pruning.result import PruneResult
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult

Json = dict[str, object]


def stack_json(result: StackResult, notes: Sequence[str]) -> Json:
    board, values = leaderboard(result, Progress()), result.members.diversity.values
    costs = result.settings.mistake_costs

    def scores(standing: Standing) -> Json:
        values = {key.replace("-", "_"): x for key, x in standing.scores.items()}
        return {**values, "interval": _bounds(standing.estimate)}

    def of_kind(kind: str) -> dict[str, Json]:
        return {standing.key: scores(standing) for standing in board if standing.kind == kind}

    own = of_kind(result.main.kind)[result.main.key]
    # A learner alone is its own vote and its own best member, so a program finds every key.
    alone = {"vote": own, "over_member": {"value": 0.0, "interval": [0.0, 0.0], "p": 1.0}}
    return _of_any_run(result, notes) | {
        "protocol": result.settings.protocol,
        "costs": costs and costs.matrix(result.plan.problem.target.labels).tolist(),
        "base": of_kind("member"),
        "meta": of_kind("meta"),
        "stack": {"meta": None if result.alone else result.meta.key} | own,
        **(alone if result.alone else of_kind("vote")),
        **of_kind("baseline"),
        "kept": [run.learner.key for run in result.kept()],
        "gain": result.gain,
        "diversity": values,
        "standardised": {
            key: MEASURES[key].standardised(x) for key, x in values.items() if key in MEASURES
        },
    }


def prune_json(result: PruneResult, notes: Sequence[str]) -> Json:
    def tested(error: Estimate | None) -> Json:
        return {"test_error": error and error.mean, "interval": error and _bounds(error)}

    labels, kept = result.plan.problem.target.labels, result.selected
    return _of_any_run(result, notes) | {
        "front": [
            {"size": point.size, "error": point.error, "members": point.members}
            | tested(result.held_out[point.size - 1])
            for point in result.pool.front
        ],
        "choice": {"size": kept.size, "members": kept.members, "mcp": result.pool.margin}
        | {"hindsight": bool(result.picked)}
        | tested(result.expected_error(kept)),
        "methods": {
            name: tested(method.test_error)
            | {"score": _estimate(estimate(result.plan, result.metric, result.predictions[name]))}
            | {"size": method.size, "consulted": method.consulted}
            | ({"f1": dict(zip(labels, method.f1, strict=True))} if labels else {})
            for name, method in result.methods.items()
        },
        "balanced": result.settings.balance,
    }


def subgroups_json(result: RunResult, columns: Sequence[str]) -> Json:
    return {
        column: [
            {"name": one.name, "rows": one.rows, "events": one.events} | _estimates(one.scores)
            for one in by_subgroup(result, result.main.predictions, column, Progress()).subgroups
        ]
        for column in columns
    }


def _of_any_run(result: RunResult, notes: Sequence[str]) -> Json:
    leads = {rival: result.comparisons[rival] for rival in (*result.rivals, "guessing")}
    own = _of_classes if result.task is Task.CLASSIFICATION else _of_numbers
    usual = USUAL_METRIC[result.task]
    return {
        "verdict": result.verdict,
        "target": result.plan.problem.target.name,
        "task": result.task.value,
        "findings": findings_json(result.findings),
        "metric": result.settings.metric_key,
        **{
            f"over_{key}": _estimate(lead.size) | {"p": lead.p_value} for key, lead in leads.items()
        },
        "better_than_guessing": result.beats_guessing,
        **own(result),
        "intervals": _estimates(estimates(result, result.main.predictions)),
        "groups": [{"name": n, "rows": r, usual: score} for n, r, score in by_group(result)],
        "notes": notes,
        "seconds": result.seconds,
    }


def _of_classes(result: RunResult) -> Json:
    main, labels = result.main.predictions, result.plan.problem.target.labels
    classes = by_class(main.confusion)._asdict()
    detection: Json | None = None
    if result.two_classes and (threshold := result.threshold_in_use):
        rates = detection_rates(result.plan, main, result.two_classes[0])
        detection = {"positive": threshold.positive, "threshold": threshold.value}
        detection["threshold_origin"] = threshold.origin.name.lower()
        detection |= {name: _estimate(rate) for name, rate in rates.items()}
    return {
        "rare_class": _rare_class(result),
        "classes": {
            label: {name: float(column[place]) for name, column in classes.items()}
            for place, label in enumerate(labels)
        },
        "confusion": main.confusion.tolist(),
        "detection": detection,
        "calibration": {
            labels[label]: _estimates(calibration_line(result.plan, main, label)._asdict())
            for label in classes_to_calibrate(result)
        },
        "net_benefit": _net_benefit(result),
    }


def _of_numbers(result: RunResult) -> Json:
    bands = {
        band.name: _estimate(band.coverage) | {"width": band.width, "rows": band.rows}
        for band in interval_bands(result.plan, result.main.predictions)
    }
    return {
        "log_scale": result.plan.problem.target.scale is Scale.LOG,
        "coverage": bands.pop("all") | {"by_prediction": bands},
    }


def _net_benefit(result: RunResult) -> list[Json] | None:
    if not result.two_classes:
        return None
    main, positive = result.main.predictions, result.two_classes[0]
    return [
        {"threshold": one.threshold, "treat_all": one.treat_all} | _estimate(one.model)
        for one in net_benefit(result.plan, main, positive, round_thresholds(main, positive))
    ]


def _rare_class(result: RunResult) -> Json | None:
    if not (rare := result.detected):
        return None
    return {key: getattr(rare, key) for key in ("label", "found", "rows", "false_alarms")} | {
        key.replace("-", "_"): _estimate(score)
        | {"p": result.comparisons[f"guessing-{key}"].p_value}
        for key, score in result.balanced_scores.items()
    }


def _bounds(score: Estimate) -> list[float]:
    return [score.low, score.high]


def _estimates(scores: dict[str, Estimate]) -> Json:
    return {key.replace("-", "_"): _estimate(score) for key, score in scores.items()}


def _estimate(score: Estimate) -> Json:
    return {"value": score.mean, "interval": _bounds(score)}
