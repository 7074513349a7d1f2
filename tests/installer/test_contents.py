"""What can be known of a bundle without building one. installer/check.py tries a built one."""

import ast
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from installer import contents, licences
from installer.names import INSTALLER, OWN_FILES, ROOT
from workbench.engine.projects.files import MODEL, PROJECT


def test_modules_that_are_imported_by_name_are_found():
    found = contents.modules_imported_by_name()
    assert {"workbench", "workbench.cli.stack", "workbench.gui.shell.projects.keeper"} <= set(found)


def test_nothing_that_the_program_imports_is_left_out():
    imported = set()
    for file in (ROOT / "workbench").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                home = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported.update(f"{home}{alias.name}." for alias in node.names)
    assert "sklearn.datasets.load_svmlight_file." in imported
    left_out = tuple(f"{module}." for module in contents.UNUSED_MODULES)
    assert not [name for name in imported if name.startswith(left_out)]


@pytest.mark.parametrize(
    ("place", "used"),
    [
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/plugins/imageformats/qsvg.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/plugins/iconengines/libqsvgicon.dylib", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/translations/qt_de.qm", False),
        ("PySide6/opengl32sw.dll", False),
        ("numba-0.68.1.dist-info/METADATA", True),
        ("ensemble_workbench-0.1.0.dist-info/direct_url.json", False),
        ("sklearn/datasets/data/iris.csv", False),
        ("workbench/resources/examples/iris.csv", True),
    ],
)
def test_each_system_keeps_its_own_parts(place, used):
    assert contents.is_used(place) == used


def test_a_library_brings_its_licence_or_stops_the_build(monkeypatch, tmp_path):
    monkeypatch.setattr(licences, "BUILD", tmp_path)
    monkeypatch.setattr(licences, "packages_distributions", lambda: {"numba": ["numba"]})
    bundled = [("numba.core", "", "PYMODULE")]
    licences.gather_licences(bundled)
    assert "Anaconda" in (tmp_path / f"licences/numba {version('numba')}/LICENSE").read_text()
    assert (tmp_path / "licences/Qt/LGPL-3.0.txt").exists()
    monkeypatch.setattr(licences, "_licence_files", lambda _: {})
    with pytest.raises(SystemExit, match="its licence was not found"):
        licences.gather_licences(bundled)


def test_every_system_opens_the_program_s_own_files():
    assert set(OWN_FILES) == {PROJECT.suffix, MODEL.suffix}
    for recipe in ("nsis/entries.nsh", "linux/file-types.xml"):
        assert all(f'{suffix}"' in (INSTALLER / recipe).read_text() for suffix in OWN_FILES)


@pytest.mark.skipif(sys.platform != "linux", reason="a shell script")
def test_the_menu_entry_is_added_from_an_awkward_folder_and_removed(tmp_path):
    folder = shutil.copytree(INSTALLER / "linux", tmp_path / 'été "50%" $x')
    (folder / "ensemble-workbench.svg").touch()
    home = tmp_path / "home"
    settings = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    subprocess.run([folder / "add-to-menu"], env=settings, check=True)
    entry = (home / ".local/share/applications/ensemble-workbench.desktop").read_text("utf-8")
    assert rf'Exec="{tmp_path}/été \\"50%%\\" \\$x/ensemble-workbench" %f' in entry
    subprocess.run([folder / "add-to-menu", "--remove"], env=settings, check=True)
    assert not list(home.rglob("ensemble-workbench*"))


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_is_sound():
    subprocess.run(["actionlint"], cwd=ROOT, check=True)
