from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from tests.gui.walking import faults
from workbench.gui.stack.costs import CostsDialog
from workbench.gui.widgets.dialog import Button


def open_dialog(panel, click):
    click(panel.choices.costs)
    return next(one for one in panel.findChildren(CostsDialog) if one.isVisible())


def type_cost(qtbot, dialog, true, predicted, text):
    view = dialog.table
    place = view.visualRect(dialog.cells.index(true, predicted)).center()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    editor = next(one for one in view.findChildren(QLineEdit) if one.isVisible())
    editor.selectAll()
    qtbot.keyClicks(editor, text)


def test_costs_are_typed_run_and_taken_away(quick, click, run, qtbot):
    panel = quick()
    dialog = open_dialog(panel, click)
    assert not faults(dialog)
    labels = dialog.cells.labels
    type_cost(qtbot, dialog, 2, 1, "many")
    click(dialog.buttons.button(Button.Ok))
    assert dialog.isVisible() and "must be a number" in dialog.refusal.text()
    type_cost(qtbot, dialog, 2, 1, "20")
    click(dialog.buttons.button(Button.Ok))
    assert panel.choices.settings().costs == f"{labels[2]}:{labels[1]}=20"
    assert "Costs: 20 for predicting" in panel.choices.summary.text()
    assert not panel.choices.form.editors["metric"].isVisible()
    assert "mean cost" in run(panel).sentences[0]

    dialog = open_dialog(panel, click)
    assert dialog.cells.matrix[2, 1] == 20
    click(dialog.buttons.button(Button.Reset))
    click(dialog.buttons.button(Button.Ok))
    assert panel.choices.settings().costs == ""


def test_costs_for_classes_that_the_table_lacks_are_dropped(quick):
    choices = quick().choices
    choices.set_settings(choices.settings().changed(costs="sick=5"))
    assert choices.settings().costs == ""
