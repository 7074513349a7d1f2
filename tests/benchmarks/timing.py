"""The one way in which every Python side is timed. Needs only the standard library."""

import json
import statistics
import time


def print_timed(work, warm_up=None):
    """Print [seconds, accuracy]: after a warm-up, the median of three runs, or one long run."""
    (warm_up or work)()
    times = []
    while len(times) < 3 and sum(times) < 5:
        started = time.perf_counter()
        accuracy = work()
        times.append(time.perf_counter() - started)
    print(json.dumps([statistics.median(times), float(accuracy)]))
