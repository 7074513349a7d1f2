import os
import subprocess
import sys

import openpyxl
import pytest

from tests.samples import mixed_samples, table_of
from workbench import cli
from workbench.engine.data.reading import read_table
from workbench.engine.data.writing import write_table


@pytest.fixture(autouse=True)
def _data(tmp_path, monkeypatch):
    write_table(table_of(mixed_samples(60)), tmp_path / "data.csv")
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_figures_need_no_screen(tmp_path, pytestconfig):
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    options = ["--pool-size=5", "--repeats=1", "--report=a.pdf"]
    ended = subprocess.run(
        [sys.executable, pytestconfig.rootpath / "main.py", "prune", "data.csv", *options],
        env={name: value for name, value in os.environ.items() if name not in screens},
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_the_report_repeats_the_options_that_were_given():
    options = ["--target=x4", "--group=x3", "--missing=-999"]
    outputs = ["--report=a.XLSX", "--predictions=rows.csv"]
    assert cli.run(["stack", "./data.csv", "--learners=nb", *options, *outputs]) == 0
    words = " ".join(row[1] for row in openpyxl.load_workbook("a.XLSX")["Report"].values).split()
    assert {"data.csv", "'x4'", *options} <= set(words)
    assert "predicted by NB" in [column.name for column in read_table("rows.csv").columns]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("stack absent.csv --report a.odt", "must end in .html, .docx, .pdf or .xlsx"),
        ("prune absent.csv --report nowhere/a.pdf", "cannot be written"),
        ("stack a.xlsx --report a.xlsx", "is an input"),
        ("stack absent.csv --predictions a.txt", "must end in"),
        ("stack data.csv --threshold 0.4", "needs two classes"),
        ("stack data.csv --threshold 40", "from 0 to 1"),
        ("prune data.csv --set cart.depth=2", "Name them with --learners"),
    ],
)
def test_a_slip_is_refused_before_the_run(capsys, words, message):
    assert cli.run(words.split()) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert message in printed.err
