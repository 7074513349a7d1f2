"""How often the stack, each member and each combiner is right."""

from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.stacking.result import MemberResults, StackResult
from workbench.engine.stacking.settings import StackSettings
from workbench.figures.style import ACCENT, FAINT, INK, MUTED
from workbench.gui.cards import Card
from workbench.gui.messages import label
from workbench.gui.tables import Cell, ResultTable

_SOFT_ACCENT = "#8db4dd"


class AccuracyCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.progress = label(look="muted")
        self.table = ResultTable(("Accuracy on test rows", "", "Right"), wide=1, row_height=25)
        self.gain = label(wrap=True)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.gain)
        self.body.addWidget(self.progress)

    def show_scores(
        self, settings: StackSettings, members: MemberResults | None, result: StackResult | None
    ) -> None:
        """Whatever is not known yet stays blank."""
        optimistic = " (optimistic)" if settings.protocol == "paper" else ""
        stack = "For each fold, the combiner that did best without that fold's rows."
        if optimistic:
            stack = "The combiner that did best on these same test rows."
        if result:
            stack += f" Used most often: {result.meta.title}."
        rows = [
            _row(
                f"Stack{optimistic}",
                stack,
                result.accuracy if result else None,
                ACCENT,
                strong=True,
            )
        ]
        for heading, learners, scores in (
            ("Members", settings.members, members.scores if members else ()),
            (
                f"Stacked by each combiner{optimistic}",
                settings.metas,
                result.metas if result else (),
            ),
        ):
            known = {score.learner.name: score.accuracy for score in scores}
            rows.append([Cell(heading, colour=MUTED)])
            rows += [
                _row(f"   {learner.title}", learner.summary, known.get(learner.name), _SOFT_ACCENT)
                for learner in learners
            ]
        guess = "What any learner has to beat."
        rows.append(
            _row(
                "Guessing the commonest class",
                guess,
                METRICS["accuracy"].of(result.guessing) if result else None,
                FAINT,
            )
        )
        self.table.show_rows(rows)

        self.progress.setText(
            f"{members.folds_done} of {members.folds} folds tested" if members else ""
        )
        self.gain.clear()
        if result:
            self.progress.setText(f"{result.members.folds} folds tested in {result.seconds:.1f} s")
            gain = f"{result.gain:+z.1%}" if result.best_member.accuracy else "undefined"
            self.gain.setText(f"Gain G, relative to the best member: {gain}{optimistic}")


def _row(
    title: str, tip: str, accuracy: float | None, colour: str, strong: bool = False
) -> list[Cell]:
    figure = "" if accuracy is None else f"{accuracy:.1%}"
    return [
        Cell(title, tip, INK, strong),
        Cell(colour=colour, bar=accuracy or 0.0),
        Cell(figure, tip, INK, strong),
    ]
