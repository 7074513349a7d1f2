"""The Prune tab."""

from collections.abc import Callable

from workbench.engine.data.table import Table
from workbench.engine.data.wording import counted
from workbench.engine.pruning.front import FrontPoint
from workbench.engine.pruning.result import PoolSearch, PruneResult
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PruneSettings
from workbench.engine.runtime.progress import Progress
from workbench.gui.prune.explain import ExplainPage
from workbench.gui.prune.front import FrontView
from workbench.gui.prune.members import MemberDialog, MembersPage
from workbench.gui.prune.selection import SelectionCard
from workbench.gui.prune.settings import PruneChoices
from workbench.gui.runs.classes import ClassesPage
from workbench.gui.runs.comparing import ComparingPage
from workbench.gui.runs.curves import CurvesPage
from workbench.gui.runs.errors import ErrorsPage
from workbench.gui.runs.run_panel import RunPanel
from workbench.gui.widgets.messages import Notice
from workbench.report.document import Cell, number
from workbench.report.views.pruning import scope_of_scores
from workbench.report.views.scores import score
from workbench.report.views.subset import Subset


class PrunePanel(RunPanel[PruneSettings, PruneResult]):
    verb = "Run pruning"
    doing = "Pruning"
    introduction = (
        "How few members do as well as the whole pool?",
        "Pruning trains a pool of members, mostly decision trees, and searches it for small "
        "subsets that predict well together. It follows MBPEP, margin-based Pareto ensemble "
        "pruning. You will see the best subset of each size, which members it keeps, and the error "
        "to expect on new rows.",
    )

    choices: PruneChoices

    def build(self) -> PruneChoices:
        jobs, choices = self._jobs, PruneChoices(self._jobs)
        self._pool: PoolSearch | None = None
        self._growing = False
        self.form, self.front_view, self.selection = (
            choices.form,
            FrontView(self.layers),
            SelectionCard(),
        )
        self.main_view = self.front = self.front_view.plot
        self.tabs.addTab(self.front_view, "Front")
        self.members = self.add_page(MembersPage(jobs))
        self.explain = self.add_page(ExplainPage(jobs))
        self.scores = self.add_page(ComparingPage(jobs, self.history))
        self.classes = self.add_page(ClassesPage(jobs))
        self.curves = self.add_page(CurvesPage(jobs))
        self.errors = self.add_page(ErrorsPage(jobs))
        self.pages = [self.scores, self.classes, self.curves, self.errors]
        self.add_beside_tabs(self.selection)
        self.scores.opened.connect(self.open_line)
        self.scope = Notice()
        self.verdict.column.addWidget(self.scope)
        self.tabs.currentChanged.connect(self._show_scope)
        self.front.picked.connect(self._pick)
        self.selection.back_button.clicked.connect(self._go_back)
        self.front.selection_changed.connect(self._show_selection)
        for view in (self.selection.pool_map, self.members):
            view.toggled.connect(self._toggle)
            view.opened.connect(self._open_member)
        return choices

    def prepare(
        self, settings: PruneSettings
    ) -> Callable[[Table, PruneSettings, Progress], PruneResult]:
        self._show(None, None)
        self._growing = settings.pool == "deep-forest"
        self.layers.show_layers(() if self._growing else None)
        self.front_view.turn_to_layers(self._growing)  # There is no front until the last layer.
        return run_prune

    def show_progress(self, partial: object) -> None:
        if isinstance(partial, PoolSearch) and partial is not self._pool:
            self._show(partial, None)

    def show_result(self, result: PruneResult) -> None:
        self._show(result.pool, result)
        self._show_scope()

    def figures(self, result: PruneResult) -> dict[str, Cell]:
        metric = result.settings.plain_metric
        noun = metric.noun if metric.in_units else "error"
        errors = {
            f"{result.title_of(key)}, {noun}": score(metric, method.test_error.mean)
            for key, method in result.methods.items()
        }
        return {
            **super().figures(result),
            "Members kept": number(result.selected.size),
            "Picked in hindsight": "yes" if result.picked else "no",
            **errors,
        }

    def brief(self, result: PruneResult) -> str:
        error = result.expected_error(result.selected)
        words, settings = "not tested", result.settings
        if error:
            parts = settings.error_text(error.mean), settings.error_noun
            words = " ".join(reversed(parts) if settings.plain_metric.in_units else parts)
        if result.picked:
            return f"{words}, {result.selected.size:,} picked"
        if result.settings.metric != "accuracy":
            words = super().brief(result)
        return f"{words}, {result.selected.size:,} kept"

    def _keep(self, result: PruneResult) -> None:
        """A subset that was picked while the run went on is the run's first edit."""
        picked, own = self.front.selected, self._pool and self._pool.choice
        super()._keep(result)
        if picked and picked != own:
            self._select(picked)

    def _pick(self, point: FrontPoint) -> None:
        if not self.job:
            self._select(point)

    def _select(self, point: FrontPoint) -> None:
        run = self.history.current
        assert run
        text = f"Keep {counted(point.size, 'member')} in {run.name}"
        self.history.edit(text, result=run.result.keeping(point.members))

    def _go_back(self) -> None:
        if self._pool:
            self.front.select(self._pool.choice)

    def _show_scope(self) -> None:
        """The pages of tests are about the whole procedure, and not the selected subset."""
        of_tests = self.tabs.currentWidget() in self.pages
        self.selection.setHidden(of_tests)
        result = self.result if of_tests and not self.job else None
        self.scope.say(scope_of_scores(result) if result else "", "warning")

    def _show(self, pool: PoolSearch | None, result: PruneResult | None) -> None:
        self._pool = pool
        if pool and self._growing:
            self._growing = False
            self.front_view.turn_to_layers(False)
        self.front_view.show_front(pool, result)

    def _show_selection(self) -> None:
        subset = None
        if self._pool and (point := self.front.selected):
            self.selection.show_point(self._pool, point, self.front.held_out_error(point))
            subset = Subset(self._pool, point.members)
        else:
            self.selection.show_nothing(self._task)
        for page in (self.members, self.explain):
            if not (subset and page.result and subset.search.final is page.result.search.final):
                page.say("")
            self.offer(page, subset)

    def _toggle(self, member: int) -> None:
        point = self.front.selected
        if self._pool and point and (members := set(point.members) ^ {member}):
            self.front.select(self._pool.final.validated.point(tuple(sorted(members))))

    def _open_member(self, member: int) -> None:
        if self._pool:
            MemberDialog(self, self._pool.final, member).show()
