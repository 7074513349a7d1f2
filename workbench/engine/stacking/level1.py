"""The level-1 learners' predictions, and the choice among them."""

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.data.problem import Problem
from workbench.engine.evaluation.folds import inner_folds
from workbench.engine.evaluation.holdout import Holdout, predict_holdouts
from workbench.engine.progress import Progress
from workbench.engine.stacking.encoding import level1_table
from workbench.engine.stacking.level0 import Level0
from workbench.engine.stacking.settings import StackSettings

CHOICE_FOLDS = 3


def predict_metas(
    problem: Problem,
    row_folds: Ints,
    level0: Level0,
    settings: StackSettings,
    start: float,
    progress: Progress,
) -> tuple[Ints, Ints]:
    """Each level-1 learner's class for each row, and the learner that each fold uses.

    `start` is the run's progress so far.
    """
    samples, metas, folds = problem.samples, settings.metas, level0.results.folds
    nested = settings.protocol == "nested"
    tests, trials = [], {}
    for fold in range(folds):
        table = level1_table(samples, settings.members, level0.for_fold(fold, row_folds))
        tests.append(Holdout.leaving_out(f"level 1 fold {fold}", table, row_folds == fold))
        if nested and len(metas) > 1:
            parts = inner_folds(problem, tests[-1].training, CHOICE_FOLDS, settings.seed)
            for part, (training, test) in enumerate(parts):
                trials[Holdout(f"level 1 fold {fold} part {part}", table, training, test)] = fold

    predicted = np.zeros((len(metas), len(row_folds)), np.int64)
    right: dict[tuple[Holdout, int], float] = {}

    def receive(meta: int, holdout: Holdout, probabilities: Floats) -> None:
        labels, rows = probabilities.argmax(axis=1), holdout.test
        right[holdout, meta] = samples.weights[rows][labels == samples.classes[rows]].sum()
        if holdout not in trials:
            predicted[meta, rows] = labels
        done = len(right) / (len(metas) * (len(tests) + len(trials)))
        progress.report(start + (1 - start) * done, "Testing the level-1 learners", level0.results)

    predict_holdouts(
        metas, [[*tests, *trials]], (), settings.seed, settings.jobs, progress, receive
    )

    def best_on(holdouts: list[Holdout]) -> int:
        return max(range(len(metas)), key=lambda m: sum(right[holdout, m] for holdout in holdouts))

    if not nested:  # the paper picks its level-1 learner on the test rows
        return predicted, np.full(folds, best_on(tests))
    choices = [best_on([trial for trial in trials if trials[trial] == f]) for f in range(folds)]
    return predicted, np.array(choices)
