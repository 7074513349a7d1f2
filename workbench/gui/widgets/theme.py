"""One look for the whole window. A widget picks its part in it with `styled`."""

from string import Template
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from workbench.figures import style
from workbench.figures.font import own_font, use_own_font
from workbench.gui.preferences import preferences
from workbench.paths import RESOURCES

THEMES = {
    "System": Qt.ColorScheme.Unknown,
    "Light": Qt.ColorScheme.Light,
    "Dark": Qt.ColorScheme.Dark,
}
_COLOURS = {
    "paper": style.PAPER,
    "ink": style.INK,
    "muted": style.MUTED,
    "faint": style.FAINT,
    "line": style.LINE,
    "accent": style.ACCENT,
    "tint": style.ACCENT_TINT,
    "canvas": "#f3f5f8",
    "stripe": "#f8f9fb",
    "grid": "#edf0f4",
    "edge": "#c6cdd7",
    "pressed": "#19569a",
    "warning": "#fdf3dc",
    "error": "#fce8e6",
    "mark": "#ffe9a8",
}
# Cards lie above the canvas in both themes, and a selection must show.
_DARK_EXCEPTIONS = {"canvas": "#111418", "tint": "#1f3248", "warning": "#352e1a"}

MARGIN = 12
"""Around a panel, and inside a card."""
GAP = 10
"""Between cards."""
SETTINGS_WIDTH = 296
"""Of the column on a panel's left."""

Look = Literal[
    "title", "lead", "heading", "muted",  # labels
    "primary", "link", "menu", "aside", "tile",  # buttons
    "card", "drop", "info", "warning", "error",  # frames
]  # fmt: skip
W = TypeVar("W", bound=QWidget)


def styled(widget: W, look: Look) -> W:
    widget.setProperty("look", look)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().polish(widget)
    return widget


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def icon_button(picture: str, meaning: str) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(picture))
    button.setAccessibleName(meaning)
    button.setToolTip(meaning)
    return button


def apply_theme(app: QApplication) -> None:
    app.setStyle("Fusion")
    use_own_font()
    app.setWindowIcon(icon("workbench"))
    app.styleHints().colorSchemeChanged.connect(_recolour)
    _follow_choice()


def chosen_theme() -> str:
    stored = str(preferences().value("theme"))
    return stored if stored in THEMES else "System"


def choose_theme(name: str) -> None:
    preferences().setValue("theme", name)
    _follow_choice()


def colours() -> dict[str, str]:
    """The theme's colours, by their names in the style sheet."""
    named = {name: style.on_screen(light).name() for name, light in _COLOURS.items()}
    return named | _DARK_EXCEPTIONS if style.is_dark() else named


def _follow_choice() -> None:
    scheme = THEMES[chosen_theme()]
    QApplication.styleHints().setColorScheme(scheme)  # For title bars and the system's dialogs.
    _recolour(QApplication.styleHints().colorScheme())


def _recolour(system: Qt.ColorScheme) -> None:
    app, choice = QApplication.instance(), chosen_theme()
    assert isinstance(app, QApplication)
    style.set_dark((system if choice == "System" else THEMES[choice]) is Qt.ColorScheme.Dark)
    sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8")).substitute(
        colours(),
        icons=(RESOURCES / "icons").as_posix(),
        tick="tick-dark" if style.is_dark() else "tick",
    )
    if sheet != app.styleSheet():
        app.setStyleSheet("")  # Replacing one sheet by another takes twice as long.
        app.setPalette(_palette())
        app.setStyleSheet(sheet)
        _restore_font(app)


def _restore_font(app: QApplication) -> None:
    """With each sheet, Windows and macOS give tables, lists and menus the system's font again."""
    app.setFont(own_font())
    for widget in app.allWidgets():  # Under a sheet, a window does not pass the news on.
        app.sendEvent(widget, QEvent(QEvent.Type.ApplicationFontChange))


def _palette() -> QPalette:
    role, named = QPalette.ColorRole, colours()
    palette = QPalette(QColor(named["paper"]), QColor(named["canvas"]))
    texts = (role.WindowText, role.Text, role.ButtonText)
    for name, roles in {
        "paper": (role.Base, role.HighlightedText, role.ToolTipBase),
        "stripe": (role.AlternateBase,),
        "accent": (role.Highlight, role.Link, role.LinkVisited, role.Accent),
        "muted": (role.PlaceholderText,),
        "ink": (*texts, role.ToolTipText),
    }.items():
        for part in roles:
            palette.setColor(part, QColor(named[name]))
    for text in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, text, QColor(named["faint"]))
    return palette
