"""Trees of a continuous target show what they predict by, in the table's own units."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.samples import numbers_of
from tests.small_tables import column
from workbench.engine.catalogue import REGRESSORS
from workbench.engine.data.privacy import WITHHELD
from workbench.engine.data.samples import ScaledColumn
from workbench.engine.data.table import Column, Kind
from workbench.engine.data.wording import level_format
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.runtime.progress import Progress
from workbench.report.document import Figure, Paragraph, Table
from workbench.report.models.registry import Listing, Setting, Submodels, model_parts

ROWS = np.arange(300)
DOSES, SOILS, PLOTS = ROWS % 10, ROWS % 3, ROWS % 23
COLUMNS = [
    ScaledColumn(column("dose", [0]), offset=4.0, scale=2.0),
    ScaledColumn(column("soil", ["clay", "loam", "sand"])),
    ScaledColumn(column("plot", [f"p{number}" for number in range(23)])),
]
VALUES = np.column_stack(((DOSES - 4) / 2, SOILS, PLOTS))
"""The doses are as a learned step has scaled them."""
STEPS = np.where(SOILS == 1, np.where(DOSES > 5, 400, 200), 12.5)


def shown(name, targets, log_scale=False, **changes):
    training = replace(numbers_of(VALUES, targets, [0, 3, 23]), log_scale=log_scale)
    model = REGRESSORS[name].changed(**changes).fit_tuned(training, 1, Progress()).model
    return model, model_parts(model, Setting(Vocabulary(COLUMNS, ())))


def only(kind, parts):
    [part] = [one for one in parts if isinstance(one, kind)]
    return part


@pytest.mark.parametrize("log_scale", [False, True])
def test_a_leaf_has_its_mean_and_its_rows(log_scale):
    _, parts = shown("cart", STEPS, log_scale)
    assert only(Listing, parts).write().splitlines() == [
        "soil = clay or sand  →  12.50 (200 rows)",
        "soil = loam",
        "|   dose ≤ 5.5  →  200.0 (60 rows)",
        "|   dose > 5.5  →  400.0 (40 rows)",
    ]
    assert ("geometric mean" in only(Figure, parts).caption) == log_scale


def test_means_with_a_large_offset_can_be_told_apart():
    text = only(Listing, shown("cart", 1e6 + STEPS / 1000)[1]).write()
    assert "1,000,000.2000 (60 rows)" in text and "1,000,000.4000 (40 rows)" in text


@pytest.mark.parametrize("log_scale", [False, True])
def test_the_start_and_a_boosted_trees_steps_give_its_predictions(log_scale):
    model, parts = shown("boosting", STEPS, log_scale, rounds=1, rate=1.0, depth=1)
    lead = [part.text for part in parts if isinstance(part, Paragraph)][-1]
    start = float(re.search(r"mean, ([\d.]+),", lead)[1])
    text = only(Listing, only(Submodels, parts).parts(0)).write()
    step = float(re.search(r"soil = loam.* →  (?:× )?(\S+) \(100 rows\)", text)[1])
    expected = start * step if log_scale else start + step
    assert model.outputs(VALUES[1:2])[0, 0] == pytest.approx(expected, rel=2e-3)


def test_m5s_text_and_scores_give_its_predictions():
    noise = np.random.default_rng(0).normal(size=300)
    targets = np.where(SOILS == 1, 50 + 6 * DOSES, -3 * DOSES) + 4 * (SOILS == 0) + PLOTS + noise
    model, parts = shown("m5", targets)
    definitions, tree = only(Listing, parts).write().split("\n\n")
    formulas = dict(line.split(" = ", 1) for line in definitions.replace("\n ", "").splitlines())
    scores = {str(name): score.value for name, score in only(Table, parts).rows}
    assert len(formulas) == model.leaves > 1

    def worked_out(text, row):
        soil = ("clay", "loam", "sand")[SOILS[row]]
        text = re.sub(r"soil = ([a-z ]+)", lambda found: f"{soil in found[1]}", text)
        text = text.replace("score(plot)", f"{scores[f'p{PLOTS[row]}']}")
        text = text.translate(
            str.maketrans({"×": "*", "−": "-", "≤": "<=", "[": "(", "]": ")", ",": ""})
        )
        return eval(text, {"dose": DOSES[row]})

    for row, predicted in enumerate(model.outputs(VALUES[:30])[:, 0]):
        depth = 0
        for line in tree.splitlines():
            test, _, outcome = line.replace("|   ", "").partition("  →  ")
            if line.count("|") == depth and worked_out(test, row):
                depth += 1
                if outcome:
                    break
        formula = formulas[outcome.split(" (")[0]]
        assert worked_out(formula, row) == pytest.approx(predicted, abs=1e-3)


def test_labels_that_are_withheld_get_no_table_of_scores():
    model, parts = shown("m5", 1.0 * PLOTS)
    private = ScaledColumn(replace(COLUMNS[2].column, labels=(WITHHELD,) * 23))
    withheld = model_parts(model, Setting(Vocabulary([*COLUMNS[:2], private], ())))
    assert only(Table, parts).title == "Scores of plot"
    assert not any(isinstance(part, Table) for part in withheld)


@pytest.mark.parametrize("name", ["cart", "rf", "extra-trees", "boosting", "m5"])
def test_every_tree_is_drawn_and_no_word_is_for_classes(qtbot, name):
    _, parts = shown(name, STEPS)
    for many in [part for part in parts if isinstance(part, Submodels)]:
        parts += many.parts(0)
    figure = only(Figure, parts)
    qtbot.addWidget(plot := figure.plots[0]())
    words = [figure.caption, *(part.text for part in parts if isinstance(part, Paragraph))]
    words += [line.text for box in plot.boxes for line in box.lines]
    assert plot.boxes[0].lines[1].text.endswith(("300 rows", "300 rows)"))
    assert not re.search("class|vote|probabilit", " ".join(words))


@pytest.mark.parametrize(
    ("cells", "threshold", "text"),
    [
        ([3.7, 3.9], 3.808244, "3.808"),
        ([3.8082, 3.8083], 3.808244, "3.8082"),
        ([1e6 + 0.011, 1e6 + 0.013], 1e6 + 0.012, "1000000.012"),
    ],
)
def test_a_threshold_is_rounded_only_as_far_as_each_cell_keeps_its_side(cells, threshold, text):
    words = Vocabulary([ScaledColumn(Column("x", Kind.NUMERIC, np.array(cells)))], ())
    assert words.test(0, "≤", threshold) == f"x ≤ {text}"


def test_a_starting_level_has_four_digits_unless_its_changes_need_more():
    assert f"{359.8819:{level_format(359.8819, 20)}}" == "359.9"
    assert f"{1e6 + 0.1234:{level_format(1e6, 0.02)}}" == "1,000,000.123"
