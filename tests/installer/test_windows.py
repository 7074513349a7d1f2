"""The installer, made from a small stand-in for the frozen program."""

import io
import shutil
import struct
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from installer import windows
from installer.names import COMMAND, INSTALLER, TITLE
from installer.wine import Wine

STAND_IN = """
import sys
print("The self-test passed.")
for option, name in zip(sys.argv, sys.argv[1:]):
    if option in ("--report", "--output"):
        open(name, "w").close()
"""
WINE = Wine("test")


def executable():
    """pip's launcher, which runs the archive at its end with the Python named before that."""
    launcher = Path(find_spec("pip").origin).parent / "_vendor/distlib/t64.exe"
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as script:
        script.writestr("__main__.py", STAND_IN)
    return launcher.read_bytes() + f'#!"Z:{WINE.program}"\n'.encode() + archive.getvalue()


def icon():
    picture = struct.pack("<3i2H6i", 40, 1, 2, 1, 32, *[0] * 6) + bytes(8)
    return struct.pack("<3H4B2H2I", 0, 1, 1, 1, 1, 0, 0, 1, 32, len(picture), 22) + picture


@pytest.fixture
def setup(tmp_path):
    if not shutil.which("makensis"):
        pytest.skip("needs NSIS")
    files = {f"{name}.exe": executable() for name in (TITLE, COMMAND)}
    files |= {
        "_internal/python311.dll": b"1",
        "_internal/a b/$é/LICENSE": b"2",
        "_internal/.x": b"",
    }
    for name, content in files.items():
        (file := tmp_path / "frozen" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    (tmp_path / "icon.ico").write_bytes(icon())
    windows.make_setup(tmp_path / "stand-in.exe", tmp_path / "frozen", tmp_path / "icon.ico")
    return tmp_path / "stand-in.exe"


@pytest.mark.parametrize(
    ("version", "numbers"),
    [("0.2.0", (0, 2, 0, 0)), ("1.10rc2", (1, 10, 0, 0)), ("2.0.1.dev3", (2, 0, 1, 0))],
)
def test_a_version_becomes_four_numbers(version, numbers):
    assert windows.version_numbers(version) == numbers


def test_the_recipe_gives_an_installer_that_asks_for_no_administrator(setup):
    content = setup.read_bytes()
    assert b'level="asInvoker"' in content
    assert f"{TITLE} installer".encode("utf-16-le") in content


@pytest.mark.slow
@pytest.mark.skipif(
    sys.platform != "linux" or not WINE.is_set_up, reason="needs `python3 -m installer.wine -V`"
)
def test_it_installs_upgrades_and_uninstalls_under_wine(setup, capfd):
    assert WINE.python([str(INSTALLER / "check.py"), f"Z:{setup}"]) == 0
    assert "passed every check" in capfd.readouterr().out
