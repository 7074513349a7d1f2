"""Why a case got its prediction. A report has the cases that the user added to it in Predict."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.engine.data.privacy import WITHHELD, is_private
from workbench.engine.data.table import finite_number
from workbench.engine.data.wording import counted, joined, listed, shortened
from workbench.engine.evaluation.result import RunResult
from workbench.engine.explaining.cases import CaseExplanation, Contributor
from workbench.engine.explaining.kept import explanations_of
from workbench.engine.predicting.amounts import format_showing
from workbench.engine.runtime.arrays import Floats
from workbench.report.document import Block, Figure, Name, Paragraph, Row, Table, number, plot_of
from workbench.report.views.registry import PRUNE, STACK, report_only

if TYPE_CHECKING:
    from workbench.figures.waterfall import Steps

_MOST_DRAWN = 8
_MOST_LISTED = 16
_MOST_NAMED = 3
_MOST_DIGITS = 10
_CANCELLING = 20


class _Reading(NamedTuple):
    """How a case's figures are written: in percent, or in the target's units."""

    measure: str
    unit: str
    factor: float
    form: str
    least: float
    """The least change that is not shown as 0."""

    def text(self, figure: float) -> str:
        return format(self.factor * figure, self.form)


def case_verdict(case: CaseExplanation) -> str:
    own, average, reading = case.outputs[case.label], case.average[case.label], _reading(case)
    if case.bounds:
        low, high = map(reading.text, case.bounds)
        claim = (
            f"The prediction of {listed([case.target])} is "
            f"{f'{reading.text(own)} {case.unit}'.strip()} (90% interval {low} to {high}), against "
            f"{reading.text(average)}"
        )
    else:
        claim = (
            f"The probability that {listed([case.target])} is {listed([case.labels[case.label]])} "
            f"is {own:z.1%}, against {average:.1%}"
        )
    sentences = [f"{claim} on average."]
    if case.shifted:
        sentences.append(
            "The classes were balanced, so these are shares of votes that overstate a rare class, "
            "and not risks."
        )
    # A column that is too slight for a bar of its own is not worth naming.
    changes, order = case.contributions[:, case.label], _shown_apart(case, _MOST_DRAWN)
    for sign, verb in ((1, "raised"), (-1, "lowered"))[:: 1 if own >= average else -1]:
        if places := [at for at in order if sign * changes[at] >= reading.least][:_MOST_NAMED]:
            causes = [_described(case.contributors[at]) for at in places]
            sentences.append(f"It is {verb} most by {joined(causes)}.")
    if case.bounds and _mostly_cancel(changes, case.bounds[1] - case.bounds[0]):
        sentences.append(
            "The contributions are large and mostly cancel, as when a model uses the small "
            "differences between columns that go together. Do not read any one of them alone."
        )
    return " ".join(sentences)


def _mostly_cancel(changes: Floats, width: float) -> bool:
    return bool(np.abs(changes).sum() > _CANCELLING * (abs(changes.sum()) + width))


def case_caption(case: CaseExplanation) -> str:
    if case.typical_cases:
        background = (
            f"The average is that of {counted(case.typical_cases, 'typical case')}, which sum up "
            "the training rows."
        )
    else:
        background = (
            "This model is from an earlier version and knows only its columns' ranges, so the "
            "average is that of cases spread evenly over those. Train it again for a better one."
        )
    error, reading = case.errors[:, case.label].max(), _reading(case)
    most = reading.text(max(error, 2 * reading.least)) + (" points" if case.labels else "")
    exactness = f"sampled with a standard error of at most {most}"
    if error < 2e-6 * reading.least:
        exactness = "which are exact"
    return (
        f"The contributions are Shapley values, {exactness}. They show what the model relies on, "
        f"and not causes. {background}"
    )


def case_table(case: CaseExplanation, most: int | None = None) -> Table:
    """The contributions beyond the `most` largest share one row, so that the sum still holds."""
    measure, unit, factor, form, _ = _reading(case)
    rows: list[Row] = [("Average prediction", "", number(factor * case.average[case.label], form))]
    for one, change in _largest(case, most):
        tip = listed(one.columns, 10) if len(one.columns) > 1 else ""
        rows.append(
            (Name(one.title, len(rows), tip), one.cell, number(factor * change, f"+{form}"))
        )
    rows.append(("This case", "", number(factor * case.outputs[case.label], form)))
    header = ("Column", "Value", f"{measure} ({unit})" if unit else measure)
    return Table(
        "Why this prediction",
        header,
        rows,
        case_caption(case),
        strong=len(rows) - 1,
        name="why-this-case",
    )


def case_steps(case: CaseExplanation) -> "Steps":
    from workbench.figures.waterfall import Steps

    measure, _, factor, form, _ = _reading(case)
    changes = [(_described(one), factor * change) for one, change in _largest(case, _MOST_DRAWN)]
    return Steps(measure, factor * case.average[case.label], changes, form, bool(case.labels))


@report_only(STACK, PRUNE)
def cases(result: RunResult) -> Iterator[Block]:
    from workbench.figures.waterfall import Waterfall, waterfall_height

    for count, kept in enumerate(explanations_of(result).cases, 1):
        case, title = _printable(kept, result), f"Why case {count} got its prediction"
        yield Paragraph(title, "h2")
        yield Paragraph(
            f"The case is {case.origin}. The model is: {case.model}. {case_verdict(case)}"
        )
        steps, units = (
            case_steps(case),
            "percentage points" if case.labels else "the target's units",
        )
        plot = plot_of(Waterfall, Waterfall.show_steps, steps)
        caption = f"From the average prediction to that of case {count}, in {units}."
        yield Figure(caption, (plot,), waterfall_height(len(steps.changes)))
        yield replace(case_table(case, _MOST_LISTED), title=title)


def _printable(case: CaseExplanation, result: RunResult) -> CaseExplanation:
    private = {column.name for column in result.table.columns if is_private(column)}
    contributors = tuple(
        one._replace(cell=WITHHELD)
        if one.cell and (one.private or private.intersection(one.columns))
        else one
        for one in case.contributors
    )
    return replace(case, contributors=contributors)


def _reading(case: CaseExplanation) -> _Reading:
    if case.labels:
        label = listed([case.labels[case.label]])
        return _Reading(f"Probability of {label}", "%", 100, "z.1f", 0.0005)
    assert case.bounds
    sizes = np.abs(case.contributions).max(initial=0) / 2, case.bounds[1] - case.bounds[0]
    step = min((float(size) for size in sizes if size > 0), default=0.0)
    form = format_showing(np.array([*case.average, *case.bounds]), step)
    least = 10.0 ** (math.floor(math.log10(step)) - 1) / 2 if step else math.inf
    return _Reading(f"Predicted {listed([case.target])}", case.unit, 1, form, least)


def _by_size(case: CaseExplanation) -> list[int]:
    return list(np.argsort(-np.abs(case.contributions[:, case.label]), kind="stable"))


def _shown_apart(case: CaseExplanation, most: int | None) -> list[int]:
    """The `most` largest contributors, or all if only one would be left over."""
    order = _by_size(case)
    return order if most is None or len(order) <= most + 1 else order[:most]


def _largest(case: CaseExplanation, most: int | None) -> list[tuple[Contributor, float]]:
    changes, shown = case.contributions[:, case.label], _shown_apart(case, most)
    lines = [(case.contributors[at], float(changes[at])) for at in shown]
    if rest := _by_size(case)[len(shown) :]:
        columns = tuple({name: 0 for at in rest for name in case.contributors[at].columns})
        others = Contributor(counted(len(columns), "other column"), "", columns, False)
        lines.append((others, float(changes[rest].sum())))
    return lines


def _described(one: Contributor) -> str:
    if not one.cell:
        return one.title
    value = finite_number(one.cell)
    is_long = len(one.cell) > _MOST_DIGITS and not math.isnan(value)
    return f"{shortened(one.title)} = {f'{value:.6g}' if is_long else shortened(one.cell, 24)}"
