import pytest

from tests.tables import contents
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.reading import ReadError

ROWS = "bird\twren\t2\t9.5\t1\nbeast\tvole\t4\t?\t2\nfish\tcarp\t0\t800.5\t3\n"
THREE_LINES = "kind\tname\tlegs\tmass\tcage\nd\tstring\tdiscrete\tc\tc\nclass\t\t\t\tignore\n"
ONE_LINE = "cD#kind\tmS#name\tD#legs\tmass\ti#cage\n"


@pytest.mark.parametrize("header", [THREE_LINES, THREE_LINES.replace("class", "\nclass"), ONE_LINE])
@pytest.mark.parametrize("delimiter", "\t,")
def test_the_header_gives_kinds_and_roles(read, header, delimiter):
    table = read((header + ROWS).replace("\t", delimiter))
    assert contents(table) == {
        "kind": ["bird", "beast", "fish"],
        "name": ["wren", "vole", "carp"],
        "legs": ["2", "4", "0"],
        "mass": [9.5, None, 800.5],
        "cage": [1, 2, 3],
    }
    roles = [column.role for column in table.columns]
    assert roles == ["class", "identifier", "predictor", "predictor", "left-out"]


def test_the_user_s_class_displaces_the_file_s(read):
    table = assign_roles(read(THREE_LINES + ROWS * 4), target="legs")
    assert [column.name for column in table.columns if column.role == "class"] == ["legs"]


def test_listed_labels_keep_their_order_and_weights_count(read):
    table = read("size\tn\nsmall very\\ large\tc\n\tweight\nvery large\t2\nsmall\t0.5\n")
    assert table.columns[0].labels == ("small", "very large")
    assert table.weights.tolist() == [2, 0.5] and table.columns[1].role == "left-out"


def test_a_refusal_names_the_line_in_the_file(read):
    with pytest.raises(ReadError, match="Line 13"):
        read(THREE_LINES + ROWS * 3 + "bird\ttit\n" + ROWS)


def test_tables_that_only_look_like_it_are_left_alone(read):
    assert contents(read("x,y\nc,d\nm,c\nd,d\n")) == {"x": [*"cmd"], "y": [*"dcd"]}
    assert list(contents(read("C#4,pitch\n1,2\n3,4\n"))) == ["C#4", "pitch"]


def test_a_column_that_the_header_does_not_declare_is_refused(read):
    lines = (THREE_LINES + ROWS).splitlines()
    with pytest.raises(ReadError, match="not every column has a type"):
        read("".join(f"{line}\tnote{number}\n" for number, line in enumerate(lines)))
