"""The dynamic selectors against DESlib: the same predictions, and the time that they take.

Our side runs as python -m tests.benchmarks.pruning_selectors WORK ARGUMENTS.
"""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from tests.benchmarks.processes import HERE, measured, peer_python
from tests.benchmarks.timing import print_timed
from tests.shared import shared_problem, shared_table
from workbench.engine.evaluation.folds import random_parts
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.learners.neighbours import nearest_rows
from workbench.engine.pruning.ballot import make_ballot
from workbench.engine.pruning.margin import or_else, own_regions, vote_of
from workbench.engine.pruning.pool import grow_members, supports_of, votes_of
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.selectors import SELECT
from workbench.engine.pruning.selectors.evidence import Evidence
from workbench.engine.pruning.settings import PRESETS
from workbench.engine.pruning.trial import Trial
from workbench.engine.runtime.progress import Progress

SETS = ("sonar", "vehicle", "wdbc", "letter-oq", "waveform")


def thirds(name):
    problem = shared_problem(name)
    parts = random_parts(problem, np.arange(len(problem.table_rows)), 3, 1)
    return [problem.samples.take(rows) for rows in parts]


@contextmanager
def peer_command(work, name):
    """DESlib gets the same thirds, scaled as our neighbours are."""
    python, parts = peer_python("deslib", "deslib==0.3.7", "scikit-learn<1.7"), thirds(name)
    scaled = [part.values / np.ptp(parts[1].values, axis=0) for part in parts]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "thirds.npz"
        np.savez(path, *scaled, *(part.classes for part in parts))
        yield [python, HERE / "deslib_peer.py", work, path]


def peer(work, name, *arguments):
    with peer_command(work, name) as command:
        return measured(*command, *arguments)


def ours(*arguments):
    return measured(sys.executable, "-m", "tests.benchmarks.pruning_selectors", *arguments)


def predict(name, evidence, votes):
    chosen = SELECT[name](evidence, np.ones(votes.T.shape, bool))
    return vote_of(votes, or_else(chosen, True), evidence.ballot.class_count)


def whole(name):
    """100 trees, the full search, MCP and the test rows' classes, on one core."""
    plan, settings = make_plan(shared_table(name), PRESETS["paper"]), PRESETS["paper"]

    def accuracy():
        outcome = Trial(plan, settings, 0, Progress(), lambda: None).test("mbpep")
        return settings.accuracy.of(outcome.predictions)

    print_timed(accuracy)


def command(name):
    """What `prune --repeats 1` does: that, six more methods, and the final pool with its front."""
    table, settings = shared_table(name), PRESETS["paper"].changed(repeats=1)
    print_timed(lambda: 1 - run_prune(table, settings, Progress()).methods["mbpep"].errors[0])


def selector(name, kind):
    """From a trained pool to the test rows' classes, as for the peer."""
    (training, known, test), progress = thirds(name), Progress()
    pool = [member.model for member in grow_members(training, None, PRESETS["paper"], 1, progress)]

    def work():
        votes = votes_of(pool, known.values, progress)
        evidence = Evidence(
            make_ballot(votes, known.classes, known.weights, known.class_count),
            *nearest_rows(known, test.values, 7, progress),
            cache(lambda: supports_of(pool, known, progress)),
            lambda: supports_of(pool, test, progress),
            lambda: own_regions(known, np.arange(len(known.classes)), 7, progress),
            progress,
        )
        return (
            predict(kind, evidence, votes_of(pool, test.values, progress)) == test.classes
        ).mean()

    print_timed(work)


def agreement(name, least_leaf):
    """By selector: the share of rows predicted alike, and our accuracy less the peer's."""
    _, known, test = thirds(name)
    with peer_command("oracle", name) as command:
        path = command[-1].with_name("oracle.npz")
        subprocess.run([*command, str(least_leaf), path], check=True)
        theirs = dict(np.load(path))
    distances, regions, own, supports, queries = (theirs[f"arr_{i}"] for i in range(5))
    votes, test_votes = (part.argmax(axis=2).astype(np.int16) for part in (supports, queries))
    evidence = Evidence(
        make_ballot(votes, known.classes, known.weights, known.class_count),
        regions,
        np.float32(distances**2),
        lambda: np.float32(supports),
        lambda: np.float32(queries),
        lambda: own,
        Progress(),
    )
    figures = {}
    for kind in SELECT:
        us, them = predict(kind, evidence, test_votes), theirs[kind]
        gap = (us == test.classes).mean() - (them == test.classes).mean()
        figures[kind] = (us == them).mean(), gap
    return figures


def run(report):
    print(f"\nRows predicted alike, and our accuracy less DESlib's\n{'':24}", end="")
    print(*(f"{kind:>16}" for kind in SELECT))
    for least_leaf in (1, 5):  # the larger leaves give supports other than 0 and 1
        for name in SETS:
            case = f"{name}, leaves of {least_leaf}"
            figures = report.kept(case, lambda n=name, least=least_leaf: agreement(n, least))
            print(f"{case:24}", *(f"{same:9.1%} {gap:+6.1%}" for same, gap in figures.values()))
    print("Target: 99% alike; for META-DES, an accuracy within 1 point.")
    report.compare(
        "A whole paper run, against bagging and META-DES",
        SETS,
        lambda name: ours("whole", name),
        lambda name: peer("whole", name),
        "2",
    )
    report.compare(
        "That run with the final pool too, against the same",
        SETS,
        lambda name: ours("command", name),
        lambda name: peer("whole", name),
        "none",
    )
    for kind in SELECT:
        report.compare(
            f"{kind}, against DESlib",
            SETS,
            lambda name, kind=kind: ours("selector", name, kind),
            lambda name, kind=kind: peer("selector", name, kind),
            "50" if kind == "rrc" else "5",
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        globals()[sys.argv[1]](*sys.argv[2:])
