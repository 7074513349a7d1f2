"""The self-test as a user starts it, whole and with parts of the program broken."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

LAUNCH = """
import sys
from workbench import launch
from workbench.gui.background import compiler
compiler.Compiler.start = lambda _: None
{fault}
sys.exit(launch.main())
"""

CRASH_IN_A_THREAD = """
from workbench.gui.importing import importer
importer.attempt = lambda *_: 1 / 0
"""

WRONG_CLASSES = """
from workbench.engine.stacking.result import StackResult
StackResult.accuracy = 0.33
"""


def self_test(home, fault=""):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    settings = {name: value for name, value in os.environ.items() if name not in screens}
    return subprocess.run(
        [sys.executable, "-c", LAUNCH.format(fault=fault), "--self-test"],
        cwd=Path(__file__).parents[1],
        env=settings | {"XDG_STATE_HOME": str(home), "XDG_CONFIG_HOME": str(home)},
        capture_output=True,
        text=True,
        timeout=600,
    )


def test_it_passes_with_no_screen_and_leaves_the_user_s_files_alone(tmp_path):
    own = tmp_path / "ensemble-workbench"
    (own / "recovery/crashed").mkdir(parents=True)
    files = {own / "window.ini": b"[General]\n", own / "recovery/crashed/unsaved.ewproject": b"x"}
    for file, content in files.items():
        file.write_bytes(content)
    ended = self_test(tmp_path)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    steps = [line.split()[0] for line in ended.stdout.splitlines() if " ok " in line]
    assert " ".join(steps) == "window load stack prune save reload predict report study parts"
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == files


@pytest.mark.parametrize(
    ("fault", "step", "cause"),
    [(CRASH_IN_A_THREAD, "load", "ZeroDivisionError"), (WRONG_CLASSES, "stack", "only 33%")],
    ids=["a crash", "a wrong result"],
)
def test_it_fails_at_the_broken_step(tmp_path, fault, step, cause):
    ended = self_test(tmp_path, fault)
    assert ended.returncode == 1
    assert f"{step:8} FAILED" in ended.stdout
    assert cause in ended.stdout
