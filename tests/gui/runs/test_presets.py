"""Nothing stale outlives the choice of a preset, or the table that it was set for."""

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.gui.driving import drop, name_file, open_tab, pick
from tests.gui.forest import CELLS, NEW_CELLS, TALL
from tests.gui.stack.conftest import select
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.stacking.presets import PAPER

__all__ = ["select"]


@pytest.fixture
def open_table(window, tmp_path, settle):
    """Call it for a table with the same columns and classes each time."""

    def drop_file(name):
        (tmp_path / name).write_text(CELLS, encoding="utf-8")
        drop(window, tmp_path / name)
        settle()

    return drop_file


@pytest.mark.parametrize("kind", ["stack", "prune"])
@pytest.mark.parametrize("way_out", ["preset", "table"])
def test_a_test_file_and_named_columns_are_left_behind(
    window, open_table, click, select, shown, settle, tmp_path, kind, way_out
):
    open_table("first.csv")
    open_tab(window.panels, panel := getattr(window.panels, kind))
    choices, editors = panel.choices, panel.choices.form.editors
    fresh = choices.settings()
    click((choices if kind == "stack" else choices.form).advanced_button)
    select(editors["positive"], TALL)
    select(editors["test"], "Earlier, then later")
    select(editors["time_column"], "50%_a")
    select(editors["test"], "A separate test file")
    (tmp_path / "later.csv").write_text(NEW_CELLS, encoding="utf-8")
    click(choices.file_button)
    name_file(shown(QFileDialog), tmp_path / "later.csv")
    settle()
    assert choices.settings().test_table and choices.preset.currentIndex() == -1
    if way_out == "preset":
        select(choices.preset, "Recommended")
    else:
        open_table("second.csv")
    assert choices.settings() == fresh and choices.form.settings.test_table is None
    assert choices.preset.currentText() == "Recommended"


def test_the_papers_protocol_is_one_click_away_and_never_lingers(window, open_table, click, select):
    open_table("first.csv")
    open_tab(window.panels, window.panels.stack)
    choices = window.panels.stack.choices
    assert not choices.protocol_button.isVisible()
    for leave in (
        lambda: click(choices.protocol_button),
        lambda: select(choices.preset, "Recommended"),
        lambda: open_table("second.csv"),
    ):
        select(choices.preset, "As in Lanes et al.")
        click(choices.protocol_button)
        assert choices.settings() == PAPER.changed(protocol="paper") and choices.warning.isVisible()
        assert choices.preset.currentText() == "As in Lanes et al."
        leave()
        assert choices.settings().protocol == "nested" and not choices.warning.text()


def test_a_study_gets_the_papers_whole_presets(window, click, select):
    window.show_study()
    choices = window.panels.study.choices
    select(choices.preset, "As in Lanes et al.")
    click(choices.protocol_button)
    assert choices.study(()).settings == PAPER.changed(protocol="paper")
    choices.kinds["prune"].click()
    pick(choices.preset, "As in the paper")
    settings = choices.study(()).settings
    assert settings == PRESETS["paper"] and not choices.protocol_button.isVisible()
    assert settings.repeats == 30
    assert settings.methods == (
        "reduced-error",
        "kappa",
        "complementarity",
        "margin-distance",
        "ea",
    )
