import ast
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import workbench
from tests.held_files import as_on_windows
from workbench.engine.runtime import atomic
from workbench.engine.runtime.atomic import check_writable, remove, replacing, write_atomically
from workbench.engine.runtime.errors import Held, Stopped, Unwritable


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "table.csv").write_text("old")
    return path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "act",
    [lambda path: write_atomically(path, ["new"]), check_writable, remove],
    ids=["write", "check", "remove"],
)
def test_a_file_that_stays_open_is_refused_with_what_to_close(table, act):
    waits = []
    with as_on_windows(waits.append) as opened:
        opened[table] = table.open()
        with pytest.raises(Held, match=r"table\.csv.*such as Excel\. Close it.*another name"):
            act(table)
    assert 1 < sum(waits) < 3
    assert contents(table.parent) == {"table.csv": "old"}


def test_a_file_that_is_held_for_a_moment_is_replaced(table):
    with as_on_windows(lambda _: opened[table].close()) as opened:
        check_writable(table)
        opened[table] = table.open()
        write_atomically(table, ["new"])
    assert contents(table.parent) == {"table.csv": "new"}


def test_a_draft_that_an_antivirus_holds_is_waited_for(table):
    with as_on_windows(lambda _: opened[draft].close()) as opened:
        with pytest.raises(Stopped), replacing(table) as draft:
            opened[draft] = draft.open()
            raise Stopped
        assert contents(table.parent) == {"table.csv": "old"}
        with replacing(table) as draft:
            draft.write_text("new")
            opened[draft] = draft.open()
    assert contents(table.parent) == {"table.csv": "new"}


def test_a_read_only_file_is_named_as_one_and_leaves_no_draft(table):
    table.chmod(0o444)
    if os.name == "nt" and os.environ.get("USERNAME") == "root":
        pytest.skip("Wine lets root replace any file")
    with as_on_windows(), pytest.raises(Held, match="marked read-only"):
        write_atomically(table, ["new"])
    assert contents(table.parent) == {"table.csv": "old"}


def test_no_other_program_is_blamed_for_another_fault(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for name in ("folder.csv", "absent/table.csv"):
        with as_on_windows(), pytest.raises(Unwritable) as refused:
            write_atomically(tmp_path / name, ["new"])
        assert refused.type is Unwritable


@pytest.mark.parametrize("supported", [True, False])
def test_macos_flushes_the_drive_before_the_old_file_goes(table, monkeypatch, supported):
    flushes = []

    def control(_, request):
        if not supported:
            raise OSError(45, "Operation not supported")
        flushes.append((request, table.read_text()))

    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=control, F_FULLFSYNC="full"))
    monkeypatch.setattr(os, "fsync", lambda _: flushes.append(("plain", table.read_text())))
    write_atomically(table, ["new"])
    assert (flushes, table.read_text()) == ([("full" if supported else "plain", "old")], "new")


def test_nothing_trusts_what_hangs_or_lies_on_windows():
    """There, os.access calls any folder writable, and tempfile believes it and tries for good."""
    for file in Path(workbench.__file__).parent.rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        assert "os.access" not in source, file
        for node in ast.walk(ast.parse(source if "tempfile" in source else "")):
            assert not (isinstance(node, ast.keyword) and node.arg == "dir"), file
