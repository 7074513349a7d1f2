"""Whether a model's probabilities can be taken as risks, and what acting on them would gain."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, listed, shortened
from workbench.engine.evaluation.benefit import net_benefit, prevalence, round_thresholds
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.reliability import (
    calibration_bins,
    calibration_line,
    classes_to_calibrate,
    is_certain,
    is_shifted,
)
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.uncertainty import Estimate
from workbench.report.document import Figure, Interval, Number, Row, Table, number, plot_of
from workbench.report.views.registry import PRUNE, STACK, report_only, view
from workbench.report.views.scores import INTERVAL, SHARE, estimated, optimism, score

SLOPE = "1 is ideal. Below 1 the probabilities are too extreme, and above 1 too cautious."
INTERCEPT = "0 is ideal. Below 0 the probabilities are too high, and above 0 too low."
_MOST_PLOTTED = 6


def shift_warning(result: RunResult, model: Entrant) -> str:
    """Says that the probabilities are not risks, if they are not. It ends with a space."""
    if not is_shifted(result, model):
        return ""
    return (
        "The classes were balanced, so these shares of votes overstate a rare class. They are not "
        "risks, and every score of probabilities but AUC suffers. For risks, use a stack or run "
        "without balancing. "
    )


def with_bounds(found: Estimate, form: str = "z.2f") -> tuple[Number, Interval]:
    """The two cells of a figure that is no metric, and of its interval."""
    return number(found.mean, form), Interval(number(found.low, form), number(found.high, form))


@view(STACK, PRUNE, task=Task.CLASSIFICATION)
def calibration(result: RunResult, model: Entrant | None = None) -> Table | None:
    model, plan = model or result.main, result.plan
    if not model.predictions.has_probabilities:
        return None
    shown, labels = classes_to_calibrate(result), plan.problem.target.labels
    own = model.predictions
    rows: list[Row] = [
        (
            labels[label],
            *with_bounds(line.slope),
            *with_bounds(line.intercept),
            score(SHARE, float(np.average(own.probabilities[:, label], weights=own.weights))),
            score(SHARE, prevalence(own, label)),
        )
        for label in shown
        for line in [calibration_line(plan, own, label)]
    ]
    caption = [
        f"{model.title}. {shift_warning(result, model)}A slope below 1 means probabilities that "
        "are too extreme. An intercept (calibration in the large) below 0 means that they are too "
        "high.",
        *_limits_of_line(result, own, shown),
    ]
    if any(isinstance(row[1], Number) and not row[1].defined for row in rows):
        caption.append(
            "There is no slope if the probabilities are all alike, or part the classes perfectly."
        )
    if any(isinstance(row[3], Number) and not row[3].defined for row in rows):
        caption.append("There is no intercept with only one class, or too many rows at 0 or 1.")
    header = ("Class", "Slope", INTERVAL, "Intercept", INTERVAL, "Mean probability", "Observed")
    meanings = ("", SLOPE, "", INTERCEPT, "", "", "The class's share of the test rows.")
    title = f"Calibration slope and intercept{optimism(result, model)}"
    return Table(title, header, rows, " ".join(caption), meanings=meanings)


@view(STACK, PRUNE, listed=False, printed=False, task=Task.CLASSIFICATION)
def calibration_counts(result: RunResult) -> Table | None:
    if not result.two_classes or not result.main.predictions.has_probabilities:
        return None
    return bins_table(result, result.two_classes[0], result.main)


def bins_table(result: RunResult, label: int, model: Entrant) -> Table:
    """The figures behind the calibration plot."""
    rows = [
        (
            f"{100 * one.start:.3g} to {100 * one.end:.3g}%",
            number(one.rows),
            *estimated(SHARE, one.observed),
            score(SHARE, one.predicted),
        )
        for one in calibration_bins(result.plan, model.predictions, label)
    ]
    caption = f"How often the class is {_name(result, label)}, at each probability of it."
    if len(result.plan.repeats) > 1:
        caption += " Rows are means over the repeats."
    header = ("Probability", "Rows", "Observed", INTERVAL, "Mean probability")
    return Table(f"Calibration by probability{optimism(result, model)}", header, rows, caption)


def line_sentence(result: RunResult, label: int, model: Entrant) -> str:
    """The slope and the intercept for one class, in words."""
    line = calibration_line(result.plan, model.predictions, label)
    slope, intercept = (
        f"{value} (95% interval {bounds})" if bounds.low.defined else str(value)
        for value, bounds in map(with_bounds, line)
    )
    return f"The slope is {slope}; 1 is ideal. The intercept is {intercept}; 0 is ideal."


@view(STACK, PRUNE, printed=False, task=Task.CLASSIFICATION)
def decision_curve(result: RunResult, model: Entrant | None = None) -> Table | None:
    model = model or result.main
    if not result.two_classes or not model.predictions.has_probabilities:
        return None
    table = benefit_table(result, result.two_classes[0], model)
    return replace(table, caption=shift_warning(result, model) + table.caption)


def benefit_table(result: RunResult, label: int, model: Entrant) -> Table:
    plan, thresholds = result.plan, round_thresholds(model.predictions, label)
    form = "z.3f" if prevalence(model.predictions, label) >= 0.05 else "z.4f"
    rows: list[Row] = [
        (
            f"{100 * one.threshold:.3g}%",
            *with_bounds(one.model, form),
            number(one.treat_all, form),
            *with_bounds(one.over_all, form),
        )
        for one in net_benefit(plan, model.predictions, label, thresholds)
    ]
    header = ("Threshold", "Net benefit", INTERVAL, "Treat all", "Lead over treat all", INTERVAL)
    caption = (
        f"{model.title}, if a row is treated as {_name(result, label)} from that probability on. "
        "Net benefit is true positives per row, less false positives times the threshold's odds "
        "(Vickers and Elkin 2006). A model helps where it beats both treating all and treating "
        "none, which has 0."
    )
    return Table(f"Net benefit (decision curve){optimism(result, model)}", header, rows, caption)


@report_only(STACK, PRUNE, task=Task.CLASSIFICATION)
def probability_plots(result: RunResult) -> Iterator[Figure]:
    from workbench.figures.curves import BENEFIT, CALIBRATION, CurveKind, CurvePlot

    if not result.main.predictions.has_probabilities:
        return

    def plot(kind: CurveKind, label: int, named: bool = False) -> Callable[[], CurvePlot]:
        traces = kind.traces(result, label, result.main)
        if named:
            name = shortened(result.plan.problem.target.labels[label], 16)
            kind = kind._replace(x_label=f"Probability of '{name}'")
        return plot_of(partial(CurvePlot, kind), CurvePlot.show_curves, traces)

    thin = shift_warning(result, result.main)
    if any(rival.kind != "baseline" for rival in result.rivals.values()):
        thin += "A thin line is the rival in the verdict."
    reading = "The dashes are perfect calibration, and the rows of each bin stand above it"
    if result.two_classes:
        label = result.two_classes[0]
        caption = (
            f"Calibration and the decision curve{optimism(result)}, for {_name(result, label)}, "
            f"with 95% bands. Left: {reading[0].lower()}{reading[1:]}. Right: the dashes are "
            f"treating all and, at 0, treating none. {thin}"
        )
        yield Figure(caption.strip(), (plot(CALIBRATION, label), plot(BENEFIT, label)), 340)
    elif len(shown := classes_to_calibrate(result)) <= _MOST_PLOTTED:
        for first in range(0, len(shown), 2):
            pair = shown[first : first + 2]
            names = listed([result.plan.problem.target.labels[label] for label in pair])
            caption = f"Calibration{optimism(result)} for {names}, with 95% bands. {reading}."
            plots = tuple(plot(CALIBRATION, label, named=True) for label in pair)
            yield Figure(f"{caption} {thin}".strip(), plots, 320, 400 * len(pair))


def _name(result: RunResult, label: int) -> str:
    return listed([result.plan.problem.target.labels[label]])


def _limits_of_line(result: RunResult, own: Predictions, shown: list[int]) -> Iterator[str]:
    if not result.two_classes:
        yield "Each class is set against the rest."
    if len(result.plan.class_sizes) > max(len(shown), 2):
        yield f"These are the {len(shown)} commonest."
    certain = is_certain(own.probabilities[:, shown]).any(axis=1)
    if rows := len(np.unique(result.plan.rows[certain])):
        yield (
            "A probability of 0 or 1 has no log odds, and is left out of the slope: "
            f"{counted(rows, 'row')} had one."
        )
