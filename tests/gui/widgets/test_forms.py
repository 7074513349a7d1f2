from dataclasses import dataclass

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QLabel, QWidget

from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Configurable, parameter
from workbench.gui.widgets.forms import Form, FormDialog


@dataclass(frozen=True)
class Knobs(Configurable):
    trees: int = parameter(100, "Trees", "How many.", low=1, high=5000)
    rate: float = parameter(0.3, "Rate", "How fast.", low=1e-6, high=1)
    prune: bool = parameter(True, "Prune", "Whether to.")
    split: str = parameter("gini", "Split", "By what.", choices={"gini": "Gini", "gain": "Gain"})
    name: str = parameter("", "Name", "Any text.")


def type_in(qtbot, editor, text):
    editor.selectAll()
    qtbot.keyClicks(editor, text)


def test_each_kind_of_parameter_can_be_edited(qtbot):
    form = Form(Knobs())
    qtbot.addWidget(form)
    assert form.editors["rate"].text() == "0.3"
    type_in(qtbot, form.editors["trees"], "250")
    type_in(qtbot, form.editors["rate"], "0.00005")
    type_in(qtbot, form.editors["name"], "a&b")
    qtbot.keyClick(form.editors["prune"], Qt.Key.Key_Space)
    qtbot.keyClick(form.editors["split"], Qt.Key.Key_Down)
    form.commit()
    assert form.settings == Knobs(250, 0.00005, False, "gain", "a&b")


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [("rate", "0,25", 0.25), ("trees", "1,000", 1000), ("trees", "0", 1)],
)
def test_numbers_are_read_as_people_type_them(qtbot, name, typed, value):
    form = Form(Knobs())
    qtbot.addWidget(form)
    type_in(qtbot, form.editors[name], typed)
    form.commit()
    assert getattr(form.settings, name) == value


def test_the_dialog_restores_defaults(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    dialog = FormDialog(parent, "Knobs", Knobs(trees=7, prune=False))
    dialog.buttons.button(QDialogButtonBox.StandardButton.RestoreDefaults).click()
    assert dialog.form.settings == Knobs()
    assert dialog.form.editors["trees"].text() == "100"


def test_scrolling_past_a_field_leaves_it_alone(qtbot):
    form = Form(Knobs())
    qtbot.addWidget(form)
    how = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase)
    for editor in form.editors.values():
        wheel = QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *how, False)
        QApplication.sendEvent(editor, wheel)
    assert form.settings == Knobs()


@dataclass(frozen=True)
class Fussy(Knobs):
    name: str = parameter("ab", "Name", "Two letters.")

    def __post_init__(self):
        if len(self.name) != 2:
            raise UserError("Two letters, please.")

    def uses(self, name):
        return name != "rate" or self.prune


def test_a_text_is_refused_only_when_typing_ends(qtbot):
    qtbot.addWidget(form := Form(Fussy()))
    type_in(qtbot, form.editors["name"], "xy")
    assert (form.settings.name, form.refusal.text()) == ("xy", "")
    type_in(qtbot, form.editors["name"], "z")
    form.commit()
    assert (form.editors["name"].text(), form.refusal.text()) == ("xy", "Two letters, please.")


def test_a_dialog_hides_a_parameter_that_has_no_effect_with_its_help(qtbot):
    qtbot.addWidget(parent := QWidget())
    dialog = FormDialog(parent, "Knobs", Fussy(prune=False))
    dialog.open()
    (meaning,) = (words for words in dialog.findChildren(QLabel) if words.text() == "How fast.")
    short = dialog.height()
    assert not meaning.isVisible() and not dialog.form.editors["rate"].isVisible()
    dialog.form.editors["prune"].click()
    assert meaning.isVisible()
    qtbot.waitUntil(lambda: dialog.height() > short)


@pytest.mark.parametrize(("special", "words"), [(0, "All"), (5000, "No limit")])
def test_a_special_value_is_shown_and_typed_as_words(qtbot, special, words):
    @dataclass(frozen=True)
    class Limited(Configurable):
        rows: int = parameter(special, "Rows", "How many.", high=5000, special=(special, words))

    form = Form(Limited())
    qtbot.addWidget(form)
    editor = form.editors["rows"]
    assert editor.text() == Limited.parameters()["rows"].text(special) == words
    for typed, value, shown in (("12", 12, "12"), (words.lower(), special, words)):
        type_in(qtbot, editor, typed)
        form.commit()
        assert (form.settings.rows, editor.text()) == (value, shown)
