"""A stacking result as JSON."""

from collections.abc import Sequence

from workbench.engine.evaluation.curves import detection_rates
from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.evaluation.metrics import by_class
from workbench.engine.evaluation.standings import Standing, by_group, leaderboard
from workbench.engine.evaluation.uncertainty import Difference, Estimate
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult


def as_json(result: StackResult, notes: Sequence[str]) -> dict[str, object]:
    board, labels = leaderboard(result, Progress()), result.plan.problem.target.labels

    def scores(standing: Standing) -> dict[str, object]:
        values = {key.replace("-", "_"): x for key, x in standing.scores.items()}
        return {**values, "interval": _bounds(standing.estimate)}

    def of_kind(kind: str) -> dict[str, dict[str, object]]:
        return {standing.key: scores(standing) for standing in board if standing.kind == kind}

    def lead(difference: Difference) -> dict[str, object]:
        return _estimate(difference.size) | {"p": difference.p_value}

    values, classes = result.members.diversity.values, by_class(result.stack.confusion)._asdict()
    detection: dict[str, object] | None = None
    if result.two_classes:
        rates = detection_rates(result.plan, result.stack, result.two_classes[0])
        detection = {"positive": labels[result.two_classes[0]], "threshold": result.threshold}
        detection |= {name: _estimate(rate) for name, rate in rates.items()}
    return {
        "verdict": result.verdict,
        "protocol": result.settings.protocol,
        "metric": result.settings.metric,
        "base": of_kind("member"),
        "meta": of_kind("meta"),
        "stack": {"meta": result.meta.key} | of_kind("stack")["stack"],
        **of_kind("vote"),
        **of_kind("baseline"),
        "gain": result.gain,
        "over_member": lead(result.comparisons["member"]),
        "over_guessing": lead(result.comparisons["guessing"]),
        "diversity": values,
        "standardised": {key: MEASURES[key].standardised(x) for key, x in values.items()},
        "classes": {
            label: {name: float(column[place]) for name, column in classes.items()}
            for place, label in enumerate(labels)
        },
        "confusion": result.stack.confusion.tolist(),
        "detection": detection,
        "groups": [{"name": n, "rows": r, "accuracy": a} for n, r, a in by_group(result)],
        "notes": notes,
        "seconds": result.seconds,
    }


def _bounds(estimate: Estimate) -> list[float]:
    return [estimate.low, estimate.high]


def _estimate(estimate: Estimate) -> dict[str, object]:
    return {"value": estimate.mean, "interval": _bounds(estimate)}
