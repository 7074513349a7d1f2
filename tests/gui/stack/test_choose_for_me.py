import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialogButtonBox

from workbench.engine.data.recipe import Recipe
from workbench.engine.evaluation.history import PastRun
from workbench.engine.learners.pls import Pls
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.projects.files import MODEL, PROJECT
from workbench.engine.projects.project import Project
from workbench.engine.runtime.progress import Progress
from workbench.gui.widgets.forms import FormDialog
from workbench.report.methods import run_methods
from workbench.report.tuning import choice_sentences


@pytest.mark.slow
def test_a_ticked_number_is_chosen_shown_reported_and_saved(
    quick, click, shown, run, open_page, settle, tmp_path
):
    panel = quick()
    click(panel.choices.members.edit_buttons["c45"])
    dialog = shown(FormDialog)
    field = dialog.form.editors["least_leaf"]
    click(field.tick, QPoint(8, field.tick.height() // 2))
    assert not field.number.isVisible()
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    assert "chosen by the training" in panel.choices.members.edit_buttons["c45"].toolTip()

    result = run(panel)
    view = open_page(panel, "Model").view
    panel.choose(("member", "c45"))
    settle()
    told = re.search(r"per leaf: its training rows chose (\d+)\. The 3 tested", view.lead.text())

    past = PastRun("Run 1", 0.0, result.table, Recipe(), result)
    text = " ".join(part.text for part in run_methods(past).parts if hasattr(part, "text"))
    assert "minimum rows per leaf chosen from 1 to 64" in text
    assert "The 3 tested fits of C4.5 chose" in text

    PROJECT.save(
        Project(result.table, Recipe(), settings=(), runs=(past,)), tmp_path / "a.ewproject"
    )
    again = PROJECT.load(tmp_path / "a.ewproject").runs[0].result
    assert again.runs[1].chosen == result.runs[1].chosen and again.runs[1].learner.tuned
    MODEL.save(keep_stack(again, again.table, Recipe(), Progress()), tmp_path / "a.ewmodel")
    assert MODEL.load(tmp_path / "a.ewmodel").model.members[1].learner.least_leaf == int(told[1])


def test_unticking_brings_back_the_number_and_defaults_can_be_restored(quick, click, shown):
    panel = quick()
    click(panel.choices.members.edit_buttons["nb"])
    dialog = shown(FormDialog)
    field, values = dialog.form.editors["smoothing"], []
    field.number.setValue(3)
    for _ in range(3):
        click(field.tick, QPoint(8, field.tick.height() // 2))
        values.append(dialog.form.settings.smoothing)
    click(dialog.buttons.button(QDialogButtonBox.StandardButton.RestoreDefaults))
    assert values == ["auto", 3, "auto"]
    assert dialog.form.settings.smoothing == field.number.value() == 1 and field.number.isVisible()
    dialog.reject()


def test_the_methods_do_not_count_a_single_tested_fit(quick, run):
    panel = quick()
    panel.choices.set_settings(panel.choices.settings().changed(members=(Pls(),), test="split"))
    (sentence,) = choice_sentences(run(panel).runs)
    assert sentence.startswith("The tested fit of PLS chose")
