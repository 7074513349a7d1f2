"""A study's learners by data sets, with significant wins and losses against a base learner."""

import math
from collections.abc import Iterator

from workbench.engine.study.duels import LearnerTable, Line, Outcome, learner_table, outcome
from workbench.engine.study.result import StudyResult
from workbench.engine.study.verdict import uncompared_sentence
from workbench.report.document import Cell, Name, Number, Row, Table, p_cell
from workbench.report.views.registry import PRUNE_STUDY, STACK_STUDY, view
from workbench.report.views.scores import INTERVAL, estimated_change, score, smallest
from workbench.report.views.study_sets import set_name

LEARNERS = "learners"
_TITLE = "Learners by data sets"
_SIGNS = {Outcome.WIN: "W ", Outcome.LOSS: "L "}


@view(STACK_STUDY, PRUNE_STUDY)
def learners(result: StudyResult) -> Table:
    if not (table := learner_table(result)):
        older = "This study is from an earlier release. Run it again to get this table."
        caption = older if any(row.figures for row in result.rows) else ""
        return Table(_TITLE, ("Data set", "Score"), [], caption)
    base, *others = table.titles
    rows: list[Row] = [
        (set_name(line.row), *(_cell(table, line, key) for key in table.titles))
        for line in table.lines
    ]
    tallies = (" / ".join(map(str, table.tally(key))) for key in others)
    rows.append((Name("Wins / ties / losses"), "base", *tallies))
    settings = result.study.settings
    test = "jackknife" if settings.test in ("split", "time") else "corrected resampled"
    caption = (
        f"{table.metric.title} on the test rows. W marks a win, where a learner is significantly "
        f"better than the base ({table.titles[base]}), and L a loss, where it is significantly "
        f"worse: p is below 0.05 in a paired, two-sided {test} t-test. The rest are ties."
    )
    if getattr(settings, "protocol", "") == "paper":
        caption += " The stack's scores are optimistic, so its tests flatter it."
    if any(key not in line.scores for line in table.lines for key in table.titles):
        caption += " A dash marks a learner that was not used on that set, or that failed on it."
    return Table(
        _TITLE,
        ("Data set", *table.titles.values()),
        rows,
        f"{caption} {uncompared_sentence([line.row for line in table.lines])}".strip(),
        strong=len(rows) - 1,
        most_shown=len(rows),
        most_across=9,
        has_means=True,
    )


@view(STACK_STUDY, PRUNE_STUDY, listed=False)
def learner_tests(result: StudyResult) -> Iterator[Table]:
    """For spreadsheets, which get a cell's number without its mark."""
    if table := learner_table(result):
        rows = [
            (
                line.row.name,
                table.titles[key],
                table.titles[table.base],
                *estimated_change(table.metric, found.size, smallest(found.scores)),
                p_cell(found.p_value),
                outcome(found).value if line.row.comparable else "not compared",
            )
            for line in table.lines
            for key, found in line.differences.items()
        ]
        header = ("Data set", "Learner", "Base", "Difference", INTERVAL, "p", "Outcome")
        yield Table("Each learner against the base", header, rows, most_shown=0)


def _cell(table: LearnerTable, line: Line, key: str) -> Cell:
    if key not in line.scores:
        return Number(math.nan, undefined="–")
    cell = score(table.metric, line.scores[key], smallest(line.scores.values()))
    found = line.differences.get(key)
    sign = _SIGNS.get(outcome(found), "") if found and line.row.comparable else ""
    return cell._replace(prefix=sign).best_if(sign)
