"""A stacking result as JSON, or as tables for people."""

from collections.abc import Sequence

from workbench.cli.printing import defined, print_notes, print_table
from workbench.engine.diversity import MEASURES
from workbench.engine.evaluation.curves import detection_rates
from workbench.engine.evaluation.metrics import METRICS, by_class
from workbench.engine.evaluation.scores import Estimate
from workbench.engine.evaluation.uncertainty import Difference
from workbench.engine.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.stacking.standings import Standing, by_group, leaderboard

_SHARE, _NUMBER = METRICS["accuracy"].text, METRICS["kappa"].text
_WORST_GROUPS = 10


def as_json(result: StackResult, notes: Sequence[str]) -> dict[str, object]:
    board, labels = leaderboard(result, Progress()), result.plan.problem.target.labels

    def scores(standing: Standing) -> dict[str, object]:
        values = {key.replace("-", "_"): defined(x) for key, x in standing.scores.items()}
        return {**values, "interval": _bounds(standing.estimate)}

    def of_kind(kind: str) -> dict[str, dict[str, object]]:
        return {standing.key: scores(standing) for standing in board if standing.kind == kind}

    def lead(difference: Difference) -> dict[str, object]:
        return _estimate(difference.size) | {"p": defined(difference.p_value)}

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
        "gain": defined(result.gain),
        "over_member": lead(result.findings.over_member),
        "over_guessing": lead(result.findings.over_guessing),
        "diversity": {key: defined(value) for key, value in values.items()},
        "standardised": {key: defined(MEASURES[key].standardised(x)) for key, x in values.items()},
        "classes": {
            label: {name: defined(float(column[place])) for name, column in classes.items()}
            for place, label in enumerate(labels)
        },
        "confusion": result.stack.confusion.tolist(),
        "detection": detection,
        "groups": [{"name": n, "rows": r, "accuracy": a} for n, r, a in by_group(result)],
        "notes": notes,
        "seconds": result.seconds,
    }


def _bounds(estimate: Estimate) -> list[float | None]:
    return [defined(estimate.low), defined(estimate.high)]


def _estimate(estimate: Estimate) -> dict[str, object]:
    return {"value": defined(estimate.mean), "interval": _bounds(estimate)}


def print_tables(result: StackResult, notes: Sequence[str]) -> None:
    print(result.verdict, end="\n\n")
    _print_leaderboard(result)
    _print_classes(result)
    if groups := by_group(result)[:_WORST_GROUPS]:
        rows = [(name, size, _SHARE(right)) for name, size, right in groups]
        print_table(("Hardest groups", "Rows", "Accuracy"), rows)
    diversity = result.members.diversity
    print_table(
        ("Diversity", "Value", "On 0 to 1", "More diverse if"),
        (
            (
                measure.title,
                _NUMBER(diversity.values[key]),
                _NUMBER(measure.standardised(diversity.values[key])),
                "higher" if measure.rises_with_diversity else "lower",
            )
            for key, measure in MEASURES.items()
        ),
    )
    if None in map(defined, diversity.values.values()):
        notes = (*notes, diversity.why_undefined())
    optimistic = " (optimistic)" if result.settings.protocol == "paper" else ""
    best = result.best_member.learner.label
    print(f"Gain G{optimistic} over {best}, the best member in hindsight: {_SHARE(result.gain)}")
    print_notes(notes)


def _print_leaderboard(result: StackResult) -> None:
    metric, prefixes = result.metric, {"meta": "Level 1: ", "member": "Member: "}
    others = [key for key in METRICS if key != result.settings.metric]
    print_table(
        (
            "",
            metric.title,
            "95% interval",
            *(METRICS[key].title.removesuffix(" accuracy") for key in others),
        ),
        (
            (
                prefixes.get(standing.kind, "") + standing.title,
                metric.text(standing.estimate.mean),
                f"{metric.text(standing.estimate.low)} to {metric.text(standing.estimate.high)}",
                *(METRICS[key].text(standing.scores[key]) for key in others),
            )
            for standing in leaderboard(result, Progress())
        ),
    )


def _print_classes(result: StackResult) -> None:
    labels = result.plan.problem.target.labels
    print_table(
        ("Class", "Precision", "Recall", "F1"),
        (
            (label, *map(_SHARE, scores))
            for label, *scores, rows in zip(labels, *by_class(result.stack.confusion), strict=True)
            if rows
        ),
    )
    if result.two_classes:
        positive = result.two_classes[0]
        rates = detection_rates(result.plan, result.stack, positive)
        at = "" if result.threshold is None else f" from probability {result.threshold:.3f}"
        print_table(
            (f"Detecting '{labels[positive]}'{at}", "", "95% interval"),
            (
                (
                    name.upper() if len(name) == 3 else name.capitalize(),
                    _SHARE(rate.mean),
                    f"{_SHARE(rate.low)} to {_SHARE(rate.high)}",
                )
                for name, rate in rates.items()
            ),
        )
