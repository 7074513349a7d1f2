"""Push buttons that come with their action."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QPushButton

from workbench.gui.widgets.theme import Look, styled


def push_button(words: str, act: Callable[[], object], look: Look | None = None) -> QPushButton:
    """Makes a button that calls `act` with no arguments."""
    button = QPushButton(words)
    button.clicked.connect(act)
    return styled(button, look) if look else button


def menu_button(words: str, menu: QMenu) -> QPushButton:
    """Makes a link that drops the menu down."""
    button = styled(QPushButton(words), "menu")
    button.setMenu(menu)
    return button
