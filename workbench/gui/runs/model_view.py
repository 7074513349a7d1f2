"""A model's pictures, tables and text, one at a time."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit, QSpinBox, QStackedWidget, QWidget

from workbench.figures.plot import Plot
from workbench.figures.stack_diagram import StackDiagram
from workbench.figures.tree import TreePlot
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.cards import squeezable, yielding
from workbench.gui.widgets.drop_downs import DropDown
from workbench.gui.widgets.eliding import Elider
from workbench.gui.widgets.fields import named, text_view
from workbench.gui.widgets.flow import Flow
from workbench.gui.widgets.layouts import fill, side_by_side, stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.tables import ResultTable
from workbench.report.document import Figure, Paragraph, Table
from workbench.report.models.registry import Listing, ModelPart, Submodels

_READING = (
    "Follow the lines that hold for a row. An arrow gives the outcome, and how many training rows "
    "ended there. Select the text to copy it."
)
_Sheet = Figure | Table | Listing


class ModelView(QWidget):
    opened = Signal(object)
    """The identity of a member that was clicked in a diagram."""

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[Plot] = []
        self._parts: Sequence[ModelPart] = ()
        self._sheets: list[_Sheet] = []
        self.lead = squeezable(label(wrap=True))
        self.warning = Notice()
        self.caption = squeezable(label(look="muted", wrap=True))
        self.choice = DropDown("Part of the model shown", 22)
        self.heading = label(look="heading")
        self.heading.setMinimumWidth(1)
        Elider(self.heading)
        self.choice.currentIndexChanged.connect(self._show_sheet)
        self.number = named(QSpinBox(minimum=1), "Which one is shown")
        self.number.valueChanged.connect(lambda: self._offer(self.choice.currentIndex()))
        self.tools = {
            words: push_button(words, act, "link")
            for words, act in {
                "Unfold all": lambda: self._tree.unfold(),
                "Fold": lambda: self._tree.fold(),
                "Zoom in": lambda: self._tree.zoom(1),
                "Zoom out": lambda: self._tree.zoom(-1),
                "Fit": lambda: self._tree.fit(),
            }.items()
        }
        self.table, self.text = ResultTable(), text_view("The model as text", wrap=False)
        self.text.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.table.currentCellChanged.connect(self._spell_out)
        self.facts = label(wrap=True)
        self.facts.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._picture, self._faces = QWidget(), QStackedWidget()
        self._row = side_by_side(on=self._picture)
        for face in (self.facts, self._picture, self.table, self.text):
            self._faces.addWidget(face)
        bar = Flow(
            side_by_side(self.choice, self.number, self.heading, spacing=12),
            side_by_side(*self.tools.values(), spacing=12),
            apart=True,
        )
        stacked(
            self.lead,
            self.warning,
            bar,
            (yielding(self._faces), 1),
            self.caption,
            on=self,
            spacing=6,
        )

    def show_parts(self, parts: Sequence[ModelPart]) -> None:
        self._parts = parts
        many = next((part for part in parts if isinstance(part, Submodels)), None)
        self.number.setVisible(many is not None)
        if many:
            with QSignalBlocker(self.number):
                self.number.setMaximum(many.size)
                self.number.setValue(1)
                self.number.setPrefix(f"{many.noun} ")
                self.number.setSuffix(f" of {many.size:,}")
        self._offer(0)

    @property
    def _tree(self) -> TreePlot:
        [tree] = self.plots
        assert isinstance(tree, TreePlot)
        return tree

    def _opened_up(self, parts: Sequence[ModelPart]) -> Iterator[Paragraph | _Sheet]:
        for part in parts:
            if isinstance(part, Submodels):
                yield from self._opened_up(
                    list(part.parts(min(self.number.value(), part.size) - 1))
                )
            else:
                yield part

    def _offer(self, place: int) -> None:
        parts = list(self._opened_up(self._parts))
        said = [part for part in parts if isinstance(part, Paragraph)]
        sentences = [one.text for one in said if one.look != "warning"]
        self.warning.say(" ".join(one.text for one in said if one.look == "warning"), "warning")
        self._sheets = [part for part in parts if not isinstance(part, Paragraph)]
        self.choice.fill(enumerate(map(_title, self._sheets)), place)
        self.choice.setVisible(len(self._sheets) > 1)
        self.heading.setText(self.choice.currentText() if len(self._sheets) == 1 else "")
        self.lead.setText(" ".join(sentences))
        self.lead.setVisible(bool(self._sheets))
        self.facts.setText("\n\n".join(sentences))
        self._show_sheet()

    def _show_sheet(self) -> None:
        for plot in self.plots:
            plot.hide()
            plot.deleteLater()
        self.plots, caption = [], ""
        match self._sheets[self.choice.currentIndex()] if self._sheets else None:
            case Figure() as figure:
                self.plots = [yielding(make()) for make in figure.plots]
                fill(self._row, *self.plots)
                self._faces.setCurrentWidget(self._picture)
                caption = figure.caption
            case Table() as table:
                self.table.show_table(table)
                self._faces.setCurrentWidget(self.table)
                caption = table.caption
            case Listing() as listing:
                self.text.setPlainText(listing.write())
                self._faces.setCurrentWidget(self.text)
                caption = _READING
            case _:
                self._faces.setCurrentWidget(self.facts)
        for plot in self.plots:
            plot.show()
            if isinstance(plot, StackDiagram):
                plot.opened.connect(self.opened, Qt.ConnectionType.QueuedConnection)
                caption += " Click a member to open it."
            if isinstance(plot, TreePlot):
                caption += " Click a box to unfold it, and drag to move."
        for tool in self.tools.values():
            tool.setVisible([type(plot) for plot in self.plots] == [TreePlot])
        self.caption.setText(caption)
        self.caption.setVisible(bool(caption))

    def _spell_out(self, row: int) -> None:
        """A name that its column cuts short, such as a long rule, stands whole below the table."""
        if 0 <= row < len(self.table.rows) and self._faces.currentWidget() is self.table:
            name = str(self.table.rows[row][0])
            cut = self.table.fontMetrics().horizontalAdvance(
                f"{name}    "
            ) > self.table.columnWidth(0)
            self.caption.setText(name if cut else self.table.table.caption)
            self.caption.setVisible(bool(self.caption.text()))


def _title(sheet: _Sheet) -> str:
    if isinstance(sheet, Table):
        return sheet.title
    return (sheet.title or "Picture") if isinstance(sheet, Figure) else "As text"
