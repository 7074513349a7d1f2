"""The import dialog. Each change reads the whole file again, so the preview is the result."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialogButtonBox,
    QDoubleSpinBox,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QWidget,
)

from workbench.engine.data.reading import ReadError, ReadOptions
from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted
from workbench.engine.runtime.parameters import Value
from workbench.gui.background.jobs import JobRunner
from workbench.gui.background.latest import Latest
from workbench.gui.importing.attempt import Attempt, attempt, title_of
from workbench.gui.importing.preview import PARTS, Excerpt, PreviewModel
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.enabling import allow, allow_tab
from workbench.gui.widgets.fields import text_view
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.items import plain_table
from workbench.gui.widgets.layouts import side_by_side, stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.theme import GAP

_CELLS = ("header", *PARTS, "missing", "as_labels", "as_dates", "date_order", "below_limit")
_OPTIONS: dict[str, tuple[str, ...]] = {
    "text": ("delimiter", "decimal", "encoding", *_CELLS, "uneven_rows"),
    "workbook": ("decimal", *_CELLS),
    "arff": ("encoding", "missing", "undeclared", "uneven_rows"),
    "orange": ("decimal", "encoding", "missing", "as_labels", "date_order", "uneven_rows"),
    "package": ("decimal", "encoding", "missing", "as_labels", "date_order", "below_limit"),
    "libsvm": (),
    "idx": (),
}
_COLUMN_LISTS = ("as_labels", "as_dates")
_EXAMPLES = {"missing": "such as -999, none"} | dict.fromkeys(_COLUMN_LISTS, "column names")
_TYPING_MILLISECONDS = 250
_FITTED_COLUMNS = 60


class ImportDialog(Dialog):
    chosen = Signal(Attempt)

    def __init__(self, jobs: JobRunner, parent: QWidget, first: Attempt) -> None:
        super().__init__(parent, f"Open {title_of(first.source)}")
        self._attempt = first
        self._reader = Latest(jobs)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._read)

        names = _OPTIONS[first.reading.form or "text"]
        if first.reading.as_typed:
            names = tuple(name for name in names if name not in _COLUMN_LISTS)
        self.form = Form(first.reading.options, names)
        self.form.changed.connect(self._outdated)
        self.sheets = QComboBox()
        self.refusal = Notice()
        self.model = PreviewModel()
        self._grid = plain_table(self.model)
        self._grid.setAccessibleName("Preview")
        self._grid.setShowGrid(True)
        self._grid.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.excerpt = Excerpt()
        self.part_buttons = {
            option: QPushButton(part, autoDefault=False)
            for option, part in PARTS.items()
            if option in names
        }
        for option, button in self.part_buttons.items():
            button.clicked.connect(partial(self._point_out, option))
        self._views = QTabWidget()
        self._views.addTab(self._grid, "Preview")
        self._views.addTab(self._lines_page(), "As written")
        self.notes = text_view("Guesses and repairs")
        self.notes.setFixedHeight(124)
        self.status = label(look="muted")
        buttons = self.button_box(Button.Cancel)
        self.open_button = self.accept_button(buttons, "Open")
        buttons.accepted.connect(self._choose)
        self._lay_out(buttons)
        self._show(first)
        self.resize(1040, 600)

    def _lines_page(self) -> QWidget:
        lines = stacked((self.excerpt, 1), on=(page := QWidget()))
        if self.part_buttons:
            hint = label("Click a line, and then say what it is:")
            lines.addLayout(side_by_side((hint, 1), *self.part_buttons.values()))
        return page

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        options = Card("How to read it")
        options.setFixedWidth(350)
        if sheets := self._attempt.reading.sheets:
            self.sheets.setAccessibleName("Sheet")
            self.sheets.addItems(sheets)
            self.sheets.textActivated.connect(lambda name: self._set("sheet", name))
            options.body.addWidget(label("Sheet"))
            options.body.addWidget(self.sheets)
            options.body.addSpacing(GAP)
        options.body.addWidget(self.form)
        if not self.form.editors:
            options.body.addWidget(label("This kind of file has no options.", "muted"))
        options.body.addStretch()
        for name, editor in self.form.editors.items():
            if isinstance(editor, QLineEdit):
                editor.setPlaceholderText(_EXAMPLES[name])
            elif isinstance(editor, QDoubleSpinBox):
                editor.setSpecialValueText("Find out")
        repairs = Card("Guesses and repairs", self.notes)
        result = stacked((self._views, 1), repairs)
        middle = side_by_side(options, (result, 1))
        bottom = side_by_side((self.status, 1), buttons)
        self.lay_out(self.refusal, (middle, 1), bottom)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._reader.stop()
        super().done(result)

    def _choose(self) -> None:
        self.form.commit()
        if self.open_button.isEnabled():
            self.accept()
            self.chosen.emit(self._attempt)

    def _set(self, option: str, value: Value) -> None:
        self.form.set_settings(self.form.settings.changed(**{option: value}))
        self._outdated()
        self._read()

    def _point_out(self, option: str) -> None:
        if option == "first_line":
            self.form.set_settings(self.form.settings.changed(header="yes"))
        self._set(option, self.excerpt.selected_line)

    def _outdated(self) -> None:
        self._reader.stop()
        allow(self.open_button, False, "The file is being read again.")
        self.status.setText("Reading…")
        self._pause.start()

    def _read(self) -> None:
        self._pause.stop()
        self._reader.start(
            partial(attempt, self._attempt.source, self.form.settings, self._attempt.training),
            self._show,
            lambda error: self._show_outcome(ReadError(str(error))),
        )

    def _show(self, read: Attempt) -> None:
        self._attempt, reading = read, read.reading
        self.sheets.setCurrentText(reading.options.sheet or reading.found.get("sheet", ""))
        for name, editor in self.form.editors.items():
            words = dict(ReadOptions.parameters()[name].choices)
            if isinstance(editor, QComboBox) and "auto" in words:
                found = reading.found.get(name)
                editor.setItemText(
                    0, f"Found: {words.get(found, found)}" if found else words["auto"]
                )
        bullets = "\n".join(f"• {note}" for note in reading.notes)
        self.notes.setPlainText(bullets or "None.")
        self._show_outcome(read.outcome)

    def _show_outcome(self, outcome: Table | ReadError) -> None:
        table = outcome if isinstance(outcome, Table) else None
        was_refused = not self._views.isTabEnabled(0)
        self.model.set_table(table)
        refused = "The file cannot be read like this. The strip at the top says why."
        allow(self.open_button, table, refused)
        allow_tab(self._views, 0, table, refused)
        lines, parts = self._attempt.reading.excerpt, self._attempt.reading.table_lines
        if isinstance(outcome, Table):
            size = f"{counted(outcome.rows, 'row')}, {counted(len(outcome.columns), 'column')}"
            self.status.setText(size)
            for place, column in enumerate(outcome.columns[:_FITTED_COLUMNS]):
                texts = (column.name, column.text(0), "numbers")
                width = max(map(self._grid.fontMetrics().horizontalAdvance, texts))
                self._grid.setColumnWidth(place, min(width + 40, 260))
            self.refusal.clear()
            self.excerpt.show_lines(lines, self.excerpt.selected_line, parts)
            if was_refused:
                self._views.setCurrentIndex(0)
            return
        self.status.setText("Choose a fix or change an option." if outcome.fixes else "")
        self.refusal.say(outcome.cause, "warning" if outcome.fixes else "error")
        self.excerpt.show_lines(lines, outcome.line, parts)
        for fix in outcome.fixes:
            self.refusal.offer(fix.words, partial(self._set, fix.option, fix.value))
