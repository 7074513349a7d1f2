"""Bagged CARTs (Breiman 1996): unpruned two-way Gini trees that may use every column."""

from workbench.engine.data.samples import Samples
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_bag
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import CART, Rules
from workbench.engine.progress import Progress


def bag_carts(samples: Samples, count: int, seed: int, progress: Progress) -> Trees:
    rules = Rules(CART, len(samples.label_counts), 1.0, NO_DEPTH_LIMIT)
    return grow_bag(samples, rules, count, seed, progress)
