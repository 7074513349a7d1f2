"""Which columns matter, where they outnumber the rows or go together."""

import numpy as np
import pytest

from tests.small_tables import table
from workbench.engine.catalogue import learners_named
from workbench.engine.checks.examine import assign_roles
from workbench.engine.data import clusters
from workbench.engine.data.clusters import column_clusters
from workbench.engine.explaining.columns import measure_importance
from workbench.engine.explaining.tested import refit
from workbench.engine.runtime.errors import Stopped
from workbench.engine.runtime.progress import Progress
from workbench.engine.stacking.catalogue import metas_named
from workbench.engine.stacking.run import run_stack
from workbench.engine.stacking.settings import StackSettings
from workbench.report.views.explaining import importance_verdict

SETTINGS = StackSettings(members=learners_named("nb,logistic"), metas=metas_named("mean"), folds=5)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr("workbench.engine.explaining.columns._MOST_WORK", 3_000_000)


def stacked(cells, classes, group=None, prefix="g", **changes):
    columns = {f"{prefix}{at}": column.tolist() for at, column in enumerate(cells.T)}
    if group is not None:
        columns["subject"] = [f"s{one}" for one in group]
    source = table(columns, state=["ab"[one] for one in classes])
    roles = assign_roles(source, target="state", group=None if group is None else "subject")
    return run_stack(roles, SETTINGS.changed(**changes), Progress())


def measured(result):
    return measure_importance(result, result.main, Progress())


def standing_out(found):
    return [sorted(effect.cluster.columns.tolist()) for effect in found.standing_out]


def planted(rows=60, blocks=12, copies=8):
    """Blocks of columns that go together. The first two blocks tell the class."""
    random, classes = np.random.default_rng(1), np.arange(rows) % 2
    hidden = random.normal(size=(rows, blocks))
    hidden[:, :2] += 2.5 * classes[:, None]
    cells = np.tile(hidden, copies) + 0.2 * random.normal(size=(rows, blocks * copies))
    return cells, classes


def test_signals_planted_among_correlated_columns_are_found():
    found = measured(stacked(*planted()))
    assert sorted(standing_out(found)) == [[*range(0, 96, 12)], [*range(1, 96, 12)]]
    assert sum(effect.importance.mean for effect in found.effects) == pytest.approx(
        found.whole.mean
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_in_pure_noise_nothing_stands_out(seed):
    result = stacked(np.random.default_rng(seed).normal(size=(40, 750)), np.arange(40) % 2)
    assert importance_verdict(result, measured(result)).startswith("No column stands out.")


def test_replicates_count_once():
    cells, classes = planted(40, 4, 1)
    each = np.repeat(np.arange(40), 6)
    noise = 0.01 * np.random.default_rng(0).normal(size=(240, 4))
    once, often = (
        measured(stacked(cells, classes)),
        measured(stacked(cells[each] + noise, classes[each], each)),
    )
    assert often.whole.high - often.whole.low > 0.7 * (once.whole.high - once.whole.low)


def test_every_entrant_is_refitted_as_it_was_tested():
    result = stacked(*planted(40, 4, 1), metas=metas_named("mean,blend"))
    for entrant in result.entrants[:-1]:
        model, rows, _ = refit(result, entrant, 1, np.random.default_rng(0), Progress())
        tested = entrant.predictions.probabilities[result.plan.entries[1]]
        refitted = model.outputs(result.plan.problem.samples.values[rows])
        np.testing.assert_allclose(refitted, tested, atol=1e-5, err_msg=entrant.title)


def test_leaving_one_out_has_donors_that_no_member_has_seen():
    cells, classes = planted(30, 3, 1)
    result = stacked(cells, classes, test="leave-one-out", members=learners_named("knn"))
    model, rows, donors = refit(result, result.main, 0, np.random.default_rng(0), Progress())
    assert len(rows) == 1 and len(donors) == 3
    assert len(model.members[0].model[0].classes) == 26
    assert measured(result).effects[-1].cluster.columns.tolist() == [2]


def test_a_spectrum_is_measured_in_bands():
    random, classes, places = np.random.default_rng(0), np.arange(60) % 2, np.arange(100)
    peaks = np.exp(-0.5 * ((places - np.arange(0, 100, 5)[:, None]) / 3) ** 2)
    heights = random.normal(size=(60, 20))
    heights[:, 14] += 5 * classes
    found = measured(stacked(heights @ peaks, classes, prefix="nm"))
    assert all(effect.cluster.band for effect in found.effects) and len(found.effects) == 25
    assert found.wavelengths[found.standing_out[0].cluster.columns].tolist() == [68, 69, 70, 71]


@pytest.mark.parametrize("most_linked", [4000, 40])
def test_clusters_do_not_depend_on_the_class_or_the_sign(most_linked, monkeypatch):
    monkeypatch.setattr(clusters, "_MOST_LINKED", most_linked)
    cells, classes = planted(blocks=4, copies=20)
    cells[:, ::3] *= -1
    cells[::9, 5] = np.nan
    columns = table({f"g{at}": column.tolist() for at, column in enumerate(cells.T)}).columns
    for named_by in (classes, classes * 0):
        found = column_clusters(cells, columns, named_by, Progress())
        assert [sorted(one.columns) for one in found] == [[*range(at, 80, 4)] for at in range(4)]


def test_progress_rises_and_stop_is_heard():
    result, heard = stacked(*planted(40, 4, 1)), []

    def listen(update):
        heard.append(update.fraction)
        if update.fraction > 0.4:
            progress.stop()

    with pytest.raises(Stopped):
        measure_importance(result, result.main, progress := Progress(listen))
    assert heard == sorted(heard) and 0.4 < heard[-1] < 0.8
