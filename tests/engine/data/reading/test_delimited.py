import gzip

import numpy as np
import pytest

from tests.tables import contents
from workbench.engine.data.reading import ReadError

CORES = {
    "site": ["weir", "old mill", "weir", "ford"],
    "depth": [1.5, -2.25, None, 10.0],
    "mass": [1234.5, 20.0, 7.0, 8.125],
    "bed": ["silt", "sand", "silt", "sand"],
}
HEADER = "site,depth,mass,bed\n"
ROWS = "weir,1.5,1234.5,silt\nold mill,-2.25,20,sand\nweir,,7,silt\nford,10,8.125,sand\n"
CLEAN = HEADER + ROWS
SETTINGS = "".join(f"Gain_{n},{n}\n" for n in range(300))
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=CLEAN):
    return "".join(form(line) + "\n" for line in text.splitlines())


FORMS = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "windows line ends": CLEAN.replace("\n", "\r\n") + "\x1a",
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "quoted decimal commas": each_line(lambda s: '"' + s.replace(";", '","') + '"', GERMAN),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "blanks": " " + CLEAN.replace("old mill", '"old mill"').replace(",,", ",?,").replace(",", "  "),
    "blanks and decimal commas": GERMAN.replace("old mill", "'old mill'")
    .replace(";;", ";NA;")
    .replace(";", " "),
    "lined up with tabs": CLEAN.replace(",,", ",?,")
    .replace("weir,", "weir,,")
    .replace("old mill", '"old mill"')
    .replace(",", "\t"),
    "separator hint": "sep=;\n" + GERMAN,
    "blanks after commas": CLEAN.replace(",", ", ").replace("silt", '"silt"'),
    "all quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "single quotes": CLEAN.replace("old mill", "'old mill'"),
    "trailing commas": each_line(lambda line: line + ","),
    "trailing commas in rows only": HEADER + each_line(lambda line: line + ",", ROWS),
    "trailing comma in header only": HEADER.replace("\n", ",\n") + ROWS,
    "trailing comma in one row": CLEAN.replace("20,sand", "20,sand,,"),
    "empty first column": each_line(lambda line: "," + line),
    "blank rows": "\n\n" + CLEAN.replace("silt\n", "silt\n\n,,,\n  \n") + ",,,\n",
    "title": "River cores, spring survey\n\n" + CLEAN,
    "title right above": "River cores\n" + CLEAN,
    "padded title": "River cores,,,\n,,,\n" + CLEAN,
    "export details": "Logger,X-200\nRows,4\nExported,2024-05-01\n\n" + CLEAN,
    "padded export details": "Logger,X-200,,\nRows,4,,\n" + CLEAN,
    "long preamble": "".join(f"Setting {n}: on\n" for n in range(60)) + CLEAN,
    "comments": "# by, the, river, team\n" + CLEAN.replace("ford", "#later\n# a, b, c, d\nford"),
    "commented header": "# " + CLEAN,
    "code fence": "```csv\n" + CLEAN + "```\n",
    "group names": ",Measured,,Found\n" + CLEAN,
    "repeated group names": "Place,Measured,Measured,Place\n" + CLEAN,
    "units": HEADER + ",m,g,\n" + ROWS,
    "units in brackets": HEADER + "[-],[m],[g/l],[-]\n" + ROWS,
    "no units": HEADER + ",-,-,\n" + ROWS,
    "aligned": CLEAN.replace(",,", ",?,").replace(",", "   "),
    "markdown": each_line(lambda s: f"| {s.replace(',', ' | ')} |", HEADER + "-,-,-,-\n" + ROWS),
    "header again": CLEAN.replace("ford", HEADER + "ford"),
    "totals": CLEAN + "Total,9.25,1269.625,\nMean,3.08,317.4,\n",
    "footnotes": CLEAN + "\nSource: the river team\n* dried, then weighed\n",
    "padded footnote": CLEAN + ",,,\nSource: the river team,,,\n",
    "summary rows": CLEAN + "Min,-2.25,7,\nMax,10,1234.5,\nMean (n=4),3,317,\nSD,6,611,\n",
    "long footer": CLEAN + ",,,\nRun done,,,\n" + "".join(f"Lamp {n},on,,\n" for n in range(90)),
    "settings below": CLEAN + "\nGain,3\nMode,fast scan\nEnd\n",
    "settings above": "".join(f"Gain {n},{n}\n" for n in range(9)) + "\n" + CLEAN,
    "a second table below": CLEAN + "\nFit\nterm,slope,error,p\ndepth,1.5,0.2,0.01\n",
    "a second table above": "standard,known,found,lot\ns1,1,1.1,a\ns2,2,2.1,a\n\n" + CLEAN,
    "wide banner": "LOG,mast,X3,12,v9,prog\n" + HEADER + "-,m,g,-\n,Avg,Tot,\n" + ROWS,
    "between marks": "!by,ann,bob,cy\n!at,x,y,z\n!begin\n" + CLEAN + "!end\n",
    "means by group": CLEAN + "Mean of silt,1.5,620,\nOverall,3,317,\n",
    "mean and spread": CLEAN + "Mean ± SD,3 ± 6,317 ± 611,\n",
    "quartiles": CLEAN + "Median,1.5,14,\nQ1,0,8,\nQ3,6,323,\n",
    "untitled summary": CLEAN + ",,,\n,3.08,317.4,\n,6.3,611,\n",
    "summary above": HEADER + "Mean,3.08,317.4,\nSD,6.3,611,\n" + ROWS,
    "numbered settings below": CLEAN + ",,,\nGain 1,3,,\nGain 2,4,,\n",
    "flags under types": "Cores\n" + HEADER + "text,real,real,text\nmeta,,,class\n" + ROWS,
    "many settings above": SETTINGS + "\n" + CLEAN,
    "many settings right above": "Setting,Value\n" + SETTINGS + CLEAN,
    "many padded settings above": each_line(lambda line: line + ",,", SETTINGS) + CLEAN,
    "many settings above units": SETTINGS + "Mode,fast\n" + HEADER + ",m,g,\n" + ROWS,
    "many settings right below": CLEAN + "Setting,Value\n" + SETTINGS,
    "a narrower table right below": CLEAN + "term,slope\ndepth,1.5\nmass,2.5\n",
    "a padded table right below": CLEAN + "term,slope,,\ndepth,1.5,,\nmass,2.5,,\n",
    "a wider table right below": CLEAN + "term,a,b,c,d\ndepth,1.5,1,2,3\n",
    "as wide a table right below": CLEAN + "term,slope,error,p\ndepth,1.5,0.2,0.01\n",
    "a like table right below": CLEAN + "standard,known,found,lot\ns1,1,1.1,a\ns2,2,2.1,a\n",
    "a like table right above": "standard,known,found,lot\ns1,1,1.1,a\ns2,2,2.1,a\n" + CLEAN,
    "row count": CLEAN + "(4 rows)\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(read, form):
    assert contents(read(FORMS[form])) == CORES


def test_a_clean_file_has_no_notes_and_a_repaired_one_lists_each_repair(read):
    assert read(CLEAN).notes == ()
    assert read("Cores\n\n" + GERMAN + "Total;9;9;\n").notes == (
        "The columns are separated by semicolons.",
        "Text above the table was left out: line 1.",
        "Totals or notes below the table were left out: line 8.",
        "The decimal mark is a comma.",
    )


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (ROWS, "column_1 column_2 column_3 column_4", 4),
        ("1,2,3\n4,5,6\n7,8,9\n", "column_1 column_2 column_3", 3),
        ("1,5;2,5\n3,5;4\n", "column_1 column_2", 2),
        ("x,o,win\no,o,loss\nx,x,win\n", "column_1 column_2 column_3", 3),
        ("?,?,a\n1,2,b\n3,4,a\n", "column_1 column_2 column_3", 3),
        ("left,right,end\nx,o,win\no,o,loss\n", "left right end", 2),
        ("Games\nleft,right,end\nx,o,win\no,o,loss\n", "left right end", 2),
        ("leaf,400,410,420\na,.5,.2,.3\nb,.1,.4,.2\n", "leaf 400 410 420", 2),
        ("2019,2020,class\n1.5,2,a\n3,1,b\n", "2019 2020 class", 2),
        ("0,1,2\n.5,.2,1\n.1,.4,0\n", "0 1 2", 2),
        ("no,400,410\n1,.5,.2\n2,.1,.4\n3,.1,.4\n", "no 400 410", 3),
        ("a,a,a_2,\n1,2,3,4\n", "a a_3 a_2 column_4", 1),
        (",a,b\n0,5,x\n1,6,y\n", "row_id a b", 2),
        ('"","a","b"\n"1",5,"x"\n"2",6,"y"\n', "row_id a b", 2),
        ('"a" "b"\n"r1" 5 "x"\n"r2" 6 "y"\n', "row_id a b", 2),
        ("#,a,b\n1,5,x\n2,6,y\n", "# a b", 2),
        ("mass\n1.5\n2\n", "mass", 2),
        ("stat,value\nmean,1\nmax,2\nmean,3\n", "stat value", 3),
        ("tree,girth\noak,dead\nash,1.5\noak,2.5\nash,3\n", "tree girth", 4),
    ],
)
def test_the_header_is_told_from_the_rows(read, text, names, rows):
    table = read(text)
    assert ([column.name for column in table.columns], table.rows) == (names.split(), rows)


def test_options_overrule_every_guess(read):
    text = "a;b\n1;2\n3;-99\n"
    assert contents(read(text, first_line=2, header="yes", missing="-99")) == {
        "1": [3],
        "2": [None],
    }
    assert read("a,b\nx,y\nz,w\n", header="no").rows == 3
    assert contents(read("a;b\nx;y\n", delimiter="comma")) == {"a;b": ["x;y"]}
    assert contents(read(text, as_labels="b"))["b"] == ["2", "-99"]


def test_the_header_and_both_ends_of_the_rows_can_be_given(read):
    text = "a,b\n1,2\n\nc,d\n0,0\n3,4\n5,6\n7,8\n"
    assert contents(read(text, last_row=2)) == {"a": [1], "b": [2]}
    assert contents(read(text, first_row=6, last_row=7)) == {"c": [3, 5], "d": [4, 6]}
    assert contents(read(text, first_line=1, first_row=7)) == {"a": [5, 7], "b": [6, 8]}
    assert read(CLEAN + "Total,1,2,\n", last_row=6).rows == 5
    for impossible in ({"first_row": 7, "last_row": 6}, {"first_line": 1, "first_row": 99}):
        with pytest.raises(ReadError, match="in that order"):
            read(text, **impossible)


@pytest.mark.parametrize(
    "ending", ["Max,3,4,\n", "\nbrook,,,\n", "\nbrook,lost,3,clay\n", "Total lead,1,2,\n"]
)
def test_an_odd_last_row_is_no_footer(read, ending):
    assert read(CLEAN + ending).rows == 5


def test_rows_of_labels_under_the_header_are_kept_for_every_column(read):
    def row(name, cells):
        return ",".join([name, *map(str, cells)]) + "\n"

    text = row("gene", (f"s{n}" for n in range(300)))
    text += "".join(row(name, ["ill", "well"] * 150) for name in ("a", "b", "c", "d"))
    table = read(text + "".join(row(f"g{n}", [n + 0.5] * 300) for n in range(5)))
    assert (table.rows, table.columns[0].notation.subheadings) == (5, ("a", "b", "c", "d"))
    assert table.columns[150].notation.subheadings == ("well",) * 4


@pytest.mark.parametrize("remarks", [['"wet', "dry", '2"', "ok"], ["wet", '"', '"', "ok"]])
def test_stray_quotes_swallow_no_rows(read, remarks):
    text = "n,remark,mass\n" + "".join(f"{n},{text},1.5\n" for n, text in enumerate(remarks))
    assert contents(read(text))["remark"] == remarks


@pytest.mark.parametrize("address", ["Mill Lane\nYork, UK", "Mill Lane\nYork,UK"])
def test_an_address_on_two_lines_is_one_cell(read, address):
    text = f'n,place,x\n1,"{address}",5\n2,Hull,6\n3,Bath,7\n4,Ely,8\n'
    assert contents(read(text))["x"] == [5, 6, 7, 8]


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("count", [1, 30, 5000])
def test_a_table_of_two_columns_is_told_from_the_settings_above_it(read, count, gap):
    settings = "Lamp,1\n" + "".join(f"Gain_{n},{n}\n" for n in range(count))
    table = read(f"{settings}{gap}nm,abs\n400,0.5\n410,0.25\n420,0.75\n")
    assert contents(table) == {"nm": [400, 410, 420], "abs": [0.5, 0.25, 0.75]}


def test_wavelengths_are_names_below_many_settings(read):
    table = read(SETTINGS + "\nleaf,400,410,420\na,.5,.2,.3\nb,.1,.4,.2\n")
    assert (list(contents(table)), table.rows) == (["leaf", "400", "410", "420"], 2)


def test_a_table_of_labels_is_told_from_the_settings_above_it(read):
    table = read(SETTINGS + "left,right,end\nx,o,win\no,o,loss\n")
    assert contents(table) == {"left": ["x", "o"], "right": ["o", "o"], "end": ["win", "loss"]}


def test_names_with_one_value_each_are_a_table_where_there_is_no_other(read):
    assert read("sample,mass\n" + SETTINGS + "\nLamp,3,V\nGain,2,dB\n").rows == 300
    assert read("Cores,2024,spring\nBy,Ann,Bob\n\nsample,mass\n" + SETTINGS).rows == 300


@pytest.mark.parametrize("odd", ["brook,lost,spilt,silt", "weir,lost,spilt,clay", "brook,lost,,"])
def test_a_row_of_words_starts_no_second_table(read, odd):
    assert read(f"{HEADER}{ROWS * 2}{odd}\n{ROWS * 2}").rows == 17


@pytest.mark.parametrize("turn", ["s9,lost,spilt\n", "\ns9,2.5,spilt\n"])
def test_remarks_that_begin_halfway_start_no_second_table(read, turn):
    plain, remarked = ("".join(f"{s}{n},{n}.5,{r}\n" for n in range(8)) for s, r in ("a ", "bx"))
    assert read(f"id,mass,remark\n{plain}{turn}{remarked}").rows == 17


def test_hundreds_of_settings_may_stand_on_both_sides(read):
    settings = "".join(f"Gain{n},{n}\n" for n in range(450))
    assert read(f"{settings}\n{HEADER}{ROWS * 300}\n{settings}").rows == 1200


@pytest.mark.parametrize(
    "between",
    [
        "Mean,3.08,317.4,\nSD,6.3,611,\nn,3,4,\n\n",
        "weir Total,9.25,1269.625,silt\n",
        ",1.5,14,Median\n",
    ],
)
def test_subtotals_between_rows_are_left_out(read, between):
    table = read(HEADER + (ROWS + between) * 2 + ROWS)
    assert contents(table) == {name: cells * 3 for name, cells in CORES.items()}
    assert any(note.startswith("Rows that sum up those above") for note in table.notes)


@pytest.mark.parametrize("seed", range(20))
def test_a_class_called_average_is_no_subtotal(read, seed):
    random = np.random.default_rng(seed)
    grades = random.choice(["Good", "Poor", "Average"], 30, p=[0.45, 0.45, 0.1])
    rows = ("{},{},{},{}\n".format(*random.integers(1, 6, 3), grade) for grade in grades)
    assert read("a,b,c,grade\n" + "".join(rows) + "1,2,3,Good\n").rows == 31


def test_a_total_that_does_not_add_up_is_named(read):
    table = read(CLEAN + "Mean,7.5,55,\n" + ROWS)
    assert table.notes[0].startswith("Rows that look like totals were kept")
    assert table.notes[0].endswith("line 6.")


def test_the_answers_under_a_survey_s_questions_name_its_unnamed_columns(read):
    rows = "".join(f"{n + 100},{n + 20},{'Cat' * (n % 2)},{'Dog' * (n < 3)}\n" for n in range(6))
    table = read("id,Age,Pets,\n,Open answer,Cat,Dog\n" + rows)
    assert list(contents(table)) == ["id", "Age", "Pets", "Dog"]
    assert contents(table)["Age"] == [20, 21, 22, 23, 24, 25]


def test_questions_under_the_names_are_no_answers(read):
    table = read("Q1,Q2\nDo you drink?,Do you smoke?\nYes,No\nNo,No\nYes,Yes\n")
    assert contents(table) == {"Q1": ["Yes", "No", "Yes"], "Q2": ["No", "No", "Yes"]}


def test_quoted_cells_keep_everything_in_them(read):
    text = 'note,n\n"two\nlines, ""so""",1\n5" pipe,2\nwren\'s,3\n" <b>=1 ",4\n#4,5\n'
    assert contents(read(text))["note"] == [
        'two\nlines, "so"',
        '5" pipe',
        "wren's",
        " <b>=1 ",
        "#4",
    ]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "mäßig", "très léger"]),
        ("cp1251", ["Порода", "берёза повислая", "сосна обыкновенная"]),
        ("cp932", ["樹種", "山の北側で採集した赤樫の葉", "川の近くで見つけた白樫の若い枝"]),
    ],
)
def test_common_encodings(read, encoding, words):
    table = read(("{0},n\n" + "{1},1\n{2},2\n" * 3).format(*words).encode(encoding))
    assert contents(table)[words[0]] == words[1:] * 3
    assert "encoding" in table.notes[0]


def test_an_accent_far_into_the_file_still_counts(read):
    table = read(("tree,n\n" + "oak tree in the park,1\n" * 400_000 + "chêne,2\n").encode())
    assert table.columns[0].labels == ("chêne", "oak tree in the park")


@pytest.mark.parametrize(
    ("row", "cause", "rows_after_fix"),
    [
        ("ford,3", "Line 8: .* 2 cells, not 4: it ends before column 'mass'", [6, 5]),
        ("ford,3,5,1,sand", "Line 8: .* 'sand' comes after the last column, 'bed'", [5]),
    ],
)
def test_an_uneven_row_is_refused_with_fixes_that_work(read, row, cause, rows_after_fix):
    text = CLEAN + '"two\nlines",1,2,silt\n' + row
    with pytest.raises(ReadError, match=cause) as refusal:
        read(text)
    fixes = refusal.value.fixes
    assert [read(text, **{fix.option: fix.value}).rows for fix in fixes] == rows_after_fix


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("a,b\n1,5,2,5\n1,5,3,5\n", "Line 1: .* header of 2 names"),
        ('{"a": [1, 2]}', "not a table"),
        ("<!DOCTYPE html>\n<p>a,b</p>", "not a table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ("Dear all\nthe cores are in the shed\nask me for the key when you come\n", "running text"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
        (b"PK\x03\x04 and so on", "not a workbook"),
    ],
)
def test_what_is_no_table_is_refused(read, content, cause):
    with pytest.raises(ReadError, match=cause):
        read(content)
