"""Why a case got its prediction. A report has the cases that the user added to it in Predict."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.engine.data.privacy import WITHHELD, is_private
from workbench.engine.data.table import finite_number
from workbench.engine.data.wording import counted, joined, listed, shortened
from workbench.engine.evaluation.result import RunResult
from workbench.engine.explaining.cases import CaseExplanation, Contributor
from workbench.engine.explaining.kept import explanations_of
from workbench.report.document import Block, Figure, Name, Paragraph, Row, Table, number, plot_of
from workbench.report.views.registry import PRUNE, STACK, report_only

_MOST_DRAWN = 8
_MOST_LISTED = 16
_MOST_NAMED = 3
_MOST_DIGITS = 10
_VISIBLE = 0.0005
"""The least change of probability that is not shown as 0.0 points."""


def case_verdict(case: CaseExplanation) -> str:
    own, average = case.probabilities[case.label], case.average[case.label]
    sentences = [
        f"The probability that {listed([case.target])} is {listed([case.labels[case.label]])} is "
        f"{own:z.1%}, against {average:.1%} on average."
    ]
    if case.shifted:
        sentences.append(
            "The classes were balanced, so these are shares of votes that overstate a rare class, "
            "and not risks."
        )
    changes, order = case.contributions[:, case.label], _by_size(case)
    for sign, verb in ((1, "raised"), (-1, "lowered"))[:: 1 if own >= average else -1]:
        if places := [at for at in order if sign * changes[at] >= _VISIBLE][:_MOST_NAMED]:
            causes = [_described(case.contributors[at]) for at in places]
            sentences.append(f"It is {verb} most by {joined(causes)}.")
    return " ".join(sentences)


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
    error = case.errors[:, case.label].max()
    exactness = f"sampled with a standard error of at most {max(100 * error, 0.1):.1f} points"
    if error < 1e-9:
        exactness = "which are exact"
    return (
        f"The contributions are Shapley values, {exactness}. They show what the model relies on, "
        f"and not causes. {background}"
    )


def case_table(case: CaseExplanation, most: int | None = None) -> Table:
    """The contributions beyond the `most` largest share one row, so that the sum still holds."""
    rows: list[Row] = [("Average prediction", "", number(100 * case.average[case.label], "z.1f"))]
    for one, change in _largest(case, most):
        tip = listed(one.columns, 10) if len(one.columns) > 1 else ""
        rows.append((Name(one.title, len(rows), tip), one.cell, number(100 * change, "+z.1f")))
    rows.append(("This case", "", number(100 * case.probabilities[case.label], "z.1f")))
    header = ("Column", "Value", f"{_measure(case)} (%)")
    return Table(
        "Why this prediction",
        header,
        rows,
        case_caption(case),
        strong=len(rows) - 1,
        name="why-this-case",
    )


def case_steps(case: CaseExplanation) -> tuple[str, float, list[tuple[str, float]]]:
    """The arguments of `Waterfall.show_steps`."""
    steps = [(_described(one), change) for one, change in _largest(case, _MOST_DRAWN)]
    return _measure(case), float(case.average[case.label]), steps


@report_only(STACK, PRUNE)
def cases(result: RunResult) -> Iterator[Block]:
    from workbench.figures.waterfall import Waterfall, waterfall_height

    for count, kept in enumerate(explanations_of(result).cases, 1):
        case, title = _printable(kept, result), f"Why case {count} got its prediction"
        yield Paragraph(title, "h2")
        yield Paragraph(
            f"The case is {case.origin}. The model is: {case.model}. {case_verdict(case)}"
        )
        measure, average, steps = case_steps(case)
        plot = plot_of(Waterfall, Waterfall.show_steps, measure, average, steps)
        caption = f"From the average prediction to that of case {count}, in percentage points."
        yield Figure(caption, (plot,), waterfall_height(len(steps)))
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


def _measure(case: CaseExplanation) -> str:
    return f"Probability of {listed([case.labels[case.label]])}"


def _by_size(case: CaseExplanation) -> list[int]:
    return list(np.argsort(-np.abs(case.contributions[:, case.label]), kind="stable"))


def _largest(case: CaseExplanation, most: int | None) -> list[tuple[Contributor, float]]:
    changes, order = case.contributions[:, case.label], _by_size(case)
    shown = len(order) if most is None or len(order) <= most + 1 else most
    lines = [(case.contributors[at], float(changes[at])) for at in order[:shown]]
    if rest := order[shown:]:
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
