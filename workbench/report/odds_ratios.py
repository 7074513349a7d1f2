"""Odds ratios as tables, with what a reader must know about them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.privacy import WITHHELD, is_private
from workbench.engine.data.table import Column, Kind
from workbench.engine.data.wording import counted, joined, listed
from workbench.engine.evaluation.result import RunResult
from workbench.engine.evaluation.uncertainty import SIGNIFICANT
from workbench.engine.explaining.likelihood import FEW_GROUPS
from workbench.engine.explaining.odds import WIDEST_RATIO, YEAR, Fault, Odds, Term
from workbench.engine.explaining.run_odds import RunOdds, odds_of_run
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Cell, Interval, Name, Number, Row, Table, p_cell

TITLE = "Odds ratios"
ODDS_RATIOS = "odds-ratios"
_ROWS_PER_TERM = 10
_MOST_LISTED = 6
_BLANK = Number(math.nan, ".4f", undefined="–")
_WHY = {
    Fault.CONSTANT: "constant",
    Fault.COLLINEAR: "collinear",
    Fault.SEPARATED: "separation",
    Fault.FEW_GROUPS: "too few groups",
    Fault.UNSURE: "too uncertain",
}


class OddsReport(NamedTuple):
    warnings: list[str]
    tables: list[Table]
    """The odds ratios and then the coefficients, or none."""


def odds_report(result: RunResult, progress: Progress) -> OddsReport:
    found = odds_of_run(result, progress)
    if isinstance(odds := found.odds, str):
        return OddsReport([odds], [])
    columns = [scaled.column for scaled in found.columns]
    chosen = any(step.reads_class for step in result.settings.steps)
    warnings = list(_faults(odds, columns))
    if not odds.has_ratios:
        return OddsReport(warnings, [])
    if chosen:
        warnings.append(
            "A learned step chose or cut these columns by looking at the classes. That exaggerates "
            "the odds ratios, and no interval or p-value would be valid. To get them, remove the "
            "step and choose the columns yourself."
        )
    sizes = np.bincount(found.rows.classes)
    if (rarest := int(sizes[sizes > 0].min())) < _ROWS_PER_TERM * len(odds.terms):
        warnings.append(
            f"The rarest class has {counted(rarest, 'row')}, which is fewer than {_ROWS_PER_TERM} "
            "for each odds ratio. They then tend to be too far from 1."
        )
    labels = result.plan.problem.target.labels
    caption = " ".join(_method(result, found, odds, with_errors=not chosen))
    ratios, coefficients = _tables(odds, columns, labels, caption)
    if chosen:
        ratios = ratios.only(*range(len(ratios.header) - 2))
        coefficients = coefficients.only(*range(len(coefficients.header) - 1))
    return OddsReport(warnings, [ratios, coefficients])


def _tables(
    odds: Odds, columns: Sequence[Column], labels: Sequence[str], caption: str
) -> tuple[Table, Table]:
    many, ratios, coefficients = len(odds.classes) > 1, list[Row](), list[Row]()
    for row, label in enumerate(odds.classes):
        for place, term in enumerate((None, *odds.terms)):
            at, column = (row, place), term and columns[term.column]
            name = Name(column.name if column else "Intercept", at)
            if column:
                name = name._replace(tip=column.notation.description)
            start: list[Cell] = [name, _contrast(term, column) if term and column else ""]
            start += [labels[label]] if many else []
            why = _WHY[odds.faults[at]] if at in odds.faults else ""
            coefficient = Number(odds.coefficients[at], "z.4f", undefined=why)
            coefficients.append((*start, coefficient, _BLANK._replace(value=odds.errors[at])))
            if term:
                lacking = coefficient, Interval(_BLANK, _BLANK), _BLANK
                ratios.append((*start, *(lacking if why else _ratio_cells(odds, at))))
    first = ("Column", "Compared", "Class") if many else ("Column", "Compared")
    about = (
        "The change in the log-odds. The intercept is the log-odds where every number is 0 and "
        "every label is its reference."
    )
    return (
        Table(
            TITLE,
            (*first, "Odds ratio", "95% interval", "p"),
            ratios,
            caption,
            most_shown=len(ratios),
            name=ODDS_RATIOS,
        ),
        Table(
            "Coefficients of plain logistic regression",
            (*first, "Coefficient", "Standard error"),
            coefficients,
            about,
            name="coefficients",
        ),
    )


def _ratio_cells(odds: Odds, at: tuple[int, int]) -> tuple[Number, Interval, Number]:
    ratio, p_value = odds.ratio(at), odds.p_value(at)
    # Near 1, two decimals would print an interval that excludes 1 as if it touched it.
    places = 3 if min(abs(ratio.low - 1), abs(ratio.high - 1)) < 0.005 else 2
    middle, low, high = (
        Number(value, f",.{places}f" if value >= 0.1 else ".2g")
        for value in (ratio.mean, ratio.low, ratio.high)
    )
    return middle.best_if(p_value < SIGNIFICANT), Interval(low, high), p_cell(p_value)


def _contrast(term: Term, column: Column) -> str:
    if term.label is None or term.reference is None:
        if column.kind is Kind.DATE:
            return f"per {term.step / YEAR:,g} {'year' if term.step == YEAR else 'years'}"
        return f"per {term.step:,g} {column.notation.unit}".strip()
    label, reference = (
        WITHHELD if is_private(column) else column.labels[at] for at in (term.label, term.reference)
    )
    return label if term.label == term.reference else f"{label} against {reference}"


def _faults(odds: Odds, columns: Sequence[Column]) -> Iterator[str]:
    def names(places: Sequence[int]) -> str:
        return listed([columns[place].name for place in places], _MOST_LISTED)

    if separated := odds.columns_with(Fault.SEPARATED):
        cause = names(odds.separating or separated)
        if not odds.separating and separated[1:]:
            cause = f"a combination of {cause}"
        yield (
            f"There is separation: the values of {cause} rule out a class for some or all rows. "
            "The odds ratios that depend on this would be 0 or infinite, and are not given. Merge "
            "rare labels, or leave a column out."
        )
    if collinear := odds.columns_with(Fault.COLLINEAR):
        yield (
            f"These columns are collinear: {names(collinear)}. One follows exactly from the "
            "others, so their odds ratios cannot be told apart. Leave one of them out."
        )
    if constant := odds.columns_with(Fault.CONSTANT):
        yield f"A constant column has no odds ratio: {names(constant)}."
    if few := odds.columns_with(Fault.FEW_GROUPS):
        yield f"Too few groups or rows differ in {names(few)} to give an interval."
    if unsure := odds.columns_with(Fault.UNSURE):
        yield (
            f"An interval of {names(unsure)} reaches beyond a factor of {WIDEST_RATIO:,}, and is "
            "not given. That happens close to separation, or when columns are nearly collinear."
        )


def _method(result: RunResult, found: RunOdds, odds: Odds, with_errors: bool) -> Iterator[str]:
    problem, rows = result.plan.problem, found.rows
    labels = problem.target.labels
    event = listed([labels[odds.classes[0]]]) if len(odds.classes) == 1 else "each class"
    yield (
        f"The odds of {event} against {listed([labels[odds.reference]])}, by plain logistic "
        f"regression on all {len(rows.classes):,} training rows. Each is adjusted for the other "
        "columns."
    )
    if any(term.label is not None for term in odds.terms):
        yield "The label after 'against' is the reference."
    if np.ptp(rows.weights):
        yield "Row weights count as sampling weights."
    if with_errors:
        yield f"{_errors_sentence(odds, rows.groups is not None)} Bold marks p below {SIGNIFICANT}."
    yield _missing_sentence(result, found)
    if any(not step.balances for step in result.settings.steps):
        yield (
            "The columns are as the recipe's learned steps left them, but with any standardising "
            "or normalising undone."
        )
    if result.settings.balance:
        yield "The classes were not balanced for this table, as that would distort it."
    used = {term.column for term in odds.terms}
    if left := [one.column.name for at, one in enumerate(found.columns) if at not in used]:
        yield f"Left out for having too many labels: {listed(left)}."


def _errors_sentence(odds: Odds, grouped: bool) -> str:
    if not odds.clusters:
        return "Intervals and p-values are Wald's, for independent rows."
    kind = f"cluster-robust, for {odds.clusters:,} groups" if grouped else "robust (sandwich)"
    few = ", with the Mancl-DeRouen correction for small samples"
    return f"Intervals and p-values are {kind}{few if odds.clusters < FEW_GROUPS else ''}."


def _missing_sentence(result: RunResult, found: RunOdds) -> str:
    order = [at for at in np.argsort(-found.missing, kind="stable").tolist() if found.missing[at]]
    if not order:
        stepped = result.settings.steps and np.isnan(result.plan.problem.samples.values).any()
        if stepped:
            return "Any missing values in these columns were filled in by the learned steps."
        return "No value was missing."
    counts = [f"{found.missing[at]:,} in {listed([found.columns[at].column.name])}" for at in order]
    if len(counts) > _MOST_LISTED:
        counts[_MOST_LISTED - 1 :] = [f"fewer in {len(counts) - _MOST_LISTED + 1} more columns"]
    return (
        f"Missing values ({joined(counts)}) were replaced by the mean or the commonest label. The "
        "intervals do not allow for that."
    )
