"""A run of one learner is that learner, from the test to the saved model."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from tests.samples import mixed_samples, samples_of, table_of
from tests.shared import cross_validate, needs_shared, shared_table, weka_predictions
from workbench import cli
from workbench.engine.catalogue import LEARNERS, learners_named
from workbench.engine.data.recipe import Recipe
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.history import PastRun
from workbench.engine.learners.naive_bayes import NaiveBayes
from workbench.engine.predicting.keeping import keep_stack
from workbench.engine.projects.files import MODEL
from workbench.engine.runtime.errors import UserError
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.blend import Blend
from workbench.engine.stacking.fits import member_fit_sizes
from workbench.engine.stacking.model import fit_stack
from workbench.engine.stacking.run import restack, run_stack, with_threshold
from workbench.engine.stacking.settings import StackSettings
from workbench.report.runs import report_on

TEN_SETS = (
    *("annealing", "audiology", "breast-cancer-wisconsin", "credit-approval", "dermatology"),
    *("ionosphere", "mammographic-mass", "sonar", "tic-tac-toe", "vote"),
)


def alone(table, name="c45", **changes):
    settings = StackSettings(members=(LEARNERS[name],), metas=(), jobs=1, **changes)
    return run_stack(table, settings, Progress())


@pytest.fixture(scope="module")
def table():
    """One row in four is positive."""
    random, classes = np.random.default_rng(0), (np.arange(160) % 4 == 0) * 1
    return table_of(samples_of(classes[:, None] + random.normal(size=(160, 3)), classes))


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("name", ["c45", "nb", "smo"])
def test_it_gives_wekas_confusion_matrices(name):
    for data in TEN_SETS:
        ours, weka = alone(shared_table(data), name).stack.confusion, weka_predictions(data)
        wekas = np.zeros_like(ours)
        np.add.at(wekas, (weka["actual"], weka[name]), 1)
        np.testing.assert_array_equal(ours, wekas, data)


def test_it_predicts_as_the_learner_does_with_one_fit_a_fold(monkeypatch):
    samples, fits, fit = mixed_samples(noise=1), [], NaiveBayes.fit
    expected = cross_validate(NaiveBayes(), samples)
    monkeypatch.setattr(NaiveBayes, "fit", lambda *given: fits.append(1) or fit(*given))
    result = alone(table_of(samples), "nb")
    np.testing.assert_array_equal(result.stack.predicted, expected[result.plan.rows])
    np.testing.assert_array_equal(result.stack.probabilities, result.runs[0].outer)
    assert len(fits) == len(member_fit_sizes(result.plan, result.settings)) == 10
    assert [one.identity for one in result.entrants] == [("member", "nb"), ("baseline", "baseline")]


@pytest.mark.parametrize(
    "changes",
    [{}, {"balance": True}, {"tune_threshold": True}, {"protocol": "paper"}, {"test": "split"}],
)
def test_the_refitted_model_repeats_the_test_and_the_saved_one_has_its_threshold(
    table, changes, tmp_path
):
    tested = alone(table, "nb", folds=3, **changes)
    assert not tested.doubts
    for result in (tested, with_threshold(tested, 0.2)):
        model, own = fit_stack(result, Progress(), 0), result.stack.take(result.plan.entries[0])
        values = result.plan.problem.samples.values[result.plan.splits[0].test]
        np.testing.assert_allclose(model.outputs(values), own.probabilities, atol=1e-6)
        np.testing.assert_array_equal(model.decide(model.outputs(values)), own.predicted)
        MODEL.save(keep_stack(result, table, Recipe(), Progress()), tmp_path / "a", Progress())
        kept = MODEL.load(tmp_path / "a", Progress())
        assert kept.title == NaiveBayes.title and kept.summary.startswith(result.verdict)
        weights = kept.model.decision_weights
        assert weights[0] / weights.sum() == pytest.approx(result.threshold_in_use.value)


def test_balancing_keeps_the_learners_classes_and_gives_true_probabilities(table):
    result = alone(table, "nb", balance=True)
    np.testing.assert_array_equal(result.stack.predicted, result.runs[0].outer.argmax(axis=1))
    np.testing.assert_allclose(
        result.stack.probabilities, alone(table, "nb").stack.probabilities, atol=0.03
    )


def test_variants_go_from_one_learner_to_a_stack_and_back(table):
    one = alone(table, folds=3)
    pair = one.settings.with_learners(learners_named("c45,nb"), (Blend(),))
    stack = restack(one, pair, Progress())
    fresh = run_stack(table, pair, Progress())
    np.testing.assert_array_equal(stack.stack.probabilities, fresh.stack.probabilities)
    again = restack(stack, pair.with_learners(pair.members[:1], pair.metas), Progress())
    np.testing.assert_array_equal(again.stack.probabilities, one.stack.probabilities)
    assert again.alone and again.hindsight and again.stored == stack.stored


def test_the_last_member_that_works_is_not_blended(table):
    @dataclass(frozen=True)
    class Broken(NaiveBayes):
        def fit(self, samples, seed, progress):
            raise UserError("It is broken.")

    settings = StackSettings(members=(LEARNERS["c45"], Broken()), metas=(Blend(),), folds=3)
    result = run_stack(table, settings, Progress())
    np.testing.assert_array_equal(result.stack.predicted, alone(table, folds=3).stack.predicted)
    assert result.alone == LEARNERS["c45"]
    with pytest.raises(UserError, match="It is broken"):
        run_stack(table, settings.with_learners((Broken(),), settings.metas), Progress())


def test_its_report_speaks_of_no_stack(table, qapp):
    run = PastRun("Run 1", 0.0, table, Recipe(), alone(table, folds=3))
    report = str(report_on([run], Progress()))
    assert "One learner was used" in report and "--learners=c45" in report
    for words in ("the stack", "level 1", "diversity", "best member", "--meta"):
        assert words not in report.lower()


def test_the_command_stacks_one_learner_only_if_told_to(table, tmp_path, capsys):
    write_table(table, path := tmp_path / "a.arff", Progress())

    def printed(*words):
        assert cli.run([*words, str(path), "--learners=c45", "--folds=3", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    one, blend = printed("stack"), printed("stack", "--meta=blend")
    assert one.keys() == blend.keys() and list(blend["meta"]) == ["blend"]
    assert one["stack"] == {"meta": None, **one["base"]["c45"]} and one["meta"] == {}
    assert one["confusion"] == alone(table, folds=3).stack.confusion.tolist()
    study = printed("study", "stack", f"--output={tmp_path / 'study'}")
    assert study["datasets"][0]["confusion"] == one["confusion"]
    assert "On 1 set, the model (C4.5 decision tree) has a mean accuracy" in study["verdict"]
