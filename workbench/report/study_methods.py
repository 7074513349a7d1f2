"""What a study does, in a line for the window and in a paragraph for a paper."""

from collections.abc import Iterator

from workbench.engine.data.wording import counted, joined
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.pruning.methods import METHODS, SELECTORS
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.stacking.settings import StackSettings
from workbench.engine.study import comparison, gains
from workbench.engine.study.definition import PruneOptions, StackOptions, Study
from workbench.engine.study.result import PastStudy, StudyResult
from workbench.engine.study.sizing import compared_methods
from workbench.report.phrases import (
    BAGGING_SENTENCE,
    in_a_sentence,
    learners_text,
    level_1_sentences,
    pruning_clause,
    software_sentence,
    steps_text,
)


def settings_line(study: Study) -> str:
    settings = study.settings
    if isinstance(settings, PruneSettings):
        pool = dict(settings.parameters()["pool"].choices)[settings.pool]
        return (
            f"{pool}, {settings.pool_size:,} members. {len(compared_methods(study))} methods, "
            f"each tested on {counted(settings.repeats, 'random split')}."
        )
    metas = ", ".join(meta.label for meta in settings.metas)
    return (
        f"{counted(len(settings.members), 'member')}{', sized to each table' * study.sized}. "
        f"Level 1: {'the best of ' * (len(settings.metas) > 1)}{metas}. "
        f"Tested {_test(study, settings)}"
        f"{', as in the paper (optimistic)' * (settings.protocol == 'paper')}."
    )


def _test(study: Study, settings: StackSettings) -> str:
    if settings.test == "folds":
        fewer = " (fewer folds on large tables)" * (study.sized and "folds" not in study.pinned)
        repeats = f", repeated {settings.repeats} times" * (settings.repeats > 1)
        return f"by {settings.folds}-fold cross-validation{fewer}{repeats}"
    if settings.test == "leave-one-out":
        return "by leaving out one row at a time"
    if settings.test == "split":
        return f"on a random {settings.test_percent}% of the rows"
    order = f"by '{settings.time_column}'" if settings.time_column else "in each file's order"
    return f"on the last {settings.test_percent}% of the rows {order}"


def study_methods_text(past: PastStudy) -> str:
    result = past.result
    settings, options = result.study.settings, result.study.options
    rows = [row for row in result.rows if row.figures]
    sizes = dict.fromkeys(f"{pick(row.rows for row in rows):,}" for pick in (min, max))
    sentences = [f"The study used {counted(len(rows), 'data set')} of {' to '.join(sizes)} rows."]
    if missing := len(result.rows) - len(rows):
        sentences.append(f"Another {missing:,} gave no result.")
    if steps := [step for step in result.study.recipe.steps if step.enabled]:
        sentences.append(f"Each was prepared alike ({steps_text(steps)}).")
    if isinstance(settings, StackSettings) and isinstance(options, StackOptions):
        sentences += _stacking(result, settings, options)
    elif isinstance(settings, PruneSettings) and isinstance(options, PruneOptions):
        sentences += _pruning(result, settings, options)
    if settings.balance:
        sentences.append("Classes were given equal weight within the training rows.")
    sentences.append(software_sentence(past.versions, settings.seed))
    return " ".join(sentences)


def _stacking(result: StudyResult, settings: StackSettings, options: StackOptions) -> Iterator[str]:
    study, metas = result.study, settings.metas
    yield (
        "On each, stacked generalisation (Wolpert 1992) was applied to "
        f"{counted(len(settings.members), 'member')}: {learners_text(settings.members)}."
    )
    if study.sized and "members" not in study.pinned:
        yield "Those options are for small tables, and were scaled to each table's size."
    yield from level_1_sentences(metas, settings.meta_input)
    metric = in_a_sentence(METRICS[settings.metric].title)
    yield f"Performance was measured as {metric}, {_test(study, settings)}."
    flattering = (
        "level 1 was cross-validated on predictions from members that had seen its test rows"
        + ", and its learner was picked on those rows" * (len(metas) > 1)
        + ", which is optimistic"
    )
    if settings.protocol == "paper":
        yield f"As in Lanes et al. (2017), {flattering}."
    else:
        yield "Testing was nested, so that no test row entered any fit or choice of the stack."
        if "paper" in gains.protocols_of(result):
            yield f"For comparison, as in Lanes et al. (2017), {flattering}."
    yield (
        "The members' diversity (Kuncheva and Whitaker 2003) and the gain G, the stack's score "
        "relative to that of the best member, were computed on the test rows, and correlated over "
        "the sets."
    )
    if len(gains.gain_table(result).lines) >= gains.LEAST_SETS:
        yield (
            "Following Lanes et al. (2017), G was regressed on the measures by linear regression "
            "with attribute elimination and by an M5 model tree (Quinlan 1992), on all sets and, "
            f"if they were at least {gains.LEAST_SETS}, on those with |G| above "
            f"{options.least_gain:g}%. The models were judged by 10-fold cross-validation over "
            "the sets."
        )


def _pruning(result: StudyResult, settings: PruneSettings, options: PruneOptions) -> Iterator[str]:
    left_out = f"out-of-{'fold' if settings.pool == 'deep-forest' else 'bag'} rows"
    judges = left_out if settings.validation == "out-of-bag" else "rows set aside"
    loss = "a smooth error" if settings.loss == "smooth" else "the vote's error"
    limit = f", keeping at most {settings.most_kept:,}" * (settings.most_kept < settings.pool_size)
    applied = {
        "always": "always applied",
        "never": "not applied",
        "if-helpful": "applied only where it helped on those same training rows",
    }[settings.margin]
    yield f"On each, a {pruning_clause(settings)} on size and {loss} on {judges}{limit}."
    yield f"Margin criterion pruning (MCP), as reconstructed from Hu et al. (2019), was {applied}."
    others = [in_a_sentence(METHODS[name].title) for name in compared_methods(result.study)[1:]]
    yield (
        f"MBPEP was compared with {joined(others)}, on the same "
        f"{counted(settings.repeats, 'stratified random split')}, with a third of the rows held "
        "out from every fit and choice."
    )
    yield BAGGING_SENTENCE
    ranked = comparison.ranking(comparison.method_table(result))
    yield (
        "Mean errors were compared over the sets by two-sided sign tests, with ties split"
        + ", and by Friedman's test with Nemenyi's critical difference at the 5% level"
        * bool(ranked)
        + " (Demšar 2006)."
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
