"""The columns that a learned step selected, and how steady that choice is across the folds."""

from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.data.recipe.subsets import SelectSubset
from workbench.engine.evaluation.holdout import Holdout
from workbench.engine.evaluation.plan import Plan
from workbench.engine.explaining.members import vocabulary
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.fits import outer_fits
from workbench.engine.stacking.model import all_training_rows
from workbench.engine.stacking.result import StackResult


class SelectedColumn(NamedTuple):
    name: str
    printable: str
    """Its name in a report."""
    final: bool
    """Whether the model that would be saved has it."""
    folds: int


_found: WeakKeyDictionary[Plan, list[SelectedColumn]] = WeakKeyDictionary()
"""The variants of a run share its plan, and its steps."""


def selected_columns(result: StackResult, progress: Progress) -> list[SelectedColumn]:
    """Fit the steps again on each fold's training rows. Empty if no step selects columns."""
    steps, problem = result.settings.steps, result.plan.problem
    selecting = [at for at, step in enumerate(steps) if isinstance(step, SelectBest | SelectSubset)]
    if not selecting or result.plan in _found:
        return _found.get(result.plan, [])
    settings = result.settings.changed(steps=steps[: selecting[-1] + 1])

    def selected(holdout: Holdout) -> list[tuple[str, str]]:
        fitted = holdout.prepared(settings, progress.silent())[0]
        own, printable = (
            vocabulary(problem.predictors, problem.target, fitted, withhold=withhold).columns
            for withhold in (False, True)
        )
        return [(a.column.name, b.column.name) for a, b in zip(own, printable, strict=True)]

    folds, holdouts = Counter[tuple[str, str]](), outer_fits(result.plan)
    for done, holdout in enumerate(holdouts):
        progress.report(done / len(holdouts), "Selecting each fold's columns")
        folds.update(selected(holdout))
    final = dict.fromkeys(selected(all_training_rows(result)))
    columns = [SelectedColumn(*names, names in final, folds[names]) for names in {**final, **folds}]
    _found[result.plan] = sorted(columns, key=lambda one: (not one.final, -one.folds))
    return _found[result.plan]
