"""What a methods paragraph says of plain logistic regression."""

from collections.abc import Iterator

from workbench.engine.evaluation.pairs import REFERENCE, plain_entrant
from workbench.engine.evaluation.result import RunResult
from workbench.engine.explaining.likelihood import FEW_GROUPS
from workbench.engine.explaining.run_odds import odds_of_run
from workbench.engine.runtime.progress import UNWATCHED
from workbench.report.citations import Citations


def plain_logistic_sentences(result: RunResult, cite: Citations) -> Iterator[str]:
    if not (plain := plain_entrant(result)):
        return
    found = odds_of_run(result, UNWATCHED)
    if plain.kind == REFERENCE:
        yield "For comparison, unpenalised logistic regression was tested on the same splits."
    if found.missing.any() and plain.kind == REFERENCE:  # A member's rule is stated already.
        yield (
            "For unpenalised logistic regression, a missing value was replaced by the training "
            "rows' mean or commonest label."
        )
    if isinstance(odds := found.odds, str) or not odds.has_ratios:
        return
    yield "Odds ratios are from that regression on all training rows, with no class balancing."
    if any(step.reads_class for step in result.settings.steps):
        return
    errors = "the model's own standard errors"
    if odds.clusters:
        kind = "robust" if found.rows.groups is None else "cluster-robust"
        errors = f"{kind} standard errors ({cite('Liang and Zeger 1986')})"
        if odds.clusters < FEW_GROUPS:
            errors += f", corrected for small samples ({cite('Mancl and DeRouen 2001')})"
    yield f"Their Wald intervals and p-values use {errors}."
