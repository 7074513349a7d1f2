from types import SimpleNamespace

import pytest

from tests.small_tables import table
from workbench.engine.catalogue import LEARNERS, learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import MakeNominal
from workbench.engine.data.recipe.learned import Discretise
from workbench.engine.data.recipe.spectral import Snv
from workbench.engine.evaluation.history import PastRun
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.presets import PAPER
from workbench.engine.stacking.settings import StackSettings
from workbench.gui.runs.naming import name_by_differences

TABLE = assign_roles(table(size=[1.5, 2.5, 3.5, 4.5], y=list("abab")))
STACK = StackSettings(members=learners_named("nb,c45,rf,svm,knn"), metas=(Blend(),))
ALONE = STACK.with_learners(learners_named("c45"), ())
SNV = Snv()


def run(settings, *steps, name="Run 1", source=TABLE):
    return PastRun(name, 0, source, Recipe(steps), SimpleNamespace(settings=settings, table=source))


def with_members(names):
    return STACK.changed(members=learners_named(names))


@pytest.mark.parametrize(
    ("first", "later", "name"),
    [
        (run(STACK), run(STACK.changed(jobs=1, test_percent=20)), ""),
        (run(STACK), run(ALONE), "C4.5 alone"),
        (run(STACK), run(STACK, SNV), "with SNV"),
        (run(STACK, SNV), run(STACK), "without SNV"),
        (run(STACK), run(STACK, MakeNominal(("size",))), "make 'size' nominal"),
        (run(STACK, MakeNominal(("size",))), run(STACK), "did not make 'size' nominal"),
        (run(STACK), run(STACK.changed(folds=5)), "5 folds"),
        (run(STACK), run(STACK.changed(test="leave-one-out")), "leave one out"),
        (run(STACK), run(STACK.changed(metric="auc")), "by AUC"),
        (run(STACK), run(ALONE.changed(folds=5), SNV), "C4.5 alone, with SNV, …"),
        (run(STACK), run(with_members("nb,c45,rf,svm,mlp")), "with MLP, without kNN"),
        (run(STACK), run(with_members("nb,c45")), "NB + C4.5"),
        (run(STACK), run(STACK.changed(metas=(LEARNERS["logistic"],))), "level 1: LR"),
        (run(STACK), run(PAPER), "Lanes et al."),
        (run(ALONE), run(STACK), "stack of 5"),
        (
            run(STACK),
            run(ALONE.changed(members=(LEARNERS["rf"].changed(trees=7),))),
            "RF alone, trees: 7",
        ),
        (
            run(STACK),
            run(ALONE.changed(members=(LEARNERS["svm"].changed(cost="auto"),))),
            "SVM alone, cost (C) chosen",
        ),
        (
            run(STACK, Discretise()),
            run(STACK, Discretise(bins=3)),
            "'Discretise' changed",
        ),
        (run(PruneSettings()), run(PruneSettings(pool_size=50, seed=3)), "seed 3, 50 members"),
    ],
)
def test_a_run_is_named_by_what_differs_from_the_first(first, later, name):
    assert name_by_differences(later, [first]) == name


def test_only_runs_on_its_table_count_and_no_name_is_given_twice():
    elsewhere = run(STACK.changed(folds=3), source=TABLE.take([0, 1]))
    assert name_by_differences(run(STACK), [elsewhere]) == ""
    assert name_by_differences(run(ALONE), [run(ALONE, name="C4.5 alone")]) == "C4.5 alone (2)"
