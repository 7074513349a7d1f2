import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from tests.samples import mixed_samples, table_of
from workbench.engine.catalogue import learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.table import Role
from workbench.engine.data.writing import write_table
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.storage.archive import FileKind
from workbench.engine.study import pieces, sets
from workbench.engine.study.definition import PruneOptions, StackOptions, Study, StudyFile
from workbench.engine.study.result import DONE, FAILED, WAITING, StudyResult
from workbench.engine.study.run import run_study
from workbench.engine.study.verdict import verdict

STACK = StackSettings(
    members=learners_named("nb,c45,smo"), metas=learners_named("logistic,nb"), folds=5
)
PRUNE = PruneSettings(pool="cart", pool_size=9, repeats=3, methods=("kappa",))
NOISE = PruneOptions(noise=True, noise_levels="0, 0.5", noise_repeats=3)


@pytest.fixture
def files(tmp_path):
    for seed, name in enumerate("abc"):
        write_table(
            table_of(mixed_samples(60 + 15 * seed, seed, noise=1)), tmp_path / f"{name}.csv"
        )
    return tuple(StudyFile(str(tmp_path / f"{name}.csv")) for name in "abc")


@pytest.fixture
def study(files):
    return Study(files, STACK, StackOptions())


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "pieces"


@pytest.fixture
def computed(monkeypatch):
    """The (set, noise level) of each piece that is computed."""
    calls, compute = [], sets.OpenSet.compute

    def watched(opened, variance, *rest):
        calls.append((opened.row.name, variance))
        return compute(opened, variance, *rest)

    monkeypatch.setattr(sets.OpenSet, "compute", watched)
    return calls


def table_in(file):
    return assign_roles(read_table(file.path))


def gains(result):
    return [row.figures.stacked for row in result.rows]


def test_both_protocols_equal_single_runs(study, folder):
    for row in run_study(study, folder, Progress()).rows:
        for protocol in ("nested", "paper"):
            alone = run_stack(table_in(row.file), STACK.changed(protocol=protocol), Progress())
            stacked = row.figures.stacked[protocol]
            assert (stacked.meta, stacked.score, stacked.gain) == (
                alone.meta.label,
                alone.accuracy,
                alone.gain,
            )
            assert row.figures.diversity == alone.members.diversity.values
            assert row.figures.member_score == alone.best_member.accuracy


@pytest.mark.parametrize(
    ("change", "protocol"), [({"protocol": "paper"}, "paper"), ({"test": "split"}, "nested")]
)
def test_some_studies_have_one_protocol(study, folder, change, protocol):
    study = replace(study, files=study.files[:1], settings=STACK.changed(**change))
    assert list(gains(run_study(study, folder, Progress()))[0]) == [protocol]


def test_pruning_equals_single_runs_and_so_does_no_noise(files, folder):
    for row in run_study(Study(files[:2], PRUNE, NOISE), folder, Progress()).rows:
        alone = run_prune(table_in(row.file), PRUNE, Progress()).methods
        assert row.figures.methods == {name: replace(s, by_size=()) for name, s in alone.items()}
        clean, noisy = row.noise
        assert clean.errors == pytest.approx({name: s.test_error.mean for name, s in alone.items()})
        assert (row.state, noisy.variance) == (DONE, 0.5)
        assert noisy.errors["bagging"] > clean.errors["bagging"]


def test_a_full_run_opens_with_its_class_and_the_studys_settings(files, folder):
    target = read_table(files[0].path).columns[-2].name
    study = Study((replace(files[0], target=target),), STACK, StackOptions())
    [row] = run_study(study, folder, Progress()).rows
    run = pieces.load_run(folder, row)
    assert (run.name, run.result.settings, run.result.gain) == (
        "a",
        STACK,
        row.figures.stacked["nested"].gain,
    )
    assert run.recipe.edit(run.source).with_role(Role.CLASS)[0].name == row.target == target


def test_a_result_is_stored_whole_in_a_few_kilobytes(files, folder, tmp_path):
    result = run_study(Study(files, PRUNE, NOISE), folder, Progress())
    kind, path = FileKind("study", "", StudyResult), tmp_path / "result"
    kind.save(result, path)
    assert repr(kind.load(path)) == repr(result)
    assert path.stat().st_size < 10_000


def test_a_finished_study_computes_nothing_on_any_number_of_cores(study, folder, computed):
    first = run_study(study, folder, Progress())
    again = run_study(replace(study, settings=STACK.changed(jobs=1)), folder, Progress())
    assert (len(computed), first.reused, again.reused) == (3, 0, 3)
    assert again.finished and gains(again) == gains(first)


def with_file(study, **changes):
    return replace(study, files=(replace(study.files[0], **changes),))


@pytest.mark.parametrize(
    "change",
    [
        lambda study: replace(study, settings=STACK.changed(seed=2)),
        lambda study: replace(
            study, settings=STACK.changed(metas=(STACK.metas[0].changed(cost=3.0), STACK.metas[1]))
        ),
        lambda study: replace(study, recipe=Recipe((SetRole(("x0",), role="identifier"),))),
        lambda study: with_file(study, read_options={"as_labels": "x3"}),
        lambda study: with_file(study, target="x3"),
        lambda study: with_file(study, group="x0"),
    ],
)
def test_a_piece_is_not_reused_after_a_change(study, folder, change):
    study = with_file(study)
    run_study(study, folder, Progress())
    result = run_study(change(study), folder, Progress())
    assert (result.reused, result.rows[0].message) == (0, "")


def test_nor_after_one_cell_or_the_code_changed(study, folder, computed, monkeypatch):
    run_study(study, folder, Progress())
    table = read_table(study.files[1].path)
    table.columns[0].values[5] = 0.125
    write_table(table, folder.parent / "b.csv")
    assert run_study(study, folder, Progress()).reused == 2
    assert computed[3:] == [("b", None)]
    monkeypatch.setattr(pieces, "engine_digest", lambda: "another release")
    assert run_study(study, folder, Progress()).reused == 0


def test_another_noise_level_is_the_only_new_work(files, folder, computed):
    run_study(Study(files[:1], PRUNE, NOISE), folder, Progress())
    more = NOISE.changed(noise_levels="0.5 0.1 0")
    [row] = run_study(Study(files[:1], PRUNE, more), folder, Progress()).rows
    assert computed[3:] == [("a", 0.1)]
    assert [level.variance for level in row.noise] == [0, 0.1, 0.5]


def test_a_stopped_study_resumes_and_leaves_no_thread(study, folder, computed, monkeypatch):
    study, compute = replace(study, settings=STACK.changed(jobs=1)), sets.OpenSet.compute
    updates, threads = [], set(threading.enumerate())

    def endless_second(opened, variance, jobs, own):
        while opened.row.name == "b":  # as a kernel, which reports nothing
            own.check()
            time.sleep(0.001)
        return compute(opened, variance, jobs, own)

    def listen(update):
        updates.append(update)
        if update.partial.rows[0].state == DONE:
            progress.stop()

    progress = Progress(listen)
    with monkeypatch.context() as patch, pytest.raises(Stopped):
        patch.setattr(sets.OpenSet, "compute", endless_second)
        run_study(study, folder, progress)
    assert set(threading.enumerate()) <= threads  # An earlier test's may have ended.
    assert [row.state for row in updates[0].partial.rows] == [WAITING] * 3
    assert updates[-1].message == "1 of 3 sets done" and 0.2 < updates[-1].fraction < 0.4
    assert run_study(study, folder, Progress()).reused == 1
    assert [name for name, _ in computed] == ["a", "b", "c"]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".ewrun", ".ewpiece"])
@pytest.mark.parametrize("kept", [0, 0.5, None])
def test_a_half_written_or_lost_piece_is_made_again(study, folder, suffix, kept):
    first = run_study(study, folder, Progress())
    path = folder / f"{first.rows[1].key}{suffix}"
    whole = path.read_bytes()
    path.unlink() if kept is None else path.write_bytes(whole[: int(kept * len(whole))])
    again = run_study(study, folder, Progress())
    assert again.reused == 2 and gains(again) == gains(first)
    assert pieces.load_run(folder, again.rows[1]).name == "b"


def test_a_run_that_is_damaged_within_is_made_again_once_noticed(study, folder):
    row = run_study(study, folder, Progress()).rows[0]
    path = pieces.run_file(folder, row)
    whole = path.read_bytes()
    path.write_bytes(whole[:200] + bytes(100) + whole[300:])
    with pytest.raises(UserError, match="'a' is damaged"):
        pieces.load_run(folder, row)
    assert run_study(study, folder, Progress()).reused == 2


def test_a_bad_file_fails_in_its_row_only(files, folder, tmp_path):
    texts = {
        "empty": "",
        "measured": "x,y\n" + "".join(f"{n % 7},{n * 0.37}\n" for n in range(40)),
        "constant": "x,y\n" + "1,p\n1,q\n" * 20,  # only the run itself notices
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.csv").write_text(text)
    bad = [StudyFile(str(tmp_path / f"{name}.csv")) for name in (*texts, "gone")]
    study = Study((*bad, replace(files[0], target="nope"), files[1]), PRUNE, NOISE)
    *failed, good = run_study(study, folder, Progress()).rows
    causes = (
        "is empty",
        "a continuous measurement",
        "nothing to learn",
        "cannot be opened",
        "no column",
    )
    for row, cause in zip(failed, causes, strict=True):
        assert (row.state, row.figures, row.noise) == (FAILED, None, ()) and cause in row.message
    assert good.state == DONE


def test_a_failure_among_a_runs_threads_stops_no_other_set(study, folder, monkeypatch):
    def failing(table, settings, progress):
        if table.name == "a":
            progress.stop()  # as `running` does
            raise MemoryError
        return run_stack(table, settings, progress)

    monkeypatch.setattr(sets, "run_stack", failing)
    rows = run_study(study, folder, Progress()).rows
    assert [row.state for row in rows] == [FAILED, DONE, DONE] and "memory" in rows[0].message


def test_a_file_that_changes_meanwhile_is_not_stored_under_its_old_name(study, folder):
    def listen(update):
        if update.message == "Reading file 3 of 3":
            write_table(table_of(mixed_samples(70, 9)), folder.parent / "a.csv")

    assert "changed while" in run_study(study, folder, Progress(listen)).rows[0].message
    assert len(list(folder.glob("*.ewpiece"))) == 2


@pytest.mark.parametrize("fault", ["full disk", "no folder"])
def test_a_failed_write_costs_no_figures(study, folder, monkeypatch, fault):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    if fault == "full disk":
        monkeypatch.setattr(np, "save", full)
    else:
        folder.write_text("in the folder's way")
    rescued = []
    result = run_study(study, folder, Progress(), lambda row, _: rescued.append(row.name))
    assert all(row.state == DONE and row.figures for row in result.rows)
    assert all("cannot be written" in row.unsaved for row in result.rows)
    assert sorted(rescued) == [row.name for row in result.rows]
    assert "could not be stored" in verdict(result)
    assert not list(folder.glob("*"))
