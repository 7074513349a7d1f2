import arff
import pytest

from tests.shared import SHARED, needs_shared
from tests.tables import cells, contents
from workbench.engine.data.reading import ReadError, read_table
from workbench.engine.data.table import Kind

HEADER = """@relation hives
@attribute mass numeric
@attribute queen {old,new,none}
@attribute frames numeric
@data
"""
ROWS = "31.5,new,8\n?,old,0\n0,?,12\n"
CLEAN = HEADER + ROWS

FORMS = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "letter case": CLEAN.replace("@a", "@A").replace("numeric", "REAL").replace("@data", "@DATA"),
    "integer with decimals": CLEAN.replace("numeric", "integer"),
    "ranges": CLEAN.replace("numeric", "real [0, 99]").replace("{old,", "{ old , "),
    "labels on many lines": CLEAN.replace("{old,new,", "{\n old, % why\n new,\n"),
    "labels against the name": CLEAN.replace("queen {old,new,", "queen{old new "),
    "comments": "% it's 50%\n" + CLEAN.replace("\n", " % a 'remark', {1}\n%\n\n"),
    "tabs": HEADER.replace(" ", "\t") + ROWS.replace(",", "\t"),
    "blanks": HEADER + ROWS.replace(",", "  "),
    "blanks and commas": HEADER + ROWS.replace(",", " , "),
    "stray commas": HEADER + "," + ROWS.replace("\n", ",\n").replace("new,", "new,,"),
    "quotes": CLEAN.replace("new", "'new'").replace("old", '"old"').replace("31.5", "'31.5'"),
    "sparse": HEADER + "{0 31.5, 1 new, 2 8}\n{0 ?}\n{ 1 ?,2 12 }\n",
    "other gaps": CLEAN.replace("?,old", "NaN,old"),
    "infinity": CLEAN.replace("?,old", "-Infinity,old"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(read, form):
    table = read(FORMS[form])
    assert contents(table) == {
        "mass": [31.5, None, 0],
        "queen": ["new", "old", None],
        "frames": [8, 0, 12],
    }
    assert table.columns[1].labels == ("old", "new", "none")


def test_weights_on_dense_and_sparse_rows(read):
    table = read(HEADER + "1,new,8,{2.5}\n{0 2}, {4}\n{}\n3,old,1 {0}\n4 old 1 {.5}\n")
    assert contents(table)["mass"] == [1, 2, 0, 4]
    assert table.weights.tolist() == [2.5, 4, 1, 0.5]


def test_quotes_and_escapes(read):
    table = read(
        r"""@relation r
        @attribute 'wax {%}, dry' {'\'(0-1]\'', "a \"b\"", 'c\\d', '?'}
        @attribute note string
        @data
        '\'(0-1]\'', 'x\ty\nz, 5\%'
        "a \"b\"", ''
        'c\\d', ?
        '?', ' \u00e9 '
        """
    )
    assert contents(table) == {
        "wax {%}, dry": ["'(0-1]'", 'a "b"', "c\\d", "?"],
        "note": ["x\ty\nz, 5%", "", None, " é "],
    }
    assert table.columns[1].kind is Kind.TEXT


@pytest.mark.parametrize(
    ("pattern", "cell", "date"),
    [
        ("", "2022-06-07T08:09:10", "2022-06-07T08:09:10"),
        ('"dd/MM/yyyy HH:mm"', '"07/06/2022 08:09"', "2022-06-07T08:09:00"),
        ("MM-dd-yy", "06-07-22", "2022-06-07"),
        ("yyyyMMdd", "20220607", "2022-06-07"),
        ("\"d MMM yyyy 'at' h a Z\"", "'7 Jun 2022 at 3 PM +0200'", "2022-06-07T13:00:00"),
    ],
)
def test_dates_follow_their_pattern(read, pattern, cell, date):
    table = read(f"@relation r\n@attribute d date {pattern}\n@data\n{cell}\n?\n")
    assert contents(table) == {"d": [date, None]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no rows of data"),
        (HEADER.replace("@data\n", ""), "no @data line"),
        (CLEAN.replace("frames numeric", "bag relational"), "Line 4: 'bag' is a relational"),
        (CLEAN.replace("mass", "wet mass"), "Line 2: .* needs a name and then a type"),
        (CLEAN + "heavy,old,1\n", "Line 9: 'heavy' in column 'mass' is not a number"),
        (CLEAN + "1,old\n", "Line 9: .* ends before column 'frames'"),
        (CLEAN + "{3 1}\n", "Line 9: A sparse row"),
        (CLEAN + "1,old,1,{-1}\n", "Line 9: A row's weight"),
    ],
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(ReadError, match=cause):
        read(text)


def test_an_undeclared_label_is_refused_with_fixes_that_work(read):
    text = CLEAN + "1,lost,2\n"
    cause = "Line 9: 'lost' in column 'queen' .* 'old', 'new' and 'none'"
    with pytest.raises(ReadError, match=cause) as refusal:
        read(text)
    tables = [read(text, **{fix.option: fix.value}) for fix in refusal.value.fixes]
    assert [contents(table)["queen"][-1] for table in tables] == ["lost", None]


@pytest.mark.slow
@needs_shared
def test_public_sets_read_as_another_library_reads_them():
    paths = sorted(SHARED.glob("data/*/*.arff"))
    assert len(paths) > 54
    for path in paths:
        table = read_table(path)
        other = arff.loads(path.read_text("latin-1").replace(" integer", " real"))
        columns = zip(table.columns, other["attributes"], *other["data"], strict=True)
        for column, (name, declared), *expected in columns:
            labels = tuple(declared) if isinstance(declared, list) else ()
            assert (column.name, column.labels) == (name, labels), path.name
            assert cells(column) == expected, (path.name, name)


def test_a_date_that_breaks_its_pattern_is_refused(read):
    with pytest.raises(ReadError, match=r"Line 5: '25/06/2022' .* form MM/dd/yyyy"):
        read("@relation r\n@attribute d date MM/dd/yyyy\n@data\n06/07/2022\n25/06/2022\n")


KEEL = (
    "@relation r\n@attribute Kind{a, b}\n@attribute n integer[0,9]\n@attribute x real [0.5, 2.5]\n"
    "{}\n@data\na, 3, <null>\nb, 9, 2.5\n"
)


@pytest.mark.parametrize(
    ("lists", "roles"),
    [
        ("@inputs n, x\n@outputs Kind", ["class", "predictor", "predictor"]),
        ("@input x\n@output kind", ["class", "left-out", "predictor"]),
        ("@inputs n,x", ["class", "predictor", "predictor"]),
        ("@outputs Kind, n", ["class", "left-out", "predictor"]),
    ],
)
def test_keel_s_lists_give_the_roles(read, lists, roles):
    table = read(KEEL.replace("{}", lists))
    assert contents(table) == {"Kind": ["a", "b"], "n": [3, 9], "x": [None, 2.5]}
    assert [column.role for column in table.columns] == roles


def test_keel_s_lists_must_name_attributes(read):
    with pytest.raises(ReadError, match="Line 5: No @attribute line above declares 'y'"):
        read(KEEL.replace("{}", "@outputs y"))
