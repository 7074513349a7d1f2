"""The projects that earlier releases wrote, in the real window."""

import pytest

from tests.engine.storage.test_released_formats import FOLDER, SECOND
from workbench.engine.projects.files import PROJECT


@pytest.mark.parametrize(
    ("path", "runs", "studies"),
    [(FOLDER / "trees.ewproject", 2, 0), (SECOND / "studies.ewproject", 1, 2)],
)
def test_it_opens_whole_and_can_be_saved_again(launch, settle, tmp_path, path, runs, studies):
    window = launch()
    window.open_file(path)
    settle()
    assert window.windowTitle().startswith(path.name)
    PROJECT.save(window.panels.project(), tmp_path / path.name)
    again = PROJECT.load(tmp_path / path.name)
    assert (len(again.runs), len(again.studies)) == (runs, studies)
