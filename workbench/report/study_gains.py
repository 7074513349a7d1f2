"""A stacking study as tables, for the window, reports and the command line."""

from collections.abc import Iterator, Mapping, Sequence

from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.evaluation.metrics import METRICS, Metric
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study import gains
from workbench.engine.study.gains import Correlation, GainTable, Regression
from workbench.engine.study.result import StudyResult
from workbench.report.document import Cell, Number, Table, number
from workbench.report.phrases import in_a_sentence
from workbench.report.stack_tables import score

SCATTER_CAPTION = (
    "Each dot is a data set. Above the dashes the stack beat its best member. The line is the "
    "trend, and r its correlation: 0 is none, and 1 or -1 is perfect."
)
_PAPER_ORDER = ("df", "both_correct", "dis", "q", "rho", "k", "kw", "e")
_GAIN = "The stack's score over the best member's, less 1."
_FAULTS = {"both_correct": "both correct", "df": "true df"}


def _settings(result: StudyResult) -> StackSettings:
    assert isinstance(result.study.settings, StackSettings)
    return result.study.settings


def _metric(result: StudyResult) -> Metric:
    return METRICS[_settings(result).metric]


def key_text(result: StudyResult) -> str:
    """For pages, which have no tooltips."""
    measures = (f"{MEASURES[key].symbol}: {MEASURES[key].title}" for key in _PAPER_ORDER)
    learners = (*_settings(result).members, *_settings(result).metas)
    names = (f"{one.label}: {one.title}" for one in learners if one.label not in one.title)
    return f"{'. '.join(dict.fromkeys((*measures, *names)))}."


def optimism(table: GainTable) -> str:
    """The label for a score of the stack, if it needs one."""
    return " (optimistic)" * (table.protocol == "paper")


def sets_table(result: StudyResult, table: GainTable, *, standardised: bool = False) -> Table:
    """Table 2 of Lanes et al. `standardised` gives its Q', rho', k' and KW'."""
    metric, measures = _metric(result), [MEASURES[key] for key in _PAPER_ORDER]

    def cells(
        values: Mapping[str, float], member: str, meta: str, better: frozenset[str]
    ) -> Iterator[Cell]:
        for measure in measures:
            value = values[measure.key]
            shown = number(measure.standardised(value) if standardised else value, "z.2f")
            yield _short(shown._replace(mark="better") if measure.key in better else shown)
        yield from (member, score(metric, values["member_score"]))
        yield from (meta, score(metric, values["stack_score"]))
        gain = number(values["gain"], "+z.1%")
        good = gain.value > max(table.mean["gain"], 0) + 1e-12
        yield gain._replace(mark="better") if good else gain

    columns = {"Data set": ""}
    for measure in measures:
        scaled = standardised and (measure.low, measure.high) != (0, 1)
        arrow, way = ("↑", "Higher") if measure.rises_with_diversity else ("↓", "Lower")
        meaning = "Scaled to run from 0 to 1." if scaled else measure.meaning
        title = measure.symbol + "\N{PRIME}" * scaled + arrow
        columns[title] = f"{measure.title}. {meaning} {way} is more diverse."
    columns |= {
        "Best member": "The one that did best on the test rows.",
        "Its score": f"{metric.title} of the best member.",
        "Level 1": "The level-1 learner that the stack used most often.",
        f"Stack's score{optimism(table)}": f"{metric.title} of the stack.",
        f"Gain G{optimism(table)}": _GAIN,
    }
    rows = [(n.row.name, *cells(n.values, n.member, n.meta, n.better)) for n in table.lines]
    return table_with_means(
        "Diversity and gain" + ", on a scale from 0 to 1" * standardised,
        list(columns),
        rows,
        cells(table.mean, "", "", frozenset()),
        "Shaded values beat the mean: more diversity (the arrow's way), or a gain. Scores are "
        f"{in_a_sentence(metric.title)}. Lanes et al. print 'both' under the name df.",
        list(columns.values()),
    )


def _short(cell: Number) -> Number:
    """A word would widen its narrow column."""
    return cell._replace(text="–") if cell.value != cell.value else cell


def table_with_means(
    title: str,
    header: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    means: Iterator[Cell],
    caption: str,
    meanings: Sequence[str] = (),
) -> Table:
    """Pages show all of its rows."""
    if not rows:
        return Table(title, header, (), caption, meanings=meanings)
    last = (f"Mean of {len(rows):,}", *means)
    return Table(title, header, [*rows, last], caption, len(rows), len(rows) + 1, meanings)


def protocols_table(result: StudyResult) -> Table | None:
    """None unless the sets have figures under both."""
    if len(gains.protocols_of(result)) < 2:
        return None
    metric = _metric(result)
    nested, paper = (gains.gain_table(result, key) for key in ("nested", "paper"))
    others = {line.row: line.values for line in paper.lines}

    def cells(honest: Mapping[str, float], flattered: Mapping[str, float]) -> Iterator[Cell]:
        yield score(metric, honest["member_score"])
        yield from (score(metric, values["stack_score"]) for values in (honest, flattered))
        yield from (number(values["gain"], "+z.2%") for values in (honest, flattered))
        yield number(flattered["gain"] - honest["gain"], "+z.2%")

    caption = (
        "Nested testing keeps each test row out of every fit and choice. In the protocol of Lanes "
        "et al., level 1 learns from members that saw its test rows, and is picked on those rows."
    )
    if both := gains.optimism(result):
        caption += f" That shows the greater gain on {both.flattered:,} of {both.sets:,} sets."
        caption += " With no choice at level 1, it flatters little, and chance can hide that." * (
            both.paper <= both.nested and len(_settings(result).metas) == 1
        )
    header = ("Data set", "Best member", "Stack, nested", "Stack, as in the paper")
    return table_with_means(
        "The two protocols",
        (*header, "G, nested", "G, as in the paper", "Optimism"),
        [(line.row.name, *cells(line.values, others[line.row])) for line in nested.lines],
        cells(nested.mean, paper.mean),
        caption,
        ("", *[f"{metric.title}."] * 3, _GAIN, _GAIN, "The paper's G less the nested one."),
    )


def correlations_table(table: GainTable, links: Mapping[str, Correlation]) -> Table:
    return Table(
        f"Correlation of the gain{optimism(table)} with each measure",
        ("Measure", "More diverse if", "r", "p", "Sets"),
        [
            (
                f"{MEASURES[key].title} ({MEASURES[key].symbol})",
                "higher" if MEASURES[key].rises_with_diversity else "lower",
                number(link.r, "z.2f"),
                number(link.p, ".2g"),
                number(link.sets),
            )
            for key, link in links.items()
        ],
        "Pearson's r, and its two-sided p with no allowance for trying eight measures.",
    )


def regression_title(fit: Regression) -> str:
    sets = "all sets" if fit.least_gain is None else f"|G| above {fit.least_gain:g}%"
    return f"{gains.MODELS[fit.model]}, {sets}, with {_FAULTS[fit.fault]}"


def regressions_table(table: GainTable, fits: Sequence[Regression]) -> Table:
    """Table 3 of Lanes et al."""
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
        "Both figures are cross-validated. An RRSE (root relative squared error) of 100% or more "
        "is no better than guessing the mean gain. Lanes et al. used 'both correct', and called "
        "it double fault (df).",
    )


def equations_table(fits: Sequence[Regression]) -> Table:
    """A model tree has a row for each leaf."""
    rows = [(regression_title(fit), equation) for fit in fits for equation in fit.equations]
    caption = "G is a fraction: 0.01 is a gain of 1%."
    return Table("Equations", ("Model", "Equation"), rows, caption, most_shown=len(rows))


def too_few(fits: Sequence[Regression]) -> str:
    """Why some could not be fitted. If all sets are too few, so is any part of them."""
    problem = next((fit.problem for fit in fits if fit.problem), "")
    return problem + " The fits on all sets stand." * bool(problem and not fits[0].problem)
