import errno
import io
import os
import subprocess
import sys

import pytest

from workbench.cli import streams

NAMES = "ρ Łódź"
PRINTING = f"""
import sys
from workbench import cli, launch

def run(_):
    for stream in (sys.stdout, sys.stderr):
        stream.writelines([{NAMES!a} + "\\n"] * int(sys.argv[2]))
    open("finished", "w").close()
    return 0

for stream in (sys.stdout, sys.stderr):
    stream.reconfigure(encoding="cp1252")  # as on Windows
launch._run_command = run
sys.exit(launch.main())
"""


@pytest.fixture
def run(tmp_path, pytestconfig):
    def printing(lines, **streams):
        settings = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath), "PYTHONIOENCODING": ""}
        command = [sys.executable, "-c", PRINTING, "stack", str(lines)]
        streams = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE) | streams
        return subprocess.run(command, cwd=tmp_path, env=settings, timeout=120, **streams)

    return printing


def test_redirected_output_is_utf_8(run):
    ended = run(1)
    assert ended.returncode == 0
    assert ended.stdout == ended.stderr == f"{NAMES}{os.linesep}".encode()


@pytest.mark.parametrize("lines", [1, 10_000])
def test_a_closed_pipe_ends_quietly_once_the_work_is_done(run, tmp_path, lines):
    reading, writing = os.pipe()
    os.close(reading)
    ended = run(lines, stdout=writing)
    os.close(writing)
    assert ended.returncode == 1 and (tmp_path / "finished").exists()
    assert set(ended.stderr.decode().splitlines()) == {NAMES}


@pytest.mark.parametrize(
    ("number", "status", "said"),
    [(errno.EINVAL, 1, ""), (errno.ENOSPC, 2, "The output cannot be written: why.\n")],
    ids=["closed pipe on Windows", "full disk"],
)
def test_only_a_loss_of_output_is_complained_of(monkeypatch, number, status, said):
    raw = streams._Redirected(os.devnull, "w")
    raw.failure = OSError(number, "why")
    with io.TextIOWrapper(io.BufferedWriter(raw)) as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        patch.setattr(sys, "stderr", complaints := io.StringIO())
        assert (streams.status_of_output(), complaints.getvalue()) == (status, said)
