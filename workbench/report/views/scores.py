"""Scores as cells, and the table of all that a run has tested."""

from collections.abc import Iterable, Mapping, Sequence
from math import nan
from weakref import WeakKeyDictionary

from workbench.engine.data.task import Task
from workbench.engine.data.wording import amount_format, joined
from workbench.engine.evaluation.costs import COST, MEAN_COST
from workbench.engine.evaluation.metrics import METRICS, Metric
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.standings import Standing, leaderboard
from workbench.engine.evaluation.uncertainty import Estimate, compare
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Cell, Interval, Name, Number, Table, number, p_cell
from workbench.report.phrases import in_a_sentence

INTERVAL = "95% interval"
SHARE = METRICS["accuracy"]
_boards: WeakKeyDictionary[RunResult, list[Standing]] = WeakKeyDictionary()


def score(metric: Metric, value: float, like: float = nan) -> Number:
    """`like` is a score whose format it takes, so that a column in the target's units has one."""
    return number(value, metric.format_of(like if abs(like) > 0 else value))


def smallest(scores: Iterable[float]) -> float:
    """The score whose format suits them all."""
    return min((abs(one) for one in scores if abs(one) > 0), default=nan)


def change(metric: Metric, difference: float, like: float = nan) -> Number:
    """A difference between scores of the size of `like`. For a percentage, it is in points."""
    if metric.percent:
        return Number(100 * float(difference), "+z.1f", undefined="–")
    form = metric.format_of(difference)
    if metric.in_units and like > 0:
        form = amount_format(like, 4)
    return Number(float(difference), f"+{form}", undefined="–")


def estimated(metric: Metric, estimate: Estimate, like: float = nan) -> tuple[Number, Interval]:
    """The two cells of a score and its interval."""
    like = like if abs(like) > 0 else estimate.mean
    mean, low, high = (score(metric, x, like) for x in (estimate.mean, estimate.low, estimate.high))
    return mean, Interval(low, high)


def estimated_change(metric: Metric, lead: Estimate, like: float = nan) -> tuple[Number, Interval]:
    """The two cells of a lead and its interval, as a change in the score itself."""
    mean, *ends = (change(metric, metric.sign * x, like) for x in (lead.mean, lead.low, lead.high))
    return mean, Interval(*sorted(ends))


def averaging_sentence(result: RunResult) -> str:
    """So that a reader who pools the exported predictions knows why the figures differ."""
    if result.task is Task.REGRESSION:
        return "RMSE and MAE are in the target's own units."
    sentence = "Balanced accuracy, F1 and AUC are means over the classes"
    return f"{sentence}, and AUC also over the folds." if result.plan.folds else f"{sentence}."


def optimism(result: RunResult, model: Entrant | None = None) -> str:
    """The label for a score of an entrant, by default the main one, if it needs one."""
    return doubts_label(result.doubts_of(model or result.main))


def doubts_label(doubts: tuple[str, ...]) -> str:
    return f" ({', '.join(doubts)})" if doubts else ""


def headline(result: RunResult) -> str:
    """The verdict's first sentence, after any doubt about the score that it gives."""
    first = result.sentences[0]
    return f"This result is {joined(result.doubts)}. {first}" if result.doubts else first


def standings(result: RunResult, progress: Progress | None = None) -> list[Standing]:
    """The run's leaderboard. It is slow on a long table, and so is worked out only once."""
    if result not in _boards:
        _boards[result] = leaderboard(result, progress or Progress())
    return _boards[result]


def scores_table(result: RunResult, names: Mapping[tuple[str, str], Name], advice: str) -> Table:
    """The entrants that `names` has by kind and key, best first, with every score.

    Each is also tested against those of the run's rivals that are in the table.
    """
    own, main = result.metric, result.main
    board = [one for one in standings(result) if (one.kind, one.key) in names]
    rivals = [rival for rival in result.rivals.values() if rival.identity in names]
    rivals = [rival for rival in rivals if rival.kind != "baseline"]  # That test is the verdict's.
    others = {key: metric for key, metric in result.metrics.items() if metric is not own}
    like = {key: smallest(one.scores[key] for one in board) for key in result.metrics}
    with_intervals = board[0].estimates

    def other_cells(one: Standing, key: str) -> Sequence[Cell]:
        if with_intervals:
            return estimated(others[key], one.estimates[key], like[key])
        return [score(others[key], one.scores[key], like[key])]

    def p_value(one: Standing, rival: Entrant) -> Cell:
        if (one.kind, one.key) == (rival.kind, rival.key):
            return "–"
        difference = compare(result.plan, own, one.predictions, rival.predictions)
        return p_cell(difference.p_value)._replace(mark="better" if difference.clear else "")

    columns = {
        "On test rows": "",
        own.title: own.meaning,
        INTERVAL: "",
        **{
            f"p against {in_a_sentence(rival.title)}": "A two-sided, paired test of the difference."
            for rival in rivals
        },
    }
    for metric in others.values():
        columns[metric.title] = metric.meaning
        if with_intervals:
            columns[f"{metric.title}: {INTERVAL}"] = ""
    rows = [
        (
            names[one.kind, one.key]._replace(key=(one.kind, one.key)),
            *estimated(own, one.estimate, like[result.settings.metric_key]),
            *(p_value(one, rival) for rival in rivals),
            *(cell for key in others for cell in other_cells(one, key)),
        )
        for one in board
    ]
    return Table(
        "Scores on the test rows",
        list(columns),
        rows,
        f"Best first. {averaging_sentence(result)} {advice}".strip(),
        strong=[(one.kind, one.key) for one in board].index((main.kind, main.key)),
        most_shown=len(rows),
        meanings=list(columns.values()),
        most_across=8,
    )


def metrics_table(title: str, scores: Mapping[str, float]) -> Table:
    """One model's scores, which are given by the metrics' keys."""
    rows = [
        (Name(metric.title, key, metric.meaning), score(metric, scores[key]))
        for key, metric in ({COST: MEAN_COST} | METRICS).items()
        if key in scores
    ]
    return Table(title, (title, "Value"), rows)
