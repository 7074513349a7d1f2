"""Made-up cohorts whose true risks are known, with a model's predictions of them."""

import numpy as np
from scipy.special import expit

from tests.samples import samples_of, table_of
from workbench.engine.evaluation.metrics import Predictions
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan


def cohort(subjects, visits=1, seed=0):
    """The classes, a model's too bold probabilities, and the subjects. Visits are much alike."""
    random, subject = np.random.default_rng(seed), np.arange(subjects).repeat(visits)
    risk = random.normal(-1, 1.2, subjects)[subject] + random.normal(0, 0.3, len(subject))
    luck = np.where(
        random.random(len(subject)) < 0.8,
        random.random(subjects)[subject],
        random.random(len(subject)),
    )
    return (luck < expit(risk)).astype(int), expit(0.6 + 1.25 * risk), subject


def held_out(classes, given, groups=None, weights=None, **settings):
    """A plan for these rows, and predictions of its entries that give class 1 those shares."""
    samples = samples_of(np.arange(len(classes)), classes, weights=weights)
    plan = make_plan(table_of(samples, groups), EvaluationSettings(**settings))
    shares = np.column_stack((1 - np.array(given), given)).astype("f4")[plan.rows]
    tested = samples.take(plan.rows)
    return plan, Predictions(tested.classes, tested.weights, shares.argmax(axis=1), shares)
