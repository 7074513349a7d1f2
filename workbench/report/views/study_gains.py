"""A stacking study as tables and figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from workbench.engine.data.task import Task
from workbench.engine.evaluation.diversity import Measure
from workbench.engine.evaluation.metrics import METRICS, Metric
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study import gains
from workbench.engine.study.definition import StackOptions
from workbench.engine.study.duels import added_members
from workbench.engine.study.gains import GainTable, Regression
from workbench.engine.study.result import StudyResult
from workbench.report.document import (
    Cell,
    Figure,
    Name,
    Number,
    Paragraph,
    Table,
    number,
    p_cell,
    plot_of,
)
from workbench.report.phrases import in_a_sentence
from workbench.report.views.registry import STACK_STUDY, report_only, view
from workbench.report.views.scores import score
from workbench.report.views.study_sets import set_name, with_means

SCATTER_CAPTION = (
    "Each dot is a data set. Above the dashes the stack beat its best member. The line is the "
    "trend, and r its correlation: 0 is none, and 1 or -1 is perfect."
)
_PAPER_ORDER = ("df", "both_correct", "dis", "q", "rho", "k", "kw", "e")
_FAULTS = {"both_correct": ", with both correct", "df": ", with true df", "": ""}
_R2 = METRICS["r2"]


def _settings(result: StudyResult) -> StackSettings:
    assert isinstance(result.study.settings, StackSettings)
    return result.study.settings


def _metric(result: StudyResult) -> Metric:
    return METRICS[_settings(result).metric]


def _measures(table: GainTable) -> list[Measure]:
    """In the order of the paper's table, if it has them."""
    in_paper = [table.measures[key] for key in _PAPER_ORDER if key in table.measures]
    return in_paper or list(table.measures.values())


def _gain_meaning(metric: Metric) -> str:
    if metric.sign > 0:
        return "The stack's score over the best member's, less 1."
    return f"The share of the best member's {metric.noun} that the stack removes."


def _score(metric: Metric, value: float) -> Number:
    """A score in the target's units has no mean."""
    cell = score(metric, value)
    return cell._replace(undefined="–") if metric.in_units else cell


def _r2_cells(metric: Metric, values: Mapping[str, float]) -> list[Cell]:
    """Errors in different units cannot be compared, so R² stands beside them."""
    return [score(_R2, values["r2"])] if metric.in_units else []


def _scores_sentence(metric: Metric) -> str:
    units = " in each target's own units, and so have no mean" if metric.in_units else ""
    return f"Scores are {in_a_sentence(metric.title)}{units}."


def optimism(table: GainTable) -> str:
    """The label for a score of the stack, if it needs one."""
    return " (optimistic)" if table.protocol == "paper" else ""


@view(STACK_STUDY)
def gain(result: StudyResult, *, standardised: bool = False) -> Table:
    """Table 2 of Lanes et al. `standardised` gives its Q', rho', k' and KW'."""
    table = gains.gain_table(result)
    if learner := gains.lone_learner(result):
        return _scores_alone(table, learner.title, _metric(result))
    metric, measures = _metric(result), _measures(table)

    def cells(
        values: Mapping[str, float], member: str, meta: str, better: frozenset[str]
    ) -> Iterator[Cell]:
        for measure in measures:
            value = values[measure.key]
            shown = measure.standardised(value) if standardised else value
            yield Number(shown, "z.2f", "better" if measure.key in better else "", "–")
        yield from (member, _score(metric, values["member_score"]))
        yield from (meta, _score(metric, values["stack_score"]), *_r2_cells(metric, values))
        good = values["gain"] > max(table.mean["gain"], 0) + 1e-12
        yield Number(values["gain"], "+z.1%", "better" if good else "")

    columns = {"Data set": ""}
    for measure in measures:
        scaled = standardised and (measure.low, measure.high) != (0, 1)
        arrow, way = ("↑", "Higher") if measure.rises_with_diversity else ("↓", "Lower")
        meaning = "Scaled to run from 0 to 1." if scaled else measure.meaning
        title = measure.symbol + ("\N{PRIME}" if scaled else "") + arrow
        columns[title] = f"{measure.title}. {meaning} {way} is more diverse."
    columns |= {
        "Best member": "The one that did best on the test rows.",
        "Its score": f"{metric.title} of the best member.",
        "Level 1": "The level-1 learner that the stack used most often.",
        f"Stack's score{optimism(table)}": f"{metric.title} of the stack.",
        **({f"Stack's R²{optimism(table)}": _R2.meaning} if metric.in_units else {}),
        f"Gain G{optimism(table)}": _gain_meaning(metric),
    }
    caption = "Shaded values beat the mean: more diversity (the arrow's way), or a gain. "
    caption += _scores_sentence(metric)
    if "both_correct" in table.measures:
        caption += " Lanes et al. print 'both' under the name df."
    rows = [(set_name(n.row), *cells(n.values, n.member, n.meta, n.better)) for n in table.lines]
    by_set = Table(
        "Diversity and gain, on a scale from 0 to 1" if standardised else "Diversity and gain",
        list(columns),
        rows,
        caption,
        meanings=list(columns.values()),
    )
    return with_means(
        by_set, [line.row for line in table.lines], cells(table.mean, "", "", frozenset())
    )


def _scores_alone(table: GainTable, title: str, metric: Metric) -> Table:
    def cells(values: Mapping[str, float]) -> list[Cell]:
        return [_score(metric, values["stack_score"]), *_r2_cells(metric, values)]

    rows = [(set_name(line.row), *cells(line.values)) for line in table.lines]
    header = ("Data set", metric.title, *([_R2.title] if metric.in_units else []))
    by_set = Table(f"{title} on each set", header, rows)
    return with_means(by_set, [line.row for line in table.lines], cells(table.mean))


@report_only(STACK_STUDY)
def abbreviations(result: StudyResult) -> Paragraph | None:
    """What the short names stand for, since pages have no tooltips."""
    if gains.lone_learner(result):
        return None
    measures = (f"{one.symbol}: {one.title}" for one in _measures(gains.gain_table(result)))
    learners = (*_settings(result).members, *added_members(result), *_settings(result).metas)
    names = (f"{one.label}: {one.title}" for one in learners if one.label not in one.title)
    return Paragraph(f"{'. '.join(dict.fromkeys((*measures, *names)))}.", "note")


@view(STACK_STUDY, task=Task.CLASSIFICATION)
def gain_standardised(result: StudyResult) -> Table | None:
    if gains.lone_learner(result):
        return None
    return replace(gain(result, standardised=True), most_shown=0)


@view(STACK_STUDY)
def protocols(result: StudyResult) -> Table | None:
    """The nested and the paper's protocol side by side, if the sets have figures under both."""
    if len(gains.protocols_of(result)) < 2:
        return None
    metric = _metric(result)
    nested, paper = (gains.gain_table(result, key) for key in ("nested", "paper"))
    others = {line.row: line.values for line in paper.lines}

    def cells(honest: Mapping[str, float], flattered: Mapping[str, float]) -> Iterator[Cell]:
        yield _score(metric, honest["member_score"])
        yield from (_score(metric, values["stack_score"]) for values in (honest, flattered))
        yield from (number(values["gain"], "+z.2%") for values in (honest, flattered))
        yield number(flattered["gain"] - honest["gain"], "+z.2%")

    caption = (
        "Nested testing keeps each test row out of every fit and choice. In the protocol of Lanes "
        "et al., level 1 learns from members that saw its test rows, and is picked on those rows."
    )
    if both := gains.optimism(result):
        caption += f" That shows the greater gain on {both.flattered:,} of {both.sets:,} sets."
        if both.paper <= both.nested and len(_settings(result).metas) == 1:
            caption += " With no choice at level 1, it flatters little, and chance can hide that."
    header = ("Data set", "Best member", "Stack, nested", "Stack, as in the paper")
    by_set = Table(
        "The two protocols",
        (*header, "G, nested", "G, as in the paper", "Optimism"),
        [(set_name(line.row), *cells(line.values, others[line.row])) for line in nested.lines],
        caption,
        meanings=(
            "",
            *[f"{metric.title}."] * 3,
            *[_gain_meaning(metric)] * 2,
            "The paper's G less the nested one.",
        ),
    )
    return with_means(by_set, [line.row for line in nested.lines], cells(nested.mean, paper.mean))


@view(STACK_STUDY)
def correlations(result: StudyResult) -> Table | None:
    if gains.lone_learner(result) or not (table := gains.gain_table(result)).lines:
        return None
    links, count = gains.correlations(table), len(table.measures)
    return Table(
        f"Correlation of the gain{optimism(table)} with each measure",
        ("Measure", "More diverse if", "r", "p", "Sets"),
        [
            (
                Name(f"{measure.title} ({measure.symbol})", tip=measure.meaning),
                "higher" if measure.rises_with_diversity else "lower",
                number(link.r, "z.2f"),
                p_cell(link.p),
                number(link.sets),
            )
            for measure, link in zip(table.measures.values(), links.values(), strict=True)
        ],
        f"Pearson's r, and its two-sided p with no allowance for trying {count} measures.",
    )


@report_only(STACK_STUDY)
def scatter(result: StudyResult) -> Iterator[Figure]:
    from workbench.figures.gain import GainPlot

    if gains.lone_learner(result):
        return
    table = gains.gain_table(result)
    links = gains.correlations(table)
    plots = tuple(
        plot_of(partial(GainPlot, measure), GainPlot.show_sets, table, links[key].r)
        for key, measure in table.measures.items()
    )
    yield Figure(f"Gain against diversity. {SCATTER_CAPTION}", plots[:4], 230)
    if plots[4:]:
        yield Figure("The other measures.", plots[4:], 230)


def regression_title(fit: Regression) -> str:
    sets = "all sets" if fit.least_gain is None else f"|G| above {fit.least_gain:g}%"
    return f"{gains.MODELS[fit.model]}, {sets}{_FAULTS[fit.fault]}"


def regressions_table(table: GainTable, fits: Sequence[Regression]) -> Table:
    """Table 3 of Lanes et al."""
    caption = (
        "Both figures are cross-validated. An RRSE (root relative squared error) of 100% or more "
        "is no better than guessing the mean gain."
    )
    if "both_correct" in table.measures:
        caption += " Lanes et al. used 'both correct', and called it double fault (df)."
    return Table(
        f"How well diversity predicts the gain{optimism(table)}",
        ("Model", "Sets", "Correlation", "RRSE"),
        [
            (
                regression_title(fit),
                number(fit.sets),
                number(fit.correlation, "z.3f"),
                number(fit.rrse, ".1%"),
            )
            for fit in fits
            if not fit.problem
        ],
        f"{caption} {too_few(fits)}".strip(),
    )


@view(STACK_STUDY, listed=False)
def regressions(result: StudyResult) -> Iterator[Table | Paragraph]:
    """The fits and their equations. A model tree has an equation for each leaf."""
    if gains.lone_learner(result):
        return
    table, options = gains.gain_table(result), result.study.options
    assert isinstance(options, StackOptions)
    fits = gains.regressions(table, options.least_gain)
    if fits[0].problem:
        yield Paragraph(fits[0].problem, "warning")
    yield regressions_table(table, fits)
    rows = [(regression_title(fit), equation) for fit in fits for equation in fit.equations]
    caption, header = "G is a fraction: 0.01 is a gain of 1%.", ("Model", "Equation")
    yield Table("Equations", header, rows, caption, most_shown=len(rows), name="equations")


def too_few(fits: Sequence[Regression]) -> str:
    """Why some could not be fitted. If all sets are too few, so is any part of them."""
    problem = next((fit.problem for fit in fits if fit.problem), "")
    return f"{problem} The fits on all sets stand." if problem and not fits[0].problem else problem
