"""The scores of a stacking run, on the way and at the end, and of its variants."""

from collections.abc import Mapping
from math import nan

from workbench.engine.evaluation.costs import MEAN_COST
from workbench.engine.evaluation.diversity import MEASURES_FOR, diversity_of
from workbench.engine.evaluation.metrics import METRICS, ratio
from workbench.engine.evaluation.uncertainty import Difference
from workbench.engine.learners.learner import Learner
from workbench.engine.stacking.result import MemberResults, StackResult, member_title
from workbench.engine.stacking.settings import StackSettings
from workbench.report.document import Interval, Name, Number, Paragraph, Row, Table, number
from workbench.report.views.diversity import measure_cell
from workbench.report.views.registry import STACK, view
from workbench.report.views.scores import (
    INTERVAL,
    change,
    optimism,
    score,
    scores_table,
    smallest,
    standings,
)

GAIN = "The stack's score relative to that of the member that did best on these same test rows."
_ADVICE = (
    "Report the stack's line. Another may score better, but picking it now would be a choice made "
    "by looking at the test rows."
)


def member_name(learner: Learner) -> Name:
    return Name(member_title(learner), learner, learner.summary)


@view(STACK)
def scores(result: StackResult, *, level_1: bool = True) -> Table:
    """`level_1` gives each level-1 learner a row, unless a lone one is the stack itself."""
    if learner := result.alone:
        own = Name(result.main.title + optimism(result), tip=learner.summary)
        guess = Name(result.baseline.title, tone="muted")
        return scores_table(
            result, {result.main.identity: own, result.baseline.identity: guess}, ""
        )
    tip = f"Level 1, in most folds: {result.meta.title}."
    names = {("stack", "stack"): Name(result.main.title + optimism(result), tip=tip)}
    names |= {("member", run.learner.key): member_name(run.learner) for run in result.runs}
    for learner in result.pruned:
        name = member_name(learner)
        names["member", learner.key] = name._replace(text=f"{name.text} *", tone="muted")
    for meta in result.entrants if level_1 else ():
        if meta.kind == "meta" and not result.repeats_main(meta):
            title = meta.title + optimism(result, meta)
            names[meta.identity] = Name(title, tip="The stack with this alone at level 1.")
    for one in standings(result):
        if one.kind in ("vote", "baseline"):
            names[one.kind, one.key] = Name(one.title, tone="muted")
    marks = " The members with * were dropped by pruning." if result.pruned else ""
    return scores_table(result, names, _ADVICE + marks)


@view(STACK)
def gain(result: StackResult) -> Paragraph | None:
    if result.alone:
        return None
    size = number(result.gain, "+z.1%")
    lower = (
        f" Above 0, the stack's {result.metric.noun} is lower." if result.metric.in_units else ""
    )
    count = len(result.runs)
    whole = f" That and the diversity cover all {count:,} members, also the dropped ones (*)."
    return Paragraph(
        f"Gain G{optimism(result)} over {result.best_member.learner.label}, the best member in "
        f"hindsight: {size}{' of its score' if size.defined else ''}."
        + lower
        + (whole if result.pruned else "")
    )


def scores_so_far(settings: StackSettings, members: MemberResults | None) -> Table:
    """The members' scores while a run goes on. Whatever is not known yet stays blank."""
    metric = MEAN_COST if settings.costs else METRICS[settings.metric]
    pairs = zip(members.scores, members.so_far, strict=False) if members else ()
    like = smallest(members.so_far if members else ())
    known = {one.learner: score(metric, figure, like) for one, figure in pairs}
    rows: list[Row] = [] if settings.alone else [(Name("The stack"), "")]
    rows += [(member_name(learner), known.get(learner, "")) for learner in settings.members]
    return Table(f"{metric.title} so far", ("On test rows", metric.title), rows, strong=0)


def contributions_table(
    result: StackResult,
    ticked: Mapping[Learner, bool],
    alone: Mapping[Learner, float],
    adds: Mapping[str, Difference],
) -> Table:
    """Each member's own score, and what it adds to the stack, as far as these are known."""
    metric, like, rows = result.metric, result.score.mean, []

    def gained(difference: float) -> Number:
        if metric.in_units:  # As in the verdict. The amounts themselves can be too long to fit.
            return Number(ratio(difference, like), "+z.1%", undefined="–")
        return change(metric, difference)

    for learner, kept in ticked.items():
        name = member_name(learner)._replace(ticked=kept, tone="" if kept else "muted")
        cells: Row = ("", "")
        if added := adds.get(learner.key):
            size = added.size
            bounds = Interval(gained(size.low), gained(size.high))
            cells = gained(size.mean).best_if(added.clear), bounds
        rows.append((name, score(metric, alone[learner], like) if learner in alone else "", *cells))
    share = f", as a share of its {metric.noun}" if metric.in_units else ""
    meanings = (
        "",
        f"{metric.title} of this member alone.",
        f"How much better the stack is with it than without{share}. Bold if that is beyond chance.",
        "",
    )
    return Table("Members", ("Member", "Alone", "Adds", INTERVAL), rows, meanings=meanings)


def variant_tables(original: StackResult, variant: StackResult) -> tuple[Table, Table]:
    """The scores of both, and their diversity. Figures that the variant has changed are bold."""
    metric, subject = variant.metric, "model" if original.alone or variant.alone else "stack"
    like, usual = original.score.mean, original.members.diversity

    def figures(one: StackResult) -> dict[str, Number]:
        own = {f"{metric.title} of the {subject}": score(metric, one.score.mean, like)}
        if one.alone:
            return own | {"Members": number(1)}
        kept = [own for own in one.members.scores if own.learner not in one.pruned]
        best, diversity = (
            one.best_member.predictions,
            diversity_of([s.predictions for s in kept]),
        )
        return {
            **own,
            f"{metric.title} of its best member": score(metric, one.score_of(best), like),
            "Gain G": number(one.gain, "+z.1%"),
            "Members": number(len(kept)),
        } | {
            measure.title: measure_cell(measure, diversity.values[key], usual)
            for key, measure in diversity.measures.items()
        }

    earlier, later, lacking = figures(original), figures(variant), Number(nan, undefined="–")
    rows = []
    for title in earlier | later:
        before, now = earlier.get(title, lacking), later.get(title, lacking)
        changed = abs(now.value - before.value) > 1e-9 * abs(before.value)
        rows.append((title, before, now.best_if(changed)))
    measures = {measure.title for measure in MEASURES_FOR[variant.task].values()}
    of_scores = [row for row in rows if row[0] not in measures]
    of_diversity = [row for row in rows if row[0] in measures]
    return (
        Table("The variant beside the run", ("Figure", "As run", "Now"), of_scores),
        Table("The variant's diversity", ("Diversity", "As run", "Now"), of_diversity),
    )
