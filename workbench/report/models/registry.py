"""How a type of model shows itself, on the Model tab and in reports.

A module of this package is found by itself. It imports a plot only inside the function that draws
it, because the terminal must not wait for Qt.
"""

import pkgutil
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from workbench.engine.data.samples import Preprocessing
from workbench.engine.evaluation.result import RunResult
from workbench.engine.learners.regression.regressor import LogModel
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.runtime.progress import UNWATCHED, Progress
from workbench.report import models
from workbench.report.document import Block, Paragraph

_ON_LOG_SCALE = (
    "It models the natural logarithm of the target. Its predictions are turned back into the "
    "target's own units. Above the largest value in the training rows, they rise more slowly."
)
_FORMULAS = "Any formula below gives the logarithm."


class Setting(NamedTuple):
    """What surrounds a fitted model."""

    words: Vocabulary
    """The names and units of the columns that it saw. In a report, private labels are withheld."""
    result: RunResult | None = None
    """The run on whose final rows it was fitted. None at level 1, and for a member of a pool."""
    steps: Preprocessing | None = None
    """The learned steps that those rows went through."""
    progress: Progress = UNWATCHED
    log_scale: bool = False
    """Whether the model gives the natural logarithm of the target. `model_parts` sets it."""


class Listing(NamedTuple):
    """The model as text. It may be long, so it is written only when it is wanted."""

    write: Callable[[], str]


class Submodels(NamedTuple):
    """Many models within one, such as a forest's trees. The window lets the user pick one."""

    noun: str
    """Such as "Tree"."""
    size: int
    parts: Callable[[int], Iterable["ModelPart"]]
    """Of the one at this position. It runs on the GUI thread, so it must be quick."""


ModelPart = Block | Listing | Submodels
Definition = Callable[[Any, Setting], Iterable[ModelPart]]
D = TypeVar("D", bound=Definition)

_definitions: dict[type, Definition] = {}


def shows(model_type: type) -> Callable[[D], D]:
    """Adds a function of a model of this type and its `Setting`, which yields the model's parts.

    The window puts paragraphs on top, and offers each figure, table and listing in a list.
    """

    def add(define: D) -> D:
        _definitions[model_type] = define
        return define

    return add


def model_parts(model: object, setting: Setting) -> list[ModelPart]:
    """Those that its type yields, and then its text if it can write itself out."""
    if isinstance(model, LogModel):
        inner = model_parts(model.model, setting._replace(log_scale=True))
        opaque = all(isinstance(part, Paragraph) for part in inner)
        return [Paragraph(_ON_LOG_SCALE if opaque else f"{_ON_LOG_SCALE} {_FORMULAS}"), *inner]
    _find_modules()
    define = _definitions.get(type(model))
    parts = list(define(model, setting)) if define else []
    if hasattr(model, "as_text") and not any(
        isinstance(part, Submodels | Listing) for part in parts
    ):
        parts.append(Listing(partial(model.as_text, setting.words)))
    return parts


@cache
def _find_modules() -> None:
    for module in pkgutil.iter_modules(models.__path__):
        import_module(f"{models.__name__}.{module.name}")
