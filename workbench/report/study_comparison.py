"""A pruning study as tables, for the window, reports and the command line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.engine.pruning.methods import METHODS, SELECTORS
from workbench.engine.runtime.arrays import Bools, Floats
from workbench.engine.study import comparison
from workbench.engine.study.comparison import MethodTable, NoiseTable, Ranking, lowest
from workbench.report.document import Cell, Table, number
from workbench.report.study_gains import table_with_means

STAGE_TITLES = ("Alone", "After Pareto", "After MCP", "After both")
_ERROR, _MEMBERS = ".1%", ".1f"
_FEWEST = "Fewest in bold, apart from the single member and the random subset."


def _judged(values: Floats, form: str, rivals: Bools | bool = True) -> Iterator[Cell]:
    """The lowest of the `rivals` is marked."""
    winners = lowest(np.where(rivals, values, np.inf))
    for value, wins in zip(values.tolist(), winners.tolist(), strict=True):
        yield number(value, form)._replace(mark="best" if wins else "")


def _by_method(title: str, table: MethodTable, values: Floats, form: str, caption: str) -> Table:
    # A single member would be the fewest on every set, and a random subset copies MBPEP's size.
    rivals = np.array([form == _ERROR or name not in ("best", "random") for name in table.methods])
    methods = [METHODS[name] for name in table.methods]
    whole = table_with_means(
        title,
        ("Data set", *(method.title for method in methods)),
        [
            (row.name, *_judged(line, form, rivals))
            for row, line in zip(table.rows, values, strict=True)
        ],
        _judged(values.sum(axis=0) / max(len(values), 1), form, rivals),
        caption,
        ("", *(method.meaning for method in methods)),
    )
    return replace(whole, most_across=8)


def errors_table(table: MethodTable) -> Table:
    caption = "The share of new rows that each method got wrong, over all repeats. Lowest in bold."
    return _by_method("Test error", table, table.errors, _ERROR, caption)


def sizes_table(table: MethodTable) -> Table:
    caption = f"How many members each method stores, as the mean over repeats. {_FEWEST}"
    return _by_method("Members kept", table, table.sizes, _MEMBERS, caption)


def consulted_table(table: MethodTable) -> Table:
    caption = f"How many of the kept members vote on a row, on average. {_FEWEST}"
    return _by_method("Members consulted", table, table.consulted, _MEMBERS, caption)


def duels_table(table: MethodTable) -> Table:
    return Table(
        "Wins, ties and losses",
        ("MBPEP against", "Wins", "Ties", "Losses", "Sign test, p"),
        [
            (
                METHODS[name].title,
                *map(number, duel[:3]),
                number(duel.p, ".2g")._replace(mark="best" if duel.p < comparison.LEVEL else ""),
            )
            for name, duel in comparison.duels(table).items()
        ],
        f"The lower error wins a set. A p below {comparison.LEVEL} is in bold: luck would seldom "
        "give so uneven a score.",
    )


def friedman_text(ranking: Ranking) -> str:
    figures = f"Friedman's test: χ² = {ranking.statistic:.1f}, p = {ranking.p:.2g}"
    finding = "The methods differ"
    if ranking.p >= comparison.LEVEL:
        finding = "These sets do not show that the methods differ"
    return (
        f"{finding} ({figures}). A thick bar joins those that cannot be told apart: their ranks "
        "are closer than the critical difference (Nemenyi's test)."
    )


def ranks_table(ranking: Ranking) -> Table:
    return Table(
        "Mean ranks",
        ("Method", "Mean rank"),
        [(METHODS[name].title, number(rank, ".2f")) for name, rank in ranking.mean_ranks.items()],
        f"Rank 1 is a set's lowest error. The critical difference is "
        f"{ranking.critical_difference:.2f}.",
    )


def ablation_table(stages: Mapping[str, MethodTable]) -> Table:
    """Of at least one set."""
    rows: list[Sequence[Cell]] = []
    for selector, table in stages.items():
        duel = comparison.duel(table.errors[:, -1], table.errors[:, 0])
        rows.append(
            (
                SELECTORS[selector],
                *_judged(table.errors.mean(axis=0), ".2%"),
                *(number(kept, _MEMBERS) for kept in table.consulted.mean(axis=0)[[0, -1]]),
                *map(number, duel[:3]),
                number(duel.p, ".2g"),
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
    by_set = _by_method(f"{SELECTORS[selector]} by stage", table, table.errors, _ERROR, caption)
    return replace(by_set, header=(by_set.header[0], *STAGE_TITLES))


def mean_errors(noise: NoiseTable, name: str = "") -> Floats:
    """(levels, methods), of the set of that name or over all."""
    return np.asarray(noise.errors[[name in ("", row.name) for row in noise.rows]].mean(axis=0))


def noise_table(noise: NoiseTable, name: str = "") -> Table:
    levels = [list(_judged(errors, _ERROR)) for errors in mean_errors(noise, name)]
    which = f"on {name}" if name else f"over the sets with numeric columns ({len(noise.rows):,})"
    return Table(
        "Test error with noise",
        ("Method", *(f"Noise {variance:g}" for variance in noise.variances)),
        list(zip((METHODS[method].title for method in noise.methods), *levels, strict=True)),
        f"The mean error {which}, by the variance of the noise in the training rows. Lowest in "
        "bold.",
    )


def noise_by_set_table(noise: NoiseTable) -> Table:
    return Table(
        "Test error with noise, by set",
        ("Data set", "Noise", *(METHODS[name].title for name in noise.methods)),
        [
            (row.name, number(variance, "g"), *_judged(errors, _ERROR))
            for row, levels in zip(noise.rows, noise.errors, strict=True)
            for variance, errors in zip(noise.variances, levels, strict=True)
        ],
        most_shown=0,
    )
