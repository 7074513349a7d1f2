"""Scores as cells, and the table of all that a run has tested."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from workbench.engine.data.wording import joined
from workbench.engine.evaluation.costs import COST, MEAN_COST
from workbench.engine.evaluation.metrics import METRICS, Metric
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.evaluation.standings import Standing, leaderboard
from workbench.engine.evaluation.uncertainty import Estimate, compare
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Cell, Interval, Name, Number, Table, number
from workbench.report.phrases import in_a_sentence

INTERVAL = "95% interval"
SHARE = METRICS["accuracy"]
_boards: WeakKeyDictionary[RunResult, list[Standing]] = WeakKeyDictionary()


def score(metric: Metric, value: float) -> Number:
    return number(value, metric.format_of(value))


def change(metric: Metric, difference: float) -> Number:
    """A difference between two scores, in points if the metric is a percentage."""
    if metric.percent:
        return Number(100 * float(difference), "+z.1f", undefined="–")
    return Number(float(difference), f"+{metric.format_of(difference)}", undefined="–")


def estimated(metric: Metric, estimate: Estimate) -> tuple[Number, Interval]:
    """The two cells of a score and its interval."""
    bounds = Interval(score(metric, estimate.low), score(metric, estimate.high))
    return score(metric, estimate.mean), bounds


def estimated_change(metric: Metric, lead: Estimate) -> tuple[Number, Interval]:
    """The two cells of a lead and its interval, as a change in the score itself."""
    mean, *ends = (change(metric, metric.sign * x) for x in (lead.mean, lead.low, lead.high))
    return mean, Interval(*sorted(ends))


def averaging_sentence(result: RunResult) -> str:
    """So that a reader who pools the exported predictions knows why the figures differ."""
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

    def p_value(one: Standing, rival: Entrant) -> Cell:
        if (one.kind, one.key) == (rival.kind, rival.key):
            return "–"
        difference = compare(result.plan, own, one.predictions, rival.predictions)
        return Number(difference.p_value, ".2g", "better" if difference.clear else "")

    columns = {
        "On test rows": "",
        own.title: own.meaning,
        INTERVAL: "",
        **{
            f"p against {in_a_sentence(rival.title)}": "A two-sided, paired test of the difference."
            for rival in rivals
        },
        **{metric.title: metric.meaning for metric in others.values()},
    }
    rows = [
        (
            names[one.kind, one.key]._replace(key=(one.kind, one.key)),
            *estimated(own, one.estimate),
            *(p_value(one, rival) for rival in rivals),
            *(score(metric, one.scores[key]) for key, metric in others.items()),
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
