from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui.widgets.fields import text_list


def test_a_wrapped_item_is_tall_enough_for_its_words_at_every_width(qtbot):
    qtbot.addWidget(view := text_list("Notes", 4, wrap=True))
    view.addItem("Codes far below all other numbers were read as missing.")
    view.show()
    for width in range(150, 500):
        view.resize(width, 200)
        view.doItemsLayout()
        view.initViewItemOption(option := QStyleOptionViewItem())
        painted = view.visualItemRect(view.item(0))
        option.rect = painted.intersected(view.viewport().rect().adjusted(4, 0, -4, 0))
        needed = QStyledItemDelegate().sizeHint(option, view.model().index(0, 0))
        assert option.rect.height() >= needed.height(), width
