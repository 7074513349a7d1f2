"""How long work will still take, from the fractions that it reports. Cheap to import."""

import time
from collections.abc import Callable

_LEAST_FRACTION = 0.01
_LEAST_SECONDS = 1.0


class TimeLeft:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began, self._whole = clock(), 0.0

    def hear(self, fraction: float) -> None:
        """Update the estimate with the fraction of the work that is now done."""
        if fraction == 0:  # Time spent preparing says nothing about the pace.
            self._began = self._clock()
        enough = fraction >= _LEAST_FRACTION
        self._whole = (self._clock() - self._began) / fraction if enough else 0.0

    @property
    def seconds(self) -> float | None:
        """The seconds left, or None if it is too early to tell. It counts down between reports."""
        spent = self._clock() - self._began
        if not self._whole or spent < _LEAST_SECONDS:
            return None
        return max(self._whole - spent, spent / 50)  # work that is overdue is not yet done

    @property
    def text(self) -> str:
        return time_left_text(self.seconds)


def time_left_text(seconds: float | None) -> str:
    return "" if seconds is None else f"about {duration_text(seconds)} left"


def duration_text(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
