"""Turns a way of testing into splits of the rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.engine.data.findings import Finding
from workbench.engine.data.folds import assign_folds
from workbench.engine.data.problem import Problem, pose_problem, with_texts
from workbench.engine.data.size import MOST_LABELS
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.folds import need_variety, random_parts, separable_parts
from workbench.engine.evaluation.lacking import without_lacking
from workbench.engine.evaluation.metrics import METRICS, Metric
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.places import coordinates_for, place_folds
from workbench.engine.evaluation.supplied import with_test_rows
from workbench.engine.evaluation.units import design_effect
from workbench.engine.learners.learner import stratified_sample
from workbench.engine.native.random import derive_seed
from workbench.engine.runtime.arrays import Bools, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.memory import Need, jobs_that_fit
from workbench.engine.storage.bounds import indices
from workbench.engine.storage.registry import stored

MOST_LEFT_OUT = 500
_LEAST_PARTS = 4  # with fewer, a nested fit could be left with nothing to learn from
_BLOCKS = 20
_FEW_GROUPS = 10


@stored("split")
class Split(NamedTuple):
    name: str
    training: Ints
    test: Ints


@stored("plan", former={"findings": ()})
@dataclass(frozen=True, eq=False)
class Plan:
    """An *entry* is one test of one row. Entries follow the splits' test rows in turn."""

    problem: Problem
    splits: tuple[Split, ...]
    blocks: Ints
    """For each entry, a part of the test that can be left out whole to see how scores vary."""
    overlap: float
    """Test rows over training rows if the splits train on each other's test rows, or else 0."""
    source: Table
    """The table that the test rows are in."""
    folds: int = 0
    """In cross-validation, how many splits in turn make one repeat."""
    notes: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    """What this way of testing has shown, beyond the table's own findings."""

    @cached_property
    def rows(self) -> Ints:
        """The position of each entry's row among the samples."""
        return np.concatenate([split.test for split in self.splits])

    @cached_property
    def tested_rows(self) -> Ints:
        """The rows that are tested, each once."""
        return np.flatnonzero(np.bincount(self.rows))

    @cached_property
    def class_sizes(self) -> Ints:
        """How many rows are tested of each class that has any."""
        sizes = np.bincount(self.problem.samples.classes[self.tested_rows])
        return sizes[sizes > 0]

    @cached_property
    def rows_per_unit(self) -> float:
        """How many tested rows are worth one independent row."""
        groups, rows = self.problem.groups, self.tested_rows
        classes = self.problem.samples.classes[rows]
        return design_effect(classes, None if groups is None else groups[rows])

    @cached_property
    def entries(self) -> list[slice]:
        """The slice of the entries that each split tests."""
        ends = np.cumsum([len(split.test) for split in self.splits]).tolist()
        return list(map(slice, [0, *ends], ends))

    @cached_property
    def block_entries(self) -> list[Ints]:
        """The entries of each block."""
        order = np.argsort(self.blocks, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(self.blocks[order])) + 1)

    @property
    def repeats(self) -> list[slice]:
        """The slice of the entries that each repeat tests."""
        count = self.folds or 1
        firsts, lasts = self.entries[::count], self.entries[count - 1 :: count]
        return [slice(first.start, last.stop) for first, last in zip(firsts, lasts, strict=True)]

    @property
    def averaged(self) -> bool:
        """Whether each block is a whole test of its own, as a repeat of random thirds is."""
        return len(self.splits) > 1 and not self.folds

    @property
    def table_rows(self) -> Ints:
        """Each entry's row in `source`."""
        return self.problem.table_rows[self.rows]

    @cached_property
    def by_units(self) -> "Plan":
        """The same entries as one test, whose random blocks each hold whole rows and groups.

        Its intervals know nothing of folds or repeats, and so are not narrowed by either.
        """
        return _one_split(self.problem, self.source, Split("all", self.rows[:0], self.rows), 0)

    def among(self, members: Bools) -> "Plan":
        """Return the plan of testing only some rows, which are given as a mask over all rows."""
        splits = (split._replace(test=split.test[members[split.test]]) for split in self.splits)
        tested = tuple(split for split in splits if len(split.test))
        return replace(self, splits=tested, blocks=self.blocks[members[self.rows]])

    def check(self) -> None:
        for split in self.splits:
            indices(np.concatenate((split.training, split.test)), len(self.problem.table_rows))


def make_plan(table: Table, settings: EvaluationSettings) -> Plan:
    """Split the table's rows into training and test rows, as the settings ask."""
    findings: tuple[Finding, ...] = ()
    table = with_texts(table, settings.steps)
    if settings.test == "file" and settings.test_table is not None:
        table, findings = without_lacking(table, settings.test_table)
    problem = pose_problem(table, settings.steps)
    parts = separable_parts(problem, 3 if settings.test == "thirds" else _LEAST_PARTS)
    need_variety(problem)
    settings = settings.changed(repeats=settings.repeats_for(parts))
    if settings.test == "thirds" and problem.groups is not None and parts <= _FEW_GROUPS:
        note = f"Random thirds of {parts} groups would repeat, so each group was left out in turn."
        plan = replace(_leave_one_out(problem, table, settings.seed, parts), notes=(note,))
    elif settings.test == "thirds":
        plan = _repeated_thirds(problem, table, settings)
    elif settings.test == "folds":
        plan = _cross_validation(problem, table, settings, parts)
    elif settings.test == "leave-one-out":
        plan = _leave_one_out(problem, table, settings.seed, parts)
    elif settings.test == "place":
        plan = _by_place(problem, table, settings)
    elif settings.test == "split":
        plan = _one_split(problem, table, _random_split(problem, settings, parts), settings.seed)
    elif settings.test == "time":
        plan = _earlier_then_later(problem, table, settings)
    elif settings.test_table is None:
        raise UserError("Choose the file to test on, or another way of testing.")
    else:
        own = len(problem.table_rows)
        problem = with_test_rows(problem, table, settings.test_table)
        split = Split("test file", np.arange(own), np.arange(own, len(problem.table_rows)))
        plan = _one_split(problem, settings.test_table, split, settings.seed)
    _need_order(plan.problem.target, METRICS[settings.metric])
    remarks = (*_rare_class_notes(plan, settings), *_many_label_notes(problem))
    return replace(plan, notes=(*problem.notes, *plan.notes, *remarks), findings=findings)


def final_rows(plan: Plan, settings: EvaluationSettings) -> Ints:
    """Return the rows that the final model learns from: all but those of a separate test file."""
    every_row = np.arange(len(plan.problem.table_rows))
    return plan.splits[0].training if settings.test == "file" else every_row


def plan_on_folds(problem: Problem, table: Table, repeats: list[Ints]) -> Plan:
    """Return the plan of a cross-validation, from each row's fold in each repeat."""
    count = int(repeats[0].max()) + 1
    splits = tuple(
        Split(f"fold {repeat}.{k}", np.flatnonzero(folds != k), np.flatnonzero(folds == k))
        for repeat, folds in enumerate(repeats)
        for k in range(count)
    )
    blocks = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
    return Plan(problem, splits, blocks, 1 / (count - 1), table, count)


def _cross_validation(
    problem: Problem, table: Table, settings: EvaluationSettings, parts: int
) -> Plan:
    count, classes = min(settings.folds, parts), problem.samples.classes
    _need_room(len(classes) * (count + 3) * settings.repeats)
    seeds = range(settings.seed, settings.seed + settings.repeats)  # as in Weka's Experimenter
    repeats = [assign_folds(classes, problem.groups, count, seed) for seed in seeds]
    notes = (f"The table can only be cut into {count} folds.",) if count < settings.folds else ()
    return replace(plan_on_folds(problem, table, repeats), notes=notes)


def _by_place(problem: Problem, table: Table, settings: EvaluationSettings) -> Plan:
    _need_room(len(problem.table_rows) * (settings.folds + 3))
    folds, unplaced = place_folds(problem, coordinates_for(table, settings), settings.folds)
    plan = plan_on_folds(problem, table, [folds])
    notes = ["It was tested by place, on one block of the map at a time."]
    if (count := plan.folds - bool(unplaced)) < settings.folds:
        notes.append(f"The map can only be cut into {count} blocks.")
    if unplaced:
        notes.append(f"One more block holds the {counted(unplaced, 'row')} with no coordinates.")
    return replace(plan, notes=tuple(notes))


def _repeated_thirds(problem: Problem, table: Table, settings: EvaluationSettings) -> Plan:
    """Each repeat tests a new stratified third, or a stratified part of one that is too large."""
    rows, splits = len(problem.table_rows), []
    _need_room(2 * rows * settings.repeats)
    for repeat in range(settings.repeats):
        seed = split_seed(settings, repeat)
        test = random_parts(problem, np.arange(rows), 3, seed)[2]
        training = np.delete(np.arange(rows), test)
        if len(test) > settings.most_tested:
            test = test[
                stratified_sample(settings.most_tested, problem.samples.classes[test], seed)
            ]
        splits.append(Split(f"repeat {repeat}", training, test))
    return plan_on_repeats(problem, table, splits, settings)


def plan_on_repeats(
    problem: Problem, table: Table, splits: list[Split], settings: EvaluationSettings
) -> Plan:
    """Return the plan of repeated random thirds, from each repeat's split."""
    if len(splits) == 1:
        return _one_split(problem, table, splits[0], settings.seed)
    blocks = np.repeat(np.arange(len(splits)), [len(split.test) for split in splits])
    third = len(problem.table_rows) / 3
    return Plan(
        problem, tuple(splits), blocks, min(third, settings.most_tested) / (2 * third), table
    )


def split_seed(settings: EvaluationSettings, split: int) -> int:
    return derive_seed(settings.seed, "repeat", split)


def _need_order(target: Column, metric: Metric) -> None:
    if metric.needs_order and not target.has_order:
        raise UserError(
            f"{metric.title} needs classes that have an order, and those of '{target.name}' have "
            "none. Use the edit 'Order the labels' on the Data tab, or choose another metric."
        )


def _need_room(row_numbers: int) -> None:
    jobs_that_fit(Need(8 * row_numbers), 1, "Testing so often", "Use fewer folds or repeats.")


def _leave_one_out(problem: Problem, table: Table, seed: int, parts: int) -> Plan:
    if parts > MOST_LEFT_OUT:
        what = "rows" if problem.groups is None else "groups"
        raise UserError(
            f"Leaving one out is for up to {MOST_LEFT_OUT} {what}, and this table has {parts:,}. "
            "Use cross-validation, which is as reliable at this size."
        )
    units = np.arange(parts) if problem.groups is None else problem.groups
    plan = plan_on_folds(problem, table, [np.unique(units, return_inverse=True)[1]])
    # One row says little alone, so the rows are scored in ten blocks, as for ten folds.
    count = min(10, parts)
    blocks = assign_folds(problem.samples.classes, problem.groups, count, seed)[plan.rows]
    return replace(plan, blocks=blocks, overlap=1 / (count - 1))


def _random_split(problem: Problem, settings: EvaluationSettings, parts: int) -> Split:
    """Evenly spaced ones among many small stratified folds make the test."""
    count = min(100, parts)
    folds = assign_folds(problem.samples.classes, problem.groups, count, settings.seed)
    wanted = min(max(round(count * settings.test_percent / 100), 1), count - 2)
    tested = np.isin(folds, (2 * np.arange(wanted) + 1) * count // (2 * wanted))
    return Split("split", np.flatnonzero(~tested), np.flatnonzero(tested))


def _earlier_then_later(problem: Problem, table: Table, settings: EvaluationSettings) -> Plan:
    times = problem.table_rows.astype(np.float64)
    if settings.time_column:
        column = table.column(settings.time_column)
        if column.kind not in (Kind.NUMERIC, Kind.DATE):
            raise UserError(f"'{column.name}' cannot order the rows: choose a date or a number.")
        times = column.values[problem.table_rows]
    known = np.sort(times[~np.isnan(times)])
    cut = known[len(known) * (100 - settings.test_percent) // 100] if len(known) else np.nan
    training, test = np.flatnonzero(times < cut), np.flatnonzero(times >= cut)
    units = np.arange(len(times)) if problem.groups is None else problem.groups
    test = test[~np.isin(units[test], units[training])]
    if len(np.unique(units[training])) < 2 or len(test) == 0:
        cause = "too few have different times"
        if problem.groups is not None:
            cause += ", or every later row's group has earlier rows too"
        raise UserError(
            f"The rows cannot be split into earlier and later ones: {cause}. Choose another time "
            "column or share of rows, or another way of testing."
        )
    plan = _one_split(problem, table, Split("later rows", training, test), settings.seed)
    unused = len(times) - len(training) - len(test)
    note = f"Not tested: {counted(unused, 'row')} with no time, or whose group began earlier."
    return replace(plan, notes=(note,) if unused else ())


def _one_split(problem: Problem, source: Table, split: Split, seed: int) -> Plan:
    units = split.test if problem.groups is None else problem.groups[split.test]
    units = np.unique(units, return_inverse=True)[1]
    blocks = np.random.default_rng(seed).permutation(units.max() + 1)[units] % _BLOCKS
    return Plan(problem, (split,), blocks, 0.0, source)


def _many_label_notes(problem: Problem) -> list[str]:
    names = [
        c.name for c in problem.predictors if c.kind is Kind.NOMINAL and len(c.labels) > MOST_LABELS
    ]
    note = (
        f"Only trees, rules, neighbours and naive Bayes use a column of over {MOST_LABELS:,} "
        f"labels: {listed(names)}."
    )
    return [note] if names else []


def _rare_class_notes(plan: Plan, settings: EvaluationSettings) -> list[str]:
    samples, labels, notes = plan.problem.samples, np.array(plan.problem.target.labels), list[str]()
    if not len(labels):
        return notes

    def sizes(rows: Ints | slice) -> Ints:
        return np.bincount(samples.classes[rows], minlength=samples.class_count)

    in_all = sizes(slice(None))
    unlearned = np.any([(sizes(s.test) > 0) & (sizes(s.training) == 0) for s in plan.splits], 0)
    rare = labels[(in_all > 0) & (in_all < plan.folds) & ~unlearned].tolist()
    if rare and settings.test == "folds" and plan.folds < len(samples.classes):
        notes.append(f"A class with fewer rows than folds is not tested in each: {listed(rare)}.")
    if unlearned.any():
        notes.append(
            f"All rows of {listed(labels[unlearned].tolist())} are tested at once, with none left "
            "to learn from. Such a class is never found, and pulls down the scores that are means "
            "over the classes: balanced accuracy, F1 and AUC."
        )
    return notes
