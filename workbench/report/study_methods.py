"""What a study does, in a line for the window and in a paragraph for a paper."""

from collections.abc import Iterator

from workbench.engine.data.recipe.learned import Impute
from workbench.engine.data.task import Task
from workbench.engine.data.wording import counted, joined
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.pruning.methods import SELECTORS
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study import comparison, gains
from workbench.engine.study.definition import PruneOptions, StackOptions, Study
from workbench.engine.study.duels import added_members, learner_table
from workbench.engine.study.result import PastStudy, StudyResult
from workbench.engine.study.sizing import compared_methods
from workbench.engine.study.verdict import uncompared_sentence
from workbench.report.citations import Citations
from workbench.report.document import Section
from workbench.report.learner_methods import learners_text, missing_sentences, sampling_sentences
from workbench.report.phrases import (
    BAGGING_SENTENCE,
    BALANCING_SENTENCE,
    NEW_PARAGRAPH,
    holdout_clause,
    level1_sentences,
    member_sentences,
    methods_section,
    pruning_sentences,
    rivals_text,
    software_sentence,
    stack_pruning_sentences,
    step_sources,
    steps_text,
)


def settings_line(study: Study) -> str:
    settings = study.settings
    if isinstance(settings, PruneSettings):
        pool = dict(settings.parameters()["pool"].choices)[settings.pool]
        return (
            f"Pool: {pool}, {settings.pool_size:,} members. {len(compared_methods(study))} "
            f"methods, each tested {_test(study)}."
        )
    members, test = counted(len(settings.members), "member"), _test(study)
    if settings.alone:
        return f"{settings.members[0].title} alone. Tested {test}."
    metas = ", ".join(meta.label for meta in settings.metas)
    if study.sized:
        members += ", sized to each table"
    if len(settings.metas) > 1:
        metas = f"the best of {metas}"
    if settings.protocol == "paper":
        test += ", as in the paper (optimistic)"
    return f"{members}. Level 1: {metas}. Tested {test}. {settings.pruning_summary}".strip()


def _test(study: Study) -> str:
    clause = holdout_clause(study.settings)
    if study.sized and study.settings.test == "folds" and "folds" not in study.pinned:
        clause += ", with fewer folds on large tables"
    return clause


def study_methods(past: PastStudy) -> Section:
    cite = Citations()
    return methods_section(_sentences(past, cite), cite)


def _sentences(past: PastStudy, cite: Citations) -> Iterator[str]:
    result = past.result
    settings, options = result.study.settings, result.study.options
    rows = [row for row in result.rows if row.figures]
    sizes = dict.fromkeys(f"{pick(row.rows for row in rows):,}" for pick in (min, max))
    yield f"The study used {counted(len(rows), 'data set')} of {' to '.join(sizes)} rows."
    if missing := len(result.rows) - len(rows):
        yield f"Another {missing:,} gave no result."
    if steps := [step for step in result.study.recipe.steps if step.enabled]:
        yield f"Each was prepared alike ({steps_text(steps)})."
        yield from step_sources(steps, cite)
    if logged := [row.name for row in rows if row.file.log_scale]:
        yield (
            f"The target was modelled on a log scale in {joined(logged)}, and scored in its own "
            "units."
        )
    yield "Each was then analysed as follows."
    if isinstance(settings, StackSettings) and isinstance(options, StackOptions):
        yield from _stacking(result, settings, options, cite)
    elif isinstance(settings, PruneSettings) and isinstance(options, PruneOptions):
        yield from _pruning(result, settings, options, cite)
    if (table := learner_table(result)) and len(table.titles) > 1:
        test = f"corrected resampled t-test ({cite('Nadeau and Bengio 2003')})"
        if settings.test in ("split", "time"):
            test = "jackknife t-test"
        yield (
            f"On each set, every learner was compared with a base ({table.titles[table.base]}) by "
            f"a paired, two-sided {test} at the 0.05 level, with no adjustment for multiple tests."
        )
    if apart := uncompared_sentence(rows):
        yield apart
    if settings.balance:
        yield BALANCING_SENTENCE
    yield software_sentence(past.versions, settings.seed)


def _stacking(
    result: StudyResult, settings: StackSettings, options: StackOptions, cite: Citations
) -> Iterator[str]:
    study, metas, lanes = result.study, settings.metas, cite.named("Lanes et al. 2017")
    yield from member_sentences(settings.members, bool(metas), cite)
    if study.sized and "members" not in study.pinned:
        yield (
            "Those are the members and options for a small table. They were adapted to each "
            "table's numbers of rows and columns, as the program's recommended preset does."
        )
    if added := added_members(result):
        yield (
            "Tables of many columns or rows could lack some of them, and get these: "
            f"{learners_text(added, cite)}."
        )
    yield from sampling_sentences(
        settings.members, max(row.rows for row in result.rows if row.figures)
    )
    if not any(isinstance(step, Impute) for step in study.recipe.learned_steps):
        yield from missing_sentences(settings.members)
    yield from level1_sentences(metas, settings.meta_input, cite)
    yield from stack_pruning_sentences(settings.limit, cite, study.task)
    yield NEW_PARAGRAPH
    yield f"Performance was measured as {METRICS[settings.metric].noun}, {_test(study)}."
    if settings.alone:
        return
    flattering = (
        "level 1 was cross-validated on predictions from members that had seen its test rows"
    )
    if len(metas) > 1:
        flattering += ", and its learner was picked on those rows"
    if settings.protocol == "paper":
        yield f"As in {lanes}, {flattering}, which is optimistic."
    else:
        yield "Testing was nested, so that no test row entered any fit or choice of the stack."
        if "paper" in gains.protocols_of(result):
            yield f"For comparison, as in {lanes}, {flattering}, which is optimistic."
    gain, metric = "stack's score relative to that of the best member", METRICS[settings.metric]
    if metric.sign < 0:
        gain = f"share of the best member's {metric.noun} that the stack removed"
    yield (
        f"The members' diversity ({_diversity_text(study.task, cite)}) and the gain G, the "
        f"{gain}, were computed on the test rows, and correlated over the sets."
    )
    if len(gains.gain_table(result).lines) >= gains.LEAST_SETS:
        yield (
            f"Following {lanes}, G was regressed on the measures by linear regression with "
            f"attribute elimination and by an M5 model tree ({cite('Quinlan 1992')}), on all "
            "sets and, "
            f"if they were at least {gains.LEAST_SETS}, on those with |G| above "
            f"{options.least_gain:g}%. The models were scored by 10-fold cross-validation over "
            "the sets."
        )


def _diversity_text(task: Task, cite: Citations) -> str:
    if task is Task.CLASSIFICATION:
        return cite("Kuncheva and Whitaker 2003")
    return (
        "the mean correlation of their errors, and their ambiguity as a share of their mean "
        f"squared error; {cite('Krogh and Vedelsby 1995')}"
    )


def _pruning(
    result: StudyResult, settings: PruneSettings, options: PruneOptions, cite: Citations
) -> Iterator[str]:
    yield from pruning_sentences(settings, cite)
    yield NEW_PARAGRAPH
    others = rivals_text(compared_methods(result.study)[1:], cite)
    yield f"{settings.method_title} was compared with {others}, {_test(result.study)}."
    yield "All methods had the same test rows, which entered no fit or choice."
    yield BAGGING_SENTENCE
    tests = "two-sided sign tests, with ties split"
    if comparison.ranking(comparison.method_table(result)):
        tests += ", and by Friedman's test with Nemenyi's critical difference at the 5% level"
    yield f"Mean errors were compared over the sets by {tests} ({cite('Demšar 2006')})."
    if result.task is Task.REGRESSION:
        yield (
            "The error was the RMSE. Since the targets differ in their units, it was averaged "
            "over the sets only as a geometric mean of ratios."
        )
    if selectors := [SELECTORS[name] for name in comparison.ablation(result)]:
        yield (
            f"Dynamic selection ({joined(selectors)}) was tested alone, after the Pareto search, "
            "after MCP, and after both."
        )
    if noise := comparison.noise_table(result):
        yield (
            f"On {counted(len(noise.rows), 'set')} with numeric columns, Gaussian noise of "
            f"variance {joined([f'{variance:g}' for variance in noise.variances])}, relative to "
            "a range of 0 to 1, was added to the training rows, in "
            f"{counted(options.noise_repeats, 'split')} for each."
        )
