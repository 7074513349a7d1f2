import subprocess
import sys
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

from tests.models import MEMBERS, STACK, STEPS, TABLE, probabilities
from tests.samples import mixed_samples, samples_of, table_of
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import RenameColumn
from workbench.engine.data.roles import guess_roles
from workbench.engine.data.table import Column, Kind, Table
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.options import SCHEMES
from workbench.engine.evaluation.standings import leaderboard
from workbench.engine.predicting.keeping import keep_pruned, keep_stack
from workbench.engine.projects.files import PROJECT
from workbench.engine.projects.project import Project
from workbench.engine.pruning.methods import RIVALS, SELECTORS
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PRESETS, PruneSettings
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking import run as stacking
from workbench.engine.stacking.catalogue import METAS
from workbench.engine.stacking.run import restack, run_stack
from workbench.engine.stacking.variants import contributions

RECIPE = Recipe((RenameColumn(column=TABLE.columns[0].name, name="<b>樫</b>"), *STEPS[:2]))
QUICK = STACK.changed(members=MEMBERS[2:5], metas=(METAS["mlr"], METAS["blend"]), steps=STEPS[:2])
STACKS = {
    **{scheme: QUICK.changed(test=scheme) for scheme in SCHEMES},
    "place": QUICK.changed(test="place", east_column="x1", north_column="x2"),
    "file": QUICK.changed(test="file", test_table=RECIPE.edit(table_of(mixed_samples(20, seed=3)))),
    "repeated": QUICK.changed(repeats=2, balance=True),
    "paper": QUICK.changed(protocol="paper", meta_input="paper"),
    "every learner": STACK,
}
POOLS = {
    "recommended": PruneSettings(methods=(*RIVALS, *SELECTORS), steps=STEPS[:2]),
    "set aside, with MCP": PRESETS["paper"],
    "learners": PruneSettings(pool="learners", learners=MEMBERS[:4]),
}

# It stops for good half way through the arrays, and says so.
STUCK_SAVE = """
import sys, threading
from dataclasses import replace
from workbench.engine.runtime.progress import Progress
from workbench.engine.projects.files import PROJECT

def hang(update):
    if update.fraction > 0.5:
        print("half way", flush=True)
        threading.Event().wait()

project = PROJECT.load(sys.argv[1])
PROJECT.save(replace(project, runs=project.runs[1:]), sys.argv[1], Progress(hang))
"""


@pytest.fixture(scope="module")
def project():
    table = guess_roles(RECIPE.edit(TABLE))
    results = {name: run_stack(table, settings, Progress()) for name, settings in STACKS.items()}
    fewer = QUICK.changed(members=QUICK.members[1:])
    results["what if"] = restack(results["folds"], fewer, Progress())
    results["pruned"] = restack(results["folds"], QUICK.changed(prune="2"), Progress())
    for name, settings in POOLS.items():
        results[name] = run_prune(table, settings.changed(pool_size=6, repeats=2), Progress())
    runs = tuple(PastRun(name, 1.5, TABLE, RECIPE, result) for name, result in results.items())
    return Project(TABLE, RECIPE, (STACKS["file"], POOLS["learners"]), runs)


@pytest.fixture
def saved(project, tmp_path):
    PROJECT.save(project, tmp_path / "work.ewproject")
    return tmp_path / "work.ewproject"


def assert_same(one, other, where="project"):
    if is_dataclass(one):
        assert type(one) is type(other), where
        for name in (field.name for field in fields(one)):
            assert_same(getattr(one, name), getattr(other, name), f"{where}.{name}")
    elif isinstance(one, dict):
        assert_same(tuple(one.items()), tuple(other.items()), where)
    elif isinstance(one, tuple):
        assert type(one) is type(other), where
        for place, pair in enumerate(zip(one, other, strict=True)):
            assert_same(*pair, f"{where}[{place}]")
    elif isinstance(one, np.ndarray):
        assert (one.dtype, one.shape) == (other.dtype, other.shape), where
        assert one.tobytes() == other.tobytes(), where
    else:
        assert one == other or (one != one and other != other), where


def test_every_field_of_every_run_comes_back_and_shared_parts_stay_shared(project, saved):
    opened = PROJECT.load(saved)
    assert_same(project, opened)
    runs = {run.name: run for run in opened.runs}
    assert all(run.source is opened.source for run in opened.runs)
    assert runs["what if"].result.plan is runs["folds"].result.plan


@pytest.mark.slow
def test_reopened_stacks_vary_with_no_member_refitted(project, saved, monkeypatch):
    def no_new_members(plan, settings, known, *rest, fit=stacking.fit_members):
        assert set(settings.members) <= {run.learner for run in known}
        return fit(plan, settings, known, *rest)

    def views(result):
        variant = restack(
            result, result.settings.changed(members=result.settings.members[:2]), Progress()
        )
        ranks = tuple(leaderboard(result, Progress()))
        return variant.stack, variant.verdict, ranks, contributions(variant, Progress())

    monkeypatch.setattr(stacking, "fit_members", no_new_members)
    for run, reopened in zip(project.runs, PROJECT.load(saved).runs, strict=True):
        if run.name in STACKS:
            assert_same(views(run.result), views(reopened.result), run.name)


def test_reopened_runs_give_the_same_models(project, saved):
    def model(run):
        if run.name in POOLS:
            return keep_pruned(run.result, run.source, run.recipe, (0, 2, 3))
        return keep_stack(run.result, run.source, run.recipe, Progress())

    for run, reopened in zip(project.runs, PROJECT.load(saved).runs, strict=True):
        assert_same(probabilities(model(run)), probabilities(model(reopened)), run.name)


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_save_leaves_the_earlier_file_whole(saved):
    before = saved.read_bytes()
    with subprocess.Popen([sys.executable, "-c", STUCK_SAVE, saved], stdout=subprocess.PIPE) as it:
        said = it.stdout.readline()
        it.kill()
    assert said.strip() == b"half way"
    assert saved.read_bytes() == before


def test_a_full_disk_leaves_the_earlier_file_whole_and_no_draft(project, saved, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(np, "save", full)
    with pytest.raises(UserError, match="No space left"):
        PROJECT.save(replace(project, runs=()), saved)
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [before]


def test_stop_in_the_last_array_leaves_the_earlier_file(tmp_path):
    def project(rows):
        return Project(Table("t", (Column("x", Kind.NUMERIC, np.zeros(rows)),)), Recipe(), (), ())

    path = tmp_path / "work.ewproject"
    PROJECT.save(project(1), path)
    for act in (lambda p: PROJECT.save(project(2), path, p), lambda p: PROJECT.load(path, p)):
        progress = Progress(lambda _: progress.stop())  # noqa: B023
        with pytest.raises(Stopped):
            act(progress)
    assert PROJECT.load(path).source.rows == 1


def test_runs_do_not_store_the_table_again(tmp_path):
    samples = samples_of(np.random.default_rng(0).random((400, 200)), np.arange(400) % 2)
    table, sizes = table_of(samples), []
    settings = QUICK.changed(members=(LEARNERS["nb"],))
    runs = [PastRun("", 0, table, Recipe(), run_stack(table, settings, Progress())) for _ in "abc"]
    for kept in (runs[:0], runs):
        PROJECT.save(Project(table, Recipe(), (), tuple(kept)), tmp_path / "project")
        sizes.append((tmp_path / "project").stat().st_size)
    assert sizes[1] < 1.5 * sizes[0]
    reopened = PROJECT.load(tmp_path / "project").runs[0].result
    np.testing.assert_array_equal(reopened.plan.problem.samples.values, samples.values)
