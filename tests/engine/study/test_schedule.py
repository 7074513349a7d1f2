import threading

import pytest

from workbench.engine.study.schedule import Task, run_tasks


def shares_and_peak(costs, cells, cores):
    lock, busy, shares, peak = threading.Lock(), [], [], 0
    ticked = threading.Condition(lock)

    def work(share, _):
        nonlocal peak
        with lock:
            busy.append(share)
            shares.append(share)
            peak = max(peak, sum(busy))
            # It holds its cores until a tick finds all of them in use, so that pieces overlap.
            assert ticked.wait(60) and ticked.wait_for(lambda: peak >= cores, 60)
            busy.remove(share)

    def tick(_):
        with lock:
            ticked.notify_all()

    run_tasks([Task(work, cost, cells) for cost in costs], cores, tick)
    return sorted(shares), peak


@pytest.mark.parametrize(
    ("costs", "cells", "shares"),
    [
        ([1] * 20, 100, [1] * 20),
        ([1], 100, [4]),
        ([1] * 20 + [30], 100, [1] * 20 + [4]),
        ([1] * 16, 20_000_000, [4] * 16),
    ],
    ids=["many small", "one", "one long", "large tables run alone"],
)
def test_the_cores_are_all_used_and_never_overdrawn(costs, cells, shares):
    assert shares_and_peak(costs, cells, 4) == (shares, 4)
