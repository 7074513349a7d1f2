import math
import os
import random
import time
from contextlib import suppress

import numpy as np
import pytest

from tests.small_tables import cells, dates, table
from workbench.engine.data.recipe import formula as formulas
from workbench.engine.data.recipe.arithmetic import FUNCTIONS
from workbench.engine.data.recipe.formula import in_a_formula
from workbench.engine.data.recipe.new_columns import ComputeColumn, TakePart
from workbench.engine.runtime.errors import UserError

PLOTS = table(
    a=[100, 0, None, -2.5],
    b=[4, 0, 1, 2],
    soil=["clay", "sand ", None, "clay"],
    below=["sand", "sand", "clay", "clay"],
    sown=dates("sown", "2020-02-28", "2021-01-01", "NaT", "2021-01-01"),
    cut=dates("cut", "2020-03-01", "2021-01-01T12:00", "2021-01-01", "2020-12-31"),
    y=list("pqpq"),
)


def computed(formula, source=PLOTS):
    return ComputeColumn(formula, "new").apply(source)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a / b", "25,,,-1.25"),
        ("=LOG10(a)", "2,,,"),
        ("a − b × 2", "92,0,,-6.5"),
        ("-b^2 + 1e1", "-6,10,9,6"),
        ("a ^ 0", "1,1,,1"),
        ("1 / (1 / b)", "4,,1,2"),
        ("b * 9^9^9^9", ",,,"),
        ("round(a) + abs(-b) + sqrt(4) + log2(8) + ln(exp(0))", "109,5,,4"),
        ("max(a, b; 3) - min(a, 0)", "100,3,,5.5"),
        ("a > b", "yes,no,,no"),
        ("0 < b <= 2", "no,no,yes,yes"),
        ("a > 0 OR not b <> 2", "yes,no,,yes"),
        ("(a >= 0) + (b = 4)", "2,1,,0"),
        ('soil = "sand"', "no,yes,,no"),
        ("soil <> below and b > 0", "yes,no,,no"),
        ("if(b > 1, 'high', “low”)", "high,low,low,high"),
        ("if(b = 1, 7, a)", "100,0,7,-2.5"),
        ('if(b = 4, "", soil)', ",sand,,clay"),
        ("cut - sown", "2,0.5,,-1"),
        ('sown - "2020-02-27"', "1,309,,309"),
        ('sown >= "2021-01-01"', "no,yes,,yes"),
        ("sown + b", "2020-03-03,2021-01-01,,2021-01-03"),
        ("sown - b * 1e30", ",2021-01-01,,"),
    ],
)
def test_a_formula_gives_what_was_worked_by_hand(formula, expected):
    assert cells(computed(formula), "new") == expected.split(",")


def test_rows_without_a_result_are_counted_but_not_those_that_were_missing():
    (note,) = computed("ln(a)").notes
    assert note.startswith("'new' is missing in 2 rows where the formula has no result")
    assert not computed("a + b").notes


def test_a_label_that_no_row_has_is_noted():
    assert "'Clay', which is no label of 'soil'" in computed('soil = "Clay"').notes[0]


@pytest.mark.parametrize(
    "name",
    ["dist.m", "Zn [mg/kg]", "a]]", "and", "ln", "class", "1", "ﬁ", "µ", ' "x"\n', "v0", "=", "樫"],
)
def test_any_name_can_be_used(name):
    step = ComputeColumn(f"{in_a_formula(name)} * 2", "new")
    assert cells(step.apply(table({name: [3], "y": ["p"]})), "new") == ["6"]
    assert step.sources() == {"new": (name,)}


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "Type a formula"),
        ("1 + 2", "names no column"),
        ("c + 1", "no column 'c'"),
        ("log(a)", "log10 for base 10"),
        ("max(a, 0,5)", "one number or two"),
        ("a +", "not complete"),
        ("a, b", "not complete"),
        ("(a)(b)", "not complete"),
        ("ln(^a)", "not complete"),
        ("[a", "not closed"),
        ("ln(a, b)", "takes one value"),
        ("soil * 9", "Labels can only be compared"),
        ("soil < below", "with = or <>"),
        ("soil = 1", "quotation marks"),
        ("sown + cut", "Dates can only"),
        ("a and b", "needs a comparison"),
        ("open('notes.txt')", "no function 'open'"),
        ("a.real", "no column 'a.real'"),
        ("(a).real", "cannot use the sign ."),
        ("lambda: a", "cannot use the sign :"),
        pytest.param("a" + "+a" * 5000, "too long", id="long"),
        pytest.param("(" * 299 + "a", "not complete", id="deep"),
    ],
)
def test_anything_else_is_refused_with_its_cause(formula, message):
    with pytest.raises(UserError, match=message):
        computed(formula)


def test_the_deepest_formula_works_and_blocks_change_nothing(monkeypatch):
    monkeypatch.setattr(formulas, "_BLOCK", 3)
    assert cells(computed("b" + "+b" * 149), "new") == ["600", "0", "150", "300"]


def random_formula(chance, depth):
    if not depth or chance.random() < 0.2:
        names = ["a", "b", "[a]", "b", "soil", "below", "sown", "cut"]
        return chance.choice([*names, "0", "2", ".5", "1e308", '"clay"', '""', '"2021-01-01"'])
    parts = [random_formula(chance, depth - 1) for _ in range(3)]
    if chance.random() < 0.3:
        name = chance.choice(list(FUNCTIONS))
        return f"{name}({', '.join(parts[: FUNCTIONS[name].least_values])})"
    sign = chance.choice([*"+-*/^=<>", "<>", ">=", "and", "or", "and not", "- -"])
    return chance.choice(["({} {} {})", "{} {} {}"]).format(parts[0], sign, parts[1])


def damaged(chance, text):
    for _ in range(chance.choice([0, 0, 1, 3])):
        at = chance.randrange(len(text) + 1)
        junk = chance.choice([*"()[]\"'\\.,;:*#@?{}_e9 \n\0²٣\ud800", "ln", "if", "not ", text[:9]])
        text = text[:at] + junk * chance.choice([0, 1, 1, 1, 99, 5000]) + text[at + 1 :]
    return text


def test_any_formula_or_pattern_gives_a_table_or_our_own_error():
    """FUZZ_SECONDS=120 goes on for that long."""
    chance, tried, tables = random.Random(1), 0, 0
    end = time.monotonic() + float(os.environ.get("FUZZ_SECONDS", -math.inf))
    names = table(name=["a" * 999, "1" * 999, "WT_12a", None], y=list("pqpq"))
    while tried < 500 or time.monotonic() < end:
        tried += 1
        formula = damaged(chance, random_formula(chance, chance.randrange(1, 6)))
        with suppress(UserError):
            whole = computed(formula)
            whole.column("new").check()
            row = chance.randrange(PLOTS.rows)
            alone = computed(formula, PLOTS.take(np.array([row])))
            assert cells(alone, "new") == [cells(whole, "new")[row]], formula
            tables += 1
        pattern = "{}({}){}".format(*("".join(chance.choices("**?#@a1_", k=5)) for _ in range(3)))
        with suppress(UserError):
            TakePart("name", "pattern", pattern=damaged(chance, pattern)).apply(names).check()
    print(f"{tried:,} formulas and patterns; {tables:,} formulas gave a table")
    assert tried / 20 < tables < tried
