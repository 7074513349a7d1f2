import json
from dataclasses import replace

import numpy as np
import pytest

import workbench
from tests.samples import samples_of
from workbench.cli import run as main
from workbench.engine.catalogue import learners_named
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.table import Column, Kind, Role, Table
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.costs import Costs
from workbench.engine.evaluation.decision import decide, weights_of_costs
from workbench.engine.evaluation.history import PastRun
from workbench.engine.evaluation.threshold import Origin
from workbench.engine.evaluation.uncertainty import estimate, wilson
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.predicting.predict import predict_table
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.run import restack, run_stack, with_threshold
from workbench.engine.stacking.settings import StackSettings
from workbench.report.methods import run_methods
from workbench.report.rerun import command

SETTINGS = StackSettings(members=learners_named("cart,nb"), metas=metas_named("mean"), jobs=1)
# (well, sick) rows of each ward: its risks are 5%, 30% and 80%.
WARDS = [(190, 10), (70, 30), (20, 80)]


def table_of(counts, labels):
    cells = [(ward, label) for ward, row in enumerate(counts) for label in range(len(row))]
    rows = np.repeat(cells, np.ravel(counts), axis=0).astype(np.float64)
    wards, classes = np.random.default_rng(0).permutation(rows).T.copy()
    columns = (
        Column("ward", Kind.NOMINAL, wards, tuple("abc")),
        Column("state", Kind.NOMINAL, classes, labels, Role.CLASS),
    )
    return Table("wards", columns, independent=True)


TWO = table_of(WARDS, ("well", "sick"))
THREE = table_of([(90, 10, 0), (45, 10, 45), (0, 10, 90)], ("low", "middle", "high"))
FAR_APART = "low:high=10,high:low=10"


def run(table, **changes):
    return run_stack(table, SETTINGS.changed(**changes), Progress())


def test_two_classes_worked_by_hand():
    """At 5 to 1 the threshold is 1/6, so wards b and c are called sick. That misses 10 rows and
    raises 90 false alarms: 140 for 400 rows. Calling all sick costs 280, and all well 600."""
    result = run(TWO, costs="sick:well=5")
    for entrant in result.entrants[:-1]:
        assert entrant.predictions.confusion.tolist() == [[190, 90], [10, 110]], entrant.key
    assert result.score.low < result.score.mean == pytest.approx(140 / 400)
    assert result.score.mean < result.score.high < 280 / 400
    assert result.score_of(result.baseline.predictions) == pytest.approx(280 / 400)
    assert result.threshold_in_use[:3] == ("sick", pytest.approx(1 / 6), Origin.COSTS)
    assert "has a mean cost of 0.350 per test row (95% interval" in result.sentences[0]
    assert "better than the cheapest guess, which is always 'sick' (0.700)" in result.sentences[1]


def test_a_cost_that_is_the_same_in_every_fold_still_has_the_interval_of_its_rows():
    result = run(TWO, costs="sick=5")
    guess = estimate(result.plan, result.metric, result.baseline.predictions)
    assert (guess.low, guess.high) == pytest.approx(5 * np.array(wilson(0.7 / 5, 400)))


def test_three_classes_worked_by_hand(tmp_path):
    """In ward b, low or high would cost 4.6 a row, and middle, the least likely class, only 0.9."""
    result = run(THREE, costs=FAR_APART)
    assert result.stack.confusion.tolist() == [[90, 45, 0], [10, 10, 10], [0, 45, 90]]
    assert result.score.mean == pytest.approx(110 / 300)
    assert result.baseline.title.endswith("'middle'")
    for member in (None, SETTINGS.members[0]):
        MODEL.save(keep_stack(result, THREE, Recipe(), Progress(), member), tmp_path / "a.ewmodel")
        trained = MODEL.load(tmp_path / "a.ewmodel")
        predicted = predict_table(trained, THREE, Progress())
        assert (predicted.classes == THREE.column("ward").values).all()
        assert predicted.scores["cost"] == trained.scores["cost"] == pytest.approx(110 / 300)
        assert "0.367, against 0.900 for always guessing 'middle'" in predicted.verdict
        assert "least expected cost" in trained.cut


def test_balancing_is_not_counted_on_top_of_the_costs():
    """The threshold is 2/5. Balanced, ward b's risk would be 1/2, and so be called sick."""
    result = run(TWO, costs="sick=1.5", balance=True)
    for entrant in result.entrants[:-1]:
        assert entrant.predictions.confusion.tolist() == [[260, 20], [40, 80]], entrant.key
    assert result.threshold_in_use.value == pytest.approx(0.4)
    assert "only the costs decide" in " ".join(result.notes)


@pytest.mark.parametrize("name", ["cart", "smo"])
@pytest.mark.parametrize("balance", [False, True])
def test_a_learner_alone_follows_the_costs(name, balance):
    """At 30 to 1 all rows should be called sick. SMO's own votes of 0 or 1 could never say so."""
    result = run(TWO, members=learners_named(name), metas=(), costs="sick=30", balance=balance)
    assert result.score.mean == pytest.approx(280 / 400)
    trained = keep_stack(result, TWO, Recipe(), Progress())
    assert predict_table(trained, TWO, Progress()).classes.all()


def test_a_threshold_replaces_that_of_the_costs_which_still_judge_it():
    moved = with_threshold(run(TWO, costs="sick=5"), 0.5)
    assert moved.score.mean == pytest.approx((40 * 5 + 20) / 400)
    tuned = run(TWO, costs="sick=5", tune_threshold=True)
    assert tuned.threshold_in_use.origin is Origin.TRAINING
    assert 0.05 < tuned.threshold < 0.33


def test_the_choices_within_the_folds_go_by_cost():
    """A tree that cannot split calls all well: right on 69%, at a cost of 0.625. Naive Bayes calls
    ward b sick: right on only 54%, but at a cost of 0.475."""
    table = table_of([(95, 5), (180, 120)], ("well", "sick"))
    plain = run(table, members=(SETTINGS.members[0].changed(least_leaf=1000), SETTINGS.members[1]))
    result = restack(plain, plain.settings.changed(costs="sick=2"), Progress())
    costs = [result.score_of(one.predictions) for one in result.members.scores]
    assert costs == pytest.approx([0.625, 0.475])
    assert {choice.member.name for choice in result.choices} == {"nb"}
    assert result.stored == plain.stored


def test_rows_count_by_their_weights():
    weights = np.where(TWO.column("ward").values == 0, 3.0, 1.0)
    result = run(replace(TWO, weights=weights), costs="sick=5")
    assert result.score.mean == pytest.approx((30 * 5 + 90) / 800)


@pytest.mark.parametrize("seed", range(20))
def test_the_rule_gives_the_least_expected_cost_among_the_classes_that_were_learned(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(3, 6))
    costs = random.uniform(0.1, 9, (count, 1 if seed % 2 else count)) * (1 - np.eye(count))
    learned = np.delete(np.arange(count), random.integers(count))
    shares = np.zeros((200, count), np.float32)
    shares[:, learned] = random.dirichlet(np.ones(count - 1), 200)
    weights = weights_of_costs(samples_of(learned, learned, class_count=count), costs)
    assert (decide(shares, weights) == learned[(shares @ costs)[:, learned].argmin(axis=1)]).all()


def test_any_label_survives_the_text():
    labels = ("<=50K", "a, b", 'say "x"', "1:2", " pad", "x=3", "樫")
    matrix = np.random.default_rng(0).choice([0, 1, 2.5, 1e-7], (7, 7))
    matrix[2] = 4
    np.fill_diagonal(matrix, 0)
    assert (Costs.parse(Costs.of_matrix(labels, matrix).text).matrix(labels) == matrix).all()
    assert Costs.parse(" a : b = 2 , a=3").matrix("abc")[0].tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ("5", "TRUE:PREDICTED=COST"),
        ("sick=-1", "from 0"),
        ("sick=nan", "from 0"),
        ("sick:sick=2", "no mistake"),
        ("ill=2", "'ill', which is not a class"),
        ("sick=0", "always predicting 'well' would cost nothing"),
    ],
)
def test_costs_that_make_no_sense_are_refused(costs, message):
    with pytest.raises(UserError, match=message):
        run(TWO, costs=costs)


def test_the_methods_the_rerun_command_and_python_agree(tmp_path, capsys):
    write_table(THREE, path := tmp_path / "wards.arff", Progress())
    past = PastRun("run", 0.0, THREE, Recipe(), run(THREE, costs=FAR_APART))
    methods = str(run_methods(past))
    assert "10 for predicting 'high' when the class is 'low'" in methods.replace("\\", "")
    assert "measured as mean cost" in methods and "Elkan, C. (2001)" in methods
    main(["stack", str(path), *command(past)[3:], "--independent", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert (printed["metric"], printed["costs"][0]) == ("cost", [0, 1, 10])
    assert printed["stack"]["cost"] == pytest.approx(110 / 300)
    frame = workbench.read_frame(path)
    stacker = workbench.Stacker(learners="cart,nb", meta="mean", costs=FAR_APART)
    predicted = stacker.fit(frame[["ward"]], frame["state"]).predict(frame[["ward"]])
    assert set(predicted[frame["ward"] == "b"]) == {"middle"}
