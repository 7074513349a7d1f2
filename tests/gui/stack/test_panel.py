import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialogButtonBox

from workbench.engine.progress import Progress
from workbench.gui.forms import FormDialog


@pytest.fixture
def keep_only(click):
    def untick_others(learners, *names):
        for name, tick in learners.ticks.items():
            if tick.isChecked() and name not in names:
                click(tick, QPoint(8, tick.height() // 2))

    return untick_others


def test_ticks_and_parameters_reach_the_run(visit, click, keep_only, shown, settle):
    panel = visit("stack")
    keep_only(panel.choices.members, "nb", "rf")
    keep_only(panel.choices.metas, "rf")
    click(panel.choices.members.edit_buttons["rf"])
    dialog = shown(FormDialog)
    dialog.form.editors["trees"].setValue(7)
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    click(panel.run_button)
    settle()
    settings = panel.result.settings
    assert [member.name for member in settings.members] == ["nb", "rf"]
    assert (settings.members[1].trees, settings.metas[0].trees) == (7, 100)
    assert "7" in panel.choices.members.edit_buttons["rf"].toolTip()


def test_other_learners_wait_behind_a_link_and_stay_once_ticked(visit, click):
    members = visit("stack").choices.members
    other, *rest = [tick for tick in members.ticks.values() if not tick.isChecked()]
    assert not other.isVisible()
    click(members.more_button)
    click(other, QPoint(8, other.height() // 2))
    click(members.more_button)
    assert other.isVisible()
    assert not any(tick.isVisible() for tick in rest)
    assert other.text() in [learner.title for learner in members.chosen]


def test_with_no_member_ticked_it_says_what_to_do(visit, click, keep_only):
    panel = visit("stack")
    keep_only(panel.choices.members)
    click(panel.run_button)
    assert panel.notice.isVisible()
    assert "at least one" in panel.notice.text()


def test_the_views_fill_in_before_the_run_ends(qtbot, visit, click, settle, monkeypatch):
    panel, seen, report = visit("stack"), threading.Event(), Progress.report

    def hold_at_the_first_fold(progress, fraction, message, partial=None):
        report(progress, fraction, message, partial)
        if partial:
            seen.wait(20)

    monkeypatch.setattr(Progress, "report", hold_at_the_first_fold)
    click(panel.run_button)
    qtbot.waitUntil(lambda: "folds tested" in panel.accuracy.progress.text(), timeout=180_000)
    stack, _heading, first_member, *_ = panel.accuracy.table.texts()
    texts = [tile.text for tile in panel.pairs.heat_map.tiles.values()]
    measures = panel.measures.table.texts()
    seen.set()
    settle()
    assert stack == ["Stack"]
    assert first_member[-1].endswith("%")
    assert all(texts)
    assert all(len(row) == 4 for row in measures)


def test_the_papers_protocol_is_called_optimistic_wherever_it_shows(qtbot, visit, click, settle):
    panel = visit("stack")
    protocol = panel.choices.form.editors["protocol"]
    qtbot.keyClick(protocol, Qt.Key.Key_Down)
    assert panel.choices.warning.isVisible()
    click(panel.run_button)
    settle()
    qtbot.keyClick(protocol, Qt.Key.Key_Up)  # The result keeps its own protocol.
    names = [row[0] for row in panel.accuracy.table.texts()]
    for words in (panel.headline.text(), panel.accuracy.gain.text(), names[0], names[8]):
        assert "optimistic" in words


def test_the_heat_map_follows_the_chosen_measure(qtbot, visit, click, settle):
    panel = visit("stack")
    click(panel.run_button)
    settle()
    qtbot.keyClicks(panel.pairs.measure, "Q")
    q = panel.result.members.diversity.pairs["q"]
    assert panel.pairs.heat_map.tiles[2, 4].text == f"{q[2, 4]:.2f}"


def test_undefined_measures_come_with_their_reason(visit, click, keep_only, settle):
    panel = visit("stack")
    keep_only(panel.choices.members, "nb")
    click(panel.run_button)
    settle()
    assert {row[1] for row in panel.measures.table.texts()} == {"undefined"}
    assert panel.measures.reason.isVisible()
    assert "two different members" in panel.measures.reason.text()


def test_advanced_settings_unfold_without_being_clipped(qtbot, visit, click):
    choices = visit("stack").choices
    assert not choices.form.editors["seed"].isVisible()
    click(choices.form.advanced_button)
    qtbot.wait(20)
    assert choices.form.editors["seed"].isVisible()
    assert choices.width() <= choices.parentWidget().width()
