"""A pruning result as tables, for reports and the command line."""

from workbench.engine.evaluation.uncertainty import Estimate
from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PruneResult
from workbench.report.document import Interval, Number, Table, number


def tested(error: Estimate) -> tuple[Number, Interval]:
    return number(error.mean, ".1%"), Interval(number(error.low, ".1%"), number(error.high, ".1%"))


def methods_table(result: PruneResult) -> Table:
    return Table(
        "Errors on new rows",
        ("Method", "Test error", "95% interval", "Members kept", "Consulted"),
        [
            (
                METHODS[name].title,
                *tested(score.test_error),
                number(score.size, ".1f"),
                number(score.consulted, ".1f"),
            )
            for name, score in result.methods.items()
        ],
        "Means over the test repeats. 'Consulted' is how many of the kept members vote on a row."
        + " Each class counts equally." * result.settings.balance,
        strong=0,
    )


def front_table(result: PruneResult) -> Table:
    front, choice = result.pool.front, result.pool.choice
    return Table(
        "The Pareto front",
        ("Front: members", "Search error (optimistic)", "Test error", "95% interval"),
        [
            (
                Number(point.size, f"{point.size}{' (chosen)' * (point == choice)}"),
                number(point.error, ".2%"),
                *tested(result.held_out[point.size - 1]),
            )
            for point in front
        ],
        "The members were picked for their search error, so it is no estimate of the real one. The "
        "test error is that of each repeat's best subset of at most this size.",
        strong=front.index(choice),
    )


def f1_table(result: PruneResult) -> Table:
    names = ("mbpep", "bagging", "pareto", "pareto+mcp")
    columns = zip(
        result.pool.final.target.labels, *(result.methods[name].f1 for name in names), strict=True
    )
    return Table(
        "F1 by class",
        ("Class", *(METHODS[name].title for name in names)),
        [
            (label, *(number(f1, ".3f") for f1 in scores))
            for label, *scores in columns
            if any(f1 is not None for f1 in scores)
        ],
        "Over all test repeats. It is 1 if all of a class's rows are found, and no others.",
    )


def repeats_table(result: PruneResult) -> Table:
    errors = zip(*(score.errors for score in result.methods.values()), strict=True)
    return Table(
        "Test error in each repeat",
        ("Repeat", *(METHODS[name].title for name in result.methods)),
        [(number(n), *(number(error, ".1%") for error in row)) for n, row in enumerate(errors, 1)],
        most_shown=0,
    )
