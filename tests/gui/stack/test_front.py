from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from workbench.engine.evaluation.history import setting_texts
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import HINDSIGHT
from workbench.gui.predict.offers import offers_of
from workbench.report.methods import run_methods
from workbench.report.rerun import command
from workbench.report.views.registry import report_blocks
from workbench.report.views.stacking import gain, scores


@pytest.fixture
def pick(qtbot, settle):
    def click_point(plot, point):
        qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(point))
        settle()

    return click_point


@pytest.mark.slow
def test_a_click_gives_the_smaller_stack(
    quick, run, open_page, pick, select, settle, untick, qtbot
):
    panel = quick("Balance scale")
    whole = run(panel)
    page = open_page(panel, "What if")
    plot = page.front.plot
    assert plot.selected is plot.front[-1] and plot.selected.score == whole.score

    pick(plot, smallest := plot.front[0])
    result, past = panel.result, panel.history.current
    assert (result.score, plot.selected, len(result.kept())) == (smallest.score, smallest, 1)
    assert (HINDSIGHT in result.verdict) == (smallest.prune != "auto")
    assert f"--prune={smallest.prune}" in command(past)
    assert "Pareto search" in str(run_methods(past))
    table = next(
        b for b in report_blocks(result, Progress()) if "Smaller" in getattr(b, "title", "")
    )
    assert table.strong == 0
    saved = keep_stack(result, past.source, past.recipe, Progress())
    assert tuple(member.learner for member in saved.model.members) == smallest.members
    assert offers_of(past)[0].title == "The pruned stack"
    assert setting_texts(past)["Prune the stack"].startswith("to ")
    assert sum(row[0].text.endswith(" *") for row in scores(result).rows) == 2
    assert "all 3 members" in gain(result).text and "all 3" not in gain(whole).text

    select(page.front.axis, "By prediction time")
    settle()
    qtbot.keyClick(plot, Qt.Key.Key_End)
    settle()
    assert not panel.result.pruned and panel.result.hindsight
    pick(plot, next(point for point in plot.front if point.prune == "auto"))
    assert panel.result.pruned and not panel.result.hindsight
    assert [one.name for one in panel.history.runs] == ["Run 1", "Run 1, pruned"]

    kept = [own.learner for own in panel.result.kept()]
    untick(page.members, whole.settings.members.index(back := panel.result.pruned[0]))
    assert (set(panel.result.settings.members), panel.result.settings.prune) == ({*kept, back}, "")
    for _ in range(4):
        panel.history.undo_stack.undo()
    settle()
    assert panel.result is whole and plot.selected.prune == ""


@pytest.mark.slow
def test_what_cannot_be_pruned_or_timed_says_why(quick, run, open_page, untick, settle):
    panel = quick()
    result = run(panel)
    page = open_page(panel, "What if")
    untimed = tuple(replace(own, seconds_a_row=0.0) for own in result.stored)
    page.show_result(replace(result, stored=untimed))
    settle()
    assert page.front.plot.isVisible() and not page.front.axis.isEnabled()
    for member in (0, 1):
        untick(page.members, member)
    assert "cannot be pruned" in page.front.message.text() and not page.front.plot.isVisible()


def test_restored_pruning_is_in_view_and_its_times_stay_with_their_members(quick, click, window):
    choices, study = quick().choices, window.panels.study.choices
    usual = choices.settings()
    assert not choices.unprune_button.isVisible()

    choices.set_settings(usual.changed(prune="50:nb=50,c45=50,discriminant=100"))
    assert "pruned to at most 25.0% of the prediction time" in choices.summary.text()
    assert not study.study(()).settings.prune and "prediction time" in study.warning.text()
    click(choices.members.ticks["nb"], QPoint(8, 10))
    assert not choices.settings().prune and "is pruned" not in choices.summary.text()

    choices.set_settings(usual.changed(prune="auto"))
    click(choices.members.ticks["nb"], QPoint(8, 10))
    assert study.study(()).settings.prune == "auto" and "is pruned" in study.summary.text()
    click(choices.unprune_button)
    assert not choices.settings().prune and "is pruned" not in study.summary.text()
