import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication

from workbench.engine.learners.forest import RandomForest
from workbench.gui.help import manual
from workbench.gui.help.window import HelpWindow
from workbench.gui.widgets.forms import FormDialog


@pytest.fixture
def reader(qtbot):
    qtbot.addWidget(window := HelpWindow())
    window.resize(1000, 600)
    window.open("index.md")
    return window


def click_link(reader, click, words):
    view = reader.view
    cursor = view.document().find(words, 0, QTextDocument.FindFlag.FindCaseSensitively)
    cursor.setPosition(cursor.position() - 2)
    view.setTextCursor(cursor)
    click(view.viewport(), view.cursorRect().center())


def top_lines(view):
    return {view.cursorForPosition(QPoint(60, y)).block().text() for y in range(0, 60, 10)}


@pytest.mark.slow
def test_f1_opens_the_page_of_each_panel_and_closes_with_the_window(qtbot, window, visit):
    qtbot.keyClick(window, Qt.Key.Key_F1)
    assert window.help.view.page == "index.md"
    visit("stack")
    for tab in range(window.panels.count()):
        window.panels.setCurrentIndex(tab)
        with qtbot.waitActive(window):
            window.activateWindow()
        qtbot.keyClick(window, Qt.Key.Key_F1)
        assert window.panels.tabText(tab) in window.help.windowTitle()
    window.close()
    assert not window.help.isVisible()


def test_links_and_anchors_lead_on_and_back_returns_to_the_same_place(reader, click):
    click_link(reader, click, "Glossary")
    assert reader.list.currentItem().text().strip() == "Glossary"
    click_link(reader, click, "nothing leaks")
    assert "Protocols" in top_lines(reader.view)
    click(reader.back)
    assert reader.view.page == "glossary.md"
    assert reader.view.verticalScrollBar().value() > 0
    click(reader.forward)
    assert "Protocols" in top_lines(reader.view)
    assert not reader.forward.isEnabled()


def test_search_goes_to_the_section_and_marks_the_words(qtbot, reader):
    qtbot.keyClicks(reader.search, "after a CRASH")
    qtbot.keyClick(reader.search, Qt.Key.Key_Return)
    assert reader.view.page == "projects.md"
    marks = reader.view.extraSelections()
    assert "crash" in {mark.cursor.selectedText() for mark in marks}
    assert reader.view.rect().contains(reader.view.cursorRect(marks[0].cursor))
    qtbot.keyClicks(reader.search, "zzz")
    qtbot.keyClick(reader.search, Qt.Key.Key_Return)
    assert reader.list.item(0).text().startswith("Nothing found")


def test_a_link_out_of_the_manual_is_copied_and_not_followed(reader):
    reader.view.anchorClicked.emit(QUrl("mailto:index.md"))
    assert QApplication.clipboard().text() == "mailto:index.md"
    assert "outside the manual" in reader.notice.text()


def test_every_page_fits_with_its_tables_and_pictures(qtbot, reader):
    for page in manual.titles():
        reader.go_to(page)
        QApplication.processEvents()
        assert reader.view.horizontalScrollBar().maximum() == 0, page
        assert "|---" not in reader.view.toPlainText(), page
    reader.go_to("stack.md")
    reader.resize(760, 600)
    QApplication.processEvents()
    picture = reader.view.document().resource(
        QTextDocument.ResourceType.ImageResource, QUrl("images/stack.png")
    )
    assert 300 < picture.width() < reader.view.viewport().width()


@pytest.mark.slow
def test_f1_works_in_a_dialog(qtbot, window, visit):
    dialog = FormDialog(visit("stack"), "Forest", RandomForest())
    dialog.open()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_F1)
    assert window.help.view.page == "stack.md"
    dialog.reject()
    window.close()
