"""A file's predictions, made ready to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.engine.data.reading import ReadOptions, read_new_rows
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.predicting.amounts import interval_format
from workbench.engine.predicting.predict import Predicted, predict_table
from workbench.engine.predicting.trained import TrainedModel
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.gui.importing.attempt import Source
from workbench.gui.predict.scores import Scores, scores_of

_FEW_CLASSES = 3
"""With more, the predicted class's own probability would be hard to find."""


@dataclass(frozen=True)
class Output:
    read: Table
    shown: Table
    notes: tuple[str, ...]
    """What makes the predictions doubtful. The reader's own notes are in `read`."""
    unmatched: bool
    """Whether one of the model's columns lacks its namesake, while the file has one to spare."""
    outcome: Predicted | UserError
    scores: Scores | None = None


@dataclass(frozen=True, eq=False)
class _Rounded(Column):
    form: str = field(default=".3f", kw_only=True)

    def text(self, row: int) -> str:
        return "" if np.isnan(self.values[row]) else format(self.values[row], self.form)


def output_of(
    model: TrainedModel,
    table: Table,
    origin: tuple[Source, ReadOptions],
    mapping: Mapping[str, str],
    progress: Progress,
) -> Output:
    table = model.schema.shaped(table)
    if not any(model.schema.match(table, mapping).values()):
        # It may have been opened before this model, whose names show where the header is.
        table = read_new_rows(origin[0], model.schema.sources, origin[1], progress)
        table = model.schema.shaped(table)
    by_name = list(model.schema.match(table, {}).values())
    unmatched = None in by_name and len(set(by_name) - {None}) < len(table.columns)
    try:
        predicted = predict_table(model, table, progress, mapping)
    except UserError as error:
        return Output(table, table, (), unmatched, error.with_traceback(None))
    scores = scores_of(predicted, model.schema.target)
    shown = _predictions_first(model, table, predicted, mapping)
    return Output(table, shown, predicted.notes, unmatched, predicted, scores)


def _predictions_first(
    model: TrainedModel, read: Table, predicted: Predicted, mapping: Mapping[str, str]
) -> Table:
    """Moves the predictions to the front, after only an identifier and the target."""
    output = predicted.table
    found, count = model.schema.match(read, mapping), len(read.columns)
    truth = [found[source.name] for source in model.schema.sources_of([model.schema.target])]
    ids = {source.name for source in model.schema.sources if source.role is Role.IDENTIFIER}
    inputs = [column for name, column in found.items() if name not in ids]
    leading = [] if read.columns[0] in (*inputs, *truth) else [0]
    leading += [at for at, column in enumerate(read.columns) if column in truth]
    columns = (
        *(output.columns[at] for at in leading),
        *_rounded(output.columns[count:], predicted),
        *(output.columns[at] for at in range(count) if at not in leading),
    )
    return replace(output, columns=columns)


def _rounded(added: Sequence[Column], predicted: Predicted) -> list[Column]:
    if not predicted.labels:
        # The file's own cells stand beside these, and may have decimal commas.
        form = interval_format(predicted.outputs).replace(",", "")
        return [_Rounded(one.name, one.kind, one.values, form=form) for one in added]
    chosen, *shares = added
    if len(shares) > _FEW_CLASSES:
        sure = predicted.probabilities[np.arange(len(chosen.values)), predicted.classes]
        shares.insert(0, Column("its probability", Kind.NUMERIC, sure))
    return [chosen, *(_Rounded(share.name, share.kind, share.values) for share in shares)]
