"""The Stack panel's left side: the learners of both levels, and the way of testing."""

from workbench.engine.data.problem import task_of
from workbench.engine.data.table import Role, Table
from workbench.engine.data.task import Task
from workbench.engine.data.wording import shortened
from workbench.engine.stacking.limit import Limit
from workbench.engine.stacking.presets import PAPER, preset_settings
from workbench.engine.stacking.settings import StackSettings, presets_for
from workbench.engine.study.sizing import preset_for_study
from workbench.gui.background.jobs import JobRunner
from workbench.gui.runs.choices import TESTING, Choices
from workbench.gui.runs.learner_list import LearnerList
from workbench.gui.stack.costs import CostsButton
from workbench.gui.stack.level_1 import Level1List
from workbench.gui.stack.one_learner import OneLearner
from workbench.gui.widgets.buttons import push_button
from workbench.gui.widgets.layouts import stacked
from workbench.gui.widgets.messages import Notice, tooltip
from workbench.gui.widgets.theme import styled

_OPTIMISTIC = "Test rows help to shape the stack, so it will look better than it is."
_ABOUT = {
    "recommended": "Varied learners, sized to this table.",
    "paper": "The paper's six learners, at both levels.",
    None: "Choose a preset to go back.",
}
_ADVANCED = (
    "metric",
    "positive",
    "tune_threshold",
    "balance",
    "meta_input",
    "protocol",
    "inner_rows",
)


class StackChoices(Choices[StackSettings]):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__(jobs, PAPER, TESTING, _ADVANCED, joined=("repeats",))
        self._group, self._rows = "", 0
        self.warning = Notice()
        self.protocol_button = push_button("", self.switch_protocol, "link")
        self.members = LearnerList(
            "Level 0: members", "Each learns from the table.", (), singly=True
        )
        self.one_learner = OneLearner(self.members.single_out)
        self.metas = Level1List()
        self.unprune_button = push_button("Keep all members", lambda: self.change(prune=""), "link")
        self.form.add_below(TESTING[-1], self.unprune_button)
        self.form.add_below(TESTING[-1], self.summary)
        self.costs = CostsButton()
        self.costs.chosen.connect(lambda costs: self.change(costs=costs))
        self.form.links.addWidget(styled(self.costs, "link"))
        self.members.changed.connect(
            lambda: self.change(prune=self._fitting(self.form.settings.prune))
        )
        self.metas.changed.connect(self.follow)
        presets = (self.preset_row, self.warning, self.protocol_button)
        stacked(*presets, self.members, self.metas, self.form, None, on=self, spacing=4)
        self.offer_task(self.task)
        self.set_settings(self.presets["recommended"])

    def offer_task(self, task: Task) -> None:
        self.presets = {name: preset_for_study(name, task) for name in presets_for(task)}
        self.preset.fill(presets_for(task).items())
        for learners in (self.members, self.metas, self.one_learner):
            learners.offer_task(task)
        self.costs.setVisible(task is Task.CLASSIFICATION)

    def settings(self, *, typing: bool = False) -> StackSettings:
        settings = super().settings(typing=typing)
        return settings.with_learners(self.members.chosen, self.metas.chosen)

    def show_settings(self, settings: StackSettings) -> None:
        self.members.set_chosen(settings.members)
        self.metas.set_chosen(settings.metas or self.metas.chosen)
        tuned = settings.tune_threshold and self.two_classes
        costs, prune = self.costs.fitting(settings.costs), self._fitting(settings.prune)
        super().show_settings(settings.changed(tune_threshold=tuned, costs=costs, prune=prune))

    def _fitting(self, prune: str) -> str:
        return prune if prune and Limit.parse(prune).suits(self.members.chosen) else ""

    @property
    def learners_preset(self) -> str | None:
        """The preset whose learners are chosen. They are sized again for each table."""
        own = (self.members.chosen, self.metas.chosen, self.form.settings.meta_input)
        alike = (
            name for name, p in self.presets.items() if (p.members, p.metas, p.meta_input) == own
        )
        return next(alike, None)

    def follow_table(self, table: Table) -> None:
        self.set_task(task_of(table))
        self.costs.follow_table(table)
        self.change(costs=self.costs.fitting(self.form.settings.costs))
        name, earlier, self._rows = self.learners_preset, self.presets, table.rows
        self.presets = {name: preset_settings(name, table) for name in self.presets}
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
        settings, usual = self.form.settings, StackSettings.inner_rows
        samples_rows = self._rows > usual or settings.inner_rows != usual
        return {
            "inner_rows": samples_rows and settings.protocol == "nested",
            "meta_input": not all(meta.encoding for meta in self.metas.chosen),
            "protocol": settings.tests_every_row,
            "tune_threshold": self.two_classes,
        }.get(name, super().applies(name))

    def follow(self) -> None:
        settings = self.form.settings
        self.preset.setToolTip(tooltip(_ABOUT[self.name_preset()]))
        self.metas.show_in_use(len(self.members.chosen) != 1)
        self.costs.show_costs(settings.costs)
        together = f"The test keeps {self._group} together." if self._group else ""
        pruning = settings.pruning_summary if len(self.members.chosen) > 1 else ""
        self.summary.setText("\n".join(filter(None, (together, self.costs.summary, pruning))))
        self.unprune_button.setVisible(bool(pruning))
        self.summary.setVisible(bool(self.summary.text()))
        self.warning.say(_OPTIMISTIC if settings.protocol == "paper" else "", "warning")
        self.protocol_button.setText(self.protocol_offer)
        self.protocol_button.setVisible(bool(self.protocol_offer))
        super().follow()
