"""The deep forest on MNIST, its pruned last layer (Figure 7 of Hu et al.), and ordinary tables."""

import resource
import sys
import time

import numpy as np
from scipy import stats

from tests.shared import SHARED, cross_validate, shared_problem
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.deep_forest.model import DeepForestModel, average
from workbench.engine.learners.forest import RandomForest
from workbench.engine.pruning.ballot import majority
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.pruning.methods import RIVALS
from workbench.engine.pruning.pool import votes_of
from workbench.engine.runtime.progress import Progress

FOR_MNIST = DeepForest(scan="image", forests=100, trees=5)
PRUNERS = ("mbpep", *RIVALS)
BLOCKS, BLOCK_TRAINING = 10, 2000
TABLES = sorted(
    path.stem
    for folder in ("stacking", "pruning")
    for path in (SHARED / "data" / folder).glob("*.arff")
)
# These were tried while the defaults were being chosen.
TRIED = (
    *("audiology", "banknote", "breast-cancer-wisconsin", "chronic-kidney", "credit-approval"),
    *("diabetic-retinopathy", "ecoli", "glass", "ionosphere", "leaf", "primary-tumor"),
    *("qualitative-bankruptcy", "sonar", "thoracic-surgery", "vertebral-column", "vowel"),
    "wholesale-customers",
)


def mnist(part):
    path = SHARED / f"data/mnist/{part}-images-idx3-ubyte.gz"
    return pose_problem(assign_roles(read_table(path))).samples


def measure(training, test):
    """One cascade, every pruner of it, and a random forest. Accuracies are in %."""
    progress, started = Progress(), np.array([time.process_time(), time.perf_counter()])
    pool = FOR_MNIST.grow_pool(training, 1, progress)
    growing = np.array([time.process_time(), time.perf_counter()]) - started
    models = {name: FOR_MNIST.changed(pruning=name).prune(pool, 1, progress) for name in PRUNERS}
    forest = RandomForest().fit(training, 1, progress)

    def accuracy(predicted):
        return 100 * float((predicted == test.classes).mean())

    wide = pool.cascade.widen(test.values)  # scanning is most of the work, and all models share it
    whole, pruned = average(pool.members, wide).argmax(axis=1), {}
    for name, model in models.items():
        plain = isinstance(model, DeepForestModel)
        kept = model.forests if plain else model.members
        shares = average(kept, wide) if plain else model.outputs(test.values)
        gains = 1 * (shares.argmax(axis=1) == test.classes) - (whole == test.classes)
        pruned[name] = {
            "dropped": 100 * (1 - len(kept) / len(pool.members)),
            "change": 100 * float(gains.mean()),
            "mended": int((gains > 0).sum()),
            "spoilt": int((gains < 0).sum()),
            "voted": accuracy(majority(votes_of(kept, wide, progress), 10)) - accuracy(whole),
        }
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "cascade": accuracy(whole),
        "forest": accuracy(forest.outputs(test.values).argmax(axis=1)),
        "layers": pool.cascade.accuracies,
        "depth": len(pool.cascade.layers) + 1,
        "pruned": pruned,
        "growing": growing.tolist(),
        "all": (np.array([time.process_time(), time.perf_counter()]) - started).tolist(),
        "gigabytes": peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024),
    }


def full_mnist(report):
    found = report.kept("all of MNIST", lambda: measure(mnist("train"), mnist("t10k")))
    print("\nMNIST: 60,000 rows train, 10,000 test")
    print(
        f"Deep forest {found['cascade']:.2f}% (target 98.7), random forest {found['forest']:.2f}%"
    )
    layers = ", ".join(f"{accuracy:.2%}" for accuracy in found["layers"])
    print(f"Layers on held-out training rows: {layers}; {found['depth']} kept")
    for part in ("growing", "all"):
        print("{}: {:.0f} s of processor time, {:.0f} s by the clock".format(part, *found[part]))
    print(f"Peak memory {found['gigabytes']:.1f} GB (target: under 8)")
    print(f"\n{'':18}dropped %  change  mended  spoilt  change if they vote")
    for name, row in found["pruned"].items():
        cells = "{dropped:9.0f}{change:+8.2f}{mended:8}{spoilt:8}{voted:+8.2f}".format(**row)
        print(f"{name:18}{cells}")
    print("Target: MBPEP drops 65% with no loss.", flush=True)


def with_interval(values):
    half = stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    return f"{np.mean(values):+8.3f} ± {half:.3f}"


def mnist_blocks(report):
    def block(number):
        samples = mnist("train")
        rows = np.array_split(np.arange(len(samples.classes)), BLOCKS)[number]
        training, test = map(samples.take, np.split(rows, [BLOCK_TRAINING]))
        return measure(training, test)

    blocks = [report.kept(f"block {n}", lambda n=n: block(n)) for n in range(BLOCKS)]
    print(f"\n{BLOCKS} blocks of MNIST's training rows: {BLOCK_TRAINING:,} train, the rest test")
    for side in ("cascade", "forest"):
        print(f"{side:18}{with_interval([found[side] for found in blocks])}")
    print(f"{'':18}dropped %   change, 95% interval; change if they vote")
    for name in PRUNERS:
        rows = [found["pruned"][name] for found in blocks]
        changes = (with_interval([row[key] for row in rows]) for key in ("change", "voted"))
        print(f"{name:18}{np.mean([row['dropped'] for row in rows]):9.1f}", *changes, flush=True)


def ordinary_tables(report):
    def score(learner, samples):
        started = time.process_time()
        hits = cross_validate(learner, samples, jobs=0) == samples.classes
        return 100 * float(hits.mean()), time.process_time() - started

    def both(name):
        samples = shared_problem(name).samples
        return [*score(DeepForest(), samples), *score(RandomForest(), samples)]

    print(f"\n10-fold accuracy at the defaults\n{'':26}deep forest       random forest")
    rows = {}
    for name in TABLES:
        rows[name] = report.kept(name, lambda name=name: both(name))
        print("{:26}{:7.2f}{:8.1f} s {:7.2f}{:8.1f} s".format(name, *rows[name]), flush=True)
    for title, names in (("All", TABLES), ("Untried", sorted(set(TABLES) - set(TRIED)))):
        deep, deep_seconds, plain, plain_seconds = np.array([rows[name] for name in names]).T
        print(
            f"{title} {len(names)}: {deep.mean():.2f} against {plain.mean():.2f}, "
            f"{with_interval(deep - plain)}; ahead on {(deep > plain).sum()}, behind on "
            f"{(deep < plain).sum()}; {stats.gmean(deep_seconds / plain_seconds):.1f} times as long"
        )
    print("Target: on average at least as accurate.")


def run(report):
    full_mnist(report)
    mnist_blocks(report)
    ordinary_tables(report)
