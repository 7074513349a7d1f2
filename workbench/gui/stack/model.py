"""What the chosen model has learned."""

from PySide6.QtWidgets import QGridLayout

from workbench.engine.evaluation.result import Entrant
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.result import StackResult
from workbench.gui.runs.model_view import ModelView
from workbench.gui.runs.page import EntrantPage
from workbench.report.fitted import entrant_parts
from workbench.report.models.registry import ModelPart


class ModelPage(EntrantPage[StackResult, list[ModelPart]]):
    """It emits `opened` with the identity of a member that was clicked in the diagram."""

    title = "Model"
    doing = "Opening the model"
    waiting = "Fitting the model that would be saved…"

    def build(self, grid: QGridLayout) -> None:
        self.view = ModelView()
        self.view.opened.connect(self.opened)
        grid.addWidget(self.view)

    def analyse_entrant(
        self, result: StackResult, entrant: Entrant, progress: Progress
    ) -> list[ModelPart]:
        return entrant_parts(result, entrant, progress)

    def draw(self, found: list[ModelPart]) -> None:
        self.view.show_parts(found)
