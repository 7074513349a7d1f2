"""Keeps work within the computer's memory: by fewer tasks at once, or else by refusing it."""

from typing import NamedTuple

import psutil

from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.parallel import worker_count

_USABLE = 0.9  # the rest is for the window, other programs, and errors in the estimates


class Need(NamedTuple):
    """Bytes beyond those already in use."""

    kept: float
    """Until the work ends."""
    each: float = 0.0
    """For each task that runs at once."""

    def peak(self, tasks: int) -> float:
        """Return the bytes needed when so many tasks run at once."""
        return self.kept + tasks * self.each


def free_bytes() -> int:
    return int(psutil.virtual_memory().available)


def jobs_that_fit(need: Need, jobs: int, work: str, advice: str) -> int:
    """Return `jobs` (0 is all cores), or as many as fit in memory. Refuse if not even one does.

    `work` opens the message of the refusal, and `advice` ends it.
    """
    free = _USABLE * free_bytes()
    if need.peak(1) > free:
        raise UserError(
            f"{work} needs about {_size_text(need.peak(1))} of memory, and this computer can spare "
            f"{_size_text(free)}. {advice} Closing other programs may help too."
        )
    return min(worker_count(jobs), int((free - need.kept) // max(need.each, 1)))


def _size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
