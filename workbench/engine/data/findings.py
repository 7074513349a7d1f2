"""What the checks have found in a table. It goes wherever a score from that table goes."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.engine.storage.registry import stored


@stored("finding")
@dataclass(frozen=True)
class Finding:
    kind: str
    """Its name in JSON."""
    title: str
    text: str
    """What was found and what was done about it, in whole sentences. It quotes no row's id."""
    columns: tuple[str, ...] = ()
    serious: bool = False
    """Whether the scores would be wrong if it were ignored, and not merely worse."""


def serious(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.serious]
