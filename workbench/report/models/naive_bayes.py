"""Naive Bayes' tables: what it expects of each column in each class."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.engine.data.table import DAY, Kind
from workbench.engine.learners.naive_bayes import NaiveBayesModel
from workbench.engine.runtime.arrays import Floats
from workbench.report.document import Row, Table, number
from workbench.report.models.registry import ModelPart, Setting, shows


@shows(NaiveBayesModel)
def naive_bayes(model: NaiveBayesModel, setting: Setting) -> Iterator[ModelPart]:
    def row(name: str, values: Floats, form: str) -> Row:
        return (name, *(number(value, form) for value in values.tolist()))

    rows = [row("Prior probability", np.exp(model.log_priors), ".1%")]
    for place, (column, offset, scale) in enumerate(setting.words.columns):
        first, end = model.label_starts[place : place + 2]
        if end > first:
            shares = zip(column.labels, np.exp(model.log_shares[first:end]), strict=True)
            rows += [row(f"{column.name} = {label}", some, ".1%") for label, some in shares]
            continue
        step = scale * model.precisions[place]
        means, deviations = offset + step * model.means[place], abs(step) * model.deviations[place]
        if column.kind is Kind.DATE:
            days = replace(column, values=np.round(means / DAY) * DAY)
            rows.append((f"{column.name}: mean", *map(days.text, range(len(means)))))
            rows.append(row(f"{column.name}: SD in days", deviations / DAY, ",.4g"))
        else:
            form = ",.0f" if abs(means).max() >= 1000 else ".4g"
            rows.append(row(f"{column.name}: mean", means, form))
            rows.append(row(f"{column.name}: SD", deviations, form))
    caption = (
        "A label has its smoothed share of the class's rows. A number has the mean and standard "
        "deviation (SD) of its normal curve, after rounding to the column's usual step."
    )
    header = ("Column", *setting.words.classes)
    table = Table("The columns in each class", header, rows, caption, most_across=6)
    if setting.result:  # A class that is declared but has no rows has no curve either.
        table = table.only(0, *(1 + np.unique(setting.result.plan.problem.samples.classes)))
    yield table
