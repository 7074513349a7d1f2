import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import pytest
from filelock import FileLock

from workbench import engine
from workbench.engine import warmup
from workbench.engine.data.examples import EXAMPLES
from workbench.engine.data.recipe.learned import Standardise
from workbench.engine.native import compiling, kept
from workbench.engine.native.kernel import kernel
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.presets import PAPER, preset_settings


@pytest.fixture
def nothing_ready(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


def test_a_run_needs_only_its_own_exercises_and_the_default_comes_first():
    default = dict.fromkeys(preset_settings("recommended", EXAMPLES[1].load()).exercises)
    order = list(warmup.exercises())
    assert order[: len(default) + 1] == [*default, "prune"]
    assert set(PAPER.exercises) == {"mlp", "smo", "nb", "ripper", "c45", "rf"}
    paper = PRESETS["paper"].changed(steps=(Standardise(),))
    assert paper.exercises == ["prune", "rivals", "steps"]


def test_the_exercises_reach_every_kernel():
    """One that they miss would be compiled inside the window, in a bundle too."""
    warmup.warm_up()
    unreached, count = [], 0
    for found in pkgutil.walk_packages(engine.__path__, "workbench.engine."):
        for name, value in vars(import_module(found.name)).items():
            if isinstance(getattr(value, "_cache", None), kept.KeptKernel):
                count += 1
                entry = compiling.cache_folder() / kept._entry(value.__module__)
                unreached += [] if any(entry.glob(f"{name}-*")) else [f"{found.name}.{name}"]
    assert count > 40
    assert not unreached


def test_what_is_wanted_goes_first_and_a_kernel_in_other_hands_is_put_off(
    nothing_ready, monkeypatch
):
    @kernel
    def doubled(number):
        return 2 * number

    held = FileLock(compiling.ready_folder() / f"{__name__}.doubled.lock")
    done = []
    exercises = {
        "taken": lambda: done.append(doubled(4)),
        "free": lambda: (done.append("free"), held.release()),
        "urgent": lambda: done.append("urgent"),
    }
    monkeypatch.setattr(warmup, "exercises", lambda: exercises)
    monkeypatch.setattr(warmup.gc, "disable", lambda: None)
    monkeypatch.setattr(warmup, "_give_way", lambda: None)
    held.acquire()
    compiling.ask_first(["urgent"])
    warmup.do_part(compiling.EVERYTHING)
    assert done == ["urgent", "free", 8]
    assert compiling.missing(["anything"]) == []


@pytest.mark.slow
def test_helpers_do_the_named_exercises_and_no_others(nothing_ready):
    heard = []
    compiling.compile_now(["nb"], Progress(heard.append))
    assert compiling.missing(["nb", "mlp"]) == ["mlp"]
    assert {update.message for update in heard} == {compiling.PREPARING}
    kept = {path.name.split("-")[0] for path in compiling.cache_folder().iterdir()}
    assert "learners.naive_bayes" in kept
    assert "learners.backpropagation" not in kept


def test_damaged_markers_and_requests_do_no_harm(nothing_ready):
    compiling.ask_first(["nb"])
    assert compiling.asked_first() == ["nb"]
    for name in ("wanted", "nb"):
        (compiling.ready_folder() / name).write_bytes(b"\xff\0" * 40)
    assert compiling.asked_first() == []
    assert compiling.missing(["nb", "mlp"]) == ["mlp"]


def test_stop_ends_the_helpers(nothing_ready, monkeypatch):
    monkeypatch.setattr(compiling, "COMMAND", (sys.executable, "-c", "while True: pass"))
    progress = Progress()
    progress.stop()
    with pytest.raises(Stopped):  # It waits for its processes, so it would hang if they lived.
        compiling.compile_now(["nb"], progress)


def test_no_helper_starts_where_no_file_can_be_made(nothing_ready, monkeypatch, caplog):
    def denied(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "touch", denied)
    monkeypatch.setattr(compiling.subprocess, "Popen", None)
    compiling.compile_now(["nb"], Progress())
    assert "Nothing can be compiled ahead" in caplog.text


def test_a_cache_that_cannot_be_written_stops_nothing(nothing_ready, caplog):
    compiling.cache_folder().write_text("in the folder's way")
    compiling.compile_now(["nb"], Progress())
    assert "Nothing can be compiled ahead" in caplog.text
