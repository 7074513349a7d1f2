"""A small, sound file of each format, for the fuzzer to spoil."""

import io
import tempfile
from datetime import datetime
from functools import cache
from pathlib import Path

import pandas as pd
import pyreadstat
import xlsxwriter


def _rows(form):
    return "".join(form.format(n=n, day=n + 13, kind="ab"[n % 2]) + "\n" for n in range(1, 13))


TEXTS = {
    "csv": "id,mass,seen,note,kind\n" + _rows('00{n},{n}.5,{day}/03/2024 08:30,"a, {n}",{kind}'),
    "export": (
        "Plate 4\n\nname;mass;share;clock;limit\n;mg;;;\n"
        + _rows("s{n};{n},25;{n}%;{n}:15;<0,{n}")
        + "Mean;6,75;;;\n# checked\n"
    ),
    "tsv": "x\tmass\tday\tkind\n" + _rows("{n}\t{n}.5 kg\t{day}-Mar-24\t{kind}"),
    "blanks": _rows("{n}  1.{n}e3   NA  {kind}"),
    "arff": (
        "% made up\n@relation r\n@attribute x real\n@attribute 'a day' date yyyy-MM-dd\n"
        "@attribute note string\n@attribute kind {a,b}\n@data\n"
        + _rows("{n},2024-03-{day},'it\\'s',{kind}")
        + "{0 2, 3 b}, {0.5}\n"
    ),
    "keel": (
        "@relation r\n@attribute x integer [1, 12]\n@attribute mass real [0.0, 13.0]\n"
        "@attribute kind {a, b}\n@inputs x, mass\n@outputs kind\n@data\n1, <null>, a\n"
        + _rows("{n}, {n}.5, {kind}")
    ),
    "orange": (
        "name\tx\tmass\tkind\nstring\td\tc\tb a\nmeta\t\tweight\tclass\n"
        + _rows("s{n}\t{n}\t{n}.5\t{kind}")
    ),
    "orange-prefixes": "mS#name,i#x,C#mass,cD#kind\n" + _rows("s{n},{n},{n}.5,{kind}"),
    "libsvm": "# made up\n" + _rows("+1 qid:{n} {n}:0.5 {day}:-{n}e2"),
}
IDX_IMAGES = b"\0\0\x08\x03" + b"\0\0\0\x02" * 3 + bytes(range(8))
IDX_LABELS = b"\0\0\x08\x01\0\0\0\x02\x00\x01"
PACKAGES = {
    "sav": {
        "variable_value_labels": {"kind": {0: "no", 1: "yes"}},
        "missing_ranges": {"mass": [{"lo": 9, "hi": 99}]},
        "row_compress": True,
    },
    "por": {},
    "dta": {"variable_value_labels": {"kind": {0: "no", 1: "yes"}}},
    "sas7bdat": {},
    "xport": {},
}


@cache
def _frame():
    rows = [(n + 0.5, f"s{n}", datetime(2024, 3, n, 8, 30), n % 2) for n in range(1, 13)]
    return pd.DataFrame(rows, columns=["mass", "name", "seen", "kind"])


@cache
def workbook():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"default_date_format": "dd/mm/yy"}) as book:
        book.set_properties({"created": datetime(2024, 1, 1)})
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        sheet.write_row(0, 0, [*_frame().columns, "share", "site"])
        for place, row in enumerate(_frame().itertuples(index=False), 1):
            sheet.write_row(place, 0, row)
            sheet.write(place, 4, place / 20, percent)
        sheet.merge_range(1, 5, 12, 5, "north")
    return file.getvalue()


@cache
def package(form):
    with tempfile.TemporaryDirectory() as folder:
        write, path = getattr(pyreadstat, f"write_{form}"), Path(folder, "seed")
        write(_frame(), path, column_labels={"mass": "Mass in g"}, **PACKAGES[form])
        return path.read_bytes()
