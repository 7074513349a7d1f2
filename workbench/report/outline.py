"""The headings of a run's report, and the views that stand under each.

A view is named by its module in `views`, or by its module and its function. One that is not named
here comes at the end of the results.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from workbench.engine.data.task import Task
from workbench.engine.evaluation.result import RunResult
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Block, Part, Section, Table
from workbench.report.views.registry import blocks_by_view

SUBGROUPS = "Results by subgroup"
_SCORES = "Scores, AUC and their intervals"
_REWORDED = {(Task.REGRESSION, _SCORES): "Scores and their intervals"}
_FURTHER = "Further results"
_OWN_HEADINGS = ""
_RESULTS = {
    _SCORES: (
        *("stacking.scores", "pruning.selection", "pruning.scores"),
        *("intervals", "classes.curves"),
    ),
    "Classes and the confusion matrix": ("classes",),
    "Errors and prediction intervals": ("errors",),
    "Calibration": ("probabilities",),
    "Net benefit": ("probabilities.decision_curve",),
    "Tests against other models": ("pairs", "pruning.errors", "pruning.meanings"),
    SUBGROUPS: ("classes.groups",),
    "The pool and its pruning": ("pruning",),
    "Pruning the stack": ("stack_front",),
    _FURTHER: (),
}
_MODEL = {
    "Diversity of the members": ("diversity", "stacking.gain"),
    "Layers of the deep forest": ("layers",),
    "Odds ratios": ("pairs.odds_ratios",),
    _OWN_HEADINGS: ("explaining", "cases"),
}
_SAID_ALREADY = ("classes.detection",)
"""Pages have their figures in another table, so only a workbook gets them."""
_HEADINGS = {view: heading for heading, views in (_RESULTS | _MODEL).items() for view in views}


def result_sections(
    result: RunResult, subgroups: Sequence[Block], model: Sequence[Block], progress: Progress
) -> Iterator[Section]:
    """How well the model does, and then what it is. `model` opens the second."""
    found = defaultdict[str, list[Block]](list, {SUBGROUPS: list(subgroups)})
    for (module, function), blocks in blocks_by_view(result, progress):
        if (view := f"{module}.{function}") in _SAID_ALREADY:
            blocks = [replace(b, most_shown=0) if isinstance(b, Table) else b for b in blocks]
        found[_HEADINGS.get(view, _HEADINGS.get(module, _FURTHER))] += blocks
    yield Section("Results", list(_filled(_RESULTS, found, result.task)))
    if parts := [*model, *_filled(_MODEL, found, result.task)]:
        yield Section("The model", parts)


def _filled(
    headings: Mapping[str, object], found: Mapping[str, list[Block]], task: Task
) -> Iterator[Part]:
    for heading in headings:
        if blocks := found.get(heading):
            title = _REWORDED.get((task, heading), heading)
            yield from blocks if heading == _OWN_HEADINGS else [Section(title, blocks)]
