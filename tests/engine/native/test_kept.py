"""The cache of kernels, with a toy kernel in processes of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.engine.native import cache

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
    command = [sys.executable, "-B", "-c", "import caller"]
    return lambda: subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | places, text=True
    ).strip()


@pytest.mark.slow
def test_a_kernel_is_kept_until_a_callee_or_a_constant_changes_or_it_is_damaged(launch, tmp_path):
    assert launch() == "21 compiled"
    (tmp_path / "caller.py").touch()
    assert launch() == "21 loaded"
    (tmp_path / "callee.py").write_text(FILES["callee.py"].replace("10", "20"))
    assert launch() == "41 compiled"
    (tmp_path / "constants.py").write_text("STEP = 2\n")
    assert launch() == "42 compiled"
    for file in tmp_path.glob("*/*/answer-*"):
        file.write_bytes(file.read_bytes()[:500])
    assert launch() == "42 compiled"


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
