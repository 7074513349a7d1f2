"""Lets background work step aside while a window is late.

A busy window calls into Qt thousands of times, and waits for the GIL after each call. Beside a
Python loop over 20,000 columns, that stretched one turn of the event loop to a second.
"""

import math
import threading
import time

BEAT_SECONDS = 0.01
_LATE_SECONDS = 0.025
_PATIENCE_SECONDS = 0.15
"""A window that is later than this is waiting for something else, perhaps for this very work."""
_PAUSE_SECONDS = 0.005
_last_beat = -math.inf


def beat() -> None:
    """Say that the window's event loop is turning. It does so while any job runs."""
    global _last_beat
    _last_beat = time.perf_counter()


def rest() -> None:
    """Say that no more beats are to be expected."""
    global _last_beat
    _last_beat = -math.inf


def give_way() -> None:
    """Pause while the window is late. Call this on each turn of a long Python loop."""
    while _LATE_SECONDS < time.perf_counter() - _last_beat < _PATIENCE_SECONDS:
        if threading.current_thread() is threading.main_thread():
            return
        time.sleep(_PAUSE_SECONDS)
