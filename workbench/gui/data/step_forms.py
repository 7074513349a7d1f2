"""What a kind of step has in its dialog besides its parameters. Most kinds need no entry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from workbench.engine.data.recipe.cells import CorrectCell, MarkMissing
from workbench.engine.data.recipe.columns import BinColumn
from workbench.engine.data.recipe.labels import OrderLabels, RenameLabels, labelled
from workbench.engine.data.recipe.new_columns import ComputeColumn, TakePart
from workbench.engine.data.recipe.rows import FilterByLabel, FilterByValue
from workbench.engine.data.recipe.step import Edit, Learned, Step
from workbench.engine.data.recipe.typed_values import plainly_spelled
from workbench.engine.data.roles import table_columns
from workbench.engine.data.summaries import label_counts
from workbench.engine.data.table import Column, Table
from workbench.engine.data.wording import counted
from workbench.engine.runtime.errors import UserError
from workbench.gui.background.jobs import JobRunner
from workbench.gui.data.editors import Cuts, Editor, Order, Renames, Ticks
from workbench.gui.data.formula_editor import FormulaEditor

_MOST_ORDERED = 1000


class Scene(NamedTuple):
    """What an editor is made from."""

    table: Table
    column: Column | None
    """The step's own column, if it has one and the table has that."""
    jobs: JobRunner

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.table.columns]

    @property
    def labels(self) -> Sequence[str]:
        return self.column.labels if self.column else ()


def _described(step: Edit, before: Table, after: Table) -> str:
    if step.drops_rows:
        return f"That leaves {after.rows:,} of {counted(before.rows, 'row')}."
    return f"{step.describe()}."


@dataclass(frozen=True)
class StepForm:
    field: str = ""
    """The step's field that depends on the table, and that `editor` edits."""
    editor: Callable[[Any, Scene], Editor] | None = None
    request: str = ""
    """What to say while that field is empty, if it may not be."""
    outcome: Callable[[Any, Table, Table], str] = _described
    """From the step, and the table before and after it."""
    previews: bool = False
    """Whether the new columns are shown beside their sources."""
    fixed_column: bool = False


class Trial(NamedTuple):
    step: Step
    """As it is to be kept."""
    outcome: str
    preview: Table | None = None


def _bin_sizes(step: BinColumn, before: Table, after: Table) -> str:
    binned = after.column(step.column)
    sizes = zip(binned.labels, label_counts(binned), strict=True)
    return "\n".join(f"{name}: {counted(int(size), 'row')}" for name, size in sizes)


def _labels_left(step: RenameLabels, before: Table, after: Table) -> str:
    return f"That leaves {counted(len(after.column(step.column).labels), 'label')}."


def _newly_missing(step: MarkMissing, before: Table, after: Table) -> str:
    more = after.column(step.column).missing - before.column(step.column).missing
    return f"That makes {counted(more, 'cell')} missing."


def _new_column(step: ComputeColumn | TakePart, before: Table, after: Table) -> str:
    column = after.column(step.new_name)
    labels = f", with {counted(len(column.labels), 'label')}" if column.labels else ""
    return f"The new column is of type {column.kind}{labels}."


def _computed_column(step: ComputeColumn, before: Table, after: Table) -> str:
    step.refuse_losing_undetected(before, after)
    return _new_column(step, before, after)


def _order(step: OrderLabels, scene: Scene) -> Editor:
    own = labelled(scene.column).labels[:_MOST_ORDERED] if scene.column else ()
    return Order(list(dict.fromkeys((*step.order, *own))))


_FORMS: dict[type[Step], StepForm] = {
    BinColumn: StepForm(
        "cuts", lambda step, scene: Cuts(scene.column, step.cuts, scene.jobs), outcome=_bin_sizes
    ),
    RenameLabels: StepForm(
        "renames",
        lambda step, scene: Renames(scene.labels, step.renames),
        "Give at least one label a new name.",
        _labels_left,
    ),
    OrderLabels: StepForm("order", _order),
    FilterByLabel: StepForm(
        "labels",
        lambda step, scene: Ticks("Match", scene.labels, step.labels),
        "Tick at least one label.",
    ),
    FilterByValue: StepForm("value", request="Type a value to compare with."),
    ComputeColumn: StepForm(
        "formula",
        lambda step, scene: FormulaEditor(step.formula, scene.names),
        outcome=_computed_column,
        previews=True,
    ),
    TakePart: StepForm(outcome=_new_column, previews=True),
    MarkMissing: StepForm(outcome=_newly_missing),
    CorrectCell: StepForm(fixed_column=True),
}
_BY_FIELD = (
    StepForm(
        "columns",
        lambda step, scene: Ticks("Columns", scene.names, step.columns),
        "Tick at least one column.",
    ),
    StepForm("ignoring", lambda step, scene: Ticks("Ignoring", scene.names, step.ignoring)),
)


def form_of(step: Step) -> StepForm:
    names = {field.name for field in fields(step)}
    usual = next((form for form in _BY_FIELD if form.field in names), StepForm())
    return _FORMS.get(type(step), usual)


def try_step(step: Step, table: Table) -> Trial:
    """Say what the step would do to the table, or raise `UserError`."""
    form = form_of(step)
    if isinstance(step, Learned):
        step.check_table(table)
        return Trial(
            step,
            f"{step.describe()}. Runs fit this step on the training rows of each fold, so it "
            "cannot leak.",
        )
    assert isinstance(step, Edit)
    if form.request and not getattr(step, form.field):
        raise UserError(form.request)
    said = []
    if isinstance(step, CorrectCell | MarkMissing | FilterByValue):
        plain = plainly_spelled(step.value, table.column(step.column), table)
        if plain != step.value:
            said.append(f"'{step.value.strip()}' is read as {plain}.")
            step = step.changed(value=plain)
    after = step.apply(table)
    outcome = " ".join((*said, form.outcome(step, table, after), *after.notes[len(table.notes) :]))
    if not form.previews:
        return Trial(step, outcome)
    names = [name for new, sources in step.sources().items() for name in (new, *sources)]
    return Trial(step, outcome, replace(after, columns=tuple(table_columns(after, tuple(names)))))
