"""What a study found, in a few sentences."""

import math

import numpy as np

from workbench.engine.data.wording import counted
from workbench.engine.diversity import MEASURES
from workbench.engine.study import comparison, gains
from workbench.engine.study.result import FAILED, StudyResult


def verdict(result: StudyResult) -> str:
    """Of the sets that have ended, so it serves a stopped study too."""
    rows, sentences = result.rows, []
    if any(row.figures for row in rows):
        sentences = _of_stacking(result) if result.study.kind == "stack" else _of_pruning(result)
    if failed := sum(row.state == FAILED for row in rows):
        sentences.append(f"{failed:,} of {counted(len(rows), 'set')} could not be run.")
    return " ".join(sentences) or "No set has finished yet."


def _of_stacking(result: StudyResult) -> list[str]:
    table = gains.gain_table(result)
    values = table.column("gain")
    won, lost = int((values > 0).sum()), int((values < 0).sum())
    sets = counted(len(values), "set")
    sentences = [f"The stack beat its best member on {won} of {sets}, and lost on {lost}."]
    if not math.isnan(mean := table.mean["gain"]):
        sentences.append(f"The mean gain is {mean:+.2%}.")
    if table.protocol == "paper":
        sentences.append("That is by the paper's protocol, which is optimistic.")
    elif both := gains.optimism(result):
        sentences.append(f"The paper's protocol would show {both.paper:+.2%}.")
    links = {
        key: link
        for key, link in gains.correlations(table).items()
        if link.sets >= gains.LEAST_SETS and not math.isnan(link.r)
    }
    if links:
        key = min(links, key=lambda one: links[one].p)
        link, title = links[key], MEASURES[key].title
        # It is the best of several tries, so the test must be that much stricter (Bonferroni).
        if link.p * len(links) < comparison.LEVEL:
            sentences.append(
                f"Of the measures, '{title}' follows the gain best (r = {link.r:.2f})."
            )
        else:
            sentences.append("No measure of diversity clearly follows the gain.")
    return sentences


def _of_pruning(result: StudyResult) -> list[str]:
    table = comparison.method_table(result, ("mbpep", "bagging"))
    (pruned, bagging), (kept, whole) = (np.mean(part, 0) for part in (table.errors, table.sizes))
    duel, sets = comparison.duels(table)["bagging"], counted(len(table.rows), "set")
    finding = "That could be luck"
    if duel.p < comparison.LEVEL:
        finding = f"MBPEP is {'better' if duel.wins > duel.losses else 'worse'}, beyond luck"
    return [
        f"On {sets}, MBPEP kept about {kept:.0f} of {whole:,.0f} members, and "
        f"its mean error was {pruned:.1%}, against {bagging:.1%} for full bagging.",
        f"It won on {duel.wins}, tied on {duel.ties} and lost on {duel.losses}.",
        f"{finding} (sign test, p = {duel.p:.2g}).",
    ]
