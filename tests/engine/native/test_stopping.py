"""Stop, pressed on another thread, cuts short every kernel that is given the stop flag.

A kernel is called three ways on the same arguments: with Stop pressed beforehand, with Stop never
pressed, and with Stop pressed during the call. If the last leaves a state that is neither of the
first two, the kernel had started its work and did not finish it. Nothing is timed, and all the work
is finite, so a kernel that ignores the flag fails the test and cannot hang it.
"""

import threading
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from tests.samples import samples_of
from workbench import engine
from workbench.engine.catalogue import LEARNERS
from workbench.engine.data.cuts import by_entropy
from workbench.engine.learners.calibration import fit_calibration
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.learners.ranks import rank_columns
from workbench.engine.learners.regression.model_tree import fit_model_tree
from workbench.engine.pruning.ballot import make_ballot
from workbench.engine.pruning.evolution import evolve_subset
from workbench.engine.pruning.pareto import draw_search, search_front
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress

HEAD_STARTS = [0, *(4**power for power in range(3, 10))] * 50
"""The turns of an empty loop before Stop is pressed. A press that misses the kernel is repeated."""


def noisy(rows):
    """Return two classes that overlap. With more, a kernel could stop only between two pairs."""
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 10))
    return samples_of(values, 1 * (np.sin(3 * values).sum(axis=1) + random.normal(size=rows) > 0))


def fit(name, rows, **changes):
    return lambda progress: LEARNERS[name].changed(**changes).fit(noisy(rows), 1, progress)


def ballot(rows):
    random = np.random.default_rng(0)
    classes, guesses = random.integers(3, size=rows), random.integers(3, size=(40, rows))
    votes = np.where(random.random(guesses.shape) < 0.1, classes, guesses).astype(np.int16)
    return make_ballot(votes, classes, np.ones(len(classes)), 3)


def model_tree(progress):
    table = noisy(5000)
    targets, ranked = np.sin(3 * table.values).sum(axis=1), rank_columns(table, progress)
    fit_model_tree(table.values, ranked, targets, table.weights, 4, progress)


def elastic_net(progress):
    """Columns that are alike, and whose difference tells the class, take it many sweeps."""
    values = noisy(20_000).values
    alike = samples_of(values + 2 * values[:, :1], 1 * (values[:, 1] > values[:, 2]))
    LEARNERS["elastic-net"].changed(penalty=0.01).fit(alike, 1, progress)


def calibration(progress):
    shares = np.random.default_rng(0).dirichlet(np.ones(10), 5000).astype(np.float32)
    fit_calibration(shares, shares[:, :4].argmax(axis=1), np.ones(len(shares)), True, progress)


CASES = [
    ("learners.backpropagation._train", fit("mlp", 500, epochs=100)),
    ("learners.smo._fit_pairs", fit("smo", 3000, cost=100)),
    ("learners.svm._fit_pairs", fit("svm", 2000)),
    ("learners.ripper.learn_rules", fit("ripper", 3000)),
    ("learners.c45._prune", fit("c45", 10_000)),
    ("learners.trees.growth._resume", fit("cart", 10_000)),
    ("learners.trees.growth._resume", fit("rf", 1000, trees=20)),
    ("learners.boosted.growth._boost", fit("boosting", 2000, rounds=20)),
    ("learners.boosted.growth._survey", fit("boosting", 50_000, column_share=0.1)),
    ("learners.elastic_net._descend", elastic_net),
    ("learners.regression.model_tree._grow", model_tree),
    ("learners.regression.model_tree._prune", model_tree),
    (
        "learners.neighbours._find",
        lambda own: nearest_rows(noisy(3000), noisy(3000).values, 7, own),
    ),
    ("data.cuts._mark_by_entropy", lambda own: by_entropy(noisy(20_000), own)),
    ("learners.calibration._fit", calibration),
    ("pruning.evolution._evolve", lambda own: evolve_subset(ballot(3000), 1, own)),
    ("pruning.pareto._evolve", lambda own: search_front(ballot(300), draw_search(40, 1), own)),
]


def arrays_in(value):
    if isinstance(value, tuple):
        return [array for part in value for array in arrays_in(part)]
    return [value] if isinstance(value, np.ndarray) else []


def call_and_stop(kernel, arguments, progress, head_start):
    """Call the kernel, while another thread presses Stop."""
    calling = threading.Event()

    def press():
        calling.wait()
        for _ in range(head_start):
            pass
        progress.stop()

    (presser := threading.Thread(target=press)).start()
    try:
        calling.set()
        return kernel(*arguments)
    finally:
        presser.join()


def stop_midway(kernel, arguments, progress):
    """Leave the kernel's work half done, and return what the kernel then returned."""
    flag = progress.stop_flag
    arrays = [one for one in arrays_in(arguments) if one is not flag and one.flags.writeable]
    before = [one.copy() for one in arrays]

    def start_again(stopped=False):
        flag[0] = stopped
        for array, former in zip(arrays, before, strict=True):
            array[...] = former

    def state():
        return [one.tobytes() for one in arrays]

    def state_after_call(stopped):
        start_again(stopped)
        kernel(*arguments)
        return state()

    not_begun, finished = state_after_call(stopped=True), state_after_call(stopped=False)
    assert state_after_call(stopped=False) == finished, "Its state varies even without Stop."
    assert not_begun != finished, "It does all its work, even after Stop."
    for head_start in HEAD_STARTS:
        start_again()
        returned = call_and_stop(kernel, arguments, progress, head_start)
        if state() not in (not_begun, finished):
            return returned
    pytest.fail("Once it has begun, it does not stop.")


@pytest.mark.parametrize(("path", "work"), CASES, ids=[path for path, _ in CASES])
def test_stop_reaches_into_a_running_kernel(monkeypatch, path, work):
    place, name = f"workbench.engine.{path}".rsplit(".", 1)
    kernel, progress, calls = getattr(import_module(place), name), Progress(), []
    work(Progress())  # This compiles the kernel, which may call itself by its name.
    with monkeypatch.context() as patch:
        patch.setattr(f"{place}.{name}", lambda *given: calls.append(given) or kernel(*given))
        work(Progress())
    # The search for a front runs in growing batches, of which the first are too short to stop.
    earlier = iter(calls[:-2])

    def interrupted(*given):
        return kernel(*given) if next(earlier, None) else stop_midway(kernel, given, progress)

    monkeypatch.setattr(f"{place}.{name}", interrupted)
    with pytest.raises(Stopped):
        work(progress)


def test_every_module_that_hands_the_flag_to_a_kernel_has_a_case():
    root = Path(engine.__file__).parent
    handing = {
        ".".join(file.relative_to(root).with_suffix("").parts)
        for file in root.rglob("*.py")
        if "progress.stop_flag" in file.read_text(encoding="utf-8")
    }
    assert handing == {path.rsplit(".", 1)[0] for path, _ in CASES}
