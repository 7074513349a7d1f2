"""The report on one run, or on several runs and studies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.engine.data.findings import serious
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.wording import counted, joined
from workbench.engine.evaluation.history import setting_texts
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.study.result import PastStudy
from workbench.engine.study.verdict import verdict
from workbench.report.data_summary import data_parts, recipe_parts
from workbench.report.document import Paragraph, Part, Report, Section, Table, moment_text
from workbench.report.fitted import model_blocks
from workbench.report.methods import run_methods
from workbench.report.net_recipe import net_recipe
from workbench.report.outline import result_sections
from workbench.report.rerun import reproduction
from workbench.report.sources import sources_title
from workbench.report.studies import study_report, study_title
from workbench.report.views.cohort import cohort_title, run_cohorts
from workbench.report.views.pairs import runs_compared
from workbench.report.views.runs import (
    KIND_TITLES,
    Run,
    differing_settings,
    distinct_names,
    kind_title,
    run_title,
    runs_table,
)
from workbench.report.views.scores import standings
from workbench.report.views.subgroups import subgroup_tables
from workbench.report.withholding import printable_recipe


def report_on(runs: Sequence[Run], progress: Progress, studies: Sequence[PastStudy] = ()) -> Report:
    sections = _run_sections(runs, progress, alone=len(runs) + len(studies) == 1)
    runs = [_printable(run, run.recipe) for run in runs]
    if not studies:
        return _of_runs(runs, sections, progress)
    reports = {study: study_report(study, progress) for study in studies}
    if len(studies) == 1 and not runs:
        return reports.popitem()[1]
    verdicts = [f"{study_title(study)}. {verdict(study.result)}" for study in studies]
    leads = [Paragraph(words, "lead") for words in verdicts]
    parts = [Section("Verdicts", [*leads, *_verdicts(runs)])]
    parts += [Section(study_title(study), report.parts) for study, report in reports.items()]
    if runs[1:]:
        parts.append(Section("The runs compared", list(runs_compared(runs, progress))))
    parts += sections
    counts = [f"{len(studies)} {'studies' if studies[1:] else 'study'}"]
    if runs:
        counts.append(counted(len(runs), "run"))
    return Report(" and ".join(counts), _last_ended([*studies, *runs]), parts)


def _printable(run: Run, recipe: Recipe) -> Run:
    return replace(run, recipe=printable_recipe(recipe, run.source, run.result.table))


def _run_sections(runs: Sequence[Run], progress: Progress, alone: bool) -> list[Section]:
    sections, described = [], dict[object, Run]()
    for done, run in enumerate(runs):
        progress.report(0.5 * done / len(runs), "Gathering the results")
        settings = run.result.settings
        test_table = settings.test_table if settings.test == "file" else None
        data = (run.source, run.recipe, run.result.plan.findings, test_table)
        first = described.setdefault(data, run)
        parts = [*_opening(run, alone), *_run_parts(run, first, progress.silent())]
        sections.append(Section(_heading(run), parts))
    return sections


def _of_runs(runs: Sequence[Run], sections: list[Section], progress: Progress) -> Report:
    if len(runs) == 1:
        [run], [section] = runs, sections
        data = sources_title(run.source, run.recipe)
        title = f"{kind_title(run)} on {data}{_tested_on(run)}"
        return Report(
            title, f"{run.name}, {moment_text(run.time)}. Ensemble Workbench.", section.parts
        )
    tables = {sources_title(run.source, run.recipe) for run in runs}
    title = f"{len(runs)} runs on {min(tables) if len(tables) == 1 else f'{len(tables)} tables'}"
    overview = Section("Verdicts", [*_overview(runs), *runs_compared(runs, progress)])
    return Report(title, _last_ended(runs), [overview, *sections])


def _heading(run: Run) -> str:
    """A run that is named by what differs may have its test file in its name."""
    tested_on = _tested_on(run)
    return run_title(run) + ("" if tested_on.lstrip(", ") in run.name else tested_on)


def _tested_on(run: Run) -> str:
    settings = run.result.settings
    return f", tested on {settings.test_table.name}" if settings.test == "file" else ""


def _last_ended(work: Sequence[Run | PastStudy]) -> str:
    return f"The last ended on {moment_text(max(one.time for one in work))}. Ensemble Workbench."


def _opening(run: Run, alone: bool) -> Iterator[Section]:
    """Unless the run is `alone` in its report, the first page has its verdict and findings."""
    result = run.result
    notes = [Paragraph(note, "warning") for note in result.notes]
    if alone:
        found = [Paragraph(finding.text, "warning") for finding in serious(result.findings)]
        yield Section("Verdict", [Paragraph(result.verdict, "lead"), *found, *notes])
    elif notes:
        yield Section("Notes", notes)


def _run_parts(run: Run, first: Run, progress: Progress) -> Iterator[Part]:
    """`first` is the first run of the report to have the same data."""
    result = run.result
    net = net_recipe(run.recipe, run.source, progress, shared=result.settings.test == "file")
    as_clicked, in_effect = _printable(run, run.recipe), _printable(run, net)
    if first is run:
        by_place = result.settings.test == "place"
        summary = data_parts(run.source, result.used_table, run.recipe, by_place)
        cohorts = list(run_cohorts(result, progress))
        heading = f"The {cohort_title(result.plan.problem.target).lower()}"
        yield Section("Data", [*summary, *([Section(heading, cohorts)] if cohorts else [])])
        yield Section("Recipe", list(recipe_parts(in_effect.recipe)))
    else:
        yield Section("Data and recipe", [Paragraph(f"The same as for {run_title(first)}.")])
    standings(result, progress)  # The slow part, where Stop must be heard.
    subgroups = subgroup_tables(result, run.subgroups, progress)
    model = model_blocks(result, progress) if isinstance(result, StackResult) else []
    yield from result_sections(result, subgroups, model, progress)
    yield run_methods(in_effect)
    caption = "A learner is at its defaults, but for what is listed."
    texts = setting_texts(replace(run, recipe=Recipe()))  # The recipe is there already, in full.
    settings = Table("Settings", ("Setting", "Value"), list(texts.items()), caption)
    yield Section("Reproducing this run", [*reproduction(as_clicked), settings])


def _overview(runs: Sequence[Run]) -> Iterator[Part]:
    yield from _verdicts(runs)
    yield runs_table(runs)
    for kind in KIND_TITLES:
        alike = [run for run in runs if run.result.kind == kind]
        if alike and (settings := differing_settings(alike)).rows:
            yield settings


def _verdicts(runs: Sequence[Run]) -> Iterator[Paragraph]:
    """A finding is told once, with the runs that it holds for."""
    found = defaultdict[str, list[str]](list)
    for run, name in zip(runs, distinct_names(runs), strict=True):
        yield Paragraph(f"{_heading(run)}. {run.result.verdict}", "lead")
        for finding in serious(run.result.findings):
            found[finding.text].append(name)
    yield from (Paragraph(f"{joined(names)}: {text}", "warning") for text, names in found.items())
