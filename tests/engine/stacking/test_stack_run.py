from dataclasses import dataclass, replace

import numpy as np
import pytest
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

from tests.samples import mixed_samples, samples_of, table_of
from tests.shared import data_path, needs_shared
from workbench.engine.catalogue import LEARNERS, learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data.problem import pose_problem
from workbench.engine.data.reading import read_table
from workbench.engine.data.recipe.learned import SelectBest, Standardise
from workbench.engine.evaluation.diversity import kappa_errors
from workbench.engine.evaluation.metrics import METRICS
from workbench.engine.evaluation.plan import plan_on_folds
from workbench.engine.evaluation.standings import by_group, leaderboard
from workbench.engine.evaluation.uncertainty import estimate
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.runtime.errors import Stopped, UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import METAS, metas_named
from workbench.engine.stacking.model import fit_stack
from workbench.engine.stacking.presets import preset_settings
from workbench.engine.stacking.run import (
    as_in_paper,
    restack,
    run_stack,
    stack_on_plan,
    with_threshold,
)
from workbench.engine.stacking.settings import ENCODINGS, StackSettings
from workbench.engine.stacking.variants import contributions

QUICK = StackSettings(members=learners_named("nb,c45,smo"), metas=metas_named("blend"), folds=5)
TABLE = table_of(mixed_samples(noise=0.6))


def stack(table=TABLE, settings=QUICK, **changes):
    return run_stack(table, settings.changed(**changes), Progress())


def rare_positives(rows=1500, seed=0):
    random = np.random.default_rng(seed)
    classes = (random.random(rows) < 0.1).astype(int)
    return table_of(samples_of(random.normal(size=(rows, 3)) + 0.8 * classes[:, None], classes))


@pytest.mark.slow
@pytest.mark.parametrize("meta", METAS)
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_level_1_learner_works_on_every_encoding(meta, encoding):
    assert stack(metas=(METAS[meta],), meta_input=encoding).accuracy > 0.7


def test_equals_scikit_learns_stacking_on_the_same_folds():
    random = np.random.default_rng(0)
    values, folds = random.normal(size=(600, 3)).astype("f4"), np.arange(600) % 5
    classes = np.digitize(values.sum(axis=1) + random.normal(size=600), [-1, 1])
    table = table_of(samples_of(values, classes))
    members = tuple(LEARNERS["cart"].changed(depth=depth, copy=depth) for depth in (1, 2))
    plan = plan_on_folds(pose_problem(table), table, [folds])
    ours = stack_on_plan(
        table, plan, QUICK.changed(members=members, metas=(METAS["mlr"],)), Progress()
    )
    for fold, entries in enumerate(plan.entries):
        oracle = StackingClassifier(
            [(str(depth), DecisionTreeClassifier(max_depth=depth)) for depth in (1, 2)],
            make_pipeline(MinMaxScaler((-1, 1)), RidgeClassifier()),
            cv=PredefinedSplit(folds[folds != fold]),
        ).fit(values[folds != fold], classes[folds != fold])
        assert (ours.stack.predicted[entries] == oracle.predict(values[folds == fold])).all()
    alone = cross_val_predict(
        DecisionTreeClassifier(max_depth=2), values, classes, cv=PredefinedSplit(folds)
    )
    assert (ours.members.scores[1].predictions.predicted == alone[plan.rows]).all()


def leaks(settings, samples, count):
    """Whether fold 0's first row is predicted otherwise once the rest of that fold is changed."""
    folds, random = np.arange(len(samples.classes)) % count, np.random.default_rng(0)
    others = np.flatnonzero(folds == 0)[1:]
    values, classes = samples.values.copy(), samples.classes.copy()
    values[others, :3] = random.normal(0, 50, (len(others), 3))
    classes[folds == 0] = random.integers(samples.class_count, size=len(others) + 1)

    def first_prediction(changed):
        table = table_of(changed)
        plan = plan_on_folds(pose_problem(table), table, [folds])
        result = stack_on_plan(table, plan, settings, Progress())
        return result.stack.probabilities[0].tolist(), result.stack.predicted[0], result.choices[0]

    changes = replace(samples, values=values), replace(samples, classes=classes)
    return [first_prediction(changed) != first_prediction(samples) for changed in changes]


@pytest.mark.slow
@pytest.mark.parametrize("count", [3, 5], ids=["ordinary inner folds", "shared fits"])
@pytest.mark.parametrize(("protocol", "leaked"), [("nested", False), ("paper", True)])
def test_only_the_papers_protocol_lets_test_rows_shape_a_prediction(count, protocol, leaked):
    everything = QUICK.changed(
        members=tuple(LEARNERS.values()),
        metas=metas_named("auto"),
        steps=(Standardise(), SelectBest(count=4)),
        balance=True,
        tune_threshold=True,
        positive="1",
        protocol=protocol,
    )
    samples = mixed_samples(60, noise=0.8)
    samples = replace(samples, classes=samples.classes % 2, class_count=2)
    assert leaks(everything, samples, count) == [leaked, leaked]


@pytest.mark.slow
def test_any_number_of_cores_gives_one_result():
    one, three = (
        stack(members=tuple(LEARNERS.values()), metas=metas_named("auto,mlp"), jobs=jobs)
        for jobs in (1, 3)
    )
    np.testing.assert_array_equal(one.stack.probabilities, three.stack.probabilities)
    assert one.verdict == three.verdict


def test_members_fill_in_fold_by_fold():
    updates = []
    result = run_stack(TABLE, QUICK.changed(jobs=1), Progress(updates.append))
    assert list(dict.fromkeys(u.partial.folds_done for u in updates if u.partial)) == [
        1,
        2,
        3,
        4,
        5,
    ]
    assert updates[-1].partial is result.members
    assert (np.diff([update.fraction for update in updates]) >= 0).all()


def test_stops_when_asked():
    progress = Progress(lambda update: update.partial and progress.stop())
    with pytest.raises(Stopped):
        run_stack(TABLE, QUICK, progress)


@pytest.mark.parametrize(
    "metric", [k for k, one in METRICS.items() if one.task == "classification"]
)
def test_the_gain_follows_the_metric(metric):
    result = stack(metric=metric, metas=metas_named("auto"))
    ours, scores = result.score.mean, result.members.scores
    members = [estimate(result.plan, METRICS[metric], score.predictions).mean for score in scores]
    expected = 1 - ours / min(members) if METRICS[metric].sign < 0 else ours / max(members) - 1
    assert result.gain == pytest.approx(expected)
    assert "clearly better than always guessing" in result.verdict


@dataclass(frozen=True)
class Counted(NaiveBayes):
    name, short_title, fits = "counted", "Counted", []

    def fit(self, samples, seed, progress):
        self.fits.append(self.copy)
        if self.copy == 9 and len(self.fits) > 3:
            raise ZeroDivisionError
        return super().fit(samples, seed, progress)


def test_what_if_fits_only_new_members_and_equals_a_fresh_run():
    first = stack(members=(Counted(), LEARNERS["c45"]))
    Counted.fits.clear()
    without = restack(
        first, QUICK.changed(members=(LEARNERS["c45"],), meta_input="labels"), Progress()
    )
    more = QUICK.changed(members=(Counted(), Counted(copy=2)), metas=metas_named("mlr"))
    again = restack(without, more, Progress())
    assert Counted.fits == [2] * (5 + 10)
    np.testing.assert_array_equal(
        again.stack.probabilities, stack(settings=more).stack.probabilities
    )
    assert (first.hindsight, again.hindsight) == (False, True)
    assert "after a look at the test results" in again.verdict


def test_a_failing_member_is_left_out_and_named():
    result = stack(members=(Counted(copy=9), LEARNERS["c45"]))
    assert [score.learner.name for score in result.members.scores] == ["c45"]
    assert "Counted 9 failed" in result.notes[0]
    with pytest.raises(UserError, match="Every member failed"):
        stack(members=(Counted(copy=9),))


def test_a_class_of_one_row_is_reported_and_ends_nothing():
    samples = mixed_samples()
    samples = replace(samples, classes=np.r_[3, samples.classes[1:]], class_count=4)
    result = stack(table_of(samples), members=tuple(LEARNERS.values()), metas=metas_named("auto"))
    [note] = result.notes
    assert "none left to learn from" in note
    assert result.accuracy > 0.85


@pytest.mark.slow
@pytest.mark.parametrize("rows", [4, 5, 7])
@pytest.mark.parametrize("test", ["folds", "leave-one-out", "split", "time"])
def test_tiny_tables_give_a_result(rows, test):
    table = table_of(samples_of(np.arange(rows), np.arange(rows) % 2))
    changes = {"members": tuple(LEARNERS.values()), "metas": metas_named("auto,model-trees")}
    result = stack(table, test=test, tune_threshold=True, balance=True, **changes)
    assert not [note for note in result.notes if "failed" in note]
    assert len(leaderboard(result, Progress())) == 1 + 5 + len(LEARNERS) + 2


def test_balancing_finds_the_rare_class_and_keeps_probabilities_true():
    members = learners_named("logistic,rf,svm")
    plain, even = (stack(rare_positives(), members=members, balance=b) for b in (False, True))
    balanced = METRICS["balanced-accuracy"].of
    assert balanced(even.stack) > balanced(plain.stack) + 0.08
    for predictions in (even.stack, *(score.predictions for score in even.members.scores)):
        assert predictions.probabilities[:, 1].mean() == pytest.approx(
            even.stack.classes.mean(), abs=0.01
        )
    assert "its balanced accuracy" in even.verdict


def test_a_threshold_is_chosen_in_the_folds_or_marked_as_hindsight():
    tuned = stack(rare_positives(), tune_threshold=True, metric="balanced-accuracy")
    assert tuned.two_classes == (1, 0)
    assert 0.04 < tuned.threshold < 0.25
    assert not tuned.hindsight
    moved = with_threshold(tuned, 0.0)
    assert moved.stack.predicted.all()
    assert (moved.threshold, moved.hindsight) == (0, True)
    with pytest.raises(UserError, match="needs two classes"):
        stack(tune_threshold=True)


def test_noise_is_not_called_better_than_guessing():
    claims = 0
    for seed in range(20):
        noise = samples_of(np.random.default_rng(seed).random((80, 5)), np.arange(80) % 2)
        claims += "is clearly better" in stack(table_of(noise)).verdict
    assert claims <= 2


def test_groups_stay_together_in_the_inner_folds_too():
    random, subjects = np.random.default_rng(0), np.arange(300) // 5
    twins = samples_of(random.random((60, 6))[subjects], subjects % 2)
    for folds in (3, 5):
        result = stack(table_of(twins, subjects), members=learners_named("knn"), folds=folds)
        training = result.plan.splits[0].training
        assert (result.runs[0].inner[0].argmax(axis=1) == twins.classes[training]).mean() < 0.75
    assert [rows for _, rows, _ in by_group(result)] == [5] * 60
    assert np.mean([right for _, _, right in by_group(result)]) == pytest.approx(result.accuracy)


def test_fresh_subjects_with_random_classes_score_chance_on_average():
    subjects, scores = np.arange(240) // 6, []
    for seed in range(15):
        random = np.random.default_rng(seed)
        values = random.normal(size=(40, 8))[subjects] + random.normal(0, 0.1, (240, 8))
        table = table_of(samples_of(values, subjects % 2), subjects)
        scores.append(stack(table, members=learners_named("svm,c45,nb")).accuracy)
    assert np.mean(scores) == pytest.approx(0.5, abs=0.06)


def test_a_fold_with_one_group_to_learn_from_is_refused():
    sites = np.repeat(np.arange(4), [120, 10, 10, 10])
    with pytest.raises(UserError, match="just one group"):
        stack(table_of(mixed_samples(), sites), folds=2)


def test_a_row_on_the_threshold_is_positive_in_the_model_too():
    result = stack(rare_positives(200), members=learners_named("nb,c45"), metas=metas_named("vote"))
    model = fit_stack(with_threshold(result, 0.5), Progress())
    assert model.decide(np.array([[0.5, 0.5], [1, 0]])).tolist() == [1, 0]


def test_a_member_adds_what_only_it_knows():
    values = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    table = table_of(samples_of(values, (values.prod(axis=1) > 0).astype(int)))
    added = contributions(stack(table, members=learners_named("nb,smo,svm")), Progress())
    assert added["svm"].size.mean > 0.3
    assert added["svm"].clear
    assert abs(added["nb"].size.mean) < 0.02


def test_twins_have_a_kappa_of_one():
    result = stack(members=learners_named("nb,nb,c45"))
    kappas, errors = kappa_errors([one.predictions for one in result.members.scores])
    assert kappas[0, 1] == pytest.approx(1)
    assert 0 < kappas[0, 2] < 1
    assert errors[0, 1] == pytest.approx(1 - result.members.scores[0].accuracy)


@pytest.mark.parametrize(
    "changes", [{"tune_threshold": True}, {"balance": True}, {"protocol": "paper"}]
)
def test_a_splits_model_predicts_what_was_scored(changes):
    members, steps = learners_named("mlp,rf,svm"), (Standardise(),)
    result = stack(rare_positives(200), members=members, steps=steps, **changes)
    model, tested = (
        fit_stack(result, Progress(), split=2),
        result.stack.take(result.plan.entries[2]),
    )
    shares = model.outputs(result.plan.problem.samples.values[result.plan.splits[2].test])
    np.testing.assert_allclose(shares, tested.probabilities, atol=1e-6)
    np.testing.assert_array_equal(model.decide(shares), tested.predicted)


def test_the_model_to_keep_predicts_new_rows():
    model, new = fit_stack(stack(), Progress()), mixed_samples(seed=5, noise=0.6)
    assert (model.decide(model.outputs(new.values)) == new.classes).mean() > 0.8


def test_members_are_stored_in_their_own_order_whichever_finishes_first():
    settings = QUICK.changed(members=learners_named("rf,nb,c45,nb"), jobs=4)
    result = run_stack(table_of(mixed_samples(100)), settings, Progress())
    assert tuple(run.learner for run in result.stored) == settings.members


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize(
    ("name", "group", "steps"),
    [("noise-columns", None, (SelectBest(),)), ("repeated-subjects", "subject", ())],
)
def test_tables_with_no_signal_score_near_chance(name, group, steps):
    table = assign_roles(read_table(data_path(name)), group=group)
    result = stack(table, preset_settings("recommended", table), steps=steps)
    assert 0.25 < result.accuracy < 0.62  # wide, as one table has only 40 subjects
    assert "is not clearly better than guessing" in result.sentences[0]


def test_a_table_with_one_row_in_each_class_is_refused():
    with pytest.raises(UserError, match="Every class has only one row"):
        stack(table_of(samples_of(np.arange(8.0)[:, None], np.arange(8))))


def test_a_nested_run_gives_the_papers_figures_with_no_new_fit():
    again, direct = as_in_paper(stack(), Progress()), stack(protocol="paper")
    assert (again.stack.probabilities == direct.stack.probabilities).all()


def test_one_group_may_hold_most_of_the_rows():
    groups = np.maximum(np.arange(100) // 6 - 10, 0)
    settings = StackSettings(members=(LEARNERS["nb"],), metas=(METAS["mlr"],))
    result = run_stack(table_of(mixed_samples(100), groups), settings, Progress())
    assert max(len(split.test) for split in result.plan.splits) == 66


@pytest.mark.parametrize(("classes", "depth"), [(30, 8), (31, 6)])
def test_many_classes_get_smaller_boosted_trees(classes, depth):
    table = table_of(samples_of(np.zeros(2000), np.arange(2000) % classes))
    members = preset_settings("recommended", table).members
    assert [one.depth for one in members if one.name == "boosting"] == [depth]
