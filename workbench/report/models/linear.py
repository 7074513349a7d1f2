"""The coefficients of the linear models."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workbench.engine.data.samples import ScaledColumn
from workbench.engine.data.table import DAY, Kind
from workbench.engine.data.wording import level_format
from workbench.engine.learners.discriminant import DiscriminantModel
from workbench.engine.learners.inputs import Inputs
from workbench.engine.learners.linear import IMPOSSIBLE, LinearModel
from workbench.engine.learners.regression.planes import Plane
from workbench.engine.learners.smo import SmoModel
from workbench.engine.learners.standard_inputs import Lumped, StandardInputs
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.stacking.responses import LinearResponses
from workbench.report.document import Name, Paragraph, Row, Table, number
from workbench.report.models.registry import ModelPart, Setting, Submodels, shows


class _Terms(NamedTuple):
    """A model's inputs. Each is `slopes * (x - centres)`, where x is in the table's own units.

    For a label, x is 1 in the rows that have it and 0 in the others.
    """

    names: list[str]
    numeric: Bools
    slopes: Floats
    centres: Floats


def _terms(inputs: Inputs, columns: Sequence[ScaledColumn], lumped: Lumped = ()) -> _Terms:
    names: list[str] = []
    widths, kept = np.diff(inputs.starts), dict(lumped)
    units = np.tile([0.0, 1.0], (len(columns), 1))
    for place, (column, offset, scale) in enumerate(columns):
        if labels := column.labels:
            if place in kept:
                labels = (*(labels[at] for at in kept[place]), "any other label")
            names += [f"{column.name} = {label}" for label in labels[-widths[place] :]]
        else:
            dated = column.kind is Kind.DATE
            names.append(f"{column.name} (days since 1970)" if dated else column.name)
            units[place] = np.array([offset, scale]) / (DAY if dated else 1)
    offsets, scales = np.repeat(units, widths, axis=0).T
    spans = inputs.half_ranges * scales
    slopes = np.divide(1, spans, out=np.zeros(len(spans)), where=spans != 0)
    numeric = np.repeat([not one.column.labels for one in columns], widths)
    return _Terms(names, numeric, slopes, offsets + scales * inputs.middles)


def _rows(terms: _Terms, sizes: Floats, values: Floats, forms: Sequence[str]) -> list[Row]:
    """The largest first. An input that never varied in training has no row."""
    return [
        (Name(terms.names[at], at, terms.names[at]), *map(number, values[at].tolist(), forms))
        for at in np.argsort(-sizes, kind="stable").tolist()
        if terms.slopes[at]
    ]


def _log_odds(inputs: StandardInputs, slopes: Floats, offsets: Floats, setting: Setting) -> Table:
    terms, classes = (
        _terms(inputs.inputs, setting.words.columns, inputs.lumped),
        setting.words.classes,
    )
    present = np.flatnonzero(offsets > IMPOSSIBLE / 2)
    steps = np.where(terms.numeric, 1, terms.slopes / inputs.spreads.prod(axis=0))
    changes = slopes[:, present] * steps[:, None]
    if len(present) == 2:
        if setting.result and setting.result.two_classes:
            present = present[np.argsort(present == setting.result.two_classes[0])]
        changes = np.diff(slopes[:, present]) * steps[:, None]
        titles = [f"Log-odds of {classes[present[1]]}"]
        scale = f"the log-odds of '{classes[present[1]]}' against '{classes[present[0]]}'"
    else:
        changes -= changes.mean(axis=1, keepdims=True)
        titles = [classes[label] for label in present]
        scale = "each class's log-odds against the average class"
    caption = (
        f"The change in {scale} when a row has a label, or when a number rises by one standard "
        "deviation. "
    )
    if inputs.compressed.any():
        caption += "Numbers are first compressed (arcsinh), to tame outliers. "
    caption += "The coefficients are shrunk, so they are not estimates to publish."
    kept = terms._replace(slopes=terms.slopes * slopes.any(axis=1))
    rows = _rows(kept, abs(changes).max(axis=1), changes, ["+z.3f"] * len(titles))
    if len(rows) < (varying := np.count_nonzero(terms.slopes)):
        caption = f"It keeps {len(rows):,} of the {varying:,} inputs. {caption}"
    return Table("Coefficients", ("Column", *titles), rows, caption, most_across=6)


@shows(LinearModel)
def logistic(model: LinearModel, setting: Setting) -> Iterator[ModelPart]:
    yield _log_odds(*model, setting)


@shows(Plane)
def plane(model: Plane, setting: Setting) -> Iterator[ModelPart]:
    inputs, slopes, offset = model
    terms = _terms(inputs.inputs, setting.words.columns, inputs.lumped)
    per_unit = slopes * terms.slopes / inputs.spreads.prod(axis=0)
    effects = np.where(terms.numeric, slopes, per_unit)
    kept = terms._replace(slopes=terms.slopes * (slopes != 0))
    target = "the target's logarithm" if setting.log_scale else "the target"
    caption = (
        f"The effect is the change in {target} when a row has a label, or when a number rises by "
        "one standard deviation. "
    )
    if inputs.compressed.any():
        header, rows = ["Column", "Effect"], _rows(kept, abs(effects), effects[:, None], ["+z.4g"])
        caption += "Numbers are first compressed (arcsinh), to tame outliers. "
    else:
        header = ["Column", "Effect", "Per unit"]
        rows = _rows(kept, abs(effects), np.column_stack((effects, per_unit)), ["+z.4g"] * 2)
        at_middles = (
            -(inputs.centres[0] / inputs.spreads[0] + inputs.centres[1]) / inputs.spreads[1]
        )
        constant = offset + slopes @ at_middles - per_unit @ terms.centres
        form = level_format(constant, np.abs(effects).max(initial=0))
        rows.insert(0, ("Constant", "", number(constant, f"+{form}")))
        caption += (
            "To predict, multiply each value by its coefficient per unit, and add the constant. "
        )
    caption += "The coefficients are shrunk, so they are not estimates to publish."
    if (used := np.count_nonzero(kept.slopes)) < (varying := np.count_nonzero(terms.slopes)):
        caption = f"It keeps {used:,} of the {varying:,} inputs. {caption}"
    yield Table("Coefficients", tuple(header), rows, caption)


@shows(DiscriminantModel)
def discriminant(model: DiscriminantModel, setting: Setting) -> Iterator[ModelPart]:
    if len(model.whiteners) > 1:
        yield Paragraph(
            "Each class has its own covariance matrix, so the boundaries are curved, and a column "
            "has no single coefficient."
        )
        return
    [whitener] = model.whiteners
    slopes = model.axes @ (whitener @ (model.means @ whitener).T)
    yield _log_odds(model.inputs, slopes, model.offsets, setting)


@shows(SmoModel)
def machines(model: SmoModel, setting: Setting) -> Iterator[ModelPart]:
    terms = _terms(model.inputs, setting.words.columns)

    def machine(at: int) -> Iterator[ModelPart]:
        first, second = (setting.words.classes[label] for label in model.pairs[at])
        plane, offset = model.planes[at, :-1], model.planes[at, -1]
        own = plane * terms.slopes
        rows = _rows(terms, abs(plane), np.column_stack((2 * plane, own)), ("+z.3f", "+z.4g"))
        rows.append(("Constant", "", number(offset - own @ terms.centres, "+z.4g")))
        caption = (
            f"Multiply each value by its weight per unit, and add the constant: a sum above 0 is a "
            f"vote for '{second}'. The weights over a column's range can be compared."
        )
        header = ("Column", "Over its range", "Per unit")
        yield Table(f"Weights: {second} against {first}", header, rows, caption)

    if len(model.pairs) == 1:
        yield from machine(0)
    elif len(model.pairs):
        yield Paragraph("Each pair of classes has its own weights. The class with most votes wins.")
        yield Submodels("Pair", len(model.pairs), machine)


@shows(LinearResponses)
def responses(model: LinearResponses, setting: Setting) -> Iterator[ModelPart]:
    terms, classes = _terms(model.inputs, setting.words.columns), setting.words.classes
    own = model.planes[:-1] * terms.slopes[:, None]
    rows = _rows(terms, abs(model.planes[:-1]).max(axis=1), own, ["+z.3f"] * len(classes))
    constants = model.planes[-1] - terms.centres @ own
    rows.append(("Constant", *(number(constant, "+z.3f") for constant in constants)))
    caption = "Each class has a linear formula, and the class with the highest result is predicted."
    yield Table("Coefficients", ("Column", *classes), rows, caption, most_across=6)
