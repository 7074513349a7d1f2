import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.catalogue import learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe.learned import SelectBest
from workbench.engine.explaining.columns import measure_importance
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings


def stacked(**changes):
    """Ill above a dose of 5 on clay; the age is noise."""
    doses, soils = np.arange(300) % 10, np.array(["clay", "loam", "sand"])[np.arange(300) % 3]
    states = np.where((doses > 5) & (soils == "clay"), "ill", "well")
    ages = np.random.default_rng(0).normal(size=300)
    data = table(age=ages.tolist(), dose=doses.tolist(), soil=soils.tolist(), state=states.tolist())
    settings = StackSettings(members=learners_named("rf,c45"), metas=metas_named("blend"), folds=5)
    return run_stack(assign_roles(data), settings.changed(**changes), Progress())


@pytest.mark.parametrize("changes", [{}, {"test": "split"}, {"steps": (SelectBest(count=2),)}])
def test_the_columns_that_matter_come_first_with_their_responses(changes):
    result = stacked(**changes)
    effects = measure_importance(result, result.main, Progress()).effects
    first, second, *noise = effects
    assert first.stands_out and second.stands_out and second.importance.mean > 0.08
    # A column that no fold selected is not measured.
    assert [one.cluster.columns.tolist() for one in noise] == ([] if "steps" in changes else [[0]])
    assert all(not one.stands_out and abs(one.importance.mean) < 0.02 for one in noise)
    dose = next(effect for effect in effects if effect.cluster.columns[0] == 1)
    ill = dose.responses[:, result.plan.problem.target.labels.index("ill")]
    assert ill[dose.grid <= 5].max() < 0.05 < 0.25 < ill[dose.grid > 5].min()
