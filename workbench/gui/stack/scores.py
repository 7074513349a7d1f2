"""Everything that was tested, by every metric; and the stack, group by group."""

from collections.abc import Sequence

from workbench.engine.data.wording import shortened
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.standings import Standing, by_group
from workbench.engine.stacking.result import StackResult, member_title
from workbench.figures.style import ACCENT, MUTED
from workbench.gui.background.jobs import JobRunner
from workbench.gui.stack.page import Page, range_text
from workbench.gui.widgets.messages import label
from workbench.gui.widgets.tables import Cell, ResultTable
from workbench.report.stack_tables import without_twin

_ADVICE = (
    "All are tested on the same rows. Report the stack's line: another may score higher, but "
    "picking it now would be a choice made by looking at the test rows."
)


class ScoresPage(Page):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs)
        self.table = ResultTable([""] * (len(METRICS) + 2))
        self.groups = ResultTable(
            ("The stack by group, hardest first", "Accuracy", "Rows", ""), wide=3
        )
        self.grid.addWidget(self.table, 0, 0)
        self.grid.addWidget(self.groups, 1, 0)
        self.grid.addWidget(label(_ADVICE, "muted", wrap=True), 2, 0)
        self.grid.setRowStretch(0, 3)

    def draw(self, result: StackResult) -> None:
        grouped = result.plan.problem.groups is not None
        self.groups.setVisible(grouped)
        self.groups.show_rows(())
        self.grid.setRowStretch(1, 2 * grouped)
        if grouped:
            self.work.start(lambda _: _group_rows(result), self.groups.show_rows)

    def show_standings(self, result: StackResult, standings: Sequence[Standing]) -> None:
        own = result.metric
        others = {key: metric for key, metric in METRICS.items() if metric is not own}
        self.table.set_headers(
            (
                "Best first" + " (stacks are optimistic)" * (result.settings.protocol == "paper"),
                own.title,
                "95% interval",
                *(one.title for one in others.values()),
            ),
            ("", own.meaning, "", *(one.meaning for one in others.values())),
        )
        rows = []
        for standing in without_twin(result, standings):
            strong = standing.kind == "stack"
            rows.append(
                [
                    standing_cell(result, standing),
                    Cell(own.text(standing.estimate.mean), strong=strong),
                    Cell(range_text(own, standing.estimate), colour=MUTED),
                    *(Cell(m.text(standing.scores[k]), strong=strong) for k, m in others.items()),
                ]
            )
        self.table.show_rows(rows)


def standing_cell(result: StackResult, standing: Standing) -> Cell:
    flattered = " (optimistic)" if result.settings.protocol == "paper" else ""
    if standing.kind == "stack":
        flattered = flattered or " (in hindsight)" * result.hindsight
        tip = f"Level 1, in most folds: {result.meta.title}."
        return Cell(standing.title + flattered, tip, strong=True)
    if standing.kind == "meta":
        return Cell(
            f"Level 1: {standing.title}", f"The stack with this alone at level 1{flattered}."
        )
    if standing.kind == "member":
        learner = next(one for one in result.settings.members if one.key == standing.key)
        return Cell(member_title(learner), learner.summary)
    return Cell(standing.title, colour=MUTED)


def _group_rows(result: StackResult) -> list[list[Cell]]:
    return [
        [
            Cell(shortened(name) or "(none)", name),
            Cell(f"{right:.1%}"),
            Cell(f"{rows:,}"),
            Cell(bar=right, colour=ACCENT),
        ]
        for name, rows, right in by_group(result)
    ]
