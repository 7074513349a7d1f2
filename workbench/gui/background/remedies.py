"""What to offer when a save finds its file held. Only whoever asked for the name knows that."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from workbench.engine.runtime.errors import Held

Remedy = Callable[[Held], object]

_current: ContextVar[Remedy | None] = ContextVar("remedy", default=None)


@contextmanager
def if_held(remedy: Remedy) -> Iterator[None]:
    """A save that starts in this block calls `remedy` in place of showing that error."""
    token = _current.set(remedy)
    try:
        yield
    finally:
        _current.reset(token)


def current_remedy() -> Remedy | None:
    return _current.get()
