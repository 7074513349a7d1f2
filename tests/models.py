"""Small models of every kind, for the tests of files and predictions."""

from dataclasses import replace
from functools import cache

import numpy as np

from tests.samples import mixed_samples, table_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import Discretise, Impute, SelectBest, Standardise
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PRESETS, PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import restack, run_stack
from workbench.engine.stacking.settings import ENCODINGS, StackSettings

TABLE = table_of(mixed_samples(60, noise=0.6))
NEW_VALUES = mixed_samples(25, seed=1, gaps=0.2).values
STEPS = (Impute(), Standardise(), Discretise("equal-width", 3), SelectBest(count=4))

_SMALLER = {"trees": 3, "rounds": 3, "epochs": 20}


def small(learner):
    return learner.changed(**{k: v for k, v in _SMALLER.items() if k in learner.parameters()})


MEMBERS = (*map(small, LEARNERS.values()), LEARNERS["svm"].changed(decorrelate=True, copy=2))
STACK = StackSettings(members=MEMBERS, metas=(METAS["blend"],), folds=3)
POOLS = dict(PruneSettings.parameters()["pool"].choices)


@cache
def every_model():
    """By name: each learner alone, each level-1 learner, each encoding, each kind of pool."""
    result, models = run_stack(TABLE, STACK, Progress()), {}

    def kept(result, member=None):
        return keep_stack(result, TABLE, Recipe(), Progress(), member)

    for member in MEMBERS:
        models[f"alone {member.key}"] = kept(result, member)
    for name, meta in METAS.items():
        settings = STACK.changed(members=MEMBERS[2:5], metas=(small(meta),))
        models[f"level 1 {name}"] = kept(restack(result, settings, Progress()))
    for encoding in ENCODINGS:
        settings = STACK.changed(metas=(METAS["mlr"],), meta_input=encoding)
        models[f"encoding {encoding}"] = kept(restack(result, settings, Progress()))
    with_steps = STACK.changed(members=MEMBERS[2:5], steps=STEPS, balance=True)
    models["steps"] = kept(run_stack(TABLE, with_steps, Progress()))
    pools = {f"pool {pool}": PruneSettings(pool=pool, learners=MEMBERS[:5]) for pool in POOLS}
    for name, settings in (pools | {"mcp": PRESETS["paper"].changed(steps=STEPS[:2])}).items():
        pruned = run_prune(TABLE, settings.changed(pool_size=6, repeats=1), Progress())
        models[name] = keep_pruned(pruned, TABLE, Recipe(), (0, 1, 2, 3))
    return models


def probabilities(trained):
    return trained.predict(NEW_VALUES, Progress())[1]


def as_new_table(values=NEW_VALUES):
    """The rows of `values`, with no class."""
    columns = zip(TABLE.columns, np.ascontiguousarray(values.T), strict=False)
    return replace(TABLE, columns=tuple(replace(c, values=v) for c, v in columns), weights=None)
