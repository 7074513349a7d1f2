"""Matching by hand the model's columns that a file has under other names."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.engine.data.table import Table
from workbench.engine.data.wording import shortened
from workbench.engine.predicting.schema import Schema
from workbench.gui.widgets.cards import Card, scrolling
from workbench.gui.widgets.dialog import Button, Dialog
from workbench.gui.widgets.drop_downs import NameChoice
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.theme import GAP

MOST_MATCHED = 50
_NONE = "(not in this file)"


class MatchDialog(Dialog):
    chosen = Signal(object)
    """The file's column for each of the model's that was matched."""

    def __init__(
        self, parent: QWidget, schema: Schema, table: Table, mapping: Mapping[str, str]
    ) -> None:
        super().__init__(parent, "Match columns")
        found = schema.match(table, {})
        taken, needed = set(found.values()), {column.name for column in schema.needed}
        spare = [_NONE, *(column.name for column in table.columns if column not in taken)]
        absent = [name for name, column in found.items() if column is None]
        self.choices = {name: NameChoice(name) for name in absent[:MOST_MATCHED]}
        rows = QFormLayout(fields := QWidget())
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setHorizontalSpacing(3 * GAP)
        rows.addRow(label("The model's column", "heading"), label("In this file", "heading"))
        for name, choice in self.choices.items():
            choice.offer(spare, mapping.get(name, _NONE))
            optional = "" if name in needed else " (the target, optional)"
            rows.addRow(label(shortened(name) + optional), choice)
        card = Card("", scrolling(fields))
        self.buttons = self.button_box(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self._choose)
        self.notice = Notice()
        self.lay_out(
            label("Which of the file's columns are these?", "lead"), card, self.notice, self.buttons
        )
        if len(absent) > MOST_MATCHED:
            self.notice.say(
                f"These are the first {MOST_MATCHED} of {len(absent):,}. To match so many, give "
                "the columns their training names in the file itself."
            )
        self.resize(560, min(180 + 34 * len(self.choices), 560))

    def _choose(self) -> None:
        mapping = {name: c.currentText() for name, c in self.choices.items() if c.currentIndex()}
        if len(set(mapping.values())) < len(mapping):
            self.notice.say("One of the file's columns is chosen twice. Change one.", "error")
        else:
            self.accept()
            self.chosen.emit(mapping)
