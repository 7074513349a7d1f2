"""Every method's error and size on the same test rows, and what MCP does for each class."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from workbench.engine.pruning.methods import METHODS
from workbench.engine.pruning.result import PruneResult
from workbench.figures.front import interval_text
from workbench.figures.style import ACCENT, FAINT, MUTED
from workbench.gui.widgets.messages import label, tooltip
from workbench.gui.widgets.tables import Cell, ResultTable


class CompareView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._result: PruneResult | None = None
        self.methods = ResultTable(
            ("On new rows", "", "Error", "95% interval", "Kept", "Consulted"), wide=1
        )
        self.classes = ResultTable(("Class", "Without MCP", "With MCP", "Change"))
        self.pair = QComboBox()
        self.pair.setAccessibleName("Method whose F1 is shown")
        self.pair.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.pair.currentIndexChanged.connect(self._show_classes)
        title = label("What MCP does to each class's F1, after", "heading")
        title.setToolTip(tooltip("F1 is 1 if all of a class's rows are found, and no others."))
        heading = QHBoxLayout()
        heading.addWidget(title)
        heading.addWidget(self.pair)
        heading.addStretch()
        self.classes.setMaximumHeight(148)
        self.classes.setMinimumHeight(124)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(self.methods, 1)
        column.addLayout(heading)
        column.addWidget(self.classes)

    def show_methods(self, result: PruneResult) -> None:
        self._result, scores = result, result.methods
        worst = max(score.test_error.mean for score in scores.values()) or 1
        self.methods.show_rows(
            [
                [
                    Cell(METHODS[name].title, METHODS[name].meaning, strong=name == "mbpep"),
                    Cell(
                        bar=s.test_error.mean / worst, colour=ACCENT if name == "mbpep" else FAINT
                    ),
                    Cell(f"{s.test_error.mean:.1%}", strong=name == "mbpep"),
                    Cell(interval_text(s.test_error), colour=MUTED),
                    Cell(f"{s.size:.1f}", "Members stored, as the mean over the test repeats."),
                    Cell(f"{s.consulted:.1f}", "How many of them vote on a row, on average."),
                ]
                for name, s in scores.items()
            ]
        )
        by_stages = {METHODS[name][1:]: name for name in scores}
        self.pair.clear()
        for (subset, margin, selector), name in by_stages.items():
            if not margin and (other := by_stages.get((subset, True, selector))):
                self.pair.addItem(METHODS[name].title, (name, other))

    def _show_classes(self) -> None:
        if not self._result or not self.pair.currentData():
            return
        f1s = [self._result.methods[name].f1 for name in self.pair.currentData()]
        self.classes.show_rows(
            [
                [
                    Cell(name),
                    Cell(f"{before:.3f}"),
                    Cell(f"{after:.3f}"),
                    Cell(f"{after - before:+z.3f}"),
                ]
                for name, before, after in zip(
                    self._result.pool.final.target.labels, *f1s, strict=True
                )
                if before is not None and after is not None
            ]
        )
