"""The colour of a row: that of its class, or of its band of a continuous target."""

from PySide6.QtGui import QColor

from workbench.figures.style import FAINT, class_colour

# From yellow to purple, as in viridis. They get steadily darker, so the order shows in grey too.
_RAMP = ("#e3b505", "#63b84b", "#1f968b", "#35608d", "#4b1069")


def row_colour(code: int, bands: int) -> QColor:
    """`code` and `bands` are those of a `Colouring`."""
    if not bands:
        return class_colour(code)
    if code >= bands:
        return QColor(FAINT)
    return QColor(_RAMP[round(code * (len(_RAMP) - 1) / max(bands - 1, 1))])
