"""Where the reshaping steps are offered, and which dialog each has."""

from collections.abc import Sequence

from PySide6.QtWidgets import QMenu, QWidget

from workbench.engine.checks.orientation import suggested_turn
from workbench.engine.data.recipe.append import Append
from workbench.engine.data.recipe.join import Join
from workbench.engine.data.recipe.other_table import OtherTable
from workbench.engine.data.recipe.step import Edit, Step
from workbench.engine.data.table import Table
from workbench.gui.background.jobs import JobRunner
from workbench.gui.data.menus import Propose
from workbench.gui.data.other_tables import AppendDialog, JoinDialog
from workbench.gui.data.step_dialog import StepDialog

NEW_JOIN = Join(OtherTable(), "", "")
"""Its dialog fills it in."""


def add_reshaping(menu: QMenu, reshaped: Table, propose: Propose) -> None:
    """`reshaped` is the table before the other edits, which is what these steps meet."""
    menu.addSeparator()
    for step, meaning in (
        (suggested_turn(reshaped), "Make each column a row, if the samples are in columns."),
        (NEW_JOIN, "Add the columns of another table, by a key such as the sample's name."),
        (Append(()), "Add the rows of files that have the same columns."),
    ):
        action = menu.addAction(f"{step.title}…")
        action.setToolTip(meaning)
        action.triggered.connect(lambda _=False, step=step: propose(step, True))


def dialog_for(
    parent: QWidget, step: Step, table: Table, around: Sequence[Edit], jobs: JobRunner
) -> StepDialog | JoinDialog | AppendDialog:
    if isinstance(step, Join):
        return JoinDialog(parent, step, table, around, jobs)
    if isinstance(step, Append):
        return AppendDialog(parent, step, table, around, jobs)
    return StepDialog(parent, step, table, jobs)
