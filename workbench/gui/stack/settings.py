"""The Stack panel's left side: a preset, and everything else under Advanced."""

from PySide6.QtWidgets import QWidget

from workbench.engine.data.table import Role, Table
from workbench.engine.data.wording import counted, shortened
from workbench.engine.evaluation.options import SCHEMES
from workbench.engine.stacking.presets import PAPER, preset_settings
from workbench.engine.stacking.settings import PRESETS, StackSettings
from workbench.engine.study.sizing import preset_for_study
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.choices import TESTING, Choices
from workbench.gui.runs.learner_list import LearnerList
from workbench.gui.stack.level_1 import Level1List, level_1_text
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.enabling import allow
from workbench.gui.widgets.forms import AdvancedButton
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import Notice, label
from workbench.gui.widgets.theme import GAP

_OPTIMISTIC = "Test rows help to shape the stack, so it will look better than it is."
_ABOUT = {
    "recommended": "Varied learners, sized to this table.",
    "paper": "The paper's six learners, at both levels.",
    None: "Choose a preset to go back.",
}
_FIELDS = (
    *("meta_input", *TESTING, "protocol"),
    *("metric", "positive", "tune_threshold", "balance", "seed", "jobs"),
)


class StackChoices(Choices[StackSettings]):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, PAPER, _FIELDS, advanced=False)
        self.presets = {name: preset_for_study(name) for name in PRESETS}
        self._group = ""
        self.preset.fill(PRESETS.items())
        self.warning = Notice()
        self.protocol_button = push_button("", self.switch_protocol, "link")
        self.advanced_button = AdvancedButton(advanced := QWidget())
        self.members = LearnerList("Members (level 0)", "Each learns from the table.", ())
        self.metas = Level1List()
        self.form.add_below("test", self.form.refusal)
        self.form.add_below("meta_input", label("Testing", "heading"))
        stacked(self.members, self.metas, self.form, on=advanced, spacing=GAP)
        for learners in (self.members, self.metas):
            learners.changed.connect(self.follow)
        parts = (self.preset, self.summary, self.warning, self.protocol_button)
        stacked(label("Preset", "heading"), *parts, self.advanced_button, advanced, None, on=self)
        self.set_settings(self.presets["recommended"])

    def settings(self, *, typing: bool = False) -> StackSettings:
        settings = super().settings(typing=typing)
        return settings.with_learners(self.members.chosen, self.metas.chosen)

    def set_settings(self, settings: StackSettings) -> None:
        self.members.set_chosen(settings.members)
        self.metas.set_chosen(settings.metas or self.metas.chosen)
        tuned = settings.tune_threshold and self.two_classes
        super().set_settings(settings.changed(tune_threshold=tuned))

    @property
    def learners_preset(self) -> str | None:
        """The preset whose learners are chosen. They are sized again for each table."""
        own = (self.members.chosen, self.metas.chosen, self.form.settings.meta_input)
        alike = (
            name for name, p in self.presets.items() if (p.members, p.metas, p.meta_input) == own
        )
        return next(alike, None)

    def follow_table(self, table: Table) -> None:
        name, earlier = self.learners_preset, self.presets
        self.presets = {name: preset_settings(name, table) for name in PRESETS}
        named = [f"each '{shortened(c.name, 20)}'" for c in table.with_role(Role.GROUP)]
        self._group = "".join(named) if table.groups is None else "related rows"
        if name and (sized := self.presets[name]) != earlier[name]:
            own = self.form.settings
            folds = sized.folds if own.folds == earlier[name].folds else own.folds
            self.set_settings(own.changed(members=sized.members, metas=sized.metas, folds=folds))
        super().follow_table(table)
        if self.form.settings.tune_threshold and not self.two_classes:
            self.change(tune_threshold=False)

    def is_preset(self, settings: StackSettings, name: str) -> bool:
        """The paper's preset stays the paper's under its own protocol."""
        if name == "paper":
            settings = settings.changed(protocol="nested")
        return super().is_preset(settings, name)

    def switch_protocol(self) -> None:
        self.change(protocol="nested" if self.form.settings.protocol == "paper" else "paper")

    @property
    def protocol_offer(self) -> str:
        """The words of the button for `switch_protocol`. Empty where it is not offered."""
        if self.form.settings.protocol == "paper":
            return "Use the honest, nested protocol"
        offered = self.learners_preset == "paper" and self.form.settings.tests_every_row
        return "Use the paper's optimistic protocol" if offered else ""

    def applies(self, name: str) -> bool:
        return {
            "meta_input": not all(meta.encoding for meta in self.metas.chosen),
            "protocol": self.form.settings.tests_every_row,
            "tune_threshold": self.two_classes,
        }.get(name, super().applies(name))

    def follow(self) -> None:
        settings, members, metas = self.form.settings, self.members.chosen, self.metas.chosen
        name = self.name_preset()
        test = SCHEMES[settings.test].lower()
        if settings.test == "folds":
            times = f"{settings.repeats} × " if settings.repeats > 1 else ""
            test = f"{times}{settings.folds}-fold {test}"
        if self._group:
            test += f", keeping {self._group} together"
        learners = f"{counted(len(members), 'member')}, merged by: {level_1_text(metas)}"
        if len(members) == 1:
            learners = f"{members[0].title} alone, with no level 1"
        allow(self.metas, len(members) != 1, "One learner runs alone. Tick another to stack them.")
        self.summary.setText(f"{_ABOUT[name]}\n{learners}.\nTest: {test}.")
        self.warning.say(_OPTIMISTIC if settings.protocol == "paper" else "", "warning")
        self.protocol_button.setText(self.protocol_offer)
        self.protocol_button.setVisible(bool(self.protocol_offer))
        super().follow()
