"""The odds ratios of a run: those of plain logistic regression on all its training rows."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.data.samples import Samples, ScaledColumn
from workbench.engine.evaluation.holdout import Holdout
from workbench.engine.evaluation.pairs import REFERENCE, plain_entrant, unbalanced
from workbench.engine.evaluation.plan import Plan, final_rows
from workbench.engine.evaluation.result import RunResult
from workbench.engine.explaining.odds import Odds, estimate_odds
from workbench.engine.runtime.arrays import Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress


class RunOdds(NamedTuple):
    odds: Odds | str
    """Words say why there are none."""
    columns: list[ScaledColumn]
    """After the learned steps."""
    missing: Ints
    """How many cells of each of those columns were replaced."""
    rows: Samples
    """Those that it was fitted on, without their values."""


_found: WeakKeyDictionary[Plan, dict[object, RunOdds]] = WeakKeyDictionary()


def odds_of_run(result: RunResult, progress: Progress) -> RunOdds:
    """The classes are never balanced for this, since that would distort the standard errors."""
    entrant = plain_entrant(result)
    beside = entrant is not None and entrant.kind == REFERENCE
    known, key = _found.setdefault(result.plan, {}), (result.two_classes, beside)
    if key not in known:
        problem, rows = result.plan.problem, final_rows(result.plan, result.settings)
        settings = unbalanced(result.settings) if beside else result.settings
        steps, _ = Holdout("all rows", problem.samples, rows, rows[:0]).prepared(settings, progress)
        samples = steps.apply(problem.samples.take(rows))
        columns = steps.columns_after(problem.predictors)
        negative = result.two_classes[1] if result.two_classes else None
        try:
            odds: Odds | str = estimate_odds(samples, columns, negative, progress)
        except UserError as error:
            odds = str(error)
        missing, fitted = np.isnan(samples.values).sum(axis=0), problem.samples.without_values(rows)
        known[key] = RunOdds(odds, columns, missing, fitted)
    return known[key]
