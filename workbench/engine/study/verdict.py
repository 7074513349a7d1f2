"""What a study found, in a few sentences."""

import math
from collections.abc import Iterable

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.verdict import p_text
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.study import comparison, gains
from workbench.engine.study.result import FAILED, StudyResult, StudyRow
from workbench.engine.study.sizing import compared_methods


def verdict(result: StudyResult) -> str:
    return " ".join(verdict_sentences(result))


def verdict_sentences(result: StudyResult) -> list[str]:
    """They are about the sets that have ended, so they serve a stopped study too."""
    rows, sentences = result.rows, []
    if any(row.figures and row.comparable for row in rows):
        sentences = _of_stacking(result) if result.study.kind == "stack" else _of_pruning(result)
    if weak := [row.name for row in rows if row.beats_guessing is False]:
        # If no model has found anything, it matters little which of them did best.
        place = 0 if len(weak) == sum(bool(row.figures) for row in rows) else len(sentences)
        sentences.insert(
            place, f"On {listed(weak)}, the model is not clearly better than guessing."
        )
    if apart := uncompared_sentence(result.rows):
        sentences.append(apart)
    if found := [row.name for row in rows if row.findings]:
        sentences.append(
            f"The table 'Verdicts and findings' has serious findings on {listed(found)}."
        )
    if failed := sum(row.state == FAILED for row in rows):
        sentences.append(f"{failed:,} of {counted(len(rows), 'set')} could not be run.")
    if unsaved := [row.name for row in rows if row.unsaved]:
        sentences.append(
            f"The work on {listed(unsaved)} could not be stored. Its figures stand, but it must "
            "be done again to resume the study. Check that the disk is not full or read-only."
        )
    return sentences or ["No set has finished yet."]


def uncompared_sentence(rows: Iterable[StudyRow]) -> str:
    """Name the sets that are not comparable, if there are any."""
    if not (names := [row.name for row in rows if not row.comparable]):
        return ""
    return (
        f"The means and tests over the sets leave out {listed(names)}: where groups of rows are "
        "tested and nothing clearly beats guessing, the scores do not show which method is better."
    )


def _of_stacking(result: StudyResult) -> list[str]:
    table = gains.gain_table(result)
    values = np.array([line.values["gain"] for line in table.lines if line.row.comparable])
    duel, sets = comparison.duel(-values, np.zeros(len(values))), counted(len(values), "set")
    if learner := gains.lone_learner(result):
        metric, mean = METRICS[result.study.settings.metric], table.mean["stack_score"]
        if metric.in_units:
            metric, mean = METRICS["r2"], table.mean["r2"]
        mean_score = metric.text(mean)
        return [f"On {sets}, the model ({learner.noun}) has a mean {metric.noun} of {mean_score}."]
    sentences = [
        f"The stack beat its best member on {duel.wins} of {sets}, and lost on {duel.losses}.",
        _luck(duel, "The stack"),
    ]
    if table.protocol == "nested":
        sentences.append("The best member is picked in hindsight, which is hard on the stack.")
    if not math.isnan(mean := table.mean["gain"]):
        sentences.append(f"The mean gain is {mean:+.2%}.")
    if table.protocol == "paper":
        sentences.append("That is by the protocol of Lanes et al., which is optimistic.")
    elif both := gains.optimism(result):
        sentences.append(f"The protocol of Lanes et al. would show {both.paper:+.2%}.")
    links = {
        key: link
        for key, link in gains.correlations(table).items()
        if link.sets >= gains.LEAST_SETS and not math.isnan(link.r)
    }
    if links:
        key = min(links, key=lambda one: links[one].p)
        link, title = links[key], table.measures[key].title
        # It is the best of several tries, so the test must be that much stricter (Bonferroni).
        if link.p * len(links) < comparison.LEVEL:
            sentences.append(
                f"Of the measures, '{title}' follows the gain best (r = {link.r:.2f})."
            )
        else:
            sentences.append("No measure of diversity clearly follows the gain.")
    return sentences


def _of_pruning(result: StudyResult) -> list[str]:
    table = comparison.method_table(result, ("mbpep", "bagging", "pool")).compared
    kept, whole, _ = comparison.over_sets(table.sizes)
    duel, sets = comparison.duels(table)["bagging"], counted(len(table.rows), "set")
    errors = _errors_clause(table, with_pool="pool" in compared_methods(result.study))
    settings = result.study.settings
    assert isinstance(settings, PruneSettings)
    who = "MBPEP" if settings.margin == "always" else "pruning"
    return [
        f"On {sets}, {who} kept about {kept:.0f} of {whole:,.0f} members, and {errors}.",
        f"Against bagging, it won on {duel.wins}, tied on {duel.ties} and lost on {duel.losses}.",
        _luck(duel, settings.method_title),
    ]


def _errors_clause(table: comparison.MethodTable, *, with_pool: bool) -> str:
    pruned, bagging, pool = table.mean_errors
    if table.task is Task.REGRESSION:
        rivals = f"{pruned / bagging:.1%} of full bagging's"
        if with_pool:
            rivals = f"{pruned / pool:.1%} of the whole pool's and {rivals}"
        return f"its RMSE was {rivals}, as a geometric mean"
    rivals = f"{bagging:.1%} for full bagging"
    if with_pool:
        rivals = f"{pool:.1%} for the whole pool and {rivals}"
    return f"its mean error was {pruned:.1%}, against {rivals}"


def _luck(duel: comparison.Duel, who: str) -> str:
    finding = "That could be luck"
    if duel.p < comparison.LEVEL:
        finding = f"{who} is {'better' if duel.wins > duel.losses else 'worse'}, beyond luck"
    return f"{finding} (sign test, {p_text(duel.p)})."
