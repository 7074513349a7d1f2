"""A stacking result as tables, for reports and the command line."""

import math
from collections.abc import Iterator, Sequence

from workbench.engine.evaluation.curves import detection_rates
from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.evaluation.metrics import METRICS, Metric, by_class
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.standings import Standing, by_group
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.explaining.columns import ColumnEffect
from workbench.engine.stacking.result import StackResult, member_title
from workbench.report.document import Cell, Interval, Number, Table, number

_SHARE = METRICS["accuracy"]


def score(metric: Metric, value: float) -> Number:
    return Number(float(value), metric.text(value))


def estimated(metric: Metric, estimate: Estimate) -> tuple[Number, Interval]:
    bounds = Interval(score(metric, estimate.low), score(metric, estimate.high))
    return score(metric, estimate.mean), bounds


def optimism(result: RunResult) -> str:
    """The label for a score of the main entrant, if it needs one."""
    return f" ({', '.join(result.doubts)})" if result.doubts else ""


def change_text(metric: Metric, change: float) -> str:
    """In points, for a metric in percent."""
    if math.isnan(change):
        return "–"
    return f"{100 * change:+z.1f}" if metric.percent else f"{change:+z.3f}"


def gain_text(result: StackResult) -> str:
    return str(number(result.gain, "+z.1%"))


def gain_sentence(result: StackResult) -> str:
    best, share = result.best_member.learner.label, " of its score" * (not math.isnan(result.gain))
    return (
        f"Gain G{optimism(result)} over {best}, the best member in hindsight: "
        f"{gain_text(result)}{share}."
    )


def rate_title(name: str) -> str:
    return name.upper() if len(name) == 3 else name.capitalize()


def without_twin(result: StackResult, board: Sequence[Standing]) -> list[Standing]:
    """A lone level-1 learner is the stack itself, unless a threshold was set."""
    twin = len(result.metas) == 1 and result.threshold is None
    return [standing for standing in board if not (twin and standing.kind == "meta")]


def leaderboard_table(result: StackResult, board: Sequence[Standing]) -> Table:
    board = without_twin(result, board)
    others = {key: metric for key, metric in METRICS.items() if key != result.settings.metric}
    titles = [metric.title.removesuffix(" accuracy") for metric in others.values()]
    rows: list[Sequence[Cell]] = [
        (
            _name(result, standing),
            *estimated(result.metric, standing.estimate),
            *(score(metric, standing.scores[key]) for key, metric in others.items()),
        )
        for standing in board
    ]
    return Table(
        "Scores on the test rows",
        ("Model", result.metric.title, "95% interval", *titles),
        rows,
        "Best first. Balanced accuracy, F1 and AUC are means over the classes.",
        strong=[standing.kind for standing in board].index("stack"),
        most_shown=len(rows),
    )


def _name(result: StackResult, standing: Standing) -> str:
    if standing.kind == "member":
        members = {run.learner.key: run.learner for run in result.runs}
        return f"Member: {member_title(members[standing.key])}"
    if standing.kind == "meta":
        optimistic = " (optimistic)" * (result.settings.protocol == "paper")
        return f"Level 1: {standing.title}{optimistic}"
    return standing.title + optimism(result) * (standing.kind == "stack")


def class_tables(result: StackResult) -> Iterator[Table]:
    labels, label = result.plan.problem.target.labels, optimism(result)
    rows: list[Sequence[Cell]] = [
        (name, *(score(_SHARE, share) for share in shares))
        for name, *shares, size in zip(labels, *by_class(result.stack.confusion), strict=True)
        if size
    ]
    yield Table(
        f"The stack by class{label}",
        ("Class", "Precision", "Recall", "F1"),
        rows,
        "Precision is undefined for a class that was never predicted."
        * any(str(row[1]) == "undefined" for row in rows),
        most_shown=len(rows),
    )
    if result.two_classes:
        positive = result.two_classes[0]
        at = "" if result.threshold is None else f" from probability {result.threshold:.3f}"
        yield Table(
            f"Detection{label}",
            (f"Detecting '{labels[positive]}'{at}", "Rate", "95% interval"),
            [
                (rate_title(name), *estimated(_SHARE, rate))
                for name, rate in detection_rates(result.plan, result.stack, positive).items()
            ],
            "PPV and NPV are the positive and negative predictive values.",
        )
    if groups := by_group(result):
        yield Table(
            f"The stack by group{label}",
            ("Hardest groups", "Rows", "Accuracy"),
            [(name, number(size), score(_SHARE, right)) for name, size, right in groups],
            most_shown=10,
        )


def confusion_table(result: StackResult) -> Table:
    labels = result.plan.problem.target.labels
    counts = zip(labels, result.stack.confusion.tolist(), strict=True)
    return Table(
        f"Confusion matrix{optimism(result)}",
        ("True class, by predicted class", *labels),
        [(label, *(number(count, "g") for count in row)) for label, row in counts],
        "A row counts once for each time that it was tested.",
        most_shown=0,
    )


def diversity_table(result: StackResult) -> Table:
    diversity = result.members.diversity
    rows = [
        (
            f"{measure.title} ({measure.symbol})",
            number(diversity.values[key], "z.3f"),
            number(measure.standardised(diversity.values[key]), "z.3f"),
            "higher" if measure.rises_with_diversity else "lower",
        )
        for key, measure in MEASURES.items()
    ]
    caption = "Lanes et al. print 'Both correct' under the name df."
    if any(str(row[1]) == "undefined" for row in rows):
        caption += f" {diversity.why_undefined()}"
    header = ("Diversity", "Value", "On 0 to 1", "More diverse if")
    return Table("Diversity of the members", header, rows, caption)


def pairs_table(result: StackResult) -> Table:
    names, pairs = [run.learner.label for run in result.runs], result.members.diversity.pairs
    return Table(
        "Diversity of each pair",
        ("Member", "Other member", *(MEASURES[key].title for key in pairs)),
        [
            (names[a], names[b], *(number(values[a, b], "z.3f") for values in pairs.values()))
            for a in range(len(names))
            for b in range(a + 1, len(names))
        ],
        most_shown=0,
    )


def importance_table(result: StackResult, effects: Sequence[ColumnEffect]) -> Table:
    metric, columns = result.metric, result.plan.problem.predictors

    def change(loss: float) -> Number:
        value = -metric.sign * loss
        return Number(value * (100 if metric.percent else 1), change_text(metric, value))

    def cells(loss: Estimate) -> tuple[Number, Interval]:
        return change(loss.mean), Interval(*sorted(map(change, (loss.low, loss.high))))

    rows = [(columns[effect.column].name, *cells(effect.importance)) for effect in effects]
    return Table(
        "Which columns matter",
        ("Column", f"Change when shuffled{' (points)' * metric.percent}", "Over the shuffles"),
        rows,
        f"{metric.title} on test rows, with each column shuffled in turn. Columns that carry the "
        "same information can both look unimportant.",
        most_shown=20,
    )
