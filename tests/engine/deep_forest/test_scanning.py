import tracemalloc

import numpy as np
import pytest

from tests.samples import samples_of
from workbench.engine.deep_forest import scanning
from workbench.engine.deep_forest.model import scanned
from workbench.engine.deep_forest.options import CascadeOptions
from workbench.engine.deep_forest.scanning import NEW_ROW, grow_scanner, plan_scanner
from workbench.engine.pruning.deep_forest import DeepForest
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress


def shapes(rows, seed, height, width):
    """A short ramp, rising or falling, anywhere in noise; then a nominal column."""
    random, classes = np.random.default_rng(seed), np.arange(rows) % 2
    images = random.normal(0, 0.3, (rows, height, width))
    for image, label in zip(images, classes, strict=True):
        top, left = random.integers(height), random.integers(width - 3)
        image[top, left : left + 4] += np.array([-2, -1, 1, 2]) * (1 if label else -1)
    values = np.column_stack([images.reshape(rows, -1), random.integers(2, size=rows)])
    return samples_of(values, classes, [0] * (height * width) + [2])


def plan(columns, **options):
    return plan_scanner(np.zeros(columns, np.int64), CascadeOptions(**options))


def scanner_of(samples, folds, **options):
    planned = plan_scanner(samples.label_counts, CascadeOptions(**options))
    return grow_scanner(planned, samples, folds, 1, Progress(), lambda _: None)


@pytest.mark.parametrize(("scan", "height", "width"), [("sequence", 1, 96), ("image", 8, 12)])
def test_a_shape_is_found_wherever_it_lies(scan, height, width):
    training, test = shapes(120, 0, height, width), shapes(200, 1, height, width)

    def accuracy(**options):
        model = DeepForest(forests=10, **options).fit(training, 1, Progress())
        return (model.outputs(test.values).argmax(axis=1) == test.classes).mean()

    assert accuracy(scan=scan, width=width, windows="4") > accuracy() + 0.25


def test_the_new_columns_are_mean_class_vectors_from_the_other_folds(monkeypatch):
    monkeypatch.setattr(scanning, "_CHUNK_CELLS", 1000)
    samples, folds = shapes(30, 0, 6, 10), np.arange(30) % 3
    samples.values[::4, 7] = np.nan
    scanner = scanner_of(samples, folds, scan="image", height=6, windows="3")
    [window], folds[-1] = scanner.windows, NEW_ROW
    wide = scanned(scanner, samples.values, folds, lambda _: None)
    np.testing.assert_array_equal(wide[:, :61], samples.values)
    for row, fold in zip(wide, folds, strict=True):
        image, expected = row[:60].reshape(6, 10), []
        forests = [forest for own, forest in enumerate(window.forests) if own != fold]
        # 4 by 8 positions, in regions of 1 by 2.
        for top, left in ((top, left) for top in range(4) for left in range(0, 8, 2)):
            patches = np.array([image[top : top + 3, x : x + 3].ravel() for x in (left, left + 1)])
            expected += list(np.mean([one.outputs(patches) for one in forests], axis=(0, 1)))
        np.testing.assert_allclose(row[61:], 255 * np.array(expected), atol=0.5001)


def test_scanning_holds_only_a_chunk_of_patches_and_can_be_stopped_after_any():
    samples = shapes(300, 0, 1, 400)
    scanner = scanner_of(
        samples.take(np.arange(4)), np.arange(4) // 2, scan="sequence", windows="16"
    )
    rows, done = np.tile(samples.values, (4, 1)), []
    tracemalloc.start()
    scanned(scanner, rows, np.full(1200, NEW_ROW), done.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1200 * 385 * 16 * 8 / 3
    assert len(done) > 5 and done[-1] == 1

    progress, messages = Progress(), []

    def stop_in_the_scan(update):
        messages.append(update.message)
        if update.message == "Scanning the rows":
            progress.stop()

    with pytest.raises(Stopped):
        small = shapes(20, 0, 1, 20)
        DeepForest(scan="sequence").fit(small, 1, progress.for_fit(stop_in_the_scan))
    assert messages.count("Scanning the rows") == 1


def test_the_shape_and_the_windows_are_worked_out():
    def sizes(scanner):
        return [(window.height, window.width) for window in scanner.windows]

    assert sizes(plan(784, scan="image")) == [(7, 7), (10, 10), (13, 13)]
    assert sizes(plan(400, scan="sequence")) == [(1, 25), (1, 50), (1, 100)]
    assert sizes(plan(40, scan="sequence", windows=" 9, 3;3 ")) == [(1, 3), (1, 9)]
    for given in ({"height": 4}, {"width": 6}, {"height": 4, "width": 6}):
        assert plan(24, scan="image", **given).width == 6


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (3, {}, "at least 4 numeric columns"),
        (24, {}, "24 numeric predictors do not make a square image"),
        (24, {"width": 5}, "do not make an image 5 wide"),
        (24, {"width": 50}, "do not make an image 50 wide"),
        (24, {"height": 5, "width": 5}, "do not make an image 5 high and 5 wide"),
        (25, {"windows": "6"}, "from 1 to 5, not '6'"),
        (25, {"windows": "2.5"}, "whole numbers"),
    ],
)
def test_what_does_not_suit_the_columns_is_refused(columns, options, message):
    with pytest.raises(UserError, match=message):
        plan(columns, scan="image", **options)
