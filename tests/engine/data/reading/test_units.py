"""Words and other units among measurements."""

import pytest

from tests.tables import cells
from workbench.engine.data.reading import ReadError, Reading, ReadOptions, read_source

NUMBERS = [n / 4 for n in range(1, 31)]


def read(texts, **options):
    lines = (f"{n},{text},{'ab'[n % 2]}" for n, text in enumerate(texts))
    return read_source("n,conc,class\n" + "\n".join(lines), Reading(ReadOptions(**options)))


@pytest.mark.parametrize("count", [1, 10, 60])
@pytest.mark.parametrize(
    ("word", "value"),
    [("trace", 0), ("Tr.", 0), ("below LOD", 0), ("undetectable", 0), ("clotted", None)],
)
def test_a_repeated_word_leaves_measurements_numbers(word, value, count):
    assert cells(read(NUMBERS + [word] * count).column("conc")) == NUMBERS + [value] * count


def test_trace_among_grades_is_a_label():
    assert len(read(["none", "trace", "1+", "2+"] * 9).column("conc").labels) == 4


@pytest.mark.parametrize(
    ("unit", "odd", "value"),
    [
        (" mg", "5001 ug", 5.001),
        ("mg", "5001µg", 5.001),
        (" mg", "0.0071 g", 7.1),
        (" mg/L", "2.5 ug/ml", 2.5),
        (" mM", "300 uM", 0.3),
    ],
)
def test_metric_units_are_converted_to_the_commonest(unit, odd, value):
    table = read([odd, *(f"{number}{unit}" for number in NUMBERS)])
    assert cells(table.column("conc")) == [value, *NUMBERS]
    assert any("converted to" in note and "line 2" in note for note in table.notes)


@pytest.mark.parametrize(("unit", "odd"), [(" kg", "12 lb"), (" °C", "70 °F"), ("", "5001 ug")])
def test_a_unit_that_cannot_be_converted_is_a_question_that_names_the_cell(unit, odd):
    texts = [odd, *(f"{number}{unit}" for number in NUMBERS)]
    with pytest.raises(ReadError, match=f"Line 2: '{odd}' in column 'conc'") as refusal:
        read(texts)
    missing, labels = (read(texts, **{fix.option: fix.value}) for fix in refusal.value.fixes)
    assert cells(missing.column("conc")) == [None, *NUMBERS]
    assert cells(labels.column("conc")) == texts
