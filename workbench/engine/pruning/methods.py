"""Every method that a run can test. A name lists its stages in order, joined by +."""

from collections.abc import Iterable
from typing import NamedTuple

from workbench.engine.data.task import Task
from workbench.engine.pruning import orderings
from workbench.engine.pruning.orderings.ordering import Ordering
from workbench.engine.runtime.discovery import by_name, classes_in
from workbench.engine.runtime.errors import UserError

ORDERINGS: dict[str, type[Ordering]] = by_name(
    classes_in(orderings, Ordering),
    first=("reduced-error", "kappa", "complementarity", "margin-distance"),
)
RIVALS = {name: kind.title for name, kind in ORDERINGS.items()} | {"ea": "Evolutionary (EA)"}
SELECTORS = {
    "knora-e": "KNORA-Eliminate",
    "rrc": "RRC",
    "min-difference": "Minimum difference",
    "meta-des": "META-DES",
}
STAGES = {"": "", "pareto+": "Pareto + ", "mcp+": "MCP + ", "pareto+mcp+": "Pareto + MCP + "}
"""What can come before a selector."""


MEANINGS = {
    "bagging": "As many plain trees as the pool has members, trained on the same rows.",
    "pool": "It starts from every member of the pool.",
    "pareto": "The Pareto search chooses the members to keep.",
    "random": "As many members as the search keeps, drawn at random.",
    "best": "The member that errs least on the validation rows.",
    "mcp": "For each row, MCP consults the members that were right on close votes nearby.",
    **{name: kind.meaning for name, kind in ORDERINGS.items()},
    "ea": "It evolves subsets towards the lowest error, whatever their size.",
    "knora-e": "For each row, it picks the members with the longest run of correct neighbours.",
    "rrc": "For each row, it picks the members that did better than guessing on similar rows.",
    "min-difference": "For each row, it picks the members that preferred the true class nearby.",
    "meta-des": "For each row, a second learner predicts which members will be right.",
}
_CITATIONS = {
    **{name: kind.citation for name, kind in ORDERINGS.items()},
    "knora-e": "Ko et al. 2008",
    "rrc": "Woloszynski and Kurzynski 2011",
    "min-difference": "Antosik and Kurzynski 2011",
    "meta-des": "Cruz et al. 2015",
}


class Method(NamedTuple):
    title: str
    subset: str
    """Which members are stored."""
    margin: bool = False
    """Whether MCP then chooses among them for each row."""
    selector: str = ""

    task: Task | None = Task.CLASSIFICATION
    """None if it suits both."""

    @property
    def citation(self) -> str:
        return _CITATIONS.get(self.selector or self.subset, "")

    def suits(self, task: Task) -> bool:
        return self.task in (None, task)

    @property
    def meaning(self) -> str:
        stages = self.subset, "mcp" if self.margin else "", self.selector
        return " ".join(MEANINGS[stage] for stage in stages if stage)


METHODS = {
    "mbpep": Method("MBPEP", "pareto", task=None),  # with MCP or without, as the settings say
    "bagging": Method("Full bagging", "bagging", task=None),
    "pool": Method("Whole pool", "pool", task=None),
    "pareto": Method("Pareto search alone", "pareto"),
    "pareto+mcp": Method("Pareto + MCP", "pareto", True),
    "random": Method("Random subset", "random", task=None),
    "best": Method("Best single member", "best", task=None),
    "mcp": Method("MCP alone", "pool", True),
    **{name: Method(kind.title, name, task=kind.task) for name, kind in ORDERINGS.items()},
    "ea": Method(RIVALS["ea"], "ea"),
    **{
        stages + name: Method(
            before + title, "pareto" if "pareto" in stages else "pool", "mcp" in stages, name
        )
        for name, title in SELECTORS.items()
        for stages, before in STAGES.items()
    },
}
ALWAYS = ("mbpep", "bagging", "pool", "pareto", "pareto+mcp", "random", "best")
METHOD_NAMES = (
    f"all, mcp, {', '.join(RIVALS)}, or one of {', '.join(SELECTORS)}, alone or after pareto+, "
    "mcp+ or pareto+mcp+"
)


def methods_to_test(names: Iterable[str], task: Task = Task.CLASSIFICATION) -> list[str]:
    """List the named methods and those that every run tests, in the order of `METHODS`."""
    wanted = {name.strip().lower() for name in names}
    if unknown := wanted - {"all", *METHODS}:
        raise UserError(f"There is no method '{min(unknown)}'. Use {METHOD_NAMES}.")
    suited = [name for name, method in METHODS.items() if method.suits(task)]
    if unsuited := wanted - {"all", *suited}:
        others = ", ".join(name for name in suited if name not in ALWAYS)
        raise UserError(
            f"The method '{min(unsuited)}' is not for {task.target_words}. Use {others} or all."
        )
    return [name for name in suited if name in ALWAYS or wanted & {name, "all"}]
