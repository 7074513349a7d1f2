"""Scores the new rows whose target is given, on terms that do not flatter the model."""

from collections.abc import Iterator, Mapping

import numpy as np

from workbench.engine.data.table import Column, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, listed
from workbench.engine.evaluation.costs import Costs
from workbench.engine.evaluation.metrics import METRICS, Predictions, of_numbers
from workbench.engine.evaluation.rare import rarest_class
from workbench.engine.evaluation.uncertainty import wilson
from workbench.engine.evaluation.units import design_effect
from workbench.engine.predicting.new_cases import NewCases
from workbench.engine.predicting.relatives import groups_among
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.predicting.value_scores import how_near
from workbench.engine.runtime.arrays import Bools, Floats, Ints


def score(
    trained: TrainedModel,
    table: Table,
    mapping: Mapping[str, str],
    values: Floats,
    truth: Column,
    cases: NewCases,
) -> tuple[Predictions, Bools, list[str]]:
    """Return the scored predictions, which rows those are, and sentences on how good they are.

    Training rows and their relatives are scored only if there are no others.
    """
    names, seen, weights = trained.group_names, cases.learned, table.row_weights
    rows, same, sentences = ~truth.is_missing & (weights > 0), "these very rows", []
    groups: Ints = np.arange(table.rows)
    if names and (column := trained.schema.column_of(table, names.column, mapping)):
        groups, related = names.find(column)
        if (related & ~seen & rows).any():
            seen, same = seen | related, f"the same groups by '{names.column}'"
    if names or any(finding.kind == "groups" for finding in trained.findings):
        groups = groups_among(values, trained.schema.predictors, truth, groups)

    which = f"whose {trained.task.truth_noun} is given"
    if seen[rows].all():
        sentences.append(f"The model was trained on {same}, so this is not a test.")
    elif left_out := int(seen[rows].sum()):
        sentences.append(
            f"The scores leave out {counted(left_out, 'row')}, as the model was trained on {same}."
        )
        rows, which = rows & ~seen, "others"
    observed, predicted, outputs = truth.values[rows], cases.predicted[rows], cases.outputs[rows]
    if trained.task is Task.REGRESSION:
        scored = of_numbers(observed, weights[rows], predicted, outputs[:, 1:])
        return scored, rows, [*sentences, *how_near(trained, scored, groups[rows], which)]
    classes, shares = observed.astype(np.int64), outputs
    wide = np.pad(shares.astype(np.float32), ((0, 0), (0, len(truth.labels) - shares.shape[1])))
    scored = Predictions(classes, weights[rows], predicted, wide)
    units = len(classes) / design_effect(classes, groups[rows])
    sentences += _how_right(scored, truth.labels, units, which)
    if costs := trained.settings.mistake_costs:
        sentences.append(_how_costly(scored, truth.labels, costs))
    return scored, rows, sentences


def _how_costly(scored: Predictions, labels: tuple[str, ...], costs: Costs) -> str:
    metric, sizes = costs.metric(labels), scored.confusion.sum(axis=1)
    guesses = sizes @ costs.matrix(labels) / sizes.sum()
    cheapest = min(np.flatnonzero(sizes).tolist(), key=lambda label: guesses[label])
    return (
        f"The mean cost is {metric.text(metric.of(scored))}, against "
        f"{metric.text(guesses[cheapest])} for always guessing {listed([labels[cheapest]])}."
    )


def _how_right(
    scored: Predictions, labels: tuple[str, ...], units: float, which: str
) -> Iterator[str]:
    if (rare := rarest_class(scored.classes, scored.weights)) is not None:
        own = scored.hits[scored.classes == rare]
        yield f"It finds {own.sum():,} of the {len(own):,} rows of class {listed([labels[rare]])}."
    right, sizes = METRICS["accuracy"].of(scored), scored.confusion.sum(axis=1)
    low, high = wilson(right, units)
    yield (
        f"Of the {len(scored.classes):,} {which}, {right:.1%} are right (95% interval "
        f"{max(low, 0):.1%} to {high:.1%}), against {sizes.max() / sizes.sum():.1%} for guessing "
        "the commonest."
    )
