"""The report on a study. Its tables and figures are the window's own."""

from collections.abc import Iterator
from functools import partial

from workbench.engine.data.wording import counted
from workbench.engine.evaluation.diversity import MEASURES
from workbench.engine.runtime.progress import Progress
from workbench.engine.study import comparison, gains
from workbench.engine.study.result import PastStudy, StudyResult
from workbench.engine.study.verdict import verdict
from workbench.figures.critical_difference import CriticalDifferenceDiagram, diagram_height
from workbench.figures.gain import GainPlot
from workbench.figures.noise import NoisePlot
from workbench.figures.plot import Plot
from workbench.report import study_comparison, study_gains
from workbench.report.document import Figure, Paragraph, Part, Report, Section, moment_text
from workbench.report.study_methods import study_methods
from workbench.report.study_rerun import study_reproduction
from workbench.report.study_tables import ABOUT_FILES, study_tables

_KINDS = {"stack": "stacking", "prune": "pruning"}
_STOPPED = "The study was stopped before its end, so this covers only part of it."


def study_title(past: PastStudy) -> str:
    return f"{past.name}: {_subject(past.result)}"


def _subject(result: StudyResult) -> str:
    return f"{_KINDS[result.study.kind]} on {counted(len(result.rows), 'data set')}"


def study_report(past: PastStudy, progress: Progress) -> Report:
    """Of a study in which some set has ended."""
    result = past.result
    progress.report(0, "Gathering the results")
    tables = study_tables(result)
    progress.check()
    data = [tables.pop(name) for name in ABOUT_FILES if name in tables]
    beside = dict(_of_stacking(result) if result.study.kind == "stack" else _of_pruning(result))
    results = [part for name in tables for part in (tables[name], *beside.get(name, ()))]
    opening = [Paragraph(verdict(result), "lead")]
    opening += [Paragraph(_STOPPED, "warning")] * (not result.finished)
    return Report(
        f"A study of {_subject(result)}",
        f"{past.name}, {moment_text(past.time)}. Ensemble Workbench.",
        [
            Section("Verdict", opening),
            Section("Results", results),
            Section("Data", data),
            study_methods(past),
            Section("Reproducing this study", list(study_reproduction(past))),
        ],
    )


def _of_stacking(result: StudyResult) -> Iterator[tuple[str, list[Part]]]:
    """What follows the table of each name."""
    table = gains.gain_table(result)
    links, keys = gains.correlations(table), list(MEASURES)

    def scatter(key: str) -> Plot:
        plot = GainPlot(MEASURES[key])
        plot.show_sets(table, links[key].r)
        return plot

    captions = f"Gain against diversity. {study_gains.SCATTER_CAPTION}", "The other measures."
    parts: list[Part] = [
        Figure(caption, tuple(partial(scatter, key) for key in half), 230)
        for caption, half in zip(captions, (keys[:4], keys[4:]), strict=True)
    ]
    if problem := gains.regress(table, "linear", "df", None).problem:
        parts.append(Paragraph(problem, "warning"))
    yield "gain", [Paragraph(study_gains.key_text(result), "note")]
    yield "correlations", parts


def _of_pruning(result: StudyResult) -> Iterator[tuple[str, list[Part]]]:
    if ranking := comparison.ranking(comparison.method_table(result)):

        def diagram() -> Plot:
            plot = CriticalDifferenceDiagram()
            plot.show_ranking(ranking)
            return plot

        caption = f"Critical-difference diagram. {study_comparison.friedman_text(ranking)}"
        yield "ranks", [Figure(caption, (diagram,), diagram_height(ranking))]
    if noise := comparison.noise_table(result):
        errors = study_comparison.mean_errors(noise)

        def lines() -> Plot:
            plot = NoisePlot()
            plot.show_errors(noise, errors)
            return plot

        caption = "Mean test error as noise is added to the training rows."
        yield "noise", [Figure(caption, (lines,), 440)]
