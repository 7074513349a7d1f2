"""Scores by the subgroups of the columns that the user chose for a run."""

import math
from collections.abc import Iterator, Sequence

from workbench.engine.data.wording import counted, joined, listed, shortened
from workbench.engine.evaluation.curves import RATES
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.subgroups import (
    LEAST_EVENTS,
    LEAST_ROWS,
    Subgroup,
    by_subgroup,
    subgroup_metrics,
)
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Cell, Interval, Name, Number, Row, Table, number
from workbench.report.views.errors import COVERAGE
from workbench.report.views.probabilities import INTERCEPT, SLOPE, shift_warning, with_bounds
from workbench.report.views.scores import INTERVAL, SHARE, estimated, optimism, smallest

_NONE = Number(math.nan, undefined="–")


def subgroup_tables(
    result: RunResult, columns: Sequence[str], progress: Progress, model: Entrant | None = None
) -> list[Table]:
    """A table for each column. `model` is by default the run's main entrant."""
    return [_table(result, model or result.main, column, progress) for column in columns]


def table_name(column: str) -> str:
    return f"subgroups-{column}"


def _table(result: RunResult, model: Entrant, column: str, progress: Progress) -> Table:
    subgroups, banded = by_subgroup(result, model.predictions, column, progress)
    metrics = {key: result.metrics[key] for key in subgroup_metrics(result)}
    scores = {key: (metric.title, metric.meaning) for key, metric in metrics.items()}
    heads = [(shortened(column), ""), ("Rows", "Each counts once, however often it was tested.")]
    caption = [f"{model.title}. {shift_warning(result, model)}".strip()]
    if result.two_classes:
        positive = listed([result.plan.problem.target.labels[result.two_classes[0]]])
        heads.append(("Events", f"The rows of {positive}."))
        caption.append(f"Events are rows of {positive}.")
        for key in ("sensitivity", "specificity"):
            metrics[key], scores[key] = SHARE, (key.capitalize(), RATES[key])
    if model.predictions.bounds is not None:
        metrics["coverage"], scores["coverage"] = SHARE, ("Coverage", COVERAGE)
        caption.append("Coverage is that of the 90% prediction intervals.")
    if any("slope" in one.scores for one in subgroups):
        scores["slope"] = "Calibration slope", SLOPE
        scores["intercept"] = "Calibration intercept", INTERCEPT
    heads += [head for pair in scores.values() for head in (pair, (INTERVAL, ""))]

    def cells(one: Subgroup, key: str) -> Sequence[Cell]:
        found = one.scores.get(key)
        if found is None or math.isnan(found.mean):
            return _NONE, Interval(_NONE, _NONE)
        if key not in metrics:
            return with_bounds(found)
        like = smallest(other.scores[key].mean for other in subgroups if other.scores)
        return estimated(metrics[key], found, like)

    rows: list[Row] = [
        (
            Name(one.name, one.name, one.cell),
            number(one.rows),
            *([] if one.events is None else [number(one.events)]),
            *(cell for key in scores for cell in cells(one, key)),
        )
        for one in subgroups
    ]
    if banded:
        caption.append("The bands are cut at the quartiles of the test rows.")
    if result.plan.folds and "auc" in result.metrics:
        caption.append("AUC is a mean over the folds.")
    if "r2" in metrics:
        caption.append(
            "R² is against each subgroup's own mean, so it is low where the target varies little."
        )
    untested = len(result.plan.problem.table_rows) - len(result.plan.tested_rows)
    if untested and result.settings.test == "thirds":
        caption.append(f"No repeat tested the other {counted(untested, 'row')}.")
    caption += _cautions(subgroups)
    return Table(
        f"Scores by '{shortened(column)}'{optimism(result, model)}",
        [title for title, _ in heads],
        rows,
        " ".join(caption),
        meanings=[meaning for _, meaning in heads],
        most_across=8,
        name=table_name(column),
    )


def _cautions(subgroups: list[Subgroup]) -> Iterator[str]:
    def named(some: list[Subgroup]) -> str:
        names = [f"'{shortened(one.name)}'" for one in some]
        return joined(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"])

    def have(some: list[Subgroup]) -> str:
        return f"{named(some)} {'have' if some[1:] else 'has'}"

    scored = [one for one in subgroups if one.scores]
    if any(one.cell for one in subgroups):
        yield (
            "The cells of this column may name subjects, so they are withheld. The Scores tab "
            "shows each one as a tooltip."
        )
    if small := [one for one in subgroups if not one.scores]:
        yield f"{have(small)} fewer than {LEAST_ROWS} rows, which is too few to score."
    if single := [one for one in scored if one.one_class]:
        yield f"{have(single)} only one class, so the scores that need two are left out."
    if few := [one for one in scored if one.few_events and not one.one_class]:
        yield (
            f"{have(few)} fewer than {LEAST_EVENTS} rows of one class, so the scores are rough, "
            "and calibration is left out."
        )
    if alone := [one for one in scored if one.one_group]:
        yield (
            f"{'Each of ' if alone[1:] else ''}{named(alone)} is a single group. Its intervals "
            "take its rows to be independent, and hold for that group only."
        )
