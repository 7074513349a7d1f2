"""The report on a study."""

from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import PastStudy
from workbench.engine.study.verdict import verdict
from workbench.report.document import Paragraph, Report, Section, moment_text
from workbench.report.study_methods import study_methods
from workbench.report.study_rerun import study_reproduction
from workbench.report.views.registry import report_blocks
from workbench.report.views.study_sets import data_tables, subject

_STOPPED = "The study was stopped before its end, so this covers only part of it."


def study_title(past: PastStudy) -> str:
    return f"{past.name}: {subject(past.result)}"


def study_report(past: PastStudy, progress: Progress) -> Report:
    """The report on a study in which some set has ended."""
    result = past.result
    progress.report(0, "Gathering the results")
    opening = [Paragraph(verdict(result), "lead")]
    if not result.finished:
        opening.append(Paragraph(_STOPPED, "warning"))
    return Report(
        f"A study of {subject(result)}",
        f"{past.name}, {moment_text(past.time)}. Ensemble Workbench.",
        [
            Section("Verdict", opening),
            Section("Results", report_blocks(result, progress)),
            Section("Data", data_tables(result)),
            study_methods(past),
            Section("Reproducing this study", list(study_reproduction(past))),
        ],
    )
