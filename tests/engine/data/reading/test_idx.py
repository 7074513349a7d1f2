import gzip

import numpy as np
import pytest

from tests.shared import SHARED, needs_shared
from tests.tables import contents
from workbench.engine.data.reading import ReadError, read_table, reading

IMAGES = bytes([0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 3, *range(11), 255])
LABELS = bytes([0, 0, 8, 1, 0, 0, 0, 2, 7, 3])
TABLE = {
    "pixel_1_1": [0, 6],
    "pixel_1_2": [1, 7],
    "pixel_1_3": [2, 8],
    "pixel_2_1": [3, 9],
    "pixel_2_2": [4, 10],
    "pixel_2_3": [5, 255],
    "label": ["7", "3"],
}


@pytest.fixture
def write(tmp_path):
    def write_file(name, data):
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
        return tmp_path / name

    return write_file


@pytest.mark.parametrize(
    ("images", "labels"),
    [
        ("train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"),
        ("train-images.idx3-ubyte", "train-labels-idx1-ubyte.gz"),
        ("Train_Images.IDX", "train-label.idx"),
        ("images-of-train-images-idx3-ubyte (1).gz", "images-of-train-labels-idx1-ubyte"),
    ],
)
def test_either_file_of_a_pair_gives_the_table(write, images, labels):
    write("t10k-labels-idx1-ubyte", LABELS[:-1] + b"\1")
    for path in [write(images, IMAGES), write(labels, LABELS)]:
        table = read_table(path)
        assert contents(table) == TABLE
        assert "2 images of 2 × 3" in table.notes[0]


def test_wider_numbers_come_highest_byte_first(write):
    write("labels", LABELS)
    cells = np.array([1.5, -2, np.inf, 300], ">f4").tobytes()
    table = read_table(write("images", bytes([0, 0, 13, 2, 0, 0, 0, 2, 0, 0, 0, 2]) + cells))
    assert contents(table) == {"pixel_1": [1.5, None], "pixel_2": [-2, 300], "label": ["7", "3"]}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a-images-idx3-ubyte.gz": IMAGES}, "labels that go with .* Put 'a-labels-idx1-ubyte'"),
        ({"a-labels-idx1-ubyte": LABELS}, "images that go with .* Put 'a-images-idx3-ubyte'"),
        ({"digits.idx": IMAGES}, "Name the two files alike"),
        ({"images": IMAGES[:-1], "labels": LABELS}, "'images' is damaged"),
        ({"images": IMAGES[:9], "labels": LABELS}, "'images' is damaged"),
        ({"images": IMAGES, "labels": LABELS + b"\0"}, "'labels' is damaged"),
        ({"images": IMAGES, "labels": b"7\n3\n"}, "'labels' is not an IDX file"),
        ({"images": IMAGES, "labels": LABELS[:7] + b"\1\7"}, "2 images of 2 × 3 and 1 label\\."),
        ({"images": IMAGES, "labels": IMAGES}, "are no pair"),
        ({"images": IMAGES[:7] + b"\0" + IMAGES[8:16], "labels": LABELS}, "is empty"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(write, files, message):
    first, *_ = [write(name, data) for name, data in files.items()]
    with pytest.raises(ReadError, match=message):
        read_table(first)


def test_the_limits_hold(write, monkeypatch):
    monkeypatch.setattr(reading, "MAX_COLUMNS", 6)
    write("labels", LABELS)
    with pytest.raises(ReadError, match="7 columns"):
        read_table(write("images", IMAGES))


@needs_shared
def test_mnist():
    table = read_table(SHARED / "data/mnist/t10k-images-idx3-ubyte.gz")
    assert (table.name, table.rows, len(table.columns)) == ("t10k-images", 10_000, 785)
    assert [table.columns[-1].text(row) for row in range(5)] == list("72104")
