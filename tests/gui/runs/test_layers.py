import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from tests.gui.driving import pick
from workbench.engine.catalogue import learners_named
from workbench.engine.runtime.progress import Growing
from workbench.gui.widgets.forms import FormDialog

pytestmark = pytest.mark.slow


def drawn(view):
    return [item.getData()[1] / 100 for item in view.plot.getPlotItem().dataItems[:-1]]


def test_in_stack_it_is_a_member_whose_layers_are_plotted(qtbot, visit, click, settle, shown):
    panel = visit("stack", "Balance scale")
    choices = panel.choices
    choices.set_settings(choices.settings().changed(members=learners_named("nb"), folds=3))
    click(choices.advanced_button)
    menu = choices.members.add_button.menu()
    menu.popup(choices.members.add_button.mapToGlobal(QPoint()))
    entry = next(action for action in menu.actions() if action.text() == "Deep forest")
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
    qtbot.waitUntil(choices.members.edit_buttons["deep-forest"].isVisible)
    click(choices.members.edit_buttons["deep-forest"])
    dialog = shown(FormDialog)
    pick(dialog.form.editors["pruning"], "Kappa")
    click(dialog.buttons.button(dialog.buttons.StandardButton.Ok))
    click(panel.run_button)
    assert panel.layers.isVisible()
    panel.show_partial(Growing(((0.5, 0.75),), None))
    assert drawn(panel.layers)[0].tolist() == [0.5, 0.75]
    settle()
    assert panel.result.runs[1].learner.pruning == "kappa"
    assert len(drawn(panel.layers)) == 3
    for line, accuracies in zip(drawn(panel.layers), panel.result.layers, strict=True):
        np.testing.assert_allclose(line, accuracies)

    click(choices.members.ticks["deep-forest"], QPoint(8, 8))
    click(panel.run_button)
    settle()
    assert not panel.layers.isVisible() and panel.overview.isVisible()


def test_in_prune_it_is_a_pool_that_is_seen_to_grow(visit, click, settle):
    panel = visit("prune", "Balance scale")
    editors = panel.form.editors
    assert not editors["scan"].isVisible()
    pick(editors["pool"], "Deep forest")
    editors["pool_size"].setValue(20)
    editors["repeats"].setValue(2)
    assert not editors["width"].isVisible()
    pick(editors["scan"], "As an image")
    assert editors["width"].isVisible()
    editors["width"].setValue(3)
    click(panel.run_button)
    settle()
    assert "do not make an image 3 wide" in panel.notice.text()

    pick(editors["scan"], "No")
    click(panel.run_button)
    assert panel.layers.isVisible()
    settle()
    assert panel.front_view.isVisible() and len(panel.selection.pool_map.tiles) == 20
    assert panel.front.isVisible() and not panel.layers.isVisible()
    click(panel.front_view.turn_button)
    assert panel.layers.isVisible()
    accuracies = panel.result.pool.final.validated.cascade.accuracies
    assert drawn(panel.layers)[0] == pytest.approx(accuracies)

    pick(editors["pool"], "Bagged")
    click(panel.run_button)
    settle()
    assert panel.front.isVisible() and not panel.front_view.turn_button.isVisible()
