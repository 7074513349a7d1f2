"""The steps on offer for the columns that are selected."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from itertools import groupby

from PySide6.QtWidgets import QMenu

from workbench.engine.data.problem import task_of
from workbench.engine.data.recipe import cells, columns, labels, new_columns, rows
from workbench.engine.data.recipe.catalogue import LEARNED_STEPS
from workbench.engine.data.recipe.step import Step
from workbench.engine.data.roles import holds_classes, role_word
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.task import Task
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.messages import caption

Propose = Callable[[Step, bool], None]
"""Takes the step, and whether its settings must be asked for first."""


def fill_column_menu(
    menu: QMenu,
    table: Table,
    chosen: Sequence[Column],
    propose: Propose,
    classed: str | None = None,
) -> None:
    """`classed` names the target, if the recipe has made classes of its numbers."""
    offer, ask = (partial(_offer, menu, propose, asks) for asks in (False, True))
    names = tuple(column.name for column in chosen)
    one = chosen[0] if len(chosen) == 1 else None

    def of_kind(*kinds: Kind) -> tuple[str, ...]:
        return tuple(column.name for column in chosen if column.kind in kinds)

    def on(selected: tuple[str, ...], make: Callable[[tuple[str, ...]], Step]) -> Step | None:
        return make(selected) if selected else None

    task = Task.CLASSIFICATION if one and holds_classes(one) else Task.REGRESSION
    for role in (Role.CLASS, Role.PREDICTOR, Role.GROUP, Role.IDENTIFIER):
        single = role in (Role.CLASS, Role.GROUP)
        step = columns.SetRole(names, role.value) if one or (names and not single) else None
        offer(f"Use as {role_word(role, task)}", step, "one column" if single else "some columns")
        if role is Role.CLASS:
            numeric = one and (one.kind is Kind.NUMERIC or one.name == classed)
            as_number = columns.PredictNumber(names[0]) if numeric else None
            ask("Predict as a number", as_number, "one numeric column")
    menu.addSeparator()
    worded, unworded = of_kind(Kind.NOMINAL, Kind.TEXT), of_kind(Kind.NUMERIC, Kind.DATE, Kind.TEXT)
    offer("Make nominal", on(unworded, columns.MakeNominal), "columns that are not yet nominal")
    ask("Make numeric", on(worded, columns.MakeNumeric), "nominal or text columns")
    ask("Take year, month or day", on(of_kind(Kind.DATE), columns.TakeDatePart), "date columns")
    bins = columns.BinColumn(one.name, ()) if one and one.kind is Kind.NUMERIC else None
    ask("Bin into classes", bins, "one numeric column")
    menu.addSeparator()
    ask("Compute a column", new_columns.ComputeColumn(""))
    ask("Take part of a name", new_columns.suggested_part(one) if one else None, "one column")
    menu.addSeparator()
    renames = labels.RenameLabels(one.name, ()) if one and worded else None
    ask("Rename or merge labels", renames, "one nominal column")
    order = labels.OrderLabels(one.name, ()) if one else None
    ask("Order the labels", order, "one column")
    ask("Trim labels", on(worded, labels.TrimLabels), "nominal or text columns")
    ask("Treat a value as missing", cells.MarkMissing(one.name) if one else None, "one column")
    menu.addSeparator()
    ask("Rename", columns.RenameColumn(one.name, one.name) if one else None, "one column")
    # Without its group column, a table would leak with nothing left to show it.
    others = tuple(column.name for column in chosen if column.role is not Role.GROUP)
    removable = others if len(others) < len(table.columns) else ()
    offer("Remove", on(removable, columns.RemoveColumns), "some columns, other than the group,")


def fill_task_menu(menu: QMenu, table: Table, chosen: Sequence[Column], propose: Propose) -> None:
    """The ways to predict a target of numbers."""
    name = table.with_role(Role.CLASS)[0].name
    offer = partial(_offer, menu, propose, False)
    offer("As a number", columns.PredictNumber(name))
    offer("As a number, on a log scale", columns.PredictNumber(name, log_scale=True))
    _offer(menu, propose, True, "Bin into classes", columns.BinColumn(name, ()))
    offer("Each number is a class", columns.MakeNominal((name,)))


def fill_row_menu(menu: QMenu, table: Table, chosen: Sequence[Column], propose: Propose) -> None:
    ask = partial(_offer, menu, propose, True)
    target = table.with_role(Role.CLASS)[0]
    column = chosen[0] if chosen else target
    ask("Filter", (rows.FilterByLabel if column.labels else rows.FilterByValue)(column.name))
    ask("Drop rows with missing values", rows.DropMissing(tuple(c.name for c in chosen)))
    ignored = tuple(c.name for c in table.with_role(Role.IDENTIFIER))
    ask("Drop duplicates", rows.DropDuplicates(ignored))


def fill_learned_menu(
    menu: QMenu, table: Table, chosen: Sequence[Column], propose: Propose
) -> None:
    suited = [kind for kind in LEARNED_STEPS if kind.task in (None, task_of(table))]
    for _, family in groupby(suited, lambda kind: kind.family):
        menu.addSeparator()
        for kind in family:
            asks = any(field.name != "enabled" for field in fields(kind))
            _offer(menu, propose, asks, kind.title, kind().suited_to(table, chosen))


def _offer(
    menu: QMenu, propose: Propose, asks: bool, words: str, step: Step | None, needs: str = ""
) -> None:
    """`asks` says whether the step's settings are asked for first."""
    action = menu.addAction(caption(f"{words}…" if asks else words))
    if step:
        action.triggered.connect(lambda: propose(step, asks))
    allow(action, step, f"Select {needs} first.")
