"""The fields in which a form edits numbers."""

import math

from PySide6.QtCore import QLocale, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QDoubleSpinBox,
    QWidget,
)

from workbench.engine.runtime.parameters import AUTO, Parameter, Value
from workbench.gui.widgets.layouts import side_by_side
from workbench.gui.widgets.messages import label, tooltip


class NumberBox(QDoubleSpinBox):
    """Shows 0.3 rather than 0.300000, and takes a decimal point or a decimal comma."""

    def __init__(self, declared: Parameter) -> None:
        super().__init__()
        self._special: float
        self._special, self._words = declared.special or (math.nan, "")
        self.setLocale(QLocale.c())
        self.setDecimals(0 if isinstance(declared.usual, int) else 12)
        self.setRange(declared.low, declared.high)
        self.setKeyboardTracking(False)
        self.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setMinimumWidth(58)
        if self.decimals():
            self.setSingleStep(0.05 if declared.high <= 1 else 0.5)

    def textFromValue(self, value: float) -> str:
        return self._words if value == self._special else f"{value:.12f}".rstrip("0").rstrip(".")

    def valueFromText(self, text: str) -> float:
        return self._special if self._begins_words(text) else super().valueFromText(text)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        if self._begins_words(text):
            return QValidator.State.Acceptable, text, position
        return super().validate(text.replace(",", "." if self.decimals() else ""), position)

    def _begins_words(self, text: str) -> bool:
        return bool(text) and self._words.casefold().startswith(text.casefold())


class NumberOrAuto(QWidget):
    """A number, beside a tick that leaves it to the training rows."""

    edited = Signal(object)

    def __init__(self, declared: Parameter) -> None:
        super().__init__()
        self._kind = type(declared.usual)
        first, *_, last = declared.candidates()
        self.number, self.tick = NumberBox(declared), QCheckBox("Choose for me")
        self.number.setValue(float(declared.usual))
        self.number.setAccessibleName(declared.label)
        self.number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.tick.setAccessibleName(f"{declared.label}: choose for me")
        meaning = (
            f"Each fit chooses a value from {first:g} to {last:g}, by its training rows alone."
        )
        self.tick.setToolTip(tooltip(meaning))
        self._searched = label(f"{first:g} to {last:g}", "muted")
        side_by_side((self.number, 1), (self._searched, 1), self.tick, on=self)
        self.setFocusProxy(self.number)
        self.number.valueChanged.connect(self._edit)
        self.tick.toggled.connect(self._edit)

    def show_value(self, value: Value) -> None:
        with QSignalBlocker(self.number), QSignalBlocker(self.tick):
            self.tick.setChecked(value == AUTO)
            if value != AUTO:
                self.number.setValue(float(value))
        self.number.setHidden(value == AUTO)
        self._searched.setHidden(value != AUTO)

    def _edit(self) -> None:
        value = AUTO if self.tick.isChecked() else self._kind(self.number.value())
        self.show_value(value)
        self.edited.emit(value)
