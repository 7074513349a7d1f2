"""Every kind of step. Each is found in this package, so a new one needs no line in a list."""

import sys

from workbench.engine.data.recipe.step import Learned, Step
from workbench.engine.runtime.discovery import classes_in
from workbench.engine.storage.registry import stored

STEPS: dict[str, type[Step]] = {
    kind.key: stored(f"step/{kind.key}")(kind)
    for kind in classes_in(sys.modules[__package__], Step)
}
_FAMILIES = ("each column", "text", "spectra and compositions", "fewer columns", "classes")
LEARNED_STEPS = tuple(
    sorted(
        (kind for kind in STEPS.values() if issubclass(kind, Learned)),
        key=lambda kind: _FAMILIES.index(kind.family),
    )
)
