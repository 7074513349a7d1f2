"""The views of each kind of result. The window, the reports and the terminal render these lists.

A module of this package is found by itself. It imports a plot only inside the view that draws it,
because the terminal must not wait for Qt.
"""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from inspect import signature
from typing import NamedTuple, TypeVar

from workbench.engine.data.task import Task
from workbench.engine.evaluation.result import Entrant, RunResult
from workbench.engine.runtime.progress import Progress
from workbench.engine.study.result import StudyResult
from workbench.report import views
from workbench.report.document import Block, Table

STACK, PRUNE, STACK_STUDY, PRUNE_STUDY = "stack", "prune", "stack study", "prune study"
_FIRST = (
    *("stacking", "pruning", "intervals", "classes", "probabilities"),
    *("explaining", "cases", "diversity", "layers"),
)
"""The modules whose views lead, in this order. A module's own views keep their order."""

Result = RunResult | StudyResult
Definition = Callable[..., Block | Iterable[Block] | None]
D = TypeVar("D", bound=Definition)


class _View(NamedTuple):
    define: Definition
    kinds: tuple[str, ...]
    listed: bool
    printed: bool
    task: Task | None


_views: list[_View] = []


def view(
    *kinds: str, listed: bool = True, printed: bool = True, task: Task | None = None
) -> Callable[[D], D]:
    """Adds a function of a result to every report on these kinds of result.

    It returns a table, a figure or a paragraph, several of them, or None if it does not apply.
    The window offers `listed` tables on its page of tables, and the terminal shows `printed` ones.
    With a `task`, it is only for results of that one.
    """

    def add(define: D) -> D:
        _views.append(_View(define, kinds, listed, printed, task))
        return define

    return add


def report_only(*kinds: str, task: Task | None = None) -> Callable[[D], D]:
    """Adds a view that is of no use in the terminal, and that a page of the window draws itself."""
    return view(*kinds, listed=False, printed=False, task=task)


def report_blocks(result: Result, progress: Progress) -> list[Block]:
    return _with_rows(_blocks(result, progress, lambda _: True))


def blocks_by_view(
    result: Result, progress: Progress
) -> Iterator[tuple[tuple[str, str], list[Block]]]:
    """The same blocks, after the names of each view's module and function."""
    for one in _in_order():
        name = one.define.__module__.rpartition(".")[2], one.define.__name__
        yield name, _with_rows(_blocks(result, progress, one.__eq__))


def printed_blocks(result: Result, progress: Progress) -> list[Block]:
    return _with_rows(_blocks(result, progress, lambda one: one.printed))


def listed_tables(result: Result, progress: Progress, model: Entrant | None = None) -> list[Table]:
    """The tables that have no page of their own in the window. Some may have no rows yet.

    A view that has a parameter `model` is given this one, and a slow one may ask for `progress`.
    """
    blocks = _blocks(result, progress, lambda one: one.listed, model)
    return [block for block in blocks if isinstance(block, Table)]


def _with_rows(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Table) or block.rows]


def _blocks(
    result: Result,
    progress: Progress,
    wanted: Callable[[_View], bool],
    model: Entrant | None = None,
) -> Iterator[Block]:
    kind = f"{result.study.kind} study" if isinstance(result, StudyResult) else result.kind
    for one in _in_order():
        if kind in one.kinds and one.task in (None, result.task) and wanted(one):
            progress.check()
            offered, asked = (
                {"model": model, "progress": progress},
                signature(one.define).parameters,
            )
            chosen = {name: value for name, value in offered.items() if name in asked}
            made = one.define(result, **chosen) or ()
            for block in made if isinstance(made, Iterable) else [made]:
                if isinstance(block, Table) and not block.name:
                    block = replace(block, name=one.define.__name__.replace("_", "-"))
                yield block


@cache
def _in_order() -> list[_View]:
    names = dict.fromkeys([*_FIRST, *sorted(m.name for m in pkgutil.iter_modules(views.__path__))])
    modules = [import_module(f"{views.__name__}.{name}").__name__ for name in names]
    return sorted(_views, key=lambda one: modules.index(one.define.__module__))
