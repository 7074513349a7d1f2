"""DESlib's side, run in its own environment: deslib_peer.py WORK THIRDS.npz ..."""

import sys
import warnings

import numpy as np
from deslib.des import KNORAE, METADES
from deslib.des.probabilistic import RRC, MinimumDifference
from sklearn.ensemble import BaggingClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits
from timing import print_timed

SELECTORS = {
    "knora-e": KNORAE,
    "rrc": RRC,
    "min-difference": MinimumDifference,
    "meta-des": METADES,
}


def _bag(least_leaf=1):
    tree = DecisionTreeClassifier(min_samples_leaf=least_leaf)
    return BaggingClassifier(tree, n_estimators=100, random_state=1).fit(*training)


def _predict(name, pool):
    return SELECTORS[name](pool, k=7, n_jobs=1).fit(*validation).predict(test[0])


def whole():
    print_timed(lambda: (_predict("meta-des", _bag()) == test[1]).mean())


def selector(name):
    pool = _bag()
    print_timed(lambda: (_predict(name, pool) == test[1]).mean())


def oracle(least_leaf, path):
    """Save the pool's supports, the neighbours, and what each selector predicts from them."""
    pool = _bag(int(least_leaf))
    distances, regions = NearestNeighbors(n_neighbors=7).fit(validation[0]).kneighbors(test[0])
    own = NearestNeighbors(n_neighbors=7).fit(validation[0]).kneighbors()[1]
    supports = [[tree.predict_proba(part[0]) for tree in pool] for part in (validation, test)]
    predicted = {name: _predict(name, pool) for name in SELECTORS}
    np.savez(path, distances, regions, own, *supports, **predicted)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    thirds = list(np.load(sys.argv[2]).values())
    training, validation, test = zip(thirds[:3], thirds[3:], strict=True)
    with threadpool_limits(1):  # its idle threads spin, which slows it on a busy machine
        globals()[sys.argv[1]](*sys.argv[3:])
