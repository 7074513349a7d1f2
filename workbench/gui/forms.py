"""Forms made from parameter declarations, so that no parameter is described twice."""

from collections.abc import Iterable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QLocale, QObject, Qt, Signal
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from workbench.engine.errors import UserError
from workbench.engine.parameters import Configurable, Parameter, Value
from workbench.gui.messages import Notice, caption, label, tooltip
from workbench.gui.theme import icon, styled

C = TypeVar("C", bound=Configurable)


class _NumberBox(QDoubleSpinBox):
    """Shows 0.3 rather than 0.300000, and takes a decimal point or a decimal comma."""

    def __init__(self, declared: Parameter) -> None:
        super().__init__()
        self.setLocale(QLocale.c())
        self.setDecimals(0 if isinstance(declared.default, int) else 12)
        self.setRange(declared.low, declared.high)
        self.setKeyboardTracking(False)
        self.setCorrectionMode(QAbstractSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setMinimumWidth(80)
        if self.decimals():
            self.setSingleStep(0.05 if declared.high <= 1 else 0.5)

    def textFromValue(self, value: float) -> str:
        return f"{value:.12f}".rstrip("0").rstrip(".")

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "." if self.decimals() else ""), position)


class Form(QWidget, Generic[C]):
    """Edits the parameters in `names` (by default, all). `settings` is always valid."""

    changed = Signal()
    """The user changed a value. `set_settings` does not emit it."""

    def __init__(
        self,
        settings: C,
        names: Iterable[str] | None = None,
        *,
        explained: bool = False,
        advanced: bool = False,
    ) -> None:
        """`explained` prints each line of help under its field, besides the tooltip.

        `advanced` keeps the parameters that are not in `names` behind a link.
        """
        super().__init__()
        self.settings = settings
        self.editors: dict[str, QWidget] = {}
        self._refusal = Notice()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._fields(settings.parameters() if names is None else names, explained))
        if advanced:
            self.advanced_button = styled(QPushButton("Advanced"), "link")
            self.advanced_button.setCheckable(True)
            self.advanced_button.toggled.connect(self._unfold)
            column.addWidget(self.advanced_button)
            others = [name for name in settings.parameters() if name not in self.editors]
            self._advanced = self._fields(others, explained)
            column.addWidget(self._advanced)
            self._unfold(False)
        column.addWidget(self._refusal)
        column.addStretch()
        self.set_settings(settings)

    def set_settings(self, settings: C) -> None:
        self.settings = settings
        for name, editor in self.editors.items():
            value = getattr(settings, name)
            editor.blockSignals(True)
            if isinstance(editor, QCheckBox):
                editor.setChecked(value)
            elif isinstance(editor, QComboBox):
                editor.setCurrentIndex(editor.findData(value))
            elif isinstance(editor, QDoubleSpinBox):
                editor.setValue(value)
            elif isinstance(editor, QLineEdit) and editor.text() != value:
                editor.setText(value)
            editor.blockSignals(False)

    def commit(self) -> None:
        """Take in a number that is still being typed."""
        for box in self.findChildren(QDoubleSpinBox):
            box.interpretText()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        # Scrolling past a field must not change it.
        if isinstance(event, QWheelEvent) and editor is not QApplication.focusWidget():
            event.ignore()
            return True
        return False

    def _fields(self, names: Iterable[str], explained: bool) -> QWidget:
        fields = QWidget()
        rows = QFormLayout(fields)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            declared = self.settings.parameters()[name]
            editor = self.editors[name] = self._editor(name, declared)
            editor.setAccessibleName(declared.label)
            editor.setToolTip(tooltip(declared.help))
            editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            editor.installEventFilter(self)
            if isinstance(editor, QCheckBox):
                rows.addRow(editor)
            else:
                title = label(declared.label)
                title.setToolTip(editor.toolTip())
                rows.addRow(title, editor)
            if explained:
                meaning = label(declared.help, "muted", wrap=True)
                meaning.setContentsMargins(0, 0, 0, 6)
                rows.addRow(meaning)
        return fields

    def _unfold(self, unfolded: bool) -> None:
        self.advanced_button.setIcon(icon("down" if unfolded else "right"))
        self._advanced.setVisible(unfolded)

    def _editor(self, name: str, declared: Parameter) -> QWidget:
        edit = partial(self._edit, name)
        if isinstance(declared.default, bool):
            tick = QCheckBox(caption(declared.label))
            tick.toggled.connect(edit)
            return tick
        if declared.choices:
            choice = QComboBox()
            for value, words in declared.choices:
                choice.addItem(words, value)
            choice.currentIndexChanged.connect(lambda index: edit(declared.choices[index][0]))
            return choice
        if isinstance(declared.default, str):
            line = QLineEdit()
            line.textChanged.connect(edit)
            return line
        number = _NumberBox(declared)
        number.valueChanged.connect(lambda value: edit(type(declared.default)(value)))
        return number

    def _edit(self, name: str, value: Value) -> None:
        try:
            self.settings = self.settings.changed(**{name: value})
        except UserError as error:  # Values that are fine alone may not go together.
            self._refusal.say(str(error), "error")
            self.set_settings(self.settings)
        else:
            self._refusal.clear()
            self.changed.emit()


class FormDialog(QDialog, Generic[C]):
    """Connect to `accepted`, read `form.settings` there, and call `open`."""

    def __init__(self, parent: QWidget, title: str, settings: C, introduction: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = Form(settings, explained=True)
        button = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(button.Ok | button.Cancel | button.RestoreDefaults)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(button.RestoreDefaults).clicked.connect(self._restore_defaults)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 16, 18, 16)
        column.setSpacing(12)
        column.addWidget(label(title, "lead"))
        if introduction:
            column.addWidget(label(introduction, wrap=True))
        column.addWidget(self.form, 1)
        column.addWidget(self.buttons)
        self.resize(460, self.heightForWidth(460))

    def accept(self) -> None:
        self.form.commit()
        super().accept()

    def _restore_defaults(self) -> None:
        settings = self.form.settings
        defaults = {name: declared.default for name, declared in settings.parameters().items()}
        self.form.set_settings(settings.changed(**defaults))
