"""Feeds mutated inputs to the product: python -m tests.benchmarks.fuzzing SECONDS [TARGET ...]

Each must give a sound result or a `UserError`. A case follows from its target and its number, so
`--first N --cases 1` runs it again. To fuzz something else, add a `Target` to `TARGETS`.
"""

import argparse
import faulthandler
import gzip
import io
import re
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from tests.benchmarks import fuzz_seeds
from workbench.engine.data.new_rows import NewRows, as_reference, matches_in
from workbench.engine.data.reading import ReadOptions, read_new_rows, read_table
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress

HANG_SECONDS = 120
TOKENS = (
    *"\"'\\,;\t\n\r {}%#?@:|=<-.\0\x01\x02\x03\x0e\x0b\x1c\x85\xa0\ufeff\u2028²٣",
    *("", "\n\n", '""', "NA", "nan", "inf", "1e999", "-0", "007", "9" * 30, "9" * 5000, "1e-999"),
    *("1,234", "1.234,5", "<0.05", "12%", "5 kg", "31/02/2024", "0000-00-00", "9999-12-31 24:00"),
    *("25:61", "@data", "@attribute", "@outputs", "date", "class", "weight", "sep=", "qid:1"),
    *("1h 30m", "90 min", "PT1H", "09:30Z", "70:30", "45366", "45366,5"),
)


class Target(NamedTuple):
    seed: Callable[[], bytes]
    """Makes a sound input."""
    attempt: Callable[[bytes, Path, Random], None]
    """Tries an input, with a folder to write in."""
    every: int = 1
    """A slow target takes only every so many turns."""


def mutated(data: bytes, random: Random) -> bytes:
    if data.startswith(b"PK") and random.random() < 0.8:
        return _with_mutated_part(data, random)
    for _ in range(random.choice((1, 1, 2, 3, 8))):
        data = random.choice(_MUTATIONS)(data or b" ", random)
    return data


def _with_mutated_part(data, random):
    """A zip's checksum would stop any change to its bytes before a reader saw it."""
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        chosen = random.choice([n for n in old.namelist() if re.search("sheet|style|shared", n)])
        for name in old.namelist():
            part = old.read(name)
            new.writestr(zipfile.ZipInfo(name), mutated(part, random) if name == chosen else part)
    return out.getvalue()


def _overwrite(data, random):
    at = random.randrange(len(data))
    new = random.choice((random.randbytes(1), random.randbytes(4), b"\xff\xff\xff\x7f", bytes(4)))
    return data[:at] + new + data[at + len(new) :]


def _insert(data, random):
    at = random.randrange(len(data) + 1)
    return data[:at] + random.choice(TOKENS).encode() + data[at + random.choice((0, 0, 1, 9)) :]


def _replace_word(data, random):
    word = random.choice(re.findall(rb"[\w.]+", data) or [b" "])
    return data.replace(word, random.choice(TOKENS).encode(), random.choice((1, -1)))


def _move_line(data, random):
    lines = data.split(b"\n")
    line = lines.pop(random.randrange(len(lines)))
    at = random.randrange(len(lines) + 1)
    return b"\n".join([*lines[:at], *[line] * random.choice((0, 1, 2, 30)), *lines[at:]])


def _cut(data, random):
    at = random.randrange(len(data))
    return random.choice((data[:at], data[:at], data[at:]))


_MUTATIONS = (_overwrite, _insert, _insert, _replace_word, _replace_word, _move_line, _cut)


def _options(random):
    """None, or a few of those that have choices."""
    choices = {name: list(dict(p.choices)) for name, p in ReadOptions.parameters().items()}
    choices |= {"first_line": [1, 3, 99], "missing": ["1", "a,NA"], "as_labels": ["mass", "x"]}
    choices |= {"as_dates": ["mass", "x"]}
    choices |= {"first_row": [1, 2, 4, 99], "last_row": [1, 3, 5, 99]}
    names = random.sample([name for name in choices if choices[name]], random.choice((0, 0, 1, 3)))
    return ReadOptions().changed(**{name: random.choice(choices[name]) for name in names})


def _check(table):
    assert table.columns and table.rows, "The table is empty."
    assert len({c.name for c in table.columns}) == len(table.columns), "Names are repeated."
    table.check()
    for column in table.columns:
        column.check()
        for row in range(min(table.rows, 50)):
            column.text(row)


@cache
def _training(seed):
    with tempfile.TemporaryDirectory() as folder:
        return tuple(map(as_reference, read_table(_written(seed(), Path(folder))).columns))


def _written(data, folder):
    (folder / "seed-labels.idx").write_bytes(fuzz_seeds.IDX_LABELS)
    (path := folder / "seed-images.idx").write_bytes(data)  # Only an IDX file needs its name.
    return path


def _read(seed, data, folder, random):
    """As a training file, or as new rows for a model of the sound file."""
    path = _written(gzip.compress(data) if random.random() < 0.03 else data, folder)
    if random.random() < 0.7:
        return _check(read_table(path, _options(random)))
    training = _training(seed)
    _check(table := read_new_rows(path, training, _options(random), Progress()))
    new = NewRows(table, matches_in(table, training), {})
    for like in new.matches:
        new.read(like).check()
    return None


def _reader(seed, every=1):
    return Target(seed, partial(_read, seed), every)


TARGETS = {
    **{name: _reader(text.encode) for name, text in fuzz_seeds.TEXTS.items()},
    "idx": _reader(lambda: fuzz_seeds.IDX_IMAGES),
    "xlsx": _reader(fuzz_seeds.workbook),
    # Each of these starts a process.
    **{form: _reader(partial(fuzz_seeds.package, form), 30) for form in fuzz_seeds.PACKAGES},
}


def try_case(name: str, number: int, folder: Path) -> bool:
    """Whether the input was accepted. Anything but a refusal is raised, even a warning."""
    random, target = Random(f"{name} {number}"), TARGETS[name]
    (folder / "input").write_bytes(data := mutated(target.seed(), random))
    with warnings.catch_warnings(action="error"):
        try:
            target.attempt(data, folder, random)
        except UserError:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.fuzzing", description=__doc__)
    parser.add_argument("seconds", type=float)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=" ".join(TARGETS))
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--cases", type=int, help="the most cases of each target")
    given = parser.parse_args()
    folder, deadline = Path(tempfile.mkdtemp(prefix="fuzzing-")), time.monotonic() + given.seconds
    print(f"After a crash or a hang, 'case' and 'input' in {folder} show its cause.", flush=True)
    outcomes, faults = Counter(), set()
    faulthandler.enable()
    for number in islice(count(given.first), given.cases):
        if time.monotonic() > deadline:
            break
        for name in given.targets or [n for n in TARGETS if number % TARGETS[n].every == 0]:
            (folder / "case").write_text(case := f"{name} --first {number} --cases 1")
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                outcomes["read" if try_case(name, number, folder) else "refused"] += 1
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # A panic in Rust is no Exception.
                outcomes["faults"] += 1
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (fault := (type(error), place.filename, place.lineno)) not in faults:
                    faults.add(fault)
                    kept = (folder / "input").rename(folder / f"{name}-{number}")
                    print(f"\n{case} ({kept})\n{traceback.format_exc(-4)}", flush=True)
    faulthandler.cancel_dump_traceback_later()
    print(", ".join(f"{outcomes[what]:,} {what}" for what in ("read", "refused", "faults")))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
