"""The cache of kernels, with a toy kernel in processes of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.engine.native import cache
from workbench.engine.warmup import warm_up

FILES = {
    "constants.py": "STEP = 1\n",
    "callee.py": "from workbench.engine.native.kernel import inner\n"
    "@inner\ndef scaled(x): return 10 * x\n",
    "caller.py": "from callee import scaled\nfrom constants import STEP\n"
    "from workbench.engine.native.kernel import kernel\n"
    "@kernel\ndef answer(x): return scaled(x) + STEP\n"
    "print(answer(2), 'compiled' if answer.stats.cache_misses else 'loaded')\n",
}


@pytest.fixture
def launch(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    places = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(Path(__file__).parents[3])}
    command = [sys.executable, "-B", "-c"]
    return lambda first="": subprocess.check_output(
        [*command, f"{first}\nimport caller"], cwd=tmp_path, env=os.environ | places, text=True
    ).strip()


@pytest.mark.slow
def test_a_kernel_is_kept_until_a_callee_or_a_constant_changes(launch, tmp_path):
    assert launch() == "21 compiled"
    (tmp_path / "caller.py").touch()
    assert launch() == "21 loaded"
    (tmp_path / "callee.py").write_text(FILES["callee.py"].replace("10", "20"))
    assert launch() == "41 compiled"
    (tmp_path / "constants.py").write_text("STEP = 2\n")
    assert launch() == "42 compiled"


@pytest.mark.slow
def test_a_kernel_that_was_loaded_can_be_compiled_into_a_new_caller(launch, tmp_path):
    (tmp_path / "callee.py").write_text(FILES["callee.py"].replace("inner", "kernel") + "scaled(2)")
    assert launch() == "21 compiled"
    (tmp_path / "constants.py").write_text("STEP = 2\n")
    assert launch() == "22 compiled"


@pytest.mark.slow
def test_every_kept_kernel_runs_in_a_process_that_has_not_set_up_the_compiler():
    """A symbol that only the compiler's imports define would end that process."""
    warm_up()
    code = "from workbench.engine.warmup import warm_up; warm_up(); import sys; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numba.misc.gdb_hook" not in imported  # which setting up the compiler imports


def flipped(stored, place):
    return stored[:place] + bytes([stored[place] ^ 1]) + stored[place + 1 :]


@pytest.mark.slow
def test_a_damaged_kernel_is_compiled_again_and_kept(launch, tmp_path):
    assert launch() == "21 compiled"
    [file] = tmp_path.glob("*/*/answer-*")
    stored = file.read_bytes()
    file.write_bytes(stored[:200] + bytes(1000) + stored[1200:])
    assert [launch(), launch()] == ["21 compiled", "21 loaded"]


def test_no_damage_to_a_file_goes_unnoticed(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cache.keep("entry", "other", b"other code")
    cache.keep("entry", "name", b"machine code")
    assert cache.load("entry", "name") == b"machine code"
    file = cache.cache_folder() / "entry" / "name"
    stored, misplaced = file.read_bytes(), file.with_name("other").read_bytes()
    places = range(len(stored))
    for damaged in (
        *(flipped(stored, place) for place in places),
        *(stored[:place] for place in places),
        *(bytes(len(stored)), stored + b"\0", misplaced),
    ):
        file.write_bytes(damaged)
        assert cache.load("entry", "name") is None


def test_the_users_copy_stands_in_for_a_damaged_shipped_one(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "SHIPPED", tmp_path)
    cache.keep("entry", "name", b"shipped")
    file = cache.cache_folder().rename(tmp_path / cache.choose_target()[0]) / "entry" / "name"
    assert cache.load("entry", "name") == b"shipped"
    file.write_bytes(flipped(file.read_bytes(), 0))
    assert cache.load("entry", "name") is None
    cache.keep("entry", "name", b"compiled here")
    assert cache.load("entry", "name") == b"compiled here"


@pytest.mark.slow
def test_a_kernel_runs_after_a_change_in_numba_s_private_interface(launch, tmp_path):
    assert launch() == "21 compiled"
    for change in (
        "from numba.core.compiler import CompileResult as C; del C._rebuild, C._reduce",
        "import sys; sys.modules['workbench.engine.native.kept'] = None",  # as if an import failed
        "from workbench.engine.native import private; private._KERNEL['option_now_gone'] = True",
    ):
        assert launch(change) == "21 compiled"


def test_a_kernel_runs_with_nowhere_to_keep_it(launch, tmp_path):
    (tmp_path / "ensemble-workbench").write_text("in the folder's way")
    assert launch() == "21 compiled"


def test_old_entries_make_way_and_nothing_else_is_touched(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    others = [cache.make_entry(cache.entry_name("other")), cache.cache_folder() / "recovery"]
    others[1].mkdir()
    (cache.cache_folder() / cache.digest("of no kind")).mkdir()
    made = []
    for age in range(6):
        made.append(cache.make_entry(cache.entry_name("trees", age)))
        os.utime(made[-1], (age, age))
    assert set(cache.cache_folder().iterdir()) == {*others, *made[-3:]}
