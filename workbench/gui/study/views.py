"""The Study panel's right side: the verdict, and a sub-tab for the files and for each view."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QPushButton,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
)

from workbench.engine.study.result import StudyResult
from workbench.gui.background.compiler import Compiler
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.verdict import Invitation, VerdictPage
from workbench.gui.study.files import FilesView
from workbench.gui.study.page import Page
from workbench.gui.study.pruning import AblationPage, ErrorsPage, NoisePage, TestsPage
from workbench.gui.study.stacking import EquationsPage, GainPage, ProtocolsPage, ScatterPage
from workbench.gui.widgets.cards import TabsCard
from workbench.gui.widgets.enabling import show_tab
from workbench.gui.widgets.theme import styled

_INVITATION = (
    "Does it hold on more than one table?",
    "A study runs stacking or pruning on many files, and compares the results with statistical "
    "tests. You can stop it at any time, and go on later.",
    "Add a folder of ARFF, CSV or Excel files, or drop it on this window.",
)


class StudyViews(QStackedWidget):
    opened = Signal(str)
    """The name of a set whose run the user wants to see."""

    def __init__(self, jobs: JobRunner, compiler: Compiler) -> None:
        super().__init__()
        self.files = FilesView(jobs)
        self.gain, self.scatter = GainPage(jobs), ScatterPage(jobs)
        self.equations, self.protocols = EquationsPage(jobs, compiler), ProtocolsPage(jobs)
        self.errors, self.tests = ErrorsPage(jobs), TestsPage(jobs)
        self.ablation, self.noise = AblationPage(jobs), NoisePage(jobs)
        self._pages: dict[str, dict[str, Page[Any]]] = {
            "stack": {
                "Results": self.gain,
                "Gain and diversity": self.scatter,
                "Equations": self.equations,
                "Protocols": self.protocols,
            },
            "prune": {
                "Results": self.errors,
                "Wins and ranks": self.tests,
                "Stages": self.ablation,
                "Noise": self.noise,
            },
        }
        self._kind = ""
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Views of the study")
        self.tabs.addTab(self.files, "Files")
        for pages in self._pages.values():
            for title, page in pages.items():
                self.tabs.setTabVisible(self.tabs.addTab(page, title), False)
                page.opened.connect(self.opened)
        views = QVBoxLayout()
        views.addWidget(TabsCard(self.tabs))
        self.verdict = VerdictPage(views)
        self.folder_button = styled(QPushButton("Add a folder…"), "primary")
        self.folder_button.clicked.connect(self.files.choose_folder)
        self.files_button = QPushButton("Add files…")
        self.files_button.clicked.connect(self.files.choose_files)
        self.addWidget(Invitation(*_INVITATION, self.folder_button, self.files_button))
        self.addWidget(self.verdict)

    def show_result(self, result: StudyResult | None, *, live: bool = False) -> None:
        kind = result.study.kind if result else ""
        if kind != self._kind:
            self._kind, on_files = kind, self.tabs.currentWidget() is self.files
            self.tabs.setCurrentWidget(self.files)
            for own, pages in self._pages.items():
                for page in pages.values():
                    show_tab(self.tabs, page, own == kind)
            if not on_files:
                self.go_to_results()
        if result:
            for page in self._pages[kind].values():
                page.show_result(result, live=live)

    def go_to_results(self) -> None:
        self.tabs.setCurrentWidget(self._pages[self._kind]["Results"] if self._kind else self.files)
