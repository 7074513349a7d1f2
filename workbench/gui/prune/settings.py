"""The Prune panel's left side."""

from itertools import chain, product

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from workbench.engine.catalogue import LEARNERS
from workbench.engine.pruning.methods import MEANINGS, ORDERINGS, RIVALS, SELECTORS, STAGES
from workbench.engine.pruning.settings import PRESETS, PruneSettings
from workbench.gui.runs.learner_list import LearnerList
from workbench.gui.widgets.forms import Form
from workbench.gui.widgets.messages import label, tooltip

_PRESETS = {
    "recommended": (
        "Recommended",
        "Trains varied trees on every row, and keeps the 20 or fewer that vote best together.",
    ),
    "paper": (
        "As in the paper",
        "Hu et al.'s recipe. It sets rows aside to judge the trees, which costs accuracy.",
    ),
}
_OF_PRESET = (
    "pool",
    "most_rows",
    "most_kept",
    "validation",
    "loss",
    "margin",
    "neighbours",
    "threshold",
)
_FIRST = ("pool", "pool_size", "scan", "height", "width", "repeats")
_STAGES = ("Alone", "After the Pareto search", "After MCP", "After both")


class PruneChoices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.preset = QComboBox(placeholderText="Your own settings")
        self.preset.setAccessibleName("Preset")
        for name, (title, _) in _PRESETS.items():
            self.preset.addItem(title, name)
        self.preset.activated.connect(self._apply_preset)
        self._about = label(look="muted", wrap=True)
        self.form = Form(PruneSettings(), _FIRST, advanced=True)
        self.form.changed.connect(self._follow_form)
        self.learners = LearnerList(
            "Learners", "Each trains an equal share of the pool.", (LEARNERS["c45"], LEARNERS["nb"])
        )
        self.learners.changed.connect(self.changed)
        self.ticks: dict[str, QCheckBox] = {}
        compared = QWidget(visible=False)
        self.form.advanced_button.toggled.connect(compared.setVisible)
        ticks = QVBoxLayout(compared)
        ticks.setContentsMargins(0, 0, 0, 0)
        for heading, titles in (
            ("Rivals to compare", RIVALS | {"mcp": "MCP without the search"}),
            ("Dynamic selectors to compare", SELECTORS),
            ("Run each selector", dict(zip(STAGES, _STAGES, strict=True))),
        ):
            ticks.addSpacing(6)
            ticks.addWidget(label(heading, "heading"))
            for name, title in titles.items():
                self.ticks[name] = QCheckBox(title)
                self.ticks[name].setToolTip(tooltip(MEANINGS.get(name, "")))
                self.ticks[name].toggled.connect(self.changed)
                ticks.addWidget(self.ticks[name])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (label("Preset", "heading"), self.preset, self._about):
            column.addWidget(widget)
        column.addSpacing(6)
        for part in (self.form, self.learners, compared):
            column.addWidget(part)
        column.addStretch(1)
        self.set_settings(PruneSettings(methods=tuple(ORDERINGS)))

    def settings(self, *, typing: bool = False) -> PruneSettings:
        """`typing` leaves alone a number that the user is in the middle of."""
        if not typing:
            self.form.commit()
        ticked = [name for name, tick in self.ticks.items() if tick.isChecked()]
        stages = [name for name in ticked if name in STAGES] or [""]
        methods = [name for name in ticked if name not in SELECTORS | STAGES]
        methods += map("".join, product(stages, (name for name in ticked if name in SELECTORS)))
        learners = self.learners.chosen if self.form.settings.pool == "learners" else ()
        return self.form.settings.changed(methods=tuple(methods), learners=learners)

    def set_settings(self, settings: PruneSettings) -> None:
        self.form.set_settings(settings)
        if settings.learners:
            self.learners.set_chosen(settings.learners)
        pairs = [pair for pair in product(STAGES, SELECTORS) if "".join(pair) in settings.methods]
        ticked = {*settings.methods, *(chain(*pairs) if pairs else STAGES)}
        for name, tick in self.ticks.items():
            tick.setChecked(name in ticked)
        self._follow_form()

    def _apply_preset(self) -> None:
        preset = PRESETS[self.preset.currentData()]
        values = {name: getattr(preset, name) for name in _OF_PRESET}
        self.form.set_settings(self.form.settings.changed(**values))
        self._follow_form()

    def _follow_form(self) -> None:
        settings, matching = self.form.settings, ""
        for name, preset in PRESETS.items():
            if all(getattr(settings, key) == getattr(preset, key) for key in _OF_PRESET):
                matching = name
        self.preset.setCurrentIndex(self.preset.findData(matching))
        self._about.setText(_PRESETS[matching][1] if matching else "Choose a preset to go back.")
        self.form.show_only(settings.uses)
        self.learners.setVisible(settings.pool == "learners")
        self.changed.emit()
