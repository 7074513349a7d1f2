import gzip
import json
import random
import subprocess
import sys

import numpy as np
import pytest

from tests.shared import SHARED, needs_shared
from tests.tables import contents
from workbench.engine.data.reading import ReadError, ReadOptions, read_table, reading
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress


@needs_shared
def test_the_forms_that_people_bring():
    for name, expected in json.loads((SHARED / "inputs/expected.json").read_text()).items():
        if expected.get("refuse"):
            with pytest.raises(ReadError):
                read_table(SHARED / "inputs" / name)
            continue
        table = contents(read_table(SHARED / "inputs" / name))
        assert [list(row) for row in zip(*table.values(), strict=True)] == expected["rows"], name
        assert list(table) == expected.get("names", list(table))


def test_the_options_cost_no_heavy_import(pytestconfig):
    code = "import sys, workbench.engine.data.reading; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=pytestconfig.rootpath).returncode == 0


def test_a_path_that_cannot_be_opened(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ReadError, match="cannot be opened"):
            read_table(path)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 200)
    text = ("1," * 300 + "a\n") * 300
    for content in (text, gzip.compress(text.encode())):
        with pytest.raises(ReadError, match="limit"):
            read(content)


def test_stop_works_at_every_stage(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("a,b\n" + "1.5,x\n" * 120_000)
    heard = []
    read_table(path, progress=Progress(heard.append))
    assert len(heard) > 3
    for update in heard:
        progress = Progress(lambda now, at=update: now == at and progress.stop())  # noqa: B023
        with pytest.raises(Stopped):
            read_table(path, progress=progress)


SEEDS = [
    'Title\nsite,n,day,k\n,m,,\na,1.5,2024-01-02,x\n"b,c",<2,13/02/2024,y\na,007,,x\nTotal,3,,\n',
    "a;b\n1,5;x\n2.000,5;y\n",
    "1 2 a\n3 4 b\n",
    "@relation r\n@attribute a real\n@attribute 'b c' {x,'y z'}\n@attribute d date yyyy-MM\n"
    "@attribute s string\n@data\n1,x,2020-01,'p'\n{0 2,1 'y z'},{3}\n?,?,?,? % c\n",
]
SCRAPS = [
    *"\n\n\r\t ,,;|\"'{}%?#\\-.0e<\x00\x0c\x85\xa0é²٣\ufdd0\ufeff",
    "inf",
    "NA",
    "9" * 30,
    "@data",
]


def garbage(rng):
    text = rng.choice(SEEDS)
    for _ in range(rng.choice([1, 2, 5, 20])):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", *SCRAPS]) + text[at + rng.choice([0, 0, 1, 3, 30]) :]
    return text.encode() if rng.random() < 0.95 else rng.randbytes(rng.randrange(40))


@pytest.mark.slow
def test_garbage_gives_a_sound_table_or_our_own_error(read, count=1000):
    rng, tables = random.Random(1), 0
    choices = [
        (name, value) for name, p in ReadOptions.parameters().items() for value, _ in p.choices
    ]
    choices += [("first_line", 2), ("first_line", 9), ("missing", "x,1"), ("as_labels", "a")]
    for _ in range(count):
        content, options = garbage(rng), dict(rng.sample(choices, rng.choice([0, 0, 1, 4])))
        try:
            table = read(content, **options)
        except ReadError:
            continue
        tables += 1
        columns = contents(table)
        assert len(columns) == len(table.columns), content
        assert {len(cells) for cells in columns.values()} == {table.rows} != {0}, content
        assert not any(np.isinf(column.values).any() for column in table.columns), content
    assert count / 5 < tables < count
