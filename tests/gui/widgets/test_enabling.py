from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.gui.widgets.enabling import show_tab


def test_a_tab_that_appears_out_of_sight_gets_its_own_room(qtbot):
    qtbot.addWidget(tabs := QTabWidget())
    pages = [QWidget(), QWidget(), QWidget()]
    for page, title in zip(pages, ("Front", "Compare", "Layers"), strict=True):
        tabs.addTab(page, title)
    tabs.resize(600, 300)
    tabs.show()
    show_tab(tabs, pages[1], False)
    tabs.hide()
    for page in pages[1:]:
        show_tab(tabs, page, True)
    tabs.show()
    bar = tabs.tabBar()
    assert bar.rect().contains(bar.tabRect(2))
