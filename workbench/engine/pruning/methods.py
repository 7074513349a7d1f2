"""Every method that a run can test. A name lists its stages in order, joined by +."""

from collections.abc import Iterable
from typing import NamedTuple

from workbench.engine.errors import UserError

ORDERINGS = {
    "reduced-error": "Reduced error",
    "kappa": "Kappa",
    "complementarity": "Complementarity",
    "margin-distance": "Margin distance",
}
RIVALS = ORDERINGS | {"ea": "Evolutionary (EA)"}
SELECTORS = {
    "knora-e": "KNORA-Eliminate",
    "rrc": "RRC",
    "min-difference": "Minimum difference",
    "meta-des": "META-DES",
}
STAGES = {"": "", "pareto+": "Pareto + ", "mcp+": "MCP + ", "pareto+mcp+": "Pareto + MCP + "}
"""What can come before a selector."""


class Method(NamedTuple):
    title: str
    subset: str
    """Which members are stored."""
    margin: bool = False
    """Whether MCP then chooses among them for each row."""
    selector: str = ""


METHODS = {
    "mbpep": Method("MBPEP", "pareto"),  # with MCP or without, as the settings say
    "bagging": Method("Full bagging", "bagging"),
    "pool": Method("Whole pool", "pool"),
    "pareto": Method("Pareto search alone", "pareto"),
    "pareto+mcp": Method("Pareto + MCP", "pareto", True),
    "random": Method("Random subset", "random"),
    "best": Method("Best single member", "best"),
    "mcp": Method("MCP alone", "pool", True),
    **{name: Method(title, name) for name, title in RIVALS.items()},
    **{
        stages + name: Method(
            before + title, "pareto" if "pareto" in stages else "pool", "mcp" in stages, name
        )
        for name, title in SELECTORS.items()
        for stages, before in STAGES.items()
    },
}
ALWAYS = ("mbpep", "bagging", "pool", "pareto", "pareto+mcp", "random", "best")


def methods_to_test(names: Iterable[str]) -> list[str]:
    """The named methods and those of every run, in the order of `METHODS`."""
    wanted = {name.strip().lower() for name in names}
    if unknown := wanted - {"all", *METHODS}:
        raise UserError(
            f"There is no method '{min(unknown)}'. Use all, mcp, {', '.join(RIVALS)}, or one of "
            f"{', '.join(SELECTORS)}, alone or after pareto+, mcp+ or pareto+mcp+."
        )
    return [name for name in METHODS if name in ALWAYS or wanted & {name, "all"}]
