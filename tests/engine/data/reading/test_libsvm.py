import pytest

from tests.tables import contents
from workbench.engine.data.reading import ReadError, ReadOptions, read_new_rows
from workbench.engine.runtime.progress import Progress


def test_what_a_row_leaves_out_is_zero(read):
    table = read("# made up\n+1 1:0.5 3:-2e1 # first\n-1 2:4\n\n-1\n")
    assert contents(table) == {
        "1": [0.5, 0, 0],
        "2": [0, 4, 0],
        "3": [-20, 0, 0],
        "label": [1, -1, -1],
    }


def test_columns_may_count_from_zero_and_a_query_is_a_group(read):
    table = read("2 qid:7 0:1.5\n1 qid:8 1:3\n")
    assert contents(table) == {"0": [1.5, 0], "1": [0, 3], "qid": [7, 8], "label": [2, 1]}
    assert table.column("qid").role == "group"


def test_new_rows_have_every_column_of_training(read):
    training = read("1 0:1 1:2 2:3\n0 1:1\n")
    new = read_new_rows("1 1:5\n", training.columns, ReadOptions(), Progress())
    assert contents(new) == {"0": [0], "1": [5], "2": [0], "label": [1]}


@pytest.mark.parametrize("row", ["1 3:1 2:1", "1 2:x", "1,2 1:1", "1 1:1 2", "1 99999999999:1"])
@pytest.mark.parametrize("after", [0, 2])
def test_a_malformed_row_is_named(read, row, after):
    with pytest.raises(ReadError, match="Line 4: A LIBSVM row"):
        read("1 1:0.5\n" * 3 + f"{row}\n" + "0 2:1\n" * after)


def test_too_many_columns_are_refused_before_they_are_made(read):
    with pytest.raises(ReadError, match="the limit is 100,000"):
        read("1 2000000000:0.5\n")


def test_times_of_day_are_no_pairs(read):
    assert len(read("1 8:30 17:00\n2 9:15 16:45\n3 7:05 15:10\n").columns) == 3
