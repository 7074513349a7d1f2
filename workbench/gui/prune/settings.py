"""The Prune panel's left side."""

from itertools import chain, product

from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from workbench.engine.catalogue import LEARNERS_FOR
from workbench.engine.data.task import Task
from workbench.engine.pruning.methods import MEANINGS, METHODS, ORDERINGS, RIVALS, SELECTORS, STAGES
from workbench.engine.pruning.settings import PruneSettings, pools_for, presets_for
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.choices import TESTING, Choices
from workbench.gui.runs.learner_list import LearnerList
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import label, tooltip

_PRESETS = {
    "recommended": (
        "Recommended",
        "Trains varied members on every row, and keeps the 20 or fewer that do best together.",
    ),
    "paper": (
        "As in the paper",
        "Hu et al.'s recipe, rivals and 30 repeats. It sets rows aside, which costs accuracy.",
    ),
}
_USUAL_LEARNERS = {Task.CLASSIFICATION: ("c45", "nb"), Task.REGRESSION: ("cart", "ridge")}
_FIRST = ("pool", "pool_size", "scan", "height", "width", *TESTING)
_STAGES = ("Alone", "After the Pareto search", "After MCP", "After both")


def _suits(tick: str, task: Task) -> bool:
    """A tick is a method, or a stage that comes before a selector."""
    return METHODS[tick + min(SELECTORS) if tick in STAGES else tick].suits(task)


class PruneChoices(Choices[PruneSettings]):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, PruneSettings(), _FIRST, ("most_kept", "metric", "positive"))
        self.learners = LearnerList("Learners", "Each trains an equal share of the pool.", ())
        self.form.add_below("pool", self.learners)
        self.form.add_below("width", label("Testing", "heading"))
        self.learners.changed.connect(self.follow)
        self.ticks: dict[str, QCheckBox] = {}
        self._headings: dict[QLabel, list[str]] = {}
        compared = QWidget(visible=False)
        self.form.advanced_button.toggled.connect(compared.setVisible)
        ticks = stacked(on=compared)
        for heading, titles in (
            ("Rivals to compare", RIVALS | {"mcp": "MCP without the search"}),
            ("Dynamic selectors to compare", SELECTORS),
            ("Run each selector", dict(zip(STAGES, _STAGES, strict=True))),
        ):
            above = label(heading, "heading")
            above.setContentsMargins(0, 6, 0, 0)
            ticks.addWidget(above)
            self._headings[above] = list(titles)
            for name, title in titles.items():
                self.ticks[name] = QCheckBox(title)
                self.ticks[name].setToolTip(tooltip(MEANINGS.get(name, "")))
                self.ticks[name].clicked.connect(self.follow)
                ticks.addWidget(self.ticks[name])
        parts = (self.preset_row, self.summary, self.form, compared)
        stacked(*parts, None, on=self)
        self.offer_task(self.task)
        self.set_settings(self.presets["recommended"])

    def offer_task(self, task: Task) -> None:
        offered = {name for name in self.ticks if _suits(name, task)}
        for name, tick in self.ticks.items():
            tick.setVisible(name in offered)
        for heading, names in self._headings.items():
            heading.setVisible(not offered.isdisjoint(names))
        # The window can draw the orderings' curves, so it tests them unasked.
        presets, drawn = presets_for(task), tuple(name for name in ORDERINGS if name in offered)
        self.presets = presets | {"recommended": presets["recommended"].changed(methods=drawn)}
        self.form.narrow("pool", pools_for(task))
        self.preset.fill((name, _PRESETS[name][0]) for name in self.presets)
        self.learners.offer_task(task)
        self.learners.set_chosen([LEARNERS_FOR[task][name] for name in _USUAL_LEARNERS[task]])

    def settings(self, *, typing: bool = False) -> PruneSettings:
        settings = super().settings(typing=typing)
        ticked = [name for name, tick in self.ticks.items() if tick.isChecked()]
        stages = [name for name in ticked if name in STAGES] or [""]
        methods = [name for name in ticked if name not in SELECTORS | STAGES]
        methods += map("".join, product(stages, (name for name in ticked if name in SELECTORS)))
        learners = self.learners.chosen if settings.pool == "learners" else ()
        return settings.changed(methods=tuple(methods), learners=learners)

    def show_settings(self, settings: PruneSettings) -> None:
        if settings.learners:
            self.learners.set_chosen(settings.learners)
        pairs = [pair for pair in product(STAGES, SELECTORS) if "".join(pair) in settings.methods]
        ticked = {*settings.methods, *(chain(*pairs) if pairs else STAGES)}
        for name, tick in self.ticks.items():
            tick.setChecked(name in ticked)
        super().show_settings(settings)

    def follow(self) -> None:
        settings, matching = self.form.settings, self.name_preset()
        self.summary.setText(_PRESETS[matching][1] if matching else "Choose a preset to go back.")
        self.learners.setVisible(settings.pool == "learners")
        super().follow()
