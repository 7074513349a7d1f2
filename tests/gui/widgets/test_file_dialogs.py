import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tests.gui.driving import answer, name_file
from tests.held_files import as_on_windows
from tests.studies import write_set
from workbench.engine.runtime.atomic import write_atomically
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


def test_a_file_that_is_open_elsewhere_can_be_tried_again_or_renamed(qtbot, jobs, shown, tmp_path):
    def write(path):
        jobs.save(
            path, lambda _: write_atomically(path, ["new"]), lambda _: saved.append(path.name)
        )

    def refuse():
        ask_where_to_save(parent, "Save", "t", TABLE_FORMATS, write)
        name_file(shown(QFileDialog), held)
        answer(shown(), "Replace")
        assert "such as Excel. Close it" in shown().text()

    qtbot.addWidget(parent := QWidget())
    saved, held = [], tmp_path / "t.xlsx"
    for path in (held, tmp_path / "t (2).xlsx"):
        path.write_text("old")
    with as_on_windows() as opened:
        opened[held] = held.open()
        refuse()
        answer(shown(), "Try Again")
        answer(shown(), "Choose Another Name…")
        assert shown(QFileDialog).selectedNameFilter().startswith("Excel")
        shown(QFileDialog).accept()
        qtbot.waitUntil(lambda: saved == ["t (3).xlsx"])
        assert held.read_text() == "old"
        refuse()
        opened[held].close()
        answer(shown(), "Try Again")
        qtbot.waitUntil(lambda: saved[1:] == ["t.xlsx"])
    assert held.read_text() == "new" and not list(tmp_path.glob("*part*"))
