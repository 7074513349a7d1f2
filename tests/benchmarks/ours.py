"""Our side of each comparison: python -m tests.benchmarks.ours WORK ARGUMENTS"""

import sys

import numpy as np

from tests.benchmarks.timing import print_timed
from tests.shared import cross_validate, shared_problem, shared_table
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.folds import assign_folds
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.ballot import majority
from workbench.engine.pruning.pool import grow_members, votes_of
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import PAPER
from workbench.engine.stacking.run import run_stack


def stack(name, jobs):
    table, settings = shared_table(name), PAPER
    settings = settings.changed(metas=(LEARNERS["smo"],), jobs=int(jobs))
    print_timed(lambda: run_stack(table, settings, Progress()).accuracy)


def learner(name, kind, epochs=None):
    samples = shared_problem(name).samples
    chosen = LEARNERS[kind].changed(epochs=int(epochs)) if epochs else LEARNERS[kind]
    print_timed(lambda: (cross_validate(chosen, samples) == samples.classes).mean())


def trees(name, kind):
    samples = shared_problem(name).samples
    tested = assign_folds(samples.classes, None, 10, 1) < 3
    training, test = samples.take(~tested), samples.take(tested)

    def work():
        if kind == "forest":
            model = LEARNERS["rf"].fit(training, 1, Progress())
            return (model.outputs(test.values).argmax(axis=1) == test.classes).mean()
        pool = grow_members(training, None, PruneSettings(pool="cart"), 1, Progress())
        votes = votes_of([member.model for member in pool], test.values, Progress())
        return (majority(votes, test.class_count) == test.classes).mean()

    print_timed(work)


def forest_predictions(name):
    samples = shared_problem(name).samples
    tested = assign_folds(samples.classes, None, 10, 1) < 3
    model, test = LEARNERS["rf"].fit(samples.take(~tested), 1, Progress()), samples.take(tested)
    print_timed(lambda: (model.outputs(test.values).argmax(axis=1) == test.classes).mean())


def predict(name, path):
    """From the table to the classes, as `predict` does it. The rows are the training rows."""
    table, trained = shared_table(name), MODEL.load(path)
    rows = table.take(np.random.default_rng(0).integers(table.rows, size=100_000))
    print_timed(lambda: predict_table(trained, rows, Progress(), jobs=1).scored.hits.mean())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
