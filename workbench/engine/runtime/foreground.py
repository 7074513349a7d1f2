"""Lets background work step aside while a window is painting.

A repaint calls back into Python thousands of times, and each call waits for the GIL. Beside a
Python loop over 20,000 columns, that stretched one turn of the event loop to a second.
"""

import threading
import time

_PAUSE_SECONDS = 0.005
_busy_until = 0.0


def ask_for_way() -> None:
    """Ask background work to pause briefly. The window calls this while it paints."""
    global _busy_until
    _busy_until = time.perf_counter() + _PAUSE_SECONDS


def give_way() -> None:
    """Pause if the window has asked for it. Call this on each turn of a long Python loop."""
    if time.perf_counter() < _busy_until and threading.current_thread() != threading.main_thread():
        time.sleep(_PAUSE_SECONDS)
