import os
import platform
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "installer/bootstrap.py"


@pytest.fixture
def commands(monkeypatch):
    """What the script would run."""
    called = []
    monkeypatch.setattr(subprocess, "call", lambda command, **_: called.append(command) or 0)
    monkeypatch.setattr(venv, "create", lambda folder, **_: folder.mkdir(exist_ok=True))
    monkeypatch.setattr(os, "environ", dict(os.environ))
    return called


@pytest.fixture
def script(tmp_path):
    (tmp_path / "installer").mkdir()
    (tmp_path / "pyproject.toml").write_text("first")
    return runpy.run_path(shutil.copy(SCRIPT, tmp_path / "installer"))


def test_packages_are_installed_only_when_something_new_is_needed(script, commands, tmp_path):
    install = script["install_python_packages"]
    installed = [install(testing) for testing in (False, False, True, True, False)]
    assert installed == [True, False, True, False, False]
    assert [command[-1] for command in commands] == [".", ".[test]"]
    (tmp_path / "pyproject.toml").write_text("second")
    install(False)
    assert len(commands) == 3


def test_a_failed_install_is_tried_again(script, commands, monkeypatch):
    with monkeypatch.context() as offline, pytest.raises(SystemExit, match="Set-up failed"):
        offline.setattr(subprocess, "call", lambda *_, **__: 1)
        script["install_python_packages"](False)
    script["install_python_packages"](False)
    assert len(commands) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_root_installs_the_libraries_and_others_get_the_line(script, commands, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: f"/usr/bin/{name}")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match="sudo apt-get install -y libegl1 libgl1"):
        script["install_system_packages"](["libegl1", "libgl1"])
    assert commands == []
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    script["install_system_packages"](["libegl1"])
    assert commands[-1][:2] + commands[-1][-1:] == ["apt-get", "install", "libegl1"]


def test_an_intel_mac_is_told_why_before_anything_is_fetched(script, commands, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    with pytest.raises(SystemExit, match="Intel processor: numba") as ended:
        script["main"](["run"])
    assert "network" not in str(ended.value) and commands == []


def test_only_debian_builds_for_another_system(script, commands, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(SystemExit, match="bundle windows"):
        script["main"](["bundle", "macos"])
    assert script["main"](["bundle", "windows"]) == 0
    assert commands == [[sys.executable, "-m", "installer.windows"]]


def test_every_check_runs_and_any_failure_fails_the_whole(script, monkeypatch):
    ran = []

    def call(command, **_):
        ran.append(command[0].name)
        return int(command[0].name == "mypy")

    monkeypatch.setattr(subprocess, "call", call)
    assert script["run_checks"]([]) == 1
    assert ran == ["ruff", "ruff", "mypy", "lint-imports", "pytest"]
