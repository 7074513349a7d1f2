"""Set up Ensemble Workbench in .venv, with nothing but Python, then open it or test it.

python3 installer/bootstrap.py run [FILE]         opens the window
python3 installer/bootstrap.py test [ARGUMENTS]   runs the checks; `test tests` adds the longest
python3 installer/bootstrap.py bundle             builds this system's installer, into dist/
python3 installer/bootstrap.py bundle windows     builds Windows' installer on Debian, under Wine
python3 installer/bootstrap.py libraries          only installs what Qt needs on Linux
"""

from __future__ import annotations  # So that an old Python gets as far as being told so.

import ctypes
import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")

# What Qt loads on Linux, and the Debian package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}

NO_INTEL_MAC = (
    "Ensemble Workbench cannot run on a Mac with an Intel processor: numba, the library that "
    "compiles its learners, is no longer made for one. Use Windows, Linux, or a Mac with Apple "
    "silicon.\nIf this Mac has Apple silicon, then this Python is for Intel and runs under "
    "Rosetta. Get one from python.org, and run this command with it."
)

CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
# A file's tests stay on one core, since they share fixtures that are slow to make.
# Sorted by their number of tests, the slowest files would come last, and leave a core idle.
PYTEST = [
    "pytest",
    "--numprocesses=auto",
    "--maxprocesses=4",
    "--dist=loadfile",
    "--no-loadscope-reorder",
]
LONGEST_TESTS = (
    "tests/gui/endurance",
    "tests/gui/test_every_widget.py::test_with_results_and_in_every_dialog",
    "tests/cli/test_traps.py",
    "tests/engine/learners/test_against_weka.py",
)
"""Left out unless tests are named, so that a run from scratch takes under 15 minutes on 2 cores."""


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in ("run", "test", "bundle", "libraries"):
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Ensemble Workbench needs Python 3.11 or later. Get it from python.org.")
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        sys.exit(NO_INTEL_MAC)
    if arguments[0] == "bundle" and arguments[1:]:
        if arguments[1:] != ["windows"] or sys.platform == "darwin":
            sys.exit("The only bundle for another system is `bundle windows`, on Debian.")
        if sys.platform == "linux":
            return subprocess.call([sys.executable, "-m", "installer.windows"], cwd=ROOT)
    testing = arguments[0] == "test"
    if sys.platform == "linux":
        on_wayland = arguments[0] == "run" and os.environ.get("WAYLAND_DISPLAY")
        install_system_packages(missing_system_packages(needs_x11=not (testing or on_wayland)))
    if arguments[0] == "libraries":
        return 0
    if arguments[0] == "bundle":
        return build_bundle()
    if install_python_packages(testing) or testing:
        compile_kernels()
    if testing:
        return run_checks(arguments[1:])
    return subprocess.call([PROGRAMS / "python", ROOT / "main.py", *arguments[1:]])


def missing_system_packages(needs_x11: bool) -> list[str]:
    missing = []
    for library, package in (QT_LIBRARIES | (X11_LIBRARIES if needs_x11 else {})).items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if not importlib.util.find_spec("ensurepip"):  # Debian's own Python comes without it.
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def install_system_packages(packages: list[str]) -> None:
    if not packages:
        return
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        sys.exit(f"Install the libraries that Debian calls {names}, then run this command again.")
    if sys.platform == "linux" and os.geteuid() != 0:
        sys.exit(
            "Some system libraries are missing. Run this line, then this command again:\n\n"
            f"    sudo apt-get update && sudo apt-get install -y {names}\n"
        )
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    subprocess.call(["apt-get", "update"])  # One broken source need not stop the install.
    install(["apt-get", "install", "-y", "--no-install-recommends", *packages])


def install_python_packages(testing: bool) -> bool:
    """Return whether there was anything to install."""
    # A stamp is written last, so that an interrupted set-up is taken up again. It covers the
    # folder and Python too, since an environment survives neither a move nor an upgrade.
    home = f"{ROOT} {sys.version_info[:2]}"
    home_stamp = VENV / "made-for"
    if not has_stamp(home_stamp, home):
        print(f"Setting up in {VENV}. This needs the network, and happens once.", flush=True)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt", clear=home_stamp.exists())
        home_stamp.write_text(home, encoding="utf-8")
    wanted = requirements_digest()
    with_tests, without_tests = VENV / "installed-to-test", VENV / "installed-to-run"
    stamp = with_tests if testing else without_tests
    if has_stamp(stamp, wanted) or has_stamp(with_tests, wanted):
        return False
    install_project(PROGRAMS, ".[test]" if testing else ".")
    stamp.write_text(wanted, encoding="utf-8")
    return True


def requirements_digest() -> str:
    return hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()


def install_project(programs: Path, requirement: str) -> None:
    pip = [str(programs / "python"), "-m", "pip", "--disable-pip-version-check"]
    install([*pip, "install", "--editable", requirement])


def build_bundle() -> int:
    """In an environment of its own, or PyInstaller would take in whatever else is installed."""
    if sys.platform == "linux" and not shutil.which("objdump"):
        install_system_packages(["binutils"])
    programs = ROOT / "build" / "environment" / PROGRAMS.name
    venv.create(programs.parent, with_pip=True, symlinks=os.name != "nt", clear=True)
    install_project(programs, ".[bundle]")
    return subprocess.call([programs / "python", "-m", "installer.build"], cwd=ROOT)


def compile_kernels() -> None:
    """If this fails, the program compiles what it needs when it needs it."""
    print("Preparing the learners for this computer.", flush=True)
    subprocess.call([PROGRAMS / "python", "-m", "workbench.engine.warmup"], cwd=ROOT)


def has_stamp(file: Path, text: str) -> bool:
    return file.exists() and file.read_text(encoding="utf-8") == text


def install(command: list[str]) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit("Set-up failed, for the reason above. Check the network, and try again.")


def run_checks(pytest_arguments: list[str]) -> int:
    failed = []
    pytest_arguments = pytest_arguments or [f"--deselect={name}" for name in LONGEST_TESTS]
    for program, *options in (*CHECKS, [*PYTEST, *pytest_arguments]):
        name = " ".join([program, *options])
        print(f"\n== {name}", flush=True)
        if subprocess.call([PROGRAMS / program, *options], cwd=ROOT):
            failed.append(name)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
