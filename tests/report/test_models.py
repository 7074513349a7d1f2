"""What each model shows of itself must be what it predicts by."""

import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.catalogue import LEARNERS, learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.recipe.columns import SetRole
from workbench.engine.data.recipe.learned import Discretise, SelectBest, Standardise
from workbench.engine.data.recipe.words import WordMarks
from workbench.engine.data.samples import Preprocessing, ScaledColumn
from workbench.engine.explaining.members import vocabulary
from workbench.engine.learners.trees.model import NODE, NUMERIC, SHARE, Trees
from workbench.engine.learners.vocabulary import Vocabulary
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.pruning.oblique import NO_LABEL, TERM, ObliqueTree
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.encoding import MemberOutput, encode, level1_columns
from workbench.engine.stacking.model import fit_member, fit_stack
from workbench.engine.stacking.run import run_stack, with_threshold
from workbench.engine.stacking.settings import StackSettings
from workbench.report.document import Figure, Paragraph, Table
from workbench.report.fitted import entrant_parts, model_blocks
from workbench.report.models.registry import Listing, Submodels
from workbench.report.runs import report_on

ROWS = np.arange(300)
DOSES, SOILS = ROWS % 10, np.array(["clay", "loam", "sand"])[ROWS % 3]
AGES = np.random.default_rng(0).normal(50, 10, 300)
ILL = (DOSES > 5) & (SOILS == "clay")
"""The age is noise."""
FIELD = table(
    age=AGES.tolist(),
    dose=DOSES.tolist(),
    soil=SOILS.tolist(),
    state=np.where(ILL, "ill", "well").tolist(),
)


def run(members, metas="mean", data=FIELD, **changes):
    settings = StackSettings(members=learners_named(members), metas=metas_named(metas), folds=3)
    settings = settings.with_learners(settings.members, settings.metas)
    return run_stack(assign_roles(data), settings.changed(**changes), Progress())


def parts(result, kind, key=None):
    entrant = result.entrant(("member", key)) if key else result.main
    return [one for one in entrant_parts(result, entrant, Progress()) if isinstance(one, kind)]


def figures(shown):
    return {
        str(name): [getattr(cell, "value", cell) for cell in cells] for name, *cells in shown.rows
    }


def text(key, **changes):
    return parts(run(key, **changes), Listing, key)[0].write()


@pytest.mark.parametrize("steps", [(), (Standardise(), SelectBest(count=2))])
def test_a_tree_reads_in_the_tables_own_names_and_units(steps):
    assert text("c45", steps=steps).splitlines() == [
        "soil = clay",
        "|   dose ≤ 5  →  well (100% of 60)",
        "|   dose > 5  →  ill (100% of 40)",
        "soil = loam  →  well (100% of 100)",
        "soil = sand  →  well (100% of 100)",
    ]


def test_subsets_of_labels_and_bins_read_as_in_the_table():
    assert "soil = loam or sand" in text("cart")
    assert "5.5" in text("ripper", steps=(Standardise(), Discretise()))


def test_rules_have_their_coverage():
    result = run("ripper")
    assert figures(parts(result, Table, "ripper")[0]) == {
        "If soil = clay and dose ≥ 6": ["ill", 40, pytest.approx(40 / 300), pytest.approx(1)],
        "Otherwise": ["well", 260, pytest.approx(260 / 300), pytest.approx(1)],
    }
    assert parts(result, Listing, "ripper")[0].write().endswith("Otherwise  →  well (100% of 260)")


def test_naive_bayes_has_each_classes_counts_and_curves_in_the_original_units():
    [shown] = parts(run("nb", steps=(Standardise(),)), Table, "nb")
    rows, ill = figures(shown), shown.header.index("ill") - 1
    assert rows["Prior probability"][ill] == pytest.approx(41 / 302)
    assert rows["soil = clay"][ill] == pytest.approx(41 / 43)
    assert rows["age: mean"][ill] == pytest.approx(AGES[ILL].mean(), abs=0.05)
    assert rows["age: SD"][ill] == pytest.approx(AGES[ILL].std(), abs=0.05)


def test_the_linear_svms_formula_gives_its_predictions():
    data = table(
        age=AGES.tolist(),
        soil=SOILS.tolist(),
        state=np.where(AGES + 9 * (SOILS == "clay") > 53, "ill", "well").tolist(),
    )
    result = run("smo", data=data, steps=(Standardise(),))
    [shown] = parts(result, Table, "smo")
    per_unit = {name: cells[1] for name, cells in figures(shown).items()}
    sums = per_unit["Constant"] + per_unit["age"] * AGES
    sums += [per_unit[f"soil = {soil}"] for soil in SOILS]
    model = fit_member(result, LEARNERS["smo"], Progress())
    shares = model.members[0].model.outputs(
        model.preprocessing.of(result.plan.problem.samples.values)
    )
    assert shown.title.startswith(f"Weights: {result.plan.problem.target.labels[1]} against")
    assert sums == pytest.approx(np.log(shares[:, 1] / shares[:, 0]) / 2, abs=1e-3)


@pytest.mark.parametrize("key", ["logistic", "discriminant"])
def test_coefficients_are_the_changes_in_log_odds(key):
    result = run(key)
    [shown], problem = parts(result, Table, key), result.plan.problem
    model = fit_member(result, LEARNERS[key], Progress()).members[0].model
    ill, rows = problem.target.labels.index("ill"), figures(shown)

    def log_odds(values):
        shares = model.outputs(np.array(values, float))
        return np.log(shares[:, ill] / shares[:, 1 - ill])

    assert shown.header[1] == "Log-odds of ill"
    clay, loam = log_odds([[50, 5, 0], [50, 5, 1]])
    assert rows["soil = clay"][0] - rows["soil = loam"][0] == pytest.approx(clay - loam)
    only_dose = np.column_stack((np.full(300, 50), DOSES, np.zeros(300)))
    assert rows["dose"][0] == pytest.approx(log_odds(only_dose).std())


def test_a_boosted_tree_counts_the_classes_that_reach_each_node():
    result = run("boosting")
    problem = result.plan.problem
    model = fit_member(result, LEARNERS["boosting"], Progress())
    words = vocabulary(problem.predictors, problem.target, model.preprocessing)
    outline = model.members[0].model.outline(words, 1, problem.samples)
    waiting, ill = [outline.node(outline.root)], 0
    for node in waiting:
        waiting += [outline.node(branch.node) for branch in node.branches]
        if not node.branches:
            ill += node.rows * node.shares[problem.target.labels.index("ill")]
    assert ill == pytest.approx(40) and len(waiting) == 2 * outline.leaves - 1
    [many] = parts(result, Submodels, "boosting")
    assert many.size == 100 and list(many.parts(1))[1].write() == outline.as_text()


def test_an_oblique_split_ranks_its_terms_by_effect_and_not_by_unit():
    nodes = np.zeros(3, NODE)
    nodes[0] = 0.0, 0, 1, 2, NUMERIC, 2.0, 0, 0
    tree = Trees(np.zeros(1, int), nodes, np.zeros(0, SHARE), np.zeros(0, "i1"), 2)
    terms = np.array([[(1, NO_LABEL, 0, -2.0), (0, NO_LABEL, 0, 0.5), (2, 1, 0.5, 8.0)]], TERM)
    columns = list(map(ScaledColumn, FIELD.columns[:3]))
    words = Vocabulary(columns, ("well", "ill"), np.array([10.0, 1.0, 99.0]))
    root = ObliqueTree(np.zeros(0, int), terms, tree).outline(words).node(0)
    assert root.terms[1:] == ("+ 0.5 × age", "+ 8 × [soil = loam]", "− 2 × dose")
    assert root.branches[0].test == "Projection 1 ≤ 0"


def test_what_is_shown_is_the_model_that_is_saved(qapp):
    result = run("nb,c45,knn", "blend")
    saved = keep_stack(result, FIELD, Recipe(), Progress()).model
    weights = [cells[0] for cells in figures(parts(result, Table)[0]).values()]
    assert weights[:3] == saved.meta.mixture.weights.tolist()
    variant = fit_stack(with_threshold(result, 0.3), Progress())
    alone = fit_member(result, LEARNERS["c45"], Progress())
    assert alone.members[0].model is saved.members[1].model is variant.members[1].model
    said = " ".join(one.text for one in parts(result, Paragraph, "knn"))
    assert "all 300 rows" in said and "keeps 300 training rows" in said and "Explain" in said


def test_the_level_1_learners_share_the_folds(qapp):
    result = run("nb,c45", "auto")
    won = figures(parts(result, Table)[-1])
    assert len(won) == 4 and sum(folds for [folds] in won.values()) == 3
    assert won[result.meta.title] == max(won.values())


@pytest.mark.parametrize("encoding", ["probabilities", "extended", "votes", "paper", "labels"])
def test_level_1_columns_are_named_as_they_are_encoded(encoding):
    result = run("nb,smo")
    outputs = [MemberOutput(one.learner, one.outer, one.calibrations[0]) for one in result.runs]
    columns = level1_columns([one.learner for one in result.runs], ("a", "b"), encoding)
    assert [len(one.labels) for one in columns] == encode(outputs, encoding)[1].tolist()
    assert len({one.name for one in columns}) == len(columns)


def test_selected_columns_are_counted_over_the_folds():
    noise = np.random.default_rng(1).normal(size=(6, 300))
    columns = {f"noise {at}": cells.tolist() for at, cells in enumerate(noise)}
    data = table(columns, **{one.name: one for one in FIELD.columns[1:]})
    result = run("nb", data=data, steps=(Standardise(), SelectBest(count=2)))
    assert figures(parts(result, Table, "nb")[-1]) == {"dose": [3, "yes"], "soil": [3, "yes"]}
    assert not [one for one in parts(run("nb"), Table, "nb") if one.title == "Selected columns"]


@pytest.mark.parametrize("key", ["c45", "cart", "ripper", "nb", "logistic", "smo"])
def test_a_report_has_a_lone_learner_without_private_labels(qapp, stacked, key):
    wards = [f"QZ{row % 25}" for row in ROWS]
    data = table(ward=wards, age=AGES.tolist(), state=np.where(ROWS % 25 < 9, "a", "b").tolist())
    recipe = Recipe((SetRole(("ward",), role="predictor"),))
    past = stacked(data, recipe, members=learners_named(key), metas=())
    on_screen = [*parts(past.result, Table), *(one.write() for one in parts(past.result, Listing))]
    assert "QZ" in repr(on_screen)
    blocks = [
        part for around, part in report_on([past], Progress()).walk() if "The model" in around
    ]
    assert "ward = (withheld)" in repr(blocks) and "QZ" not in repr(blocks)
    for plot in (one.plots[0]() for one in blocks if isinstance(one, Figure)):
        assert "(withheld)" in repr(plot.boxes) and "QZ" not in repr(plot.boxes)


def test_the_words_of_a_text_are_withheld():
    steps = Preprocessing(np.array([3]), (WordMarks(0, ("smith",), np.ones((4, 1), bool)),))
    own, printable = (
        vocabulary(FIELD.columns[2:3], FIELD.columns[3], steps, withhold=withhold).columns
        for withhold in (False, True)
    )
    assert "smith" in own[0].column.name and "smith" not in printable[0].column.name


def test_a_report_cuts_a_large_tree_short(qapp):
    random = np.random.default_rng(0)
    data = table(x=random.normal(size=900).tolist(), y=random.choice(["a", "b"], 900).tolist())
    result = run("cart", data=data)
    *_, code = model_blocks(result, Progress())
    assert len(code.text.splitlines()) == 101 < len(parts(result, Listing)[0].write().splitlines())
