"""The members' predictions on rows that they did not learn from."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints, Singles
from workbench.engine.data.problem import Problem
from workbench.engine.diversity import measure_diversity
from workbench.engine.evaluation.folds import inner_folds
from workbench.engine.evaluation.holdout import Holdout, predict_holdouts
from workbench.engine.evaluation.scores import accuracy
from workbench.engine.progress import Progress
from workbench.engine.stacking.result import MemberResults, Score
from workbench.engine.stacking.settings import StackSettings

_SHARED_FITS = range(5, 21)  # with fewer folds the inner fits starve; with more they are too many
_INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Level0:
    results: MemberResults
    outer: Floats
    """(members, rows, classes), from the fits that left out each row's fold."""
    inner: Singles | None
    """(folds, members, rows, classes), from fits that left out that fold too. Only if nested."""

    def for_fold(self, fold: int, row_folds: Ints) -> Floats:
        """What level 1 may see when `fold` is tested."""
        if self.inner is None:
            return self.outer
        return np.where((row_folds == fold)[:, None], self.outer, self.inner[fold])


def predict_members(
    problem: Problem, row_folds: Ints, settings: StackSettings, share: float, progress: Progress
) -> Level0:
    """`share` is this stage's part of the run's progress."""
    samples, members, folds = problem.samples, settings.members, int(row_folds.max()) + 1
    shape = (len(members), len(row_folds), samples.class_count)
    outer = np.zeros(shape)
    inner = np.zeros((folds, *shape), np.float32) if settings.protocol == "nested" else None
    outer_fits = {
        Holdout.leaving_out(f"fold {fold}", samples, row_folds == fold): fold
        for fold in range(folds)
    }
    inner_fits = {} if inner is None else _inner_fits(problem, row_folds, settings.seed)
    finished: Counter[int] = Counter()
    results, fits_done, fits = None, 0, len(members) * (len(outer_fits) + len(inner_fits))

    def receive(member: int, holdout: Holdout, probabilities: Floats) -> None:
        nonlocal results, fits_done
        fits_done += 1
        if holdout in outer_fits:
            outer[member, holdout.test] = probabilities
            finished[outer_fits[holdout]] += 1
            if finished[outer_fits[holdout]] == len(members):
                done = [fold for fold in finished if finished[fold] == len(members)]
                results = _score(
                    problem, settings, outer, np.isin(row_folds, done), len(done), folds
                )
        elif inner is not None:
            served = inner_fits[holdout][row_folds[holdout.test]]
            inner[served, member, holdout.test] = probabilities
        tested = results.folds_done if results else 0
        message = f"Testing the members: fold {tested + 1} of {folds}"
        if tested == folds:
            message = "Making the predictions that level 1 learns from"
        progress.report(share * fits_done / fits, message, results)

    stages = [list(outer_fits), list(inner_fits)]
    predict_holdouts(
        members, stages, settings.steps, settings.seed, settings.jobs, progress, receive
    )
    assert results is not None
    return Level0(results, outer, inner)


def _inner_fits(problem: Problem, row_folds: Ints, seed: int) -> dict[Holdout, Ints]:
    """Each fit, with the outer fold that its predictions serve, by the predicted row's own fold."""
    samples, folds, fits = problem.samples, int(row_folds.max()) + 1, {}
    if folds in _SHARED_FITS:
        # The fit without folds i and j predicts j for outer fold i, and i for outer fold j.
        for i, j in combinations(range(folds), 2):
            left_out = (row_folds == i) | (row_folds == j)
            holdout = Holdout.leaving_out(f"folds {i} {j}", samples, left_out)
            fits[holdout] = np.where(np.arange(folds) == i, j, i)
        return fits
    for fold in range(folds):
        rows = np.flatnonzero(row_folds != fold)
        for part, (training, test) in enumerate(inner_folds(problem, rows, _INNER_FOLDS, seed)):
            fits[Holdout(f"fold {fold} part {part}", samples, training, test)] = np.full(
                folds, fold
            )
    return fits


def _score(
    problem: Problem, settings: StackSettings, outer: Floats, tested: Bools, done: int, folds: int
) -> MemberResults:
    classes, weights = problem.samples.classes[tested], problem.samples.weights[tested]
    predicted = outer[:, tested].argmax(axis=2)
    scores = tuple(
        Score(learner, accuracy(labels, classes, weights), labels)
        for learner, labels in zip(settings.members, predicted, strict=True)
    )
    return MemberResults(scores, measure_diversity(predicted == classes, weights), done, folds)
