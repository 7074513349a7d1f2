"""Makes a model that learned from words able to read new texts, and free of its training texts."""

from dataclasses import replace

import numpy as np

from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.words import MarkWords, WordMarks
from workbench.engine.data.samples import Preprocessing, Samples
from workbench.engine.data.table import Kind
from workbench.engine.predicting.trained import TrainedModel


def reading_texts(trained: TrainedModel, training: Samples) -> tuple[TrainedModel, Samples]:
    """Turn its steps for words into edits. Return it, and the training rows as it now takes them.

    The words are then predictors like any others, to all that reads or compares new rows.
    """
    schema, steps = trained.schema, trained.model.preprocessing
    marking = tuple(step for step in steps.steps if isinstance(step, WordMarks))
    if not marking:
        return trained, training
    assert marking == steps.steps[: len(marking)], "A recipe puts the steps for words first."
    predictors, ranges, edits = schema.predictors, schema.ranges, []
    for step in marking:
        edits.append(MarkWords(predictors[step.column].name, step.words))
        alone = Preprocessing(training.label_counts, (step,))
        predictors = tuple(scaled.column for scaled in alone.columns_after(predictors))
        before, _, after = np.hsplit(ranges, [step.column, step.column + 1])
        ranges = np.hstack((before, np.tile([[0.0], [1.0]], len(step.words)), after))
        training = alone.apply(training)
    texts = schema.recipe.source_names(edit.column for edit in edits)
    sources = tuple(
        replace(source, kind=Kind.TEXT, labels=())
        if source.name in texts and source.labels
        else source
        for source in schema.sources
    )
    recipe = Recipe((*schema.recipe.steps, *edits))
    schema = replace(schema, sources=sources, recipe=recipe, predictors=predictors, ranges=ranges)
    rest = Preprocessing(training.label_counts, steps.steps[len(marking) :])
    model = replace(trained.model, preprocessing=rest)
    return replace(trained, schema=schema, model=model), training
