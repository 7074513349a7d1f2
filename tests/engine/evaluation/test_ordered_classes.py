import numpy as np
import pytest

from tests.samples import samples_of, table_of
from tests.small_tables import table
from workbench.engine.data.recipe.columns import BinColumn
from workbench.engine.data.recipe.labels import OrderLabels, RenameLabels
from workbench.engine.data.roles import guess_roles
from workbench.engine.evaluation.metrics import METRICS, Predictions, metrics_for
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.evaluation.uncertainty import estimate
from workbench.engine.runtime.errors import UserError

WORDS, CODES = ["mid", "low", "high", "top"], [3, 1, 2, 4]
ORDER = OrderLabels("grade", ("low", "mid", "high", "top"))


def plan_after(cells, *steps, **settings):
    edited = table(x=np.arange(24) % 7, grade=cells * 6)
    for step in steps:
        edited = step.apply(edited)
    return make_plan(guess_roles(edited), EvaluationSettings(**settings))


@pytest.mark.parametrize(
    ("cells", "steps", "ordered"),
    [
        (WORDS, [], False),
        (WORDS, [ORDER], True),
        (WORDS, [ORDER, RenameLabels("grade", (("top", "high"),))], True),
        (WORDS, [ORDER, RenameLabels("grade", (("top", "low"),))], False),
        (CODES, [], True),
        (CODES, [RenameLabels("grade", (("1", "none"),))], True),
        (CODES, [BinColumn("grade", (1.5, 2.5))], True),
        (CODES, [BinColumn("grade", (2.5,))], False),
    ],
)
def test_weighted_kappa_is_offered_only_for_ordered_classes(cells, steps, ordered):
    assert ("linear-kappa" in metrics_for(plan_after(cells, *steps).problem.target)) == ordered


def test_as_the_runs_metric_it_asks_for_an_order():
    with pytest.raises(UserError, match="Order the labels"):
        plan_after(WORDS, metric="quadratic-kappa")


@pytest.mark.slow
@pytest.mark.parametrize("key", ["linear-kappa", "quadratic-kappa"])
def test_its_interval_holds_the_truth_with_groups(key):
    def grades(subjects, seed):
        random = np.random.default_rng(seed)
        true = random.integers(4, size=subjects)
        said = (true + random.normal(0, 1, subjects)).repeat(3) + random.normal(
            0, 0.3, 3 * subjects
        )
        said = said.round().clip(0, 3).astype(int)
        return Predictions(true.repeat(3), np.ones(len(said)), said, np.eye(4, dtype="f4")[said])

    truth, held = METRICS[key].of(grades(100_000, 0)), []
    for seed in range(1, 151):
        own = grades(120, seed)
        rows = table_of(samples_of(np.arange(360), own.classes), np.arange(360) // 3)
        plan = make_plan(rows, EvaluationSettings(test="split", test_percent=90))
        found = estimate(plan, METRICS[key], own.take(plan.rows))
        held.append(found.low <= truth <= found.high)
    assert np.mean(held) >= 0.92
