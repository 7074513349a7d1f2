"""The colours of the figures, the reports and the window.

Code names only the light ones. A plot and a `Cell` follow the theme by themselves; anything else
that paints on the screen asks `on_screen` as it paints.
"""

import html

from PySide6.QtGui import QColor

PAPER = "#ffffff"
INK = "#1d2733"
MUTED = "#5b6675"
FAINT = "#a3acb9"
"""For lines, and what is switched off. It is too weak for words that must be read."""
LINE = "#dde2e9"
BLANK = "#f1f3f6"
ACCENT = "#1f66b3"
ACCENT_SOFT = "#8db4dd"
ACCENT_TINT = "#e6f0fa"
CONTRAST = "#c2530a"
"""For what must be told apart from the accent, by colour-blind eyes too."""
CONTRAST_TINT = "#fbe3d0"

# After Okabe and Ito, moved until colour-blind eyes tell them apart on dark paper too.
CLASS_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#00a84c",
    "#c376a5",
    "#5fb3ff",
    "#c64d00",
    "#5b15a1",
    "#4d4c4e",
)
_LIGHTNESSES = (100, 145, 65)
SHADES = len(CLASS_COLOURS) * len(_LIGHTNESSES)
"""After so many classes, `class_colour` repeats itself."""

NIGHT_RANGE = 0.86
"""The share of black to white that the dark theme spans, from its paper up."""
_NIGHT_PAPER = (27, 31, 35)
_dark = False


def is_dark() -> bool:
    return _dark


def set_dark(dark: bool) -> None:
    global _dark
    _dark = dark


def on_screen(colour: QColor | str) -> QColor:
    """In the dark theme a colour keeps its hue, and its lightness is turned over."""
    light = QColor(colour)
    if not _dark:
        return light
    channels = light.red(), light.green(), light.blue()
    shift = 255 - max(channels) - min(channels)
    red, green, blue = (
        floor + round(NIGHT_RANGE * (channel + shift))
        for floor, channel in zip(_NIGHT_PAPER, channels, strict=True)
    )
    return QColor(red, green, blue, light.alpha())


def class_colour(position: int) -> QColor:
    """Past the eighth class the colours come round again, in other shades."""
    lap, place = divmod(position, len(CLASS_COLOURS))
    return QColor(CLASS_COLOURS[place]).lighter(_LIGHTNESSES[lap % len(_LIGHTNESSES)])


def translucent(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def literal(text: str) -> str:
    """Escapes users' text for tooltips and pyqtgraph's titles, which would read it as HTML."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>' if text else ""
