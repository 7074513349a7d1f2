import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.catalogue import LEARNERS, learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe.learned import Discretise, SelectBest, Standardise
from workbench.engine.explaining.columns import measure_importance
from workbench.engine.explaining.members import readable_text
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
    assert [effect.stands_out for effect in effects] == [True, True, False]
    assert effects[-1].cluster.columns.tolist() == [0]
    assert abs(effects[-1].importance.mean) < 0.02 < 0.08 < effects[1].importance.mean
    dose = next(effect for effect in effects if effect.cluster.columns[0] == 1)
    ill = dose.responses[:, result.plan.problem.target.labels.index("ill")]
    assert ill[dose.grid <= 5].max() < 0.05 < 0.25 < ill[dose.grid > 5].min()


@pytest.mark.parametrize("steps", [(), (Standardise(), SelectBest(count=2))])
def test_a_tree_reads_in_the_tables_own_names_and_units(steps):
    assert readable_text(stacked(steps=steps), LEARNERS["c45"], Progress()).splitlines() == [
        "soil = clay",
        "|   dose ≤ 5  →  well (100% of 60)",
        "|   dose > 5  →  ill (100% of 40)",
        "soil = loam  →  well (100% of 100)",
        "soil = sand  →  well (100% of 100)",
    ]


def test_rules_and_subsets_of_labels_read_as_sentences():
    result = stacked()
    assert readable_text(result, LEARNERS["ripper"], Progress()).splitlines() == [
        "If soil = clay and dose ≥ 6  →  ill (100% of 40)",
        "Otherwise  →  well (100% of 260)",
    ]
    assert "soil = loam or sand" in readable_text(result, LEARNERS["cart"], Progress())


def test_bins_are_named_by_their_original_bounds():
    result = stacked(steps=(Standardise(), Discretise()))
    assert "5.5" in readable_text(result, LEARNERS["ripper"], Progress())
