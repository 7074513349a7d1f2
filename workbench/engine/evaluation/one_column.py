"""Whether one column alone does as well as a run's model.

Each split picks the column on its own training rows and fits a small tree on it, or a curve for a
continuous target. That then predicts the same test rows as the model did.
"""

import math
from collections import Counter

import numpy as np

from workbench.engine.checks.advice import noun_of
from workbench.engine.checks.likeness import class_entropy
from workbench.engine.data.findings import Finding
from workbench.engine.data.samples import Samples
from workbench.engine.data.task import Task
from workbench.engine.evaluation.decision import decide
from workbench.engine.evaluation.metrics import Metric, Predictions
from workbench.engine.evaluation.one_curve import predict_by_curves
from workbench.engine.evaluation.plan import Plan
from workbench.engine.evaluation.uncertainty import compare, score_of_test
from workbench.engine.runtime.arrays import Floats, Ints

_MOST_PICKING_ROWS, _MOST_FITTING_ROWS = 1000, 5000
_MOST_BINS, _MOST_LABELS, _MOST_COUNTS = 16, 63, 2_000_000
_DEPTH = 6
_SHORTFALL = 0.05
"""The share of the model's lead over guessing that the column may lack, if chance explains it."""


def one_column_findings(
    plan: Plan,
    metric: Metric,
    model: Predictions,
    guessing: Predictions,
    balance: bool,
    by_cost: Floats | None = None,
) -> tuple[Finding, ...]:
    """Return a finding if one of several columns does as well as a model that beats guessing."""
    several = plan.problem.samples.values.shape[1] > 1
    if not several:
        return ()
    by_tree = model.task is Task.CLASSIFICATION
    tested = _test(plan, model, balance, by_cost) if by_tree else predict_by_curves(plan, model)
    if not tested:
        return ()
    alone, picks = tested
    own, column, guess = (score_of_test(plan, metric, one) for one in (model, alone, guessing))
    if not metric.sign * (own - column) <= _SHORTFALL * metric.sign * (own - guess):
        return ()
    if (lead := compare(plan, metric, model, alone)).won:
        return ()
    usual, times = Counter(picks).most_common(1)[0]
    name = plan.problem.predictors[usual].name
    subject = f"The column '{name}' alone"
    if times < len(picks):
        subject = f"One column alone (picked in training, most often '{name}')"
    score = f"its {metric.noun} on the same test rows is {metric.text(column)}"
    noun = noun_of(plan.problem.target)
    text = f"{subject} does as well: {score}. Check that it is known before the {noun} is."
    if lead.clear:
        text = f"{subject} does better: {score}. Try other learners."
    return (Finding("one-column", "One column does as well", text, (name,)),)


def _test(
    plan: Plan, model: Predictions, balance: bool, by_cost: Floats | None
) -> tuple[Predictions, list[int]] | None:
    """The predictions and each split's column; or None, as soon as it is plainly far worse."""
    samples, random = plan.problem.samples, np.random.default_rng(0)
    trained = plan.splits[0].training if len(plan.splits) == 1 else np.arange(len(samples.classes))
    picker, picks = _Picker(samples, trained, random), []
    shares = np.empty((len(plan.rows), samples.class_count), np.float32)
    lost = gained = 0
    for split, entries in zip(plan.splits, plan.entries, strict=True):
        picks.append(column := picker.pick(split.training))
        rows = _at_most(_MOST_FITTING_ROWS, split.training, random)
        classes, weights = samples.classes[rows], samples.weights[rows]
        if balance:
            weights = weights / np.bincount(classes, weights)[classes]
        counts = np.zeros((len(rows), samples.class_count))
        counts[np.arange(len(rows)), classes] = weights / weights.mean()
        cells, labels = samples.values[:, column], int(samples.label_counts[column])
        shares[entries] = _predict(cells[rows], counts, labels, cells[split.test])
        hits = decide(shares[entries], by_cost) == model.classes[entries]
        theirs = model.predicted[entries] == model.classes[entries]
        lost, gained = lost + int((theirs & ~hits).sum()), gained + int((hits & ~theirs).sum())
        if lost - gained > _SHORTFALL * entries.stop + 3 * math.sqrt(lost + gained):
            return None
    return Predictions(model.classes, model.weights, decide(shares, by_cost), shares), picks


def _at_most(count: int, rows: Ints, random: np.random.Generator) -> Ints:
    return rows if len(rows) <= count else random.choice(rows, count, replace=False)


class _Picker:
    """Ranks all columns at once. Their bins serve every split, since they ignore the classes."""

    def __init__(self, samples: Samples, rows: Ints, random: np.random.Generator) -> None:
        self._size = len(samples.classes)
        self._rows = _at_most(_MOST_PICKING_ROWS, rows, random)
        classes = np.unique(samples.classes[self._rows], return_inverse=True)[1]
        cells, labelled = samples.values[self._rows], samples.label_counts > 0
        bins = min(max(math.isqrt(len(cells) // 2), 2), _MOST_BINS)
        ordered, known = np.sort(cells, axis=0), (~np.isnan(cells)).sum(axis=0)
        codes = np.ones(cells.shape, np.uint8)
        for step in range(bins):
            # The least value has a bin of its own, or a rare 1 among zeros would get none.
            codes += cells > ordered[known * step // bins, np.arange(cells.shape[1])]
        codes[:, labelled] = 1 + np.nan_to_num(cells[:, labelled]) % _MOST_LABELS
        codes[np.isnan(cells)] = 0
        self._shape = int(classes.max()) + 1, int(codes.max()) + 1
        self._places = (codes + classes[:, None] * self._shape[1]).astype(np.int32)

    def pick(self, training: Ints) -> int:
        """The column in whose bins two different training rows most often share a class."""
        trained = np.zeros(self._size, np.bool_)
        trained[training] = True
        places, size = self._places[trained[self._rows]], math.prod(self._shape)
        width, merits = max(_MOST_COUNTS // size, 1), []
        for first in range(0, places.shape[1], width):
            block = places[:, first : first + width]
            columns = block.shape[1]
            flat = (block * np.int64(columns) + np.arange(columns)).ravel()
            counts = np.bincount(flat, minlength=size * columns).reshape(*self._shape, columns)
            pairs, others = (counts * (counts - 1)).sum(axis=0), counts.sum(axis=0) - 1
            merits.append((pairs / np.maximum(others, 1)).sum(axis=0))
        return int(np.concatenate(merits).argmax())


def _predict(cells: Floats, counts: Floats, labels: int, new: Floats) -> Floats:
    """Give each new cell the class shares of its label or interval. `counts`: (rows, classes)."""
    cuts = np.arange(labels - 1) + 0.5
    if not labels:
        order = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
        cuts = np.array(_cuts(cells[order], counts[order], _DEPTH))

    def leaves(values: Floats) -> Ints:
        return np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))

    totals = np.tile(counts.mean(axis=0), (len(cuts) + 2, 1))  # One row's worth of the prior.
    np.add.at(totals, leaves(cells), counts)
    return np.asarray((totals / totals.sum(axis=1, keepdims=True))[leaves(new)])


def _cuts(ordered: Floats, counts: Floats, depth: int) -> list[float]:
    """Cut where the entropy falls most, while a cut gains more than it takes to describe."""
    counts = counts[:, counts.any(axis=0)]
    places = np.flatnonzero(ordered[1:] > ordered[:-1])
    if not depth or not len(places) or counts.shape[1] < 2:
        return []
    running = counts.cumsum(axis=0)
    below, whole = running[places], running[-1:]
    gains = class_entropy(whole) - class_entropy(below) - class_entropy(whole - below)
    if gains.max() <= math.log(len(places)) + counts.shape[1]:
        return []
    end = int(places[gains.argmax()]) + 1
    return [
        *_cuts(ordered[:end], counts[:end], depth - 1),
        ordered[end - 1] / 2 + ordered[end] / 2,
        *_cuts(ordered[end:], counts[end:], depth - 1),
    ]
