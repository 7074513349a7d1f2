import os
from argparse import Namespace
from pathlib import Path

import pytest

from workbench import cli
from workbench.cli.wildcards import expand_wildcards


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := Path("data [1]")).mkdir()
    for name in ("B.csv", "a.csv", "~$a.csv", ".hidden.csv", "notes.txt"):
        (folder / name).write_text("size,kind\n1.5,oak\n2.5,elm\n")


@pytest.mark.parametrize("pattern", ["data [1]/*.csv", "data*/?.csv", "{here}/data [1]/*.csv"])
def test_a_pattern_gives_the_files_that_it_matches_in_order(pattern):
    given = Namespace(files=[Path("first.csv"), Path(pattern.format(here=Path.cwd()))])
    expand_wildcards(given)
    assert [path.name for path in given.files] == ["first.csv", "a.csv", "B.csv"]
    assert all(path.is_file() for path in given.files[1:])


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["inspect", "data*/a*"], 0, "kind"),
        (["inspect", "data*/*.csv"], 2, "matches 2 files"),
        (["study", "stack", "data*/*.arff", "--output=out"], 2, "No file matches"),
        (["inspect", "data**/a.csv/x"], 2, "No file matches"),
    ],
)
def test_commands_expand_their_inputs(capsys, words, status, said):
    assert cli.run(words) == status
    assert said in "".join(capsys.readouterr())


def test_outputs_and_other_values_stay_as_typed():
    typed = {"out": Path("data*/a*"), "output": Path("data*"), "missing": "*"}
    expand_wildcards(given := Namespace(**typed))
    assert vars(given) == typed


@pytest.mark.skipif(os.name == "nt", reason="no name can hold a wildcard there")
def test_a_file_with_a_wildcard_in_its_name_is_that_file():
    (odd := Path("data [1]/?.csv")).touch()
    expand_wildcards(given := Namespace(file=odd))
    assert given.file == odd
