"""How a run of any kind does on each class and group. `model` is by default its main entrant."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.data.wording import listed, shortened
from workbench.engine.evaluation.curves import RATES, detection_rates
from workbench.engine.evaluation.metrics import METRICS, USUAL_METRIC, by_class
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.standings import by_group, names_groups
from workbench.engine.runtime.arrays import Floats
from workbench.report.document import (
    FIGURE_WIDTH,
    Figure,
    Name,
    Number,
    Row,
    Table,
    number,
    plot_of,
)
from workbench.report.views.registry import PRUNE, STACK, report_only, view
from workbench.report.views.scores import INTERVAL, SHARE, estimated, optimism, score

_MOST_MISTAKES = 50
_MOST_NAMED, _MOST_ACROSS = 20, 10
_BY_CLASS = {
    "Class": "",
    "Precision": "The share of the rows predicted as this class that truly have it.",
    "Recall": "The share of the rows of this class that are predicted as it.",
    "F1": "The harmonic mean of precision and recall. It is high only if both are.",
    "Rows": "A row counts once for each time that it was tested.",
}


def row_count(count: float) -> Number:
    """Weighted rows need not add up to a whole number."""
    return number(count, ",.0f" if round(count, 1) == round(count) else ",.1f")


def repeats_sentence(result: RunResult) -> str:
    """Says that rows are counted more than once, if they are. It starts with a space."""
    repeats = len(result.plan.repeats)
    return f" Counts add up all {repeats} repeats." if repeats > 1 else ""


@view(STACK, PRUNE, listed=False, task=Task.CLASSIFICATION)
def classes(result: RunResult, model: Entrant | None = None) -> Table:
    model = model or result.main
    figures = by_class(model.predictions.confusion)
    rows: list[Row] = [
        (label, *(score(SHARE, share) for share in shares), row_count(size))
        for label, *shares, size in zip(result.plan.problem.target.labels, *figures, strict=True)
        if size
    ]
    caption = ""
    if np.isnan(figures.precision[figures.rows > 0]).any():
        caption = "Precision is undefined for a class that was never predicted."
    title, meanings = f"{model.title} by class{optimism(result, model)}", list(_BY_CLASS.values())
    return Table(title, list(_BY_CLASS), rows, caption, most_shown=len(rows), meanings=meanings)


def mistakes_table(result: RunResult, model: Entrant | None = None) -> Table:
    """The commonest mistakes. A row's key is its true and its predicted class."""
    labels, counts = result.plan.problem.target.labels, (model or result.main).predictions.confusion
    np.fill_diagonal(counts, 0)
    cells = np.flatnonzero(counts)
    commonest = cells[np.argsort(-counts.flat[cells], kind="stable")[:_MOST_MISTAKES]]
    rows = [
        (Name(f"{labels[a]} taken for {labels[b]}", (a, b)), row_count(counts[a, b]))
        for a, b in (divmod(cell, len(labels)) for cell in commonest.tolist())
    ]
    return Table("Commonest mistakes", ("Commonest mistakes", "Rows"), rows)


@view(STACK, PRUNE, listed=False, task=Task.CLASSIFICATION)
def detection(result: RunResult) -> Table | None:
    return rates_table(result, result.two_classes[0]) if result.two_classes else None


def rates_table(result: RunResult, positive: int, model: Entrant | None = None) -> Table:
    """Sensitivity, specificity and the predictive values, for one class against the rest."""
    model, name = model or result.main, result.plan.problem.target.labels[positive]
    heading, threshold = f"Detecting '{shortened(name)}'", result.threshold_in_use
    if threshold and threshold.positive == name and model.identity == result.main.identity:
        heading += f" at threshold {threshold.text}"
    rows, caption = rate_rows(result, positive, model), rates_caption(result, positive, model)
    return Table(f"Detection{optimism(result, model)}", (heading, "Rate", INTERVAL), rows, caption)


def rate_rows(result: RunResult, positive: int, model: Entrant) -> list[Row]:
    return [
        (
            Name(key.upper() if key in ("ppv", "npv") else key.capitalize(), key, RATES[key]),
            *estimated(SHARE, rate),
        )
        for key, rate in detection_rates(result.plan, model.predictions, positive).items()
    ]


def rates_caption(result: RunResult, positive: int, model: Entrant) -> str:
    """The threshold in use is that of the main entrant. Every other one keeps its own."""
    name, threshold = result.plan.problem.target.labels[positive], result.threshold_in_use
    first = f"The rates are for {listed([name])}."
    if threshold and model.identity != result.main.identity:
        first = f"The rates are for {listed([name])}, as this model itself predicts it."
    elif threshold and threshold.positive == name:
        first = threshold.sentence
    return f"{first} PPV and NPV are the positive and negative predictive values."


@view(STACK, PRUNE)
def groups(result: RunResult) -> Table | None:
    if not names_groups(result):
        return None
    metric, found = METRICS[USUAL_METRIC[result.task]], by_group(result)
    like = result.score_of(result.main.predictions, metric)
    rows = [
        (Name(name or "(none)", name), score(metric, value, like), number(size))
        for name, size, value in found
    ]
    title, header = (
        f"{result.main.title} by group{optimism(result)}",
        ("Group", metric.title, "Rows"),
    )
    return Table(title, header, rows, "The hardest come first.", most_shown=10, dots=True)


def confusion_table(names: Sequence[str], counts: Floats) -> Table:
    """The correct predictions are bold."""
    rows: list[Row] = [
        (names[true], *(row_count(n).best_if(called == true) for called, n in enumerate(row)))
        for true, row in enumerate(counts.tolist())
    ]
    header = ("True class, by predicted class", *names)
    return Table("Confusion matrix", header, rows, most_across=_MOST_ACROSS)


@report_only(STACK, PRUNE, task=Task.CLASSIFICATION)
def confusion(result: RunResult) -> Iterator[Table | Figure]:
    """Pages have the table, or with many classes a picture of it."""
    from workbench.figures.confusion import ConfusionMatrix, classes_met

    labels = result.plan.problem.target.labels
    met, counts = classes_met(result.main.predictions.confusion)
    names, size = [labels[place] for place in met], len(met)
    how = f"{result.main.title}: true class down, predicted class across.{repeats_sentence(result)}"
    yield replace(
        confusion_table(names, counts),
        title=f"Confusion matrix{optimism(result)}",
        caption=how,
        most_shown=size if size <= _MOST_NAMED else 0,
    )
    if size <= _MOST_NAMED:
        return
    caption = (
        f"Confusion matrix{optimism(result)}. {how} A shade is the share of the true class. The "
        "report as XLSX has every count."
    )
    matrix = plot_of(ConfusionMatrix, ConfusionMatrix.show_counts, names, counts)
    yield Figure(caption, (matrix,), FIGURE_WIDTH)


@report_only(STACK, PRUNE, task=Task.CLASSIFICATION)
def curves(result: RunResult) -> Iterator[Figure]:
    from workbench.figures.curves import PRECISION, ROC, CurvePlot

    if result.two_classes:
        positive = result.two_classes[0]
        caption = (
            f"ROC, and precision and recall{optimism(result)}, for "
            f"'{result.plan.problem.target.labels[positive]}'. A large dot marks the predictions "
            "that were made. The dashes are guessing, and any thin line is the rival that the "
            "verdict compares with."
        )
        if len(result.plan.splits) > 1:
            caption += " The ROC curve is a mean over the splits, and the other pools their rows."
        pairs = [(kind, kind.traces(result, positive, result.main)) for kind in (ROC, PRECISION)]
        plots = (plot_of(partial(CurvePlot, k), CurvePlot.show_curves, t) for k, t in pairs)
        yield Figure(caption, tuple(plots), 320)
