"""The list of a table's columns, of which there may be tens of thousands."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QHeaderView

from workbench.engine.data.table import Column, Kind, Role
from workbench.figures.style import ACCENT, MUTED, on_screen
from workbench.gui.widgets import items
from workbench.gui.widgets.cards import Card
from workbench.gui.widgets.fields import search_field
from workbench.gui.widgets.items import DISPLAY, ROOT, Index, plain_table, selected_rows
from workbench.gui.widgets.messages import tooltip
from workbench.report.data_summary import is_unused, role_text

_HEADINGS = ("Name", "Type", "Role", "Missing")
_NAME, _TYPE, _ROLE, _MISSING = range(4)
_MEANINGS = {
    Kind.NUMERIC: "Numbers.",
    Kind.NOMINAL: "Labels, such as red and green.",
    Kind.DATE: "Dates or times.",
    Kind.TEXT: "Free text.",
    Role.CLASS: "The column to predict.",
    Role.PREDICTOR: "The target is predicted from it.",
    Role.GROUP: "Rows with the same value stay in one fold. Nothing is learned from it.",
    Role.IDENTIFIER: "It only names the rows. Nothing is learned from it.",
    Role.LEFT_OUT: "Nothing is learned from it. The health check says why.",
}


class _ColumnsModel(QAbstractTableModel):
    columns: Sequence[Column] = ()
    texts: Collection[str] = ()
    """The columns whose words a step reads."""

    def set_columns(self, columns: Sequence[Column]) -> None:
        self.beginResetModel()
        self.columns = columns
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if role == items.ALIGNMENT:
            return items.RIGHT if section == _MISSING else items.LEFT
        horizontal = role == DISPLAY and orientation is Qt.Orientation.Horizontal
        return _HEADINGS[section] if horizontal else None

    def data(self, index: Index, role: int = DISPLAY) -> object:
        if role not in (DISPLAY, items.TOOLTIP, items.ALIGNMENT, items.FOREGROUND):
            return None
        column, place = self.columns[index.row()], index.column()
        if role == items.ALIGNMENT:
            return items.RIGHT if place == _MISSING else items.LEFT
        if role == items.FOREGROUND:
            if column.role is not Role.PREDICTOR and place == _ROLE:
                return on_screen(ACCENT)
            return None if place == _NAME else on_screen(MUTED)
        if place == _MISSING:
            missing = column.missing
            return f"{missing:,}" if role == DISPLAY else f"Missing values: {missing:,}"
        if place == _NAME:
            return column.name if role == DISPLAY else tooltip(column.described(column.name))
        if role == DISPLAY:
            return column.kind.value if place == _TYPE else role_text(column, self.texts)
        if place == _ROLE and is_unused(column, self.texts):
            return "To learn from it, add the learned step 'Words of a text'."
        return _MEANINGS[column.kind if place == _TYPE else column.role]


class ColumnList(Card):
    selection_changed = Signal()

    def __init__(self) -> None:
        super().__init__("Columns")
        self._columns: Sequence[Column] = ()
        self.search = search_field(
            "Find columns", "Find by name or type", lambda _: self.show_columns(self._columns)
        )
        self.header.addWidget(self.search, 2)
        self.model = _ColumnsModel()
        self.view = plain_table(self.model)
        self.view.setAccessibleName("Columns")
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.view.horizontalHeader()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for position, widest in ((1, "numeric"), (2, "predictor"), (3, "Missing  ")):
            header.resizeSection(position, self.fontMetrics().horizontalAdvance(widest) + 14)
        self.view.selectionModel().selectionChanged.connect(self.selection_changed)
        self.body.addWidget(self.view, 1)

    def selected(self) -> list[Column]:
        return [self.model.columns[row] for row in selected_rows(self.view)]

    def show_columns(self, columns: Sequence[Column]) -> None:
        """The selection stays on the same names, or else in the same place."""
        names = {column.name for column in self.selected()}
        place, scrolled = self.view.currentIndex().row(), self.view.verticalScrollBar().value()
        self._columns, sought = columns, self.search.text().strip().casefold()
        self.model.set_columns(
            [c for c in columns if sought in c.name.casefold() or sought == c.kind]
        )
        self.select(names, place)
        self.view.verticalScrollBar().setValue(scrolled)

    def select(self, names: set[str], otherwise: int = 0) -> None:
        columns = self.model.columns
        rows = [row for row, column in enumerate(columns) if column.name in names]
        if columns and not rows:
            rows = [min(max(otherwise, 0), len(columns) - 1)]
        chosen, selection = set(rows), QItemSelection()
        tops = [row for row in rows if row - 1 not in chosen]
        bottoms = [row for row in rows if row + 1 not in chosen]
        for top, bottom in zip(tops, bottoms, strict=True):
            selection.select(self.model.index(top, 0), self.model.index(bottom, len(_HEADINGS) - 1))
        selector, flag = self.view.selectionModel(), QItemSelectionModel.SelectionFlag
        if rows:
            selector.setCurrentIndex(self.model.index(rows[0], 0), flag.NoUpdate)
            selector.select(selection, flag.ClearAndSelect)
        else:
            self.selection_changed.emit()

    def reset(self) -> None:
        self._columns = ()
        self.search.clear()
        self.model.set_columns(())
