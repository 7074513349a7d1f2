import json

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from tests.samples import mixed_samples, samples_of, table_of
from workbench.cli import run as main
from workbench.engine.data.writing import write_table
from workbench.engine.evaluation.curves import detection_rates
from workbench.engine.evaluation.options import EvaluationSettings
from workbench.engine.evaluation.plan import make_plan
from workbench.engine.pruning.run import run_prune
from workbench.engine.pruning.settings import PRESETS, PruneSettings
from workbench.engine.pruning.trial import rows_and_seed
from workbench.engine.runtime.progress import Progress

TABLE = table_of(mixed_samples(60, noise=0.6))


@pytest.fixture(params=list(PRESETS))
def quick(request):
    return PRESETS[request.param].changed(pool_size=8, repeats=2, folds=3)


@pytest.mark.slow
@pytest.mark.parametrize("test", ["folds", "leave-one-out", "split", "time"])
def test_it_holds_out_the_same_rows_as_a_stack(quick, test):
    result = run_prune(TABLE, quick.changed(test=test), Progress())
    plan = make_plan(TABLE, EvaluationSettings(test=test, repeats=2, folds=3))
    assert result.plan.rows.tolist() == plan.rows.tolist()
    for number, split in enumerate(plan.splits):
        rows = rows_and_seed(result.plan, result.settings, number)[0]
        assert not set(np.concatenate(rows)) & set(split.test)
    wrong = 1 - result.main.predictions.hits.mean()
    assert result.methods["mbpep"].test_error.mean == pytest.approx(wrong)
    assert result.held_out[-1].mean == pytest.approx(wrong)


def test_on_a_test_file_the_model_to_keep_is_the_one_that_was_tested(quick):
    samples = mixed_samples(200, noise=0.6)
    training, test = samples.take(np.arange(120)), samples.take(np.arange(120, 200))
    settings = quick.changed(test="file", test_table=table_of(test))
    result = run_prune(table_of(training), settings, Progress())
    assert result.pool.final.table_rows.max() < 120
    shares = result.model().outputs(test.values)
    np.testing.assert_allclose(shares, result.main.predictions.probabilities, atol=1e-6)


def test_another_metric_is_the_mean_of_the_repeats_and_leads_the_verdict(quick):
    values, classes = np.random.default_rng(0).normal(size=(120, 3)), np.arange(120) % 2
    table = table_of(samples_of(values + classes[:, None], classes))
    result = run_prune(table, quick.changed(metric="auc"), Progress())

    def auc(name):
        parts = map(result.predictions[name].take, result.plan.entries)
        return np.mean([roc_auc_score(part.classes, part.probabilities[:, 1]) for part in parts])

    assert result.score.mean == pytest.approx(auc("mbpep"))
    assert f"scores {result.score.mean:.3f} in AUC" in " ".join(result.sentences[:2])
    for rival in ("pool", "bagging"):
        assert result.comparisons[rival].size.mean == pytest.approx(auc("mbpep") - auc(rival))


def test_the_command_gives_its_metric_and_its_comparisons(tmp_path, capsys):
    write_table(TABLE, tmp_path / "a.csv", Progress())
    options = ["--test=folds", "--folds=3", "--repeats=1", "--metric=kappa", "--pool-size=8"]
    main(["prune", str(tmp_path / "a.csv"), *options, "--json"])
    found = json.loads(capsys.readouterr().out)
    kappa = {name: method["score"]["value"] for name, method in found["methods"].items()}
    counts = np.array(found["confusion"]) / 60
    chance = counts.sum(axis=0) @ counts.sum(axis=1)
    assert kappa["mbpep"] == pytest.approx((counts.trace() - chance) / (1 - chance))
    assert found["over_bagging"]["value"] == pytest.approx(kappa["mbpep"] - kappa["bagging"])


@pytest.mark.parametrize("groups", [None, np.arange(200) ** 2 // 2000])
def test_rates_over_repeats_are_those_of_the_confusion_matrix(quick, groups):
    values, classes = np.random.default_rng(0).normal(size=(200, 3)), np.arange(200) % 4 // 3
    table = table_of(samples_of(values + classes[:, None], classes), groups)
    result = run_prune(table, quick.changed(repeats=5), Progress())
    (right, false), (missed, found) = result.main.predictions.confusion
    rates = detection_rates(result.plan, result.main.predictions, 1)
    assert rates["ppv"].mean == pytest.approx(found / (found + false))
    assert rates["sensitivity"].mean == pytest.approx(found / (found + missed))
    accuracy = (right + found) / (right + false + missed + found)
    assert result.score.mean == pytest.approx(accuracy, abs=0.0005)


def test_each_of_a_few_groups_is_tested_once(quick):
    result = run_prune(table_of(mixed_samples(60), np.arange(60) ** 2 // 900), quick, Progress())
    assert sorted(result.plan.rows) == list(range(60)) and len(result.plan.splits) == 4
    assert "left out in turn" in result.notes[0]


@pytest.mark.parametrize(
    ("rows", "per_group", "asked", "made"),
    [(14_999, 0, 0, 10), (15_000, 0, 0, 1), (15_000, 0, 3, 3), (15_000, 5, 0, 10)],
)
def test_a_long_table_is_tested_once_unless_more_is_asked(rows, per_group, asked, made):
    table = table_of(mixed_samples(rows), np.arange(rows) // per_group if per_group else None)
    assert len(make_plan(table, PruneSettings(repeats=asked)).repeats) == made
