"""Two models on the same test rows, and the odds ratios of the one that reviewers ask about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.engine.data.task import Task
from workbench.engine.evaluation.metrics import metrics_for
from workbench.engine.evaluation.pairs import (
    asked,
    candidates,
    difference,
    plain_entrant,
    why_unpaired,
)
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.threshold import Origin
from workbench.engine.evaluation.verdict import lead_sentence
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.report.document import Block, Name, Paragraph, Row, Table, p_cell
from workbench.report.odds_ratios import TITLE, odds_report
from workbench.report.phrases import in_a_sentence
from workbench.report.views.registry import PRUNE, STACK, view
from workbench.report.views.runs import Run, distinct_names
from workbench.report.views.scores import INTERVAL, doubts_label, estimated_change, score, smallest

PAIR = "pair"
PAIR_TITLE = "Compare two models"


class Side(NamedTuple):
    result: RunResult
    entrant: Entrant
    run: str = ""
    """The run's name, if the other side is from another run."""

    @property
    def doubts(self) -> tuple[str, ...]:
        own = self.entrant.identity == self.result.main.identity or self.entrant.kind == "meta"
        return self.result.doubts if own else ()

    @property
    def title(self) -> str:
        run = self.run if re.fullmatch(r"Run \d+", self.run) else f'the run "{self.run}"'
        of_run = f" of {run}" if self.run else ""
        return f"{self.entrant.title}{of_run}{doubts_label(self.doubts)}"

    @property
    def has_own_threshold(self) -> bool:
        threshold, main = self.result.threshold_in_use, self.result.main
        set_ones = (Origin.TRAINING, Origin.TEST, Origin.HAND)
        is_main = self.entrant.identity == main.identity
        return is_main and threshold is not None and threshold.origin in set_ones


def pair_table(first: Side, second: Side, progress: Progress = UNWATCHED) -> Table:
    """Every metric of two models that were tested on the same splits, and how they differ."""
    result, rows, lead = first.result, list[Row](), ""
    metrics = [result.metric, *metrics_for(result.plan.problem.target).values()]
    for metric in dict.fromkeys(metrics):
        progress.check()
        found = difference(result.plan, metric, first.entrant, second.entrant)
        like = smallest(found.scores)
        mean, interval = estimated_change(metric, found.size, like)
        title = metric.title + (" (lower is better)" if metric.sign < 0 else "")
        rows.append(
            (
                Name(title, metric.title, metric.meaning),
                score(metric, found.scores[0], like),
                score(metric, found.scores[1], like),
                mean.best_if(found.clear),
                interval,
                p_cell(found.p_value),
            )
        )
        lead = lead or lead_sentence(metric, found, "B").removeprefix("It ")
    lead = f"In {result.metric.noun}, A {lead}" if lead[0].islower() else lead
    caption = (
        f"A is {in_a_sentence(first.title)}, and B is {in_a_sentence(second.title)}. {lead} "
        + " ".join(_remarks(first, second))
    )
    header = ("Score", "A", "B", "A minus B", INTERVAL, "p")
    points = "For a percentage, it is in points." if any(m.percent for m in metrics) else ""
    meanings = ("", first.title, second.title, points, "", "")
    return Table(PAIR_TITLE, header, rows, caption, meanings=meanings, name=PAIR)


def _remarks(first: Side, second: Side) -> Iterator[str]:
    test = "corrected resampled t-test" if first.result.plan.overlap else "jackknife t-test"
    yield (
        f"Each p is from a paired, two-sided {test}, and is not adjusted for making many "
        "comparisons."
    )
    if first.doubts or second.doubts:
        yield "Test rows helped to shape a model, so the test flatters it."
    if first.has_own_threshold != second.has_own_threshold:
        yield (
            f"Only {'A' if first.has_own_threshold else 'B'} has a chosen threshold. AUC, log loss "
            "and the Brier score do not depend on it."
        )


def chosen_pair(result: RunResult) -> tuple[Entrant, Entrant]:
    """The two that the user chose last. Until then, the main model and its closest rival."""
    offered, pair = candidates(result), asked(result).pair
    known = pair and offered.keys() >= set(pair)
    first, second, *_ = map(offered.__getitem__, pair) if known else offered.values()
    return first, second


def table_of_pair(result: RunResult, progress: Progress = UNWATCHED) -> Table:
    first, second = chosen_pair(result)
    return pair_table(Side(result, first), Side(result, second), progress)


@view(STACK, PRUNE, listed=False)
def comparisons(result: RunResult) -> Iterator[Table]:
    """The test against plain logistic regression stays, whichever pair is chosen after it."""
    main, plain, usual = result.main, plain_entrant(result), None
    if plain and plain.identity != main.identity:
        usual = {main.identity, plain.identity}
        table = pair_table(Side(result, main), Side(result, plain))
        yield replace(table, title="Against plain logistic regression", name="against-plain")
    pair = set(asked(result).pair)
    if pair and pair != usual and candidates(result).keys() >= pair:
        yield replace(table_of_pair(result), title="Two models compared")


@view(STACK, PRUNE, task=Task.CLASSIFICATION)
def odds_ratios(result: RunResult) -> Iterator[Block]:
    if plain_entrant(result):
        warnings, tables = odds_report(result, UNWATCHED)
        if tables:  # The window's list shows no paragraphs, so the table carries the warnings.
            yield replace(tables[0], caption=" ".join([*warnings, tables[0].caption]))
            yield from tables[1:]
        else:
            yield Table(TITLE, ("No odds ratio can be given",), [], " ".join(warnings))
            yield Paragraph(" ".join(["No odds ratio can be given.", *warnings]), "warning")


def runs_compared(runs: Sequence[Run], progress: Progress) -> Iterator[Block]:
    """Each run against the first earlier one that has the same test rows and splits."""
    firsts: list[Run] = []
    names = dict(zip(runs, distinct_names(runs), strict=True))
    for run in runs:
        progress.check()
        if partner := next((one for one in firsts if not why_unpaired(run, one)), None):
            a, b = (Side(one.result, one.result.main, names[one]) for one in (partner, run))
            yield replace(pair_table(a, b, progress), title=f"{a.run} against {b.run}")
        else:
            firsts.append(run)
    if len(runs) == len(firsts) == 2:
        yield Paragraph(why_unpaired(*runs), "note")
    elif firsts[1:]:
        yield Paragraph("Only runs with the same test rows and splits have a paired test.", "note")
