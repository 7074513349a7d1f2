"""Start-up, in processes of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from workbench import cli, launch

ROOT = Path(__file__).parents[1]
# The real start-up, but with no compiling, and a report in place of a user.
LAUNCH = """
import gc, sys
from workbench import launch
from workbench.gui.background import compiler
from workbench.gui.shell import window

def import_panels(progress, original=window._import_panels):
    print("heavy:", sorted({"numba", "pandas", "sklearn"} & set(sys.modules)))
    original(progress)

def complain(self, message):
    print(self.windowTitle(), "collecting:", gc.isenabled(), message)
    self.close()

window._import_panels, window.MainWindow.complain = import_panels, complain
compiler.Compiler.start = lambda _: None
window.remember_file = lambda _: 1 / 0
sys.exit(launch.main())
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="moves the log by an XDG variable")
def test_the_window_comes_first_then_opens_its_file_and_logs_a_crash(tmp_path):
    (tmp_path / "plants.csv").write_text("size,kind\n1.5,a\n2.5,b\n")
    ended = subprocess.run(
        [sys.executable, "-c", LAUNCH, tmp_path / "plants.csv"],
        cwd=ROOT,
        env=os.environ | {"XDG_STATE_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode == 0, ended.stderr
    assert "heavy: []\nplants" in ended.stdout
    assert "collecting: False Something went wrong" in ended.stdout
    assert "ZeroDivisionError" in next(tmp_path.rglob("workbench.log")).read_text()


@pytest.mark.parametrize("arguments", [["--help"], ["stack"], ["stak", "file.csv"]])
def test_commands_options_and_slips_go_to_the_command_line(monkeypatch, arguments):
    monkeypatch.setattr(sys, "argv", ["ensemble-workbench", *arguments])
    monkeypatch.setattr(launch, "_run_command", lambda given: given)
    assert launch.main() == arguments


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_with_no_screen_it_says_so(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["ensemble-workbench"])
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert launch.main() == 2
    assert "no screen" in capsys.readouterr().err


@pytest.mark.slow
def test_a_command_has_one_thread_in_matrix_libraries_that_load_at_any_time():
    asking = """
import threadpoolctl
from workbench import cli, launch

def run(_):
    from workbench.engine.runtime.matrix_threads import ONE_MATRIX_THREAD
    with ONE_MATRIX_THREAD:
        import scipy.linalg
        print(max([1, *(one["num_threads"] for one in threadpoolctl.threadpool_info())]))

cli.run = run
launch.main()
"""
    many = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert (
        subprocess.check_output([sys.executable, "-c", asking, "stack"], env=many).strip() == b"1"
    )


def test_no_help_imports_qt_or_numba():
    asking = """
import contextlib, sys
from workbench import cli
kinds = [["study", kind] for kind in ("stack", "prune") if "study" in cli.COMMANDS]
for command in [[], *([name] for name in cli.COMMANDS), *kinds]:
    with contextlib.suppress(SystemExit):
        cli.run([*command, "--help"])
print("heavy:", sorted({"PySide6", "numba", "llvmlite", "pandas", "sklearn"} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", asking], cwd=ROOT, text=True)
    assert output.count("usage:") > len(cli.COMMANDS)
    assert output.endswith("heavy: []\n")


@pytest.mark.slow
def test_a_file_from_the_finder_opens(tmp_path):
    finder = f"""
from PySide6.QtGui import QFileOpenEvent
from workbench.gui import app
from workbench.gui.background import compiler
from workbench.gui.shell import window
compiler.Compiler.start = lambda _: None
window.MainWindow.open_file = lambda _, path: print("opening", path.name)
shown = app.open_window()
qApp.sendEvent(qApp, QFileOpenEvent({str(tmp_path / "plants.csv")!r}))
app.shut_down(shown, 0)
"""
    settings = os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", finder], cwd=ROOT, env=settings)
    assert output.strip() == b"opening plants.csv"
