"""Names, reasons, Tab order and fit, in every view and dialog, on a small screen with wide text."""

import threading

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QToolButton,
    QWidget,
)

from tests.gui.driving import action, drop
from tests.gui.fitting import HALF_SCREEN, misfits
from tests.gui.walking import entries, faults, pages, views
from tests.gui.widget_tree import in_view
from tests.studies import write_set
from workbench.engine.catalogue import LEARNERS, learners_named
from workbench.engine.data.recipe.learned import Discretise
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.pruning.run import run_prune
from workbench.engine.study.definition import PruneOptions
from workbench.gui.widgets.dialog import Dialog
from workbench.gui.widgets.enabling import allow

CELLS = "size,mass,site,kind\n" + "".join(
    f"{row % 7 + row % 2 * 2.5},{row * 37 % 11 + 0.5},{'xyz'[row % 3]},{'ab'[row % 2]}\n"
    for row in range(60)
)
NOTICE = "This notice is long enough to take two lines of room from the views below it. " * 2


@pytest.fixture(autouse=True)
def _small_screen_and_wide_font(qapp, monkeypatch):
    area = QRect(QPoint(), HALF_SCREEN)
    monkeypatch.setattr("workbench.gui.widgets.screen.free_area", lambda _: area)
    usual, wide = qapp.font(), QFont(qapp.font())
    wide.setStretch(115)
    widths = [QFontMetrics(font).horizontalAdvance(NOTICE) for font in (wide, usual)]
    assert widths[0] / widths[1] == pytest.approx(1.15, abs=0.02)
    qapp.setFont(wide)
    yield
    qapp.setFont(usual)


@pytest.fixture
def opened(window, tmp_path, settle):
    """The panels, with a small table and quick settings."""
    (tmp_path / "nests.csv").write_text(CELLS)
    drop(window, tmp_path / "nests.csv")
    settle()
    stack, prune = window.panels.stack.choices, window.panels.prune.choices
    stack.set_settings(stack.settings().changed(members=learners_named("nb,c45"), folds=3))
    prune.set_settings(prune.settings().changed(pool_size=10, repeats=2))
    return window.panels


def run(panels, panel, settle):
    panels.setCurrentWidget(panel)
    panel.run()
    settle()
    assert panel.result, panel.notice.text()


def faults_under_a_notice(window):
    panels = window.panels
    for notice in (panels.data.views.notice, panels.predict.file.saved):
        notice.say(NOTICE)
    for panel in (panels.stack, panels.prune, panels.study):
        panel.notice.say(NOTICE)
    return faults(window)


def faults_of_every_page(window, settle):
    return {fault for _ in views(window.panels, settle) for fault in faults_under_a_notice(window)}


def our_dialogs(base=QDialog):
    for kind in base.__subclasses__():
        if kind.__module__.startswith("workbench") and not kind.__subclasses__():
            yield kind
        yield from our_dialogs(kind)


def test_the_walk_finds_each_kind_of_fault(qtbot):
    qtbot.addWidget(window := QWidget())
    row, buttons = QHBoxLayout(window), [QPushButton(words) for words in ("A", "B", "C", "Off")]
    for widget in (*buttons, QLineEdit()):
        row.addWidget(widget)
    buttons[3].setEnabled(False)
    buttons[1].setFixedWidth(9)
    QWidget.setTabOrder(buttons[0], buttons[2])
    window.show()
    kinds = {fault.partition(":")[0] for fault in faults(window)}
    assert kinds == {
        "No accessible name",
        "Off, and does not say why",
        "Cut off",
        "Tab goes backwards",
    }


def test_a_control_gets_its_own_tooltip_back(qtbot):
    qtbot.addWidget(button := QPushButton(toolTip="Usual"))
    for why_not in ("First", "<b>Second</b>"):
        allow(button, False, why_not)
    assert "&lt;b&gt;Second" in button.toolTip()
    assert not button.isEnabled()
    allow(button, True, "First")
    assert (button.isEnabled(), button.toolTip()) == (True, "Usual")


def test_with_no_table(window, settle):
    found = faults(window)
    window.show_tab(window.panels.indexOf(window.panels.predict))
    window.show_help()
    found |= faults(window.help) | faults_of_every_page(window, settle)
    assert not found, "\n".join(sorted(found))


@pytest.mark.slow
def test_each_empty_panel_offers_a_next_step(window, opened, settle):
    for tab in range(opened.count()):
        opened.setCurrentIndex(tab)
        buttons = [b for b in in_view(window, QPushButton) if b.property("look") == "primary"]
        assert any(button.isEnabled() for button in buttons), opened.tabText(tab)
    found = faults_of_every_page(window, settle)
    assert not found, "\n".join(sorted(found))


@pytest.mark.slow
def test_while_runs_are_going(qtbot, window, opened, settle, monkeypatch):
    go_on, fit = threading.Event(), NaiveBayes.fit
    monkeypatch.setattr(NaiveBayes, "fit", lambda *given: go_on.wait() and fit(*given))
    run(opened, opened.prune, settle)
    monkeypatch.setattr(
        "workbench.gui.prune.panel.run_prune", lambda *given: go_on.wait() and run_prune(*given)
    )
    try:
        opened.stack.run()
        opened.prune.run()
        found = faults(window)
        opened.setCurrentWidget(opened.stack)
        found |= faults(window)
        assert not found, "\n".join(sorted(found))
        assert opened.stack.job and opened.prune.job
    finally:
        go_on.set()
        settle()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["stack", "prune"])
def test_with_a_finished_study(window, opened, tmp_path, settle, kind):
    window.show_study([write_set(tmp_path / f"{seed}.csv", seed) for seed in range(3)])
    study = opened.study
    study.choices.set_choices(kind, PruneOptions(ablation=True, noise=True, noise_repeats=2))
    settle()
    run(opened, study, settle)
    found = {fault for _ in views(study, settle) for fault in faults_under_a_notice(window)}
    assert not found, "\n".join(sorted(found))


@pytest.mark.slow
def test_with_results_and_in_every_dialog(window, opened, tmp_path, settle):
    found, met = set(), set()

    def look_at_dialogs():
        settle()
        for dialog in [one for one in window.findChildren(QDialog) if one.isVisible()]:
            if not isinstance(dialog, QFileDialog | QMessageBox):
                met.add(type(dialog))
                found.update(*(faults(dialog) for _ in pages(dialog, settle)))
            dialog.reject()

    opened.workspace.add(Discretise(method="fayyad-irani"))
    for panel in (opened.stack, opened.stack, opened.prune):
        run(opened, panel, settle)
    for panel in (opened.stack, opened.prune):
        panel.layers.show_layers([(0.5, 0.75)])
    opened.setCurrentWidget(opened.predict)
    (tmp_path / "new.csv").write_text(CELLS.replace("kind", "sort"))
    drop(window, tmp_path / "new.csv")
    pressed = set()
    for _ in views(opened, settle):
        found |= faults_under_a_notice(window)
        for button in in_view(window, QPushButton):
            if button.text().endswith("…") and button.text() not in pressed:
                pressed.add(button.text())
                button.click()
                look_at_dialogs()

    data, stack = opened.data, opened.stack
    data.columns.select({"site"})
    opened.setCurrentWidget(data)
    menus = [button.menu() for button in (data.column_button, data.row_button, data.learned_button)]
    for menu in menus:
        menu.aboutToShow.emit()
        for words in [item.text() for item in menu.actions() if item.text().endswith("…")]:
            action(menu, words).trigger()
            look_at_dialogs()
    opened.setCurrentWidget(stack)
    stack.history.menu.aboutToShow.emit()
    stack.tabs.setCurrentWidget(stack.classes)
    for open_one in (
        action(stack.history.menu, "Run 1").trigger,
        action(window, "Show &Log").trigger,
        stack.choices.members.findChild(QToolButton).click,
        stack.choices.costs.click,
        stack.explain.fewer_button.click,
        lambda: stack.classes.matrix.clicked.emit(0, 0),
        lambda: opened.prune.selection.pool_map.opened.emit(0),
    ):
        open_one()
        look_at_dialogs()
    assert not found, "\n".join(sorted(found))
    assert met == set(our_dialogs()), "Open the new dialog in this test."


@pytest.mark.slow
def test_every_way_of_testing_pool_and_learners_parameters(window, opened, shown):
    found = set()
    for panel, names in ((opened.stack, ["test"]), (opened.prune, ["test", "pool"])):
        opened.setCurrentWidget(panel)
        panel.choices.advanced_button.click()
        for choice in map(panel.choices.form.editors.get, names):
            for entry in range(choice.count()):
                choice.setCurrentIndex(entry)
                found |= misfits(window)
    opened.setCurrentWidget(opened.stack)
    members = opened.stack.choices.members
    members.set_chosen(list(LEARNERS.values()))
    found |= misfits(window)
    for button in members.edit_buttons.values():
        button.click()
        found |= misfits(dialog := shown(Dialog))
        dialog.reject()
    assert not found, "\n".join(sorted(found))


@pytest.mark.slow
def test_with_three_classes_every_kind_of_model_and_one_alone(window, visit, settle):
    stack, found = visit("stack", "Wine"), set()
    members = learners_named("c45,nb,ripper,rf,logistic,mlp")
    stack.choices.set_settings(stack.choices.settings().changed(members=members, folds=2))
    run(window.panels, stack, settle)
    stack.tabs.setCurrentWidget(stack.model)
    settle()
    for _ in entries(stack, settle):
        found |= misfits(window)
    stack.choices.members.only_buttons["c45"].click()
    for _ in views(stack, settle):
        found |= faults_under_a_notice(window)
    predict = window.panels.predict
    window.run_actions.predict_button.click()
    predict.tabs.setCurrentWidget(predict.case)
    settle()
    for field in predict.case.editors.values():
        field.setText("2")
    settle()
    assert predict.case.why.plot.isVisible()
    found |= faults(window)
    assert not found, "\n".join(sorted(found))
