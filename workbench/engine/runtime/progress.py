"""How long-running work reports on itself, and learns that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.foreground import give_way


@dataclass(frozen=True)
class Update:
    fraction: float
    message: str
    partial: object = None
    """What is known so far, for live views. It replaces every earlier partial result."""


@dataclass(frozen=True)
class Growing:
    """A run's partial result once some of its fits have grown layers."""

    layers: tuple[tuple[float, ...], ...]
    """For each such fit, the accuracy of its layers so far."""
    partial: object


class Progress:
    """Handed to every long engine function. `stop` may be called from any thread."""

    def __init__(self, listener: Callable[[Update], None] | None = None) -> None:
        self._listener = listener
        self._fit_listener: Callable[[Update], None] | None = None
        # An array, so that compiled loops can watch it in the middle of a fit.
        self.stop_flag = np.zeros(1, np.bool_)

    @property
    def is_heard(self) -> bool:
        """Whether anything listens to its reports."""
        return self._listener is not None

    def stop(self) -> None:
        self.stop_flag[0] = True

    def check(self) -> None:
        give_way()
        if self.stop_flag[0]:
            raise Stopped

    def report(self, fraction: float, message: str, partial: object = None) -> None:
        self.check()
        if self._listener:
            self._listener(Update(fraction, message, partial))

    def silent(self) -> "Progress":
        """Return a progress for a part, which stops with the whole but reports nothing."""
        part = Progress()
        part.stop_flag = self.stop_flag
        return part

    def for_fit(self, listener: Callable[[Update], None]) -> "Progress":
        """As `silent`, but `listener` hears what a learner says of its own fit."""
        part = self.silent()
        part._fit_listener = listener
        return part

    def report_fit(self, fraction: float, message: str, partial: object = None) -> None:
        """Report from within a learner's fit, which may be one of many that run at once."""
        self.check()
        if self._fit_listener:
            self._fit_listener(Update(fraction, message, partial))


UNWATCHED = Progress()
"""The default for work that only checks for Stop, when its caller has none to offer."""
