"""Any two models, compared on the same test rows: two of one run, or one from each of two runs."""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from workbench.engine.data.checksum import checksum
from workbench.engine.data.problem import as_partition
from workbench.engine.data.table import Role, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import listed
from workbench.engine.evaluation.decision import decide, decision_weights
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.holdout import Holdout, fit_jobs, predict_holdouts
from workbench.engine.evaluation.metrics import Metric, Predictions, joined
from workbench.engine.evaluation.plan import Plan, final_rows
from workbench.engine.evaluation.result import Entrant, Identity, RunResult, cost_weights
from workbench.engine.evaluation.settings import RunSettings
from workbench.engine.evaluation.uncertainty import Difference, Estimate, compare
from workbench.engine.learners.plain_logistic import PlainLogistic
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import indices, need, shaped
from workbench.engine.storage.registry import stored

PLAIN = PlainLogistic()
REFERENCE = "reference"
"""The kind of an entrant that was tested after the run, and is no part of its model."""


@stored("comparisons")
@dataclass(frozen=True, eq=False)
class Comparisons:
    """What the user has asked to compare in a run. Reports and projects have it."""

    pair: tuple[Identity, ...] = ()
    """The two entrants that were chosen last."""
    plain: Predictions | None = None
    """Those of plain logistic regression on the run's splits, once it has been tested."""

    def check_against(self, plan: Plan) -> None:
        need(len(self.pair) in (0, 2))
        if self.plain:
            classes = plan.problem.samples.class_count
            shaped(self.plain.probabilities, "f4", len(plan.rows), classes)
            shaped(self.plain.predicted, "i8", len(plan.rows))
            indices(self.plain.predicted, classes)
            need(np.array_equal(self.plain.classes, plan.problem.samples.classes[plan.rows]))


ASKED: WeakKeyDictionary[Plan, Comparisons] = WeakKeyDictionary()
"""By plan, which a run shares with its variants."""


def asked(result: RunResult) -> Comparisons:
    return ASKED.get(result.plan, Comparisons())


def candidates(result: RunResult) -> dict[Identity, Entrant]:
    """Every model that was tested on the run's splits. The main one is first."""
    entrants = [*result.rivals.values(), *result.entrants]
    if (plain := asked(result).plain) and not _plain_member(result):
        entrants.append(Entrant(REFERENCE, PLAIN.key, PLAIN.title, plain))
    others = (one for one in entrants if not _is_the_stack_itself(one, result.main))
    return {one.identity: one for one in (result.main, *others)}


def plain_entrant(result: RunResult) -> Entrant | None:
    """Plain logistic regression, if it is a member or has been tested beside the run."""
    own = (one for one in candidates(result).values() if one.kind == REFERENCE)
    return _plain_member(result) or next(own, None)


def difference(plan: Plan, metric: Metric, first: Entrant, second: Entrant) -> Difference:
    """`compare` two entrants, with the extra care that guesses need on whichever side they are."""
    if first.kind != "baseline" or second.kind == "baseline":
        guess = second.kind == "baseline"
        return compare(plan, metric, first.predictions, second.predictions, guess=guess)
    found = difference(plan, metric, second, first)
    size = Estimate(-found.size.mean, -found.size.high, -found.size.low)
    return replace(found, scores=found.scores[::-1], size=size)


def unbalanced(settings: RunSettings) -> RunSettings:
    steps = tuple(step for step in settings.steps if not step.balances)
    return settings.changed(steps=steps, balance=False)


def predict_plain(result: RunResult, progress: Progress) -> Predictions:
    """Test plain logistic regression on the run's own splits, after the same learned steps.

    The run's costs or balancing act only on its decisions, so its probabilities stay true ones.
    """
    plan, samples, settings = result.plan, result.plan.problem.samples, unbalanced(result.settings)
    settings = settings.changed(jobs=fit_jobs([PLAIN], samples, settings.jobs))
    holdouts = [Holdout(name, samples, *rows) for name, *rows in plan.splits]
    parts: dict[Holdout, Predictions] = {}

    def receive(_: object, holdout: Holdout, probabilities: Floats) -> None:
        training, test = map(samples.without_values, (holdout.training, holdout.test))
        if (weights := cost_weights(plan, result.settings, holdout.training)) is None:
            weights = decision_weights(training, result.settings.balance)
        shares = probabilities.astype(np.float32)
        parts[holdout] = Predictions(test.classes, test.weights, decide(shares, weights), shares)
        progress.report(len(parts) / len(holdouts), "Testing plain logistic regression")

    if failures := predict_holdouts([PLAIN], [holdouts], settings, progress, receive):
        raise UserError(f"Plain logistic regression could not be tested. {failures[PLAIN]}")
    return joined(parts[holdout] for holdout in holdouts)


def why_unpaired(first: PastRun[Any], second: PastRun[Any]) -> str:
    """Say why a paired test of two runs would not be valid, or nothing if it would be."""
    runs, plans = (first, second), (first.result.plan, second.result.plan)
    if plans[0] is plans[1]:
        return ""
    if unlike := _why_unlike(first.result, second.result):
        return unlike
    one_source = first.source is second.source or checksum(first.source) == checksum(second.source)
    every_row = one_source and all(run.result.table.rows == run.source.rows for run in runs)

    def same_rows(tables: list[Table], rows: list[Ints], one_file: bool, whole: bool) -> bool:
        """Whether these positions among each plan's samples hold the same cases and targets."""
        own = [
            plan.problem.samples.without_values(at) for plan, at in zip(plans, rows, strict=True)
        ]
        if not np.array_equal(own[0].observed, own[1].observed):
            return False
        places = [plan.problem.table_rows[at] for plan, at in zip(plans, rows, strict=True)]
        if whole:
            return np.array_equal(*places)
        alike = _columns_alike(tables, places)
        # Edits of one file may change a few columns. Two files must agree in all that they share.
        return 2 * sum(alike) > len(alike) if one_file else bool(alike) and all(alike)

    tested = [run.result.settings.test_table for run in runs]
    by_file = any(run.result.settings.test == "file" for run in runs)
    one_file = one_source
    if by_file:
        one_file = len({table and (table.name, table.file) for table in tested}) == 1
    sources, rows = [plan.source for plan in plans], [plan.rows for plan in plans]
    if same_rows(sources, rows, one_file, every_row and not by_file) and _same_splits(*plans):
        return _why_counted_apart(*plans)
    rows = [final_rows(run.result.plan, run.result.settings) for run in runs]
    if same_rows([run.result.table for run in runs], rows, one_source, every_row):
        return (
            "These runs learned from the same table but were tested on different splits, so a "
            "paired test would not be valid. Run one again with the other's way of testing, "
            "groups, folds, repeats and seed."
        )
    truths = "classes" if first.result.task is Task.CLASSIFICATION else "target values"
    return (
        f"These runs were not tested on the same rows with the same {truths}, so a paired test "
        "would not be valid. Judge each by its own interval."
    )


def target_text(result: RunResult) -> str:
    """What a run predicts, such as "'zinc' as a number"."""
    kind = "classes" if result.task is Task.CLASSIFICATION else "a number"
    return f"{listed([result.plan.problem.target.name])} as {kind}"


def _why_unlike(first: RunResult, second: RunResult) -> str:
    """A renamed target with the same values is still the same target."""
    own, other = (result.plan.problem for result in (first, second))
    if first.task is second.task and (
        own.target.name == other.target.name
        or np.array_equal(own.samples.observed, other.samples.observed)
    ):
        return ""
    return (
        f"One run predicts {target_text(first)}, and the other {target_text(second)}. Their "
        "scores cannot be compared."
    )


def _plain_member(result: RunResult) -> Entrant | None:
    own = (one for one in result.entrants if one.key == PLAIN.key and one.kind != "meta")
    return next(own, None)


def _is_the_stack_itself(entrant: Entrant, main: Entrant) -> bool:
    """A lone level-1 learner is only another name for the stack."""
    own, other = entrant.predictions, main.predictions
    return (
        entrant.kind == "meta"
        and np.array_equal(own.predicted, other.predicted)
        and np.array_equal(own.probabilities, other.probabilities)
    )


def _columns_alike(tables: list[Table], rows: list[Ints]) -> list[bool]:
    """For each column but the class that both tables have, whether these rows agree in it."""
    others = {column.name: column for column in tables[1].columns}
    return [
        np.array_equal(column.values[rows[0]], others[column.name].values[rows[1]], equal_nan=True)
        for column in tables[0].columns
        if column.name in others and column.role is not Role.CLASS
    ]


def _same_splits(first: Plan, second: Plan) -> bool:
    """One split tests two finished models, so there it does not matter what each learned from."""
    if (first.entries, first.folds) != (second.entries, second.folds):
        return False
    pairs = zip(first.splits, second.splits, strict=True)
    return len(first.splits) == 1 or all(np.array_equal(a.training, b.training) for a, b in pairs)


def _why_counted_apart(first: Plan, second: Plan) -> str:
    def units(plan: Plan) -> Ints:
        """For each entry, the first entry of its group."""
        groups = plan.rows if plan.problem.groups is None else plan.problem.groups[plan.rows]
        return np.unique(groups, return_index=True)[1][as_partition(groups)]

    own, other = (plan.problem.samples.weights[plan.rows] for plan in (first, second))
    if np.array_equal(units(first), units(second)) and np.array_equal(own, other):
        return ""
    return (
        "These runs have the same test rows but group or weight them differently, so a paired "
        "test would not be valid. Run one again with the other's groups and weights."
    )
