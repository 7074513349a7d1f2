"""Forms made from parameter declarations, so that no parameter is described twice."""

from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parameters import Configurable, Parameter, Value
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.layouts import fill, side_by_side, stacked
from workbench.gui.widgets.messages import Notice, caption, label, tooltip
from workbench.gui.widgets.number_fields import NumberBox, NumberOrAuto
from workbench.gui.widgets.scrolling import scroll_to_top
from workbench.gui.widgets.theme import icon, styled

C = TypeVar("C", bound=Configurable)


class AdvancedButton(QPushButton):
    """It unfolds a part, which starts hidden."""

    def __init__(self, part: QWidget) -> None:
        super().__init__(icon("right"), "Advanced")
        styled(self, "link").setCheckable(True)
        self.toggled.connect(part.setVisible)
        self.toggled.connect(self._point)
        part.hide()

    def _point(self, unfolded: bool) -> None:
        self.setIcon(icon("down" if unfolded else "right"))
        if unfolded:
            scroll_to_top(self)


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
        advanced: Sequence[str] | None = None,
        offered: Sequence[str] = (),
        joined: Sequence[str] = (),
    ) -> None:
        """`explained` prints each line of help under its field, besides the tooltip.

        With `advanced`, the parameters that are not in `names` are behind a link, these first.
        The texts in `offered` are picked from a list, which `offer` fills.
        Each field in `joined` shares the line of the one before it, and shows only with that.
        """
        super().__init__()
        self.settings = settings
        self.editors: dict[str, QWidget] = {}
        self._offered, self._joined = offered, joined
        self._titles: dict[str, QWidget] = {}
        self._rows: dict[str, QFormLayout] = {}
        self._meanings: dict[str, QWidget] = {}
        self.refusal = Notice()
        column = stacked(
            self._fields(settings.parameters() if names is None else names, explained), on=self
        )
        if advanced is not None:
            every = dict.fromkeys((*advanced, *settings.parameters()))
            others = [name for name in every if name not in self.editors]
            folded = self._fields(others, explained)
            self.advanced_button = AdvancedButton(folded)
            self.links = side_by_side((self.advanced_button, 1))
            """The line of the link, which others may join."""
            column.addLayout(self.links)
            column.addWidget(folded)
        column.setSpacing(4)
        column.addWidget(self.refusal)
        column.addStretch()
        self.set_settings(settings)

    def set_settings(self, settings: C) -> None:
        """A text that is not on offer gives way to its default."""
        for name in self._offered:
            if cast(DropDown, self.editors[name]).findData(getattr(settings, name)) < 0:
                settings = settings.changed(**{name: settings.parameters()[name].default})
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
            elif isinstance(editor, NumberOrAuto):
                editor.show_value(value)
            elif isinstance(editor, QLineEdit) and editor.text() != value:
                editor.setText(value)
            editor.blockSignals(False)

    def offer(self, name: str, choices: dict[str, str]) -> None:
        """Words by value."""
        cast(DropDown, self.editors[name]).fill(choices.items())
        self.set_settings(self.settings)

    def narrow(self, name: str, values: Container[str]) -> None:
        """Lists only these of a parameter's choices."""
        choices = (one for one in self.settings.parameters()[name].choices if one[0] in values)
        cast(DropDown, self.editors[name]).fill(choices, getattr(self.settings, name))

    def show_only(self, applies: Callable[[str], bool]) -> None:
        for name, title in self._titles.items():
            if name in self._joined:
                for part in (title, self.editors[name]):
                    part.setVisible(applies(name))
            else:
                for part in (title, self._meanings.get(name, title)):
                    self._rows[name].setRowVisible(part, applies(name))

    def add_below(self, name: str, widget: QWidget) -> None:
        rows = self._rows[name]
        row, _ = cast(tuple[int, object], rows.getWidgetPosition(self._titles[name]))
        rows.insertRow(row + 1, widget)

    def commit(self) -> None:
        """Take in what is still being typed."""
        for name, editor in self.editors.items():
            if isinstance(editor, QLineEdit):
                self._finish_typing(name, editor)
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
        rows.setVerticalSpacing(-1 if explained else 4)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        names = list(names)
        for name, after in zip_longest(names, names[1:]):
            declared = self.settings.parameters()[name]
            editor = self.editors[name] = self._editor(name, declared)
            self._rows[name] = rows
            editor.setAccessibleName(declared.label)
            editor.setToolTip(tooltip(declared.help))
            editor.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            editor.installEventFilter(self)
            if isinstance(editor, QCheckBox):
                self._titles[name] = editor
                rows.addRow(editor)
            else:
                title = self._titles[name] = label(declared.label)
                title.setToolTip(editor.toolTip())
                if after in self._joined:
                    rows.addRow(title, line := QWidget())
                    shared = side_by_side((editor, 1), on=line)
                elif name in self._joined:
                    fill(shared, title, (editor, 1))
                else:
                    rows.addRow(title, editor)
            if explained:
                meaning = label(declared.help, "muted", wrap=True)
                meaning.setContentsMargins(0, 0, 0, 6)
                rows.addRow(meaning)
                self._meanings[name] = meaning
        return fields

    def _editor(self, name: str, declared: Parameter) -> QWidget:
        edit = partial(self._edit, name)
        if isinstance(declared.default, bool):
            tick = QCheckBox(caption(declared.label))
            tick.toggled.connect(edit)
            return tick
        if declared.choices or name in self._offered:
            choice = DropDown(declared.label, 12)
            choice.fill(declared.choices)
            if declared.choices:  # These are shown whole, on a line of their own if need be.
                choice.setMinimumContentsLength(0)
                choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            choice.currentIndexChanged.connect(lambda index: edit(choice.itemData(index)))
            return choice
        if declared.search:
            either = NumberOrAuto(declared)
            either.number.installEventFilter(self)
            either.edited.connect(edit)
            return either
        if isinstance(declared.default, str):
            line = QLineEdit()
            line.textChanged.connect(partial(self._type, name))
            line.editingFinished.connect(lambda: self._finish_typing(name, line))
            return line
        number = NumberBox(declared)
        number.valueChanged.connect(lambda value: edit(type(declared.default)(value)))
        return number

    def _type(self, name: str, text: str) -> None:
        """A text on its way to being valid is not refused yet."""
        with suppress(UserError):
            self.settings.changed(**{name: text})
            self._edit(name, text)

    def _finish_typing(self, name: str, line: QLineEdit) -> None:
        if line.text() != getattr(self.settings, name):
            self._edit(name, line.text())

    def _edit(self, name: str, value: Value) -> None:
        try:
            self.settings = self.settings.changed(**{name: value})
        except UserError as error:  # Values that are fine alone may not go together.
            self.refusal.say(str(error), "error")
            self.set_settings(self.settings)
        else:
            self.refusal.clear()
            self.changed.emit()


class FormDialog(Dialog, Generic[C]):
    """Connect to `accepted`, read `form.settings` there, and call `open`."""

    def __init__(self, parent: QWidget, title: str, settings: C, introduction: str = "") -> None:
        super().__init__(parent, title)
        self.form = Form(settings, explained=True)
        self.buttons = self.button_box(Button.Ok | Button.Cancel | Button.RestoreDefaults)
        self.buttons.accepted.connect(self.accept)
        self.buttons.button(Button.RestoreDefaults).clicked.connect(self._restore_defaults)
        about = [label(introduction, wrap=True)] if introduction else []
        self.lay_out(label(title, "lead", wrap=True), *about, (self.form, 1), self.buttons)
        self.form.changed.connect(self._show_those_in_use)
        self._show_those_in_use()
        self.open_at_width(460)

    def _show_those_in_use(self) -> None:
        self.form.show_only(self.form.settings.uses)

    def accept(self) -> None:
        self.form.commit()
        super().accept()

    def _restore_defaults(self) -> None:
        settings = self.form.settings
        defaults = {name: declared.default for name, declared in settings.parameters().items()}
        self.form.set_settings(settings.changed(**defaults))
        self._show_those_in_use()
