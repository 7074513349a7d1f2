"""The report on one run, or on several runs and studies."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.engine.data.problem import pose_problem
from workbench.engine.data.roles import assign_roles
from workbench.engine.data.wording import counted
from workbench.engine.evaluation.history import PastRun, setting_texts
from workbench.engine.evaluation.uncertainty import estimate
from workbench.engine.explaining.columns import ColumnEffect
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.engine.study.result import PastStudy
from workbench.engine.study.verdict import verdict
from workbench.report.data_summary import data_parts, recipe_parts
from workbench.report.document import Cell, Paragraph, Part, Report, Section, Table, moment_text
from workbench.report.methods import run_methods
from workbench.report.prune_tables import tested
from workbench.report.rerun import Origin, reproduction
from workbench.report.results import prune_parts, stack_parts
from workbench.report.stack_tables import estimated, optimism
from workbench.report.studies import study_report, study_title

Run = PastRun[Any]
Effects = Mapping[StackResult, Sequence[ColumnEffect]]
_MOST_SIDE_BY_SIDE = 4


def report_on(
    runs: Mapping[Run, Origin],
    progress: Progress,
    studies: Sequence[PastStudy] = (),
    effects: Effects | None = None,
) -> Report:
    """`effects` has the stacks whose columns were measured."""
    sections = _run_sections(runs, effects or {}, progress)
    if not studies:
        return _of_runs(runs, sections)
    reports = {study: study_report(study, progress) for study in studies}
    if len(studies) == 1 and not runs:
        return reports.popitem()[1]
    verdicts = [f"{study_title(study)}. {verdict(study.result)}" for study in studies]
    verdicts += [f"{run_title(run)}. {run.result.verdict}" for run in runs]
    parts = [Section("Verdicts", [Paragraph(words, "lead") for words in verdicts])]
    parts += [Section(study_title(study), report.parts) for study, report in reports.items()]
    parts += sections
    counts = [f"{len(studies)} {'studies' if studies[1:] else 'study'}"]
    counts += [counted(len(runs), "run")] * bool(runs)
    return Report(" and ".join(counts), _last_ended([*studies, *runs]), parts)


def _run_sections(
    runs: Mapping[Run, Origin], effects: Effects, progress: Progress
) -> list[Section]:
    sections, described = [], dict[object, Run]()
    for done, (run, origin) in enumerate(runs.items()):
        progress.report(0.5 * done / len(runs), "Gathering the results")
        first = described.setdefault((run.source, run.recipe, origin), run)
        parts = _run_parts(run, origin, first, effects.get(run.result, ()), progress.silent())
        sections.append(Section(run_title(run), list(parts)))
    return sections


def _of_runs(runs: Mapping[Run, Origin], sections: list[Section]) -> Report:
    if len(runs) == 1:
        [run], [section] = runs, sections
        title = f"{_kind(run)} on {run.source.name}"
        return Report(
            title, f"{run.name}, {moment_text(run.time)}. Ensemble Workbench.", section.parts
        )
    tables = {run.source.name for run in runs}
    title = f"{len(runs)} runs on {min(tables) if len(tables) == 1 else f'{len(tables)} tables'}"
    overview = Section("Verdicts", list(_overview(list(runs))))
    return Report(title, _last_ended(list(runs)), [overview, *sections])


def _last_ended(work: Sequence[Run | PastStudy]) -> str:
    return f"The last ended on {moment_text(max(one.time for one in work))}. Ensemble Workbench."


def _run_parts(
    run: Run, origin: Origin, first: Run, effects: Sequence[ColumnEffect], progress: Progress
) -> Iterator[Part]:
    """`first` is the first run of the report to have the same data."""
    result = run.result
    table = assign_roles(run.recipe.edit(run.source), target=origin.target, group=origin.group)
    problem = pose_problem(table)
    notes = [Paragraph(note, "warning") for note in result.notes]
    yield Section("Verdict", [Paragraph(result.verdict, "lead"), *notes])
    if first is run:
        yield Section("Data", list(data_parts(run.source, table, problem)))
        yield Section("Recipe", list(recipe_parts(run.recipe)))
    else:
        yield Section("Data and recipe", [Paragraph(f"The same as for {run_title(first)}.")])
    stacked = isinstance(result, StackResult)
    yield Section(
        "Results", list(stack_parts(result, effects, progress) if stacked else prune_parts(result))
    )
    yield run_methods(run)
    caption = "A learner is at its defaults, but for what is listed."
    settings = Table("Settings", ("Setting", "Value"), list(setting_texts(run).items()), caption)
    yield Section("Reproducing this run", [*reproduction(run, origin), settings])


def _overview(runs: Sequence[Run]) -> Iterator[Part]:
    yield from (Paragraph(f"{run_title(run)}. {run.result.verdict}", "lead") for run in runs)
    yield Table(
        "The runs",
        ("Run", "Score", "Value", "95% interval"),
        [(run_title(run), *_headline(run)) for run in runs],
        "Each has its own test. Picking the best of many runs flatters it.",
    )
    for kind in dict.fromkeys(map(_kind, runs)):
        alike = [run for run in runs if _kind(run) == kind]
        texts = list(map(setting_texts, alike))
        keys = dict.fromkeys(key for text in texts for key in text)
        rows = [(key, *(text.get(key, "–") for text in texts)) for key in keys]
        if differing := [row for row in rows if len(set(row[1:])) > 1]:
            yield Table(
                f"{kind}: settings that differ",
                ("Setting", *(run.name for run in alike)),
                differing,
                most_shown=60 * (len(alike) <= _MOST_SIDE_BY_SIDE),
            )


def _headline(run: Run) -> tuple[Cell, ...]:
    result = run.result
    if isinstance(result, StackResult):
        found = estimate(result.plan, result.metric, result.stack)
        return result.metric.title + optimism(result), *estimated(result.metric, found)
    name = "Balanced test error" if result.settings.balance else "Test error"
    return name, *tested(result.methods["mbpep"].test_error)


def _kind(run: Run) -> str:
    return "Stacking" if isinstance(run.result, StackResult) else "Pruning"


def run_title(run: Run) -> str:
    return f"{run.name}: {_kind(run).lower()} on {run.source.name}"
