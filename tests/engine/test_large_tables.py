"""What only long or crowded tables set off, with its limits lowered to suit small ones."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.benchmarks.odd_tables import Shape, made_table, odd_table
from tests.benchmarks.wide_tables import made_wide
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.learned import Discretise, SelectBest
from workbench.engine.data.table import Column, Kind, Role
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.explaining import columns
from workbench.engine.learners import standard_inputs as standardising
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL
from workbench.engine.pruning.pool import grow_members
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime import blocks
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking import fits
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings

TABLE = made_table("", Shape(600, 8, 3, (40, 3)))
SAMPLES = pose_problem(TABLE).samples
QUICK = StackSettings(members=(LEARNERS["nb"], LEARNERS["logistic"]), metas=(METAS["blend"],))


@pytest.mark.parametrize("meta", ["blend", "mlr"])
def test_small_blocks_give_the_same_stack(monkeypatch, meta):
    settings = QUICK.changed(metas=(METAS[meta],), folds=5, steps=(SelectBest(count=6),))
    whole = run_stack(TABLE, settings, Progress()).stack.probabilities
    monkeypatch.setattr(blocks, "_BLOCK_CELLS", 1)
    assert run_stack(TABLE, settings, Progress()).stack.probabilities == pytest.approx(whole, 1e-3)


def test_stop_comes_between_blocks():
    progress, seen = Progress(), []

    def work(values):
        seen.append(len(values))
        progress.stop()
        return values

    with pytest.raises(Stopped):
        blocks.in_blocks(work, SAMPLES.values, 2000, progress)
    assert seen == [100]


@pytest.mark.parametrize("step", [Discretise(), Discretise("equal-frequency"), SelectBest()])
def test_a_learned_step_can_be_stopped(step):
    (progress := Progress()).stop()
    with pytest.raises(Stopped):
        step.fit(SAMPLES, progress)


def checked_inner_fits(table, settings):
    """Each split's training rows are predicted once, by fits that saw none of its test rows."""
    plan = make_plan(table, settings)
    inner, predicted = list(fits.inner_fits(plan, settings)), [[] for _ in plan.splits]
    for holdout, serves in inner:
        for split, part in serves:
            assert not np.isin(holdout.training, [*plan.splits[split].test, *holdout.test]).any()
            predicted[split] += holdout.test[part].tolist()
    assert list(map(sorted, predicted)) == [split.training.tolist() for split in plan.splits]
    sizes = [(len(one.training), len(one.test)) for one, _ in inner]
    estimates = fits.member_fit_sizes(plan, settings)[len(plan.splits) :]
    assert np.array(estimates) == pytest.approx(np.array(sizes), abs=2)
    return [holdout for holdout, _ in inner]


@pytest.mark.parametrize(("folds", "repeats", "count"), [(3, 1, 15), (5, 1, 3), (5, 2, 6)])
def test_capped_inner_fits_have_their_rows_and_are_fewer(folds, repeats, count):
    inner = checked_inner_fits(TABLE, QUICK.changed(folds=folds, repeats=repeats, inner_rows=90))
    assert len(inner) == count
    for holdout in inner:
        assert np.bincount(SAMPLES.classes[holdout.training]) == pytest.approx([30] * 3, abs=1)


@pytest.mark.parametrize(
    ("rows", "columns", "least"), [(100, 101, 70), (100, 99, 80), (90, 99, 72)]
)
def test_a_wide_tables_inner_fits_leave_out_three_folds(rows, columns, least):
    inner = checked_inner_fits(made_wide("few", rows=rows, columns=columns), QUICK)
    assert min(len(holdout.training) for holdout in inner) == least


def test_capped_inner_fits_keep_most_groups():
    site = Column("site", Kind.NOMINAL, np.arange(600.0) % 10, tuple("abcdefghij"), Role.GROUP)
    table = replace(TABLE, columns=(site, *TABLE.columns))
    for holdout in checked_inner_fits(table, QUICK.changed(inner_rows=90)):
        assert len(set(site.values[holdout.training])) >= 7


@pytest.mark.parametrize("count", range(5, 21, 3))
def test_every_pair_of_folds_is_served_once(count):
    for size in range(1, count):
        shared = fits.covering(count, size)
        assert sorted(pair for fit in shared for pair in fit.pairs) == [
            *combinations(range(count), 2)
        ]
        for folds, pairs in shared:
            assert sorted(folds) == np.unique(pairs).tolist() and len(folds) <= max(size, 2)


def test_rare_labels_share_an_input():
    cells = np.array([[4.0], [4], [4], [1], [1], [0], [2], [np.nan]])
    samples = SAMPLES.without_values(np.arange(8)).with_values(cells, np.array([5]))
    fitted, rows = standardising.standard_inputs(samples, 3, Progress())
    assert rows.argmax(axis=1)[:7].tolist() == [1, 1, 1, 0, 0, 2, 2]
    assert fitted.of(np.array([[3.0]])) == pytest.approx(rows[5:6])
    assert fitted.of(cells) == pytest.approx(rows)


def test_a_long_table_is_standardised_by_a_part_of_it(monkeypatch):
    monkeypatch.setattr(standardising, "_MOST_MEASURED_ROWS", 200)
    fitted, rows = standardising.standard_inputs(SAMPLES, 1000, Progress())
    assert rows == pytest.approx(fitted.of(SAMPLES.values))
    assert rows[::3, 0].std() == pytest.approx(1)


def test_a_model_with_lumped_labels_is_saved_and_opened(tmp_path):
    members = tuple(LEARNERS[n].changed(most_labels=5) for n in ("svm", "logistic", "discriminant"))
    result = run_stack(TABLE, QUICK.changed(members=members, folds=2), Progress())
    trained = keep_stack(result, TABLE, Recipe(), Progress())
    MODEL.save(trained, tmp_path / "a.ewmodel")
    before, after = (
        predict_table(one, TABLE, Progress())
        for one in (trained, MODEL.load(tmp_path / "a.ewmodel"))
    )
    assert (before.probabilities == after.probabilities).all()
    assert before.scored.hits.mean() > 0.7


def test_the_preset_lumps_labels_only_on_a_crowded_table():
    def most_labels(table):
        members = preset_settings("recommended", table).members
        return {one.most_labels for one in members if "most_labels" in one.parameters()}

    assert most_labels(odd_table("many-label")) == {100}
    assert most_labels(odd_table("many-label", 0.05)) == most_labels(TABLE) == {1000}


def test_each_member_of_a_capped_pool_draws_its_own_rows():
    settings = PruneSettings(most_rows=100, pool_size=40, repeats=2)
    draws = np.array([one.draws for one in grow_members(SAMPLES, None, settings, 1, Progress())])
    assert (draws.sum(axis=1) == 100).all()
    assert draws.any(axis=0).mean() > 0.99
    result = run_prune(TABLE, settings, Progress())
    assert [len(split.test) for split in result.plan.splits] == pytest.approx([100, 100], abs=2)
    assert "at most 100 of the 600 rows" in " ".join(result.notes)


def test_a_costly_table_is_explained_on_fewer_rows(monkeypatch):
    table = made_table("", Shape(800, 10, 4))
    result = run_stack(table, QUICK.changed(members=(LEARNERS["nb"],), folds=4), Progress())
    assert columns.measure_importance(result, result.main, Progress()).rows == 800
    monkeypatch.setattr(columns, "_MOST_WORK", 1)
    assert columns.measure_importance(result, result.main, Progress()).rows == 200
