import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tests.gui.driving import answer, name_file
from tests.studies import write_set
from workbench.gui.widgets.file_dialogs import TABLE_FORMATS, ask_where_to_save


@pytest.fixture
def save(qtbot, shown, tmp_path):
    """Call it with a name. It returns the list that gets the name to write, once that is agreed."""
    qtbot.addWidget(parent := QWidget())

    def name(typed):
        written = []
        ask_where_to_save(parent, "Save", "t", TABLE_FORMATS, lambda p: written.append(p.name))
        name_file(shown(QFileDialog), tmp_path / typed)
        return written

    return name


@pytest.mark.parametrize(
    ("typed", "whole"),
    [("a", "a.csv"), ("v1.2", "v1.2.csv"), ("a.ARFF", "a.ARFF"), ("m.ewmodel", "m.ewmodel.csv")],
)
def test_the_question_is_about_the_name_with_its_suffix(save, shown, tmp_path, typed, whole):
    assert save(typed) == [whole]
    write_set(tmp_path / whole, 0)
    for words, expected in (("Cancel", []), ("Replace", [whole])):
        written, box = save(typed), shown(QMessageBox)
        assert box.text().startswith(f"'{whole}' already exists") and "table of data" in box.text()
        assert box.defaultButton().text() == "Cancel"
        answer(box, words)
        assert written == expected


@pytest.mark.slow
def test_an_input_is_named_as_one_even_through_a_link(window, settle, save, shown, tmp_path):
    (tmp_path / "tables").mkdir()
    window.open_file(write_set(tmp_path / "open.csv", 0))
    window.show_study([write_set(tmp_path / "tables" / "studied.csv", 1).parent])
    settle()
    (tmp_path / "link.csv").symlink_to("open.csv")
    for typed in ("open", "link.csv", "tables/studied.csv"):
        written, box = save(typed), shown(QMessageBox)
        assert "a file that you opened" in box.text()
        answer(box, "Cancel")
        assert not written
