"""Multi-grained scanning: forests classify the patches under sliding windows.

A sequence is an image of one line.
"""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workbench.engine.data.samples import Samples
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.learners.learner import check_models
from workbench.engine.learners.trees.growth import NO_DEPTH_LIMIT, grow_trees
from workbench.engine.learners.trees.model import Trees
from workbench.engine.learners.trees.splitting import EXTRA, Rules
from workbench.engine.native.random import derive_seed
from workbench.engine.runtime.arrays import Floats, Ints
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.storage.bounds import need, shaped
from workbench.engine.storage.registry import stored

NEW_ROW = -1
"""The fold of a row that nothing was trained on."""
MOST_WINDOWS = 10

_TREES = 4
_LEAST_LEAF = 20.0
_MOST_PATCHES, _MOST_PATCH_CELLS = 200_000, 25_000_000
_CHUNK_CELLS = 1_000_000
_IMAGE_REGIONS, _SEQUENCE_REGIONS = 4, 8
_STRIDES_A_WINDOW = 16
_LEVELS = 255  # few distinct values make a column quick to cut


@stored("scan-window")
class Window(NamedTuple):
    height: int
    width: int
    stride: int
    regions_down: int
    regions_across: int
    """Its positions are pooled into so many regions."""
    forests: tuple[Trees, ...]
    """One for each fold, grown on the patches of that fold's rows alone."""

    def patches(self, images: Floats) -> Floats:
        """(images, positions down, positions across, height, width), as a view."""
        every = sliding_window_view(images, (self.height, self.width), axis=(1, 2))
        return every[:, :: self.stride, :: self.stride]

    def describe(self, images: Floats, fold: int) -> Floats:
        """Each region's mean class vector, by the forests that never saw this fold."""
        patches = self.patches(images)
        flat = patches.copy().reshape(-1, self.height * self.width)
        forests = [one for own, one in enumerate(self.forests) if own != fold] or self.forests
        shares = forests[0].outputs(flat)
        for forest in forests[1:]:
            shares += forest.outputs(flat)
        shares = shares.reshape(*patches.shape[:3], -1)
        for axis, count in ((1, self.regions_down), (2, self.regions_across)):
            bounds = np.arange(count + 1) * shares.shape[axis] // count
            shares = np.add.reduceat(shares, bounds[:-1], axis)
            shares /= np.diff(bounds).reshape(-1, *[1] * (3 - axis))
        return np.rint(shares.reshape(len(images), -1) * (_LEVELS / len(forests)))


@stored("scanner")
class Scanner(NamedTuple):
    columns: Ints
    """Those that hold the pixels, line by line."""
    width: int
    windows: tuple[Window, ...]

    def images(self, values: Floats) -> Floats:
        """Reshape the scanned columns to (rows, height, width)."""
        return values[:, self.columns].reshape(len(values), -1, self.width)

    @property
    def new_columns(self) -> int:
        """The number of features that scanning adds."""
        regions = sum(window.regions_down * window.regions_across for window in self.windows)
        return regions * self.windows[0].forests[0].class_count

    def describe(
        self, values: Floats, folds: Ints, into: Floats, report: Callable[[float], None]
    ) -> None:
        """Fill `into` with the new columns, a few rows at a time: all patches would not fit."""
        blank = self.images(values[:1])
        cells = max(
            window.patches(blank)[..., 0, 0].size
            * max(window.height * window.width, window.forests[0].class_count)
            for window in self.windows
        )
        step, done = max(_CHUNK_CELLS // cells, 1), 0
        for fold in np.unique(folds):
            own = np.flatnonzero(folds == fold)
            for rows in np.split(own, range(step, len(own), step)):
                images = self.images(values[rows])
                into[rows] = np.hstack([window.describe(images, fold) for window in self.windows])
                done += len(rows)
                report(done / len(values))

    def check_step(self, labels: Ints, classes: int) -> Ints:
        """Raise unless it takes columns of these label counts. Return those of its output."""
        shaped(self.columns, "i8", None)
        need(np.array_equal(self.columns, np.flatnonzero(labels == 0)))
        image = self.images(np.zeros((1, len(labels))))
        for window in self.windows:
            need(np.array(window[:5]) > 0)
            _, down, across, height, width = window.patches(image).shape
            need(window.regions_down <= down and window.regions_across <= across)
            check_models(window.forests, np.zeros(height * width, np.int64), classes)
        return np.pad(labels, (0, self.new_columns))


def plan_scanner(label_counts: Ints, options: CascadeOptions) -> Scanner:
    """Return a scanner that has no forests yet, or refuse a shape or window that does not fit."""
    columns = np.flatnonzero(label_counts == 0)
    if len(columns) < 4:
        raise UserError(
            f"Scanning needs at least 4 numeric columns, and there are {len(columns)}. "
            "Turn scanning off."
        )
    image = options.scan == "image"
    height, width = _image_shape(len(columns), options) if image else (1, len(columns))
    most = _IMAGE_REGIONS if image else _SEQUENCE_REGIONS
    windows = []
    for size in _window_sizes(options, min(height, width) if image else width):
        stride, tall = math.ceil(size / _STRIDES_A_WINDOW), size if image else 1
        down, across = (height - tall) // stride + 1, (width - size) // stride + 1
        windows.append(Window(tall, size, stride, min(down, most), min(across, most), ()))
    return Scanner(columns, width, tuple(windows))


def grow_scanner(
    plan: Scanner,
    samples: Samples,
    folds: Ints,
    seed: int,
    progress: Progress,
    report: Callable[[float], None],
) -> Scanner:
    """Return the planned scanner with a forest for each window and fold."""
    windows: list[Window] = []
    count = int(folds.max()) + 1
    for window in plan.windows:
        forests = []
        for fold in range(count):
            own_seed = derive_seed(seed, window.width, fold)
            patches = _draw_patches(plan, window, samples.take(folds == fold), own_seed)
            candidates = math.ceil(math.sqrt(len(patches.label_counts)))
            rules = Rules(EXTRA, candidates, _LEAST_LEAF, NO_DEPTH_LIMIT)
            forests.append(grow_trees(patches, rules, own_seed, progress, _TREES))
            report((len(windows) + (fold + 1) / count) / len(plan.windows))
        windows.append(window._replace(forests=tuple(forests)))
    return plan._replace(windows=tuple(windows))


def _draw_patches(plan: Scanner, window: Window, samples: Samples, seed: int) -> Samples:
    """Each has the class and the weight of its row."""
    patches, cells = window.patches(plan.images(samples.values)), window.height * window.width
    count = math.prod(patches.shape[:3])
    wanted = min(count, _MOST_PATCHES, _MOST_PATCH_CELLS // cells + 1)
    drawn = np.sort(np.random.default_rng(seed).choice(count, wanted, replace=False))
    rows, down, across = np.unravel_index(drawn, patches.shape[:3])
    return Samples(
        patches[rows, down, across].reshape(wanted, cells),
        np.zeros(cells, np.int64),
        samples.classes[rows],
        samples.class_count,
        samples.weights[rows],
    ).with_mean_weight_one()


def _image_shape(pixels: int, options: CascadeOptions) -> tuple[int, int]:
    height = options.height or (pixels // options.width if options.width else math.isqrt(pixels))
    width = options.width or (pixels // height if options.height else height)
    if height * width != pixels:
        sides = (options.height, "high"), (options.width, "wide")
        given = " and ".join(f"{size:,} {word}" for size, word in sides if size)
        raise UserError(
            f"The {pixels:,} numeric predictors do not make "
            f"{f'an image {given}' if given else 'a square image'}. Set its height and width, and "
            "make sure that the pixels, and no other numeric columns, are predictors."
        )
    return height, width


def _window_sizes(options: CascadeOptions, side: int) -> list[int]:
    if not options.windows.strip():
        # Zhou and Feng's shares of the side, up to a length whose patches can still be learnt.
        if options.scan == "image":
            return sorted({min(max(round(min(side, 56) * n / 28), 2), side) for n in (7, 10, 13)})
        return sorted({max(min(side, 512) // parts, 2) for parts in (16, 8, 4)})
    words = re.split(r"[\s,;]+", options.windows.strip(" ,;"))
    sizes = {int(word) if re.fullmatch(r"\d{1,9}", word) else 0 for word in words}
    if len(sizes) > MOST_WINDOWS or not all(1 <= size <= side for size in sizes):
        raise UserError(
            f"Window sizes must be at most {MOST_WINDOWS} whole numbers from 1 to {side:,}, not "
            f"'{options.windows}'. Leave them empty to have them chosen."
        )
    return sorted(sizes)
