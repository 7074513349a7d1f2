"""A pruning study as tables and figures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.data.task import Task
from workbench.engine.data.wording import amount_format
from workbench.engine.evaluation.verdict import p_text
from workbench.engine.pruning.methods import METHODS, SELECTORS
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.study import comparison
from workbench.engine.study.comparison import (
    ERROR_TITLES,
    MethodTable,
    NoiseTable,
    Ranking,
    lowest,
    over_sets,
)
from workbench.engine.study.result import StudyResult
from workbench.engine.study.sizing import method_title
from workbench.report.document import Cell, Figure, Name, Table, number, p_cell, plot_of
from workbench.report.views.pruning import method_name
from workbench.report.views.registry import PRUNE_STUDY, report_only, view
from workbench.report.views.scores import smallest
from workbench.report.views.study_sets import set_name, with_means

STAGE_TITLES = ("Alone", "After Pareto", "After MCP", "After both")
_ERROR, _MEMBERS = ".1%", ".1f"
_FEWEST = "Fewest in bold, apart from the single member and the random subset."
_RELATIVE = "It is the RMSE as a share of the target's standard deviation. Its mean is geometric. "


def _name(method: str, task: Task) -> Name:
    return method_name(method)._replace(text=method_title(method, task))


def _lowest_marked(values: Floats, form: str, rivals: Bools | bool = True) -> Iterator[Cell]:
    """The values as cells, with the lowest of the `rivals` marked as the best."""
    winners = lowest(np.where(rivals, values, np.inf))
    for value, is_lowest in zip(values.tolist(), winners.tolist(), strict=True):
        yield number(value, form).best_if(is_lowest)


def _by_set(title: str, table: MethodTable, lines: Iterable[Iterable[Cell]], caption: str) -> Table:
    """A row for each set, and a column for each method."""
    return Table(
        title,
        ("Data set", *(method_title(name, table.task) for name in table.methods)),
        [(set_name(row), *line) for row, line in zip(table.rows, lines, strict=True)],
        caption,
        meanings=("", *(METHODS[name].meaning for name in table.methods)),
        most_across=8,
    )


def _by_method(title: str, table: MethodTable, figure: str, caption: str) -> Table:
    """`figure` names one of the table's arrays."""
    values, form = getattr(table, figure), _ERROR if figure == "errors" else _MEMBERS
    # A single member would be the fewest on every set, and a random subset copies MBPEP's size.
    rivals = np.array([figure == "errors" or n not in ("best", "random") for n in table.methods])
    by_set = _by_set(title, table, (_lowest_marked(line, form, rivals) for line in values), caption)
    means = over_sets(getattr(table.compared, figure))
    return with_means(by_set, table.rows, _lowest_marked(means, form, rivals))


@view(PRUNE_STUDY, task=Task.REGRESSION)
def rmse(result: StudyResult) -> Table:
    """It is the table `errors` of its task."""
    table, lines = comparison.method_table(result), []
    for row, relative in zip(table.rows, table.errors, strict=True):
        form = amount_format(smallest(relative) * row.spread)
        marked = zip(relative * row.spread, lowest(relative), strict=True)
        lines.append([number(error, form).best_if(is_lowest) for error, is_lowest in marked])
    caption = (
        "The RMSE on new rows, in each target's own units. Lowest in bold. The last row has each "
        "RMSE as a share of full bagging's, as a geometric mean over the sets."
    )
    by_set = replace(_by_set("Test error", table, lines, caption), name="errors")
    ratios = table.mean_errors / table.mean_errors[table.methods.index("bagging")]
    return with_means(by_set, table.rows, _lowest_marked(ratios, _ERROR), "Relative to bagging")


@view(PRUNE_STUDY, task=Task.CLASSIFICATION)
def errors(result: StudyResult) -> Table:
    caption = "The share of new rows that each method got wrong, over all repeats. Lowest in bold."
    settings = result.study.settings
    if isinstance(settings, PruneSettings) and settings.margin != "always":
        when = "did not use MCP" if settings.margin == "never" else "used MCP only if it helped"
        caption += f" 'MBPEP' stands for the pruned model, which {when}."
    return _by_method("Test error", comparison.method_table(result), "errors", caption)


@view(PRUNE_STUDY)
def sizes(result: StudyResult) -> Table:
    caption = f"How many members each method stores, as the mean over repeats. {_FEWEST}"
    return _by_method("Members kept", comparison.method_table(result), "sizes", caption)


@view(PRUNE_STUDY, task=Task.CLASSIFICATION)
def consulted(result: StudyResult) -> Table:
    caption = f"How many of the kept members vote on a row, on average. {_FEWEST}"
    table = _by_method("Members consulted", comparison.method_table(result), "consulted", caption)
    return replace(table, most_shown=0)


@view(PRUNE_STUDY, listed=False)
def wins(result: StudyResult) -> Table | None:
    if not (table := comparison.method_table(result)).rows:
        return None
    return Table(
        "Wins, ties and losses",
        (f"{method_title('mbpep', table.task)} against", "Wins", "Ties", "Losses", "Sign test, p"),
        [
            (
                _name(name, table.task),
                *map(number, duel[:3]),
                p_cell(duel.p).best_if(duel.p < comparison.LEVEL),
            )
            for name, duel in comparison.duels(table).items()
        ],
        f"The lower error wins a set. A p below {comparison.LEVEL} is in bold: luck would seldom "
        "give so uneven a score.",
    )


def _friedman_finding(ranking: Ranking) -> str:
    figures = f"Friedman's test: chi-squared = {ranking.statistic:.1f}, {p_text(ranking.p)}"
    if ranking.p < comparison.LEVEL:
        return f"The methods differ ({figures})."
    return f"These sets do not show that the methods differ ({figures})."


def friedman_text(ranking: Ranking) -> str:
    """The test's finding, and how to read the critical-difference diagram."""
    return (
        f"{_friedman_finding(ranking)} A thick bar joins those that cannot be told apart: their "
        "ranks are closer than the critical difference (Nemenyi's test)."
    )


@view(PRUNE_STUDY, listed=False)
def ranks(result: StudyResult) -> Table | None:
    if not (ranking := comparison.ranking(comparison.method_table(result))):
        return None
    return Table(
        "Mean ranks",
        ("Method", "Mean rank"),
        [
            (_name(name, result.task), number(rank, ".2f"))
            for name, rank in ranking.mean_ranks.items()
        ],
        f"Rank 1 is a set's lowest error. {_friedman_finding(ranking)} The critical difference is "
        f"{ranking.critical_difference:.2f}.",
    )


@report_only(PRUNE_STUDY)
def ranks_figure(result: StudyResult) -> Iterator[Figure]:
    from workbench.figures.critical_difference import CriticalDifferenceDiagram as Diagram
    from workbench.figures.critical_difference import diagram_height

    if ranking := comparison.ranking(comparison.method_table(result)):
        caption = f"Critical-difference diagram. {friedman_text(ranking)}"
        yield Figure(
            caption,
            (plot_of(Diagram, Diagram.show_ranking, ranking, result.task),),
            diagram_height(ranking),
        )


@view(PRUNE_STUDY, listed=False, task=Task.CLASSIFICATION)
def ablation(result: StudyResult) -> Iterator[Table]:
    stages = comparison.ablation(result)
    yield ablation_table(stages)
    for selector, table in stages.items():
        yield replace(stages_table(selector, table), most_shown=0, name=f"ablation-{selector}")


def ablation_table(stages: Mapping[str, MethodTable]) -> Table:
    """Each selector's mean error at each stage."""
    rows: list[Sequence[Cell]] = []
    for selector, every_set in stages.items():
        table = every_set.compared
        duel = comparison.duel(table.errors[:, -1], table.errors[:, 0])
        rows.append(
            (
                SELECTORS[selector],
                *_lowest_marked(over_sets(table.errors), ".2%"),
                *(number(kept, _MEMBERS) for kept in over_sets(table.consulted)[[0, -1]]),
                *map(number, duel[:3]),
                p_cell(duel.p),
            )
        )
    consulted = ("Consulted, alone", "Consulted, after both")
    return Table(
        "What each stage adds",
        ("Selector", *STAGE_TITLES, *consulted, "Wins", "Ties", "Losses", "Sign test, p"),
        rows,
        "Each dynamic selector's mean error: alone, after the Pareto search, after margin "
        "criterion pruning (MCP), and after both. Lowest in bold. The wins are those of 'after "
        "both' over 'alone'.",
    )


def stages_table(selector: str, table: MethodTable) -> Table:
    caption = "The test error on each set. Lowest in bold."
    by_set = _by_method(f"{SELECTORS[selector]} by stage", table, "errors", caption)
    return replace(by_set, header=(by_set.header[0], *STAGE_TITLES))


def mean_errors(noise: NoiseTable, name: str = "") -> Floats:
    """The errors by level and method, of the set of that name or as the mean over all sets."""
    if name:
        return np.asarray(noise.errors[[row.name for row in noise.rows].index(name)])
    return comparison.mean_error(noise.errors, noise.task)


def noise_table(noise: NoiseTable, name: str = "") -> Table:
    levels = [list(_lowest_marked(errors, _ERROR)) for errors in mean_errors(noise, name)]
    which = f"on {name}" if name else f"over the sets with numeric columns ({len(noise.rows):,})"
    meaning = _RELATIVE if noise.task is Task.REGRESSION else ""
    return Table(
        f"{ERROR_TITLES[noise.task]} with noise",
        ("Method", *(f"Noise {variance:g}" for variance in noise.variances)),
        list(zip((_name(one, noise.task) for one in noise.methods), *levels, strict=True)),
        f"The mean error {which}, by the variance of the noise in the training rows. {meaning}"
        "Lowest in bold.",
    )


@view(PRUNE_STUDY, listed=False)
def noise(result: StudyResult) -> Iterator[Table]:
    if levels := comparison.noise_table(result):
        yield noise_table(levels)
        rows = [
            (row.name, number(variance, "g"), *_lowest_marked(line, _ERROR))
            for row, lines in zip(levels.rows, levels.errors, strict=True)
            for variance, line in zip(levels.variances, lines, strict=True)
        ]
        header = (
            "Data set",
            "Noise",
            *(method_title(name, levels.task) for name in levels.methods),
        )
        title = f"{ERROR_TITLES[levels.task]} with noise, by set"
        yield Table(title, header, rows, most_shown=0, name="noise-by-set")


@report_only(PRUNE_STUDY)
def noise_figure(result: StudyResult) -> Iterator[Figure]:
    from workbench.figures.noise import NoisePlot

    if levels := comparison.noise_table(result):
        plot = plot_of(NoisePlot, NoisePlot.show_errors, levels, mean_errors(levels))
        yield Figure("Mean test error as noise is added to the training rows.", (plot,), 440)
