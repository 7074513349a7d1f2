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
    """A preset is its learners and what level 1 sees. It also suggests the folds."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, PAPER, _FIELDS, advanced=False)
        self._presets = {name: preset_for_study(name) for name in PRESETS}
        self._group = ""
        self.preset.fill(PRESETS.items())
        self.warning = Notice()
        self.advanced_button = AdvancedButton(advanced := QWidget())
        self.members = LearnerList("Members (level 0)", "Each learns from the table.", ())
        self.metas = Level1List()
        self.form.add_below("test", self.form.refusal)
        self.form.add_below("meta_input", label("Testing", "heading"))
        stacked(self.members, self.metas, self.form, on=advanced, spacing=GAP)
        for learners in (self.members, self.metas):
            learners.changed.connect(self.follow)
        parts = (self.preset, self.summary, self.warning, self.advanced_button, advanced)
        stacked(label("Preset", "heading"), *parts, None, on=self)
        self.set_settings(self._presets["recommended"])

    def settings(self, *, typing: bool = False) -> StackSettings:
        settings = super().settings(typing=typing)
        return settings.changed(members=self.members.chosen, metas=self.metas.chosen)

    def set_settings(self, settings: StackSettings) -> None:
        self.members.set_chosen(settings.members)
        self.metas.set_chosen(settings.metas)
        tuned = settings.tune_threshold and self.two_classes
        super().set_settings(settings.changed(tune_threshold=tuned))

    def follow_table(self, table: Table) -> None:
        name, earlier = self.preset.currentData(), self._presets
        self._presets = {name: preset_settings(name, table) for name in PRESETS}
        named = [f"each '{shortened(c.name, 20)}'" for c in table.with_role(Role.GROUP)]
        self._group = "".join(named) if table.groups is None else "related rows"
        if name and self._presets[name] != earlier[name]:
            self.apply_preset(name, keep_folds=self.form.settings.folds != earlier[name].folds)
        super().follow_table(table)
        if self.form.settings.tune_threshold and not self.two_classes:
            self.change(tune_threshold=False)

    def apply_preset(self, name: str, keep_folds: bool = False) -> None:
        preset, own = self._presets[name], self.form.settings
        self.set_settings(
            own.changed(
                members=preset.members,
                metas=preset.metas,
                meta_input=preset.meta_input,
                folds=own.folds if keep_folds else preset.folds,
            )
        )

    def applies(self, name: str) -> bool:
        return {
            "meta_input": not all(meta.encoding for meta in self.metas.chosen),
            "protocol": self.form.settings.tests_every_row,
            "tune_threshold": self.two_classes,
        }.get(name, super().applies(name))

    def follow(self) -> None:
        settings, members, metas = self.form.settings, self.members.chosen, self.metas.chosen
        own = (members, metas, settings.meta_input)
        same = [n for n, p in self._presets.items() if (p.members, p.metas, p.meta_input) == own]
        self.preset.setCurrentIndex(self.preset.findData(same[0]) if same else -1)
        test = SCHEMES[settings.test].lower()
        if settings.test == "folds":
            times = f"{settings.repeats} × " if settings.repeats > 1 else ""
            test = f"{times}{settings.folds}-fold {test}"
        if self._group:
            test += f", keeping {self._group} together"
        self.summary.setText(
            f"{_ABOUT[self.preset.currentData()]}\n"
            f"{counted(len(members), 'member')}, merged by: {level_1_text(metas)}.\nTest: {test}."
        )
        self.warning.say(_OPTIMISTIC if settings.protocol == "paper" else "", "warning")
        super().follow()
