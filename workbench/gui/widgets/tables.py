"""The one widget that shows a result table. It sorts, fills live, and keeps means in view."""

import textwrap
from dataclasses import replace
from itertools import product, zip_longest
from typing import Any

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QSignalBlocker,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QTableView, QTableWidget, QTableWidgetItem

from workbench.figures import style
from workbench.figures.style import on_screen
from workbench.gui.widgets.bars import BAR, Bars
from workbench.gui.widgets.dots import DOT, SHORTEST_AXIS, AxisLabels, Dots, axis_of, dot_of
from workbench.gui.widgets.fields import named
from workbench.gui.widgets.items import LEFT, RIGHT, cell_font, plain_rows, selected_rows
from workbench.gui.widgets.messages import tooltip
from workbench.gui.widgets.sorting import sorted_rows
from workbench.report.document import Cell, Interval, Name, Number, Row, Table, mark_of, name_of

_PADDING, _WIDEST_TEXT, _SHORTEST_BAR = 14, 250, 40
_NARROWEST_TEXT = 130
"""If the table must scroll even with its words cut to this width, they are left whole."""
_HEADER_LETTERS = (100, 28, 13, 9)
"""The line lengths to try for the titles, until the columns fit."""
_FIRST_LETTERS = 16
_MOST_MEASURED = 100
"""Rows. Reading every cell of a long table would stall the window."""
_TONES = {"muted": style.MUTED, "busy": style.ACCENT, "failed": style.CONTRAST}
_Align = Qt.AlignmentFlag


class ResultTable(QTableWidget):
    """Only the rows in view have items, and no Python runs to paint them but for bars: a study
    keeps every core busy, and each call would wait for the GIL. The signals give a row's key."""

    opened = Signal(object)
    """The row was double-clicked, or Enter was pressed on it."""
    picked = Signal(object)
    """The row was clicked, or reached with the arrow keys."""
    toggled = Signal(object)
    """The user ticked or unticked the row."""

    def __init__(
        self,
        *,
        wide: int = 0,
        row_height: int = 23,
        whole: bool = False,
        sortable: bool = True,
        widest: int = _WIDEST_TEXT,
    ) -> None:
        """The column at `wide` takes the spare room, unless bars do. A `whole` table is always
        just tall enough for its rows. Cells over `widest` pixels may be cut short."""
        super().__init__()
        self.table = Table("", (), ())
        self.rows: list[Row] = []
        """In the order shown."""
        self._wide, self._row_height, self._widest = wide, row_height, widest
        self._order: tuple[int, bool] | None = None
        self._filled: dict[int, tuple[Row, bool]] = {}
        self._right: list[bool] = []
        self._needs: list[int] = []
        self._barred = False
        self._titles: object = None
        self._fonts = {way: cell_font(self, *way) for way in product((False, True), repeat=2)}
        self._bars, self._dots = Bars(self), Dots(self)
        self._axis_labels: AxisLabels | None = None
        self._pinned: QTableView | None = None
        plain_rows(self, row_height)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        if whole:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        header = self.horizontalHeader()
        header.sectionPressed.disconnect()  # It would select the column.
        if sortable:
            header.sectionClicked.connect(self.sort_by)
            by_cursor = self.addAction("Sort by this column")
            by_cursor.triggered.connect(lambda: self.sort_by(max(self.currentColumn(), 0)))
        self.verticalScrollBar().valueChanged.connect(self._fill)
        self.horizontalScrollBar().valueChanged.connect(self._pin)
        self.currentCellChanged.connect(self._uncover)
        self.cellDoubleClicked.connect(self._open_unless_ticking)
        self.cellClicked.connect(self._pick)
        self.itemChanged.connect(self._note_tick)

    def texts(self) -> list[list[str]]:
        """What each row says."""
        return [list(map(str, row)) for row in self.rows]

    def key_at(self, row: int) -> Any:
        return name_of(self.rows[row]).key

    def selected_keys(self) -> list[Any]:
        return list(map(self.key_at, selected_rows(self)))

    def select_key(self, key: object) -> None:
        """Selects the row with this key, or none if there is no such row. It does not scroll."""
        self.clearSelection()
        how = QItemSelectionModel.SelectionFlag
        for row in (row for row in range(len(self.rows)) if self.key_at(row) == key):
            self.setAutoScroll(False)
            self.setCurrentCell(row, max(self.currentColumn(), 0), how.Select | how.Rows)
            self.setAutoScroll(True)

    def show_table(self, table: Table, *, keep_order: bool = False) -> None:
        """`keep_order` leaves the rows where they are, which needs the same keys as before."""
        earlier, self.table = self.table, table
        self.setAccessibleName(table.title)
        if table.header != earlier.header:
            # The rows go first: a change of columns can resize the view, which then fills them.
            self.rows, self._order, self._filled, self._needs = [], None, {}, []
            self.clearSelection()
            self.clearSpans()
            self.setRowCount(0)
            self.setColumnCount(len(table.header))
        self._measure()
        if keep_order and self.rows:
            by_key = {name_of(row).key: row for row in table.rows}
            self._arrange([by_key[name_of(row).key] for row in self.rows])
        else:
            self._arrange(sorted_rows(table, self._order))
        self._size_columns()
        self.updateGeometry()

    def sort_by(self, column: int) -> None:
        """Numbers start with the greatest, and words with the first."""
        if self.table.header:
            falling = any(isinstance(c, Number) for r in self.rows for c in r[column : column + 1])
            self._order = column, falling != (self._order == (column, falling))
            self.show_table(self.table)

    def sizeHint(self) -> QSize:
        """Tall enough for every row. Given less room, the table scrolls."""
        height = self.horizontalHeader().sizeHint().height() + self._row_height * len(self.rows)
        return QSize(super().sizeHint().width(), height + 4)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.currentRow())
        else:
            before = self.currentRow()
            super().keyPressEvent(event)
            if self.currentRow() != before:
                self._pick(self.currentRow())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()
        self._fill()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and getattr(self, "_filled", None):
            self._filled = {}
            self._fill()

    def _pick(self, row: int) -> None:
        # With several rows selected, the user is about to copy them.
        if selected_rows(self) == [row]:
            self.picked.emit(self.key_at(row))

    def _open(self, row: int) -> None:
        if 0 <= row < len(self.rows) - self.table.has_means:
            self.opened.emit(self.key_at(row))

    def _open_unless_ticking(self, row: int, column: int) -> None:
        if column or name_of(self.rows[row]).ticked is None:
            self._open(row)

    def _note_tick(self, item: QTableWidgetItem) -> None:
        """Emits a turn later, as the answer may replace the item that is handling the click."""
        key = self.key_at(item.row())
        self.setCurrentItem(item, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._filled.pop(item.row(), None)
        QTimer.singleShot(0, self, lambda: self.toggled.emit(key))

    def _measure(self) -> None:
        """Finds how wide each column's cells are, and to which side they are set."""
        rows, count = self.table.rows, len(self.table.header)
        sample = [*rows[:_MOST_MEASURED], *rows[-1:]]
        whole = [row for row in sample if len(row) == count]
        right = (
            replace(self.table, rows=whole).numeric if whole else [at > 0 for at in range(count)]
        )
        if self._wide:
            right[self._wide] = False
        if right != self._right:
            self._right, self._filled = right, {}
        measure = [
            QFontMetrics(self._fonts[True, side]).horizontalAdvance for side in (False, True)
        ]
        self._needs = []
        for column in range(count):
            texts = [str(row[column]) for row in (whole if column else sample)]
            longest = sorted(texts, key=len)[-3:]  # The most letters are not always the widest.
            self._needs.append(max(map(measure[right[column]], longest), default=0) + _PADDING)
        names = list(map(name_of, sample))
        if any(name.ticked is not None for name in names):
            self._needs[0] += 24
        self._barred = any(name.bar is not None for name in names)
        if self._barred:
            self._bars.text_width = self._needs[1]
            self._needs[1] += _SHORTEST_BAR
            self.setItemDelegateForColumn(1, self._bars)
        self._dots.axis = axis_of(rows) if self.table.dots else None
        if self.table.dots:
            self._barred = True
            title = self.fontMetrics().horizontalAdvance(f"{self.table.header[1]} ▼") + _PADDING
            self._dots.text_width = max(self._needs[1], title)
            self._needs[1] = self._dots.text_width + SHORTEST_AXIS
            self.setItemDelegateForColumn(1, self._dots)
            if not self._axis_labels:
                self._axis_labels = AxisLabels(self.horizontalHeader(), self._dots)
                self.horizontalScrollBar().valueChanged.connect(self._place_axis)
            self.viewport().update()  # Another axis moves the dots of rows that have not changed.

    def _size_columns(self) -> None:
        """Titles are wrapped only if the columns would not fit otherwise."""
        if not self._needs:
            return
        measure, room = self.fontMetrics().horizontalAdvance, self.viewport().width()
        wide = 1 if self._barred else self._wide
        if not wide and max(self._needs) > self._widest:  # Long sentences need it more than names.
            wide = self._needs.index(max(self._needs))
        for letters in _HEADER_LETTERS:
            wrapped = [textwrap.wrap(t, letters, break_long_words=False) for t in self.table.header]
            first = textwrap.wrap(self.table.header[0], max(letters, _FIRST_LETTERS))
            titles = list(map("\n".join, (first, *wrapped[1:])))
            if self._order:
                titles[self._order[0]] += " ▼" if self._order[1] else " ▲"
            needs = [
                max(need, *(measure(line) + _PADDING for line in title.split("\n")))
                + measure(self._indent(column))
                for column, (title, need) in enumerate(zip(titles, self._needs, strict=True))
            ]
            widths = [min(need, self._widest) for need in needs]
            lines = (line for title in titles for line in title.split("\n"))
            if sum(widths) <= room and all(measure(n) + _PADDING <= self._widest for n in lines):
                break
        self._label_columns(titles)
        spare = room - sum(widths) + widths[wide] - needs[wide]
        widths = [width + min(max(spare, 0) // (2 * len(widths)), 24) for width in widths]
        if sum(widths) > room and self._barred:  # Bars cannot give way, but names can.
            wide = 0
        left = room - sum(widths) + widths[wide]
        if left >= min(widths[wide], _NARROWEST_TEXT) or self._barred:
            widths[wide] = max(left, min(widths[wide], _NARROWEST_TEXT))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
        self._place_axis()

    def _place_axis(self) -> None:
        if self._axis_labels:
            self._axis_labels.follow(self.horizontalHeader())

    def _label_columns(self, titles: list[str]) -> None:
        if self._titles != (wanted := (titles, self._right, self.table.meanings)):
            self._titles = wanted
            for column, (title, right, tip) in enumerate(zip_longest(*wanted, fillvalue="")):
                item = QTableWidgetItem(self._indent(column) + str(title))
                side = _Align.AlignRight if right else _Align.AlignLeft
                item.setTextAlignment(side | _Align.AlignBottom)
                item.setToolTip(tooltip(str(tip)))
                self.setHorizontalHeaderItem(column, item)
            self.updateGeometry()

    def _indent(self, column: int) -> str:
        """Words keep their distance from figures on their left."""
        return "    " if column and self._right[column - 1] and not self._right[column] else ""

    def _arrange(self, rows: list[Row]) -> None:
        """The selection and the cursor follow their rows."""
        chosen, cursor = set(self.selected_keys()), self.currentIndex()
        under_cursor = [self.key_at(cursor.row())] if cursor.isValid() else []
        self.clearSelection()
        self.rows = rows
        self.setRowCount(len(rows))
        model, selection, how = self.model(), QItemSelection(), QItemSelectionModel.SelectionFlag
        self.setAutoScroll(False)
        for row in range(len(rows) if chosen or under_cursor else 0):
            if (key := self.key_at(row)) in under_cursor:
                place = model.index(row, cursor.column())
                self.selectionModel().setCurrentIndex(place, how.NoUpdate)
            if key in chosen:
                selection.select(model.index(row, 0), model.index(row, self.columnCount() - 1))
        self.setAutoScroll(True)
        self.selectionModel().select(selection, how.Select)
        self._filled = {row: line for row, line in self._filled.items() if row < len(rows)}
        self.updateGeometries()
        self._fill()

    def _fill(self) -> None:
        top, count, table = self.verticalScrollBar().value(), len(self.rows), self.table
        end = min(top + self.viewport().height() // self._row_height + 2, count)
        strong = None if table.strong is None else table.rows[table.strong]
        for row in {*range(top, end), *range(count)[-1:]}:
            if self._filled.get(row) != (wanted := (self.rows[row], self.rows[row] is strong)):
                self._filled[row] = wanted
                with QSignalBlocker(self):
                    self._fill_row(row, *wanted)
        self._pin()

    def _fill_row(self, row: int, cells: Row, strong: bool) -> None:
        name, last, columns = name_of(cells), len(cells) - 1, self.columnCount()
        for column in range(columns):
            if self.columnSpan(row, column) > 1:
                self.setSpan(row, column, 1, 1)
            if column > last:
                self.takeItem(row, column)
        for column, cell in enumerate(cells):
            spans = column == last < columns - 1
            item = self._item(
                self._indent(column), cell, name, self._right[column] and not spans, strong
            )
            if column == 0 and name.ticked is not None:
                item.setCheckState(
                    Qt.CheckState.Checked if name.ticked else Qt.CheckState.Unchecked
                )
            if column == 1 and name.bar is not None:
                colour = style.FAINT if name.tone else style.ACCENT_SOFT
                item.setData(BAR, (name.bar, style.ACCENT if strong else colour))
            if column == 1 and self.table.dots and (dot := dot_of(cells)):
                colour = style.FAINT if name.tone else style.ACCENT
                item.setData(DOT, (*dot, style.CONTRAST if strong else colour))
            self.setItem(row, column, item)
            if spans:
                self.setSpan(row, last, 1, columns - last)

    def _item(
        self, indent: str, cell: Cell, name: Name, right: bool, strong: bool
    ) -> QTableWidgetItem:
        item, mark = QTableWidgetItem(indent + " ".join(str(cell).splitlines())), mark_of(cell)
        aside = isinstance(cell, Interval) or bool(indent)
        item.setFont(self._fonts[(strong and not aside) or mark == "best", right])
        item.setTextAlignment(RIGHT if right else LEFT)
        usual = style.MUTED if aside else _TONES.get(name.tone)
        if colour := style.ACCENT if mark == "better" else usual:
            item.setForeground(on_screen(colour))
        if mark == "better" or (strong and self.table.has_means):
            item.setBackground(on_screen(style.BLANK if strong else style.ACCENT_TINT))
        if not right or name.tip:  # Words may be cut short.
            lines = dict.fromkeys((name.text if right else str(cell), name.tip))
            item.setToolTip(tooltip("\n".join(lines).strip()))
        return item

    def _pin(self) -> None:
        """A second view shows the means while their own row is out of sight."""
        if self.table.has_means and not self._pinned:
            self._pinned = self._second_view()
        if pinned := self._pinned:
            area, height = self.viewport().geometry(), self._row_height
            hidden = self.rowViewportPosition(len(self.rows) - 1) + height > area.height()
            pinned.setVisible(hidden and self.table.has_means)
            pinned.setGeometry(area.adjusted(0, area.height() - height, 0, 0))
            for column in range(self.columnCount()):
                pinned.setColumnWidth(column, self.columnWidth(column))
            pinned.scrollToBottom()
            pinned.horizontalScrollBar().setValue(self.horizontalScrollBar().value())

    def _second_view(self) -> QTableView:
        view = named(QTableView(self), "Means")
        view.setModel(self.model())
        view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.horizontalHeader().hide()
        self.horizontalHeader().sectionResized.connect(self._pin)
        plain_rows(view, self._row_height)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        return view

    def _uncover(self, row: int, column: int) -> None:
        covered = self._pinned and self._pinned.isVisible() and 0 <= row < len(self.rows) - 1
        if covered and self.hasAutoScroll():
            self.scrollTo(self.model().index(row + 1, column))
