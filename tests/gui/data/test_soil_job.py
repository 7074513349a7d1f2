"""A soil survey, from the file as it stands to a prediction, by clicks alone."""

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from tests.gui.data.conftest import User
from tests.gui.data.test_cell_edits import click_item
from tests.gui.driving import drop, name_file, open_tab, pick
from tests.small_tables import roles
from workbench.engine.projects.files import MODEL
from workbench.gui.predict.saving import SaveModelDialog

pytestmark = pytest.mark.slow


@pytest.fixture
def survey(tmp_path):
    """The more often a plot is flooded, the more zinc it has for its copper."""
    random, lines = np.random.default_rng(2), ["x,y,copper,zinc,ffreq,dist.m"]
    for row in range(90):
        x, y, distance = random.uniform((178e3, 329e3, 10), (181e3, 333e3, 900)).round(1)
        copper, floods = random.uniform(15, 90), row % 3 + 1
        zinc = copper * (20 - 5 * floods + random.uniform(-1, 1))
        lines.append(f"{x},{y},{copper:.1f},{zinc:.1f},{floods},{distance}")
    (tmp_path / "soil.csv").write_text("\n".join(lines))
    return tmp_path / "soil.csv"


class Surveyor(User):
    """Works the whole window."""

    def __init__(self, qtbot, window, settle, shown):
        self.qtbot, self.window, self.settle, self.shown = qtbot, window, settle, shown
        self.workspace, self.panel = window.panels.workspace, window.panels.data

    def run_by_place(self):
        stack = self.window.panels.stack
        open_tab(self.window.panels, stack)
        self.click("Advanced", stack)
        test = stack.choices.form.editors["test"]
        pick(test, test.itemText(test.findData("place")))
        self.press(stack.run_button)
        assert stack.result and stack.result.settings.test == "place", stack.notice.text()
        return stack.result

    def save_and_reopen_model(self, path):
        self.press(self.window.run_actions.save_button)
        dialog = self.shown(SaveModelDialog)
        self.press(dialog.save_button)
        name_file(self.shown(QFileDialog), path)
        self.settle()
        drop(self.window, path)
        self.settle()
        return MODEL.load(path)

    def type_case(self, **cells):
        predict = self.window.panels.predict
        open_tab(predict.tabs, predict.case)
        self.settle()
        for name, text in cells.items():
            self.type(predict.case.editors[name], text)
        return predict.case


@pytest.fixture
def user(qtbot, window, settle, shown, survey):
    drop(window, survey)
    settle()
    return Surveyor(qtbot, window, settle, shown)


def test_flooding_is_predicted_in_order_from_a_ratio_of_metals(user, tmp_path):
    user.pick(user.panel.class_choice, "ffreq")
    user.select("ffreq")
    dialog = user.edit_columns("Order the labels…")
    user.click("Reverse", dialog)
    user.confirm(dialog)
    dialog = user.edit_columns("Compute a column…")
    click_item(user, dialog.editor.columns, "zinc")
    user.qtbot.keyClicks(dialog.editor.line, " / ")
    click_item(user, dialog.editor.columns, "copper")
    user.confirm(dialog)
    user.select("zinc", "copper")
    user.edit_columns("Remove")

    result = user.run_by_place()
    assert result.plan.problem.target.labels == ("3", "2", "1")
    assert result.accuracy > 0.9
    model = user.save_and_reopen_model(tmp_path / "floods.ewmodel")
    assert {"zinc", "copper"} <= {column.name for column in model.schema.needed}
    assert user.type_case(zinc="750", copper="50").headline.text() == "Predicted: 1"

    predict = user.window.panels.predict
    open_tab(predict.tabs, predict.file)
    new = "zinc,copper,x,y,dist.m\n250,50,180000,331000,300\n500,50,179000,330000,500\n"
    (tmp_path / "new.csv").write_text(new)
    drop(user.window, tmp_path / "new.csv")
    user.settle()
    shown = {column.name: column for column in predict.file.grid.model.columns}
    assert [shown["predicted"].text(row) for row in (0, 1)] == ["3", "2"]
    assert [name for name in shown if name.startswith("p(")] == ["p(3)", "p(2)", "p(1)"]


def test_log_zinc_is_binned_as_the_class_and_zinc_is_not_learned_from(user, tmp_path):
    dialog = user.edit_columns("Compute a column…")
    click_item(user, dialog.editor.functions, "log10")
    click_item(user, dialog.editor.columns, "zinc")
    user.confirm(dialog)
    assert roles(user.table)["dist.m"] == "class"
    user.pick(user.panel.class_choice, "log10(zinc)")
    dialog = user.choose(user.panel.task_button.menu(), "Bin into classes…")
    user.type(dialog.editor.cuts, "2.7")
    user.confirm(dialog)
    assert roles(user.table)["zinc"] == "left-out"

    assert user.run_by_place().accuracy > 0.75
    model = user.save_and_reopen_model(tmp_path / "zinc.ewmodel")
    assert "zinc" not in {column.name for column in model.schema.needed}
    assert user.type_case(copper="85", ffreq="1").headline.text() == "Predicted: over 2.7"
